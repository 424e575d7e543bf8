/* Which file a call works on. */
#ifndef FILES_H
#define FILES_H

#include "arguments.h"
#include "descriptors.h"
#include "fifos.h"
#include "signatures.h"

/* What is known of a call beyond its line. */
struct access {
	int64_t fd, offset; /* or UNKNOWN */
	struct tc_str file; /* padded, and valid until the next call begins */
};

/* One run's. Starts as { 0 }. */
struct files {
	struct tc_buf name, path, folder, fifo, other; /* for building names */
	int64_t unnamed; /* the pipes and sockets so far that -y did not name */
	struct fifos fifos;
	bool opens_fifo; /* later lines say so of the open that is about to end */
	bool saw_loader, saw_seek_or_map;
};

/* Puts the text in the buffer, unless it is there already. */
static inline struct tc_str hold(struct tc_buf *buf, struct tc_str text)
{
	if (text.at != buf->at) {
		buf->size = 0;
		tc_put(buf, text);
	}
	return tc_content(buf);
}

/* Follows a call's start: another thread may reuse its descriptor before it returns. */
struct access begin_access(struct files *files, struct descriptors *table,
			   const struct signature *signature, struct tc_str args);
struct access access_by_descriptor(struct files *files, const struct descriptors *table,
				   struct mention mention);
/* The second file of a copy in the kernel. It is valid until the next copy. */
struct tc_str other_end(struct files *files, const struct descriptors *table, enum effect effect,
			struct tc_str args);
void free_files(struct files *files);

#endif

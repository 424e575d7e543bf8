/* Which file a call works on and at which offset, and what it does to the descriptors. */
#ifndef FILES_H
#define FILES_H

#include "arguments.h"
#include "descriptors.h"
#include "signatures.h"

/* What is known of a call beyond its line. */
struct access {
	int64_t fd, offset; /* or UNKNOWN */
	struct tc_str file; /* padded, and valid until the next call begins */
};

/* One run's. Starts as { 0 }. */
struct files {
	struct tc_buf name, path, folder; /* for building names */
	int64_t unnamed;		  /* the pipes and sockets so far that -y did not name */
	bool saw_loader, saw_seek_or_map;
};

/* Follows a call's start: another thread may reuse its descriptor before it returns. */
struct access begin_access(struct files *files, struct descriptors *table,
			   const struct signature *signature, struct tc_str args);
/* Follows its return. `line` has all of its arguments. */
void end_access(struct files *files, struct descriptors *table, const struct signature *signature,
		const struct line *line, struct access *access);
void free_files(struct files *files);

#endif

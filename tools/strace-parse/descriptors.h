/* A process's descriptors and working folder. Threads share them, and a fork copies them. */
#ifndef DESCRIPTORS_H
#define DESCRIPTORS_H

#include "line.h"

/* What one open made. Duplicates and children share it, and so share its position. */
struct open_file {
	size_t users;
	int64_t position; /* or UNKNOWN */
	bool appends;
	bool is_served;	    /* it is a server's socket, and `peer` is its own address */
	bool has_no_delay;  /* TCP_NODELAY is set */
	uint32_t peer, own; /* addresses: numbers among the run's peers, from 1; or 0 */
	size_t size;
	char name[]; /* padded */
};

struct descriptors {
	size_t users;
	struct range *ranges; /* in order of number */
	size_t count, capacity;
	struct tc_buf folder; /* empty if unknown; relative if the log never tells where it began */
};

struct descriptors *new_descriptors(void);
struct descriptors *share_descriptors(struct descriptors *table);
struct descriptors *copy_descriptors(const struct descriptors *table);
/* Gives a table that is the caller's alone, in place of this one. */
struct descriptors *unshare_descriptors(struct descriptors *table);
void release_descriptors(struct descriptors *table);

/* NULL if it is not known to be open. Valid until the table changes. */
struct open_file *find_descriptor(const struct descriptors *table, int64_t fd);
/* Opens `fd`, which is not negative, on a new file whose position is unknown, in place of what it
 * was. */
struct open_file *open_descriptor(struct descriptors *table, int64_t fd, struct tc_str name,
				  bool closes_on_exec);
void duplicate_descriptor(struct descriptors *table, int64_t from, int64_t to, bool closes_on_exec);
void close_descriptors(struct descriptors *table, int64_t least, int64_t most);
void close_on_exec(struct descriptors *table, int64_t least, int64_t most, bool closes);
/* Gives the table that a process has after an exec, in place of this one. */
struct descriptors *descriptors_after_exec(struct descriptors *table);

static inline struct tc_str name_of(const struct open_file *file)
{
	return (struct tc_str){ file->name, file->size };
}

#endif

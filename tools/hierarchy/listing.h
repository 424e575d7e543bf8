/* What --threads writes: a row for each thread, and one for each part of the input. */
#ifndef LISTING_H
#define LISTING_H

#include "threads.h"

/* Appends the rows of one part, which had this many records of any kind. `part` may be empty. */
void list_part(struct tc_buf *rows, struct tc_str part, uint64_t records,
	       const struct threads *threads);
void save_listing(struct tc_tool *t, const char *path, struct tc_str rows);

#endif

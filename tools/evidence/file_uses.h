/* How often a file is opened, and which of its bytes are read and written. */
#ifndef FILE_USES_H
#define FILE_USES_H

#include "io.h"

/* Those whose offsets are known. */
struct transfers {
	int64_t count, from, to;
	tc_wide bytes;
};

/* One thread's uses of one file. */
struct file_uses {
	word path; /* 0 if it has no name, or is no file */
	int64_t opens;
	struct transfers transfers[WRITE + 1];
	tc_wide moved[WRITE + 1]; /* bytes, at any offsets */
};

static inline void note_transfer(struct transfers *sum, int64_t end, int64_t bytes)
{
	sum->from = sum->count++ ? TC_MIN(sum->from, end - bytes) : end - bytes;
	sum->to = TC_MAX(sum->to, end);
	sum->bytes += bytes;
}

/* Adds the rows of kinds file-use and file-users, and calls add_to_family. */
void add_file_uses(struct pass *p, const struct io_words *words, const struct file_uses *uses);
/* Adds to a row of kind file-users. The example names the process that moved the bytes. */
void add_file_user(struct pass *p, word path, word op, struct example user, tc_wide bytes);
/* Lets the row of kind file-family see which numbers differ among its files. */
void add_to_family(struct pass *p, word path);

#endif

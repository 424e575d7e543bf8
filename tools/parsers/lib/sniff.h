/* Looks into regular files, unpacked, without parsing them. */
#ifndef TC_SNIFF_H
#define TC_SNIFF_H

#include "format.h"

/* How a file starts. Starts as { 0 }. */
struct tc_start {
	struct tc_buf text;
	bool is_all;	 /* there is no more */
	bool is_damaged; /* or it cannot be read */
};

/* Its format by content; or by name, if that says more. It fills `start`, which may be NULL. */
enum tc_format tc_sniff(const char *path, struct tc_start *start);
void tc_read_start(struct tc_start *start, const char *path, size_t size);

#endif

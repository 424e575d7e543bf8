/* Writes an event's `args`, or those of them that --fields names. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "event.h"

/* DFTracer's account of the nesting. */
#define UNRELIABLE (TC_BIT(ARG_P_IDX) | TC_BIT(ARG_LEVEL))

/* Starts as { 0 }, which keeps all. */
struct kept_arguments {
	struct tc_intern keys; /* as JSON */
	/* By a key's first letter: a bit for the size of each that is kept, modulo 64. */
	uint64_t sizes[UINT8_MAX + 1];
};

/* Takes over from the output the choice among args, unless --fields reaches further down. */
void keep_arguments(struct kept_arguments *kept, struct tc_tool *t);
/* `dropped` has a TC_BIT for each to leave out. The room is that of the event's text. */
char *print_args(char *to, const struct tc_printed *key, const struct event *event,
		 tc_field_set dropped, const struct kept_arguments *kept);

#endif

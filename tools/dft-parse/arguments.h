/* Writes an event's `args`, or those of them that --fields names. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "event.h"

/* DFTracer's account of the nesting. */
#define UNRELIABLE (TC_BIT(ARG_P_IDX) | TC_BIT(ARG_LEVEL))

/*
 * Takes over from the output the choice among args, unless --fields reaches further down. `kept`
 * gets their keys as JSON, or stays empty to keep all.
 */
void keep_arguments(struct tc_intern *kept, struct tc_tool *t);
/* `dropped` has a TC_BIT for each to leave out, up to ARG_LEVEL. The room is that of the event's
 * text. */
char *print_args(char *to, const struct tc_printed *key, const struct event *event,
		 tc_field_set dropped, const struct tc_intern *kept);

#endif

/* Puts spans in order by a tc-hierarchy of our own, which writes nothing until it has them all. */
#ifndef SORTER_H
#define SORTER_H

#include "tc.h"

/* Starts as { 0 }, but for the tool. */
struct sorter {
	struct tc_tool *tool;
	pipeline *process; /* NULL until the first span */
	int feed;
	struct tc_relay relay;
	struct tc_buf spans;
};

void sorter_add(struct sorter *sorter, const struct tc_record *span);
/* Makes the spans, in order, the tool's input. False if there are none, or the run has failed. */
bool sorter_read_back(struct sorter *sorter);
void sorter_close(struct sorter *sorter);

/* The tool goes on with what can be read from `fd`. */
void read_from_descriptor(struct tc_tool *t, int fd);

#endif

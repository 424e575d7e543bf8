#ifndef RECORDS_H
#define RECORDS_H

#include "groupby/lib/summary.h"

/* Reads the tool's input once, and adds each record to its group in every summary. */
void read_records(struct tc_tool *t, struct tc_summary *summaries, size_t count);

#endif

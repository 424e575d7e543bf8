/* A log that was rotated, or cut with split, is read as one run, in the order of its times. */
#ifndef PARTS_H
#define PARTS_H

#include "run.h"

/* If any file may be a later part of a log, has the tool read its files by their first times. */
void order_parts(struct tc_tool *t, struct signatures *signatures);
/* Follows the rest of the current file, and of each next one that goes on from it. */
void follow_parts(struct run *run, struct reader *reader);

#endif

/* --all: the path as sums, for tc-evidence. */
#ifndef SUMS_H
#define SUMS_H

#include "replay.h"

/* Writes records of the kinds path and path-strip. */
void write_sums(struct graph *g, struct path *path);

#endif

/* Tells a file's format from its start, without using any of it up. */
#ifndef RECOGNISE_H
#define RECOGNISE_H

#include "parsers/lib/parser.h"

/* In the order of --from. */
enum format { UNKNOWN_FORMAT = -1, FOLDED, PERF, PPROF, CPUPROFILE };

enum format recognise_format(struct tc_tool *t);

#endif

/* One file that is no member of a set. Its lines may be of several runs, which labels tell apart.
 */
#ifndef RUNS_H
#define RUNS_H

#include "run.h"

void read_log(const struct writer *writer, struct signatures *signatures);

#endif

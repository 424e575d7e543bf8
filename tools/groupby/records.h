#ifndef RECORDS_H
#define RECORDS_H

#include "summary.h"

/* Adds each record of the tool's input to its group. */
void read_records(struct summary *s);

#endif

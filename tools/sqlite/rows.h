/* Turns records into the rows of the tables. */
#ifndef ROWS_H
#define ROWS_H

#include "spool.h"

#define MOST_COLUMNS 2000
#define TOO_MANY_COLUMNS                                                                           \
	"more than 2000 different fields, which is SQLite's limit; choose some with tc-table --fields"

/* Reads the whole input. */
void spool_rows(struct spool *spool);

#endif

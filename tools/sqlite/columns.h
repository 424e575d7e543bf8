/* The columns of the table `records`: one for each field. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "insert.h"

/* Adds the columns that `fields` still lack. Starts `in`, with a column for each field. */
void prepare_columns(struct inserter *in, const struct connection *db,
		     const struct tc_intern *fields);

#endif

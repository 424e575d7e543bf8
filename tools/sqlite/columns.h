/* The columns of the table `records`: one for each field. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "sql.h"

/* Adds the columns that `fields` still lack. Gives an INSERT with a parameter for each, or NULL. */
sqlite3_stmt *prepare_columns(const struct connection *db, const struct tc_intern *fields);

#endif

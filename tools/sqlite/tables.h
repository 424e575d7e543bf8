/* The schema, and filling its tables. All of it happens within the caller's transaction. */
#ifndef TABLES_H
#define TABLES_H

#include "spool.h"
#include "sql.h"

enum if_loaded { REFUSE, APPEND, REPLACE };

/* Whether the database is empty, or is one of ours that `choice` lets us change. */
bool check_schema(const struct connection *db, enum if_loaded choice);
bool fill_tables(const struct connection *db, enum if_loaded choice, struct spool *spool);

#endif

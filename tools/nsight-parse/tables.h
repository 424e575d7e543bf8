/* The tables of an export that hold events, and the record that each row becomes. */
#ifndef TABLES_H
#define TABLES_H

#include "database.h"

extern const char *const field_names[];

void write_tables(struct database *d);

#endif

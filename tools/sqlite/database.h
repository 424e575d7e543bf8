/* The database as a file: it takes a load whole or not at all, and one load at a time. */
#ifndef DATABASE_H
#define DATABASE_H

#include "tables.h"

/* Whether a load could succeed, so that a mistake shows before a long input is read. */
bool check_database(struct tc_tool *t, const char *path, enum if_loaded choice);
/* A signal that interrupts it ends the process, once the load has been undone. */
void load_database(struct spool *spool, enum if_loaded choice);

#endif

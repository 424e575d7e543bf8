/* One run: the topics' tables, and the reading that fills them. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "reading.h"

struct evidence {
	struct tc_tool tool;
	struct options options;
	struct dictionary dictionary;
	struct reading reading;

	struct table *tables; /* those of every topic */
	size_t table_count, capacity, first_table[TOPIC_COUNT];
};

void make_tables(struct evidence *e);
/* Those that the options ask for, with no memory of any that were started before. */
void start_topics(struct evidence *e);
void write_evidence(struct evidence *e);
void free_tables(struct evidence *e);

#endif

/* A source knows one kind of trace, and what in it waits for what. */
#ifndef SOURCE_H
#define SOURCE_H

#include "graph.h"

/* A record goes to each in turn, until one keeps it. NAME_source is in NAME.c. */
#define SOURCES(X) X(strace) X(threads)

struct source {
	size_t state_size; /* its state starts as zeros */
	/* Asks for the fields that it reads. */
	void (*start)(void *state, struct graph *g);
	/* Whether it keeps the record. */
	bool (*take)(void *state, const struct tc_record *record);
	/* Adds what it has held back to the graph, unless the tool has failed, and frees its state.
	 */
	void (*finish)(void *state);
	bool has_sums; /* with --all the others are left out, since tc-evidence sums their records
			*/
};

#define DECLARE_SOURCE(name) extern const struct source name##_source;
SOURCES(DECLARE_SOURCE)

#endif

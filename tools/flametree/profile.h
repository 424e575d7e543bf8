/* The tree that tc-flametree builds, and the ways in and out of it. */
#ifndef PROFILE_H
#define PROFILE_H

#include "tc.h"
#include "tree.h"

struct profile {
	struct tc_intern names;
	struct tree tree;
	struct tc_buf unit; /* empty if the records name none */
	bool has_calls;
	bool by_family; /* names are replaced by their families as they are read */
};

/* What is written, in the order of main.c's list of fields. */
enum { KIND, STACK, NAME, DEPTH, SELF, TOTAL, UNIT, CALLS };

/* Adds all the input's samples, nodes and spans to the tree. */
bool read_profile(struct tc_tool *t, struct profile *profile);

/* These need the tree added up. */
void write_nodes(struct tc_tool *t, const struct profile *profile);
void write_folded(struct tc_tool *t, const struct profile *profile);
void write_top(struct tc_tool *t, const struct profile *profile);
/*
 * Writes the heaviest nodes, for tc-table to show in at most `lines` lines. The tree must be sorted
 * heaviest first. Gives the number of nodes left out.
 */
size_t write_overview(struct tc_tool *t, const struct profile *profile, size_t lines);

/* Ends a record with self, total, unit and calls. */
void end_with_weights(struct tc_tool *t, const struct profile *profile, tc_wide self, tc_wide total,
		      int64_t calls);

#endif

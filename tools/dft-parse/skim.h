/*
 * Finds what a file says of its threads, processes and traces, far faster than it can be parsed:
 * only the events around a few words are read.
 */
#ifndef SKIM_H
#define SKIM_H

#include "metadata.h"

#define HORIZON (4 << 20) /* a rank is told once MPI has started, which is well within this */

/* Starts as { 0 }. */
struct skim {
	struct metadata metadata; /* for its traces */
	struct dictionary labels;
	struct tc_buf key;
	int64_t labels_end; /* the offset after the last label that follows an event, or 0 */
	/* A pid and a tid do not say whom a label is for: that takes the events before it. */
	bool needs_events;
	bool is_partial; /* it stopped at HORIZON */
};

/* Whether the current file, which is not live, may hold a label after an event. Nothing is
 * consumed. */
bool may_have_late_label(struct reader *reader);
/* Reads the current file from its start; if hasty, a file of lines only as far as HORIZON. */
void skim_file(struct skim *skim, struct reader *reader, bool is_hasty);
/* As padded JSON, or empty. */
struct tc_str skim_label(struct skim *skim, const struct threads *threads, uint32_t thread,
			 enum label label);
/* Leaves it empty and usable. */
void skim_free(struct skim *skim);

#endif

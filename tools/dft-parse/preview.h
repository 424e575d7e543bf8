/*
 * Looks ahead in a regular file. The file is skimmed, or parsed as far as a question needs, beside
 * the pass that writes the records. A live file gives no answers.
 */
#ifndef PREVIEW_H
#define PREVIEW_H

#include "parsers/lib/kineto.h"
#include "skim.h"
#include "units.h"

struct preview {
	struct tc_tool *tool;
	const struct metadata *current; /* of the main pass */
	struct reader reader;
	struct tc_roles roles;
	bool is_hasty;

	/* Of the current file. */
	bool is_skimmed;
	struct skim skim;
	uint32_t goals; /* those that have been parsed for */
	struct metadata metadata;
	struct tc_intern labels;
	struct foreseen_thread *threads;
	size_t capacity;
	struct unit_evidence unit;
	int64_t last_async_time;
	bool asyncs_out_of_order;
};

void preview_init(struct preview *preview, struct tc_tool *t, const struct metadata *current);
/* `wants_labels` costs a search of the file's text, for a rank or a name that follows an event. */
void preview_start_file(struct preview *preview, bool wants_labels);
/* For the main pass, at a label or an envelope. Fails the run if it was hasty, and missed that. */
void preview_expect(const struct preview *preview);
/* These give padded JSON, or are empty. */
struct tc_str preview_label(struct preview *preview, uint32_t thread, enum label label);
struct tc_str preview_hash(struct preview *preview, enum hash_kind kind, struct tc_str hash);

/* Of the current trace. They are 0 if it does not say. */
int64_t preview_base(struct preview *preview);
int64_t preview_world_size(struct preview *preview);
/* The GPUs' model, as JSON that is not padded; empty unless they all have the same. */
struct tc_str preview_model(struct preview *preview);
/* Its first time other than 0, as written. */
int64_t preview_first_time(struct preview *preview);
/* Finds a thread of the trace's first host process. Gives the table that has it, or NULL. */
const struct threads *preview_first_host(struct preview *preview, uint32_t *thread);

/* All the threads of the file, with their last names; or those so far, if it is live. */
const struct threads *preview_threads(struct preview *preview);

/* Whether DataCrumbs wrote this file's durations in nanoseconds. */
bool preview_has_nanoseconds(struct preview *preview);
/* For a begin or an end: whether it or those that it may pair with are out of the order of time. */
bool preview_out_of_order(struct preview *preview, const struct event *event);
void preview_free(struct preview *preview);

/* Kineto gives pid 0 to the Python frames of a thread that it does not know. */
static inline bool is_of_host(enum tc_kineto_role role, const struct tc_record *record)
{
	return tc_is_host_role(role) &&
	       !(role == TC_PYTHON_FRAME && TC_IS(tc_get(record, PID), "0"));
}

#endif

/*
 * What a regular file says later. The first need for it reads the file through once, beside the
 * pass that writes the records. A file that has no such need is not parsed twice.
 */
#ifndef PREVIEW_H
#define PREVIEW_H

#include "kineto.h"
#include "metadata.h"

/* Starts as { 0 }, with `tool` set. */
struct preview {
	struct tc_tool *tool;
	bool done; /* for the current file */
	struct reader reader;
	struct metadata metadata;
	struct roles roles;
	struct tc_intern labels;
	struct foreseen_thread *threads;
	size_t capacity;
	int64_t last_async_time;
	bool asyncs_out_of_order;
};

/* `wants_labels` costs a search of the file's text, for a rank or a name that follows an event. */
void preview_start_file(struct preview *preview, bool wants_labels);
/* These give padded JSON, or are empty. */
struct tc_str preview_label(const struct preview *preview, uint32_t thread, enum label label);
struct tc_str preview_hash(struct preview *preview, enum hash_kind kind, struct tc_str hash);
/* Of the trace that `current`, the main pass, is in. They are 0 if the trace does not say. */
int64_t preview_base(struct preview *preview, const struct metadata *current);
int64_t preview_world_size(struct preview *preview, const struct metadata *current);
/* A thread of the trace's first host process, and the threads that it is among; or NULL. */
const struct threads *preview_first_host(struct preview *preview, uint32_t trace, uint32_t *thread);
/* For a begin or an end: whether it or those that it may pair with are out of the order of time. */
bool preview_out_of_order(struct preview *preview, const struct event *event);
void preview_free(struct preview *preview);

#endif

/* The fields that say where an event comes from: its host, file, rank, thread and process. */
#ifndef ORIGIN_H
#define ORIGIN_H

#include "devices.h"
#include "job.h"

/* Those fields, printed once for the many events of a thread. */
struct origin {
	struct tc_buf members;
	tc_field_set used_up; /* the TC_BIT of the host's hash, if that has a name */
	bool is_unresolved;   /* it has none, so each use is counted */

	/* What it holds for. */
	uint64_t version;
	uint32_t thread, labelled_thread;
	tc_field host_field;
	bool on_device;
};

/* Starts as { 0 }, with the first four set. */
struct origins {
	struct tc_tool *tool;
	struct metadata *metadata;
	struct preview *preview;
	struct job *job;
	struct tc_buf part, source; /* of the current file, as JSON */
	uint64_t unresolved;	    /* uses of a hash that had no name */
	struct origin recent[16];
};

void origins_start_file(struct origins *origins);
/* Whether --fields keeps that label. */
bool writes_label(const struct tc_tool *t, enum label label);
/* As padded JSON; empty if the hash stands for nothing, or has no name. */
struct tc_str name_of_hash(struct origins *origins, enum hash_kind kind, struct tc_str hash);
/* Valid until the next call. `place` may be NULL. */
const struct origin *origin_of(struct origins *origins, const struct event *event,
			       const struct placement *place);
void origins_free(struct origins *origins);

#endif

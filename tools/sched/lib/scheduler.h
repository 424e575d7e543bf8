/* Reads the scheduler's events, from either kernel parser, into the tasks of states.h. */
#ifndef TC_SCHEDULER_H
#define TC_SCHEDULER_H

#include "states.h"
#include "tc.h"

/* Starts as { 0 }, but for the callbacks of `tasks`. */
struct tc_scheduler {
	struct tc_tasks tasks;
	struct tc_tool *tool;
	tc_field name, host, source, process, pid, tid, cpu, flags, body;
	tc_field prev_comm, prev_pid, prev_state, next_comm, next_pid;
	tc_field woken_comm, woken_pid, iowait, io_wait, caller;

	/* One for each host and source, as the members that name them. */
	struct tc_intern traces;
	struct tc_buf latest_host, latest_source;
	uint32_t latest_trace;

	bool lacks_bodies;	  /* the caller may set it: the parser was told to leave them out */
	bool is_perfetto;	  /* the latest mark of a wait was spelt as in its traces */
	uint64_t switches, marks; /* the second are those that say why a task waited */
	uint64_t damaged;	  /* events that lack fields, and count as losses */
};

/* Asks for the fields. */
void tc_start_scheduler(struct tc_scheduler *s, struct tc_tool *t);
void tc_scheduler_free(struct tc_scheduler *s);

/* The number of the record's host and source in `traces`. */
uint32_t tc_trace_of(struct tc_scheduler *s, const struct tc_record *record);
/* Takes any event, in the trace's order. */
void tc_schedule(struct tc_scheduler *s, const struct tc_record *event);
/* The same, for a caller that has asked tc_trace_of already. */
void tc_schedule_in(struct tc_scheduler *s, const struct tc_record *event, uint32_t trace);

/* A whole number, or TC_UNTRACED. */
static inline int64_t tc_id_of(const struct tc_record *record, tc_field field)
{
	int64_t id;

	return tc_to_int(tc_get(record, field), &id) ? id : TC_UNTRACED;
}

/* A member, unless it is TC_UNTRACED. `key` has its comma, quotes and colon. */
static inline void tc_put_id(struct tc_buf *out, struct tc_str key, int64_t id)
{
	if (id != TC_UNTRACED) {
		tc_put(out, key);
		tc_put_int(out, id);
	}
}

/* The same for a value that is JSON, unless it is empty. */
static inline void tc_put_json(struct tc_buf *out, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		tc_put(out, key);
		tc_put(out, value);
	}
}

#endif

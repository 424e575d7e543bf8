/* The records. */
#ifndef WRITE_H
#define WRITE_H

#include "trace.h"

extern const char *const output_fields[];

enum record_kind { SPAN, ASYNC, EVENT_RECORD };

/* Empty texts are left out. Only `body` must be padded. */
struct record {
	enum record_kind kind;
	struct tc_str name, cat;
	struct tc_moment start, end; /* an event has no end */
	struct task *task;	     /* or NULL, and then: */
	int64_t pid;
	int64_t cpu;
	struct tc_str flags, body;
	struct tc_str track;
	int64_t depth; /* goes with `track` */
	bool has_track, is_unfinished, is_counter;
	struct tc_str args; /* members, each after a comma */
};

void write_record(struct trace *trace, const struct record *record);
/* `stack` is a JSON array. */
void write_sample(struct trace *trace, struct task *task, int64_t ts, int64_t cpu,
		  struct tc_str stack, struct tc_str event);
/* Whether --fields keeps an event's body or args. */
bool wants_details(const struct trace *trace);

#endif

/* What the text after a header means. */
#ifndef BODY_H
#define BODY_H

#include "args.h"
#include "line.h"
#include "parsers/lib/markers.h"

#define CLOCK_NOTE "trace_event_clock_sync"

enum event_type {
	EVENT_PLAIN,
	EVENT_MARKER,
	EVENT_FUNCTION,
	EVENT_SYSCALL_ENTRY,
	EVENT_SYSCALL_EXIT,
	EVENT_STACK,
	EVENT_GRAPH, /* a line of function_graph from trace-cmd */
	EVENT_GARBLED_BY_FIELDS,
};

struct event {
	struct header header;
	enum event_type type;
	struct tc_str name, body;
	struct tc_str syscall;	 /* its name; empty if the event gives only its number */
	struct tc_marker marker; /* its phase is 0 if the event is no atrace marker */
	bool may_continue;	 /* the lines that follow could be the rest of the body */
	bool is_misshapen;	 /* it is of no known form, though it should be */
	struct args args;
	/* If its text is a repeat, these stand for `args` and `body`. Else `at` is NULL. */
	struct tc_str args_json;
	uint64_t body_hash;
	struct tc_buf made_text; /* for names that are not in the line as such */
	bool has_64_bits;	 /* an earlier system call of this file had so large a value */
};

static inline void clear_event(struct event *event)
{
	event->type = EVENT_PLAIN;
	event->marker.phase = 0;
	event->may_continue = event->is_misshapen = false;
	event->args.count = 0;
	event->args_json.at = NULL;
}

/* Sets all but the header. In a comment of function_graph, markers come without their name. */
void parse_event_text(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event);

/* For parse_event_text's helpers. Those that return a bool tell whether the event is theirs. */

struct symbol {
	struct tc_str name, module;
};

/* "ext4_lookup+0x0/0xb0 [ext4] <ffffffffc0123456>"; all but the name is optional. */
struct symbol take_kernel_symbol(struct tc_str *rest);
/* Adds the args in the body. */
void parse_fields(const struct forms *forms, struct event *event);

/* markers.c */
void parse_marker(struct tc_str text, struct event *event);
bool parse_marker_event(struct event *event);
void parse_print(struct event *event);

/* syscall_text.c. "sys_fsync(fd: 4)" and "sys_fsync -> 0x0" get their events' real names. */
bool parse_kernel_syscall(struct tc_str rest, struct event *event);
/* sys_enter and sys_exit, or trace-cmd's sys_enter_fsync and sys_exit_fsync. */
bool parse_named_syscall(const struct forms *forms, struct event *event);

#endif

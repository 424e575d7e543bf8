/* What the files that replay kernel events share. */
#ifndef KERNEL_H
#define KERNEL_H

#include "write.h"

struct event {
	uint32_t id, cpu;
	const struct kernel_event *type;
	int64_t ts;
	struct task *task;
	struct tc_str symbol;
	char flags[3]; /* starts with a NUL if the trace does not have them */
	struct message fields;
};

/* bodies.c: these add to both trace->body and trace->args. */
void describe_fields(struct trace *trace, const struct event *event);
void put_text_value(struct trace *trace, struct tc_str padded);
void put_number_value(struct trace *trace, uint64_t number, bool is_signed);

/* generic_events.c */
void replay_generic(struct trace *trace, const struct event *event);

/* slices.c */
void replay_marker(struct trace *trace, const struct event *event);
/* Does nothing unless the event begins or ends a system call or some work of the kernel's. */
void pair_calls(struct trace *trace, const struct event *event);
/* Gives up on all that is open, after a loss or at the trace's end. */
void abandon_slices(struct trace *trace);

/* Writes an event with trace->body and trace->args, unless it proved malformed. */
void write_event(struct trace *trace, const struct event *event, struct tc_str name);

#endif

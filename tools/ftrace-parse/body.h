/* What the text after a header means. */
#ifndef BODY_H
#define BODY_H

#include "args.h"
#include "line.h"

enum event_type {
	EVENT_PLAIN,
	EVENT_MARKER,
	EVENT_FUNCTION,
	EVENT_SYSCALL_ENTRY,
	EVENT_SYSCALL_EXIT,
	EVENT_STACK,
	EVENT_GRAPH, /* a line of function_graph from trace-cmd */
};

struct event {
	struct header header;
	enum event_type type;
	struct tc_str name, body;
	struct tc_str syscall; /* its name; empty if the event gives only its number */
	char phase;	       /* an atrace marker's letter, else 0 */
	bool may_continue;     /* the lines that follow could be the rest of the body */
	struct args args;
	struct tc_buf made_text; /* for names that are not in the line as such */
};

/* Sets all but the header. In a comment of function_graph, markers come without their name. */
void parse_event_text(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event);

#endif

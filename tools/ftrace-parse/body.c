#include "body.h"

#define KERNEL_COMM 15

struct symbol take_kernel_symbol(struct tc_str *rest)
{
	struct symbol symbol = { .name = take_symbol(rest) };
	uint64_t offset;

	if (TAKE(rest, "+") && take_hex(rest, &offset) && TAKE(rest, "/"))
		take_hex(rest, &offset);
	if (TAKE(rest, " [")) {
		symbol.module = take_until(rest, ']');
		TAKE(rest, "]");
	}
	struct tc_str tail = *rest;

	if (TAKE(&tail, " <") && take_hex(&tail, &offset) && TAKE(&tail, ">"))
		*rest = tail;
	return symbol;
}

static void add_text(struct event *event, struct tc_str key, struct tc_str text)
{
	if (text.size)
		add_arg(&event->args, (struct arg){ .key = key, .text = text });
}

/* What the option func-args adds. */
static struct tc_str take_parameters(struct tc_str *rest)
{
	const char *const end = tc_starts(*rest, TC_STR("(")) ? FIND(*rest, ")") : NULL;

	if (!end)
		return first(*rest, 0);
	const struct tc_str parameters = tc_between(rest->at + 1, end);

	*rest = tc_between(end + 1, end_of(*rest));
	return parameters;
}

/* "child(a=1) <-parent (repeats: 2, ...)", with "<--" from trace-cmd. Only the child is needed. */
static bool parse_function(struct tc_str text, struct event *event)
{
	struct tc_str rest = tc_trim(text);
	const struct symbol function = take_kernel_symbol(&rest);
	const struct tc_str parameters = take_parameters(&rest);

	if (!function.name.size || (rest.size && !TAKE(&rest, " <-- ") && !TAKE(&rest, " <-")))
		return false;
	event->type = EVENT_FUNCTION;
	event->name = function.name;
	add_text(event, PADDED("module"), function.module);
	add_text(event, PADDED("parent"), take_kernel_symbol(&rest).name);
	if (TAKE(&rest, " (repeats: "))
		add_arg(&event->args, guess_arg(PADDED("repeats"), take_digits(&rest)));
	if (parameters.size)
		add_pairs(&event->args, parameters);
	return true;
}

/* The same from the option `fields` or trace-cmd -R: "ip=child parent_ip=parent", in any order. */
static bool parse_function_fields(struct event *event)
{
	struct args fields;

	fields.count = 0;
	add_pairs(&fields, event->body);
	const struct tc_str child = find_arg(&fields, PADDED("ip"))->text;
	struct tc_str parent = find_arg(&fields, PADDED("parent_ip"))->text;

	if (!child.size || !parse_function(child, event))
		return false;
	if (parent.size)
		add_text(event, PADDED("parent"), take_kernel_symbol(&parent).name);
	return true;
}

static bool parse_stack(struct tc_str text, struct event *event)
{
	const bool is_user = tc_starts(text, TC_STR("<user stack trace"));

	if (!is_user && !tc_starts(text, TC_STR("<stack trace")))
		return false;
	event->type = EVENT_STACK;
	event->name = is_user ? PADDED("user_stack") : PADDED("kernel_stack");
	event->may_continue = true;
	return true;
}

/* A newline in a task's name ends the line within KERNEL_COMM bytes of the name's start. */
static bool ends_in_comm(struct tc_str body)
{
	return FIND(after(body, body.size - TC_MIN(body.size, KERNEL_COMM + 5)), "comm=");
}

/* trace-cmd's raw form spells out a name that is not all ASCII: "ARRAY[63, c3, a9, 00]". */
static void decode_names(struct event *event)
{
	char *to = NULL;
	uint64_t byte;

	for (struct arg *arg = event->args.items; arg < event->args.items + event->args.count;
	     arg++) {
		struct tc_str rest = arg->text;

		if (!TAKE(&rest, "ARRAY[") || !tc_ends(arg->key, TC_STR("comm")))
			continue;
		to = to ? to : tc_room(&event->made_text, event->body.size);
		arg->text.at = to;
		for (; take_hex(&rest, &byte) && byte; TAKE(&rest, ", "))
			*to++ = (char)byte;
		arg->text = tc_between(arg->text.at, to);
	}
}

static enum form_match parse_known(const struct forms *forms, struct tc_str fields,
				   struct event *event)
{
	const enum form_match match = match_forms(forms, event->name, fields, &event->args);

	decode_names(event);
	return match;
}

void parse_fields(const struct forms *forms, struct event *event)
{
	struct tc_str fields = event->body;

	if (TAKE(&fields, "[FAILED TO PARSE]"))
		take_blanks(&fields);
	const enum form_match match = parse_known(forms, fields, event);

	if (match == FORM_MATCH)
		return;
	const bool has_pairs = add_pairs(&event->args, fields);

	if (match == FORM_MISMATCH) {
		type_pairs(forms, event->name, &event->args);
		decode_names(event);
	}
	event->is_misshapen = match == FORM_MISMATCH;
	event->may_continue = match == FORM_MISMATCH ? ends_in_comm(fields) : !has_pairs;
}

static void parse_named(const struct forms *forms, struct event *event)
{
	const struct tc_str name = event->name;

	if (TC_IS(name, "print") || TC_IS(name, "bprint") || TC_IS(name, "bputs"))
		parse_print(event);
	else if (TC_IS(name, "funcgraph_entry") || TC_IS(name, "funcgraph_exit"))
		event->type = EVENT_GRAPH;
	else if (!parse_marker_event(event) && !parse_named_syscall(forms, event) &&
		 !(tc_ends(name, TC_STR("_stack")) && parse_stack(event->body, event)) &&
		 !(TC_IS(name, "function") &&
		   (parse_function(event->body, event) || parse_function_fields(event))))
		parse_fields(forms, event);
}

/* trace-cmd's --ts-diff puts "(+12)" before the event. */
static struct tc_str without_time_difference(struct tc_str text)
{
	struct tc_str rest = text;

	return TAKE(&rest, "(+") && take_digits(&rest).size && TAKE(&rest, ")") &&
			       take_blanks(&rest) ?
		       rest :
		       text;
}

static void parse_any(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event)
{
	text = without_time_difference(text);
	struct tc_str rest = text;
	const struct tc_str name = take_kernel_symbol(&rest).name;

	event->body = text;
	if (name.size && TAKE(&rest, ":") && !(is_comment && TC_IS(name, CLOCK_NOTE))) {
		take_blanks(&rest);
		event->name = name;
		event->body = rest;
		parse_named(forms, event);
	} else if (parse_stack(text, event) || parse_kernel_syscall(text, event)) {
		return;
	} else if (is_comment) {
		parse_marker(text, event);
	} else if (!parse_function(text, event)) {
		event->name = PADDED("unknown");
		event->is_misshapen = true;
		add_pairs(&event->args, text);
	}
}

/* A short cut to what parse_any would find, for the events that fill most traces. */
static bool parse_usual(const struct forms *forms, struct tc_str rest, struct event *event)
{
	event->name = take_until(&rest, ':');
	if (!TAKE(&rest, ": "))
		return false;
	take_blanks(&rest);
	event->body = rest;
	if (TC_IS(event->name, "tracing_mark_write")) {
		parse_marker(rest, event);
		return true;
	}
	return !tc_starts(event->name, TC_STR("sys_")) &&
	       parse_known(forms, rest, event) == FORM_MATCH;
}

void parse_event_text(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event)
{
	clear_event(event);
	if (!parse_usual(forms, text, event))
		parse_any(forms, text, is_comment, event);
}

#include "body.h"

#define MARKER "tracing_mark_write"
#define CLOCK_NOTE "trace_event_clock_sync"
#define KERNEL_COMM 15

struct symbol {
	struct tc_str name, module;
};

/* "ext4_lookup+0x0/0xb0 [ext4]"; the offset and the module are optional. */
HOT struct symbol take_kernel_symbol(struct tc_str *rest)
{
	struct symbol symbol = { .name = take_symbol(rest) };
	uint64_t offset;

	if (TAKE(rest, "+") && take_hex(rest, &offset) && TAKE(rest, "/"))
		take_hex(rest, &offset);
	if (TAKE(rest, " [")) {
		symbol.module = take_until(rest, ']');
		TAKE(rest, "]");
	}
	return symbol;
}

static void add_text(struct event *event, struct tc_str key, struct tc_str text)
{
	if (text.size)
		add_arg(&event->args, (struct arg){ .key = key, .text = text });
}

static void parse_marker(const struct forms *forms, struct tc_str text, struct event *event)
{
	const struct tc_str prefix = TC_IS(first(text, 1), "E") && !tc_trim(after(text, 1)).size ?
					     PADDED("E|") :
					     first(text, 2);

	event->type = EVENT_MARKER;
	event->name = PADDED(MARKER);
	event->body = text;
	event->args.items[event->args.count++] =
		(struct arg){ .key = PADDED("phase"), .text = first(text, 1) };
	if (match_forms(forms, prefix, after(text, TC_MIN(text.size, 2)), &event->args) ==
	    FORM_MATCH) {
		event->phase = text.at[0];
		return;
	}
	event->args.count = 0;
	event->may_continue = !TAKE(&text, CLOCK_NOTE ": ");
	if (FIND(text, "="))
		add_pairs(&event->args, text);
}

/* "child <-parent", "child <-- parent" from trace-cmd, or "child". */
static bool parse_function(struct tc_str text, struct event *event)
{
	struct tc_str rest = tc_trim(text);
	const struct symbol function = take_kernel_symbol(&rest);

	if (!function.name.size || (rest.size && !TAKE(&rest, " <-- ") && !TAKE(&rest, " <-")))
		return false;
	event->type = EVENT_FUNCTION;
	event->name = function.name;
	add_text(event, PADDED("module"), function.module);
	add_text(event, PADDED("parent"), take_kernel_symbol(&rest).name);
	return true;
}

static void parse_syscall_values(struct tc_str values, struct event *event)
{
	struct arg result = { .key = PADDED("ret"), .type = ARG_SIGNED };

	if (event->type == EVENT_SYSCALL_ENTRY)
		add_syscall_parameters(&event->args, values);
	else if (take_hex(&values, &result.number))
		add_arg(&event->args, result);
	else
		add_pairs(&event->args, event->body);
}

/* "sys_fsync(fd: 4)" and "sys_fsync -> 0x0" get the names that the kernel has for these events. */
static bool parse_kernel_syscall(struct tc_str rest, struct event *event)
{
	if (!TAKE(&rest, "sys_"))
		return false;
	const struct tc_str syscall = take_symbol(&rest);
	const bool is_exit = TAKE(&rest, " -> ");

	rest = tc_trim(rest);
	if (!syscall.size || (!is_exit && !(TAKE(&rest, "(") && TAKE_END(&rest, ")"))))
		return false;
	event->made_text.size = 0;
	tc_put(&event->made_text, is_exit ? TC_STR("sys_exit_") : TC_STR("sys_enter_"));
	tc_put(&event->made_text, syscall);
	event->name = tc_content(&event->made_text);
	event->type = is_exit ? EVENT_SYSCALL_EXIT : EVENT_SYSCALL_ENTRY;
	event->syscall = syscall;
	parse_syscall_values(rest, event);
	return true;
}

/* sys_enter and sys_exit, or trace-cmd's sys_enter_fsync and sys_exit_fsync. */
static bool parse_named_syscall(const struct forms *forms, struct event *event)
{
	struct tc_str rest = event->name;
	const bool is_exit = TAKE(&rest, "sys_exit");

	if (!is_exit && !TAKE(&rest, "sys_enter"))
		return false;
	if (!TAKE(&rest, "_") &&
	    match_forms(forms, event->name, event->body, &event->args) != FORM_MATCH)
		return false;
	event->type = is_exit ? EVENT_SYSCALL_EXIT : EVENT_SYSCALL_ENTRY;
	event->syscall = rest;
	if (rest.size && FIND(event->body, "="))
		add_pairs(&event->args, event->body);
	else if (rest.size)
		parse_syscall_values(event->body, event);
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

/* trace-cmd prints a marker or a trace_printk as the function that wrote it, then the text. */
static void parse_print(const struct forms *forms, struct event *event)
{
	struct tc_str rest = event->body;
	const bool is_raw = TAKE(&rest, "ip=");
	const struct tc_str writer = take_kernel_symbol(&rest).name;

	if (TC_IS(writer, MARKER) && (is_raw ? TAKE(&rest, " buf=") : TAKE(&rest, ":"))) {
		take_blanks(&rest);
		parse_marker(forms, rest, event);
		return;
	}
	add_pairs(&event->args, event->body);
	event->may_continue = true;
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

static void parse_fields(const struct forms *forms, struct event *event)
{
	struct tc_str fields = event->body;

	if (TAKE(&fields, "[FAILED TO PARSE]"))
		take_blanks(&fields);
	const enum form_match match = parse_known(forms, fields, event);

	if (match == FORM_MATCH)
		return;
	const bool has_pairs = add_pairs(&event->args, fields);

	event->may_continue = match == FORM_MISMATCH ? ends_in_comm(fields) : !has_pairs;
}

static void parse_named(const struct forms *forms, struct event *event)
{
	const struct tc_str name = event->name;

	if (TC_IS(name, MARKER) || TC_IS(name, "0"))
		parse_marker(forms, event->body, event);
	else if (TC_IS(name, "print") || TC_IS(name, "bprint") || TC_IS(name, "bputs"))
		parse_print(forms, event);
	else if (TC_IS(name, "funcgraph_entry") || TC_IS(name, "funcgraph_exit"))
		event->type = EVENT_GRAPH;
	else if (TC_IS(name, "kernel_stack") || TC_IS(name, "user_stack"))
		parse_stack(event->body, event);
	else if (!(TC_IS(name, "function") && parse_function(event->body, event)) &&
		 !parse_named_syscall(forms, event))
		parse_fields(forms, event);
}

static void parse_any(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event)
{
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
		parse_marker(forms, text, event);
	} else if (!parse_function(text, event)) {
		event->name = PADDED("unknown");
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
	if (TC_IS(event->name, MARKER)) {
		parse_marker(forms, rest, event);
		return true;
	}
	return !tc_starts(event->name, TC_STR("sys_")) && !tc_ends(event->name, TC_STR("|")) &&
	       parse_known(forms, rest, event) == FORM_MATCH;
}

void parse_event_text(const struct forms *forms, struct tc_str text, bool is_comment,
		      struct event *event)
{
	event->type = EVENT_PLAIN;
	event->phase = 0;
	event->may_continue = false;
	event->args.count = 0;
	if (!parse_usual(forms, text, event))
		parse_any(forms, text, is_comment, event);
}

/* A system call's entry and exit, as the kernel and trace-cmd print them. */
#include "body.h"

#define MAX_ERRNO 4095

/* Whether a parameter may end where `rest` starts: at the end, or before ", name: ". */
static bool ends_parameter(struct tc_str rest)
{
	if (!TAKE(&rest, ", "))
		return !rest.size;
	while (take_symbol(&rest).size || TAKE(&rest, " ") || TAKE(&rest, "*"))
		continue;
	return TAKE(&rest, ": ");
}

/* Up to the next parameter. Nothing in quotes is escaped, so only what follows shows their end. */
static struct tc_str take_quoted(struct tc_str *rest, size_t shortest)
{
	const char *const start = rest->at;

	take_bytes(rest, TC_MIN(shortest, rest->size));
	while (take_until(rest, '"'), rest->size) {
		const char *const quote = take_bytes(rest, 1).at;

		TAKE(rest, "...");
		if (ends_parameter(*rest))
			return tc_between(start, quote);
	}
	return tc_between(start, rest->at);
}

/* From Linux 6.19 a pointer is followed by its string, or by its bytes in hex and then as text. */
static void take_pointee(struct tc_str *rest, struct arg *arg)
{
	if (TAKE(rest, " \"")) {
		*arg = (struct arg){ .key = arg->key, .text = take_quoted(rest, 0) };
	} else if (TAKE(rest, " (")) {
		struct tc_str bytes = take_until(rest, ')');

		if (TAKE(rest, ") \""))
			take_quoted(rest, (take_until(&bytes, ',').size + 1) / strlen("00:"));
		else
			TAKE(rest, ")");
	}
}

/* 0x is hex, 0 is octal, and the rest is decimal. */
static bool take_c_number(struct tc_str *rest, uint64_t *number)
{
	if (tc_starts(*rest, TC_STR("0x")))
		return take_hex(rest, number);
	if (!TAKE(rest, "0"))
		return take_uint(rest, number);
	for (*number = 0; rest->size && rest->at[0] >= '0' && rest->at[0] <= '7';)
		*number = *number * 8 + (uint64_t)(*take_bytes(rest, 1).at - '0');
	return true;
}

static struct tc_str take_to_comma(struct tc_str *rest)
{
	const char *const comma = FIND(*rest, ", ");

	return take_bytes(rest, comma ? (size_t)(comma - rest->at) : rest->size);
}

/* The option `verbose` puts a C type before the name. Empty if there is no name. */
static struct tc_str take_parameter_name(struct tc_str *rest)
{
	struct tc_str name;

	do
		name = take_symbol(rest);
	while (TAKE(rest, " ") || TAKE(rest, "*"));
	return TAKE(rest, ": ") ? name : first(name, 0);
}

/* "fd: 4, count: 1000". Numbers are hex, except in the openat that spells out its flags. */
static void add_parameters(struct event *event, struct tc_str rest)
{
	const bool is_like_c = TC_IS(event->syscall, "openat") && FIND(rest, ", flags: O_");

	for (; rest.size; TAKE(&rest, ", ")) {
		struct arg arg = { .key = take_parameter_name(&rest) };
		struct tc_str tail = rest;

		if ((is_like_c ? take_c_number(&tail, &arg.number) :
				 take_hex(&tail, &arg.number)) &&
		    (!tail.size || tail.at[0] == ',' || tail.at[0] == ' ')) {
			arg.type = ARG_UNSIGNED;
			event->has_64_bits |= arg.number > UINT32_MAX;
			rest = tail;
			take_pointee(&rest, &arg);
			take_to_comma(&rest);
		} else {
			arg.text = take_to_comma(&rest);
		}
		if (arg.key.size)
			add_arg(&event->args, arg);
	}
}

/* A 32-bit kernel prints -11 as 0xfffffff5. On a 64-bit one only lseek could return that. */
static void add_result(struct event *event, uint64_t result)
{
	event->has_64_bits |= result > UINT32_MAX;
	if (result > UINT32_MAX - MAX_ERRNO && result <= UINT32_MAX &&
	    !(event->has_64_bits && TC_IS(event->syscall, "lseek")))
		result |= ~(uint64_t)UINT32_MAX;
	add_arg(&event->args,
		(struct arg){ .key = PADDED("ret"), .number = result, .type = ARG_SIGNED });
}

static void add_values(struct event *event, struct tc_str values)
{
	struct tc_str rest = values;
	const bool has_pairs = take_symbol(&rest).size && TAKE(&rest, "=");
	const char *const result = event->type == EVENT_SYSCALL_ENTRY ? NULL :
				   has_pairs			      ? FIND(values, "ret=0x") :
									values.at;
	uint64_t number;

	if (result) {
		rest = tc_between(result, end_of(values));
		TAKE(&rest, "ret=");
		if (take_hex(&rest, &number))
			add_result(event, number);
	}
	if (has_pairs)
		add_pairs(&event->args, values);
	else if (event->type == EVENT_SYSCALL_ENTRY)
		add_parameters(event, values);
}

bool parse_kernel_syscall(struct tc_str rest, struct event *event)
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
	add_values(event, rest);
	return true;
}

bool parse_named_syscall(const struct forms *forms, struct event *event)
{
	struct tc_str rest = event->name;
	const bool is_exit = TAKE(&rest, "sys_exit");

	if ((!is_exit && !TAKE(&rest, "sys_enter")) || (rest.size && !TAKE(&rest, "_")))
		return false;
	if (!rest.size)
		parse_fields(forms, event);
	if (rest.size || arg_number(&event->args, PADDED("id"), UNKNOWN) != UNKNOWN)
		event->type = is_exit ? EVENT_SYSCALL_EXIT : EVENT_SYSCALL_ENTRY;
	event->syscall = rest;
	if (rest.size)
		add_values(event, tc_trim(event->body));
	return true;
}

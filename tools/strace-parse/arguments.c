#include "arguments.h"

struct tc_str take_string(struct tc_str *rest)
{
	if (!TAKE(rest, "\""))
		return first(*rest, 0);
	const char *at = rest->at, *const end = end_of(*rest);

	while ((at = tc_skip_plain(at, end)) < end && *at != '"')
		at += *at == '\\' && at + 1 < end ? 2 : 1;
	const struct tc_str inside = take_bytes(rest, (size_t)(at - rest->at));

	TAKE(rest, "\"");
	return inside;
}

/* A path has its < and > escaped, but -yy may add a device: </dev/null<char 1:3>>. */
static struct tc_str take_path(struct tc_str *rest)
{
	const char *const close = memchr(rest->at, '>', rest->size);
	struct tc_str path = take_bytes(rest, close ? (size_t)(close - rest->at) : rest->size);

	TAKE(rest, ">");
	return TAKE(rest, ">") ? take_until(&path, '<') : path;
}

/* -yy escapes nothing outside quotes: <UNIX-STREAM:[7->8,"/run/x"]>. */
static struct tc_str take_description(struct tc_str *rest)
{
	const char *const start = rest->at;

	while (rest->size && rest->at[0] != '>') {
		if (rest->at[0] == '"')
			take_string(rest);
		else if (!TAKE(rest, "->"))
			take_bytes(rest, 1);
	}
	const struct tc_str description = tc_between(start, rest->at);

	TAKE(rest, ">");
	return description;
}

struct tc_str take_file(struct tc_str *rest)
{
	if (!TAKE(rest, "<"))
		return first(*rest, 0);
	return rest->at[0] == '/' || rest->at[0] == '\\' ? take_path(rest) : take_description(rest);
}

struct mention take_descriptor(struct tc_str *rest)
{
	int64_t fd = WORKING_FOLDER;

	if (!TAKE(rest, "AT_FDCWD") && !take_number(rest, &fd))
		return (struct mention){ UNKNOWN, first(*rest, 0) };
	TAKE(rest, " /* AT_FDCWD */");
	return (struct mention){ fd, take_file(rest) };
}

void skip_arguments(struct tc_str *rest, size_t count)
{
	size_t depth = 0;

	count -= count && TAKE(rest, ",");
	while (count && rest->size) {
		const char c = rest->at[0];

		if (c == '"') {
			take_string(rest);
		} else if (c == '<' && rest->at[1] != '<' && !tc_is_digit(rest->at[1])) {
			take_file(rest);
		} else {
			take_bytes(rest, 1);
			depth += c == '(' || c == '[' || c == '{';
			depth -= depth && (c == ')' || c == ']' || c == '}');
			count -= c == ',' && !depth;
		}
	}
	while (TAKE(rest, " "))
		continue;
}

void skip_plain_arguments(struct tc_str *rest, size_t count)
{
	for (; count; count--) {
		take_until(rest, ',');
		TAKE(rest, ", ");
	}
}

struct tc_str cut_last_argument(struct tc_str *args)
{
	const char *const comma = memrchr(args->at, ',', args->size);
	struct tc_str last = comma ? tc_between(comma + 1, end_of(*args)) : *args;

	args->size -= last.size + (comma != NULL);
	TAKE(&last, " ");
	return last;
}

int64_t number_in(struct tc_str text)
{
	int64_t number;

	return take_number(&text, &number) ? number : UNKNOWN;
}

bool has_flag(struct tc_str text, struct tc_str name, int64_t bit)
{
	struct tc_str flags = take_until(&text, ',');
	int64_t bits;

	text = flags;
	flags = take_until(&text, '}');
	if (take_number(&flags, &bits) && !flags.size)
		return bits & bit;
	for (; flags.size; TAKE(&flags, "|")) {
		struct tc_str flag = take_until(&flags, '|');

		TAKE_END(&flag, " */");
		if (tc_ends(flag, name))
			return true;
	}
	return false;
}

int64_t constant_in(struct tc_str text, const struct constant *names)
{
	int64_t value = number_in(text);

	if (value != UNKNOWN)
		return value;
	do {
		const struct tc_str symbol = take_symbol(&text);

		for (const struct constant *known = names; known->name; known++)
			if (tc_equal(symbol, tc_str_of(known->name)))
				value = (value == UNKNOWN ? 0 : value) | known->value;
	} while (TAKE(&text, "|"));
	return value;
}

bool take_argument_name(struct tc_str *rest)
{
	struct tc_str tail = *rest;

	if (!tail.size || !is_letter(tail.at[0]) || !take_symbol(&tail).size || !TAKE(&tail, "="))
		return false;
	*rest = tail;
	return true;
}

struct tc_str without_names(struct tc_str args, struct tc_buf *scratch)
{
	scratch->size = 0;
	do {
		take_argument_name(&args);
		const struct tc_str start = args;

		skip_arguments(&args, 1);
		tc_put(scratch, first(start, start.size - args.size));
	} while (args.size);
	*tc_room(scratch, 1) = ')'; /* ends a number */
	return tc_content(scratch);
}

/* What follows a backslash: a letter, x and two hex digits, or up to three octal ones. */
static char take_escape(struct tc_str *rest)
{
	static const char letters[] = "tnvfr";
	const char c = *take_bytes(rest, 1).at;
	const char *const letter = c ? strchr(letters, c) : NULL;
	struct tc_str digits = first(*rest, 2);
	uint64_t code = (uint64_t)(c - '0');

	if (c == 'x')
		take_hex(&digits, &code);
	else if (code > 7)
		return (char)(letter ? '\t' + (letter - letters) : c);
	while (c != 'x' && digits.size && digits.at[0] >= '0' && digits.at[0] <= '7')
		code = code * 8 + (uint64_t)(*take_bytes(&digits, 1).at - '0');
	take_bytes(rest, (size_t)(digits.at - rest->at));
	return (char)code;
}

struct tc_str unescaped(struct tc_str text, struct tc_buf *scratch)
{
	if (!text.size || tc_skip_plain(text.at, end_of(text)) == end_of(text))
		return text;
	scratch->size = 0;
	for (;;) {
		tc_put(scratch, take_until(&text, '\\'));
		if (!TAKE(&text, "\\") || !text.size)
			return tc_content(scratch);
		tc_put_char(scratch, take_escape(&text));
	}
}

struct tc_str plain_file(struct tc_str file, struct tc_buf *scratch)
{
	struct tc_str rest = file;

	if (file.at[0] == '/' || file.at[0] == '\\' || TAKE(&rest, "pipe:") ||
	    TAKE(&rest, "socket:") || TAKE(&rest, "anon_inode:"))
		return unescaped(file, scratch);
	scratch->size = 0;
	if (file.at[0] >= 'A' && file.at[0] <= 'Z') {
		/* A protocol and its ends, as in TCP:[a->b]. */
		TC_PUT(scratch, "socket:[");
		tc_put(scratch, take_until(&rest, '['));
		TAKE(&rest, "[");
		TAKE_END(&rest, "]");
	} else if (TAKE(&rest, "pid:")) {
		return PADDED("anon_inode:[pidfd]");
	} else if (TAKE(&rest, "signalfd:")) {
		return PADDED("anon_inode:[signalfd]");
	} else if (TAKE(&rest, "{eventfd")) {
		return PADDED("anon_inode:[eventfd]");
	} else {
		return unescaped(file, scratch);
	}
	tc_put(scratch, rest);
	tc_put_char(scratch, ']');
	return tc_content(scratch);
}

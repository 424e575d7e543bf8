#include "py_spy.h"

#include "number.h"

#include <ctype.h>

/* The size of the opening, up to and with its quote; 0 if the text starts otherwise. */
static size_t opening_of(struct tc_str text)
{
	const struct tc_str word = TC_STR("process ");
	size_t size = word.size;

	if (!tc_starts(text, word))
		return 0;
	while (size < text.size && tc_is_digit(text.at[size]))
		size++;
	const struct tc_str rest = tc_between(text.at + size, text.at + text.size);

	return size > word.size && tc_starts(rest, TC_STR(":\"")) ? size + 2 : 0;
}

bool starts_with_process(struct tc_str text)
{
	return opening_of(text);
}

/* Quotes within a command are not escaped. So it ends before the next process, or at the last. */
static const char *closing_quote(struct tc_str command)
{
	const char *const end = command.at + command.size, *last = NULL;

	for (const char *at = command.at; at < end; at++) {
		if (*at != '"')
			continue;
		last = at;
		if (end - at > 2 && at[1] == ';' && opening_of(tc_between(at + 2, end)))
			break;
	}
	return last;
}

bool is_past_commands(struct tc_str stack)
{
	const char *const end = stack.at + stack.size;
	const char *const quote = memrchr(stack.at, '"', stack.size);

	/* Code may go on after a string too, as in: a = "b"; c = 1 */
	return quote && end - quote > 2 && quote[1] == ';' && quote[2] != ' ' && end[-1] != '=';
}

/* Takes a word and the blank after it, and gives the word less its folders. */
static struct tc_str take_base_name(struct tc_str *command)
{
	const char *const end = command->at + command->size;
	const char *start = command->at, *at = start;

	for (; at < end && !isspace((unsigned char)*at) && *at != ';' && *at != '='; at++)
		start = *at == '/' ? at + 1 : start;
	*command = tc_between(at < end && *at == ' ' ? at + 1 : end, end);
	return tc_between(start, at);
}

static void put_command(struct tc_buf *out, struct tc_str command)
{
	tc_put(out, take_base_name(&command));
	const struct tc_str script = take_base_name(&command);

	if (tc_ends(script, TC_STR(".py"))) {
		tc_put_char(out, ' ');
		tc_put(out, script);
	}
}

void put_without_arguments(struct tc_buf *out, struct tc_str line)
{
	const char *const end = line.at + line.size;

	for (size_t opening; (opening = opening_of(line));) {
		const char *const command = line.at + opening;
		const char *const quote = closing_quote(tc_between(command, end));

		tc_put(out, tc_between(line.at, command));
		if (!quote)
			return;
		put_command(out, tc_between(command, quote));
		line = tc_between(TC_MIN(quote + 2, end), end);
		tc_put(out, tc_between(quote, line.at));
	}
	tc_put(out, line);
}

#include "line.h"

#define LONGEST_NAME 63
#define LONGEST_COMM (4 * 64)
#define TID_WIDTH 5
#define RELATIVE_WIDTH 6
/* A year, so that a time and a duration can be added. */
#define MAX_DURATION (366 * DAY)

bool take_number(struct tc_str *rest, int64_t *number)
{
	const bool is_negative = TAKE(rest, "-");
	uint64_t magnitude = 0;

	if (tc_starts(*rest, TC_STR("0x"))) {
		if (!take_hex(rest, &magnitude))
			return false;
	} else if (TAKE(rest, "0")) {
		while (rest->size && rest->at[0] >= '0' && rest->at[0] <= '7')
			magnitude = magnitude * 8 + (uint64_t)(*take_bytes(rest, 1).at - '0');
	} else if (!take_uint(rest, &magnitude)) {
		return false;
	}
	*number = (int64_t)(is_negative ? -magnitude : magnitude);
	return true;
}

static bool take_comm(struct tc_str *rest, struct line *line)
{
	if (!TAKE(rest, "<"))
		return true;
	struct tc_str window = first(*rest, LONGEST_COMM);

	line->comm = take_bytes(rest, take_until(&window, '>').size);
	return TAKE(rest, ">");
}

/* Gives the blanks that pad the thread's id, so that those of the time can be counted. */
static size_t take_who(struct tc_str *rest, struct line *line)
{
	struct tc_str tail = *rest;
	const bool is_bracketed = TAKE(&tail, "[pid ");
	int64_t tid;

	if (is_bracketed)
		take_blanks(&tail);
	if (!take_id(&tail, MAX_TID, &tid))
		return 0;
	const size_t width = rest->size - tail.size;

	if (!take_comm(&tail, line) || (is_bracketed && !TAKE(&tail, "]")) || !TAKE(&tail, " ")) {
		line->comm.size = 0;
		return 0;
	}
	line->who = is_bracketed ? BRACKETED : BARE;
	line->tid = tid;
	*rest = tail;
	return line->comm.size || width > TID_WIDTH ? 0 : TID_WIDTH - width;
}

static bool take_time(struct tc_str *rest, struct line *line, size_t padding)
{
	const size_t digits = tc_digit_run(rest->at);
	int64_t hours = 0, minutes = 0;

	line->clock = digits == 2 && rest->at[2] == ':' ? TIME_OF_DAY : SECONDS;
	line->looks_relative = line->clock == SECONDS && digits < RELATIVE_WIDTH &&
			       padding + digits >= RELATIVE_WIDTH;
	if (line->clock == TIME_OF_DAY && !(take_id(rest, 23, &hours) && TAKE(rest, ":") &&
					    take_id(rest, 59, &minutes) && TAKE(rest, ":")))
		return false;
	const size_t whole = line->clock == TIME_OF_DAY ? 2 : digits, size = rest->size;

	if (!take_decimal(rest, 9, &line->ts))
		return false;
	line->decimals = size - rest->size > whole ? size - rest->size - whole - 1 : 0;
	line->ts += (hours * 60 + minutes) * 60 * SECOND;
	return TAKE(rest, " ") || !rest->size;
}

/* "(+     0.000800) ", "[  12] " and "[00007fcf7eb59c47] ". */
static void skip_columns(struct tc_str *rest)
{
	while (rest->size && (rest->at[0] == '[' || rest->at[0] == '(')) {
		struct tc_str tail = after(*rest, 1);

		while (tail.size && tail.at[0] && strchr("0123456789abcdef?+. ", tail.at[0]))
			take_bytes(&tail, 1);
		if (!TAKE(&tail, "] ") && !TAKE(&tail, ") "))
			return;
		*rest = tail;
	}
}

/* "???" is a call whose number strace could not get. */
static bool take_name(struct tc_str *rest, struct line *line)
{
	struct tc_str window = first(*rest, LONGEST_NAME);

	if (is_letter(rest->at[0]))
		line->name = take_bytes(rest, take_symbol(&window).size);
	else
		line->name = take_bytes(rest, TAKE(&window, "???") ? strlen("???") : 0);
	return line->name.size;
}

static bool take_body(struct tc_str *rest, struct line *line)
{
	line->body = CALL;
	if (take_name(rest, line))
		return TAKE(rest, "(");
	line->body = RESUMED;
	if (TAKE(rest, "<... "))
		return take_name(rest, line) && TAKE(rest, " resumed>");
	line->body = rest->at[0] == '-' ? SIGNAL : EXIT;
	if (!(TAKE(rest, "--- ") || TAKE(rest, "+++ ")))
		return false;
	struct tc_str words = *rest;

	return take_name(&words, line) &&
	       (tc_starts(line->name, TC_STR("SIG")) || TC_IS(line->name, "stopped") ||
		TC_IS(line->name, "exited") || TC_IS(line->name, "killed") ||
		TC_IS(line->name, "superseded"));
}

enum extent take_beginning(struct tc_str *rest, struct line *line)
{
	line->who = UNNAMED;
	line->clock = NO_CLOCK;
	line->tid = line->ts = line->result = line->dur = UNKNOWN;
	line->comm = line->name = line->remark = line->error = first(*rest, 0);
	line->decimals = 0;
	line->looks_relative = false;
	line->ending = RETURNED;

	size_t padding = take_blanks(rest);
	const size_t of_who = take_who(rest, line);

	if (line->who) {
		padding = take_blanks(rest);
		padding -= TC_MIN(padding, of_who);
	}
	if (rest->size && tc_is_digit(rest->at[0]) && !take_time(rest, line, padding)) {
		line->clock = NO_CLOCK;
		return line->who ? HEADER_ONLY : NOTHING;
	}
	skip_columns(rest);
	if (take_body(rest, line))
		return NO_ENDING;
	return line->who || line->clock ? HEADER_ONLY : NOTHING;
}

/* The seconds of " <0.000012>", which it cuts off; or UNKNOWN. */
static int64_t cut_duration(struct tc_str *text)
{
	static const size_t usual = sizeof(" <0.000012>") - 1;
	const char *const end = end_of(*text);
	const char *open = text->size >= usual ? end - usual + 1 : NULL;
	int64_t dur;

	if (!open || open[0] != '<' || open[2] != '.')
		open = memrchr(text->at, '<', text->size);
	if (!open || open == text->at || open[-1] != ' ')
		return UNKNOWN;
	struct tc_str seconds = tc_between(open + 1, end - 1);

	if (!take_decimal(&seconds, 9, &dur) || seconds.size || dur > MAX_DURATION)
		return UNKNOWN;
	*text = tc_between(text->at, open - 1);
	return dur;
}

static bool cut_suspension(struct tc_str *text)
{
	const char *const open =
		tc_ends(*text, TC_STR(" ...>")) ? memrchr(text->at, '<', text->size) : NULL;
	struct tc_str mark = open ? tc_between(open, end_of(*text)) : first(*text, 0);

	if (!open || !(TAKE(&mark, "<unfinished ") || TAKE(&mark, "<detached ") ||
		       TAKE(&mark, "<pid changed ")))
		return false;
	*text = tc_between(text->at, open);
	TAKE_END(text, " ");
	return true;
}

/* A path between < and > may hold ") = 5 (". Its own < and > are escaped. */
static bool starts_within_path(struct tc_str text)
{
	for (size_t i = 0; i < text.size && text.at[i] != '<'; i++)
		if (text.at[i] == '>' && (!i || text.at[i - 1] != '='))
			return true;
	return false;
}

/* "ENOENT" from " ENOENT (No such file or directory)", or the number of " (errno 530)". */
static struct tc_str take_error(struct tc_str *rest)
{
	struct tc_str tail = *rest;

	if (TAKE(&tail, " (errno "))
		return take_digits(&tail);
	if (!tc_starts(tail, TC_STR(" E")))
		return first(tail, 0);
	take_bytes(rest, 1);
	return take_symbol(rest);
}

static bool parse_result(struct tc_str rest, struct line *line)
{
	int64_t result = UNKNOWN;

	if (!TAKE(&rest, "?") && !take_number(&rest, &result))
		return false;
	const struct tc_str error = result < 0 ? take_error(&rest) : first(rest, 0);

	if (rest.size) {
		const char last = end_of(rest)[-1];

		if ((rest.at[0] != ' ' && rest.at[0] != '<') ||
		    (last != ')' && last != '>' && last != '/') ||
		    (!error.size && starts_within_path(rest)))
			return false;
	}
	line->result = result;
	line->error = error;
	line->remark = rest;
	line->ending = result == UNKNOWN && !error.size ? DIED : RETURNED;
	return true;
}

/* From the right, since strings, paths and the program's own output can hold anything. */
bool parse_ending(struct tc_str text, struct line *line)
{
	while (text.size && (end_of(text)[-1] == ' ' || end_of(text)[-1] == '\t'))
		text.size--;
	line->args = text;
	if (line->body == SIGNAL || line->body == EXIT)
		return TAKE_END(&line->args, " ---") || TAKE_END(&line->args, " +++");
	line->dur = tc_ends(text, TC_STR(">")) ? cut_duration(&text) : UNKNOWN;
	if (line->dur == UNKNOWN && cut_suspension(&line->args)) {
		line->ending = SUSPENDED;
		return true;
	}
	for (const char *sign = end_of(text);
	     (sign = memrchr(text.at, '=', (size_t)(sign - text.at)));) {
		const char *close = sign;

		while (close > text.at && close[-1] == ' ')
			close--;
		if (close != sign && close > text.at && close[-1] == ')' &&
		    sign + 1 < end_of(text) && sign[1] == ' ' &&
		    parse_result(tc_between(sign + 2, end_of(text)), line)) {
			line->args = tc_between(text.at, close - 1);
			return true;
		}
	}
	return false;
}

enum extent parse_line(struct tc_str text, struct line *line)
{
	const enum extent extent = take_beginning(&text, line);

	return extent == NO_ENDING && parse_ending(text, line) ? WHOLE : extent;
}

#include "line.h"

#define LONGEST_NAME 63
#define LONGEST_COMM (4 * 64)
#define ONES UINT64_C(0x0101010101010101)
#define MICRO_DIGITS 6
#define TID_WIDTH 5
#define RELATIVE_WIDTH 6
/* A year, so that a time and a duration can be added. */
#define MAX_DURATION (366 * DAY)

bool take_any_number(struct tc_str *rest, int64_t *number)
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

/* --secontext's "[user_t] " or "[user_u:user_r:user_t:s0] ". Gives the blanks after it. */
static size_t skip_context(struct tc_str *rest, size_t padding)
{
	struct tc_str tail = *rest;

	if (!TAKE(&tail, "[") || !is_letter(tail.at[0]))
		return padding;
	const struct tc_str context = take_until(&tail, ' ');

	if (!tc_ends(context, TC_STR("]")) || !FIND(context, "_t") || !TAKE(&tail, " "))
		return padding;
	*rest = tail;
	return take_blanks(rest);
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

/* The top bit of each byte that lies in the range. The bytes must be below 128. */
TC_INLINE uint64_t bytes_within(uint64_t word, uint8_t least, uint8_t most)
{
	return (word + ONES * (0x80U - least)) & ~(word + ONES * (0x7fU - most));
}

/* How many letters, digits and underscores start the text, counted eight at a time. */
TC_INLINE size_t name_run(const char *at, size_t most)
{
	for (size_t count = 0; count < most; count += 8) {
		const uint64_t word = tc_load64(at + count), low = word & ONES * 0x7f;
		const uint64_t members = bytes_within(low | ONES * 0x20, 'a', 'z') |
					 bytes_within(low, '0', '9') | bytes_within(low, '_', '_');
		const uint64_t others = (~members | word) & ONES * 0x80;

		if (others)
			return TC_MIN(count + (size_t)__builtin_ctzll(others) / 8, most);
	}
	return most;
}

/* "???" is a call whose number strace could not get. */
TC_INLINE bool take_name(struct tc_str *rest, struct line *line)
{
	if (is_letter(rest->at[0]))
		line->name = take_bytes(rest, name_run(rest->at, TC_MIN(rest->size, LONGEST_NAME)));
	else
		line->name = take_bytes(rest, tc_starts(*rest, TC_STR("???")) ? strlen("???") : 0);
	return line->name.size;
}

TC_INLINE bool take_body(struct tc_str *rest, struct line *line)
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

	TAKE(&words, "{si_signo="); /* as strace 4.6 starts a signal */
	return take_name(&words, line) &&
	       (tc_starts(line->name, TC_STR("SIG")) || TC_IS(line->name, "stopped") ||
		TC_IS(line->name, "exited") || TC_IS(line->name, "killed") ||
		TC_IS(line->name, "superseded"));
}

TC_INLINE void clear(struct line *line, struct tc_str text)
{
	const struct tc_str empty = first(text, 0);

	line->who = UNNAMED;
	line->clock = NO_CLOCK;
	line->tid = line->ts = line->result = line->dur = UNKNOWN;
	line->comm = empty;
	line->name = empty;
	line->remark = empty;
	line->error = empty;
	line->decimals = 0;
	line->looks_relative = false;
	line->ending = RETURNED;
}

enum extent take_beginning(struct tc_str *rest, struct line *line)
{
	clear(line, *rest);
	size_t padding = take_blanks(rest);
	const size_t of_who = take_who(rest, line);

	if (line->who) {
		padding = take_blanks(rest);
		padding -= TC_MIN(padding, of_who);
	}
	padding = skip_context(rest, padding);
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
	uint64_t micros;
	int64_t dur;

	if (text->size >= usual && !memcmp(end - usual, " <0.", 4) &&
	    tc_parse_8_digits(end - 1 - MICRO_DIGITS, MICRO_DIGITS, &micros)) {
		text->size -= usual;
		return (int64_t)micros * 1000;
	}
	const char *const open = memrchr(text->at, '<', text->size);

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
		    (last != ')' && last != '>' && last != '/' && last != ']') ||
		    (!error.size && starts_within_path(rest)))
			return false;
	}
	line->result = result;
	line->error = error;
	line->remark = rest;
	line->ending = result == UNKNOWN && !error.size && line->dur == UNKNOWN ? DIED : RETURNED;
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
	/* The usual result is one digit. */
	if (text.size > strlen(") = ") && tc_is_digit(end_of(text)[-1]) &&
	    tc_ends(first(text, text.size - 1), TC_STR(") = "))) {
		line->result = end_of(text)[-1] - '0';
		line->args = first(text, text.size - strlen(") = 0"));
		line->ending = RETURNED;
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

/* "7817  1798597256." and then "954055 ". */
TC_INLINE bool take_same_head(const struct head *head, struct tc_str *rest, struct line *line)
{
	const struct tc_str known = { head->text, head->size };
	uint64_t micros;

	if (!known.size || rest->size <= known.size + MICRO_DIGITS ||
	    !tc_equal_padded(first(*rest, known.size), known) ||
	    !tc_parse_8_digits(rest->at + known.size, MICRO_DIGITS, &micros) ||
	    rest->at[known.size + MICRO_DIGITS] != ' ')
		return false;
	clear(line, *rest);
	line->who = head->who;
	line->tid = head->tid;
	line->clock = head->clock;
	line->decimals = MICRO_DIGITS;
	line->ts = head->seconds + (int64_t)micros * 1000;
	take_bytes(rest, known.size + MICRO_DIGITS + 1);
	return true;
}

static void remember_head(struct head *head, struct tc_str text, const struct line *line)
{
	struct tc_str window = first(text, sizeof(head->text));
	const size_t size = take_until(&window, '.').size + 1;

	if (line->decimals != MICRO_DIGITS || line->comm.size || line->looks_relative ||
	    !window.size)
		return;
	*head = (struct head){ .size = size,
			       .who = line->who,
			       .clock = line->clock,
			       .tid = line->tid,
			       .seconds = line->ts - line->ts % SECOND };
	memcpy(head->text, text.at, sizeof(head->text));
}

enum extent parse_next_line(struct head heads[1 << HEAD_BITS], struct tc_str text,
			    struct line *line)
{
	struct head *const head = &heads[tc_load64(text.at) * SCRAMBLE >> (64 - HEAD_BITS)];
	struct tc_str rest = text;

	if (take_same_head(head, &rest, line) && take_body(&rest, line))
		return parse_ending(rest, line) ? WHOLE : NO_ENDING;
	const enum extent extent = parse_line(text, line);

	if (extent == WHOLE)
		remember_head(head, text, line);
	return extent;
}

#include "perf_line.h"

#include "number.h"

#define EIGHT_BLANKS 0x2020202020202020

/* perf right-aligns an address in 16 columns, after a blank. */
#define ADDRESS_WIDTH 17
/* Longer than any word of a symbol that is all hexadecimal digits. */
#define LONG_ADDRESS 12

/* Android's simpleperf puts tabs between some fields. */
static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static struct tc_str take_last_word(struct tc_str *text)
{
	const char *const end = text->at + text->size, *start = end;

	while (start > text->at && !is_blank(start[-1]))
		start--;
	*text = tc_trim(tc_between(text->at, start));
	return tc_between(start, end);
}

static struct tc_str take_first_word(struct tc_str *text)
{
	const char *const start = text->at, *const end = start + text->size, *after = start;

	while (after < end && !is_blank(*after))
		after++;
	*text = tc_trim(tc_between(after, end));
	return tc_between(start, after);
}

static bool parse_count(struct tc_str word, int64_t *number)
{
	uint64_t digits;

	if (tc_parse_digits(word, &digits)) {
		*number = (int64_t)digits;
		return true;
	}
	return word.size > 16 && tc_digit_run(word.at) == word.size &&
	       tc_parse_scaled(word, 0, number);
}

/* A task that has exited is -1. */
static bool parse_id(struct tc_str word, int64_t *id)
{
	*id = -1;
	return TC_IS(word, "-1") || parse_count(word, id);
}

static bool parse_cpu(struct tc_str word, int64_t *cpu)
{
	return word.size > 2 && word.at[0] == '[' && word.at[word.size - 1] == ']' &&
	       parse_id((struct tc_str){ word.at + 1, word.size - 2 }, cpu);
}

/* -F +misc prints the processor's mode, as in "K" or "Sp". */
static bool is_mode(struct tc_str word)
{
	return word.size && word.size <= 3 && word.at[0] && strchr("KUHGgMES", word.at[0]);
}

/* Reads "COMM [PID/]TID [[CPU]] [MODE]" from the right, since COMM may hold anything. */
static bool parse_task(struct tc_str text, struct header *h)
{
	struct tc_str word = take_last_word(&text);

	if (is_mode(word))
		word = take_last_word(&text);
	if (parse_cpu(word, &h->cpu))
		word = take_last_word(&text);
	else
		h->cpu = ABSENT;
	const char *const slash = memchr(word.at, '/', word.size);

	h->comm = text;
	h->pid = ABSENT;
	return parse_id(tc_between(slash ? slash + 1 : word.at, word.at + word.size), &h->tid) &&
	       (!slash || parse_id(tc_between(word.at, slash), &h->pid));
}

static bool parse_time(struct tc_str word, int64_t *ns)
{
	return word.size && tc_is_digit(word.at[0]) && memchr(word.at, '.', word.size) &&
	       tc_parse_scaled(word, 9, ns);
}

/* Early versions of simpleperf print 1.000042 as 1.42. They alone put tabs after the time. */
static int64_t with_lost_zeros(struct tc_str word, int64_t ns)
{
	const char *const point = memchr(word.at, '.', word.size);
	int64_t fraction = ns % 1000000000;

	ns -= fraction;
	for (ptrdiff_t digits = word.at + word.size - point - 1; digits < 6; digits++)
		fraction /= 10;
	return ns + fraction;
}

/* Either of the period and the event may have been left out with -F. */
static void parse_after_time(struct tc_str untrimmed, struct header *h)
{
	const struct tc_str text = tc_trim(untrimmed);
	struct tc_str rest = text, word = take_first_word(&rest);
	struct frame frame;
	int64_t period;

	h->period = ABSENT;
	h->event = TC_STR("");
	h->rest = text;
	if (parse_count(word, &period)) {
		const struct tc_str after_period = rest;
		const bool is_wide = word.at + word.size - untrimmed.at == ADDRESS_WIDTH;

		word = take_first_word(&rest);
		/* An address may be all digits too. A period is narrower, and has a frame. */
		if (word.size && !tc_ends(word, TC_STR(":")) &&
		    (is_wide || !parse_frame(after_period, &frame) || !frame.symbol.size))
			return;
		h->period = period;
		h->rest = after_period;
	}
	if (tc_ends(word, TC_STR(":"))) {
		h->event = (struct tc_str){ word.at, word.size - 1 };
		h->rest = rest;
	}
}

/* Takes the text up to the next word that ends in a colon, and that word less its colon. */
static bool take_label(struct tc_str line, struct tc_str *rest, struct tc_str *before,
		       struct tc_str *label)
{
	const char *const end = line.at + line.size, *colon = rest->at;

	while ((colon = memchr(colon, ':', (size_t)(end - colon))) && ++colon < end &&
	       !is_blank(*colon))
		continue;
	if (!colon)
		return false;
	*before = tc_between(line.at, colon - 1);
	*label = take_last_word(before);
	*rest = tc_trim(tc_between(colon, end));
	return true;
}

/* With no time before it, a word with a colon could be prose; but little may follow an event. */
static bool is_event(const struct header *h)
{
	struct frame frame;

	return !h->rest.size || memchr(h->event.at, ':', h->event.size) ||
	       (parse_frame_of_header(h->rest, &frame) && frame.module.at);
}

bool parse_header(struct tc_str line, bool may_have_period, struct header *h)
{
	struct tc_str before, label;

	line = tc_trim(line);
	for (struct tc_str rest = line; rest.size && take_label(line, &rest, &before, &label);) {
		if (parse_time(label, &h->time) && parse_task(before, h)) {
			const struct tc_str after =
				tc_between(label.at + label.size + 1, line.at + line.size);

			if (tc_starts(after, TC_STR("\t\t")))
				h->time = with_lost_zeros(label, h->time);
			parse_after_time(after, h);
			return true;
		}
	}
	h->time = ABSENT;
	for (h->rest = line; h->rest.size && take_label(line, &h->rest, &before, &h->event);) {
		struct tc_str task = before;
		int64_t time;

		if (parse_time(h->event, &time)) /* a layout that would be misread */
			return false;
		if (may_have_period && parse_count(take_last_word(&task), &h->period) &&
		    parse_task(task, h) && h->comm.size)
			return is_event(h);
		h->period = ABSENT;
		if (parse_task(before, h) && h->comm.size)
			return is_event(h);
	}
	return false;
}

/* The '(' that the last byte of `text` closes, or NULL. Symbols and modules both may have more. */
static const char *find_module(struct tc_str text)
{
	const char *const last = memrchr(text.at, '(', text.size);
	size_t depth = 0;

	if (last && is_blank(last[-1]) && (last[1] == '/' || last[1] == '['))
		return last;
	for (size_t i = text.size; last && i--;) {
		depth += text.at[i] == ')';
		if (text.at[i] == '(' && !--depth)
			return is_blank(text.at[(ptrdiff_t)i - 1]) ? text.at + i : NULL;
	}
	return NULL;
}

static struct tc_str without_offset(struct tc_str symbol)
{
	const char *digits = symbol.at + symbol.size;

	while (digits > symbol.at && is_hex_digit(digits[-1]))
		digits--;
	return tc_ends(tc_between(symbol.at, digits), TC_STR("+0x")) ?
		       tc_between(symbol.at, digits - 3) :
		       symbol;
}

bool parse_frame(struct tc_str line, struct frame *frame)
{
	const char *at = line.at, *end = at + line.size;

	at += at < end && *at == '\t';
	while (end - at >= 8 && tc_load64(at) == EIGHT_BLANKS)
		at += 8;
	while (at < end && *at == ' ')
		at++;
	while (end > at && is_blank(end[-1]))
		end--;
	const char *const address = at;

	while (at < end && is_hex_digit(*at))
		at++;
	if (at == address || (at < end && !is_blank(*at)))
		return false;
	frame->address = tc_between(address, at);
	at += at < end;
	const char *const module = end[-1] == ')' ? find_module(tc_between(at, end)) : NULL;

	frame->module = module ? tc_between(module + 1, end - 1) : (struct tc_str){ 0 };
	frame->symbol = without_offset(tc_trim(tc_between(at, module ? module : end)));
	return true;
}

/* Up to the end of the last module, if there is one. Registers or page sizes may follow it. */
static struct tc_str through_last_module(struct tc_str text)
{
	size_t end = text.size, depth = 0;

	for (size_t i = 1; i < text.size; i++) {
		if (text.at[i] == '(')
			depth += depth || (text.at[i - 1] == ' ' &&
					   (text.at[i + 1] == '/' || text.at[i + 1] == '['));
		else if (text.at[i] == ')' && depth && !--depth)
			end = i + 1;
	}
	return (struct tc_str){ text.at, depth ? text.size : end };
}

static bool is_hex(struct tc_str word)
{
	size_t digits = 0;

	while (digits < word.size && is_hex_digit(word.at[digits]))
		digits++;
	return digits == word.size;
}

/*
 * The frame starts at the last address. Before it may come the address of the data, with its own
 * symbol and module, where the data was found, and how long that took. A branch's target follows.
 */
bool parse_frame_of_header(struct tc_str rest, struct frame *frame)
{
	const char *const arrow = rest.size ? memmem(rest.at, rest.size, " => ", 4) : NULL;
	const struct tc_str text = through_last_module(arrow ? tc_between(rest.at, arrow) : rest);
	struct tc_str words = text;
	const char *start = text.at;

	if (!is_hex(take_first_word(&words)))
		return false;
	while (words.size) {
		const struct tc_str word = take_first_word(&words);

		if (is_hex(word) && (word.size >= LONG_ADDRESS || word.at[-2] == ' '))
			start = word.at;
	}
	return parse_frame(tc_between(start, text.at + text.size), frame);
}

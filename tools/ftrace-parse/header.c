/* The header of an event line. */
#include "line.h"

#define COMM_COLUMNS 16
#define LATENCY_COMM_COLUMNS 8

/* "(  150)", or "(-----)" for one that is unknown, or nothing. */
TC_INLINE bool take_tgid(struct tc_str *rest, int64_t *pid)
{
	*pid = UNKNOWN;
	if (!TAKE(rest, "("))
		return true;
	take_blanks(rest);
	if (TAKE(rest, "-")) {
		while (TAKE(rest, "-"))
			continue;
	} else if (!take_id(rest, MAX_TID, pid)) {
		return false;
	}
	return TAKE(rest, ")") && take_blanks(rest);
}

/* "[001] d..2.", "[001]", or the latency format's "1d..2.". */
TC_INLINE bool take_cpu_and_flags(struct tc_str *rest, struct header *header)
{
	const bool bracketed = TAKE(rest, "[");

	header->flags = (struct tc_str){ 0 };
	if (!take_id(rest, MAX_CPU, &header->cpu) || (bracketed && !TAKE(rest, "]")))
		return false;
	struct tc_str next = *rest;

	if (bracketed)
		take_blanks(&next);
	if (bracketed && next.size && tc_is_digit(next.at[0]))
		return true;
	*rest = next;
	return take_flags(rest, &header->flags);
}

/* "33.865452:" in seconds, "107741us+:" with a mark for the delay, or "23:" in ticks. */
TC_INLINE bool take_time(struct tc_str *rest, struct header *header)
{
	const size_t digits = tc_digit_run(rest->at);
	const char unit = (char)(digits < rest->size ? rest->at[digits] : '\0');

	header->in_ticks = unit == ':';
	if (header->in_ticks)
		return take_id(rest, INT64_MAX, &header->ts) && TAKE(rest, ":");
	if (unit == '.')
		return take_decimal(rest, 9, &header->ts) && TAKE(rest, ":");
	if (!take_decimal(rest, 3, &header->ts) || !TAKE(rest, "us"))
		return false;
	if (rest->size && rest->at[0] && strchr(" +!#*@$", rest->at[0]))
		take_bytes(rest, 1);
	return TAKE(rest, ":");
}

TC_INLINE bool take_task(struct tc_str *rest, struct header *header)
{
	return TAKE(rest, "-") && take_id(rest, MAX_TID, &header->tid) && take_blanks(rest) &&
	       take_tgid(rest, &header->pid);
}

bool parse_from_time(struct tc_str rest, struct header *header, struct tc_str *text)
{
	if (!take_blanks(&rest) || !take_time(&rest, header) || (!take_blanks(&rest) && rest.size))
		return false;
	*text = rest;
	return true;
}

/* Whether the name is the first `size` bytes of `line`, which has lost its padding. */
static bool parse_after_comm(struct tc_str line, size_t size, struct header *header,
			     struct tc_str *text)
{
	struct tc_str rest = after(line, size);

	if (!take_task(&rest, header) || !take_cpu_and_flags(&rest, header) ||
	    !parse_from_time(rest, header, text))
		return false;
	header->comm = known_comm(first(line, size));
	header->buffer = (struct tc_str){ 0 };
	header->origin_end = rest.at;
	header->json = (struct tc_str){ 0 };
	return true;
}

/* The leftmost fit is right, since the body may quote another line. */
static bool parse_leftmost(struct tc_str line, struct header *header, struct tc_str *text,
			   size_t *comm_size)
{
	for (size_t size = 0; size < line.size && size <= MAX_COMM; size++) {
		*comm_size = size;
		if (line.at[size] == '-' && parse_after_comm(line, size, header, text))
			return true;
	}
	return false;
}

struct tc_str take_buffer_name(struct tc_str *rest)
{
	struct tc_str tail = *rest, name = take_until(&tail, ' ');

	if (!TAKE_END(&name, ":") || !name.size || !TAKE(&tail, " "))
		return (struct tc_str){ 0 };
	*rest = tail;
	return after(name, name.size - TC_MIN(name.size, MAX_COMM));
}

/* In that format the flags follow the CPU at once. */
static bool is_latency(const struct header *header)
{
	return header->flags.size && tc_is_digit(header->flags.at[-1]);
}

/* A task's name may start like a buffer's. But after a buffer's comes a whole padded column. */
static bool parse_after_buffer(struct tc_str line, struct header *header, struct tc_str *text)
{
	const struct tc_str buffer = take_buffer_name(&line);
	const size_t padding = buffer.size ? take_blanks(&line) : 0;
	size_t size;

	if (!buffer.size || !parse_leftmost(line, header, text, &size))
		return false;
	header->buffer = buffer;
	return size <= COMM_COLUMNS &&
	       padding + size >= (is_latency(header) ? LATENCY_COMM_COLUMNS : COMM_COLUMNS - 1);
}

bool parse_header(struct tc_str line, struct header *header, struct tc_str *text)
{
	const size_t padding = take_blanks(&line);
	size_t size = COMM_COLUMNS - padding;

	/* The kernel's own padding settles where the name ends, even one that mimics a header. */
	if (padding && padding <= COMM_COLUMNS && size < line.size &&
	    parse_after_comm(line, size, header, text) && !is_latency(header))
		return true;
	return parse_after_buffer(line, header, text) || parse_leftmost(line, header, text, &size);
}

bool is_damaged_event(struct tc_str line)
{
	struct header header;

	take_blanks(&line);
	for (size_t size = 0; size < line.size && size <= MAX_COMM; size++) {
		struct tc_str rest = after(line, size);

		if (take_task(&rest, &header) && TAKE(&rest, "[") && take_digits(&rest).size)
			return true;
	}
	return false;
}

/*
 * A run is a sequence of spans in order: each a head, then its payload. Most heads are short,
 * since most spans follow closely on one of the same thread. The others are a whole struct tc_span.
 */
#ifndef TC_HEAD_H
#define TC_HEAD_H

#include "order.h"

/* Set in `size`, which starts both kinds of head. */
#define IS_SHORT (UINT32_C(1) << 31)
#define LONGEST_HEAD sizeof(struct tc_span)

struct tc_short_head {
	uint32_t size, offset;
	uint32_t delay, dur; /* the delay is from the start of the span before */
};

/* `before` is NULL at the start of a run. */
static inline bool fits_short_head(const struct tc_span *span, const struct tc_span *before)
{
	return before && before->thread == span->thread && before->source == span->source &&
	       (((uint64_t)span->start - (uint64_t)before->start) |
		((uint64_t)span->end - (uint64_t)span->start)) <= UINT32_MAX &&
	       span->hints.depth == TC_NO_DEPTH &&
	       !(span->hints.start_order | span->hints.end_order);
}

static inline size_t head_size(const struct tc_span *span, const struct tc_span *before)
{
	return fits_short_head(span, before) ? sizeof(struct tc_short_head) : LONGEST_HEAD;
}

static inline char *print_head(char *to, const struct tc_span *span, const struct tc_span *before)
{
	if (!fits_short_head(span, before))
		return tc_print(to, TC_BYTES(*span));
	const struct tc_short_head head = { span->size | IS_SHORT, span->offset,
					    (uint32_t)(span->start - before->start),
					    (uint32_t)(span->end - span->start) };

	return tc_print(to, TC_BYTES(head));
}

/* Turns `span` into the one after it, whose head is at `at`. Gives the head's size. */
static inline size_t read_head(const char *at, struct tc_span *span)
{
	struct tc_short_head head;

	memcpy(&head, at, sizeof(head));
	if (!(head.size & IS_SHORT)) {
		memcpy(span, at, sizeof(*span));
		return sizeof(*span);
	}
	span->size = head.size & ~IS_SHORT;
	span->offset = head.offset;
	span->start += head.delay;
	span->end = span->start + head.dur;
	span->hints = (struct tc_hints){ .depth = TC_NO_DEPTH };
	return sizeof(head);
}

#endif

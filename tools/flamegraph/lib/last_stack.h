/* A stack mostly starts as the one before it does, and those frames need not be read again. */
#ifndef TC_LAST_STACK_H
#define TC_LAST_STACK_H

#include "simd.h"

/* Starts as { 0 }. */
struct tc_last_stack {
	struct tc_buf text;
	struct tc_known_frame {
		size_t end;	/* in the text */
		uint32_t value; /* what the reader made of it */
	} * frames;
	size_t count, capacity;
};

/* Takes the frames that are known off a padded JSON array, and leaves `count` at their number. */
static inline void tc_skip_known_frames(struct tc_last_stack *last, struct tc_str *rest)
{
	const size_t most = TC_MIN(rest->size, last->text.size);
	size_t same = 0;

	while (same + TC_BLOCK <= most && !memcmp(rest->at + same, last->text.at + same, TC_BLOCK))
		same += TC_BLOCK;
	while (same < most && rest->at[same] == last->text.at[same])
		same++;
	last->text.size = same;
	tc_put(&last->text, tc_between(rest->at + same, rest->at + rest->size));
	while (last->count && last->frames[last->count - 1].end >= same)
		last->count--;
	if (last->count)
		*rest = tc_between(rest->at + last->frames[last->count - 1].end,
				   rest->at + rest->size);
}

/* Adds the frame that has just been taken off `rest`. */
static inline void tc_know_frame(struct tc_last_stack *last, struct tc_str rest, uint32_t value)
{
	TC_GROW(last->frames, last->capacity, last->count + 1);
	last->frames[last->count++] = (struct tc_known_frame){ last->text.size - rest.size, value };
}

/* That of the innermost known frame; 0 if there is none. */
static inline uint32_t tc_known_value(const struct tc_last_stack *last)
{
	return last->count ? last->frames[last->count - 1].value : 0;
}

static inline void tc_last_stack_free(struct tc_last_stack *last)
{
	tc_buf_free(&last->text);
	tc_free(last->frames);
}

#endif

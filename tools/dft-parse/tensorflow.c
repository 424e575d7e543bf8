#include "tensorflow.h"

#define ENDING " Compute"

/* "/device:GPU:0/stream:7 Compute" is the path "/device:GPU:0" and the rest "/stream:7". */
struct row_name {
	struct tc_str path, device, rest;
};

/* The number that follows the first `word` in padded text; or an empty text. */
static struct tc_str number_after(struct tc_str text, const char *word)
{
	const char *const found = memmem(text.at, text.size, word, strlen(word));

	return found ? (struct tc_str){ found + strlen(word), tc_digit_run(found + strlen(word)) } :
		       TC_STR("");
}

static struct tc_str number_after_either(struct tc_str text, const char *one, const char *other)
{
	const struct tc_str number = number_after(text, one);

	return number.size ? number : number_after(text, other);
}

static bool read_name(const struct threads *threads, uint32_t thread, struct row_name *name)
{
	const struct tc_str text =
		tc_unquoted(threads_text(threads, process_of(threads, thread)->name));

	if (!tc_starts(text, TC_STR("/")) || !tc_ends(text, TC_STR(ENDING)))
		return false;
	name->device = number_after_either(text, "GPU:", "gpu:");
	if (!name->device.size)
		return false;
	name->path = tc_between(text.at, name->device.at + name->device.size);
	name->rest = tc_between(text.at + name->path.size, text.at + text.size - strlen(ENDING));
	return true;
}

static struct tc_str stream_of(const struct row_name *name)
{
	return number_after_either(name->rest, "/stream:", "/stream#");
}

/* A row with no `rest` is the host's: it has the time that each operator took to launch. */
bool find_timeline_row(const struct threads *threads, uint32_t thread, struct timeline_row *row)
{
	uint32_t launcher = TC_NONE, first = thread;
	struct row_name own, other;
	bool has_streams = false;

	if (!read_name(threads, thread, &own) || !own.rest.size)
		return false;
	for (uint32_t i = threads->by_id.keys.count; i--;) {
		if (process_of(threads, i)->trace != process_of(threads, thread)->trace ||
		    !read_name(threads, i, &other) || !tc_equal(other.device, own.device))
			continue;
		if (!other.rest.size && tc_ends(other.path, own.path))
			launcher = i;
		/* Some versions write "/gpu:0" for the streams, and "/device:GPU:0" for their sum.
		 */
		has_streams |= stream_of(&other).size != 0;
		if (other.rest.size && tc_equal(other.path, own.path))
			first = i;
	}
	*row = (struct timeline_row){ .device = own.device,
				      .stream = stream_of(&own),
				      .is_repeat = has_streams && !stream_of(&own).size,
				      .host = launcher == TC_NONE ? first : launcher };
	return true;
}

#include "events.h"

#include <inttypes.h>

#define LISTED_EVENTS 20

/* They follow a colon, or the slash that closes "PMU/NAME/". */
static struct tc_str without_modifiers(struct tc_str event)
{
	size_t size = event.size;

	while (size && event.at[size - 1] && strchr("ukhIGHpPSDWebRX", event.at[size - 1]))
		size--;
	if (size && event.at[size - 1] == ':')
		return (struct tc_str){ event.at, size - 1 };
	return size && event.at[size - 1] == '/' ? (struct tc_str){ event.at, size } : event;
}

/* Where a CPU has several kinds of core, each kind has a PMU of its own. */
static bool is_of_one_kind_of_core(struct tc_str event)
{
	static const char *const pmus[] = { "cpu_", "armv7_", "armv8_", "armv9_", "apple_" };

	for (size_t i = 0; tc_ends(event, TC_STR("/")) && i < TC_COUNT(pmus); i++)
		if (tc_starts(event, tc_str_of(pmus[i])))
			return true;
	return false;
}

struct tc_str event_name(struct tc_str event)
{
	event = without_modifiers(event);
	if (!is_of_one_kind_of_core(event))
		return event;
	const char *const start = (const char *)memchr(event.at, '/', event.size) + 1;
	const char *end = start;

	while (end < event.at + event.size && *end != '/' && *end != ',' && *end != ':')
		end++;
	const struct tc_str name = tc_between(start, end);

	/* A raw code, such as event=0x3c, may mean something else on each kind. */
	return name.size && !memchr(name.at, '=', name.size) ? name : event;
}

/* By its name, by all that perf printed, or as "PMU/NAME/". */
static bool is_called(struct tc_str event, struct tc_str name, struct tc_str wanted)
{
	const struct tc_str through_name = tc_between(event.at, name.at + name.size);

	if (tc_equal(wanted, name) || tc_equal(wanted, event) ||
	    tc_equal(wanted, without_modifiers(event)))
		return true;
	return name.at != event.at && wanted.size == through_name.size + 1 &&
	       tc_starts(wanted, through_name) && tc_ends(wanted, TC_STR("/"));
}

bool choose_event(struct events *events, struct tc_str event)
{
	const struct tc_str name = event_name(event);
	const uint32_t number = events->seen.count < LISTED_EVENTS ?
					tc_intern(&events->seen, name) :
					tc_intern_find(&events->seen, name);
	const bool chosen =
		events->wanted ? is_called(event, name, tc_str_of(events->wanted)) : number == 0;

	++*(chosen ? &events->kept : &events->left_out);
	return chosen;
}

void report_events(struct tc_tool *t, const struct events *events)
{
	struct tc_buf list = { 0 };

	for (uint32_t i = 0; i < events->seen.count; i++)
		tc_putf(&list, "%s%.*s", i ? ", " : "", TC_SHOW(tc_interned(&events->seen, i)));
	if (events->left_out && !events->kept)
		tc_fail(t, "no sample is of the event '%s'; the events are: %s", events->wanted,
			tc_terminated(&list));
	else if (events->left_out && !events->wanted)
		tc_warn(t,
			"read only the first of the events %s, and left out %" PRIu64 " of %" PRIu64
			" samples; --event chooses another",
			tc_terminated(&list), events->left_out, events->left_out + events->kept);
	tc_buf_free(&list);
}

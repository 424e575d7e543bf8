#include "events.h"

#include <inttypes.h>

#define LISTED_EVENTS 20

/* By its name, by all that perf printed, or as "PMU/NAME/". */
static bool is_called(struct tc_str event, struct tc_str name, struct tc_str wanted)
{
	const struct tc_str through_name = tc_between(event.at, name.at + name.size);

	if (tc_equal(wanted, name) || tc_equal(wanted, event))
		return true;
	return wanted.size > through_name.size && tc_ends(wanted, TC_STR("/")) &&
	       tc_starts(event, (struct tc_str){ wanted.at, wanted.size - 1 });
}

bool is_current(const struct events *events, struct tc_str event)
{
	return tc_equal(tc_event_name(event), tc_content(&events->current));
}

bool choose_event(struct events *events, struct tc_str event)
{
	const struct tc_str name = tc_event_name(event);

	if (!events->has_current) {
		events->has_current = true;
		events->current.size = 0;
		tc_put(&events->current, name);
	}
	const bool chosen = events->wanted ? is_called(event, name, tc_str_of(events->wanted)) :
					     tc_equal(name, tc_content(&events->current));

	if ((!chosen || !events->kept) && events->seen.count < LISTED_EVENTS)
		tc_intern(&events->seen, name);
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

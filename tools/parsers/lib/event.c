#include "event.h"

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

/* Such a term says how to sample an event. Any other says which of a PMU's events is meant. */
static bool is_sampling_term(struct tc_str term)
{
	static const char *const keys[] = { "freq",	  "period",    "call-graph",   "stack-size",
					    "max-stack",  "time",      "nr",	       "inherit",
					    "no-inherit", "overwrite", "no-overwrite", "percore",
					    "branch_type" };
	struct tc_str key = term;

	tc_next_piece(&term, '=', &key);
	for (size_t i = 0; i < TC_COUNT(keys); i++)
		if (tc_equal(key, tc_str_of(keys[i])))
			return true;
	return false;
}

/* "cpu-clock/freq=997/" gives "cpu-clock". */
static struct tc_str without_terms(struct tc_str event)
{
	if (!tc_ends(event, TC_STR("/")))
		return event;
	const char *const last = event.at + event.size - 1;
	const char *const first = memchr(event.at, '/', event.size);

	if (first == event.at || last - first < 2)
		return event;
	for (struct tc_str terms = tc_between(first + 1, last), term;
	     tc_next_piece(&terms, ',', &term);)
		if (!is_sampling_term(term))
			return event;
	return tc_between(event.at, first);
}

struct tc_str tc_event_name(struct tc_str event)
{
	event = without_terms(without_modifiers(event));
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

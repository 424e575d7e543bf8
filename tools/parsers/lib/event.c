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

struct tc_str tc_event_name(struct tc_str event)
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

#include "percentage.h"

bool tc_read_percentage(struct tc_tool *t, const char *option, const char *given,
			int64_t *billionths)
{
	if (!given)
		return true;
	const struct tc_str text = tc_str_of(given);

	return (tc_ends(text, TC_STR("%")) &&
		tc_parse_scaled((struct tc_str){ text.at, text.size - 1 }, 7, billionths) &&
		*billionths >= 0) ||
	       tc_misuse(t, "%s takes a percentage such as 10%%, not '%s'", option, given);
}

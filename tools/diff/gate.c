#include "gate.h"

#include <math.h>

#define BILLION 1000000000

static bool read_percentage(struct tc_tool *t, const char *option, const char *given,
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

bool open_gate(struct tc_tool *t, struct gate *gate)
{
	int64_t ignored;

	if (!read_percentage(t, "--fail-above", gate->above, &gate->most_growth) ||
	    !read_percentage(t, "--fail-below", gate->below, &gate->most_shrinkage))
		return false;
	if (!gate->min_delta)
		return true;
	if (!gate->above && !gate->below)
		return tc_misuse(t, "--min-delta needs --fail-above or --fail-below");
	const struct tc_str text = tc_str_of(gate->min_delta);

	return tc_parse_duration(text, &ignored) || tc_parse_size(text, &ignored) ||
	       tc_misuse(t, "--min-delta takes a time, a size or a number, not '%s'",
			 gate->min_delta);
}

static bool mentions(struct tc_str metric, const char *word)
{
	return metric.size && memmem(metric.at, metric.size, word, strlen(word));
}

static struct tc_str unit_of_metric(struct tc_str metric, struct tc_str unit)
{
	if (mentions(metric, "_frac_") || mentions(metric, "_distinct"))
		return TC_STR("");
	if (TC_IS(metric, "dur") || tc_starts(metric, TC_STR("dur_")) || mentions(metric, "_time"))
		return TC_STR("us");
	if (tc_starts(metric, TC_STR("size")) || tc_starts(metric, TC_STR("bandwidth")))
		return TC_STR("bytes");
	return TC_IS(metric, "self") || TC_IS(metric, "total") ||
			       tc_starts(metric, TC_STR("value")) ?
		       unit :
		       TC_STR("");
}

/* 0 if the unit is not one of time. */
static int64_t nanoseconds_in(struct tc_str unit)
{
	const int32_t scale = tc_time_unit_scale(unit);

	return scale < 0 ? 0 : llround(pow(10, scale));
}

bool set_gate_unit(struct tc_tool *t, struct gate *gate, struct tc_str metric, struct tc_str unit)
{
	const struct tc_str text = tc_str_of(gate->min_delta ? gate->min_delta : "0");
	const int64_t ns = nanoseconds_in(unit_of_metric(metric, unit));
	const bool is_size = TC_IS(unit_of_metric(metric, unit), "bytes");
	int64_t amount;

	if (tc_parse_wide(text, SCALE, &gate->noise))
		return true;
	if (!(ns ? tc_parse_duration(text, &amount) : is_size && tc_parse_size(text, &amount)))
		return tc_misuse(t, "for %.*s, --min-delta takes %s, not '%s'", TC_SHOW(metric),
				 ns	 ? "a time" :
				 is_size ? "a size" :
					   "a plain number",
				 gate->min_delta);
	gate->noise = amount * (ns ? ONE / ns : ONE);
	return true;
}

/* Whether part > whole * billionths / 10^9, which need not fit. */
static bool exceeds(tc_wide part, tc_wide whole, int64_t billionths)
{
	if (billionths && whole / BILLION > part / billionths)
		return false;
	return part - whole / BILLION * billionths > whole % BILLION * billionths / BILLION;
}

bool fails_gate(const struct gate *gate, tc_wide old_value, tc_wide new_value)
{
	const tc_wide distance = magnitude(new_value - old_value);
	const bool grew = new_value > old_value;

	return (grew ? gate->above : gate->below) && distance > gate->noise &&
	       exceeds(distance, magnitude(old_value),
		       grew ? gate->most_growth : gate->most_shrinkage);
}

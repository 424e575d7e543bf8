#include "gate.h"

#include "table/lib/percentage.h"
#include "table/lib/quantity.h"

#define BILLION 1000000000

bool open_gate(struct tc_tool *t, struct gate *gate)
{
	int64_t ignored;

	if (!tc_read_percentage(t, "--fail-above", gate->above, &gate->most_growth) ||
	    !tc_read_percentage(t, "--fail-below", gate->below, &gate->most_shrinkage))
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

bool set_gate_unit(struct tc_tool *t, struct gate *gate, struct tc_str metric, struct tc_str unit)
{
	const struct tc_str text = tc_str_of(gate->min_delta ? gate->min_delta : "0");
	const struct tc_measure measure = tc_measure_of(TC_HOLDS_METRIC, unit, metric);
	/* Of a field such as args.delay, only the user knows what it holds. */
	const bool is_unknown = measure.quantity == TC_HOLDS_UNKNOWN;
	const int64_t ns = is_unknown ? 1000 : measure.ns;
	const bool is_size =
		measure.quantity == TC_HOLDS_BYTES || measure.quantity == TC_HOLDS_BYTES_PER_SECOND;
	int64_t amount;

	if (tc_parse_wide(text, SCALE, &gate->noise))
		return true;
	if (ns && tc_parse_duration(text, &amount))
		gate->noise = amount * (ONE / ns);
	else if ((is_size || is_unknown) && tc_parse_size(text, &amount))
		gate->noise = amount * ONE;
	else
		return tc_misuse(t, "for %.*s, --min-delta takes %s, not '%s'", TC_SHOW(metric),
				 ns	 ? "a time" :
				 is_size ? "a size" :
					   "a plain number",
				 gate->min_delta);
	return true;
}

/* Whether part > whole * billionths / 10^9, worked out so that nothing overflows. */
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

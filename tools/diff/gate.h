/* Decides, exactly, whether a change is large enough to fail the run. */
#ifndef GATE_H
#define GATE_H

#include "tc.h"

/* Values are held times 10^SCALE. Below LARGEST_VALUE in size, any two can be subtracted. */
#define SCALE 18
#define ONE ((tc_wide)1000000000000000000)
#define LARGEST_VALUE (ONE * ONE * 80)

struct gate {
	const char *above, *below, *min_delta; /* as given, or NULL */
	int64_t most_growth, most_shrinkage;   /* in billionths */
	tc_wide noise;
};

static inline tc_wide magnitude(tc_wide number)
{
	return number < 0 ? -number : number;
}

/* Reads the options as far as it can without the data. */
bool open_gate(struct tc_tool *t, struct gate *gate);
/* Converts --min-delta to the metric's terms. `unit` is the records' own, or empty. */
bool set_gate_unit(struct tc_tool *t, struct gate *gate, struct tc_str metric, struct tc_str unit);
bool fails_gate(const struct gate *gate, tc_wide old_value, tc_wide new_value);

#endif

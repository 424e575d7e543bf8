/* What rows of summaries and of trees have in common: a metric on two sides. */
#include "diff.h"

#include <stdlib.h>

uint32_t find_row(struct diff *diff)
{
	(void)TC_MAP_AT(&diff->rows, tc_content(&diff->identity));
	return diff->rows.latest;
}

bool add_field(struct diff *diff, const struct tc_record *record, tc_field field, tc_wide *sum)
{
	tc_wide value;

	if (!tc_parse_wide(tc_unquoted(tc_get(record, field)), SCALE, &value) ||
	    magnitude(value) >= LARGEST_VALUE || magnitude(*sum + value) >= LARGEST_VALUE)
		return tc_reject_field(&diff->tool, record, field, "a number below 8e19");
	*sum += value;
	return true;
}

void add_to_row(struct diff *diff, struct row *row, enum side side, const struct tc_record *record)
{
	row->exists[side] = true;
	if (tc_has(record, diff->metric))
		row->has_value[side] = add_field(diff, record, diff->metric, &row->value[side]);
}

/* A missing row counts as 0, and so does a missing sum; a missing mean is unknown. */
static bool is_known(const struct diff *diff, const struct row *row, enum side side)
{
	return row->has_value[side] || !row->exists[side] ||
	       tc_ends(tc_field_name(&diff->tool, diff->metric), TC_STR("_sum"));
}

static bool is_comparable(const struct diff *diff, const struct row *row)
{
	return is_known(diff, row, OLD) && is_known(diff, row, NEW);
}

/* To the gate an unknown value is 0, so that a row cannot pass by losing its metric. */
static bool is_failing(const struct diff *diff, const struct row *row)
{
	return fails_gate(&diff->gate, row->value[OLD], row->value[NEW]);
}

bool judge_row(struct diff *diff, const struct row *row)
{
	const bool failing = is_failing(diff, row);

	diff->failures += failing;
	return failing || !diff->only_failing;
}

static const char *status_of(const struct diff *diff, const struct row *row)
{
	if (!row->exists[OLD] || !row->exists[NEW])
		return row->exists[NEW] ? "new" : "vanished";
	if (!is_comparable(diff, row))
		return "unknown";
	return row->value[NEW] > row->value[OLD] ? "grew" :
	       row->value[NEW] < row->value[OLD] ? "shrank" :
						   "same";
}

void put_value(struct tc_buf *out, const char *key, tc_wide value)
{
	tc_put(out, tc_str_of(key));
	tc_put_wide(out, value, SCALE);
}

void put_comparison(struct diff *diff, const struct row *row)
{
	struct tc_buf *const out = &diff->tool.out.buf;
	const tc_wide delta = row->value[NEW] - row->value[OLD];

	TC_PUT(out, ",\"metric\":");
	tc_put_string(out, tc_field_name(&diff->tool, diff->metric));
	if (is_known(diff, row, OLD))
		put_value(out, ",\"old\":", row->value[OLD]);
	if (is_known(diff, row, NEW))
		put_value(out, ",\"new\":", row->value[NEW]);
	if (is_comparable(diff, row))
		put_value(out, ",\"delta\":", delta);
	if (is_comparable(diff, row) && row->value[OLD]) {
		TC_PUT(out, ",\"change\":");
		tc_put_double(out, (double)delta / (double)magnitude(row->value[OLD]));
	}
	TC_PUT(out, ",\"status\":");
	tc_put_string(out, tc_str_of(status_of(diff, row)));
	if (is_failing(diff, row))
		TC_PUT(out, ",\"failed\":true");
	if (diff->unit_name.size) {
		TC_PUT(out, ",\"unit\":");
		tc_put_string(out, tc_content(&diff->unit_name));
	}
}

uint32_t *sorted_rows(struct diff *diff, int (*compare)(const void *, const void *, void *))
{
	uint32_t *const order = tc_resize(NULL, diff->rows.keys.count, sizeof(*order));

	for (uint32_t i = 0; i < diff->rows.keys.count; i++)
		order[i] = i;
	qsort_r(order, diff->rows.keys.count, sizeof(*order), compare, diff);
	return order;
}

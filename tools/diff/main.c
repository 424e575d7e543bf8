/* tc-diff: compares two summaries or two trees on one metric. Any order; holds a row of each. */
#include "diff.h"
#include "table/lib/quantity.h"
#include "table/lib/seen.h"
#include "table/lib/showing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define GATE_FAILED 3

struct reading {
	const char *metric; /* as given, or NULL */
	tc_field usual[TC_COUNT(tc_main_measures)];
	uint64_t records[SIDES];
	tc_field_set fields[SIDES]; /* those that each side has */
};

static void want_fields(struct diff *diff, struct reading *reading)
{
	struct tc_tool *const t = &diff->tool;

	diff->count = tc_want(t, "count");
	diff->self = tc_want(t, "self");
	diff->total = tc_want(t, "total");
	diff->stack = tc_want(t, "stack");
	diff->unit = tc_want(t, "unit");
	diff->metric = reading->metric ? tc_want(t, reading->metric) : 0;
	for (size_t i = 0; i < TC_COUNT(tc_main_measures); i++)
		reading->usual[i] = tc_want(t, tc_main_measures[i]);
}

/* Without --metric, the best main measure so far is compared. A better one restarts the rows. */
static void reconsider_metric(struct diff *diff, const struct reading *reading,
			      const struct tc_record *record)
{
	for (size_t i = 0; i < TC_COUNT(tc_main_measures) && reading->usual[i] != diff->metric;
	     i++) {
		if (!tc_has(record, reading->usual[i]))
			continue;
		diff->metric = reading->usual[i];
		TC_MAP_FOR (row, &diff->rows)
			*row = (struct row){ .exists = { row->exists[OLD], row->exists[NEW] } };
		return;
	}
}

static bool is_node(const struct diff *diff, const struct tc_record *record)
{
	/* A summary grouped by kind can have a row of the kind "node" too, but that has a count. */
	return tc_kind_of(record) == TC_NODE && !tc_has(record, diff->count);
}

static struct tc_str unit_of(struct diff *diff, const struct tc_record *record)
{
	return diff->key_bits & TC_BIT(diff->unit) ?
		       TC_STR("") :
		       tc_to_text(tc_get(record, diff->unit), &diff->scratch);
}

/* The first record says what is being compared. */
static bool start_with(struct diff *diff, struct tc_record *record)
{
	struct tc_tool *const t = &diff->tool;

	diff->is_tree = is_node(diff, record);
	if (diff->is_tree && diff->keys_were_given)
		return tc_misuse(t, "--keys is for summaries; trees are paired by call path");
	if (diff->is_tree && !diff->metric)
		diff->metric = diff->total;
	/* The record was scanned before its keys were asked for, so it is scanned again. */
	if (!diff->is_tree && !(choose_keys(diff, record) && tc_rescan(t, record->text, record)))
		return false;
	tc_put(&diff->unit_name, unit_of(diff, record));
	return true;
}

static bool fits_the_first(struct diff *diff, const struct tc_record *record)
{
	const struct tc_str unit = unit_of(diff, record), first = tc_content(&diff->unit_name);

	if (is_node(diff, record) != diff->is_tree)
		return tc_reject(&diff->tool, "cannot compare a tree with a summary");
	return tc_equal(unit, first) ||
	       tc_reject(&diff->tool, "cannot compare the unit '%.*s' with '%.*s'", TC_SHOW(unit),
			 TC_SHOW(first));
}

static void read_side(struct diff *diff, struct reading *reading, enum side side)
{
	struct tc_tool *const t = &diff->tool;
	struct tc_record record;

	tc_read_from(t, &t->operands.items[side], 1);
	while (tc_next(t, &record)) {
		const bool is_first = !reading->records[OLD] && !reading->records[NEW];

		if (!(is_first ? start_with(diff, &record) : fits_the_first(diff, &record)))
			return;
		reading->records[side]++;
		reading->fields[side] |= record.layout->fields;
		if (!reading->metric && !diff->is_tree)
			reconsider_metric(diff, reading, &record);
		if (diff->is_tree)
			add_node(diff, side, &record);
		else
			add_summary_row(diff, side, &record);
	}
}

static bool check_field(struct diff *diff, const struct reading *reading, tc_field field)
{
	struct tc_tool *const t = &diff->tool;

	if (!tc_saw(t, field))
		return tc_fail_unseen(t, field);
	for (enum side side = OLD; side < SIDES; side++)
		if (reading->records[side] && !(reading->fields[side] & TC_BIT(field)))
			return tc_fail(
				t,
				"%s: no row has '%.*s', which the other side has; summarise both alike",
				t->operands.items[side], TC_SHOW(tc_field_name(t, field)));
	return true;
}

static bool check_sides(struct diff *diff, const struct reading *reading)
{
	struct tc_tool *const t = &diff->tool;

	if (!reading->records[NEW])
		return tc_fail(t, "%s: it is empty; did the run that wrote it fail?",
			       t->operands.items[NEW]);
	if (!diff->metric)
		return tc_misuse(t, "name the field to compare with --metric");
	for (size_t i = 0; i < diff->key_count; i++)
		if (!check_field(diff, reading, diff->keys[i]))
			return false;
	if (!check_field(diff, reading, diff->metric))
		return false;
	if (!reading->records[OLD])
		tc_warn(t, "%s: it is empty, so every row is new", t->operands.items[OLD]);
	return true;
}

static void run(struct diff *diff, struct reading *reading)
{
	struct tc_tool *const t = &diff->tool;
	const bool has_gate = diff->gate.above || diff->gate.below;

	if (strcmp(t->operands.items[OLD], "-") == 0 && strcmp(t->operands.items[NEW], "-") == 0)
		tc_misuse(t, "OLD and NEW cannot both be stdin");
	if (diff->only_failing && !has_gate)
		tc_misuse(t, "--only-failing needs --fail-above or --fail-below");
	open_gate(t, &diff->gate);
	diff->keys_were_given = diff->key_names.count > 0;
	want_fields(diff, reading);
	for (enum side side = OLD; side < SIDES && tc_ok(t); side++)
		read_side(diff, reading, side);
	if (!tc_ok(t) || !check_sides(diff, reading) ||
	    !set_gate_unit(t, &diff->gate, tc_field_name(t, diff->metric),
			   tc_content(&diff->unit_name)))
		return;
	tc_show_as_table(t, (const char *const[]){ NULL });
	if (diff->is_tree)
		write_tree(diff);
	else
		write_summary(diff);
}

int main(int argc, char **argv)
{
	struct diff diff = { 0 };
	struct reading reading = { 0 };
	const struct tc_option options[] = {
		{ "metric", 'm', TC_TEXT, &reading.metric, "FIELD",
		  "by default self_time_sum, or a tree's total" },
		{ "keys", 'k', TC_LIST, &diff.key_names, "LIST",
		  "what pairs rows; by default the fields before count" },
		{ "fail-above", 0, TC_TEXT, &diff.gate.above, "N%",
		  "exit 3 if a row grew by more than this" },
		{ "fail-below", 0, TC_TEXT, &diff.gate.below, "N%",
		  "exit 3 if a row shrank by more than this" },
		{ "min-delta", 0, TC_TEXT, &diff.gate.min_delta, "AMOUNT",
		  "...and by more than this: 1ms, 4KiB or a number" },
		{ "only-failing", 0, TC_FLAG, &diff.only_failing, NULL,
		  "write only the rows that fail" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-diff",
		.operands = "OLD NEW",
		.no_files = true,
		.about =
			"Compares two summaries from tc-groupby, or two trees from tc-flametree, on one\n"
			"metric. It reads both to their end before it writes.",
		.example =
			"tc-diff --metric dur_sum --fail-above 10% --min-delta 1ms old.ndjson new.ndjson",
		.options = options,
	};

	if (tc_open(&diff.tool, &spec, argc, argv))
		run(&diff, &reading);
	tc_free(diff.weights);
	TC_MAP_FREE(&diff.rows);
	tc_buf_free(&diff.unit_name);
	tc_buf_free(&diff.identity);
	tc_buf_free(&diff.scratch);
	/* A failed gate is a result, not an error: the output is whole, and -o keeps it. */
	const int status = tc_close(&diff.tool);

	if (status == TC_OK && diff.not_shown)
		fprintf(stderr,
			"tc-diff: %" PRIu64
			" lighter call paths are not shown; pipe into tc-table for all\n",
			diff.not_shown);
	if (status != TC_OK || !diff.failures)
		return status;
	fprintf(stderr, "tc-diff: %" PRIu64 " row%s changed by more than is allowed\n",
		diff.failures, diff.failures == 1 ? "" : "s");
	return GATE_FAILED;
}

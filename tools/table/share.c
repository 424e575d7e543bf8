/* Sums the fields that can have a share bar. Shares are only drawn, so doubles will do. */
#include "table.h"

#include <math.h>

/* Whether the values of several rows add up to something. */
static bool adds_up(struct tc_str name)
{
	return tc_ends(name, TC_STR("_sum")) || TC_IS(name, "count") || TC_IS(name, "self") ||
	       TC_IS(name, "total") || TC_IS(name, "self_time") || TC_IS(name, "dur") ||
	       TC_IS(name, "size") || TC_IS(name, "value");
}

void want_shares(struct table *table)
{
	if (adds_up(tc_field_name(&table->tool, table->sort)))
		table->shares[table->share_count++].field = table->sort;
	for (size_t i = 0; i < TC_COUNT(tc_main_measures); i++)
		table->shares[table->share_count++].field =
			tc_want(&table->tool, tc_main_measures[i]);
	table->root_depth = INT64_MAX;
}

static void add_node(struct table *table, const struct tc_record *record)
{
	int64_t depth;
	double total;

	table->node_count++;
	if (!tc_to_int(tc_get(record, table->depth), &depth) || depth > table->root_depth ||
	    !to_double(tc_get(record, table->total), &total))
		return;
	table->root_total = total + (depth == table->root_depth ? table->root_total : 0);
	table->root_depth = depth;
}

void add_to_shares(struct table *table, const struct tc_record *record)
{
	double part;

	/* A summary of findings can have their kind too, but has no message. */
	table->finding_count +=
		tc_has(record, table->message) && TC_IS(tc_get(record, TC_KIND), "\"finding\"");
	if (tc_kind_of(record) == TC_NODE)
		add_node(table, record);
	for (size_t i = 0; i < table->share_count; i++) {
		struct share *const share = &table->shares[i];
		/* Totals include each other; self values make up the whole. */
		const tc_field field = share->field == table->total ? table->self : share->field;

		if (tc_has(record, field) && to_double(tc_get(record, field), &part)) {
			share->whole += part;
			share->has_negative |= part < 0;
		}
	}
}

static bool can_draw(const struct table *table, struct share share)
{
	const struct column *const column =
		column_named(table, tc_field_name(&table->tool, share.field));

	return column && !column->is_key && share.whole > 0 && isfinite(share.whole) &&
	       !share.has_negative;
}

struct share choose_share(const struct table *table)
{
	const struct share none = { 0 }, of_roots = { table->total, table->root_total, false };

	if (table->record_count < 2 || is_diff(table) || is_findings(table))
		return none;
	if (is_tree(table))
		return can_draw(table, of_roots) ? of_roots : none;
	for (size_t i = 0; i < table->share_count; i++) {
		const struct share share = table->shares[i];
		/* Of a trace's own records only aggregates have a count, so its sum is no whole. */
		const bool is_partial = share.field != table->sort && tc_saw(&table->tool, TC_DUR);

		if (!is_partial && can_draw(table, share))
			return share;
	}
	return none;
}

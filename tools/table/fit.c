/* Chooses the columns that a line has room for, and shares the room among them. */
#include "table.h"

#define NARROWEST_TEXT 6
#define USUAL_TEXT 20
#define SHORTEST_BAR 8

/* Ranks. Up to ESSENTIAL a column stays, with its text cut; above, it may be left out. */
enum { KEY, ESSENTIAL, BAR, TELLING, ORDINARY = TELLING + 8 };

static int32_t rank_of_statistic(struct tc_str field, struct tc_str statistic)
{
	const int32_t of_field = TC_IS(field, "size")	    ? 2 :
				 TC_IS(field, "self_time")  ? 3 :
				 TC_IS(field, "child_time") ? 9 :
							      0;
	/* A percentile is there only because someone asked for it. */
	const int32_t of_statistic = TC_IS(statistic, "sum")  ? 0 :
				     statistic.at[0] == 'p'   ? 1 :
				     TC_IS(statistic, "mean") ? 3 :
				     TC_IS(statistic, "max")  ? 4 :
								10;

	return TELLING + of_field + of_statistic;
}

static int32_t rank_of_field(const struct column *column)
{
	static const struct {
		const char *name;
		int32_t rank;
	} ranks[] = {
		{ "name", KEY },
		{ "rule", KEY },
		{ "cost", ESSENTIAL },
		{ "share", ESSENTIAL },
		{ "count", ESSENTIAL },
		{ "change", ESSENTIAL },
		{ "old", ESSENTIAL },
		{ "new", ESSENTIAL },
		{ "dur", TELLING },
		{ "self", ESSENTIAL },
		{ "total", ESSENTIAL },
		{ "value", ESSENTIAL },
		{ "stack", TELLING + 2 },
		{ "delta", TELLING },
		{ "failed", TELLING },
		{ "status", TELLING + 1 },
		{ "bandwidth_wall", TELLING + 1 },
		{ "self_time", TELLING + 1 },
		{ "ts", TELLING + 1 },
		{ "cat", TELLING + 2 },
		{ "bandwidth", TELLING + 2 },
		{ "size", TELLING + 3 },
		{ "tid", TELLING + 3 },
		{ "busy_time", TELLING + 4 },
		{ "file", TELLING + 4 },
		{ "process", TELLING + 4 },
		{ "wall_time", TELLING + 5 },
		{ "ops", TELLING + 5 },
		{ "args", ORDINARY + 1 },
	};
	struct tc_str field = column->name;
	const struct tc_str statistic = tc_take_statistic(&field);

	if (statistic.size)
		return rank_of_statistic(field, statistic);
	for (size_t i = 0; i < TC_COUNT(ranks); i++)
		if (tc_equal(field, tc_str_of(ranks[i].name)))
			return ranks[i].rank;
	return column->format.quantity == TC_HOLDS_FRACTION || tc_ends(field, TC_STR("_distinct")) ?
		       TELLING + 1 :
		       ORDINARY;
}

static int32_t rank_of(const struct table *table, const struct column *column,
		       const struct column *shared)
{
	if (table->chosen.count)
		return column->is_bar ? BAR : ESSENTIAL;
	if (column->is_bar || column->is_key)
		return column->is_bar ? BAR : KEY;
	if (column == shared ||
	    (table->sort && tc_equal(column->name, tc_field_name(&table->tool, table->sort))))
		return KEY;
	const int32_t rank = rank_of_field(column);

	/* A column of dashes tells little. */
	return rank >= TELLING && column->filled < table->row_count / 4 && !is_diff(table) ?
		       rank + 2 :
		       rank;
}

/* The width that a column gets before any column of a later rank is let in. */
static size_t fair_width(const struct table *table, const struct column *column, size_t room)
{
	const size_t of_key = room * (is_tree(table) ? 3 : 2) / 6;
	const size_t of_text = column->rank <= ESSENTIAL ? TC_MAX(of_key, USUAL_TEXT) : USUAL_TEXT;

	if (column->is_bar)
		return PERCENT_WIDTH + 1 + SHORTEST_BAR;
	return column->has_text ? TC_MIN(column->full_width, of_text) : column->full_width;
}

static size_t least_width(const struct column *column)
{
	return column->has_text ? TC_MIN(column->full_width, NARROWEST_TEXT) : column->full_width;
}

static void sort_by_rank(const struct table *table, struct column **ranked)
{
	for (size_t i = 0; i < table->count; i++) {
		size_t place = i;

		for (; place && ranked[place - 1]->rank > table->order[i]->rank; place--)
			ranked[place] = ranked[place - 1];
		ranked[place] = table->order[i];
	}
}

/* Widens the columns by turns until each has its fair or its full width. Gives what is left. */
static size_t widen(const struct table *table, size_t spare, size_t room, bool fully)
{
	for (size_t before = 0; spare != before;) {
		before = spare;
		for (size_t i = 0; i < table->count && spare; i++) {
			struct column *const column = table->order[i];
			const size_t goal =
				fully ? column->full_width : fair_width(table, column, room);

			if (column->width && column->width < goal) {
				column->width++;
				spare--;
			}
		}
	}
	return spare;
}

static bool admit(struct column *column, size_t width, size_t *spare)
{
	if (width + GAP > *spare)
		return false;
	column->width = width;
	*spare -= width + GAP;
	return true;
}

void fit_columns(struct table *table, const struct column *shared, size_t room)
{
	struct column *ranked[MAX_COLUMNS + 1];
	size_t spare = room + GAP, next = 0;

	if (!table->count)
		return;
	for (size_t i = 0; i < table->count; i++)
		table->order[i]->rank = rank_of(table, table->order[i], shared);
	sort_by_rank(table, ranked);
	while (next < table->count && ranked[next]->rank <= ESSENTIAL &&
	       admit(ranked[next], least_width(ranked[next]), &spare))
		next++;
	spare = widen(table, spare, room, false);
	while (next < table->count &&
	       admit(ranked[next], fair_width(table, ranked[next], room), &spare))
		next++;
	if (!next)
		admit(ranked[0], room, &spare);
	widen(table, spare, room, true);
}

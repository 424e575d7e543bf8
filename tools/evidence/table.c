#include "table.h"

enum { TIME, USUAL, WALL, COLUMNS };

struct start {
	int64_t time;
	bool is_known;
};

void table_init(struct table *table, const struct table_plan *plan, struct tc_tool *t,
		struct dictionary *dictionary)
{
	*table = (struct table){ .plan = plan,
				 .dictionary = dictionary,
				 .sums = { .tool = t, .plain_columns = COLUMNS } };
	while (table->key_count < MAX_KEYS && plan->keys[table->key_count])
		table->key_count++;
	for (size_t i = 0; i < COLUMNS; i++)
		table->sums.columns[i].grain = TC_NANOSECOND;
}

void table_free(struct table *table)
{
	tc_sums_free(&table->sums);
	tc_free(table->examples);
	tc_free(table->starts);
	tc_free(table->bytes);
	tc_free(table->extents);
}

/* Ties are broken by the text, so that the order of the input does not matter. */
static bool is_better(const struct dictionary *dictionary, const struct example *a,
		      const struct example *b)
{
	if (a->longest != b->longest)
		return (a->longest > b->longest) != a->is_shortest;
	if (a->name != b->name)
		return tc_compare(text_of(dictionary, a->name), text_of(dictionary, b->name)) < 0;
	return a->thread != b->thread &&
	       tc_compare(text_of(dictionary, a->thread), text_of(dictionary, b->thread)) < 0;
}

bool may_be_example(const struct table *table, uint32_t row, const struct example *example)
{
	const struct example *const kept = row < table->capacity ? &table->examples[row] : NULL;

	return !kept || !kept->name || kept->longest == example->longest ||
	       is_better(table->dictionary, example, kept);
}

void table_add_example(struct table *table, uint32_t row, const struct example *more)
{
	TC_GROW(table->examples, table->capacity, row + (size_t)1);
	struct example *const kept = &table->examples[row];
	const bool is_first = !kept->name && !kept->thread;
	const bool several =
		kept->several || more->several || (!is_first && kept->name != more->name);

	if (!is_first && table->has_patterns)
		kept->name = common_word(table->dictionary, kept->name, more->name);
	else if (is_first || is_better(table->dictionary, more, kept))
		*kept = *more;
	kept->several = several;
}

static void add_start(struct table *table, uint32_t row, int64_t time)
{
	TC_GROW(table->starts, table->start_capacity, row + (size_t)1);
	struct start *const kept = &table->starts[row];

	if (!kept->is_known || time < kept->time)
		*kept = (struct start){ time, true };
}

static void add_extent(struct table *table, uint32_t row, const struct extent *more)
{
	TC_GROW(table->extents, table->extent_capacity, row + (size_t)1);
	struct extent *const kept = &table->extents[row];

	kept->from = kept->threads ? TC_MIN(kept->from, more->from) : more->from;
	kept->to = TC_MAX(kept->to, more->to);
	kept->threads += more->threads;
	kept->spanned += more->spanned;
}

static void add_wide_time(struct table *table, uint32_t row, uint32_t column, tc_wide ns)
{
	const struct tc_moments one = tc_moments_of(ns * TC_NANOSECOND);

	tc_sums_add_moments(&table->sums, row, column, &one);
}

static inline void add_time(struct table *table, uint32_t row, uint32_t column, tc_wide ns)
{
	if ((tc_uwide)ns < TC_TALLY_VALUE_LIMIT)
		tc_sums_tally(&table->sums, row, column, (uint64_t)ns);
	else
		add_wide_time(table, row, column, ns);
}

void table_add_calls(struct table *table, uint32_t row, int64_t count, tc_wide time, tc_wide bytes)
{
	tc_sums_add_group(&table->sums, row, (struct tc_group){ .count = count });
	add_time(table, row, TIME, time);
	if (bytes) {
		TC_GROW(table->bytes, table->byte_capacity, row + (size_t)1);
		table->bytes[row] += bytes;
	}
}

void table_add_to(struct table *table, uint32_t row, const struct entry *entry)
{
	table_add_calls(table, row, entry->count, entry->time, entry->bytes);
	if (entry->usual)
		add_time(table, row, USUAL, entry->usual);
	if (entry->wall)
		add_time(table, row, WALL, entry->wall);
	if (entry->extent)
		add_extent(table, row, entry->extent);
	if (entry->has_start)
		add_start(table, row, entry->start);
	if (entry->example.name || entry->example.thread || entry->example.several)
		table_add_example(table, row, &entry->example);
}

uint32_t table_row(struct table *table, const struct key *key)
{
	return tc_sums_group(&table->sums,
			     (struct tc_str){ (const char *)key, table->key_count * sizeof(word) });
}

uint32_t table_add(struct table *table, const struct key *key, const struct entry *entry)
{
	const uint32_t row = table_row(table, key);

	table_add_to(table, row, entry);
	return row;
}

struct key key_of(const struct table *table, uint32_t row)
{
	struct key key = { 0 };

	tc_print((char *)&key, tc_interned(&table->sums.keys, row));
	return key;
}

struct entry sum_of(const struct table *table, uint32_t row)
{
	const struct tc_sums *const sums = &table->sums;
	const struct start start =
		row < table->start_capacity ? table->starts[row] : (struct start){ 0 };

	return (struct entry){
		.count = sums->groups[row].count,
		.time = tc_sums_moments(sums, row, TIME).sum / TC_NANOSECOND,
		.usual = tc_sums_moments(sums, row, USUAL).sum / TC_NANOSECOND,
		.wall = tc_sums_moments(sums, row, WALL).sum / TC_NANOSECOND,
		.has_start = start.is_known,
		.start = start.time,
		.example = row < table->capacity ? table->examples[row] : (struct example){ 0 },
		.bytes = row < table->byte_capacity ? table->bytes[row] : 0,
		.extent = row < table->extent_capacity && table->extents[row].threads ?
				  &table->extents[row] :
				  NULL,
	};
}

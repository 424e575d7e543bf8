#include "table.h"

#include "family.h"

#include <stdlib.h>

word word_of(struct table *table, struct tc_str json)
{
	return json.size ? tc_intern(&table->words, json) + 1 : 0;
}

word number_word(struct table *table, int64_t number)
{
	table->json.size = 0;
	tc_put_int(&table->json, number);
	return word_of(table, tc_content(&table->json));
}

word family_word(struct table *table, struct tc_str json)
{
	if (!json.size)
		return 0;
	table->family.size = table->json.size = 0;
	tc_put_family(&table->family, tc_to_text(json, &table->text));
	tc_put_string(&table->json, tc_content(&table->family));
	return word_of(table, tc_content(&table->json));
}

struct tc_str text_of(const struct table *table, word value)
{
	return value ? tc_interned(&table->words, value - 1) : TC_STR("");
}

/* Ties are broken by the text, so that the order of the input does not matter. */
static bool is_better_example(const struct table *table, const struct row *row,
			      const struct entry *entry)
{
	if (entry->longest != row->longest)
		return entry->longest > row->longest;
	const int order = tc_compare(entry->example, text_of(table, row->example));

	if (order || entry->thread == row->thread)
		return order < 0;
	return tc_compare(text_of(table, entry->thread), text_of(table, row->thread)) < 0;
}

static void add_example(struct table *table, struct row *row, const struct entry *entry)
{
	const bool is_first = !row->example && !row->thread;

	row->several = row->several || entry->several ||
		       (!is_first && !tc_equal(entry->example, text_of(table, row->example)));
	if (is_first || is_better_example(table, row, entry)) {
		row->example = word_of(table, entry->example);
		row->thread = entry->thread;
		row->longest = entry->longest;
	}
}

uint32_t table_add(struct table *table, const struct key *key, const struct entry *entry)
{
	const uint32_t number = tc_intern(&table->keys, TC_BYTES(*key));

	TC_GROW(table->rows, table->capacity, number + (size_t)1);
	struct row *const row = &table->rows[number];

	row->count += entry->count;
	row->time += entry->time;
	row->usual += entry->usual;
	if (entry->has_start && (!row->has_start || entry->start < row->start)) {
		row->has_start = true;
		row->start = entry->start;
	}
	if (entry->example.size || entry->thread)
		add_example(table, row, entry);
	return number;
}

struct key key_of(const struct table *table, uint32_t row)
{
	struct key key;

	memcpy(&key, tc_interned(&table->keys, row).at, sizeof(key));
	return key;
}

void table_free(struct table *table)
{
	tc_intern_free(&table->words);
	tc_intern_free(&table->keys);
	free(table->rows);
	tc_buf_free(&table->text);
	tc_buf_free(&table->family);
	tc_buf_free(&table->json);
}

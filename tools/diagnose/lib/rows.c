#include "rows.h"

#include "groupby/lib/family.h"

#include <math.h>
#include <stdlib.h>

/* What the `sums` of an index really are. */
struct filed_sum {
	struct tc_row row;
	const void *key;
};

static const struct tc_row none;

struct tc_rows tc_pick(struct tc_rows rows, tc_row_test *passes)
{
	struct tc_rows picked = { 0 };

	TC_FOR_EACH (row, rows)
		if (passes(row))
			TC_APPEND(&picked, row);
	return picked;
}

struct tc_rows tc_having(struct tc_rows rows, const char *field, const char *text)
{
	const char *const kept = text ? tc_keep(tc_str_of(text)) : NULL;
	struct tc_rows picked = { 0 };

	TC_FOR_EACH (row, rows)
		if (tc_text(row, field) == kept)
			TC_APPEND(&picked, row);
	return picked;
}

const struct tc_row *tc_named(struct tc_rows rows, const char *name)
{
	TC_FOR_EACH (row, rows)
		if (row->name == name)
			return row;
	return NULL;
}

struct tc_rows tc_first(struct tc_rows rows, size_t count)
{
	struct tc_rows first = { 0 };

	for (size_t i = 0; i < TC_MIN(count, rows.count); i++)
		TC_APPEND(&first, rows.at[i]);
	return first;
}

/* Ties go by name, and then by place in the file. */
static int by_weight(const void *left, const void *right)
{
	const struct tc_row *const a = *(void *const *)left, *const b = *(void *const *)right;

	if (a->weight != b->weight)
		return TC_ORDER(b->weight, a->weight);
	if (a->name != b->name)
		return strcmp(a->name ? a->name : "", b->name ? b->name : "");
	return TC_ORDER(tc_line_of_row(a), tc_line_of_row(b));
}

struct tc_rows tc_ranked(struct tc_rows rows)
{
	const struct tc_rows ranked = tc_first(rows, rows.count);

	TC_SORT(ranked, by_weight);
	return ranked;
}

struct tc_rows tc_weighed_by(struct tc_rows rows, const char *field)
{
	struct tc_rows weighed = { 0 };

	TC_FOR_EACH (row, rows)
		tc_add_copy(&weighed, *row)->weight = tc_number(row, field);
	return weighed;
}

struct keyed_row {
	double key;
	size_t place; /* breaks ties */
	const struct tc_row *row;
};

static int by_key(const void *left, const void *right)
{
	const struct keyed_row *const a = left, *const b = right;

	return a->key != b->key ? TC_ORDER(a->key, b->key) : TC_ORDER(a->place, b->place);
}

struct tc_rows tc_ordered_by(struct tc_rows rows, const char *field)
{
	struct keyed_row *const keyed = tc_zeroed(rows.count + 1, sizeof(*keyed));
	struct tc_rows ordered = { 0 };

	for (size_t i = 0; i < rows.count; i++)
		keyed[i] = (struct keyed_row){ tc_number(rows.at[i], field), i, rows.at[i] };
	qsort(keyed, rows.count, sizeof(*keyed), by_key);
	for (size_t i = 0; i < rows.count; i++)
		TC_APPEND(&ordered, keyed[i].row);
	tc_free(keyed);
	return ordered;
}

const struct tc_row *tc_longest(struct tc_rows rows)
{
	return rows.count ? tc_sum(rows).longest : &none;
}

static void add_to_sum(struct tc_row *sum, const struct tc_row *member)
{
	sum->count += member->count;
	sum->weight += member->weight;
	if (!sum->longest || member->weight > sum->longest->weight) {
		sum->longest = member;
		sum->process = member->process;
		sum->cells = member->cells;
	}
}

struct tc_row tc_sum(struct tc_rows rows)
{
	struct tc_row sum = { .members = rows };

	TC_FOR_EACH (row, rows)
		add_to_sum(&sum, row);
	return sum;
}

static struct filed_sum *sum_in(const struct tc_index *index, uint32_t slot)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): slots are 0 until there are sums */
	return (struct filed_sum *)index->sums.at[slot - 1];
}

/* The sum's slot, or the free one where it belongs. */
static uint32_t *probe(const struct tc_index *index, const char *name, const void *key)
{
	for (uint64_t i = ((uintptr_t)name * 31 + (uintptr_t)key) * 0x9e3779b97f4a7c15 >> 32;;
	     i++) {
		uint32_t *const slot = &index->slots[i & (index->size - 1)];

		if (!*slot ||
		    (sum_in(index, *slot)->key == key && sum_in(index, *slot)->row.name == name))
			return slot;
	}
}

static void grow(struct tc_index *index)
{
	index->size = TC_MAX(2 * index->size, 8);
	index->slots = tc_lasting(index->size, sizeof(*index->slots));
	for (uint32_t slot = 1; slot <= index->sums.count; slot++)
		*probe(index, sum_in(index, slot)->row.name, sum_in(index, slot)->key) = slot;
}

void tc_file(struct tc_index *index, const char *name, const void *key, const struct tc_row *row)
{
	if (2 * index->sums.count >= index->size)
		grow(index);
	uint32_t *const slot = probe(index, name, key);

	if (!*slot) {
		struct filed_sum *const added = tc_lasting(1, sizeof(*added));

		*added = (struct filed_sum){ { .name = name }, key };
		TC_APPEND(&index->sums, &added->row);
		*slot = (uint32_t)index->sums.count;
	}
	struct tc_row *const sum = &sum_in(index, *slot)->row;

	TC_APPEND(&sum->members, row);
	add_to_sum(sum, row);
}

const struct tc_row *tc_find(const struct tc_index *index, const char *name, const void *key)
{
	const uint32_t slot = index->size ? *probe(index, name, key) : 0;

	return slot ? &sum_in(index, slot)->row : &none;
}

struct tc_rows tc_group(struct tc_rows rows, const char *field)
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (row, rows)
		tc_file(&index, tc_text(row, field), NULL, row);
	return index.sums;
}

const char *tc_family_in(const struct tc_row *row, const char *field)
{
	const struct tc_str value = tc_json(row, field);
	struct tc_buf scratch = { 0 }, family = { 0 };

	if (!value.size)
		return NULL;
	tc_put_family(&family, tc_to_text(value, &scratch));
	tc_buf_free(&scratch);
	return tc_keep_buf(&family);
}

struct tc_rows tc_group_families(struct tc_rows rows, const char *field)
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (row, rows)
		tc_file(&index, tc_family_in(row, field), NULL, row);
	return index.sums;
}

struct tc_rows tc_group_by(struct tc_rows rows, const char *(*key_of)(const struct tc_row *row))
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (row, rows)
		tc_file(&index, key_of(row), NULL, row);
	return index.sums;
}

static const char *name_of(const struct tc_row *row)
{
	return row->name;
}

struct tc_rows tc_group_names(struct tc_rows rows)
{
	return tc_group_by(rows, name_of);
}

/* What the names so far have in common. Starts as { 0 }. */
struct common_name {
	size_t count;
	struct tc_buf name, next, scratch;
};

/* In evidence the field holds a family. Its `example` is the one real name, unless `several`. */
static void add_names(struct common_name *common, const struct tc_row *row, const char *field)
{
	const size_t before = common->count;

	TC_FOR_EACH (member, row->members)
		add_names(common, member, field);
	const bool has_example = tc_json(row, "example").size && !tc_json(row, "several").size;
	const struct tc_str value = tc_json(row, has_example ? "example" : field);

	if (common->count > before || !value.size)
		return;
	const struct tc_str name = tc_to_text(value, &common->scratch);
	const struct tc_buf earlier = common->name;

	common->name = common->next;
	common->next = earlier;
	common->name.size = 0;
	if (common->count++)
		tc_put_common_name(&common->name, tc_content(&earlier), name);
	else
		tc_put(&common->name, name);
}

const char *tc_real_name(const struct tc_row *row, const char *field)
{
	struct common_name common = { 0 };

	add_names(&common, row, field);
	tc_buf_free(&common.next);
	tc_buf_free(&common.scratch);
	return common.count ? tc_keep_buf(&common.name) : NULL;
}

double tc_total(struct tc_rows rows, const char *field)
{
	double total = 0;

	TC_FOR_EACH (row, rows)
		total += tc_number(row, field);
	return total;
}

static int heaviest_first(const void *left, const void *right)
{
	return TC_ORDER(*(const double *)right, *(const double *)left);
}

double tc_quantile(struct tc_rows rows, double fraction)
{
	if (!rows.count)
		return 0;
	double *const weights = tc_zeroed(rows.count, sizeof(*weights));
	const double place = (1 - fraction) * ((double)rows.count - 1);

	for (size_t i = 0; i < rows.count; i++)
		weights[i] = rows.at[i]->weight;
	qsort(weights, rows.count, sizeof(*weights), heaviest_first);
	const double quantile = (weights[(size_t)floor(place)] + weights[(size_t)ceil(place)]) / 2;

	tc_free(weights);
	return quantile;
}

struct tc_texts tc_names_of(struct tc_rows rows)
{
	struct tc_texts names = { 0 };

	TC_FOR_EACH (row, rows)
		TC_APPEND(&names, row->name ? row->name : "");
	return names;
}

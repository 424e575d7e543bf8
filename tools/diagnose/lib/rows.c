#include "rows.h"

#include "groupby/lib/family.h"
#include "intern.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define USUAL_ROW_SIZE 512

/*
 * The names of a record's top-level fields are stored once for all records like it, and its values
 * as JSON, to be read when they are asked for. In both, the texts follow the last of the `ends`.
 */
struct tc_names {
	struct tc_tool *tool;
	const char *path;
	size_t count;
	uint32_t ends[];
};

struct tc_cells {
	const struct tc_names *names;
	uint32_t line;
	uint32_t ends[];
};

/* What the `sums` of an index really are. */
struct filed_sum {
	struct tc_row row;
	const void *key;
};

static const struct tc_row none;

static struct tc_str text_at(const uint32_t *ends, size_t count, size_t position)
{
	const char *const texts = (const char *)(ends + count);

	return tc_between(texts + (position ? ends[position - 1] : 0), texts + ends[position]);
}

/* `texts` is padded. */
static void put_texts(struct tc_buf *to, const struct tc_str *texts, size_t count)
{
	uint32_t end = 0;

	for (size_t i = 0; i < count; i++) {
		end += (uint32_t)texts[i].size;
		tc_put(to, TC_BYTES(end));
	}
	for (size_t i = 0; i < count; i++)
		tc_commit(to, tc_print_padded(tc_room(to, texts[i].size), texts[i]));
}

/* Leaves out the fields that are null. */
static size_t split(const struct tc_record *record, struct tc_str *names, struct tc_str *values)
{
	size_t count = 0;

	for (uint32_t i = 1; i <= record->layout->count; i++) {
		const struct tc_member member = record->layout->members[i];
		const char *const value = record->text.at + record->places[i].offset;

		if (member.depth || *value == 'n')
			continue;
		names[count] =
			(struct tc_str){ value - member.key_distance + 1, member.key_size - 2 };
		values[count++] = (struct tc_str){ value, record->places[i].size };
	}
	return count;
}

/* The keys and values are padded. */
static const struct tc_cells *new_cells(const struct tc_names *names, uint32_t line,
					const struct tc_str *keys, const struct tc_str *values)
{
	struct tc_buf bytes = { 0 };

	tc_room(&bytes, USUAL_ROW_SIZE);
	tc_put(&bytes, TC_BYTES(*names));
	put_texts(&bytes, keys, names->count);
	const void *const kept_names = tc_keep(tc_content(&bytes));

	bytes.size = 0;
	put_texts(&bytes, values, names->count);
	struct tc_cells *const cells = tc_lasting(1, offsetof(struct tc_cells, ends) + bytes.size);

	cells->names = kept_names;
	cells->line = line;
	tc_print((char *)cells->ends, tc_content(&bytes));
	tc_buf_free(&bytes);
	return cells;
}

static struct tc_row *new_row(struct tc_tool *t, const char *path, uint32_t line,
			      const struct tc_record *record)
{
	struct tc_str *const keys =
		tc_resize(NULL, 2 * (size_t)record->layout->count + 1, sizeof(*keys));
	struct tc_str *const values = keys + record->layout->count;
	const struct tc_names names = { t, path, split(record, keys, values) };
	const struct tc_row row = { .cells = new_cells(&names, line, keys, values) };

	free(keys);
	return tc_copy(row);
}

struct tc_row tc_with_json(struct tc_row row, const char *field, const char *json)
{
	const struct tc_names *const old = row.cells ? row.cells->names : &(struct tc_names){ 0 };
	struct tc_names names = { old->tool, old->path, 0 };
	struct tc_str *const keys = tc_resize(NULL, 2 * (old->count + 1), sizeof(*keys));
	struct tc_str *const values = keys + old->count + 1;

	for (size_t i = 0; i < old->count; i++) {
		keys[names.count] = text_at(old->ends, old->count, i);
		values[names.count] = text_at(row.cells->ends, old->count, i);
		names.count += !tc_equal(keys[names.count], tc_str_of(field));
	}
	if (json) {
		keys[names.count] = tc_str_of(tc_keep(tc_str_of(field)));
		values[names.count++] = tc_str_of(tc_keep(tc_str_of(json)));
	}
	row.cells = new_cells(&names, row.cells ? row.cells->line : 0, keys, values);
	row.name = tc_is(field, "name") ? tc_text(&row, field) : row.name;
	free(keys);
	return row;
}

struct tc_row tc_with_text(struct tc_row row, const char *field, const char *text)
{
	return tc_with_json(row, field, text ? tc_as_json(text) : NULL);
}

struct tc_row *tc_row_of(struct tc_tool *t, const char *path, const struct tc_record *record)
{
	return new_row(t, path, (uint32_t)tc_line_number(t->in), record);
}

struct tc_row *tc_copy(struct tc_row row)
{
	return memcpy(tc_lasting(1, sizeof(row)), &row, sizeof(row));
}

struct tc_row *tc_add_copy(struct tc_rows *rows, struct tc_row row)
{
	struct tc_row *const copy = tc_copy(row);

	TC_APPEND(rows, copy);
	return copy;
}

struct tc_str tc_json(const struct tc_row *row, const char *field)
{
	const struct tc_names *const names = row->cells ? row->cells->names : NULL;
	const struct tc_str wanted = tc_str_of(field);

	for (size_t i = 0; names && i < names->count; i++) {
		const struct tc_str name = text_at(names->ends, names->count, i);

		if (name.size == wanted.size && *name.at == *field && tc_equal(name, wanted))
			return text_at(row->cells->ends, names->count, i);
	}
	return TC_STR("");
}

static const char *text_of(struct tc_str value)
{
	struct tc_buf scratch = { 0 };
	const char *const text = value.size ? tc_keep(tc_to_text(value, &scratch)) : NULL;

	if (scratch.at)
		tc_buf_free(&scratch);
	return text;
}

const char *tc_text(const struct tc_row *row, const char *field)
{
	return text_of(tc_json(row, field));
}

double tc_number(const struct tc_row *row, const char *field)
{
	const struct tc_str value = tc_json(row, field);
	tc_wide billionths = 0;
	uint64_t whole = 0;

	if (!value.size || tc_parse_digits(value, &whole))
		return (double)whole;
	if (!tc_parse_wide(tc_unquoted(value), 9, &billionths))
		tc_fail(row->cells->names->tool,
			"%s:%" PRIu32 ": \"%s\" must be a number, not %.*s",
			row->cells->names->path, row->cells->line, field, TC_SHOW(value));
	return (double)billionths / 1e9;
}

static const struct tc_row *object_in(const struct tc_row *row, struct tc_str value)
{
	struct tc_record record;

	if (tc_type_of(value) != TC_OBJECT || !tc_rescan(row->cells->names->tool, value, &record))
		return &none;
	return new_row(row->cells->names->tool, row->cells->names->path, row->cells->line, &record);
}

const struct tc_row *tc_object(const struct tc_row *row, const char *field)
{
	return object_in(row, tc_json(row, field));
}

struct tc_rows tc_objects(const struct tc_row *row, const char *field)
{
	const struct tc_str array = tc_json(row, field);
	struct tc_str rest = array, item;
	struct tc_rows objects = { 0 };

	while (tc_type_of(array) == TC_ARRAY && tc_next_item(&rest, &item))
		TC_APPEND(&objects, object_in(row, item));
	return objects;
}

struct tc_texts tc_items(const struct tc_row *row, const char *field)
{
	const struct tc_str array = tc_json(row, field);
	struct tc_str rest = array, item;
	struct tc_texts items = { 0 };

	while (tc_type_of(array) == TC_ARRAY && tc_next_item(&rest, &item))
		TC_APPEND(&items, text_of(item));
	return items;
}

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
	return TC_ORDER(a->cells ? a->cells->line : 0, b->cells ? b->cells->line : 0);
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
	free(keyed);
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

struct tc_rows tc_group_families(struct tc_rows rows, const char *field)
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (row, rows)
		tc_file(&index, tc_family_of(tc_text(row, field)), NULL, row);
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

static const char *common_name(const char *a, const char *b)
{
	struct tc_buf name = { 0 };

	if (!a || !b || a == b)
		return b;
	tc_put_common_name(&name, tc_str_of(a), tc_str_of(b));
	return tc_keep_buf(&name);
}

/* In evidence the field holds a family. Its `example` is the one real name, unless `several`. */
const char *tc_real_name(const struct tc_row *row, const char *field)
{
	const char *name = NULL;

	TC_FOR_EACH (member, row->members)
		name = common_name(name, tc_real_name(member, field));
	if (!name && !tc_json(row, "several").size)
		name = tc_text(row, "example");
	return name ? name : tc_text(row, field);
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

	free(weights);
	return quantile;
}

struct tc_texts tc_names_of(struct tc_rows rows)
{
	struct tc_texts names = { 0 };

	TC_FOR_EACH (row, rows)
		TC_APPEND(&names, row->name ? row->name : "");
	return names;
}

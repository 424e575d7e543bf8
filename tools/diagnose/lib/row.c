#include "row.h"

#include "intern.h"

#include <inttypes.h>
#include <math.h>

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

	tc_free(keys);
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
	tc_free(keys);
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

uint32_t tc_line_of_row(const struct tc_row *row)
{
	return row->cells ? row->cells->line : 0;
}

#include "records.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_COLUMNS 2000 /* SQLite's limit */
#define LONGEST_NAME 200

/* False if another column has that name. */
static bool claim_name(struct records *r)
{
	const uint32_t known = r->taken.count;

	r->scratch.size = 0;
	for (const char *c = r->name.at; c < r->name.at + r->name.size; c++)
		tc_put_char(&r->scratch, (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c));
	return tc_intern(&r->taken, tc_content(&r->scratch)) == known;
}

static void choose_name(struct records *r, struct tc_str field)
{
	r->name.size = 0;
	tc_put_printable(&r->name, field.size ? (struct tc_str){ field.at, TC_MIN(field.size,
										  LONGEST_NAME) } :
						TC_STR("_"));
	const size_t stem = r->name.size;

	for (uint32_t suffix = 2; !claim_name(r); suffix++) {
		r->name.size = stem;
		tc_putf(&r->name, "_%" PRIu32, suffix);
	}
}

/* Makes r->name the last column of the rows to come. */
static void list_column(struct records *r)
{
	if (r->columns.size)
		tc_put_char(&r->columns, ',');
	put_identifier(&r->columns, tc_content(&r->name));
	r->batch.head.size = 0;
	tc_putf(&r->batch.head, "INSERT INTO records(%s) VALUES", tc_terminated(&r->columns));
	TC_GROW(r->values, r->values_capacity, r->fields.count);
}

static bool add_column(struct records *r, struct tc_str field)
{
	struct tc_buf *const sql = &r->scratch;

	if (r->fields.count > MOST_COLUMNS)
		return tc_reject(
			r->shell->tool,
			"more than %d different fields, which is SQLite's limit; choose some with tc-table --fields",
			MOST_COLUMNS);
	send_batch(&r->batch, r->shell);
	choose_name(r, field);
	list_column(r);
	sql->size = 0;
	TC_PUT(sql, "ALTER TABLE records ADD COLUMN ");
	put_identifier(sql, tc_content(&r->name));
	if (!tc_equal(field, tc_content(&r->name))) {
		TC_PUT(sql, "; INSERT INTO renamed_fields VALUES(");
		put_text(sql, tc_content(&r->name));
		tc_put_char(sql, ',');
		put_text(sql, field);
		tc_put_char(sql, ')');
	}
	TC_PUT(sql, ";\n");
	return tell(r->shell, tc_content(sql));
}

/* Decodes the digits of SQLite's hex(), and steps over the separator that follows them. */
static const char *take_hex(struct tc_buf *bytes, const char *at)
{
	const size_t size = strspn(at, "0123456789ABCDEF");

	bytes->size = 0;
	for (size_t i = 0; i + 1 < size; i += 2)
		tc_put_char(bytes, (char)strtol((const char[]){ at[i], at[i + 1], 0 }, NULL, 16));
	return at + size + (at[size] != '\0');
}

bool start_records(struct records *r, struct shell *shell)
{
	r->shell = shell;
	if (!ask(shell,
		 "SELECT hex(name), hex(coalesce(field, name)) FROM pragma_table_info('records') "
		 "LEFT JOIN renamed_fields ON column_name = name ORDER BY cid;"))
		return false;
	for (const char *at = shell->reply.at; *at;) {
		const uint32_t known = r->fields.count;

		at = take_hex(&r->key, take_hex(&r->name, at));
		if (claim_name(r) && tc_intern(&r->fields, tc_content(&r->key)) == known)
			list_column(r);
	}
	return true;
}

void add_record(struct records *r, const struct tc_record *record)
{
	for (uint32_t number = 1; number <= record->layout->count; number++) {
		if (record->layout->members[number].depth)
			continue;
		const struct tc_str field = tc_to_text(tc_member_key(record, number), &r->key);
		const uint32_t known = r->fields.count, column = tc_intern(&r->fields, field);

		if (column == known && !add_column(r, field))
			return;
		r->values[column] = tc_value(record, number);
	}
	struct tc_buf *const sql = begin_row(&r->batch);

	for (uint32_t column = 0; column < r->fields.count; column++) {
		if (column)
			tc_put_char(sql, ',');
		put_value(sql, r->values[column], &r->scratch);
		r->values[column].size = 0;
	}
	end_row(&r->batch, r->shell);
}

void finish_records(struct records *r)
{
	send_batch(&r->batch, r->shell);
	free_batch(&r->batch);
	tc_intern_free(&r->fields);
	tc_intern_free(&r->taken);
	free(r->values);
	tc_buf_free(&r->columns);
	tc_buf_free(&r->key);
	tc_buf_free(&r->name);
	tc_buf_free(&r->scratch);
}

/* Finds the columns of rows that may differ in their fields, and turns values into cells. */
#include "table.h"

static struct tc_str member_name(struct table *table, uint32_t number)
{
	return tc_to_text(tc_member_key(&table->record, number), &table->scratch);
}

static void scan_row(struct table *table, size_t index)
{
	tc_rescan(&table->tool, rows_text(&table->rows, index), &table->record);
}

struct column *column_named(const struct table *table, struct tc_str name)
{
	const uint32_t number = tc_intern_find(&table->names, name);

	return number == TC_NONE ? NULL : &table->columns[number];
}

size_t position_of(const struct table *table, const struct column *column)
{
	size_t position = 0;

	while (position < table->count && table->order[position] != column)
		position++;
	return position;
}

void insert_column(struct table *table, struct column *column, size_t position)
{
	for (size_t i = table->count++; i > position; i--)
		table->order[i] = table->order[i - 1];
	table->order[position] = column;
}

void remove_column(struct table *table, const struct column *column)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->count; i++)
		if (table->order[i] != column)
			table->order[kept++] = table->order[i];
	table->count = kept;
}

static struct column *add_column(struct table *table, struct tc_str name, size_t position)
{
	struct column *const column = &table->columns[tc_intern(&table->names, name)];

	insert_column(table, column, position);
	return column;
}

/* A new column goes just before the next field of its row that has one, to keep the row's order. */
static bool add_columns_of_row(struct table *table)
{
	const struct tc_layout *const layout = table->record.layout;
	const struct column *next = NULL;

	for (uint32_t number = layout->count; number; number--) {
		if (layout->members[number].depth)
			continue;
		const struct tc_str name = member_name(table, number);
		const struct column *const known = column_named(table, name);

		if (!known && table->count == MAX_COLUMNS)
			return tc_fail(&table->tool,
				       "the records have over %d fields; choose some with --fields",
				       MAX_COLUMNS);
		next = known ? known : add_column(table, name, position_of(table, next));
	}
	return true;
}

/* A summary's keys come before its count, a diff's before its metric. They are never rounded. */
static void mark_keys(struct table *table)
{
	const struct tc_layout *const layout = table->record.layout;
	const struct tc_str after_keys = is_diff(table) ? TC_STR("metric") : TC_STR("count");
	uint32_t end = 1;

	while (end <= layout->count &&
	       (layout->members[end].depth || !tc_equal(member_name(table, end), after_keys)))
		end++;
	if (end > layout->count || tc_kind_of(&table->record) == TC_NODE || is_findings(table) ||
	    (tc_kind_of(&table->record) != TC_PLAIN && tc_has(&table->record, TC_DUR)))
		return;
	for (uint32_t number = 1; number < end; number++) {
		struct column *const column = column_named(table, member_name(table, number));

		if (column && !layout->members[number].depth) {
			column->is_key = true;
			if (column->format.quantity != TC_HOLDS_INSTANT)
				column->format.quantity = TC_HOLDS_UNKNOWN;
		}
	}
}

static void study_values(struct table *table)
{
	double ignored;

	for (size_t i = 0; i < table->count; i++) {
		struct column *const column = table->order[i];

		if (tc_type_of(column->value) == TC_NULL)
			continue;
		column->filled++;
		if (tc_type_of(column->value) != TC_NUMBER && !column->has_text)
			column->has_text = !to_double(column->value, &ignored);
		if (column->format.quantity == TC_HOLDS_INSTANT) {
			const int32_t decimals = decimals_of_instant(column->value);

			column->format.decimals = TC_MAX(column->format.decimals, decimals);
		}
	}
}

bool find_columns(struct table *table)
{
	table->columns = tc_zeroed(MAX_COLUMNS, sizeof(*table->columns));
	for (size_t i = 0; i < table->chosen.count; i++) {
		const char *const name = table->chosen.items[i];

		if (!column_named(table, tc_str_of(name)))
			add_column(table, tc_str_of(name), table->count)->field =
				tc_want(&table->tool, name);
	}
	for (size_t i = 0; !table->chosen.count && i < table->rows.count; i++) {
		scan_row(table, i);
		if (!add_columns_of_row(table))
			return false;
	}
	for (uint32_t number = 0; number < table->names.count; number++) {
		table->columns[number].name = tc_interned(&table->names, number);
		table->columns[number].format = format_of_field(table->columns[number].name);
	}
	return table->count > 0;
}

void study_columns(struct table *table)
{
	for (size_t i = 0; i < table->rows.count; i++) {
		load_row(table, i);
		if (i == 0)
			mark_keys(table);
		study_values(table);
	}
}

void load_row(struct table *table, size_t index)
{
	const struct tc_record *const record = &table->record;

	scan_row(table, index);
	for (uint32_t number = 0; number < table->names.count; number++)
		table->columns[number].value = tc_get(record, table->columns[number].field);
	for (uint32_t number = 1; !table->chosen.count && number <= record->layout->count; number++)
		if (!record->layout->members[number].depth)
			column_named(table, member_name(table, number))->value =
				tc_value(record, number);
}

struct tc_str cell_text(struct table *table, const struct column *column)
{
	const struct tc_str unit = tc_unquoted(tc_get(&table->record, table->unit));
	const struct tc_str metric = tc_unquoted(tc_get(&table->record, table->metric));

	table->cell.size = 0;
	if (tc_type_of(column->value) == TC_NULL)
		TC_PUT(&table->cell, "-");
	else if (!put_quantity(&table->cell, column->value, column->format, unit, metric))
		tc_put_printable(&table->cell, tc_to_text(column->value, &table->scratch));
	return tc_content(&table->cell);
}

struct tc_str heading_text(struct table *table, const struct column *column)
{
	table->cell.size = 0;
	tc_put_printable(&table->cell, column->name);
	return tc_content(&table->cell);
}

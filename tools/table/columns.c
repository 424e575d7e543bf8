/* Finds the columns of rows that may differ in their fields, and turns values into cells. */
#include "bytes.h"
#include "table.h"

static struct tc_str member_name(struct table *table, uint32_t number)
{
	return tc_to_text(tc_member_key(&table->record, number), &table->scratch);
}

struct column *column_named(const struct table *table, struct tc_str name)
{
	const uint32_t number = tc_intern_find(&table->names.all, name);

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

static struct column *add_column(struct table *table, uint32_t number, size_t position)
{
	struct column *const column = &table->columns[number];

	/* A new name may have moved the others. */
	for (uint32_t i = 0; i <= number; i++)
		table->columns[i].name = tc_interned(&table->names.all, i);
	column->format = format_of_field(column->name);
	insert_column(table, column, position);
	return column;
}

void start_columns(struct table *table)
{
	table->columns = tc_zeroed(MAX_COLUMNS, sizeof(*table->columns));
	for (size_t i = 0; i < table->chosen.count && tc_ok(&table->tool); i++) {
		const char *const name = table->chosen.items[i];
		const uint32_t number = tc_intern(&table->names.all, tc_str_of(name));

		if (number == table->count)
			add_column(table, number, number)->field = tc_want(&table->tool, name);
	}
}

/* A new column goes just before the next field of its row that has one, to keep the row's order. */
bool add_columns(struct table *table)
{
	const struct tc_layout *const layout = table->record.layout;
	const struct column *next = NULL;

	for (uint32_t member = table->chosen.count ? 0 : layout->count; member; member--) {
		if (layout->members[member].depth)
			continue;
		const uint32_t number = tc_number_name(&table->names, &table->record, member);

		if (number == MAX_COLUMNS)
			return tc_fail(&table->tool,
				       "the records have over %d fields; choose some with --fields",
				       MAX_COLUMNS);
		next = number < table->count ? &table->columns[number] :
					       add_column(table, number, position_of(table, next));
	}
	return true;
}

/* A summary's keys come before its count, a diff's before its metric. They are never rounded. */
void mark_keys(struct table *table)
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

void study_values(struct table *table)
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

void load_values(struct table *table)
{
	const struct tc_record *const record = &table->record;
	const struct tc_layout *const layout = record->layout;
	struct column *const columns = table->columns;
	const uint32_t column_count = table->names.all.count;
	const uint32_t member_count = table->chosen.count ? 0 : layout->count;

	for (uint32_t number = 0; number < column_count; number++)
		columns[number].value = tc_get(record, columns[number].field);
	for (uint32_t member = 1; member <= member_count; member++)
		if (!layout->members[member].depth)
			columns[tc_number_name(&table->names, record, member)].value =
				tc_value(record, member);
}

/* Whether padded JSON text is printable ASCII without escapes. */
static bool is_shown_as_it_is(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i += 8) {
		const uint64_t word = load_word(text.at + i, text.size - i);

		if (any_below(word, ' ') | any_equal(word, '\\') | any_equal(word, 0x7f) |
		    any_beyond_ascii(word))
			return false;
	}
	return true;
}

struct tc_str cell_text(struct table *table, const struct column *column)
{
	if (tc_type_of(column->value) == TC_NULL)
		return TC_STR("-");
	table->cell.size = 0;
	if (column->format.quantity != TC_HOLDS_UNKNOWN &&
	    put_quantity(&table->cell, column->value, column->format,
			 tc_unquoted(tc_get(&table->record, table->unit)),
			 tc_unquoted(tc_get(&table->record, table->metric))))
		return tc_content(&table->cell);
	const struct tc_str text = tc_unquoted(column->value);

	if (is_shown_as_it_is(text))
		return text;
	tc_put_printable(&table->cell, tc_to_text(column->value, &table->scratch));
	return tc_content(&table->cell);
}

struct tc_str heading_text(struct table *table, const struct column *column)
{
	table->cell.size = 0;
	tc_put_printable(&table->cell, column->name);
	return tc_content(&table->cell);
}

/* Keeps the rows that are shown, in their order, and finds their columns on the way. */
#include "table.h"

static bool fail_to_queue(struct table *table)
{
	tc_fail_to_write(&table->tool.log, "%s", table->queue.spill.failure.at);
	return false;
}

/* `text` is what is kept of `record`, whose place in the order is final. */
static void show_row(struct table *table, struct tc_str text)
{
	if (table->output == NDJSON) {
		tc_emit(&table->tool, &(struct tc_record){ .text = text });
		return;
	}
	if (add_columns(table) && !is_raw(table)) {
		load_values(table);
		study_values(table);
	}
	table->row_count++;
	if (!queue_add(&table->queue, text))
		fail_to_queue(table);
}

void offer_row(struct table *table, struct tc_str text)
{
	if (table->sort)
		rows_add(&table->rows, text, tc_get(&table->record, table->sort));
	else if (table->record_count < table->rows.limit)
		show_row(table, text);
}

static bool scan(struct table *table, struct tc_str text)
{
	const struct tc_str line = { text.at, text.size + 1 };

	return tc_scan_line(&table->tool.scanner, line, &table->record) ||
	       tc_rescan(&table->tool, text, &table->record);
}

void finish_rows(struct table *table)
{
	rows_finish(&table->rows);
	for (uint64_t i = 0; i < table->rows.count && tc_ok(&table->tool); i++) {
		const struct tc_str text = rows_peek(&table->rows);

		if (table->output == NDJSON || scan(table, text))
			show_row(table, text);
		rows_pop(&table->rows);
	}
}

bool first_row(struct table *table)
{
	table->next_row = 0;
	return queue_rewind(&table->queue) ? next_row(table) : fail_to_queue(table);
}

bool next_row(struct table *table)
{
	struct tc_str text;

	if (table->next_row == table->row_count || !tc_ok(&table->tool))
		return false;
	if (!queue_next(&table->queue, &text))
		return fail_to_queue(table);
	table->next_row++;
	scan(table, text);
	load_values(table);
	return true;
}

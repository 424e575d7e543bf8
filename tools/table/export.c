/* CSV and Markdown, in which a trace's text must stay text. */
#include "table.h"

static bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

/* Spreadsheets run such text as a formula, even in quotes. A negative number is harmless. */
static bool looks_like_formula(struct tc_str text)
{
	const struct tc_str trimmed = tc_trim(text);

	return trimmed.size && is_among(trimmed.at[0], "=+-@") && !spells_number(text);
}

static void put_csv_text(struct table *table, struct tc_str text)
{
	struct tc_buf *const out = &table->tool.out.buf;
	bool needs_quotes = !text.size;

	if (table->tool.out.is_terminal) {
		table->cell.size = 0;
		tc_put_printable(&table->cell, text);
		text = tc_content(&table->cell);
	}
	/* Some spreadsheets also split at semicolons and tabs. */
	for (size_t i = 0; i < text.size && !needs_quotes; i++)
		needs_quotes = (uint8_t)text.at[i] < ' ' || text.at[i] == '"' ||
			       text.at[i] == ',' || text.at[i] == ';';
	if (needs_quotes)
		tc_put_char(out, '"');
	if (looks_like_formula(text))
		tc_put_char(out, '\'');
	for (size_t i = 0; i < text.size; i++) {
		if (text.at[i] == '"')
			tc_put_char(out, '"');
		tc_put_char(out, text.at[i]);
	}
	if (needs_quotes)
		tc_put_char(out, '"');
}

void write_csv(struct table *table)
{
	struct tc_buf *const out = &table->tool.out.buf;

	for (size_t i = 0; i < table->count; i++) {
		put_csv_text(table, table->order[i]->name);
		tc_put_char(out, i + 1 < table->count ? ',' : '\n');
	}
	for (size_t row = 0; row < table->rows.count && tc_ok(&table->tool); row++) {
		load_row(table, row);
		for (size_t i = 0; i < table->count; i++) {
			const struct tc_str value = table->order[i]->value;

			if (tc_type_of(value) == TC_NUMBER)
				tc_put(out, value);
			else if (tc_type_of(value) != TC_NULL)
				put_csv_text(table, tc_to_text(value, &table->scratch));
			else if (table->count == 1) /* readers skip an empty line */
				TC_PUT(out, "\"\"");
			tc_put_char(out, i + 1 < table->count ? ',' : '\n');
		}
		tc_flush_if_full(&table->tool);
	}
}

static bool is_alphanumeric(char c)
{
	return tc_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static void put_markdown_cell(struct tc_buf *out, struct tc_str text)
{
	tc_put_char(out, ' ');
	for (size_t i = 0; i < text.size; i++) {
		const char c = text.at[i];
		const bool within_word = i && i + 1 < text.size &&
					 is_alphanumeric(text.at[i - 1]) &&
					 is_alphanumeric(text.at[i + 1]);

		if (is_among(c, "\\|`*[]~$") || (c == '_' && !within_word))
			tc_put_char(out, '\\');
		if (is_among(c, "<>&"))
			tc_put(out, tc_str_of(c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;"));
		else
			tc_put_char(out, c);
	}
	TC_PUT(out, " |");
}

void write_markdown(struct table *table)
{
	struct tc_buf *const out = &table->tool.out.buf;

	tc_put_char(out, '|');
	for (size_t i = 0; i < table->count; i++)
		put_markdown_cell(out, heading_text(table, table->order[i]));
	TC_PUT(out, "\n|");
	for (size_t i = 0; i < table->count; i++)
		tc_put(out, table->order[i]->has_text ? TC_STR(" --- |") : TC_STR(" ---: |"));
	tc_put_char(out, '\n');
	for (size_t row = 0; row < table->rows.count && tc_ok(&table->tool); row++) {
		load_row(table, row);
		tc_put_char(out, '|');
		for (size_t i = 0; i < table->count; i++)
			put_markdown_cell(out, cell_text(table, table->order[i]));
		tc_put_char(out, '\n');
		tc_flush_if_full(&table->tool);
	}
}

/* CSV and Markdown, in which a trace's text must stay text. */
#include "bytes.h"
#include "table.h"

/* Spreadsheets run such text as a formula, even in quotes. A negative number is harmless. */
static bool looks_like_formula(struct tc_str text)
{
	const struct tc_str trimmed = text.size && text.at[0] > ' ' ? text : tc_trim(text);

	if (!trimmed.size)
		return false;
	const char c = trimmed.at[0];

	return (c == '=' || c == '+' || c == '-' || c == '@') && !spells_number(text);
}

/* Of padded text. Some spreadsheets also split at semicolons and tabs. */
static bool needs_quotes(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i += 8) {
		const uint64_t word = load_word(text.at + i, text.size - i);

		if (any_below(word, ' ') | any_equal(word, '"') | any_equal(word, ',') |
		    any_equal(word, ';'))
			return true;
	}
	return !text.size;
}

static char *print_doubling_quotes(char *to, struct tc_str text)
{
	for (size_t i = 0; i < text.size; i++) {
		const char c = text.at[i];

		to[0] = c;
		to[1] = '"';
		to += 1 + (c == '"');
	}
	return to;
}

static void put_csv_text(struct table *table, struct tc_str text)
{
	struct tc_buf *const out = &table->tool.out.buf;

	if (table->tool.out.is_terminal) {
		table->cell.size = 0;
		tc_put_printable(&table->cell, text);
		text = tc_content(&table->cell);
	}
	const bool is_quoted = needs_quotes(text);
	char *to = tc_room(out, 2 * text.size + strlen("\"'\""));

	if (is_quoted)
		*to++ = '"';
	if (looks_like_formula(text))
		*to++ = '\'';
	tc_commit(out, is_quoted ? TC_PRINT(print_doubling_quotes(to, text), "\"") :
				   tc_print_padded(to, text));
}

void write_csv(struct table *table)
{
	struct tc_buf *const out = &table->tool.out.buf;

	for (size_t i = 0; i < table->count; i++) {
		put_csv_text(table, table->order[i]->name);
		tc_put_char(out, i + 1 < table->count ? ',' : '\n');
	}
	for (bool more = first_row(table); more; more = next_row(table)) {
		for (size_t i = 0; i < table->count; i++) {
			const struct tc_str value = table->order[i]->value;

			if (tc_type_of(value) == TC_NUMBER)
				tc_commit(out, tc_print_padded(tc_room(out, value.size), value));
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

static bool is_within_word(struct tc_str text, size_t i)
{
	return i && i + 1 < text.size && is_alphanumeric(text.at[i - 1]) &&
	       is_alphanumeric(text.at[i + 1]);
}

static void put_markdown_cell(struct tc_buf *out, struct tc_str text)
{
	static const char *const escapes[UINT8_MAX + 1] = {
		['\\'] = "\\\\", ['|'] = "\\|",	 ['`'] = "\\`",	 ['*'] = "\\*",
		['['] = "\\[",	 [']'] = "\\]",	 ['~'] = "\\~",	 ['$'] = "\\$",
		['_'] = "\\_",	 ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;",
	};
	char *to = TC_PRINT(tc_room(out, text.size * strlen("&amp;") + strlen("  |")), " ");

	for (size_t i = 0; i < text.size; i++) {
		const char c = text.at[i], *const escape = escapes[(uint8_t)c];

		if (escape && !(c == '_' && is_within_word(text, i)))
			to = stpcpy(to, escape);
		else
			*to++ = c;
	}
	tc_commit(out, TC_PRINT(to, " |"));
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
	for (bool more = first_row(table); more; more = next_row(table)) {
		tc_put_char(out, '|');
		for (size_t i = 0; i < table->count; i++)
			put_markdown_cell(out, cell_text(table, table->order[i]));
		tc_put_char(out, '\n');
		tc_flush_if_full(&table->tool);
	}
}

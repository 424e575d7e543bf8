#include "sql.h"

/* Enough rows to spread the cost of a statement, and few enough to stay in the CPU's cache. */
#define BATCH_SIZE ((size_t)16 << 10)
#define SAFE_DIGITS 18 /* always fit an int64_t */

static void put_quoted(struct tc_buf *sql, struct tc_str text, char quote)
{
	const char *at = text.at, *const end = at + text.size;
	char *to = tc_room(sql, 2 * text.size + 2);

	*to++ = quote;
	for (const char *found; (found = memchr(at, quote, (size_t)(end - at))); at = found + 1) {
		to = tc_print(to, tc_between(at, found + 1));
		*to++ = quote;
	}
	to = tc_print(to, tc_between(at, end));
	*to++ = quote;
	tc_commit(sql, to);
}

void put_identifier(struct tc_buf *sql, struct tc_str name)
{
	put_quoted(sql, name, '"');
}

static bool has_controls(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i++)
		if ((uint8_t)text.at[i] < ' ')
			return true;
	return false;
}

void put_text(struct tc_buf *sql, struct tc_str text)
{
	static const char digits[] = "0123456789abcdef";

	if (!has_controls(text)) {
		put_quoted(sql, text, '\'');
		return;
	}
	TC_PUT(sql, "CAST(x'");
	for (size_t i = 0; i < text.size; i++) {
		tc_put_char(sql, digits[(uint8_t)text.at[i] >> 4]);
		tc_put_char(sql, digits[text.at[i] & 0xf]);
	}
	TC_PUT(sql, "' AS TEXT)");
}

/* SQLite would round such a whole number to a double. */
static bool exceeds_int64(struct tc_str number)
{
	tc_wide whole;

	if (number.size <= SAFE_DIGITS)
		return false;
	for (size_t i = 1; i < number.size; i++)
		if (!tc_is_digit(number.at[i]))
			return false;
	return !tc_parse_wide(number, 0, &whole) || whole < INT64_MIN || whole > INT64_MAX;
}

void put_value(struct tc_buf *sql, struct tc_str value, struct tc_buf *scratch)
{
	const enum tc_type type = tc_type_of(value);

	if (type == TC_NULL)
		TC_PUT(sql, "NULL");
	else if (type == TC_BOOL)
		tc_put_char(sql, value.at[0] == 't' ? '1' : '0');
	else if (type == TC_NUMBER && !exceeds_int64(value))
		tc_put(sql, value);
	else if (type == TC_STRING && !memchr(value.at, '\\', value.size))
		put_quoted(sql, tc_unquoted(value),
			   '\''); /* JSON escapes every control character */
	else
		put_text(sql, tc_to_text(value, scratch));
}

struct tc_buf *begin_row(struct batch *batch)
{
	tc_put(&batch->statement, batch->statement.size ? TC_STR(",") : tc_content(&batch->head));
	tc_put_char(&batch->statement, '(');
	return &batch->statement;
}

void end_row(struct batch *batch, struct shell *shell)
{
	tc_put_char(&batch->statement, ')');
	if (batch->statement.size >= BATCH_SIZE + batch->head.size)
		send_batch(batch, shell);
}

void send_batch(struct batch *batch, struct shell *shell)
{
	if (!batch->statement.size)
		return;
	TC_PUT(&batch->statement, ";\n");
	tell(shell, tc_content(&batch->statement));
	batch->statement.size = 0;
}

void free_batch(struct batch *batch)
{
	tc_buf_free(&batch->head);
	tc_buf_free(&batch->statement);
}

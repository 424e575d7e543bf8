#include "words.h"

#include "family.h"
#include "intern.h"
#include "quantity.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NAME 160

static struct {
	struct tc_intern numbers;
	char **copies;
	size_t capacity;
} pool;

const char *keep(struct tc_str text)
{
	const uint32_t number = tc_intern(&pool.numbers, text);

	TC_GROW(pool.copies, pool.capacity, number + (size_t)1);
	if (!pool.copies[number])
		pool.copies[number] = tc_strdup(text);
	return pool.copies[number];
}

void free_words(void)
{
	for (uint32_t i = 0; i < pool.numbers.count; i++)
		free(pool.copies[i]);
	free(pool.copies);
	tc_intern_free(&pool.numbers);
	pool.copies = NULL;
	pool.capacity = 0;
}

/* Keeps the buffer's content, and frees it. */
static const char *take(struct tc_buf *buf)
{
	const char *const text = keep(tc_content(buf));

	tc_buf_free(buf);
	return text;
}

const char *format(const char *pattern, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, pattern);
	const int size = vasprintf(&text, pattern, arguments);

	va_end(arguments);
	if (size < 0)
		tc_out_of_memory();
	const char *const kept = keep(tc_str_of(text));

	free(text);
	return kept;
}

const char *family_of(const char *name)
{
	struct tc_buf buf = { 0 };

	tc_put_family(&buf, tc_str_of(name));
	return take(&buf);
}

const char *as_time(double ns)
{
	struct tc_buf buf = { 0 };

	tc_put_human_time(&buf, ns);
	return take(&buf);
}

const char *as_size(double bytes)
{
	struct tc_buf buf = { 0 };

	tc_put_human_size(&buf, bytes);
	return take(&buf);
}

const char *as_count(double count)
{
	struct tc_buf buf = { 0 };

	tc_put_count(&buf, (uint64_t)TC_MIN(count, 1e19));
	return take(&buf);
}

const char *as_percent(double fraction)
{
	struct tc_buf buf = { 0 };

	tc_put_percent(&buf, fraction);
	return take(&buf);
}

const char *counted(double count, const char *noun)
{
	const bool is_one = count > 0 && count < 2;

	return format("%s %s%s", as_count(count), noun,
		      is_one				    ? "" :
		      tc_ends(tc_str_of(noun), TC_STR("s")) ? "es" :
							      "s");
}

const char *as_name(const char *name)
{
	int size = MAX_NAME;

	if (!name || !*name)
		return "(unnamed)";
	if (strlen(name) <= MAX_NAME)
		return name;
	while (size && (name[size] & 0xc0) == 0x80)
		size--;
	return format("%.*s...", size, name);
}

static bool is_printable(struct tc_str text)
{
	struct tc_buf buf = { 0 };

	tc_put_printable(&buf, text);
	const bool is_same = tc_equal(tc_content(&buf), text);

	tc_buf_free(&buf);
	return is_same;
}

const char *shell_word(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@";
	const bool spells_bytes = !is_printable(tc_str_of(text));
	struct tc_buf buf = { 0 };

	if (*text && !text[strspn(text, plain)])
		return keep(tc_str_of(text));
	tc_put(&buf, spells_bytes ? TC_STR("$'") : TC_STR("'"));
	for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
		if (spells_bytes && (*c < ' ' || *c > '~' || *c == '\\' || *c == '\''))
			tc_putf(&buf, "\\%03o", *c);
		else if (*c == '\'')
			TC_PUT(&buf, "'\\''");
		else
			tc_put_char(&buf, (char)*c);
	}
	tc_put_char(&buf, '\'');
	return take(&buf);
}

const char *where_is(const char *field, const char *text)
{
	struct tc_buf buf = { 0 };

	if (!text)
		return format("not has %s", field);
	tc_putf(&buf, "%s == \"", field);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			tc_put_char(&buf, '\\');
		tc_put_char(&buf, *text);
	}
	tc_put_char(&buf, '"');
	return take(&buf);
}

/* A string in tc-where keeps a backslash that starts no escape, so "\." reaches the pattern. */
const char *where_like(const char *field, const char *name)
{
	struct tc_buf buf = { 0 };

	if (!name || !name[strcspn(name, "0123456789")])
		return where_is(field, name);
	tc_putf(&buf, "%s ~ \"^", field);
	for (const char *c = name; *c; c++) {
		if (tc_is_digit(*c)) {
			if (!tc_is_digit(c[1]))
				TC_PUT(&buf, "[0-9]+");
		} else if (*c == '\\') {
			TC_PUT(&buf, "\\\\\\\\");
		} else {
			if (strchr("\".[]{}()*+?^$|", *c))
				tc_put_char(&buf, '\\');
			tc_put_char(&buf, *c);
		}
	}
	TC_PUT(&buf, "$\"");
	return take(&buf);
}

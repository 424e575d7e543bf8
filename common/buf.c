#include "buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct tc_allocator tc_allocator = { calloc, reallocarray, free };
static void (*report_no_memory)(void *context);
static void *report_context;

void tc_on_no_memory(void (*report)(void *context), void *context)
{
	report_no_memory = report;
	report_context = context;
}

void tc_out_of_memory(void)
{
	void (*const report)(void *context) = report_no_memory;

	report_no_memory = NULL; /* the report itself may run out */
	if (report)
		report(report_context);
	_exit(EXIT_FAILURE);
}

int tc_compare(struct tc_str a, struct tc_str b)
{
	const size_t shared = TC_MIN(a.size, b.size);
	const int order = shared ? memcmp(a.at, b.at, shared) : 0;

	return order ? order : TC_ORDER(a.size, b.size);
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool tc_next_piece(struct tc_str *rest, char separator, struct tc_str *piece)
{
	if (!rest->size)
		return false;
	const char *const end = rest->at + rest->size;
	const char *const found = memchr(rest->at, separator, rest->size);

	*piece = tc_between(rest->at, found ? found : end);
	*rest = tc_between(found ? found + 1 : end, end);
	return true;
}

struct tc_str tc_trim(struct tc_str text)
{
	for (; text.size && is_blank(text.at[0]); text.size--)
		text.at++;
	while (text.size && is_blank(text.at[text.size - 1]))
		text.size--;
	return text;
}

void *tc_resize(void *memory, size_t count, size_t size)
{
	void *resized = tc_allocator.resize(memory, TC_MAX(count, 1), size);

	if (!resized)
		tc_out_of_memory();
	return resized;
}

void *tc_zeroed(size_t count, size_t size)
{
	void *memory = tc_allocator.zeroed(TC_MAX(count, 1), size);

	if (!memory)
		tc_out_of_memory();
	return memory;
}

void tc_free(void *memory)
{
	tc_allocator.release(memory);
}

char *tc_strdup(struct tc_str text)
{
	char *copy = tc_resize(NULL, text.size + 1, 1);

	*tc_print(copy, text) = '\0';
	return copy;
}

void *tc_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
	const size_t grown = TC_MAX(needed, *capacity + *capacity / 2);
	char *bytes = tc_resize(array, grown, size);

	memset(bytes + *capacity * size, 0, (grown - *capacity) * size);
	*capacity = grown;
	return bytes;
}

void tc_buf_grow(struct tc_buf *buf, size_t more)
{
	const size_t capacity = TC_MAX(buf->size + more + TC_PAD, buf->capacity * 2);

	buf->at = tc_resize(buf->at, capacity, 1);
	buf->capacity = capacity;
}

void tc_buf_free(struct tc_buf *buf)
{
	tc_free(buf->at);
	*buf = (struct tc_buf){ 0 };
}

void tc_putf(struct tc_buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const int length = vsnprintf(NULL, 0, format, args);
	va_end(args);
	if (length <= 0)
		return;
	va_start(args, format);
	vsnprintf(tc_room(buf, (size_t)length), (size_t)length + 1, format, args);
	va_end(args);
	buf->size += (size_t)length;
}

const char *tc_terminated(struct tc_buf *buf)
{
	*tc_room(buf, 1) = '\0';
	return buf->at;
}

void tc_list_add(struct tc_list *list, struct tc_str item)
{
	TC_GROW(list->items, list->capacity, list->count + 1);
	list->items[list->count++] = tc_strdup(item);
}

bool tc_list_has(const struct tc_list *list, const char *item)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], item) == 0)
			return true;
	return false;
}

void tc_list_free(struct tc_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		tc_free(list->items[i]);
	tc_free(list->items);
	*list = (struct tc_list){ 0 };
}

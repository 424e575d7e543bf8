#include "lasting.h"

#include "intern.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

#define FIRST_BLOCK ((size_t)1 << 20)
#define BLOCK ((size_t)16 << 20)
#define PAGE 4096
#define ALIGNMENT 8

static struct pool {
	void **block; /* the latest, which starts with a pointer to the one before */
	size_t used, size;
	TC_MAP(char *) strings;
} pool;

void *tc_lasting(size_t count, size_t size)
{
	const size_t needed = (TC_MAX(count * size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

	if (needed > pool.size - pool.used) {
		void *const earlier = pool.block;

		pool.used = ALIGNMENT;
		pool.size = ALIGNMENT + TC_MAX(needed, earlier ? BLOCK : FIRST_BLOCK);
		pool.block = tc_zeroed(pool.size + TC_PAD, 1);
		/* Huge pages save a third of the run time. If refused, all still works. */
		madvise((char *)pool.block - (uintptr_t)pool.block % PAGE, pool.size,
			MADV_HUGEPAGE);
		*pool.block = earlier;
	}
	pool.used += needed;
	return (char *)pool.block + pool.used - needed;
}

const char *tc_keep(struct tc_str text)
{
	char **const copy = TC_MAP_AT(&pool.strings, text);

	if (!*copy)
		tc_print(*copy = tc_lasting(text.size + 1, 1), text);
	return *copy;
}

const char *tc_keep_buf(struct tc_buf *buf)
{
	const char *const text = tc_keep(tc_content(buf));

	tc_buf_free(buf);
	return text;
}

const char *tc_phrase(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	const int size = vasprintf(&text, format, arguments);

	va_end(arguments);
	if (size < 0)
		tc_out_of_memory();
	return tc_keep_buf(&(struct tc_buf){ .at = text, .size = (size_t)size });
}

void tc_free_lasting(void)
{
	for (void *earlier; pool.block; pool.block = earlier) {
		earlier = *pool.block;
		tc_free(pool.block);
	}
	TC_MAP_FREE(&pool.strings);
	pool = (struct pool){ 0 };
}

/* A list has room for a power of two of pointers, its NULL included. */
void *tc_with_room(void *pointers, size_t count)
{
	const size_t held = count + 1;

	if (held & count)
		return pointers;
	void *const longer = tc_lasting(2 * held, sizeof(void *));

	return pointers ? memcpy(longer, pointers, held * sizeof(void *)) : longer;
}

const char *tc_join(struct tc_texts texts, const char *separator)
{
	struct tc_buf all = { 0 };

	for (size_t i = 0; i < texts.count; i++)
		tc_putf(&all, "%s%s", i ? separator : "", texts.at[i]);
	return tc_keep_buf(&all);
}

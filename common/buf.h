/* Slices, growing buffers and allocation. Allocation never fails: see tc_on_no_memory. */
#ifndef TC_BUF_H
#define TC_BUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* "Padded" text has this many readable bytes after it, so it can be read in whole blocks. */
#define TC_PAD 64

#define TC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TC_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TC_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
/* For hot functions that look too large to inline, but shrink once their arguments are known. */
#define TC_INLINE static inline __attribute__((always_inline))
#define TC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TC_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Bytes that someone else owns, without a terminator. */
struct tc_str {
	const char *at;
	size_t size;
};

#define TC_STR(literal) ((struct tc_str){ "" literal, sizeof(literal) - 1 })
#define TC_IS(str, literal) tc_equal(str, TC_STR(literal))
/* The arguments for "%.*s", cut to a length that suits a message. */
#define TC_SHOW(str) (int)TC_MIN((str).size, 80), ((str).at ? (str).at : "")

static inline struct tc_str tc_str_of(const char *text)
{
	return (struct tc_str){ text, strlen(text) };
}

static inline struct tc_str tc_between(const char *start, const char *end)
{
	return (struct tc_str){ start, (size_t)(end - start) };
}

static inline bool tc_equal(struct tc_str a, struct tc_str b)
{
	return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool tc_starts(struct tc_str text, struct tc_str prefix)
{
	return text.size >= prefix.size &&
	       tc_equal((struct tc_str){ text.at, prefix.size }, prefix);
}

static inline bool tc_ends(struct tc_str text, struct tc_str suffix)
{
	return text.size >= suffix.size &&
	       (!suffix.size || !memcmp(text.at + text.size - suffix.size, suffix.at, suffix.size));
}

/* Byte order, as memcmp; a prefix comes first. */
int tc_compare(struct tc_str a, struct tc_str b);
/* Without the blanks, tabs and line ends around it. */
struct tc_str tc_trim(struct tc_str text);

/* Takes the text up to the next `separator` off `rest`. False if nothing is left. */
bool tc_next_piece(struct tc_str *rest, char separator, struct tc_str *piece);

/* Where memory comes from: the C library, until a tool sets itself a ceiling. */
extern struct tc_allocator {
	void *(*zeroed)(size_t count, size_t size);
	void *(*resize)(void *memory, size_t count, size_t size);
	void (*release)(void *memory);
} tc_allocator;

/* When memory runs out, the process calls this function and exits with status 1. */
void tc_on_no_memory(void (*report)(void *context), void *context);
_Noreturn void tc_out_of_memory(void);
void *tc_resize(void *memory, size_t count, size_t size);
void *tc_zeroed(size_t count, size_t size);
void tc_free(void *memory); /* in place of free, for all memory */
char *tc_strdup(struct tc_str text);
void *tc_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` elements; the new ones are zero. `capacity` is a size_t. */
#define TC_GROW(array, capacity, needed)                                                           \
	((void)((needed) > (capacity) &&                                                           \
		((array) = tc_grow(array, &(capacity), needed, sizeof(*(array))))))

/* Starts as { 0 }. Its content is always padded. */
struct tc_buf {
	char *at;
	size_t size, capacity;
};

void tc_buf_grow(struct tc_buf *buf, size_t more);
void tc_buf_free(struct tc_buf *buf);

/* Where `more` bytes (and TC_PAD of scribble) may be written; tc_commit then takes their end. */
static inline char *tc_room(struct tc_buf *buf, size_t more)
{
	if (TC_UNLIKELY(buf->capacity - buf->size < more + TC_PAD))
		tc_buf_grow(buf, more);
	return buf->at + buf->size;
}

static inline void tc_commit(struct tc_buf *buf, const char *end)
{
	buf->size = (size_t)(end - buf->at);
}

static inline struct tc_str tc_content(const struct tc_buf *buf)
{
	return (struct tc_str){ buf->at, buf->size };
}

/* tc_print_* write into reserved room and return the new end; tc_put_* append to a buffer. */
static inline char *tc_print(char *to, struct tc_str text)
{
	if (text.size)
		memcpy(to, text.at, text.size);
	return to + text.size;
}

/* For padded text, which is mostly short: one fixed-size copy beats a call. */
static inline char *tc_print_padded(char *to, struct tc_str text)
{
	if (text.size > 32)
		return tc_print(to, text);
	memcpy(to, text.at, 32);
	return to + text.size;
}

static inline void tc_put(struct tc_buf *buf, struct tc_str text)
{
	tc_commit(buf, tc_print(tc_room(buf, text.size), text));
}

static inline void tc_put_char(struct tc_buf *buf, char c)
{
	*tc_room(buf, 1) = c;
	buf->size++;
}

#define TC_PRINT(to, literal) tc_print(to, TC_STR(literal))
#define TC_PUT(buf, literal) tc_put(buf, TC_STR(literal))

TC_PRINTF(2) void tc_putf(struct tc_buf *buf, const char *format, ...);
/* The content as a C string, valid until the buffer changes. */
const char *tc_terminated(struct tc_buf *buf);

/* Owns its strings. Starts as { 0 }. */
struct tc_list {
	char **items;
	size_t count, capacity;
};

void tc_list_add(struct tc_list *list, struct tc_str item);
bool tc_list_has(const struct tc_list *list, const char *item);
void tc_list_free(struct tc_list *list);

#endif

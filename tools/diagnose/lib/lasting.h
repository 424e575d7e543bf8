/*
 * Memory, strings and lists that last until tc_free_lasting, for a tool that builds sentences and
 * holds everything to its end. Like the heap, they belong to the whole program.
 */
#ifndef TC_LASTING_H
#define TC_LASTING_H

#include "buf.h"

#include <stdlib.h>

/* Like calloc, with TC_PAD readable bytes after it. */
void *tc_lasting(size_t count, size_t size);
void tc_free_lasting(void);

/* A "kept" string is stored once, so equal kept strings are the same pointer and compare with ==.
 */
const char *tc_keep(struct tc_str text);
/* Keeps the buffer's content, and frees the buffer. */
const char *tc_keep_buf(struct tc_buf *buf);
/* Keeps what printf would write. */
TC_PRINTF(1) const char *tc_phrase(const char *format, ...);

/* Compares by content. False if either is NULL. */
static inline bool tc_is(const char *text, const char *that)
{
	return text && that && strcmp(text, that) == 0;
}

/*
 * A list is any struct like this one: `at` has `count` pointers, none of them NULL, and then a
 * NULL. It starts as { 0 }. A copy of the struct may be read, but not appended to.
 */
struct tc_texts {
	const char **at;
	size_t count;
};

#define TC_APPEND(list, pointer)                                                                   \
	do {                                                                                       \
		__typeof__(list) const appended_to = (list);                                       \
		appended_to->at = tc_with_room(appended_to->at, appended_to->count);               \
		appended_to->at[appended_to->count++] = (pointer);                                 \
	} while (0)
/* Declares `item`, which is each of the list's pointers in turn. */
#define TC_FOR_EACH(item, list)                                                                    \
	for (__typeof__(*(list).at) *item##_at = (list).at, (item);                                \
	     item##_at && ((item) = *item##_at); item##_at++)
/* Sorts in place with qsort, so `compare` is given pointers to the list's pointers. */
#define TC_SORT(list, compare)                                                                     \
	((list).count ? qsort((list).at, (list).count, sizeof(void *), compare) : (void)0)

/* For TC_APPEND: the same pointers, with room for one more. */
void *tc_with_room(void *pointers, size_t count);

const char *tc_join(struct tc_texts texts, const char *separator);

#endif

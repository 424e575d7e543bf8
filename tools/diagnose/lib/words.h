/*
 * Memory and strings that last until tc_free_words, for a tool that builds sentences and holds
 * everything to its end. Like the heap, they belong to the whole program.
 * Equal strings are the same pointer, so they compare with ==.
 */
#ifndef TC_WORDS_H
#define TC_WORDS_H

#include "buf.h"

/* Zeroed and padded. */
void *tc_lasting(size_t count, size_t size);
const char *tc_keep(struct tc_str text);
/* Keeps the buffer's content, and frees the buffer. */
const char *tc_keep_buf(struct tc_buf *buf);
TC_PRINTF(1) const char *tc_phrase(const char *format, ...);
void tc_free_words(void);

/* Whether `text`, which may be NULL, is that. */
static inline bool tc_is(const char *text, const char *that)
{
	return text && that && strcmp(text, that) == 0;
}

/* These take NULL. A name from a trace is "(none)" then, and loses its middle if it is long. */
const char *tc_as_name(const char *name);
const char *tc_family_of(const char *name);

/* For people: "1.25 ms", "340 KiB", "1,234", "12.5%" and "3 calls". */
const char *tc_as_time(double us);
const char *tc_as_size(double bytes);
const char *tc_as_count(double count);
const char *tc_as_percent(double fraction);
const char *tc_counted(double count, const char *noun);

/* One word for the shell, on one line. */
const char *tc_shell_word(const char *text);
const char *tc_path_word(const char *path);

#endif

/*
 * Strings that last until free_words, so that a rule can build sentences without owning them.
 * Equal strings are the same pointer. Each is a C string; none is NULL.
 */
#ifndef WORDS_H
#define WORDS_H

#include "buf.h"

const char *keep(struct tc_str text);
TC_PRINTF(1) const char *format(const char *pattern, ...);
const char *family_of(const char *name);
void free_words(void);

/* For people: "1.25 ms", "340 KiB", "1,234", "12.5%" and "3 calls". */
const char *as_time(double ns);
const char *as_size(double bytes);
const char *as_count(double count);
const char *as_percent(double fraction);
const char *counted(double count, const char *noun);
/* A name from a trace, cut short if it would swamp a sentence. It takes NULL. */
const char *as_name(const char *name);

/* One word for the shell, on one line. */
const char *shell_word(const char *text);
/* Tests for tc-where: the field is this text, or is of this name's family. They take NULL. */
const char *where_is(const char *field, const char *text);
const char *where_like(const char *field, const char *name);

#endif

/* Names, numbers and paths as they are shown in sentences and commands. All are kept strings. */
#ifndef TC_PHRASES_H
#define TC_PHRASES_H

#include "lasting.h"

/* A name from a trace: "(none)" if it is NULL or empty, and without its middle if it is long. */
const char *tc_as_name(const char *name);
/* The same, in TC_BRIEF bytes at most, for a sentence that has several names. */
#define TC_BRIEF 60
const char *tc_brief(const char *name);
/* The text, without its middle if it has more bytes than `most`. */
const char *tc_shortened(const char *text, size_t most);
/* Whether the name, which may be NULL, fits one of the shell patterns that blanks part. */
bool tc_matches(const char *name, const char *patterns);
/* The name with # for each number. NULL gives NULL. */
const char *tc_family_of(const char *name);

/* For people: "1.25 ms", "340 KiB", "1,234", "12.5%" and "3 calls". */
const char *tc_as_time(double us);
const char *tc_as_size(double bytes);
const char *tc_as_count(double count);
const char *tc_as_percent(double fraction);
const char *tc_counted(double count, const char *noun);

/* Whether the text, which may be NULL, is a whole number as JSON writes it. */
bool tc_is_whole_number(const char *text);
/* The text as a JSON string. An id that is a whole number stays a number. */
const char *tc_as_json(const char *text);
const char *tc_id_as_json(const char *id);

/* The text or path, quoted as one word for the shell, on one line. */
const char *tc_shell_word(const char *text);
const char *tc_path_word(const char *path);

#endif

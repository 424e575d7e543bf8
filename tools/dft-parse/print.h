/* Members of a record, printed into reserved room. A key that --fields leaves out is empty. */
#ifndef PRINT_H
#define PRINT_H

#include "parsers/lib/parser.h"

enum output_field {
	OUT_KIND,
	OUT_NAME,
	OUT_CAT,
	OUT_PID,
	OUT_TID,
	OUT_TS,
	OUT_DUR,
	OUT_COUNT,
	OUT_ID,
	OUT_PH,
	OUT_HOST,
	OUT_SOURCE,
	OUT_PART,
	OUT_RANK,
	OUT_COMM,
	OUT_PROCESS,
	OUT_DEVICE,
	OUT_STREAM,
	OUT_WORLD_SIZE,
	OUT_MODEL,
	OUT_FLOP,
	OUT_FILE,
	OUT_OP,
	OUT_SIZE,
	OUT_UNFINISHED,
	OUT_UNMATCHED,
	OUT_ARGS,
};

/* Enough for every key, and for the values that do not come from the event or its names. */
#define FIXED_ROOM 1024

static inline char *print_member(char *to, const struct tc_printed *key, struct tc_str value)
{
	return key->size && value.size ? tc_print_padded(tc_print_again(to, key), value) : to;
}

/* Padded text of a few members, or a path: too long for tc_print_padded, but not worth a call. */
static inline char *print_long(char *to, struct tc_str text)
{
	size_t done = 0;

	do
		memcpy(to + done, text.at + done, TC_PAD);
	while ((done += TC_PAD) < text.size);
	return to + text.size;
}

static inline const char *end_of_value(const struct tc_record *record, uint32_t number)
{
	return tc_value(record, number).at + tc_value(record, number).size;
}

/* For text that is not padded. */
static inline char *print_word(char *to, const struct tc_printed *key, struct tc_str word)
{
	return key->size && word.size ? tc_print(tc_print_again(to, key), word) : to;
}

static inline char *print_number(char *to, const struct tc_printed *key, int64_t number)
{
	return key->size ? tc_print_int(tc_print_again(to, key), number) : to;
}

/* Some writers quote their numbers; others give a pid or tid a name. */
static inline char *print_identifier(char *to, const struct tc_printed *key, struct tc_str value)
{
	if (TC_UNLIKELY(value.size && *value.at == '"')) {
		const struct tc_str text = tc_unquoted(value);
		const size_t sign = *text.at == '-';
		int64_t number;

		if (sign + tc_digit_run(text.at + sign) == text.size && tc_to_int(text, &number))
			return print_number(to, key, number);
	}
	return print_member(to, key, value);
}

#endif

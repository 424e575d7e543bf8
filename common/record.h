/* What a record's kind and values mean, and how its members are copied into another. */
#ifndef TC_RECORD_H
#define TC_RECORD_H

#include "json.h"
#include "number.h"
#include "text.h"

/* Every tool has asked for these. */
enum { TC_KIND = 1, TC_TS, TC_DUR };

/*
 * For listing fields once. Given #define FIELDS(X) X(PID, "pid") X(FD, "args.fd"), write
 * enum { FIELDS(TC_AS_ENUM) } and names[] = { FIELDS(TC_AS_NAME) }.
 */
#define TC_AS_ENUM(constant, ...) constant,
#define TC_AS_NAME(constant, name) [constant] = (name),

enum tc_kind {
	TC_PLAIN, /* no kind, and not both ts and dur: a summary's row, say */
	TC_SPAN,
	TC_EVENT,
	TC_AGGREGATE,
	TC_ASYNC,
	TC_SAMPLE,
	TC_NODE,
	TC_ERROR,
	TC_UNKNOWN_KIND,
};

enum tc_kind tc_named_kind(struct tc_str value);

static inline enum tc_kind tc_kind_of(const struct tc_record *record)
{
	if (tc_has(record, TC_KIND))
		return tc_named_kind(tc_get(record, TC_KIND));
	return tc_has(record, TC_TS) && tc_has(record, TC_DUR) ? TC_SPAN : TC_PLAIN;
}

/* A value less its quotes, if it has any; escapes stay as they are. */
static inline struct tc_str tc_unquoted(struct tc_str value)
{
	return value.size && value.at[0] == '"' ? (struct tc_str){ value.at + 1, value.size - 2 } :
						  value;
}

/* A string's text, or any other value's JSON. With escapes to undo, it is built in `scratch`. */
struct tc_str tc_to_text(struct tc_str value, struct tc_buf *scratch);

/* A number, quoted or not, that is whole. */
static inline bool tc_to_int(struct tc_str value, int64_t *number)
{
	uint64_t digits;
	tc_wide fine;

	if (tc_parse_digits(value, &digits)) {
		*number = (int64_t)digits;
		return true;
	}
	return tc_parse_wide(tc_unquoted(value), 18, &fine) && fine % 1000000000000000000 == 0 &&
	       tc_parse_scaled(tc_unquoted(value), 0, number);
}

/* The quick case of tc_to_time: digits alone, which tc_print_time would give back. */
static inline bool tc_to_whole_time(struct tc_str value, int64_t *ns)
{
	uint64_t digits;

	return tc_parse_digits(value, &digits) && !__builtin_mul_overflow(digits, 1000, ns);
}

/* Microseconds, quoted or not, as nanoseconds. */
static inline bool tc_to_time(struct tc_str value, int64_t *ns)
{
	return tc_to_whole_time(value, ns) || (value.size && tc_parse_decimal_time(value, ns)) ||
	       tc_parse_scaled(tc_unquoted(value), 3, ns);
}

/* Starts a member whose key needs no escapes; its value must follow. */
void tc_put_key(struct tc_buf *buf, const char *key);
/* A member with that text; nothing if it is NULL. */
void tc_put_text(struct tc_buf *buf, const char *key, const char *text);
/* Turns the members written since `start` into an object. */
void tc_enclose(struct tc_buf *buf, size_t start);
/* A record's members, but for the top-level fields in `dropped`. */
void tc_put_members(struct tc_buf *buf, const struct tc_record *record, tc_field_set dropped);

#endif

/* Reading records and their fields, and writing records. */
#ifndef TC_RECORD_H
#define TC_RECORD_H

#include "input.h"
#include "number.h"
#include "output.h"
#include "text.h"

/* Every tool has asked for these. */
enum { TC_KIND = 1, TC_TS, TC_DUR };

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

/* Asks for a field, before or between records. Too many is misuse. */
tc_field tc_want(struct tc_tool *t, const char *name);
struct tc_str tc_field_name(const struct tc_tool *t, tc_field field);
/* Whether any record so far has had the field. */
bool tc_saw(const struct tc_tool *t, tc_field field);
/* Fails because no record had the field, and lists those that there were. */
bool tc_fail_unseen(struct tc_tool *t, tc_field field);
/* "name, cat, args.fd": the fields met so far. */
void tc_put_seen_fields(struct tc_buf *buf, const struct tc_tool *t);

/* The next record of any input file. False at the end or after a failure: see tc_ok. */
bool tc_next(struct tc_tool *t, struct tc_record *record);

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

/* Microseconds, quoted or not, as nanoseconds. */
static inline bool tc_to_time(struct tc_str value, int64_t *ns)
{
	uint64_t digits;

	if (tc_parse_digits(value, &digits) && digits <= INT64_MAX / 1000) {
		*ns = (int64_t)digits * 1000;
		return true;
	}
	return tc_parse_scaled(tc_unquoted(value), 3, ns);
}

/* Writes `ns`, which `value` was read as. Whole microseconds are copied rather than printed. */
static inline char *tc_print_time_from(char *to, struct tc_str value, int64_t ns)
{
	if (value.size - 1 < 20 && tc_digit_run(value.at) == value.size)
		return tc_print_padded(to, value);
	return tc_print_time(to, ns);
}

/* Rejects the record: the field is missing, or is not `expected` ("a whole number"). */
bool tc_reject_field(struct tc_tool *t, const struct tc_record *record, tc_field field,
		     const char *expected);

/* These get a field that must be there, or reject the record. */
static inline bool tc_need_int(struct tc_tool *t, const struct tc_record *record, tc_field field,
			       int64_t *number)
{
	if (tc_to_int(tc_get(record, field), number))
		return true;
	tc_reject_field(t, record, field, "a whole number");
	return false;
}

static inline bool tc_need_time(struct tc_tool *t, const struct tc_record *record, tc_field field,
				int64_t *ns)
{
	if (tc_to_time(tc_get(record, field), ns))
		return true;
	tc_reject_field(t, record, field, "microseconds, within 292 years");
	return false;
}

/* ts and ts + dur; dur must not be negative. */
static inline bool tc_need_interval(struct tc_tool *t, const struct tc_record *record,
				    int64_t *start, int64_t *end)
{
	int64_t dur;

	if (!tc_need_time(t, record, TC_TS, start) || !tc_need_time(t, record, TC_DUR, &dur))
		return false;
	if (dur >= 0 && !__builtin_add_overflow(*start, dur, end))
		return true;
	tc_reject_field(t, record, TC_DUR, "0 or more, and end within 292 years");
	return false;
}

/* Writes a record as it came. */
void tc_emit(struct tc_tool *t, const struct tc_record *record);

/*
 * To write a record: tc_begin, then each member with a comma before it, then tc_end.
 * The members go to the buffer that tc_begin returns.
 */
struct tc_buf *tc_begin(struct tc_tool *t);
void tc_end(struct tc_tool *t);
/* Turns the members written since `start` into an object. */
void tc_enclose(struct tc_buf *buf, size_t start);
/* A record's members, but for the top-level fields whose TC_BIT is in `dropped`. */
void tc_put_members(struct tc_buf *buf, const struct tc_record *record, uint64_t dropped);

/* Whether --fields keeps spec->fields[index]. */
static inline bool tc_keeps(const struct tc_output *out, uint32_t index)
{
	return out->keys[index].size != 0;
}

/* Starts the member spec->fields[index], if it is kept; its value must follow. */
static inline bool tc_key(struct tc_output *out, uint32_t index)
{
	if (!tc_keeps(out, index))
		return false;
	tc_commit(&out->buf,
		  tc_print_again(tc_room(&out->buf, sizeof(*out->keys)), &out->keys[index]));
	return true;
}

/* Whole members, if kept. */
static inline void tc_key_int(struct tc_output *out, uint32_t index, int64_t number)
{
	if (tc_key(out, index))
		tc_put_int(&out->buf, number);
}

static inline void tc_key_time(struct tc_output *out, uint32_t index, int64_t ns)
{
	if (tc_key(out, index))
		tc_put_time(&out->buf, ns);
}

static inline void tc_key_string(struct tc_output *out, uint32_t index, struct tc_str text)
{
	if (tc_key(out, index))
		tc_put_string(&out->buf, text);
}

/* A value that is JSON already; an empty one leaves the member out. */
static inline void tc_key_json(struct tc_output *out, uint32_t index, struct tc_str value)
{
	if (value.size && tc_key(out, index))
		tc_put(&out->buf, value);
}

/* Within common/: applies --fields to spec->fields. */
bool tc_choose_keys(struct tc_tool *t);

#endif

/* A track event's debug annotations, as JSON. */
#include "trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_NESTING 16

enum { ANNOTATIONS = 4 };
enum {
	NAME_ID = 1,
	BOOL = 2,
	UNSIGNED = 3,
	SIGNED = 4,
	DOUBLE = 5,
	TEXT = 6,
	POINTER = 7,
	NESTED = 8,
	JSON = 9,
	NAME = 10,
	MEMBERS = 11,
	ITEMS = 12,
	TEXT_ID = 17
};
/* Old writers use a message of its own for a nested value. */
enum { OLD_TYPE = 1, OLD_KEYS, OLD_MEMBERS, OLD_ITEMS, OLD_SIGNED, OLD_DOUBLE, OLD_BOOL, OLD_TEXT };
enum { OLD_OBJECT = 1, OLD_ARRAY = 2 };

struct writer {
	struct trace *trace;
	struct tc_buf *buf;
	const struct sequence *sequence;
};

void put_double(struct tc_buf *buf, uint64_t bits)
{
	const size_t start = buf->size;
	double number;

	memcpy(&number, &bits, sizeof(number));
	if (!isfinite(number)) {
		tc_putf(buf, "\"%s\"", isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
		return;
	}
	tc_putf(buf, "%.15g", number);
	if (strtod(tc_terminated(buf) + start, NULL) != number) {
		buf->size = start;
		tc_putf(buf, "%.17g", number);
	}
}

static bool may_go_on(const struct writer *w, uint32_t depth)
{
	return check_limit(w->trace, depth <= MAX_NESTING,
			   "annotations are nested more than 16 deep") &&
	       check_limit(w->trace, w->buf->size <= MAX_DETAILS,
			   "an event's annotations are larger than 4 MiB");
}

static void put_interned(const struct writer *w, enum table table, uint64_t id)
{
	const struct tc_str text = look_up(&w->trace->sequences, w->sequence, table, id);

	w->trace->notices.counts[NAMELESS] += !text.at;
	tc_put_string(w->buf, text);
}

static void put_key(const struct writer *w, struct tc_str key)
{
	tc_put_char(w->buf, ',');
	tc_put_string(w->buf, key);
	tc_put_char(w->buf, ':');
}

/* Turns the items written since `start`, each after a comma, into an array. */
static void end_array(struct tc_buf *buf, size_t start)
{
	if (buf->size == start)
		tc_put_char(buf, ',');
	buf->at[start] = '[';
	tc_put_char(buf, ']');
}

static void put_old_value(const struct writer *w, const struct message *value, uint32_t depth)
{
	const uint64_t type = number_in(value, OLD_TYPE);
	const size_t start = w->buf->size;
	struct repeated keys = repeated_in(value, OLD_KEYS);
	struct repeated inner = repeated_in(value, type == OLD_OBJECT ? OLD_MEMBERS : OLD_ITEMS);
	struct tc_str key;

	for (struct message next; may_go_on(w, depth) && type && next_message(&inner, &next);) {
		if (type == OLD_OBJECT)
			put_key(w, next_text(&keys, &key) ? key : TC_STR(""));
		else
			tc_put_char(w->buf, ',');
		put_old_value(w, &next, depth + 1);
	}
	if (type == OLD_OBJECT)
		tc_enclose(w->buf, start);
	else if (type)
		end_array(w->buf, start);
	else if (has(value, OLD_SIGNED))
		tc_put_int(w->buf, signed_in(value, OLD_SIGNED));
	else if (has(value, OLD_DOUBLE))
		put_double(w->buf, number_in(value, OLD_DOUBLE));
	else if (has(value, OLD_BOOL))
		tc_put(w->buf, number_in(value, OLD_BOOL) ? TC_STR("true") : TC_STR("false"));
	else
		tc_put_string(w->buf, text_in(value, OLD_TEXT));
}

/* It is judged as deep in a record as it will lie. What is not one JSON value stays text. */
static void put_json(const struct writer *w, struct tc_str text, uint32_t depth)
{
	const tc_field field = tc_scanner_want(&w->trace->json, TC_STR("args.value"));
	const struct tc_str json = tc_trim(text);
	struct tc_buf *const trial = &w->trace->body;
	struct tc_record record;

	trial->size = 0;
	TC_PUT(trial, "{\"args\":{\"value\":");
	tc_put(trial, json);
	TC_PUT(trial, "}}");
	for (size_t i = 0; i < trial->size; i++)
		if (trial->at[i] == '\n' || trial->at[i] == '\r')
			trial->at[i] = ' ';
	tc_terminated(trial);
	if (!depth && json.size && tc_scan(&w->trace->json, tc_content(trial), &record) &&
	    tc_get(&record, field).size == json.size)
		tc_put(w->buf, tc_get(&record, field));
	else
		tc_put_string(w->buf, text);
}

static void put_scalar(const struct writer *w, const struct message *annotation, uint32_t depth)
{
	struct tc_buf *const buf = w->buf;
	struct message nested;

	if (has(annotation, TEXT)) {
		tc_put_string(buf, text_in(annotation, TEXT));
	} else if (has(annotation, TEXT_ID)) {
		put_interned(w, ANNOTATION_TEXTS, number_in(annotation, TEXT_ID));
	} else if (has(annotation, SIGNED)) {
		tc_put_int(buf, signed_in(annotation, SIGNED));
	} else if (has(annotation, UNSIGNED)) {
		tc_put_wide(buf, number_in(annotation, UNSIGNED), 0);
	} else if (has(annotation, DOUBLE)) {
		put_double(buf, number_in(annotation, DOUBLE));
	} else if (has(annotation, BOOL)) {
		tc_put(buf, number_in(annotation, BOOL) ? TC_STR("true") : TC_STR("false"));
	} else if (has(annotation, POINTER)) {
		tc_putf(buf, "\"0x%" PRIx64 "\"", number_in(annotation, POINTER));
	} else if (has(annotation, JSON)) {
		put_json(w, text_in(annotation, JSON), depth);
	} else if (has(annotation, NESTED)) {
		decode_field(&nested, annotation, NESTED);
		put_old_value(w, &nested, depth);
	} else {
		TC_PUT(buf, "null");
	}
}

/* Each annotation in that field follows a comma, and its name unless they are an array's items. */
static void put_all(const struct writer *w, const struct message *outer, uint32_t field,
		    uint32_t depth)
{
	struct repeated list = repeated_in(outer, field);

	for (struct message annotation; may_go_on(w, depth) && next_message(&list, &annotation);) {
		if (field != ITEMS && !has(&annotation, NAME_ID)) {
			put_key(w, text_in(&annotation, NAME));
		} else {
			tc_put_char(w->buf, ',');
			if (field != ITEMS) {
				put_interned(w, ANNOTATION_NAMES, number_in(&annotation, NAME_ID));
				tc_put_char(w->buf, ':');
			}
		}
		const size_t start = w->buf->size;

		if (has(&annotation, MEMBERS)) {
			put_all(w, &annotation, MEMBERS, depth + 1);
			tc_enclose(w->buf, start);
		} else if (has(&annotation, ITEMS)) {
			put_all(w, &annotation, ITEMS, depth + 1);
			end_array(w->buf, start);
		} else {
			put_scalar(w, &annotation, depth);
		}
	}
}

void put_annotations(struct trace *trace, struct tc_buf *buf, const struct sequence *sequence,
		     const struct message *event)
{
	put_all(&(struct writer){ trace, buf, sequence }, event, ANNOTATIONS, 0);
}

struct tc_str first_annotation(struct trace *trace, const struct sequence *sequence,
			       const struct message *event)
{
	struct repeated list = repeated_in(event, ANNOTATIONS);
	struct message first;

	if (!next_message(&list, &first))
		return TC_STR("");
	if (has(&first, TEXT_ID))
		return look_up(&trace->sequences, sequence, ANNOTATION_TEXTS,
			       number_in(&first, TEXT_ID));
	return text_in(&first, TEXT);
}

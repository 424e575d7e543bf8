#include "document.h"

#define TS_KEY ",\"ts\":"
#define MICROSECOND 1000
/* Below this, about 25 days, a double in microseconds has room for the nanoseconds. */
#define EXACT_AS_DOUBLE ((INT64_C(1) << 41) * MICROSECOND)

void put_ts(struct document *document, int64_t ts)
{
	if (!document->has_times || ts < document->earliest)
		document->earliest = ts;
	document->has_times = true;
	document->needs_base |= ts < 0 || (ts >= EXACT_AS_DOUBLE && ts % MICROSECOND);
	TC_PUT(&document->events, TS_KEY);
	tc_put_time(&document->events, ts);
}

/* Each batch follows its size. */
void spill_if_full(struct document *document, struct tc_tool *t)
{
	struct tc_spill *const spill = &document->spill;

	if (document->events.size < TC_FLUSH_SIZE)
		return;
	if (!tc_spill_write(spill, spill->size, TC_BYTES(document->events.size)) ||
	    !tc_spill_write(spill, spill->size, tc_content(&document->events)))
		tc_fail_to_write(&t->log, "%s", spill->failure.at);
	document->events.size = 0;
}

/* Before an event's arguments, the key cannot occur in a text, where its quotes are escaped. */
static void put_shifted(struct tc_buf *out, struct tc_str events, tc_wide base)
{
	const char *at = events.at, *const end = at + events.size;

	for (const char *key; (key = memmem(at, (size_t)(end - at), TS_KEY, strlen(TS_KEY)));) {
		const char *const number = key + strlen(TS_KEY);
		const char *const after = memchr(number, ',', (size_t)(end - number));
		const char *const newline = memchr(after, '\n', (size_t)(end - after));
		int64_t ts = 0;

		tc_to_time(tc_between(number, after), &ts);
		tc_put(out, tc_between(at, number));
		tc_put_wide(out, ts - base, 3);
		at = newline ? newline : end;
		tc_put(out, tc_between(after, at));
	}
	tc_put(out, tc_between(at, end));
}

static void write_batch(struct tc_tool *t, struct tc_str events, tc_wide base, bool is_first)
{
	struct tc_buf *const out = &t->out.buf;
	const size_t start = out->size;

	if (!events.size)
		return;
	if (base)
		put_shifted(out, events, base);
	else
		tc_put(out, events);
	/* The first event has no comma before it. */
	if (is_first)
		out->at[start] = ' ';
	tc_flush_if_full(t);
}

static bool take(struct document *document, struct tc_spill_reader *reader, size_t size,
		 struct tc_str *bytes)
{
	if (reader->rest.size < size && !tc_spill_refill(&document->spill, reader, size))
		return false;
	*bytes = (struct tc_str){ reader->rest.at, size };
	reader->rest = (struct tc_str){ reader->rest.at + size, reader->rest.size - size };
	return true;
}

static void write_events(struct document *document, struct tc_tool *t, tc_wide base)
{
	struct tc_spill_reader reader = { .end = document->spill.size };
	struct tc_str bytes;
	size_t size;

	for (bool is_first = true; tc_ok(t) && !tc_spill_ended(&reader); is_first = false) {
		const bool has_size = take(document, &reader, sizeof(size), &bytes);

		if (has_size)
			memcpy(&size, bytes.at, sizeof(size));
		if (has_size && take(document, &reader, size, &bytes))
			write_batch(t, bytes, base, is_first);
		else
			tc_fail_to_write(&t->log, "%s", document->spill.failure.at);
	}
	write_batch(t, tc_content(&document->events), base, !document->spill.size);
	tc_buf_free(&reader.buffer);
}

/* Whole microseconds, so that times which were whole stay so. */
static tc_wide base_of(const struct document *document)
{
	const int64_t part = (document->earliest % MICROSECOND + MICROSECOND) % MICROSECOND;

	return document->needs_base ? (tc_wide)document->earliest - part : 0;
}

void finish_document(struct document *document, struct tc_tool *t)
{
	struct tc_buf *const out = &t->out.buf;
	const tc_wide base = base_of(document);

	if (tc_ok(t)) {
		TC_PUT(out, "{\"otherData\":{\"writer\":\"tc-timeline\"},");
		if (base) {
			TC_PUT(out, "\"baseTimeNanoseconds\":");
			tc_put_wide(out, base, 0);
			tc_put_char(out, ',');
		}
		TC_PUT(out, "\"traceEvents\":[");
		write_events(document, t, base);
	}
	if (tc_ok(t))
		TC_PUT(out, "\n]}\n");
	tc_spill_close(&document->spill);
	tc_buf_free(&document->events);
}

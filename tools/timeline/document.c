#include "document.h"

#define TS_KEY ",\"ts\":"
#define MICROSECOND 1000
/* Below this, about 25 days, a double in microseconds has room for the nanoseconds. */
#define EXACT_AS_DOUBLE ((INT64_C(1) << 41) * MICROSECOND)

void note_time(struct document *document, int64_t ts)
{
	if (!document->has_times || ts < document->earliest)
		document->earliest = ts;
	document->has_times = true;
	document->needs_base |= ts < 0 || (ts >= EXACT_AS_DOUBLE && ts % MICROSECOND);
}

static void put_time(struct tc_buf *out, tc_wide ns)
{
	if (ns <= INT64_MAX)
		tc_put_time(out, (int64_t)ns);
	else
		tc_put_wide(out, ns, 3);
}

void put_ts(struct document *document, int64_t ts)
{
	note_time(document, ts);
	TC_PUT(&document->events, TS_KEY);
	put_time(&document->events, ts - document->base);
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
		put_time(out, ts - base);
		at = newline ? newline : end;
		tc_put(out, tc_between(after, at));
	}
	tc_put(out, tc_between(at, end));
}

static void write_batch(struct document *document, struct tc_tool *t, struct tc_str events,
			tc_wide shift)
{
	struct tc_buf *const out = &t->out.buf;
	const size_t start = out->size;

	if (!events.size)
		return;
	if (shift)
		put_shifted(out, events, shift);
	else
		tc_put(out, events);
	/* The first event has no comma before it. */
	if (!document->has_written)
		out->at[start] = ' ';
	document->has_written = true;
	tc_flush_if_full(t);
}

/* In the file, each batch follows its size. */
void pass_on_if_full(struct document *document, struct tc_tool *t)
{
	struct tc_spill *const spill = &document->spill;

	if (document->events.size < TC_FLUSH_SIZE)
		return;
	if (document->is_started)
		write_batch(document, t, tc_content(&document->events), 0);
	else if (!tc_spill_write(spill, spill->size, TC_BYTES(document->events.size)) ||
		 !tc_spill_write(spill, spill->size, tc_content(&document->events)))
		tc_fail_to_write(&t->log, "%s", spill->failure.at);
	document->events.size = 0;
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

static void write_held_events(struct document *document, struct tc_tool *t)
{
	struct tc_spill_reader reader = { .end = document->spill.size };
	struct tc_str bytes;
	size_t size;

	while (tc_ok(t) && !tc_spill_ended(&reader)) {
		const bool has_size = take(document, &reader, sizeof(size), &bytes);

		if (has_size)
			memcpy(&size, bytes.at, sizeof(size));
		if (has_size && take(document, &reader, size, &bytes))
			write_batch(document, t, bytes, document->base);
		else
			tc_fail_to_write(&t->log, "%s", document->spill.failure.at);
	}
	write_batch(document, t, tc_content(&document->events), document->base);
	document->events.size = 0;
	tc_buf_free(&reader.buffer);
}

/* Whole microseconds, so that times which were whole stay so. */
static tc_wide base_of(const struct document *document)
{
	const int64_t part = (document->earliest % MICROSECOND + MICROSECOND) % MICROSECOND;

	return document->needs_base ? (tc_wide)document->earliest - part : 0;
}

void start_document(struct document *document, struct tc_tool *t)
{
	struct tc_buf *const out = &t->out.buf;

	if (document->is_started || !tc_ok(t))
		return;
	document->is_started = true;
	document->base = base_of(document);
	TC_PUT(out, "{\"otherData\":{\"writer\":\"tc-timeline\"},");
	if (document->base) {
		TC_PUT(out, "\"baseTimeNanoseconds\":");
		tc_put_wide(out, document->base, 0);
		tc_put_char(out, ',');
	}
	TC_PUT(out, "\"traceEvents\":[");
	write_held_events(document, t);
}

void finish_document(struct document *document, struct tc_tool *t)
{
	start_document(document, t);
	if (tc_ok(t)) {
		write_batch(document, t, tc_content(&document->events), 0);
		TC_PUT(&t->out.buf, "\n]}\n");
	}
	tc_spill_close(&document->spill);
	tc_buf_free(&document->events);
}

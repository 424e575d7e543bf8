#include "write.h"

#include <inttypes.h>

enum field {
	KIND,
	NAME,
	CAT,
	TID,
	TS,
	DUR,
	CPU_TIME,
	BUCKET,
	OBJECT,
	OBJECT_ID,
	EVENT_TYPE,
	DELTA,
	UNFINISHED,
	SOURCE,
};

const char *const field_names[] = {
	"kind",	  "name",      "cat",	     "tid",   "ts",	    "dur",    "cpu_time", "bucket",
	"object", "object_id", "event_type", "delta", "unfinished", "source", NULL,
};

static void put_name(struct tc_buf *buf, int64_t event)
{
	const struct tc_str name = meaning_of(event)->name;

	if (name.size)
		tc_put(buf, name);
	else
		tc_putf(buf, "\"event_%" PRId64 "\"", event);
}

static void put_cat(struct tc_buf *buf, int64_t type)
{
	if (type == MUTEX)
		TC_PUT(buf, "\"mutex\"");
	else if (type == CONDVAR)
		TC_PUT(buf, "\"condvar\"");
	else if (type == RWLOCK)
		TC_PUT(buf, "\"rwlock\"");
	else
		tc_putf(buf, "\"type_%" PRId64 "\"", type);
}

static void begin_call(struct tc_tool *t, struct tc_str kind, const struct line *line)
{
	struct tc_buf *const buf = tc_begin(t);

	tc_key_json(&t->out, KIND, kind);
	if (tc_key(&t->out, NAME))
		put_name(buf, line->event);
	if (tc_key(&t->out, CAT))
		put_cat(buf, line->type);
	tc_key_int(&t->out, TID, line->tid);
	tc_key_time(&t->out, TS, timestamp_of(line));
}

static void put_object(struct tc_output *out, const struct line *line, uint32_t object)
{
	if (tc_key(out, OBJECT))
		tc_put_padded_string(&out->buf, line->address);
	tc_key_int(out, OBJECT_ID, object + INT64_C(1));
	tc_key_int(out, EVENT_TYPE, line->event);
}

static void end_record(struct tc_tool *t)
{
	tc_key_json(&t->out, SOURCE, tc_file_source(t->in));
	tc_end(t);
}

void write_event(struct tc_tool *t, const struct line *line, uint32_t object, int64_t bucket,
		 int64_t delta)
{
	begin_call(t, TC_STR("\"event\""), line);
	tc_key_int(&t->out, BUCKET, bucket);
	put_object(&t->out, line, object);
	tc_key_int(&t->out, DELTA, delta);
	end_record(t);
}

void write_span(struct tc_tool *t, const struct line *request, uint32_t object,
		const struct interval *interval)
{
	begin_call(t, TC_STR("\"async\""), request);
	tc_key_time(&t->out, DUR, interval->dur);
	tc_key_time(&t->out, CPU_TIME, interval->cpu_time);
	put_object(&t->out, request, object);
	if (interval->unfinished)
		tc_key_json(&t->out, UNFINISHED, TC_STR("true"));
	end_record(t);
}

void write_nop(struct tc_tool *t, const struct line *next, int64_t bucket, int64_t width)
{
	tc_begin(t);
	tc_key_json(&t->out, KIND, TC_STR("\"event\""));
	tc_key_json(&t->out, NAME, TC_STR("\"nop\""));
	tc_key_int(&t->out, TID, next->tid);
	/* Nothing tells what the wall clock read during a stretch of thread time. */
	if (next->wall_time == NO_WALL_TIME)
		tc_key_time(&t->out, TS, bucket * width);
	tc_key_int(&t->out, BUCKET, bucket);
	tc_key_int(&t->out, OBJECT_ID, 0);
	tc_key_int(&t->out, EVENT_TYPE, 0);
	end_record(t);
}

void write_legacy(struct tc_tool *t, const struct line *line, int64_t bucket)
{
	char *to = tc_room(&t->out.buf, line->address.size + 3 * (size_t)TC_NUMBER_SIZE);

	to = TC_PRINT(tc_print_int(to, bucket), " ");
	to = TC_PRINT(tc_print_int(to, line->type), " ");
	to = TC_PRINT(tc_print_padded(to, line->address), " ");
	tc_commit(&t->out.buf, TC_PRINT(tc_print_int(to, line->event), "\n"));
	tc_flush_if_full(t);
}

void write_legacy_nop(struct tc_tool *t, int64_t bucket)
{
	tc_put_int(&t->out.buf, bucket);
	TC_PUT(&t->out.buf, " 0 0 0\n");
	tc_flush_if_full(t);
}

#include "events.h"

#define SECONDS 9 /* the scale of nanoseconds */

/* What all events of one record have. */
struct head {
	struct tc_str name, cat; /* JSON */
	struct place place;
};

static tc_field_set want_all(struct tc_tool *t, const char *const *names)
{
	tc_field_set fields = 0;

	for (; *names; names++)
		fields |= TC_BIT(tc_want(t, *names));
	return fields;
}

void start_events(struct events *e, struct tc_tool *t)
{
	static const char *const shown_elsewhere[] = { "kind", "name",	  "cat",  "ts",	  "dur",
						       "args", "pid",	  "tid",  "host", "source",
						       "rank", "process", "comm", NULL };
	static const char *const nesting[] = { "event_id",    "parent_id", "root_id", "depth",
					       "start_order", "end_order", NULL };

	e->tool = t;
	start_tracks(&e->tracks, t);
	e->name = tc_want(t, "name");
	e->cat = tc_want(t, "cat");
	e->args = tc_want(t, "args");
	e->file = tc_want(t, "file");
	e->count = tc_want(t, "count");
	e->size = tc_want(t, "size");
	e->stack = tc_want(t, "stack");
	e->ph = tc_want(t, "ph");
	e->id = tc_want(t, "id");
	e->marker_phase = tc_want(t, "args.phase");
	e->marker_name = tc_want(t, "args.name");
	e->marker_value = tc_want(t, "args.value");
	e->shown_elsewhere = want_all(t, shown_elsewhere);
	e->nesting = want_all(t, nesting);
}

static void put_as_string(struct tc_buf *out, struct tc_str value)
{
	if (tc_type_of(value) == TC_STRING)
		tc_put(out, value);
	else
		tc_put_string(out, value);
}

/* Leaves the event open for more members. */
static void start_event(struct events *e, char phase, const struct head *head, int64_t ts)
{
	struct tc_buf *const out = &e->document.events;

	TC_PUT(out, ",\n{\"ph\":\"");
	tc_put_char(out, phase);
	TC_PUT(out, "\",\"name\":");
	put_as_string(out, head->name.size ? head->name : TC_STR("(unnamed)"));
	if (head->cat.size) {
		TC_PUT(out, ",\"cat\":");
		put_as_string(out, head->cat);
	}
	TC_PUT(out, ",\"pid\":");
	tc_put_int(out, head->place.pid);
	TC_PUT(out, ",\"tid\":");
	tc_put_int(out, head->place.tid);
	put_ts(&e->document, ts);
}

/* The number of the member of `args` that follows member `n`, or of the first after 0; 0 at the
 * end. */
static uint32_t next_argument(const struct events *e, const struct tc_record *record, uint32_t n)
{
	const struct tc_layout *const layout = record->layout;

	if (!n && !(n = layout->number_of[e->args]))
		return 0;
	while (++n <= layout->count && layout->members[n].depth)
		if (layout->members[n].depth == 1)
			return n;
	return 0;
}

static bool has_argument(const struct events *e, const struct tc_record *record, struct tc_str key)
{
	for (uint32_t n = 0; (n = next_argument(e, record, n));)
		if (tc_equal(key, tc_member_key(record, n)))
			return true;
	return false;
}

/* A field as an argument. `file` takes DFTracer's name for it, which tc-dft-parse knows. */
static void put_field(struct events *e, const struct tc_record *record, uint32_t n)
{
	struct tc_buf *const out = &e->document.events;
	const struct tc_str key = record->layout->members[n].field == e->file ?
					  TC_STR("\"fname\"") :
					  tc_member_key(record, n);

	tc_put(out, has_argument(e, record, key) ? TC_STR(",\"tc_") : TC_STR(",\""));
	tc_put(out, (struct tc_str){ key.at + 1, key.size - 1 });
	tc_put_char(out, ':');
	tc_put(out, tc_value(record, n));
}

/* Ends an event with the record's arguments, and its fields that are not `hidden`. */
static void end_with_arguments(struct events *e, const struct tc_record *record,
			       tc_field_set hidden)
{
	struct tc_buf *const out = &e->document.events;
	const size_t before = out->size;

	TC_PUT(out, ",\"args\":");
	const size_t start = out->size;

	if (tc_type_of(tc_get(record, e->args)) != TC_OBJECT)
		hidden &= ~TC_BIT(e->args);
	for (uint32_t n = 0; (n = next_argument(e, record, n));) {
		tc_put_char(out, ',');
		tc_put(out, tc_member_text(record, n));
	}
	for (uint32_t n = 1; n <= record->layout->count; n++) {
		const struct tc_member *const member = &record->layout->members[n];

		if (!member->depth && !tc_in_set(hidden, member->field) &&
		    tc_type_of(tc_value(record, n)) != TC_NULL)
			put_field(e, record, n);
	}
	if (out->size == start)
		out->size = before;
	else
		tc_enclose(out, start);
	tc_put_char(out, '}');
}

/* Perfetto puts these on tracks of the process, so the thread goes into the arguments. */
static void write_async(struct events *e, const struct tc_record *record, const struct head *head,
			struct tc_interval time)
{
	struct tc_buf *const out = &e->document.events;

	start_event(e, 'b', head, time.start);
	TC_PUT(out, ",\"id\":");
	tc_put_int(out, ++e->asyncs);
	end_with_arguments(e, record,
			   e->shown_elsewhere & ~TC_BIT(e->tracks.tid) & ~TC_BIT(e->tracks.comm));
	start_event(e, 'e', head, time.end);
	TC_PUT(out, ",\"id\":");
	tc_put_int(out, e->asyncs);
	tc_put_char(out, '}');
}

/* Its calls have no place in time, so they become counters, named as DataCrumbs names them. */
static void write_aggregate(struct events *e, const struct tc_record *record,
			    const struct head *head, struct tc_interval time)
{
	struct tc_buf *const out = &e->document.events;
	int64_t number;

	start_event(e, 'C', head, time.start);
	TC_PUT(out, ",\"args\":{\"freq\":");
	tc_put_int(out, tc_to_int(tc_get(record, e->count), &number) ? number : 1);
	TC_PUT(out, ",\"time\":");
	tc_put_wide(out, tc_length(time), SECONDS);
	if (tc_to_int(tc_get(record, e->size), &number)) {
		TC_PUT(out, ",\"size_sum\":");
		tc_put_int(out, number);
	}
	TC_PUT(out, "}}");
}

/* Perfetto refuses a counter's argument that is no number. False if none is one. */
static bool write_counter(struct events *e, const struct tc_record *record, const struct head *head,
			  int64_t ts)
{
	struct tc_buf *const out = &e->document.events;
	const size_t before = out->size;

	start_event(e, 'C', head, ts);
	/* This tells apart a process's counters of one name. */
	if (tc_has(record, e->id)) {
		TC_PUT(out, ",\"id\":");
		put_as_string(out, tc_get(record, e->id));
	}
	TC_PUT(out, ",\"args\":");
	const size_t start = out->size;

	for (uint32_t n = 0; (n = next_argument(e, record, n));) {
		if (tc_type_of(tc_value(record, n)) != TC_NUMBER)
			continue;
		tc_put_char(out, ',');
		tc_put(out, tc_member_text(record, n));
	}
	if (out->size == start) {
		out->size = before;
		return false;
	}
	tc_enclose(out, start);
	tc_put_char(out, '}');
	return true;
}

static bool is_counter_marker(const struct events *e, const struct tc_record *record)
{
	return TC_IS(tc_get(record, e->marker_phase), "\"C\"") && tc_has(record, e->marker_name) &&
	       tc_type_of(tc_get(record, e->marker_value)) == TC_NUMBER;
}

static void write_instant(struct events *e, const struct tc_record *record, struct head *head,
			  int64_t ts)
{
	struct tc_buf *const out = &e->document.events;
	struct tc_str stack = tc_get(record, e->stack), frame;

	if (TC_IS(tc_get(record, e->ph), "\"C\"") && write_counter(e, record, head, ts))
		return;
	if (is_counter_marker(e, record)) {
		head->name = tc_get(record, e->marker_name);
		start_event(e, 'C', head, ts);
		TC_PUT(out, ",\"args\":{\"value\":");
		tc_put(out, tc_get(record, e->marker_value));
		TC_PUT(out, "}}");
		return;
	}
	/* A sample is named for the function that was running. */
	if (!head->name.size && tc_type_of(stack) == TC_ARRAY)
		while (tc_next_item(&stack, &frame))
			head->name = frame;
	start_event(e, 'i', head, ts);
	TC_PUT(out, ",\"s\":\"t\"");
	end_with_arguments(e, record, e->shown_elsewhere & ~TC_BIT(TC_DUR));
}

void write_record(struct events *e, const struct tc_record *record, struct tc_interval time)
{
	struct tc_buf *const out = &e->document.events;
	const enum tc_kind kind = tc_kind_of(record);
	struct head head = { tc_get(record, e->name), tc_get(record, e->cat),
			     place_record(&e->tracks, record, out) };

	if (kind == TC_SPAN) {
		start_event(e, 'X', &head, time.start);
		TC_PUT(out, ",\"dur\":");
		tc_put_time(out, tc_length(time));
		end_with_arguments(e, record, e->shown_elsewhere | e->nesting);
	} else if (kind == TC_ASYNC) {
		write_async(e, record, &head, time);
	} else if (kind == TC_AGGREGATE) {
		write_aggregate(e, record, &head, time);
	} else {
		write_instant(e, record, &head, time.start);
	}
	pass_on_if_full(&e->document, e->tool);
}

void finish_events(struct events *e)
{
	finish_document(&e->document, e->tool);
	free_tracks(&e->tracks);
}

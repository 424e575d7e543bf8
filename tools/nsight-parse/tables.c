#include "tables.h"

#include "names.h"

#include <inttypes.h>

enum field { KIND, NAME, CAT, PID, TID, TS, DUR, SOURCE, DEVICE, STREAM, MODEL, SIZE, ARGS };

const char *const field_names[] = { "kind",   "name",	"cat",	  "pid",   "tid",  "ts",   "dur",
				    "source", "device", "stream", "model", "size", "args", NULL };

/* Every table is selected in this order. Those of the host go on differently after OWNER. */
enum column { START, END, OWNER, CORRELATION, DEVICE_ID, STREAM_ID, DETAIL, MOST_COLUMNS = 10 };
enum { CALL_NAME = CORRELATION + 1 };
enum { RANGE_TYPE = OWNER + 1, RANGE_NAME, RANGE_TEXT };
#define OF_DEVICE "start end ?globalPid ?correlationId deviceId streamId"

enum nvtx_type {
	MARK = 34,
	PUSH_POP = 59,
	START_END = 60,
	IMPORTED_MARK = 65,
	IMPORTED_PUSH_POP = 70,
	IMPORTED_START_END = 71,
};

#define ABSENT INT64_MIN /* a value that is no integer */
#define ID_BITS 24
#define ID_MASK ((1 << ID_BITS) - 1)

struct reader {
	struct tc_tool *tool;
	struct names names;
	int64_t epoch, open_ranges;

	const struct table *table;
	sqlite3_stmt *rows;
	int64_t values[MOST_COLUMNS];
};

/* What a table makes of its row, beside the columns that all have. */
struct event {
	struct tc_str name; /* JSON */
	enum { SPAN, ASYNC, INSTANT, NO_EVENT } kind;
	int64_t correlation, size;
};

struct table {
	const char *name, *columns;
	const char *cat; /* JSON */
	void (*describe)(struct reader *r, struct event *event);
	bool is_of_device;
};

static void describe_kernel(struct reader *r, struct event *event)
{
	event->name = name_from_id(&r->names, r->values[DETAIL], AS_KERNEL);
}

/* By default nsys records a graph's launch as a whole, and none of its kernels. */
static void describe_graph(struct reader *r, struct event *event)
{
	event->name = name_from_text(&r->names, TC_STR("CUDA graph"), AS_KERNEL);
}

static void describe_copy(struct reader *r, struct event *event)
{
	const int64_t *const details = r->values + DETAIL;

	event->size = details[0];
	event->name = name_of_copy(&r->names, details[1], details[2], details[3]);
}

static void describe_set(struct reader *r, struct event *event)
{
	event->size = r->values[DETAIL];
	event->name = name_of_set(&r->names, r->values[DETAIL + 1]);
}

static void describe_call(struct reader *r, struct event *event)
{
	event->name = name_from_id(&r->names, r->values[CALL_NAME], AS_CALL);
}

static void describe_range(struct reader *r, struct event *event)
{
	const int64_t type = r->values[RANGE_TYPE], id = r->values[RANGE_NAME];
	const struct tc_str text = text_at(r->rows, RANGE_TEXT);

	/* The other types give names to domains, categories and threads. */
	event->kind = type == PUSH_POP || type == IMPORTED_PUSH_POP   ? SPAN :
		      type == START_END || type == IMPORTED_START_END ? ASYNC :
		      type == MARK || type == IMPORTED_MARK	      ? INSTANT :
									NO_EVENT;
	if ((event->kind == SPAN || event->kind == ASYNC) && r->values[END] == ABSENT) {
		event->kind = INSTANT;
		r->open_ranges++;
	}
	event->correlation = ABSENT;
	event->name = text.size || id == ABSENT ? name_from_text(&r->names, text, AS_RANGE) :
						  name_from_id(&r->names, id, AS_RANGE);
}

static const struct table tables[] = {
	{ "NVTX_EVENTS", "start end globalTid eventType ?textId ?text", "\"user_annotation\"",
	  describe_range, false },
	{ "CUPTI_ACTIVITY_KIND_RUNTIME", "start end globalTid ?correlationId nameId",
	  "\"cuda_runtime\"", describe_call, false },
	{ "CUPTI_ACTIVITY_KIND_KERNEL", OF_DEVICE " demangledName", "\"kernel\"", describe_kernel,
	  true },
	{ "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", OF_DEVICE, "\"kernel\"", describe_graph, true },
	{ "CUPTI_ACTIVITY_KIND_MEMCPY", OF_DEVICE " bytes copyKind ?srcKind ?dstKind",
	  "\"gpu_memcpy\"", describe_copy, true },
	{ "CUPTI_ACTIVITY_KIND_MEMSET", OF_DEVICE " bytes ?memKind", "\"gpu_memset\"", describe_set,
	  true },
};

static void put_stream(struct reader *r, int64_t pid)
{
	struct tc_output *const out = &r->tool->out;
	const int64_t device = r->values[DEVICE_ID], stream = r->values[STREAM_ID];

	if (tc_key(out, TID)) {
		TC_PUT(&out->buf, "\"GPU ");
		tc_put_int(&out->buf, device);
		TC_PUT(&out->buf, " stream ");
		tc_put_int(&out->buf, stream);
		tc_put_char(&out->buf, '"');
	}
	tc_key_int(out, DEVICE, device);
	tc_key_int(out, STREAM, stream);
	tc_key_json(out, MODEL, model_of(&r->names, pid, device));
}

static void write_event(struct reader *r, const struct event *event, int64_t ts, int64_t dur)
{
	struct tc_output *const out = &r->tool->out;
	const int64_t owner = r->values[OWNER];
	const int64_t pid = (int64_t)((uint64_t)owner >> ID_BITS & ID_MASK);
	const int64_t tid = r->table->is_of_device ? r->values[STREAM_ID] : owner & ID_MASK;

	tc_note_event(pid, tid, event->name, (uint64_t)dur, ts + dur);
	tc_begin(r->tool);
	if (event->kind != SPAN)
		tc_key_string(out, KIND, event->kind == ASYNC ? TC_STR("async") : TC_STR("event"));
	tc_key_json(out, NAME, event->name);
	tc_key_json(out, CAT, tc_str_of(r->table->cat));
	if (owner != ABSENT)
		tc_key_int(out, PID, pid);
	if (r->table->is_of_device)
		put_stream(r, pid);
	else if (owner != ABSENT)
		tc_key_int(out, TID, tid);
	tc_key_time(out, TS, ts);
	if (event->kind != INSTANT)
		tc_key_time(out, DUR, dur);
	tc_key_json(out, SOURCE, tc_file_source(r->tool->in));
	if (event->size != ABSENT)
		tc_key_int(out, SIZE, event->size);
	if (event->correlation != ABSENT && tc_key(out, ARGS)) {
		TC_PUT(&out->buf, "{\"correlation\":");
		tc_put_int(&out->buf, event->correlation);
		tc_put_char(&out->buf, '}');
	}
	tc_end(r->tool);
}

/* Gives what is wrong with the row, or NULL. */
static const char *convert_row(struct reader *r)
{
	struct event event = { .correlation = r->values[CORRELATION], .size = ABSENT };

	r->table->describe(r, &event);
	if (event.kind == NO_EVENT)
		return NULL;
	const int64_t start = r->values[START],
		      end = r->values[event.kind == INSTANT ? START : END];
	int64_t ts, end_ts, dur;

	if (start == ABSENT || end == ABSENT)
		return "a time is missing";
	if (end < start)
		return "it ends before it starts";
	if (__builtin_add_overflow(r->epoch, start, &ts) ||
	    __builtin_add_overflow(r->epoch, end, &end_ts) ||
	    __builtin_sub_overflow(end, start, &dur))
		return "a time is out of range";
	if (!event.name.size)
		return "its name is not in StringIds";
	if (r->table->is_of_device &&
	    (r->values[DEVICE_ID] == ABSENT || r->values[STREAM_ID] == ABSENT))
		return "its device or stream is missing";
	write_event(r, &event, ts, dur);
	tc_mark_understood(r->tool->in);
	return NULL;
}

static int64_t integer_at(sqlite3_stmt *row, int column)
{
	sqlite3_value *const value = sqlite3_column_value(row, column);

	return sqlite3_value_type(value) == SQLITE_INTEGER ? sqlite3_value_int64(value) : ABSENT;
}

/* False if the export has no such table. */
static bool write_table(struct reader *r, struct database *d, const struct table *table)
{
	r->table = table;
	r->rows = select_from(d, table->name, table->columns, "");
	if (!r->rows)
		return false;
	const int columns = sqlite3_column_count(r->rows);

	for (int64_t number = 1; next_row(d, r->rows); number++) {
		for (int i = 0; i < columns; i++)
			r->values[i] = integer_at(r->rows, i);
		const char *const fault = convert_row(r);

		if (fault)
			tc_skip(r->tool, "row %" PRId64 " of %s: %s", number, table->name, fault);
	}
	sqlite3_finalize(r->rows);
	return true;
}

static int64_t read_epoch(struct database *d)
{
	sqlite3_stmt *const row =
		select_from(d, "TARGET_INFO_SESSION_START_TIME", "?utcEpochNs", "");
	const int64_t epoch = next_row(d, row) ? sqlite3_column_int64(row, 0) : 0;

	sqlite3_finalize(row);
	return epoch;
}

void write_tables(struct database *d)
{
	struct reader r = { .tool = d->tool, .epoch = read_epoch(d) };
	bool has_events = false;

	open_names(&r.names, d);
	for (size_t i = 0; i < TC_COUNT(tables); i++)
		has_events |= write_table(&r, d, &tables[i]);
	if (!has_events)
		tc_tell(&d->tool->log, tc_in_file(d->tool->in, TC_FAILURE), "%s",
			r.names.lookup ?
				"the export has no CUDA or NVTX events: record with nsys profile --trace cuda,nvtx" :
				"it is a SQLite database, but no export of Nsight Systems");
	if (r.open_ranges)
		tc_warn_of_file(d->tool,
				"NVTX ranges that never ended are written as instants: %" PRId64,
				r.open_ranges);
	close_names(&r.names);
}

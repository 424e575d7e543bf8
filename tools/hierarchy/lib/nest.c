#include "nest.h"

#include "walk.h"

#include <errno.h>
#include <inttypes.h>

void tc_nest_init(struct tc_nest *nest, struct tc_tool *t, const struct tc_nest_settings *settings)
{
	*nest = (struct tc_nest){ .tool = t, .settings = *settings };
	tc_threads_want(&nest->threads, &t->scanner);
	tc_store_init(&nest->store, t, &nest->threads, (size_t)settings->memory);
	nest->part_field = settings->apart ? tc_want(t, "part") : 0;
	nest->depth = tc_want(t, "depth");
	nest->start_order = tc_want(t, "start_order");
	nest->end_order = tc_want(t, "end_order");
	nest->stream = tc_want(t, "stream");
	nest->hinting = TC_BIT(nest->depth) | TC_BIT(nest->start_order) | TC_BIT(nest->end_order) |
			TC_BIT(nest->stream) | TC_BIT(TC_KIND);
}

/* Gives `fallback` unless the field is a whole number, 0 or more. */
static int32_t count_or(const struct tc_record *record, tc_field field, int32_t fallback)
{
	int64_t count;

	return tc_has(record, field) && tc_to_int(tc_get(record, field), &count) && count >= 0 ?
		       (int32_t)TC_MIN(count, INT32_MAX) :
		       fallback;
}

/* Activities on a GPU's stream may overlap, but none is another's parent. */
static void read_hints(const struct tc_nest *nest, const struct tc_record *record,
		       struct tc_hints *hints, struct tc_lane *lane)
{
	const bool is_on_stream = tc_has(record, nest->stream);

	hints->depth = is_on_stream ? 0 : count_or(record, nest->depth, TC_NO_DEPTH);
	hints->start_order = (uint32_t)count_or(record, nest->start_order, 0);
	hints->end_order = (uint32_t)count_or(record, nest->end_order, 0);
	lane->keeps_depths |= is_on_stream || tc_has(record, TC_KIND);
}

static uint32_t source_of(struct tc_nest *nest, const struct tc_record *record)
{
	const struct tc_str source = tc_get(record, nest->threads.fields[TC_SOURCE]);

	if (!nest->sources.count ||
	    !tc_equal_padded(source, tc_interned(&nest->sources, nest->source)))
		nest->source = tc_intern(&nest->sources, source);
	return nest->source;
}

struct tc_origin tc_origin_of(struct tc_nest *nest, const struct tc_record *record)
{
	return (struct tc_origin){ tc_thread_of(&nest->threads, record), source_of(nest, record) };
}

void tc_nest_add(struct tc_nest *nest, const struct tc_record *record, struct tc_origin origin,
		 struct tc_interval time)
{
	struct tc_span *const span = tc_store_begin(&nest->store);

	*span = (struct tc_span){ .thread = origin.thread,
				  .start = time.start,
				  .end = time.end,
				  .hints.depth = TC_NO_DEPTH,
				  .source = origin.source };
	TC_GROW(nest->store.lanes, nest->store.lane_capacity, origin.thread + (size_t)1);
	struct tc_lane *const lane = &nest->store.lanes[origin.thread];

	if (record->layout->fields & nest->hinting)
		read_hints(nest, record, &span->hints, lane);
	tc_lane_see(lane, time.start, time.end);
	tc_store_end(&nest->store);
}

static void start_row(struct tc_nest *nest, const char *kind, uint64_t count)
{
	tc_putf(&nest->listing, "{\"kind\":\"%s\"", kind);
	if (nest->part.size)
		tc_put_key(&nest->listing, "part");
	tc_put(&nest->listing, tc_content(&nest->part));
	tc_putf(&nest->listing, ",\"count\":%" PRIu64, count);
}

static void list_name(struct tc_buf *rows, const char *key, struct tc_str json)
{
	const char *const quote = tc_type_of(json) == TC_STRING ? "" : "\"";

	if (json.size)
		tc_putf(rows, ",\"%s\":%s%.*s%s", key, quote, (int)json.size, json.at, quote);
}

static void list_time(struct tc_buf *rows, const char *key, int64_t ns)
{
	tc_put_key(rows, key);
	tc_put_time(rows, ns);
}

static void list_part(struct tc_nest *nest)
{
	struct tc_buf *const rows = &nest->listing;

	start_row(nest, "part", nest->records);
	TC_PUT(rows, "}\n");
	for (uint32_t i = 0; i < nest->threads.keys.count; i++) {
		const struct tc_lane *const lane = &nest->store.lanes[i];

		start_row(nest, "thread", lane->count);
		list_name(rows, "host", tc_thread_value(&nest->threads, i, TC_HOST));
		list_name(rows, "pid", tc_thread_value(&nest->threads, i, TC_PID));
		list_name(rows, "tid", tc_thread_value(&nest->threads, i, TC_TID));
		list_time(rows, "start", lane->first_start);
		list_time(rows, "end", lane->last_end);
		list_time(rows, "first_end", lane->first_end);
		TC_PUT(rows, "}\n");
	}
}

static void warn_of_crossings(struct tc_nest *nest)
{
	const char *const part = nest->part.size ? tc_terminated(&nest->part) : NULL;
	uint64_t spans = 0;

	for (uint32_t i = 0; i < nest->threads.keys.count; i++)
		spans += nest->store.lanes[i].count;
	tc_tell(&nest->tool->log,
		(struct tc_message){ TC_WARNING, "crossings", .part = part,
				     .count = nest->crossings },
		"%" PRIu64 " of %" PRIu64
		" spans cross the end of another on their thread; each went where its midpoint lies",
		nest->crossings, spans);
}

void tc_nest_visit(struct tc_nest *nest, uint32_t hand)
{
	nest->crossings = tc_nest_walk(nest, hand);
	nest->settings.end_part(nest->settings.context);
}

static void end_part(struct tc_nest *nest)
{
	if (!nest->records || !tc_ok(nest->tool) || !tc_store_finish(&nest->store))
		return;
	if (nest->settings.walk)
		nest->settings.walk(nest->settings.walker);
	else
		tc_nest_visit(nest, 0);
	if (nest->crossings)
		warn_of_crossings(nest);
	if (nest->settings.threads)
		list_part(nest);
}

void tc_nest_start_part(struct tc_nest *nest, struct tc_str part)
{
	end_part(nest);
	tc_store_clear(&nest->store);
	tc_threads_free(&nest->threads);
	nest->records = nest->part.size = 0;
	tc_put(&nest->part, part);
}

void tc_nest_finish(struct tc_nest *nest)
{
	const char *const path = nest->settings.threads;
	struct tc_replacement file;

	end_part(nest);
	if (path && tc_ok(nest->tool) &&
	    (!tc_replacement_open(&file, path) ||
	     !tc_replacement_finish(&file, tc_write_all(file.fd, tc_content(&nest->listing)))))
		tc_fail_to_write(&nest->tool->log, "%s: %s", path, strerror(errno));
}

void tc_nest_free(struct tc_nest *nest)
{
	tc_store_free(&nest->store);
	tc_threads_free(&nest->threads);
	tc_intern_free(&nest->sources);
	tc_buf_free(&nest->part);
	tc_buf_free(&nest->listing);
}

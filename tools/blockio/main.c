/* tc-blockio: pairs block-layer events into requests. Holds those that are under way. */
#include "pairing.h"

#include <inttypes.h>

#define SECTOR_BYTES 512

enum step { INSERT, ISSUE, REQUEUE, COMPLETE, NO_STEP };

/* The events of one host and source. */
struct trace {
	struct tc_intern devices;
	struct requests requests;
};

struct blockio {
	struct tc_tool tool;
	bool quiet;
	tc_field name, host, source, comm, process, pid, tid, body;
	tc_field dev, rwbs, sector, sectors, error, task_comm;

	TC_MAP(struct trace) traces; /* by the JSON members host and source */
	struct tc_buf key;
	uint64_t records, issues, sound, unpaired, backwards, damaged, stray_errors;
};

static void put_member(struct tc_buf *buf, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		tc_put(buf, key);
		tc_put(buf, value);
	}
}

/* The record's trace. Leaves the JSON members host and source in `key`. */
static struct trace *trace_of(struct blockio *b, const struct tc_record *record)
{
	b->key.size = 0;
	put_member(&b->key, TC_STR(",\"host\":"), tc_get(record, b->host));
	put_member(&b->key, TC_STR(",\"source\":"), tc_get(record, b->source));
	return TC_MAP_AT(&b->traces, tc_content(&b->key));
}

static void forget(struct blockio *b, struct trace *trace)
{
	b->unpaired += count_issued(&trace->requests);
	tc_intern_free(&trace->devices);
	free_requests(&trace->requests);
	*trace = (struct trace){ 0 };
}

static void write_request(struct blockio *b, const struct tc_record *record,
			  const struct block_event *event, const struct request *request)
{
	static const struct {
		const char *name, *op;
	} names[] = { [READ] = { "read", "read" },     [WRITE] = { "write", "write" },
		      [APPEND] = { "write", "write" }, [DISCARD] = { "discard", "other" },
		      [FLUSH] = { "flush", "sync" },   [OTHER] = { "other", "other" } };
	const enum operation operation = event->place.operation;
	struct tc_buf *const out = tc_begin(&b->tool);

	TC_PUT(out, ",\"kind\":\"async\",\"name\":\"");
	tc_put(out, tc_str_of(names[operation].name));
	TC_PUT(out, "\",\"cat\":\"block\",\"ts\":");
	tc_put_time(out, request->issued);
	TC_PUT(out, ",\"dur\":");
	tc_put_wide(out, (tc_wide)event->ts - request->issued, 3);
	if (request->queued != UNKNOWN && request->queued <= request->issued) {
		TC_PUT(out, ",\"queue_time\":");
		tc_put_wide(out, (tc_wide)request->issued - request->queued, 3);
	}
	tc_put(out, tc_content(&request->origin));
	TC_PUT(out, ",\"op\":\"");
	tc_put(out, tc_str_of(names[operation].op));
	tc_put_char(out, '"');
	if (request->done) {
		TC_PUT(out, ",\"size\":");
		tc_put_wide(out, (tc_wide)request->done * SECTOR_BYTES, 0);
	}
	put_member(out, TC_STR(",\"dev\":"), tc_get(record, b->dev));
	if (operation != FLUSH) {
		TC_PUT(out, ",\"sector\":");
		tc_put_wide(out, request->sector, 0);
	}
	put_member(out, TC_STR(",\"rwbs\":"), tc_get(record, b->rwbs));
	if (request->error) {
		TC_PUT(out, ",\"error\":");
		tc_put_int(out, request->error);
	}
	tc_put(out, tc_content(&b->key));
	tc_end(&b->tool);
}

/* Block events do not say who asked, so the task of a request's first event is the best guess. */
static void note_origin(const struct blockio *b, const struct tc_record *record,
			struct request *request)
{
	const tc_field comm = tc_has(record, b->task_comm) ? b->task_comm : b->comm;

	if (request->origin.size)
		return;
	put_member(&request->origin, TC_STR(",\"comm\":"), tc_get(record, comm));
	put_member(&request->origin, TC_STR(",\"process\":"), tc_get(record, b->process));
	put_member(&request->origin, TC_STR(",\"pid\":"), tc_get(record, b->pid));
	put_member(&request->origin, TC_STR(",\"tid\":"), tc_get(record, b->tid));
}

static void complete(struct blockio *b, const struct tc_record *record, struct trace *trace,
		     const struct block_event *event)
{
	const struct request *const request = complete_request(&trace->requests, event);

	if (!request)
		b->unpaired++;
	else if (request->remaining)
		return;
	else if (event->ts < request->issued)
		b->backwards++;
	else
		write_request(b, record, event, request);
}

/* A flush's sector is 2^64 - 1, which some print as -1, and jq 1.6 rounds up. */
static bool need_sectors(struct blockio *b, const struct tc_record *record, tc_field field,
			 uint64_t *sectors)
{
	tc_wide number;

	if (!tc_parse_wide(tc_unquoted(tc_get(record, field)), 0, &number) ||
	    number < (field == b->sector ? -1 : 0))
		return tc_reject_field(&b->tool, record, field, "a number of sectors");
	*sectors = (uint64_t)TC_MIN(number, UINT64_MAX);
	return true;
}

/* An event with a body but not these fields was damaged in the trace, and is as good as lost. */
static bool read_fields(struct blockio *b, const struct tc_record *record, struct trace *trace,
			struct block_event *event)
{
	const tc_field needed[] = { b->dev, b->rwbs, b->sector, b->sectors };

	for (size_t i = 0; i < TC_COUNT(needed); i++) {
		if (tc_has(record, needed[i]))
			continue;
		if (!tc_has(record, b->body))
			return tc_reject_field(&b->tool, record, needed[i], "there");
		b->damaged++;
		forget(b, trace);
		return false;
	}
	event->place.device = tc_intern(&trace->devices, tc_get(record, b->dev));
	if (tc_has(record, b->error) && !tc_need_int(&b->tool, record, b->error, &event->error))
		return false;
	return tc_need_time(&b->tool, record, TC_TS, &event->ts) &&
	       need_sectors(b, record, b->sector, &event->place.sector) &&
	       need_sectors(b, record, b->sectors, &event->sectors);
}

static enum step step_of(struct tc_str name)
{
	return TC_IS(name, "block_rq_issue")	? ISSUE :
	       TC_IS(name, "block_rq_complete") ? COMPLETE :
	       TC_IS(name, "block_rq_insert")	? INSERT :
	       TC_IS(name, "block_rq_requeue")	? REQUEUE :
						  NO_STEP;
}

static void read_event(struct blockio *b, const struct tc_record *record)
{
	const struct tc_str name = tc_unquoted(tc_get(record, b->name));
	const enum step step = step_of(name);
	struct block_event event = { 0 };

	if (TC_IS(name, "lost"))
		forget(b, trace_of(b, record));
	if (step == NO_STEP)
		return;
	struct trace *const trace = trace_of(b, record);

	b->issues += step == ISSUE;
	if (!read_fields(b, record, trace, &event))
		return;
	b->sound++;
	set_operation(&event, tc_unquoted(tc_get(record, b->rwbs)));
	/* A journal write completes a second time with no length, after its flush. */
	if (!event.sectors && event.place.operation != FLUSH) {
		b->stray_errors +=
			step == COMPLETE && event.error && event.place.operation == WRITE;
		return;
	}
	if (step == INSERT)
		note_origin(b, record, insert_request(&trace->requests, &event));
	else if (step == ISSUE)
		note_origin(b, record, issue_request(&trace->requests, &event));
	else if (step == REQUEUE)
		requeue_request(&trace->requests, &event);
	else
		complete(b, record, trace, &event);
}

static void want_fields(struct blockio *b)
{
	struct tc_tool *const t = &b->tool;

	b->name = tc_want(t, "name");
	b->host = tc_want(t, "host");
	b->source = tc_want(t, "source");
	b->comm = tc_want(t, "comm");
	b->process = tc_want(t, "process");
	b->pid = tc_want(t, "pid");
	b->tid = tc_want(t, "tid");
	b->body = tc_want(t, "body");
	b->dev = tc_want(t, "args.dev");
	b->rwbs = tc_want(t, "args.rwbs");
	b->sector = tc_want(t, "args.sector");
	b->sectors = tc_want(t, "args.nr_sector");
	b->error = tc_want(t, "args.error");
	b->task_comm = tc_want(t, "args.comm");
}

static void run(struct blockio *b)
{
	struct tc_tool *const t = &b->tool;
	struct tc_record record;

	want_fields(b);
	for (; tc_next(t, &record); b->records++) {
		const enum tc_kind kind = tc_kind_of(&record);

		if (kind == TC_EVENT)
			read_event(b, &record);
		else if (kind == TC_UNKNOWN_KIND)
			tc_emit(t, &record);
	}
	TC_MAP_FOR (trace, &b->traces)
		forget(b, trace);
	if (b->records && !b->issues && !b->quiet)
		tc_warn(t, "no block_rq_issue events; trace them, and parse without --only spans");
	if (b->damaged && !b->sound)
		tc_fail(t, "no block event has the fields dev, rwbs, sector and nr_sector");
	if (b->damaged)
		tc_warn(t, "block events that lack fields, and count as losses: %" PRIu64,
			b->damaged);
	if (b->unpaired)
		tc_warn(t, "requests left out because only one end is in the trace: %" PRIu64,
			b->unpaired);
	if (b->stray_errors)
		tc_warn(t,
			"writes of no length that failed, as fsync's do, and give no record: %" PRIu64,
			b->stray_errors);
	if (b->backwards)
		tc_warn(t, "requests left out because time goes backwards: %" PRIu64, b->backwards);
}

int main(int argc, char **argv)
{
	struct blockio b = { 0 };
	const struct tc_option options[] = {
		{ "quiet", 'q', TC_FLAG, &b.quiet, NULL,
		  "do not warn if the events needed were not traced" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-blockio",
		.about =
			"Pairs the block-layer events of an ftrace or Perfetto trace into one record for\n"
			"each request, with its time in the queue and on the device.",
		.example = "tc-ftrace-parse trace.txt | tc-blockio | tc-groupby --keys dev,op",
		.options = options,
	};

	if (tc_open(&b.tool, &spec, argc, argv))
		run(&b);
	TC_MAP_FREE(&b.traces);
	tc_buf_free(&b.key);
	return tc_close(&b.tool);
}

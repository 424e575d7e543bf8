/*
 * tc-timeline: records as a Chrome trace. Of spans that start together, Perfetto takes the first
 * for the outer one, so tc-hierarchy puts the spans in order.
 */
#include "events.h"
#include "memory/lib/spill.h"
#include "sorter.h"

#include <inttypes.h>

struct timeline {
	struct tc_tool tool;
	struct events events;
	tc_field event_id, self_time;
	struct tc_edge from, to;
	int64_t earliest;
	uint64_t timed, untimed;
	struct sorter sorter;
	struct tc_buf held; /* records that wait for the earliest time, until they go to `spill` */
	struct tc_spill spill;
};

static tc_wide time_of(const struct timeline *tl, const struct tc_edge *edge)
{
	return (tc_wide)edge->ns + (edge->is_relative ? tl->earliest : 0);
}

static bool is_relative(const struct timeline *tl)
{
	return tl->from.is_relative || tl->to.is_relative;
}

static bool read_time(struct tc_tool *t, const struct tc_record *record, struct tc_interval *time)
{
	const enum tc_kind kind = tc_kind_of(record);

	if (kind == TC_SPAN || kind == TC_ASYNC || (kind == TC_AGGREGATE && tc_has(record, TC_DUR)))
		return tc_need_interval(t, record, &time->start, &time->end);
	const bool is_read = tc_need_time(t, record, TC_TS, &time->start);

	time->end = time->start;
	return is_read;
}

/* An aggregate's `dur` is a sum, and says nothing of when its calls ended. */
static bool is_early(const struct timeline *tl, const struct tc_record *record,
		     struct tc_interval time)
{
	return (tc_kind_of(record) == TC_AGGREGATE ? time.start : time.end) <
	       time_of(tl, &tl->from);
}

/* The earliest time can only fall, so what is late stays so. */
static bool is_late(const struct timeline *tl, struct tc_interval time)
{
	return time.start > time_of(tl, &tl->to);
}

static void spill_held(struct timeline *tl)
{
	if (!tc_spill_write(&tl->spill, tl->spill.size, tc_content(&tl->held)))
		tc_fail_to_write(&tl->tool.log, "%s", tl->spill.failure.at);
	tl->held.size = 0;
}

static void hold(struct timeline *tl, const struct tc_record *record)
{
	tc_put(&tl->held, record->text);
	tc_put_char(&tl->held, '\n');
	if (tl->held.size >= TC_FLUSH_SIZE)
		spill_held(tl);
}

static bool is_shown(const struct timeline *tl, const struct tc_record *record,
		     struct tc_interval time)
{
	return !is_late(tl, time) && !is_early(tl, record, time);
}

/* tc-hierarchy writes a parent before its children, and tc-selftime after them. */
static bool needs_sorting(const struct timeline *tl, const struct tc_record *record)
{
	return tc_kind_of(record) == TC_SPAN &&
	       (is_relative(tl) || !tc_has(record, tl->event_id) || tc_has(record, tl->self_time));
}

/* For when the window is known. */
static void take_record(struct timeline *tl, const struct tc_record *record,
			struct tc_interval time)
{
	if (needs_sorting(tl, record)) {
		if (is_shown(tl, record, time))
			note_time(&tl->events.document, time.start);
		sorter_add(&tl->sorter, record);
	} else if (is_shown(tl, record, time)) {
		write_record(&tl->events, record, time);
	}
}

static void read_input(struct timeline *tl)
{
	struct tc_record record;
	struct tc_interval time = { 0 };

	while (tc_next(&tl->tool, &record)) {
		if (!tc_has(&record, TC_TS)) {
			tl->untimed++;
			continue;
		}
		if (!read_time(&tl->tool, &record, &time))
			return;
		tl->timed++;
		tl->earliest = TC_MIN(tl->earliest, time.start);
		if (is_late(tl, time) || (!tl->from.is_relative && is_early(tl, &record, time)))
			continue;
		if (is_relative(tl))
			hold(tl, &record);
		else
			take_record(tl, &record, time);
	}
	if (tl->held.size)
		spill_held(tl);
}

static void take_held(struct timeline *tl)
{
	struct tc_record record;
	struct tc_interval time = { 0 };

	read_from_descriptor(&tl->tool, tl->spill.fd);
	while (tc_next(&tl->tool, &record) && read_time(&tl->tool, &record, &time))
		take_record(tl, &record, time);
}

static void write_sorted(struct timeline *tl)
{
	struct tc_record record;
	struct tc_interval time = { 0 };

	while (tc_next(&tl->tool, &record) && read_time(&tl->tool, &record, &time)) {
		start_document(&tl->events.document, &tl->tool);
		if (is_shown(tl, &record, time))
			write_record(&tl->events, &record, time);
	}
}

static void report_omissions(struct timeline *tl)
{
	struct tc_tool *const t = &tl->tool;

	if (tl->untimed && !tl->timed)
		tc_fail(t, "no record has a \"ts\", so none has a place on a timeline");
	else if (tl->untimed)
		tc_warn(t, "records without a \"ts\", which were left out: %" PRIu64, tl->untimed);
	if (tl->timed && !tl->events.document.has_times)
		tc_warn(t,
			"nothing touches the window; the earliest record is at %.6fs, and a time with + counts from there",
			(double)tl->earliest / 1e9);
}

static void run(struct timeline *tl)
{
	struct tc_tool *const t = &tl->tool;

	if (tl->from.is_relative == tl->to.is_relative && tl->from.ns > tl->to.ns) {
		tc_misuse(t, "--from is later than --to");
		return;
	}
	start_events(&tl->events, t);
	tl->sorter.tool = t;
	tl->event_id = tc_want(t, "event_id");
	tl->self_time = tc_want(t, "self_time");
	read_input(tl);
	if (tl->spill.is_open && tc_ok(t))
		take_held(tl);
	if (sorter_read_back(&tl->sorter))
		write_sorted(tl);
	sorter_close(&tl->sorter);
	report_omissions(tl);
	finish_events(&tl->events);
}

int main(int argc, char **argv)
{
	struct timeline tl = { .from.ns = INT64_MIN, .to.ns = INT64_MAX, .earliest = INT64_MAX };
	const struct tc_option options[] = {
		{ "from", 0, TC_EDGE, &tl.from, "TIME",
		  "the window's start; with +, since the earliest record" },
		{ "to", 0, TC_EDGE, &tl.to, "TIME", "its end, likewise" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-timeline",
		.role = TC_WRITER,
		.about =
			"Writes records as a Chrome trace, for Perfetto's UI. It waits for the end of\n"
			"the input.",
		.example = "tc-dft-parse job/ | tc-timeline --from +10s --to +12s -o slice.json",
		.options = options,
	};

	if (tc_open(&tl.tool, &spec, argc, argv))
		run(&tl);
	tc_spill_close(&tl.spill);
	tc_buf_free(&tl.held);
	return tc_close(&tl.tool);
}

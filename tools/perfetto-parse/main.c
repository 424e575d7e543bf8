/* tc-perfetto-parse: binary Perfetto traces as records. Sorts each file whole, within --memory. */
#include "kernel.h"

#define DEFAULT_KERNEL 404 /* as Perfetto assumes */
#define DEFAULT_PAGE_SIZE 4096

enum { ONLY_EVENTS, ONLY_SPANS, EVERYTHING };

static void replay(struct trace *trace)
{
	struct tc_sorter *const sorter = &trace->sorter;
	int64_t ts = 0;

	settle_tasks(&trace->tasks);
	settle_tracks(&trace->tracks, &trace->tasks);
	if (trace->keeps_old_events || trace->tracing_start == INT64_MAX)
		trace->tracing_start = 0;
	for (tc_sorter_sort(sorter); tc_sorter_peek(sorter); tc_sorter_pop(sorter)) {
		struct tc_str item = sorter->item;
		const enum item_type type = (enum item_type)take_varint(&item);

		ts = sorter->key;
		if (type == TRACK_EVENT)
			replay_track_event(trace, ts, item);
		else if (type == FRAME)
			replay_frame(trace, ts, item);
		else if (type == SAMPLE)
			replay_sample(trace, ts, item);
		else
			replay_kernel_item(trace, type, ts, item);
		trace->notices.counts[MISTYPED] += trace->is_malformed;
		trace->is_malformed = false;
	}
	end_track_events(trace, ts);
	abandon_slices(trace);
	end_frames(trace, ts);
}

static void free_trace(struct trace *trace)
{
	struct tc_buf *const buffers[] = { &trace->item, &trace->args, &trace->body };

	for (size_t i = 0; i < TC_COUNT(buffers); i++)
		tc_buf_free(buffers[i]);
	tc_intern_free(&trace->texts);
	tc_intern_free(&trace->expected_frames);
	tc_scanner_free(&trace->json);
	free_clocks(&trace->clocks);
	free_sequences(&trace->sequences);
	free_tracks(&trace->tracks);
	free_generic_events(&trace->generic_events);
	free_tasks(&trace->tasks);
	free_notices(&trace->notices);
	free_stacks(&trace->begins);
	free_stacks(&trace->frames);
	tc_sorter_clear(&trace->sorter);
	tc_sorter_clear(&trace->waiting);
	tc_free(trace->pairs.slots);
	tc_free(trace->cpus);
}

/* `trace` has only the settings. */
static void parse_file(struct trace trace)
{
	trace.kernel_version = DEFAULT_KERNEL;
	trace.page_size = DEFAULT_PAGE_SIZE;
	trace.tracing_start = INT64_MAX;
	trace.sorter = trace.waiting =
		(struct tc_sorter){ .tool = trace.tool, .budget = trace.memory };
	tc_intern(&trace.texts, TC_STR(""));
	start_clocks(&trace.clocks);
	read_file(&trace);
	add_waiting_items(&trace);
	if (tc_ok(trace.tool))
		replay(&trace);
	if (tc_ok(trace.tool))
		tell_notices(trace.tool, &trace.notices, trace.has_events);
	free_trace(&trace);
}

int main(int argc, char **argv)
{
	int32_t only = EVERYTHING;
	int64_t memory = INT64_C(512) << 20;
	const struct tc_option options[] = {
		{ "only", 0, TC_CHOICE, &only, "events|spans",
		  "write only events and samples, or only intervals" },
		{ "memory", 'm', TC_SIZE, &memory, "SIZE",
		  "beyond this, sort in TMPDIR (default 512M)" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-perfetto-parse",
		.about =
			"Reads binary Perfetto traces: kernel events, slices, counters, frames and stack\n"
			"samples, in the order of time. It waits for the end of each file.",
		.example =
			"tc-perfetto-parse app.pftrace | tc-sched | tc-groupby --keys process,name",
		.options = options,
		.fields = output_fields,
	};
	struct kernel_events events = { 0 };
	struct tc_tool t;

	if (tc_open_parser(&t, &spec, argc, argv)) {
		list_kernel_events(&events);
		while (tc_next_file(&t))
			parse_file((struct trace){ .tool = &t,
						   .events = &events,
						   .memory = (size_t)memory,
						   .wants_events = only != ONLY_SPANS,
						   .wants_spans = only != ONLY_EVENTS });
	}
	free_kernel_events(&events);
	return tc_close_parser(&t);
}

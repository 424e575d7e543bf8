/*
 * tc-gpu: joins GPU work to the operators that launched it, and says why a device was idle.
 * Any order within a trace file; holds one file's spans, on disk beyond --memory.
 */
#include "memory/lib/ceiling.h"
#include "read.h"
#include "table/lib/quantity.h"
#include "table/lib/seen.h"

#include <inttypes.h>

struct gpu {
	struct tc_tool tool;
	struct trace trace;
	struct reader reader;
	bool states, all, quiet, only_fields;
	int64_t memory;
	struct tc_list patterns;
};

static void finish_trace(void *context)
{
	struct gpu *const g = context;
	struct trace *const trace = &g->trace;

	if (trace->devices.keys.count && tc_ok(&g->tool)) {
		order_steps(trace);
		follow_host(trace);
		join_activities(trace, g->all || !g->states);
		if (g->all || g->states)
			write_states(trace);
	}
	trace_clear(trace);
}

static void warn_of_doubts(struct tc_tool *t, const struct doubts *doubts)
{
	struct tc_buf time = { 0 };

	if (doubts->without_launch)
		tc_warn(t,
			"%" PRIu64 " of %" PRIu64
			" GPU activities have no launch in the trace, so their operators and the idle time before them are unknown",
			doubts->without_launch, doubts->activities);
	if (doubts->lost_kernels)
		tc_warn(t,
			"launches whose kernels are not in the trace: %" PRIu64
			"; the GPU may have been busy when it seems idle",
			doubts->lost_kernels);
	if (doubts->long_queues) {
		tc_put_human_time(&time, doubts->long_queue_time);
		tc_warn(t,
			"long gaps before work that was queued already: %" PRIu64
			", %s in all; kernels may be missing, or another process may share the GPU",
			doubts->long_queues, tc_terminated(&time));
	}
	tc_buf_free(&time);
}

static void run(struct gpu *g)
{
	struct tc_tool *const t = &g->tool;
	struct tc_record record;
	bool had_input = false;

	for (; tc_next(t, &record); had_input = true) {
		read_record(&g->reader, &record, finish_trace, g);
		if (g->all ? !is_activity(&record) : tc_kind_of(&record) == TC_UNKNOWN_KIND)
			tc_emit(t, &record);
	}
	finish_trace(g);
	if (g->quiet)
		return;
	if (g->trace.doubts.without_time)
		tc_warn(t, "GPU activities that were not timed, and are in no state: %" PRIu64,
			g->trace.doubts.without_time);
	/* With --all, the other doubts show in the states and in tc-analyse's summary. */
	if (g->all)
		return;
	if (had_input && !g->trace.doubts.activities)
		tc_warn(t,
			"no GPU work: record with ProfilerActivity.CUDA, and keep the fields of --list-fields");
	warn_of_doubts(t, &g->trace.doubts);
}

int main(int argc, char **argv)
{
	struct gpu g = { .reader.trace = &g.trace, .memory = INT64_C(512) << 20 };
	const struct tc_option options[] = {
		{ "states", 0, TC_FLAG, &g.states, NULL,
		  "write each device's time, cut into states" },
		{ "all", 0, TC_FLAG, &g.all, NULL,
		  "write the activities, the states and every other record" },
		{ "communication", 0, TC_REPEATED, &g.patterns, "PATTERN",
		  "kernels whose names match also communicate" },
		{ "memory", 'm', TC_SIZE, &g.memory, "SIZE",
		  "spill to TMPDIR beyond this (default 512M)" },
		{ "quiet", 'q', TC_FLAG, &g.quiet, NULL, "do not warn of what the trace lacks" },
		{ "list-fields", 0, TC_FLAG, &g.only_fields, NULL,
		  "name the fields that it reads, and stop" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-gpu",
		.about =
			"Joins each GPU kernel and copy in a trace of PyTorch's profiler to the operator that\n"
			"launched it, or says what each device did and why it was idle. It writes these\n"
			"when a trace file ends.",
		.example =
			"tc-dft-parse trace.json | tc-gpu --states | tc-groupby --keys name,cause",
		.options = options,
	};

	if (tc_open(&g.tool, &spec, argc, argv) && tc_heed_ceiling(&g.tool)) {
		trace_init(&g.trace, &g.tool, (size_t)g.memory);
		reader_open(&g.reader, &g.patterns);
		if (g.only_fields && tc_ok(&g.tool))
			tc_list_fields(&g.tool, TC_BIT(FIRST_REPLACED) - TC_BIT(TC_TS));
		else
			run(&g);
	}
	reader_close(&g.reader);
	trace_clear(&g.trace);
	return tc_close(&g.tool);
}

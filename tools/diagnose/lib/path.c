#include "path.h"

#include "gpu_results.h"
#include "launches.h"
#include "phases.h"

#include <math.h>

#define MOST_ITEMS 5
#define LEAST_ITEM 0.01 /* of the run */

static struct tc_row *add_piece(struct tc_rows *path, struct tc_row row, const char *state)
{
	const char *const rank = row.process ? row.process->rank : NULL;

	row = tc_with_text(row, "state", state);
	return tc_add_copy(path, rank ? tc_with_json(row, "rank", tc_id_as_json(rank)) : row);
}

static struct tc_rows walked_path(struct tc_job *job)
{
	return tc_evidence(job, "path");
}

struct tc_rows tc_counted_runs(struct tc_job *job)
{
	return job->has_wall_times ? (struct tc_rows){ 0 } : tc_evidence(job, "counted-run");
}

static struct tc_rows counted_path(struct tc_job *job)
{
	return tc_counted_runs(job).count ? tc_evidence(job, "counted-path") :
					    (struct tc_rows){ 0 };
}

static struct tc_rows gpu_path(struct tc_job *job)
{
	static const struct {
		const char *gpu_state, *state, *name;
	} pieces[] = {
		{ "compute", "gpu", "kernels" },
		{ "memory", "gpu", "copies" },
		{ "queued", "gpu", "gaps between queued kernels" },
		{ "communication", "communication", "collectives" },
		{ "data-loader", "computing", "the data loader" },
		{ "warm-up", "computing", "warm-up" },
		{ "host", "computing", "the host" },
		{ "sync", "computing", "the host, after a synchronisation" },
		{ "unknown", "unknown", "an idle GPU" },
	};
	const struct tc_rows states = tc_last_device(job)->members;
	struct tc_rows path = { 0 };

	for (size_t i = 0; i < TC_COUNT(pieces) && tc_is_gpu_job(job); i++) {
		const struct tc_row sum = tc_in_gpu_state(states, pieces[i].gpu_state);
		const struct tc_row piece = { .count = sum.count,
					      .time = sum.time,
					      .process = sum.process };

		if (sum.time > 0)
			add_piece(&path, tc_with_text(piece, "name", pieces[i].name),
				  pieces[i].state);
	}
	return path;
}

static struct tc_rows phased_path(struct tc_job *job)
{
	struct tc_rows path = { 0 };

	TC_FOR_EACH (part, tc_phases(job)->path)
		if (part->time > 0)
			add_piece(&path, *part, tc_text(part, "state"));
	return path;
}

static const struct tc_process *last_process(const struct tc_job *job)
{
	const struct tc_process *last = NULL;

	TC_FOR_EACH (row, tc_ranked(job->processes))
		if (!last || row->process->end > last->end)
			last = row->process;
	return last;
}

/* For folders that keep no path. The times of several threads are scaled to fit the run. */
static struct tc_rows last_functions(struct tc_job *job)
{
	const struct tc_process *const last = last_process(job);
	struct tc_rows path = { 0 };

	if (!last)
		return path;
	const struct tc_rows calls =
		tc_evidence_of(job, job->has_evidence ? "function" : "layer", last);
	const struct tc_rows transfers = tc_group_names(tc_evidence(job, "io"));
	const double length = fmax(tc_trace_length(job), tc_longest(last->threads)->time);
	const double traced = tc_sum(calls).time;

	TC_FOR_EACH (call, calls) {
		const char *const name = call->name ? tc_real_name(call, "name") : NULL;
		const char *const state = tc_waits(job, call)		    ? "unknown" :
					  name && tc_named(transfers, name) ? "io" :
									      "computing";

		if (call->time > 0)
			add_piece(&path,
				  tc_with_text(*call, "name", name ? name : tc_text(call, "cat")),
				  state)
				->time *= fmin(length / traced, 1);
	}
	if (path.count && traced < length)
		add_piece(&path, (struct tc_row){ .time = length - traced }, "computing");
	return path;
}

struct tc_rows tc_path(struct tc_job *job)
{
	/* The first that gives any rows holds. */
	static struct tc_rows (*const sources[])(struct tc_job * job) = {
		walked_path, counted_path, gpu_path, phased_path, last_functions,
	};

	for (size_t i = 0; i < TC_COUNT(sources) && !job->critical_path.count; i++)
		job->critical_path = sources[i](job);
	return job->critical_path;
}

bool tc_path_has_calls(struct tc_job *job)
{
	return walked_path(job).count || counted_path(job).count ||
	       (tc_phases(job)->lead && !gpu_path(job).count);
}

struct tc_rows tc_path_strip(struct tc_job *job)
{
	return walked_path(job).count || gpu_path(job).count ? tc_evidence(job, "path-strip") :
							       tc_phase_strip(job, TC_STRIP_STEPS);
}

static bool is_work(const struct tc_row *row)
{
	return !tc_is(tc_text(row, "cat"), "tracer");
}

struct tc_rows tc_path_work(struct tc_job *job)
{
	return tc_pick(tc_path(job), is_work);
}

double tc_tracer_cost(struct tc_job *job)
{
	return tc_sum(tc_having(tc_path(job), "cat", "tracer")).time;
}

double tc_run_length(struct tc_job *job)
{
	if (job->run_length <= 0)
		job->run_length =
			tc_path(job).count ? tc_sum(tc_path_work(job)).time : tc_trace_length(job);
	return job->run_length;
}

double tc_path_gain(struct tc_job *job, struct tc_rows rows)
{
	const struct tc_rows replays = tc_having(tc_evidence(job, "lead"), "lead", "state");
	double gain = 0;

	TC_FOR_EACH (state, tc_group(tc_pick(rows, is_work), "state")) {
		const struct tc_rows replay = tc_having(replays, "state", state->name);

		gain += replay.count ? fmin(state->time, tc_total(replay, "gain")) : state->time;
	}
	return gain;
}

const char *tc_tracer_note(struct tc_job *job)
{
	return tc_phrase(
		"The tracer itself took about %s, %s of the traced run. That is left out of these times, and of the gains.",
		tc_as_time(tc_tracer_cost(job)),
		tc_as_percent(tc_tracer_cost(job) / tc_sum(tc_path(job)).time));
}

const char *tc_path_item_name(const struct tc_row *row)
{
	const char *const command = tc_text(row, "command");

	if (!row->name || row->name == command)
		return command ? command : tc_phrase("time outside the traced calls");
	return command ? tc_phrase("%s in %s", row->name, command) : row->name;
}

static struct tc_rows launch_pieces(const struct tc_series *series)
{
	struct tc_rows pieces = { 0 };

	TC_FOR_EACH (part, series->mean_parts) {
		const struct tc_texts slices = tc_items(part, "stack");
		const char *const slice =
			slices.count ? slices.at[slices.count - 1] : "outside the slices";

		add_piece(&pieces,
			  tc_with_text((struct tc_row){ .time = part->time }, "name", slice),
			  part->name);
	}
	return pieces;
}

struct tc_rows tc_path_items(struct tc_job *job)
{
	const struct tc_series_list series = tc_launch_series(job);
	struct tc_index items = { 0 };

	TC_FOR_EACH (row, series.count ? launch_pieces(series.at[0]) : tc_path_work(job))
		if (row->time > 0)
			tc_file(&items, tc_path_item_name(row), tc_text(row, "state"), row);
	return tc_ranked(items.sums);
}

struct tc_rows tc_largest_items(struct tc_rows items)
{
	const double least = LEAST_ITEM * tc_sum(items).time;
	size_t count = 1;

	while (count < TC_MIN(items.count, MOST_ITEMS) && items.at[count]->time >= least)
		count++;
	return tc_first(items, count);
}

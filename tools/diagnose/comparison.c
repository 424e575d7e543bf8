/* Brings launches, GPUs, paths and functions into the one form that regression.c judges. */
#include "comparison.h"

#include "gpu.h"
#include "launch.h"

#include <math.h>

#define USUAL_SPREAD 0.75 /* the baseline's launches up to this quantile are usual */

const char *how_it_grew(const struct tc_change *change)
{
	const struct tc_row old = change->before, now = change->after;

	if (old.time <= 0)
		return "new";
	/* Whichever grew by the larger factor. */
	return old.time * now.count * now.count > now.time * old.count * old.count ? "more calls" :
										     "slower calls";
}

/* The item stands for `source`, which is its one member. */
static struct tc_row *add_item(struct tc_rows *items, const struct tc_row *source, const char *name,
			       const char *state)
{
	struct tc_row *const item = tc_add_copy(items, tc_with_text(*source, "state", state));

	item->name = name;
	item->members = (struct tc_rows){ 0 };
	TC_APPEND(&item->members, source);
	return item;
}

static void add_comparison(struct comparisons *all, struct comparison c)
{
	if (c.before.length > 0 && c.after.length > 0)
		TC_APPEND(all, memcpy(tc_lasting(1, sizeof(c)), &c, sizeof(c)));
}

/* Launches */

static struct side launch_side(const struct tc_series *series)
{
	struct side side = { series->mean, .series = series };

	TC_FOR_EACH (part, series->mean_parts) {
		const size_t depth = slices_of(part).count;
		const char *const slice = depth ? slices_of(part).at[depth - 1] : NULL;
		const char *const family = tc_slice_family(slice);

		add_item(&side.items, part,
			 slice ? tc_phrase("%s time in %s", tc_as_name(part->name),
					   family == tc_family_of(slice) ? slice : family) :
				 tc_phrase("%s time outside the slices", tc_as_name(part->name)),
			 part->name)
			->count = 0;
	}
	return side;
}

static double launch_time_at(const struct tc_series *series, double quantile)
{
	struct tc_rows times = { 0 };

	TC_FOR_EACH (launch, series->launches)
		tc_add_copy(&times, (struct tc_row){ .time = launch->time });
	return tc_quantile(times, quantile);
}

/* The baseline's traces may have been recorded over, so the command reads the results. */
static const char *launch_table(const char *folder, const char *where, const char *key)
{
	return tc_phrase(
		"tc-where --quiet %s %s | tc-groupby --keys of,launch,%s --values time --stats sum | tc-table",
		tc_shell_word(where), result_word(folder, TC_EVIDENCE), key);
}

static void place_in_launch(struct diagnosis *d, struct finding *finding, const struct cause *cause)
{
	const struct tc_series *const series = cause->series;
	const struct item *const item =
		cause->changes.count ?
			item_with(series, cause->changes.at[0]->after.longest->members.at[0],
				  least_item(d, series)) :
			NULL;
	const char *const where =
		tc_phrase("%s and %s", where_series(series),
			  item ? tc_phrase("(kind == \"launch\" or %s)", where_item(item)) :
				 "kind == \"launch-part\"");
	const char *const key = item ? "kind" : "name";

	finding->command = tc_phrase("%s && %s", launch_table(d->baseline->folder, where, key),
				     launch_table(d->shown_as, where, key));
	if (item)
		blame_item(finding, item);
	else
		name_series(finding, series);
}

/* One slow launch among many may be chance, so the median must have grown, beyond what is usual. */
static void compare_series(struct diagnosis *d, struct comparisons *all,
			   const struct tc_series *old, const struct tc_series *now)
{
	const bool is_mean = now->launches.count > 1 || old->launches.count > 1;
	const double median = launch_time_at(now, 0.5);

	add_comparison(all, (struct comparison){
				    tc_phrase("%s %s", is_mean ? "On average, the" : "The",
					      tc_series_label(now)),
				    launch_side(old), launch_side(now), .width = 1, .repeats = 1,
				    .clock = { old->mean,
					       .name = is_mean ? "the baseline's mean launch" :
								 "the baseline's launch",
					       .run = now->mean },
				    .may_be_chance = median - launch_time_at(old, 0.5) <
							     least_item(d, old) ||
						     median <= launch_time_at(old, USUAL_SPREAD),
				    .place = place_in_launch });
}

/* GPUs */

/* A collective mostly waits, and work outside the steps was launched before the trace. */
static void add_operators(struct tc_rows *items, struct tc_job *job, bool by_step, double time,
			  double units)
{
	struct tc_rows rows = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "gpu-operator"))
		if (!tc_is(tc_text(row, "cat"), "collective") && row->time > 0 &&
		    (!by_step || tc_json(row, "step").size))
			TC_APPEND(&rows, row);
	const double all = tc_sum(rows).time;

	TC_FOR_EACH (row, rows) {
		struct tc_row *const item = add_item(items, row, tc_real_name(row, "name"), "gpu");

		item->time *= time / all;
		item->count /= units;
	}
}

/*
 * One step, or the whole window, on the device that the others wait for. The host's own calls are
 * no items, as any of them may wait for the device. Gaps in the trace are left out.
 */
static struct side gpu_side(struct tc_job *job, bool by_step, double units)
{
	const struct tc_rows last = tc_last_device(job)->members;
	const double gaps =
		tc_doubtful_gaps(job) + tc_in_gpu_state(tc_gpus(job)->states, "unknown").time;
	struct side side = { .length = (by_step ? tc_sum(tc_evidence(job, "gpu-step")).time :
						  tc_gpus(job)->window - gaps) /
				       units };
	const double known = tc_sum(last).time - gaps / (double)tc_gpus(job)->devices.count;
	const double scale = known > 0 ? side.length / known : 0;
	double work = 0;

	TC_FOR_EACH (state, tc_gpu_states(last)) {
		const struct tc_row piece = tc_with_text(
			(struct tc_row){ .time = scale * state->time }, "cause", state->name);

		if (tc_matches(state->name, "compute memory"))
			work += piece.time;
		else if (!tc_matches(state->name, "queued unknown"))
			add_item(&side.items, tc_copy(piece), describe_state(state->name),
				 tc_phrase("gpu %s", state->name));
	}
	add_operators(&side.items, job, by_step, work, units);
	return side;
}

static void place_in_state(struct diagnosis *d, struct finding *finding, const char *state)
{
	const struct tc_row sum = tc_in_gpu_state(tc_evidence(d->job, "gpu-cause"), state);
	const char *const because = tc_longest(tc_gpu_families(sum.members, "because"))->name;

	add_text(finding, "name", because);
	add_text(finding, "cause", state);
	claim_state(finding, state, finding->cost);
	finding->advice = tc_is(state, "communication") ? advice_on_collective(d->job, because) :
							  advice_on_idleness(d->job, sum);
	finding->command = gpu_command(d->job, true, where_state(state),
				       because ? "because" : "name", "--sort dur_sum --limit 20");
}

static void place_on_gpu(struct diagnosis *d, struct finding *finding, const struct cause *cause)
{
	const struct tc_change *const change = cause->changes.count ? cause->changes.at[0] : NULL;
	const char *const table = "--sort dur_sum --limit 20";

	if (!change) {
		finding->command = gpu_command(d->job, true, "has dur", "name", table);
		return;
	}
	if (tc_text(&change->after, "cause")) {
		place_in_state(d, finding, tc_text(&change->after, "cause"));
		return;
	}
	const bool is_one = cause->changes.count == 1;
	const char *const field =
		tc_is(tc_text(&change->after, "cat"), "operator") ? "operator" : "name";
	const char *const where =
		is_one ? where_like(field, change->name) : "work != \"communication\"";
	const char *const key = is_one ? "name" : field;

	add_text(finding, "name", change->name);
	add_text(finding, "cause", is_one ? how_it_grew(change) : "compute");
	finding->advice =
		"See whether the same kernels run. Look at the batch size, shapes and dtypes, at autocast and TF32, at fusions that were lost, at the versions of the framework and its libraries, and for a GPU that is throttled or shared.";
	finding->command = gpu_command(d->job, false, where, key, table);
	if (change->before.time > 0)
		finding->command =
			tc_phrase("%s && %s", gpu_command(d->baseline, false, where, key, table),
				  finding->command);
}

/* A profile may have any number of steps and devices, so one of each is compared. */
static void compare_gpus(struct diagnosis *d, struct comparisons *all)
{
	const struct tc_gpus *const old = tc_gpus(d->baseline), *const now = tc_gpus(d->job);
	const bool by_step = old->steps > 0 && now->steps > 0;
	const double units = by_step ? now->steps : (double)now->devices.count;
	const struct side before =
		gpu_side(d->baseline, by_step, by_step ? old->steps : (double)old->devices.count);

	add_comparison(
		all, (struct comparison){
			     by_step ? "A step on the GPU" : "The run on the GPU", before,
			     gpu_side(d->job, by_step, units), .width = 1, .repeats = units,
			     .clock = { before.length * units, .name = "the baseline's GPU time" },
			     .call = "kernel", .place = place_on_gpu });
}

/* Paths and functions */

/* Other rules count a function's time in all threads; this claims the share of it that is new. */
static void claim_functions(struct diagnosis *d, struct finding *finding, const struct cause *cause)
{
	const struct tc_rows spans = tc_spans(d->job, TC_FUNCTIONS);
	struct tc_index functions = { 0 };

	TC_FOR_EACH (row, spans)
		tc_file(&functions, tc_family_of(row->name), NULL, row);
	TC_FOR_EACH (change, cause->changes) {
		const struct tc_row *const function =
			tc_find(&functions, tc_family_of(tc_text(&change->after, "name")), NULL);

		if (function->name)
			tc_add_copy(&finding->functions, *function)->time *=
				change->growth / change->after.time;
	}
}

static void place_in_calls(struct diagnosis *d, struct finding *finding, const struct cause *cause)
{
	const struct tc_change *const change = cause->changes.count ? cause->changes.at[0] : NULL;
	const char *const name = change ? tc_text(&change->after, "name") : NULL;
	const char *const command = change ? tc_text(&change->after, "command") : NULL;
	const bool is_function = name && name != command;

	if (change) {
		add_text(finding, "name",
			 is_function && command ? name :
			 name || command	? change->name :
						  NULL);
		add_text(finding, "cause", how_it_grew(change));
		claim_functions(d, finding, cause);
	}
	if (d->job->processes.count != d->baseline->processes.count)
		add_detail(finding, tc_phrase("The number of processes went from %s to %s.",
					      tc_as_count((double)d->baseline->processes.count),
					      tc_as_count((double)d->job->processes.count)));
	if (is_function)
		finding->command = tc_phrase(
			"tc-where %s %s %s | tc-table --fields name,count,self_time_sum,self_time_mean",
			tc_shell_word(tc_phrase("has self_time_sum and %s",
						where_like("name", command ? name : change->name))),
			result_word(d->baseline->folder, TC_FUNCTIONS),
			result_word(d->shown_as, TC_FUNCTIONS));
	else
		finding->command =
			tc_phrase("tc-report --format text %s %s",
				  tc_path_word(d->baseline->folder), tc_path_word(d->shown_as));
}

static void compare_paths(struct diagnosis *d, struct comparisons *all)
{
	const bool is_slowed = tc_tracer_cost(d->job) + tc_tracer_cost(d->baseline) > 0;
	const struct side before = { tc_run_length(d->baseline),
				     .items = tc_path_items(d->baseline) };

	add_comparison(all, (struct comparison){
				    is_slowed ? "Less the tracer's cost, the run" : "The run",
				    before,
				    { tc_run_length(d->job), .items = tc_path_items(d->job) },
				    .width = 1,
				    .repeats = 1,
				    .clock = { before.length, .name = "the baseline's wall time" },
				    .call = "call",
				    .place = place_in_calls });
}

static struct side function_side(struct tc_job *job, bool has_wall_time)
{
	const struct tc_rows functions = tc_spans(job, TC_FUNCTIONS);
	struct side side = { .length = has_wall_time ? tc_trace_length(job) :
						       tc_sum(functions).time };

	TC_FOR_EACH (row, functions)
		add_item(&side.items, row, row->name, tc_waits(job, row) ? "unknown" : NULL);
	return side;
}

/* Without both paths, the items are the self times of all threads. */
static void compare_functions(struct diagnosis *d, struct comparisons *all)
{
	const bool has_wall_time = tc_trace_length(d->baseline) > 0 && tc_trace_length(d->job) > 0;
	const struct side before = function_side(d->baseline, has_wall_time),
			  after = function_side(d->job, has_wall_time);

	if (tc_sum(before.items).time > 0 && tc_sum(after.items).time > 0)
		add_comparison(all,
			       (struct comparison){
				       has_wall_time ? "The run" : "All the traced calls", before,
				       after, .width = fmax(d->job->wall / after.length, 1),
				       .repeats = 1,
				       .clock = { d->baseline->wall,
						  .name = tc_phrase("the baseline's %s",
								    d->baseline->wall_name) },
				       .call = "call", .place = place_in_calls });
}

struct comparisons find_comparisons(struct diagnosis *d)
{
	const struct tc_series_list old = tc_launch_series(d->baseline),
				    now = tc_launch_series(d->job);
	struct comparisons all = { 0 };

	TC_FOR_EACH (series, now)
		TC_FOR_EACH (earlier, old)
			if (earlier->key == series->key)
				compare_series(d, &all, earlier, series);
	if (old.count || now.count)
		return all;
	if (tc_is_gpu_job(d->job) && tc_is_gpu_job(d->baseline))
		compare_gpus(d, &all);
	else if (tc_path_has_calls(d->job) && tc_path_has_calls(d->baseline))
		compare_paths(d, &all);
	else
		compare_functions(d, &all);
	return all;
}

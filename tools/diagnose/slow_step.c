/* slow-step: one epoch or iteration lasts far longer than the others, or all do from one on. */
#include "slow_step.h"

#include <math.h>

/* Most steps must be within this factor of the median, or they are not the same work again. */
#define ALIKE 2
/* Compiling is blamed from this share of the excess on, as many of its calls have other names. */
#define COMPILING 0.2
/* A fast start sets the norm if it lasts for a tenth of the steps, kept within these bounds. */
#define FEWEST_EARLY 3
#define MOST_EARLY 100

static double least_ratio = 1.3;

double first_step(const struct tc_row *row)
{
	return tc_number(row, "index");
}

double last_step(const struct tc_row *row)
{
	return first_step(row) + fmax(tc_number(row, "steps"), 1) - 1;
}

/* Threads may differ in speed, so a step's pace is its time over its own threads' median step. */
static struct tc_rows in_order(struct tc_rows rows)
{
	struct tc_rows steps = { 0 };

	TC_FOR_EACH (row, tc_ordered_by(rows, "index"))
		if (tc_number(row, "usual") > 0 && row->count > 0)
			tc_add_copy(&steps, *row)->weight = row->time / tc_number(row, "usual");
	return steps;
}

/* Finds the next run of slow steps. It spans a normal step if more than two slow ones follow. */
bool next_run(const struct loop *s, struct run *run, double norm)
{
	size_t i = run->end;

	while (i < s->steps.count && s->steps.at[i]->weight < least_ratio * norm)
		i++;
	*run = (struct run){ i, i };
	for (int64_t score = 0, best = 0; i < s->steps.count && score >= 0; i++) {
		score += s->steps.at[i]->weight >= least_ratio * norm ? 1 : -2;
		run->end = score > best ? i + 1 : run->end;
		best = TC_MAX(best, score);
	}
	return run->first < run->end;
}

/*
 * The pace of a normal step, or 0 if the steps differ too much. It is the median, unless the steps
 * start faster and then stay slow for long: then it is the pace at the start. A short fast start
 * does not count, since prefetched input gives one.
 */
double find_norm(const struct loop *s)
{
	const size_t early = TC_MIN(TC_MAX(s->steps.count / 10, FEWEST_EARLY), MOST_EARLY);
	const double start = tc_quantile(tc_first(s->steps, 2 * early - 1), 0.5);
	const double median = tc_quantile(s->steps, 0.5);
	size_t alike = 0;

	for (struct run run = { 0 }; start < median && next_run(s, &run, start);)
		if (run.first >= early && run.end - run.first >= early)
			return start;
	TC_FOR_EACH (step, s->steps)
		alike += step->weight <= median * ALIKE && step->weight * ALIKE >= median;
	return 2 * alike > s->steps.count ? median : 0;
}

/* Compares each function's time in the slow steps with its mean in the normal ones. */
static void blame(struct diagnosis *d, const struct loop *s, struct tc_row slow, double first,
		  double last, struct finding *finding)
{
	struct tc_index steps = { 0 }, normal = { 0 }, within = { 0 };
	struct tc_rows excess = { 0 };

	TC_FOR_EACH (step, s->steps)
		if (step->weight < least_ratio * s->norm)
			tc_file(&steps, tc_text(step, "index"), tc_text(step, "steps"), step);
	TC_FOR_EACH (row, s->functions) {
		if (first_step(row) >= first && last_step(row) <= last)
			tc_file(&within, row->name, NULL, row);
		else if (tc_find(&steps, tc_text(row, "index"), tc_text(row, "steps"))->count > 0)
			tc_file(&normal, row->name, NULL, row);
	}
	const double scale = slow.count / fmax(tc_sum(steps.sums).count, 1);

	TC_FOR_EACH (function, within.sums) {
		struct tc_row *const more = tc_add_copy(&excess, *function);

		more->time -= scale * tc_find(&normal, function->name, NULL)->time;
		if (more->time > 0 && !tc_waits(d->job, more))
			TC_APPEND(&finding->functions, more);
	}
	const struct tc_row *const because = tc_longest(excess);
	const struct tc_row *const work = tc_longest(finding->functions);
	const double time = tc_sum(because->members).time;

	if (because->time <= 0)
		return;
	finding->because = because->name;
	add_text(finding, "because", tc_real_name(because, "name"));
	add_detail(finding, tc_phrase("%s takes %s of %s, against the usual %s.",
				      tc_as_name(tc_real_name(because, "name")),
				      tc_as_time(time / slow.count), first < last ? "each" : "it",
				      tc_as_time((time - because->time) / slow.count)));
	if (work->name && work != because)
		add_detail(finding,
			   tc_phrase("That is waiting; of the work, %s grows most, by %s in all.",
				     tc_as_name(tc_real_name(work, "name")),
				     tc_as_time(work->time)));
}

static const char *advice_for(double first, double last, const struct finding *finding)
{
	if (first == 0)
		return "A slow start is warm-up: cold caches, compiling or lazy set-up. Stage or prefetch the data beforehand, and leave the start out of benchmarks.";
	if (tc_sum(tc_pick(finding->functions, is_compiling)).time >= COMPILING * finding->cost)
		return "It compiles again after the start, as a JIT does for each new shape or type of its input. Pad the input to a few fixed shapes; JAX_LOG_COMPILES=1 or TORCH_LOGS=recompiles says what changed.";
	if (first < last)
		return "See what changed at the first of them: the input, a cache or memory that filled up, a throttled CPU, or another job on the node or the file system.";
	return "See what else happened then: a checkpoint, an evaluation, larger input, or another job on the node or the file system.";
}

static void report(struct diagnosis *d, const struct loop *s, struct run run)
{
	struct tc_rows steps = { 0 };
	double first = INFINITY, last = 0;

	for (size_t i = run.first; i < TC_MIN(run.end, s->steps.count); i++) {
		TC_APPEND(&steps, s->steps.at[i]);
		first = fmin(first, first_step(s->steps.at[i]));
		last = fmax(last, last_step(s->steps.at[i]));
	}
	const struct tc_row slow = tc_sum(steps);
	const double time = tc_total(steps, "time"), usual = s->norm * tc_total(steps, "usual");
	const double threads = round(slow.count / (last - first + 1));
	struct finding *const finding =
		add_finding(d, time - usual, s->clock, even_gain(d, time - usual, s->clock));

	if (!finding)
		return;
	add_text(finding, "name", s->name);
	add_id(finding, "index", tc_phrase("%.0f", first));
	add_id(finding, "last_index", tc_phrase("%.0f", last));
	finding->headline = tc_phrase(
		"%s %s%s, %.1f times the usual %s.",
		first < last ? tc_phrase("Steps %.0f to %.0f of %s last", first, last,
					 tc_as_name(s->name)) :
			       tc_phrase("Step %.0f of %s lasts", first, tc_as_name(s->name)),
		tc_as_time(time / slow.count),
		threads > 1  ? tc_phrase(" on average over %s", tc_counted(threads, "thread")) :
		first < last ? " on average" :
			       "",
		time / usual, tc_as_time(usual / slow.count));
	if (strchr(s->name, '#'))
		add_detail(finding,
			   "Steps are counted from 0, whatever the numbers in their names.");
	blame(d, s, slow, first, last, finding);
	finding->advice = advice_for(first, last, finding);
	finding->command = summary_command(
		d->job, tc_phrase("%s and %s", where_like("name", s->name), where_thread(&slow)),
		"ts,name", "dur",
		first < last ? tc_phrase("--limit %.0f", first + 20) :
		first < 30   ? "--limit 40" :
			       "--sort dur_sum --limit 20");
}

/* The host runs ahead of a GPU, so its steps say nothing of a process that drives one. */
static bool drives_gpu(const struct tc_row *row)
{
	return row->process && row->process->drives_gpu;
}

/* Android's frames are judged by their deadlines, however they compare with each other. */
static bool are_frames(struct diagnosis *d, const struct tc_row *steps)
{
	return steps->process && tc_evidence_of(d->job, "frame", steps->process).count &&
	       (tc_is(tc_text(steps, "tid"), steps->process->pid) ||
		tc_matches(steps->name, "Choreographer* DrawFrame*"));
}

static void check(struct diagnosis *d)
{
	const char *why = "no span repeats as a step does";
	struct tc_index steps = { 0 }, functions = { 0 };

	if (tc_text(d->job->facts, "where")) {
		not_checked(d, "--where has left out parts of the steps");
		return;
	}
	TC_FOR_EACH (row, tc_evidence(d->job, "step"))
		tc_file(&steps, tc_text(row, "step"), NULL, row);
	TC_FOR_EACH (row, tc_evidence(d->job, "step-part"))
		tc_file(&functions, tc_text(row, "step"), NULL, row);
	TC_FOR_EACH (all, tc_group(tc_evidence(d->job, "steps"), "step")) {
		const struct tc_row whole = *tc_find(&steps, all->name, NULL);
		struct loop s = { tc_real_name(&whole, "step"), in_order(whole.members),
				  tc_find(&functions, all->name, NULL)->members,
				  clock_of(d, all->members), 0 };

		if (tc_pick(all->members, drives_gpu).count)
			why = why ? "the host's steps run ahead of the GPU" : NULL;
		else if (are_frames(d, all))
			why = why ? "the steps are frames, which jank checks" : NULL;
		else if ((s.norm = find_norm(&s)) > 0)
			why = NULL;
		else if (why)
			why = tc_phrase("the calls of %s differ too much to be steps",
					tc_as_name(s.name));
		for (struct run run = { 0 }; s.norm > 0 && next_run(&s, &run, s.norm);)
			report(d, &s, run);
	}
	if (why && tc_total(tc_spans(d->job, TC_LAYERS), "child_time_sum") > 0)
		not_checked(d, why);
	else if (why)
		does_not_apply(d, why);
}

const struct rule slow_step_rule = {
	.name = "slow-step",
	.check = check,
	.options = { { "step-ratio", 0, TC_FACTOR, &least_ratio, "N", "to the usual step (1.3)" } },
};

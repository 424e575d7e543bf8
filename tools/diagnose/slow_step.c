/* slow-step: one epoch or iteration lasts far longer than the others. */
#include "rule.h"

#include <inttypes.h>
#include <stdlib.h>

/* tc-evidence gives all of the steps below this index, and only the long ones from it on. */
#define FIRST_STEPS 1000
/* Most steps must be within this factor of the median, or they are not the same work again. */
#define ALIKE 2

/* The steps of one name. Lengths are averages over the threads. */
struct series {
	struct total name;
	const struct row *first[FIRST_STEPS]; /* by index */
	size_t first_count;
	double median, traced;
};

static double length_of(const struct row *step)
{
	return step && step->count > 0 ? step->time / step->count : 0;
}

static bool find_median(struct series *series)
{
	double lengths[FIRST_STEPS];
	size_t alike = 0;

	if (!series->first_count)
		return false;
	for (size_t i = 0; i < series->first_count; i++)
		lengths[i] = length_of(series->first[i]);
	series->median = median_of(lengths, series->first_count);
	for (size_t i = 0; i < series->first_count; i++)
		alike += lengths[i] <= series->median * ALIKE &&
			 lengths[i] * ALIKE >= series->median;
	return series->median > 0 && 2 * alike > series->first_count;
}

/* A function's self time in the median step, on one thread. */
static double usual_part(const struct job *job, const struct series *series, const char *name)
{
	double parts[FIRST_STEPS] = { 0 };

	FOR_ROWS (part, job->rows[STEP_PART]) {
		const struct row *const step =
			part->index < FIRST_STEPS ? series->first[part->index] : NULL;

		if (step && part->name == name && part->step == series->name.key &&
		    length_of(step) > 0)
			parts[part->index] = part->time / step->count;
	}
	return median_of(parts, series->first_count);
}

static void blame(const struct job *job, const struct series *series, const struct row *step,
		  struct finding *finding)
{
	struct tally excess = { 0 };

	FOR_ROWS (part, job->rows[STEP_PART]) {
		if (part->step != step->step || part->index != step->index)
			continue;
		const double usual = usual_part(job, series, part->name) * step->count;

		if (part->time <= usual)
			continue;
		tally_row(&excess, part->name, part)->time -= usual;
		if (!is_waiting(part->name))
			tally_row(&finding->functions, part->name, part)->time -= usual;
	}
	const struct total because = costliest(&excess), work = costliest(&finding->functions);

	free_tally(&excess);
	if (!because.key)
		return;
	finding->because = because.key;
	add_text(finding, "because", shown_name(because));
	finding->detail =
		format("%s takes %s of it, against the usual %s.", as_name(shown_name(because)),
		       as_time(because.longest->time / step->count),
		       as_time((because.longest->time - because.time) / step->count));
	if (work.key && work.key != because.key)
		finding->detail =
			format("%s That is waiting; of the work, %s grows most, by %s in all.",
			       finding->detail, as_name(shown_name(work)), as_time(work.time));
}

static void report(struct diagnosis *d, const struct series *series, const struct row *step)
{
	const double excess = step->time - series->median * step->count;
	struct finding *const finding =
		stands_out(&d->job, excess) ? add_finding(d, excess, series->traced) : NULL;
	const char *const name = shown_name(series->name);

	if (!finding)
		return;
	add_text(finding, "name", name);
	add_id(finding, "index", format("%" PRId64, step->index));
	finding->headline = format(
		"Step %" PRId64 " of %s lasts %s%s, %.1f times the median step's %s.", step->index,
		as_name(name), as_time(length_of(step)),
		step->count > 1 ? format(" on average over %s", counted(step->count, "thread")) :
				  "",
		length_of(step) / series->median, as_time(series->median));
	blame(&d->job, series, step, finding);
	finding->advice =
		step->index == 0 ?
			"A slow first step is warm-up: cold caches, compiling or lazy set-up. Stage or prefetch the data beforehand, and leave this step out of benchmarks." :
			"See what else happened then: a checkpoint, an evaluation, larger input, or another job on the node or the file system.";
	finding->command = summary_command(
		d,
		format("%s and %s", where_named("name", series->name),
		       step->thread ? step->thread : "has dur"),
		"ts,name", "dur", step->index < 30 ? "--limit 40" : "--sort dur_sum --limit 20");
}

/* False if the steps are too unlike to compare. */
static bool check_series(struct diagnosis *d, struct total name)
{
	const struct job *const job = &d->job;
	const double ratio = d->limits.step_ratio;
	struct series series = { .name = name };

	FOR_ROWS (step, job->rows[STEP]) {
		if (step->step == name.key && step->index < FIRST_STEPS) {
			series.first[step->index] = step;
			series.first_count = TC_MAX(series.first_count, (size_t)step->index + 1);
		}
	}
	FOR_ROWS (row, job->rows[STEPS])
		if (row->step == name.key)
			series.traced += job->processes[row->process].traced;
	if (!find_median(&series))
		return false;
	FOR_ROWS (step, job->rows[STEP])
		if (step->step == name.key && length_of(step) >= ratio * series.median &&
		    step->time >= ratio * step->usual)
			report(d, &series, step);
	return true;
}

void check_slow_step(struct diagnosis *d)
{
	struct tally names = { 0 };
	bool is_checked = false;

	if (!need_evidence(d))
		return;
	if (d->job.where) {
		not_checked(d, "--where has left out parts of the steps");
		return;
	}
	FOR_ROWS (step, d->job.rows[STEP])
		tally_row(&names, step->step, step);
	for (size_t i = 0; i < names.count; i++)
		is_checked |= check_series(d, names.at[i]);
	if (!names.count)
		not_checked(d, "no span repeats as a step does");
	else if (!is_checked)
		not_checked(d, format("the calls of %s differ too much to be steps",
				      as_name(shown_name(costliest(&names)))));
	free_tally(&names);
}

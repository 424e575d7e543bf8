#include "usual.h"

#include <math.h>

#define WINDOW 14
#define DEVIATIONS 3
/* So many faster runs in a row are a fix, and no luck. */
#define RUNS_OF_A_FIX 3
/* With fewer differences, one odd run would decide their median. */
#define LEAST_DIFFERENCES 4
/* Two runs that differ by a larger factor show a change, and not noise. */
#define LARGEST_NOISE 1.5
/* For normal noise, the standard deviation over the median difference of two values. */
#define DEVIATION_PER_DIFFERENCE 1.048

bool has_status(const struct tc_row *run, const char *status)
{
	return tc_is(tc_text(run, "status"), status);
}

static struct tc_rows between(struct tc_rows rows, size_t first, size_t end)
{
	struct tc_rows part = { 0 };

	for (size_t i = first; i < end; i++)
		TC_APPEND(&part, rows.at[i]);
	return part;
}

static struct tc_rows window_before(struct tc_rows rows, size_t end)
{
	return between(rows, end - TC_MIN(end, WINDOW), end);
}

/* The middle weight. Of two middle ones, it is the lesser unless `upper`. */
static double middle(struct tc_rows rows, bool upper)
{
	return rows.count ? tc_ranked(rows).at[(rows.count - upper) / 2]->weight : 0;
}

double median_time(struct tc_rows runs)
{
	return (middle(runs, false) + middle(runs, true)) / 2;
}

bool is_whole_and_timed(const struct tc_row *run)
{
	return run->members.count && run->time > 0 && !has_status(run, "short");
}

double noise_of(struct tc_rows history)
{
	struct tc_rows runs = tc_pick(history, is_whole_and_timed), differences = { 0 };

	/* A failure that went away by itself was noise. One that lasts must not excuse itself. */
	while (runs.count && has_status(runs.at[runs.count - 1], "failed"))
		runs.count--;
	for (size_t i = 1; i < runs.count; i++) {
		const double difference = fabs(log(runs.at[i]->time / runs.at[i - 1]->time));

		if (difference < log(LARGEST_NOISE))
			tc_add_copy(&differences, (struct tc_row){ .weight = difference });
	}
	if (differences.count < LEAST_DIFFERENCES)
		return -1;
	return DEVIATION_PER_DIFFERENCE *
	       middle(window_before(differences, differences.count), false);
}

static bool is_beyond(double time, double level, struct margin margin)
{
	return time - level >
	       fmax(margin.least, level * fmax(margin.share, DEVIATIONS * margin.noise));
}

bool exceeds(double time, struct tc_rows runs, struct margin margin)
{
	const struct tc_rows timed = tc_pick(runs, is_whole_and_timed);

	return timed.count && is_beyond(time, median_time(timed), margin);
}

/* All runs that passed since the last that was accepted, or since the job became faster. */
static struct tc_rows runs_of_level(struct tc_rows history, struct margin margin)
{
	struct tc_rows level = { 0 };

	TC_FOR_EACH (run, history) {
		if (has_status(run, "accepted"))
			level = (struct tc_rows){ 0 };
		else if (!has_status(run, "passed"))
			continue;
		TC_APPEND(&level, run);
		if (level.count <= RUNS_OF_A_FIX)
			continue;
		const size_t first = level.count - RUNS_OF_A_FIX;
		const struct tc_rows latest = between(level, first, level.count);

		if (is_beyond(median_time(window_before(level, first)), tc_longest(latest)->time,
			      margin))
			level = latest;
	}
	return level;
}

struct tc_rows usual_runs(struct tc_rows history, struct margin margin)
{
	const struct tc_rows level = runs_of_level(history, margin);

	return window_before(level, level.count);
}

struct tc_rows best_runs(struct tc_rows history, struct margin margin)
{
	const struct tc_rows level = tc_pick(runs_of_level(history, margin), is_whole_and_timed);
	struct tc_rows best = tc_first(level, WINDOW);

	for (size_t end = WINDOW + 1; end <= level.count; end++)
		if (median_time(window_before(level, end)) < median_time(best))
			best = window_before(level, end);
	return best;
}

double processes_missed(const struct tc_row *run, struct tc_rows usual)
{
	struct tc_rows counts = { 0 }, differences = { 0 };

	for (size_t i = 0; i < usual.count; i++) {
		tc_add_copy(&counts, (struct tc_row){ .weight = usual.at[i]->count });
		if (i)
			tc_add_copy(&differences, (struct tc_row){ 0 })->weight =
				fabs(usual.at[i]->count - usual.at[i - 1]->count);
	}
	const double count = middle(counts, false);
	const double noise = DEVIATION_PER_DIFFERENCE * middle(differences, false);

	return count - run->count > DEVIATIONS * noise ? count : 0;
}

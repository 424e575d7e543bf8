/* data-loader: training waits for its batches, as it makes them itself or has too few workers. */
#include "io.h"
#include "parts.h"

#include <math.h>

#define LEAST_SHARE 0.1 /* of the run; a little is normal, for the first batch of each epoch */
#define MOST_WORKERS 64 /* that the advice asks for */
#define BUSY 0.6	/* workers that work for less of their lives are not too few */

static bool is_loading(const struct tc_row *part)
{
	return tc_is(tc_text(part, "stage"), "fetch") || tc_is(tc_text(part, "stage"), "load");
}

static double count_batches(struct tc_rows loading)
{
	const struct tc_rows fetches = tc_having(loading, "role", "fetch");

	return tc_longest(
		       tc_group_names(fetches.count ? fetches : tc_having(loading, "role", "load")))
		->count;
}

/* Workers may be started anew for each epoch, so their lives are set against the lead's. */
static double workers_at_once(const struct tc_phases *s)
{
	return fmin(fmax(round(tc_total(s->workers, "wall") / tc_number(s->lead, "wall")), 1),
		    (double)s->workers.count);
}

static void describe(struct diagnosis *d, struct finding *finding, struct tc_rows loading,
		     double rest)
{
	const struct tc_phases *const s = tc_phases(d->job);
	const struct tc_rows making = tc_pick(s->path, is_loading);
	const double time = tc_sum(loading).time, work = tc_sum(s->workers).time;
	const char *const spent = main_parts(d, making, tc_sum(making).time);
	const bool is_hidden = 2 * tc_sum(tc_having(loading, "role", "fetch")).time > time;
	const double needed =
		fmax(ceil((s->workers.count ? work : time) / fmax(rest, time / MOST_WORKERS)),
		     workers_at_once(s) + 1);

	if (s->workers.count) {
		finding->headline = tc_phrase(
			"Training waits for its data loader for %s. The loader has %s, whose time goes to %s.",
			part_of_run(d, time), tc_counted(workers_at_once(s), "worker"), spent);
		finding->advice =
			work >= BUSY * tc_total(s->workers, "wall") ?
				tc_phrase(
					"The workers cannot keep up. Use more of them (num_workers=%.0f or more), or make each sample cheaper: prepare it beforehand, or cache it.",
					needed) :
				"The workers are often idle. Let them prefetch further (prefetch_factor), and keep them between epochs (persistent_workers).";
	} else if (is_hidden) {
		finding->headline = tc_phrase(
			"Training waits for its data loader for %s, in %s. The traces show no workers.",
			part_of_run(d, time), part_name(d, tc_longest(tc_group_names(loading))));
		finding->advice =
			"Give the loader more workers (num_workers), so that batches are prefetched while it computes. Trace the workers too, to see what they spend their time on.";
	} else {
		finding->headline = tc_phrase(
			"The data loader runs in the main process, so training stops for each batch: %s. That goes to %s.",
			part_of_run(d, time), spent);
		finding->advice = tc_phrase(
			"Load in worker processes (num_workers=%.0f or more), so that batches are prefetched while it computes.",
			needed);
	}
	finding->because = tc_longest(tc_group_names(making))->name;
}

static void check(struct diagnosis *d)
{
	if (!need_phases(d))
		return;
	const struct tc_rows loading = tc_pick(tc_phases(d->job)->parts, is_loading);
	const double time = tc_sum(loading).time, run = tc_run_length(d->job);
	const double batches = count_batches(loading);

	if (batches < 2 || time < LEAST_SHARE * run)
		return;
	/* Enough workers hide all but the first batch. */
	struct finding *const finding = add_run_finding(d, time, time * (batches - 1) / batches);

	if (!finding)
		return;
	describe(d, finding, loading, run - time);
	finding->command = function_command(d, finding->because, "pid,name");
	add_text(finding, "because", finding->because);
	add_id(finding, "workers", tc_phrase("%.0f", workers_at_once(tc_phases(d->job))));
}

const struct rule data_loader_rule = { .name = "data-loader", .check = check };

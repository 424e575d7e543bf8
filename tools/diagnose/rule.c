#include "rule.h"

#include "parsers/lib/kineto.h"

#include <math.h>

/* For how long at least one of the threads ran. */
static double time_alive(struct tc_rows threads)
{
	double alive = 0, reached = -INFINITY;

	TC_FOR_EACH (thread, tc_ordered_by(threads, "start")) {
		const double start = tc_number(thread, "start"), end = start + thread->time;

		alive += fmax(end - fmax(start, reached), 0);
		reached = fmax(reached, end);
	}
	return alive;
}

struct clock clock_of(struct diagnosis *d, struct tc_rows rows)
{
	if (tc_counted_runs(d->job).count)
		return (struct clock){ .wall = tc_total(tc_counted_runs(d->job), "wall"),
				       .name = tc_phrase("its ranks' wall time") };
	const struct tc_rows threads = tc_threads_of(d->job, rows);
	const double stated = tc_total(rows, "wall");
	/* Evidence from older releases has no field `wall`. */
	const bool is_stated = stated > 0 && !tc_having(rows, "wall", NULL).count;
	const double wall = is_stated ? stated : tc_sum(threads).time;
	const double alive = fmin(time_alive(threads), wall);

	return (struct clock){
		.wall = wall,
		.name = tc_phrase("its %s", d->job->wall_name),
		.absence = alive < d->longest_thread ? 1 - alive / d->longest_thread : 0,
	};
}

double run_of(struct diagnosis *d, struct clock clock)
{
	if (clock.run > 0)
		return clock.run;
	return tc_run_length(d->job) > 0 ? tc_run_length(d->job) : clock.wall;
}

/*
 * The share is discounted by the threads' absence. Otherwise a short-lived helper, such as a shell
 * that does nothing but stat files, would be a finding.
 */
double even_gain(struct diagnosis *d, double cost, struct clock clock)
{
	return clock.wall > 0 ? cost / clock.wall * (1 - clock.absence) * run_of(d, clock) : 0;
}

struct finding *add_finding(struct diagnosis *d, double cost, struct clock clock, double gain)
{
	const double run = run_of(d, clock);

	if (cost <= 0 || gain <= 0 || clock.wall <= 0 || cost * 1000 < (double)d->min_cost ||
	    gain / run < d->min_share)
		return NULL;
	struct finding *const finding = tc_lasting(1, sizeof(*finding));

	*finding = (struct finding){ .rule = d->rule,
				     .cost = cost,
				     .share = cost / clock.wall,
				     .clock = clock,
				     .gain = fmin(gain, run),
				     .run = run,
				     .details = "",
				     .fields = "" };
	TC_APPEND(&d->findings, finding);
	return finding;
}

double gain_share(const struct finding *finding)
{
	return finding->run > 0 ? finding->gain / finding->run : 0;
}

void add_detail(struct finding *finding, const char *sentence)
{
	finding->details = tc_phrase("%s %s", finding->details, sentence);
}

void add_text(struct finding *finding, const char *field, const char *text)
{
	if (text)
		finding->fields =
			tc_phrase("%s,\"%s\":%s", finding->fields, field, tc_as_json(text));
}

void add_id(struct finding *finding, const char *field, const char *id)
{
	if (id)
		finding->fields =
			tc_phrase("%s,\"%s\":%s", finding->fields, field, tc_id_as_json(id));
}

void does_not_apply(struct diagnosis *d, const char *why)
{
	d->note->message = d->note->message ? d->note->message : why;
}

void not_checked(struct diagnosis *d, const char *why)
{
	*d->note = (struct note){ d->rule->name, why, true };
}

const char *with_share(const char *name, double share)
{
	return tc_phrase("%s (%s)", tc_brief(name), tc_as_percent(share));
}

const char *process_label(const struct tc_process *process)
{
	const char *const label =
		process->pid ? tc_phrase("process %s", tc_as_name(process->pid)) : "the process";

	if (process->rank)
		return tc_phrase("rank %s", tc_as_name(process->rank));
	if (process->host)
		return tc_phrase("%s on %s", label, tc_as_name(process->host));
	return process->source ? tc_phrase("%s in %s", label, tc_as_name(process->source)) : label;
}

bool is_compiling(const struct tc_row *row)
{
	return row->name && tc_is_compiler_call(tc_str_of(row->name));
}

/* The job in a few figures. */
#include "page.h"

#include <math.h>

#define MOST_TOTALS 4
#define MOST_OTHER_LAYERS 2

/* A counter's reading, or a thread's lock, may name no process. */
static bool is_of_process(const struct tc_row *row)
{
	return row->process->pid || !(is_of_kind(row, "event") || is_of_kind(row, "async"));
}

static void put_processes(struct page *p)
{
	const struct tc_rows rows = tc_pick(tc_result(&p->job, TC_PROCESSES), is_of_process);
	const size_t hosts = tc_group(rows, "host").count - !!tc_having(rows, "host", NULL).count;

	if (rows.count)
		put_figure(p, "Processes", tc_as_count((double)tc_group_processes(rows).count),
			   hosts ? tc_phrase("on %s", tc_counted((double)hosts, "host")) : "");
}

/* The total of the layers of one basis, if it says something about the whole job. */
static bool put_total(struct page *p, const struct tc_row *basis)
{
	const char *const total = as_measured(basis->time, measure_of(basis));
	const char *const event = tc_text(basis, "event"), *const unit = tc_text(basis, "unit");

	if (is_of_kind(basis, NULL))
		put_figure(
			p, "Traced time", total,
			tc_has_wall_times(&p->job) && basis->time > 0 ?
				tc_phrase("summed over threads, which covers %s of their wall time",
					  tc_as_percent(basis->time / tc_wall_time(&p->job))) :
				"summed over threads");
	else if (is_of_kind(basis, "aggregate"))
		put_figure(p, "Aggregated", total, "summed over threads");
	else if (is_of_kind(basis, "sample"))
		put_figure(p, "Sampled", total,
			   event ? tc_phrase("of %s", tc_as_name(event)) :
			   measure_of(basis).quantity == TC_HOLDS_COUNT ?
				   tc_phrase("in %s", tc_as_name(unit)) :
				   "");
	else
		return false;
	return true;
}

void put_extent(struct page *p)
{
	const double us = tc_number(p->job.facts, "wall_time"), minutes = round(us / 6e7);
	size_t totals = 0;

	if (tc_json(p->job.facts, "wall_time").size)
		put_figure(p, "Wall time",
			   minutes < 60 ? tc_as_time(us) :
					  tc_phrase("%.0f h %.0f min", floor(minutes / 60),
						    fmod(minutes, 60)),
			   "from first start to last end");
	put_processes(p);
	TC_FOR_ROWS (basis, p->bases)
		totals += totals < MOST_TOTALS && put_total(p, basis);
}

/* These are self times, so I/O that one layer hands to the next counts once. */
static void put_io_share(struct page *p)
{
	const struct tc_row *const basis = tc_longest(tc_first(p->bases, 1));
	double time = -tc_sum(tc_pick(tc_evidence(&p->job, "io"), tc_waits_on_channel)).time;

	TC_FOR_ROWS (row, tc_result(&p->job, TC_IO))
		if (basis_of(row) == basis->name && tc_text(row, "op"))
			time += row->time;
	if (time <= 0 || basis->time <= 0 || measure_of(basis).quantity != TC_HOLDS_TIME)
		return;
	if (is_of_kind(basis, NULL))
		put_figure(p, "I/O", tc_as_percent(time / tc_wall_time(&p->job)),
			   tc_phrase("of the %s", tc_wall_time_name(&p->job)));
	else
		put_figure(p, "I/O", tc_as_percent(time / basis->time), "of the summed time");
}

/* Layers are not added up: the same bytes may pass through several. */
static void put_bytes(struct page *p, const char *op, const char *label)
{
	const struct tc_rows layers = tc_ranked(
		tc_weighed_by(tc_having(tc_result(&p->job, TC_IO), "op", op), "size_sum"));
	const char *detail = NULL;

	TC_FOR_ROWS (row, tc_first(layers, 1 + MOST_OTHER_LAYERS))
		if (row->time > 0)
			detail = tc_phrase(
				"%sin %s%s",
				detail ? tc_phrase("%s; %s ", detail, tc_as_size(row->time)) : "",
				tc_text(row, "cat") ? tc_as_name(tc_text(row, "cat")) : "no layer",
				is_of_kind(row, "aggregate") ? " (aggregated)" : "");
	if (detail)
		put_figure(p, label, tc_as_size(tc_longest(layers)->time), detail);
}

void put_io_figures(struct page *p)
{
	put_io_share(p);
	put_bytes(p, "read", "Read");
	put_bytes(p, "write", "Written");
}

void put_losses(struct page *p)
{
	const double skipped = tc_total(tc_result(&p->job, TC_WARNINGS), "skipped");
	const double dropped = tc_total(tc_result(&p->job, TC_WARNINGS), "dropped");

	if (skipped > 0)
		put_figure(p, "Skipped", tc_counted(skipped, "part"),
			   "that could not be read, so totals may be too low");
	if (dropped > 0)
		put_figure(p, "Dropped", tc_counted(dropped, "event"),
			   "by the tracer, so totals may be too low");
}

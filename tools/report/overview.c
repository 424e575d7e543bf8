/* The job in a few figures. */
#include "diagnose/lib/runs.h"
#include "page.h"

#include <math.h>

#define MOST_BASES 8
#define MOST_OTHER_LAYERS 2

static void put_processes(struct page *p)
{
	const struct tc_rows rows = tc_process_rows(&p->job);
	const size_t hosts = tc_group(rows, "host").count - !!tc_having(rows, "host", NULL).count;

	if (rows.count)
		put_figure(p, "Processes", tc_as_count((double)tc_process_count(&p->job)),
			   hosts ? tc_phrase("on %s", tc_counted((double)hosts, "host")) : "");
}

/* The total of the layers of one basis, if it says something about the whole job. */
static void put_total(struct page *p, const struct tc_row *basis)
{
	const char *const total = as_measured(basis->weight, measure_of(basis));
	const char *const event = tc_text(basis, "event"), *detail = "summed over threads";

	if (is_of_kind(basis, "aggregate")) {
		put_figure(p, "Aggregated", total, detail);
	} else if (is_of_kind(basis, "sample")) {
		detail = tc_phrase(event ? "of %s" : "in %s",
				   tc_as_name(event ? event : tc_text(basis, "unit")));
		put_figure(p, "Sampled", total, event || !measure_of(basis).ns ? detail : "");
	} else if (is_of_kind(basis, NULL) && basis->time > 0) {
		if (p->job.has_wall_times)
			detail = tc_phrase("%s, which covers %s of their wall time", detail,
					   tc_as_percent(basis->time / p->job.wall));
		put_figure(p, "Traced time", total, detail);
	}
}

/* A trace without a command line may still give all its processes one name. */
static void put_program(struct page *p)
{
	const struct tc_rows names = tc_group(tc_evidence(&p->job, "process"), "process");
	const char *const arguments = tc_text(p->job.facts, "arguments");
	const char *const date = tc_text(p->job.facts, "date");
	const char *program = tc_text(p->job.facts, "program");

	if (!program && names.count == 1)
		program = tc_text(tc_longest(names), "process");
	if (program)
		put_figure(p, "Program", program, arguments ? arguments : "");
	if (date && strchr(date, 'T'))
		put_figure(p, "Started", tc_phrase("%.10s", date),
			   tc_phrase("at %.5s UTC", strchr(date, 'T') + 1));
}

void put_extent(struct page *p)
{
	const bool is_stated = tc_text(p->job.facts, "wall_time");
	const double us =
		is_stated ? tc_number(p->job.facts, "wall_time") : tc_trace_length(&p->job);
	const double minutes = round(us / 6e7);
	const char *const hours =
		tc_phrase("%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));

	if (!p->is_text)
		put_program(p);
	if (us > 0)
		put_figure(p, "Wall time", minutes < 60 ? tc_as_time(us) : hours,
			   is_stated ? "from first start to last end" :
				       "for the thread that is followed longest");
	put_processes(p);
	TC_FOR_EACH (basis, tc_first(p->bases, MOST_BASES))
		if (!p->is_of_gpus)
			put_total(p, basis);
}

/* These are self times, so I/O that one layer hands to the next counts once. */
static void put_io_share(struct page *p)
{
	const struct tc_row *const basis = tc_longest(tc_first(p->bases, 1));
	double time = -tc_sum(tc_pick(tc_evidence(&p->job, "io"), tc_waits_on_channel)).time;

	/* The evidence counts the calls of spans and aggregates together, and each once. */
	const bool is_mixed = p->job.has_wall_times && tc_evidence(&p->job, "aggregated-io").count;

	TC_FOR_EACH (row, is_mixed ? tc_evidence(&p->job, "io") : tc_result(&p->job, TC_IO))
		if (is_mixed || (basis_of(row) == basis->name && tc_text(row, "op")))
			time += row->time;
	if (time <= 0 ||
	    (!is_mixed && (basis->time <= 0 || measure_of(basis).quantity != TC_HOLDS_TIME)))
		return;
	if (is_mixed || is_of_kind(basis, NULL))
		put_figure(p, "I/O", tc_as_percent(time / p->job.wall),
			   tc_phrase("of the %s", p->job.wall_name));
	else
		put_figure(p, "I/O", tc_as_percent(time / basis->time), "of the summed time");
}

/* Layers are not added up: the same bytes may pass through several. */
static void put_bytes(struct page *p, const char *op, const char *label)
{
	const struct tc_rows layers = tc_ranked(
		tc_weighed_by(tc_having(tc_result(&p->job, TC_IO), "op", op), "size_sum"));
	const char *detail = NULL;

	TC_FOR_EACH (row, tc_first(layers, 1 + MOST_OTHER_LAYERS))
		if (row->weight > 0)
			detail = tc_phrase(
				"%sin %s%s",
				detail ? tc_phrase("%s; %s ", detail, tc_as_size(row->weight)) : "",
				tc_text(row, "cat") ? tc_as_name(tc_text(row, "cat")) : "no layer",
				is_of_kind(row, "aggregate") ? " (aggregated)" : "");
	if (detail)
		put_figure(p, label, tc_as_size(tc_longest(layers)->weight), detail);
}

/* By default DFTracer records no call's arguments. */
static void put_missing_metadata(struct page *p)
{
	const struct tc_rows io = tc_result(&p->job, TC_IO);

	if (tc_having(tc_result(&p->job, TC_LAYERS), "cat", "dftracer").count && io.count &&
	    tc_total(io, "size_sum") == 0 && !tc_result(&p->job, TC_FILES).count)
		put_figure(p, "Sizes, files", "not recorded",
			   "(trace with DFTRACER_INC_METADATA=1 to get them)");
}

void put_io_figures(struct page *p)
{
	put_io_share(p);
	put_bytes(p, "read", "Read");
	put_bytes(p, "write", "Written");
	put_missing_metadata(p);
}

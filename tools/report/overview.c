/* The job in a few figures, for the top of the page or for a terminal. */
#include "page.h"

#include <math.h>
#include <stdlib.h>

#define MOST_TOTALS 4
#define MOST_OTHER_LAYERS 2
#define LABEL_WIDTH 13

/* Its parts are plain text. */
struct figure {
	struct tc_buf value, detail;
};

static void finish_figure(struct page *p, const char *label, struct figure *figure)
{
	if (p->format == AS_TEXT) {
		tc_putf(p->out, "%-*s", LABEL_WIDTH, label);
		tc_put_printable(p->out, tc_content(&figure->value));
		if (figure->detail.size)
			TC_PUT(p->out, " ");
		tc_put_printable(p->out, tc_content(&figure->detail));
		TC_PUT(p->out, "\n");
	} else {
		tc_putf(p->out, "<div><dt>%s</dt><dd><b>", label);
		tc_put_markup(p->out, tc_content(&figure->value));
		TC_PUT(p->out, "</b><small>");
		tc_put_markup(p->out, tc_content(&figure->detail));
		TC_PUT(p->out, "</small></dd></div>\n");
	}
	tc_buf_free(&figure->value);
	tc_buf_free(&figure->detail);
}

static void put_short(struct tc_buf *buf, const struct page *p, uint32_t text)
{
	put_shortened(buf, text_of(&p->results, text));
}

static void put_wall_time(struct page *p)
{
	const double us = p->job.number[WALL_TIME], minutes = round(us / 6e7);
	struct figure figure = { 0 };

	if (isnan(us))
		return;
	if (minutes >= 60)
		tc_putf(&figure.value, "%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
	else
		tc_put_measured(&figure.value, us, AS_TIME);
	TC_PUT(&figure.detail, "from first start to last end");
	finish_figure(p, "Wall time", &figure);
}

static void put_processes(struct page *p)
{
	struct figure figure = { 0 };

	if (!p->process_count)
		return;
	tc_put_count(&figure.value, p->process_count);
	if (p->host_count) {
		TC_PUT(&figure.detail, "on ");
		put_counted(&figure.detail, (double)p->host_count, "host", "hosts");
	}
	finish_figure(p, "Processes", &figure);
}

/* The total of the layers of one basis, if it says something about the whole job. */
static bool put_total(struct page *p, const struct row *first)
{
	const enum tc_kind kind = kind_of(&p->results, first);
	struct figure figure = { 0 };

	if (kind != TC_SPAN && kind != TC_SAMPLE && kind != TC_AGGREGATE)
		return false;
	tc_put_measured(&figure.value, total_weight(first, end_of_basis(&p->layers, first)),
			measure_of_weight(&p->results, first));
	if (kind != TC_SAMPLE) {
		TC_PUT(&figure.detail, "summed over threads");
	} else if (first->text[EVENT]) {
		TC_PUT(&figure.detail, "of ");
		put_short(&figure.detail, p, first->text[EVENT]);
	} else if (measure_of_weight(&p->results, first).quantity == TC_HOLDS_COUNT) {
		TC_PUT(&figure.detail, "in ");
		put_short(&figure.detail, p, first->text[UNIT]);
	}
	finish_figure(p,
		      kind == TC_SPAN	? "Traced time" :
		      kind == TC_SAMPLE ? "Sampled" :
					  "Aggregated",
		      &figure);
	return true;
}

static void put_totals(struct page *p)
{
	const struct row *const end = p->layers.at + p->layers.count;
	size_t shown = 0;

	for (const struct row *first = p->layers.at; first < end && shown < MOST_TOTALS;
	     first = end_of_basis(&p->layers, first))
		shown += put_total(p, first);
}

/* Both times are self times, so I/O that one layer hands to the next counts once. */
static void put_io_share(struct page *p, const struct rows *io)
{
	const struct row *const first = p->layers.at;
	const double total =
		p->layers.count ? total_weight(first, end_of_basis(&p->layers, first)) : 0;
	struct figure figure = { 0 };
	double time = 0;

	if (total <= 0 || measure_of_weight(&p->results, first).quantity != TC_HOLDS_TIME)
		return;
	for (const struct row *row = io->at; row < io->at + io->count; row++)
		if (row->basis == first->basis && row->text[OP])
			time += row->weight;
	if (time == 0)
		return;
	tc_put_percent(&figure.value, time / total);
	tc_putf(&figure.detail, "of the %s time",
		kind_of(&p->results, first) == TC_SPAN ? "traced" : "summed");
	finish_figure(p, "I/O", &figure);
}

static int most_bytes_first(const void *left, const void *right)
{
	const struct row *const a = left, *const b = right;
	const double a_size = fmax(a->number[SIZE_SUM], 0), b_size = fmax(b->number[SIZE_SUM], 0);

	return a_size != b_size ? TC_ORDER(b_size, a_size) : TC_ORDER(a->position, b->position);
}

/* Layers are not added up: the same bytes may pass through several. */
static void put_bytes(struct page *p, const struct rows *io, const char *op, const char *label)
{
	struct figure figure = { 0 };
	size_t layers = 0;

	for (const struct row *row = io->at;
	     row < io->at + io->count && layers <= MOST_OTHER_LAYERS; row++) {
		if (!(row->number[SIZE_SUM] > 0) ||
		    !tc_equal(text_of(&p->results, row->text[OP]), tc_str_of(op)))
			continue;
		if (layers)
			TC_PUT(&figure.detail, "; ");
		tc_put_human_size(layers ? &figure.detail : &figure.value, row->number[SIZE_SUM]);
		tc_putf(&figure.detail, "%sin %s", layers++ ? " " : "",
			row->text[CAT] ? "" : "no layer");
		put_short(&figure.detail, p, row->text[CAT]);
		if (kind_of(&p->results, row) == TC_AGGREGATE)
			TC_PUT(&figure.detail, " (aggregated)");
	}
	if (layers)
		finish_figure(p, label, &figure);
}

void put_overview(struct page *p)
{
	struct rows io = read_rows(&p->results, "io");

	qsort(io.at, io.count, sizeof(*io.at), most_bytes_first);
	put_wall_time(p);
	put_processes(p);
	put_totals(p);
	put_io_share(p, &io);
	put_bytes(p, &io, "read", "Read");
	put_bytes(p, &io, "write", "Written");
	free(io.at);
}

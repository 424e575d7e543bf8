/* The spread across processes: for each layer, its figures and a bar for each process. */
#include "table.h"

#include <math.h>

/* In pixels. With more processes than bars, neighbours share one. */
#define WIDTH 256
#define HEIGHT 30
#define MOST_BARS 128
#define WIDEST_BAR 32

/* A ratio stands out if it is this high, and the excess is this share of a mean process's total. */
#define UNEVEN 1.5
#define NOTABLE 0.05

/* Each line of the table is a layer: a sum with a member for each of its processes. */

static const char *layer_and_basis_cell(struct cell c)
{
	const char *const layer = layer_cell(c);

	if (is_of_kind(c.row, NULL))
		return layer ? layer : escaped_name(NULL);
	return tc_phrase("%s<small>%s</small>", layer ? layer : "", escaped_name(basis_of(c.row)));
}

static const char *name_of_process(const struct tc_row *row)
{
	const char *const rank = tc_text(row, "rank");

	return tc_phrase("%s%s", rank ? "rank " : "",
			 escaped_name(rank ? rank : tc_text(row, "source")));
}

static const char *host_and_pid(const struct tc_process *p)
{
	return tc_phrase("%s%s%s", p->host ? escaped_name(p->host) : "",
			 p->host && p->pid ? ", " : "",
			 p->pid ? tc_phrase("pid %s", escaped_name(p->pid)) : "");
}

/* The processes of one bar, of `count`. */
static struct tc_rows sharing(struct tc_rows peers, size_t bar, size_t count)
{
	const size_t first = bar * peers.count / count;

	return (struct tc_rows){ peers.at + first, (bar + 1) * peers.count / count - first };
}

static const char *tooltip_of(struct tc_rows peers)
{
	const struct tc_row *const most = tc_ranked(peers).at[0];

	return tc_phrase(
		"%s: %s&#10;%s%s", name_of_process(most),
		escaped(weight_with_unit(most, most->weight)), host_and_pid(most->process),
		peers.count > 1 ? tc_phrase("&#10;the most of %zu processes", peers.count) : "");
}

/* Where processes share a bar, it is solid up to the least of them and pale up to the most. */
static const char *picture_cell(struct cell c)
{
	const struct tc_rows peers = c.row->members;
	const size_t count = TC_MIN(peers.count, MOST_BARS);
	const double scale = HEIGHT / tc_longest(peers)->weight;
	const double pitch = fmin((double)WIDTH / (double)count, WIDEST_BAR);
	struct tc_buf paths[2] = { 0 }, tooltips = { 0 };

	for (size_t bar = 0; bar < count; bar++) {
		const struct tc_rows own = sharing(peers, bar, count);

		for (size_t most = 0; most < (own.count > 1 ? 2 : 1); most++)
			tc_putf(&paths[most], "M%.1f %dv-%.1fh%.1fV%d", (double)bar * pitch, HEIGHT,
				fmax(tc_quantile(own, (double)most), 0) * scale,
				pitch >= 4 ? pitch - 1 : pitch, HEIGHT);
		tc_putf(&tooltips,
			"\n<rect x=\"%.1f\" width=\"%.1f\" height=\"%d\"><title>%s</title></rect>",
			(double)bar * pitch, pitch, HEIGHT, tooltip_of(own));
	}
	return tc_phrase(
		"<svg class=\"bars c%zu\" width=\"%d\" height=\"%d\"><path class=\"pale\" d=\"%s\"/>"
		"<path d=\"%s\"/><path class=\"median\" d=\"M0 %.1fh%zu\"/>%s\n</svg>",
		colour_among(c.page->coloured, c.row->name), WIDTH, HEIGHT, tc_keep_buf(&paths[1]),
		tc_keep_buf(&paths[0]), HEIGHT - tc_quantile(peers, 0.5) * scale,
		TC_MIN(peers.count * WIDEST_BAR, WIDTH), tc_keep_buf(&tooltips));
}

static const char *quantile_cell(struct cell c)
{
	const double fraction = tc_is(c.field, "most") ? 1 : tc_is(c.field, "median") ? 0.5 : 0;

	return as_measured(tc_quantile(c.row->members, fraction), measure_of(c.row));
}

static const char *ratio_cell(struct cell c)
{
	const double most = tc_longest(c.row->members)->weight,
		     median = tc_quantile(c.row->members, 0.5);
	const double all_layers = tc_named(c.page->process_bases, basis_of(c.row))->weight;
	const bool stands_out =
		most >= UNEVEN * median &&
		most - median >= NOTABLE * all_layers / (double)c.row->members.count;

	return median > 0 ?
		       tc_phrase(stands_out ? "<strong>%.2f</strong>" : "%.2f", most / median) :
		       "";
}

/* The heaviest process: its rank or else its file, and below that its host and pid. */
static const char *process_cell(struct cell c)
{
	return tc_phrase("%s<small>%s</small>", name_of_process(c.row),
			 host_and_pid(c.row->process));
}

void put_spread(struct page *p)
{
	static const struct column columns[] = {
		{ "Layer", layer_and_basis_cell, "cat", "layer" },
		{ "", picture_cell, NULL, NULL },
		{ "Processes", members_cell, NULL, NULL },
		{ "Least", quantile_cell, "least", NULL },
		{ "Median", quantile_cell, "median", NULL },
		{ "Most", quantile_cell, "most", NULL },
		{ "Most / median", ratio_cell, NULL, NULL },
		{ "Most is in", process_cell, NULL, "name" },
		{ 0 },
	};
	struct tc_rows layers = { 0 };
	bool shares_bars = false;

	p->process_bases = tc_group_by(tc_result(&p->job, TC_PROCESSES), basis_of);
	TC_FOR_EACH (basis, p->process_bases) {
		TC_FOR_EACH (layer, tc_first(tc_ranked(tc_group(basis->members, "cat")), SHOWN)) {
			struct tc_row row = tc_sum(tc_group_processes(layer->members));

			row.name = layer->name;
			shares_bars |= row.members.count > MOST_BARS;
			if (row.members.count > 1 && row.weight > 0 && !is_of_kind(basis, "event"))
				tc_add_copy(&layers, row);
		}
	}
	if (!layers.count || p->is_of_gpus)
		return;
	put_heading(p, "spread", "Spread across processes");
	put_note(p,
		 "A bar for each process that spent time in the layer, in the order of the files,"
		 " and a line at the median. Among peers, one far above the line is a straggler.");
	if (shares_bars)
		put_note(p, "Where neighbours share a bar, it is solid up to the least of them and"
			    " pale up to the most.");
	put_table(p, layers, columns, 0);
}

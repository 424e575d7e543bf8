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

/* Where processes share a bar, it shows the greatest of them if `most`, and else the least. */
static const char *bars(struct tc_rows peers, double scale, bool most)
{
	const size_t count = TC_MIN(peers.count, MOST_BARS);
	const double pitch = fmin((double)WIDTH / (double)count, WIDEST_BAR);
	struct tc_buf path = { 0 };

	for (size_t bar = 0, i = 0; bar < count; bar++) {
		double weight = peers.at[i]->weight;

		for (; i < (bar + 1) * peers.count / count; i++)
			weight = (most ? fmax : fmin)(weight, peers.at[i]->weight);
		tc_putf(&path, "M%.1f %dv-%.1fh%.1fV%d", (double)bar * pitch, HEIGHT,
			fmax(weight, 0) * scale, pitch >= 4 ? pitch - 1 : pitch, HEIGHT);
	}
	return tc_phrase("<path%s d=\"%s\"/>", most ? " class=\"pale\"" : "", tc_keep_buf(&path));
}

static const char *picture_cell(struct cell c)
{
	const struct tc_rows peers = c.row->members;
	const double scale = HEIGHT / tc_longest(peers)->weight;

	return tc_phrase("<svg class=\"bars c%zu\" width=\"%d\" height=\"%d\">%s%s"
			 "<path class=\"median\" d=\"M0 %.1fh%zu\"/></svg>",
			 colour_among(c.page->coloured, c.row->name), WIDTH, HEIGHT,
			 peers.count > MOST_BARS ? bars(peers, scale, true) : "",
			 bars(peers, scale, false), HEIGHT - tc_quantile(peers, 0.5) * scale,
			 TC_MIN(peers.count * WIDEST_BAR, WIDTH));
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
	const struct tc_process *const p = c.row->process;
	const char *const rank = tc_text(c.row, "rank");

	return tc_phrase("%s%s<small>%s%s%s</small>", rank ? "rank " : "",
			 escaped_name(rank ? rank : tc_text(c.row, "source")),
			 p->host ? escaped_name(p->host) : "", p->host && p->pid ? ", " : "",
			 p->pid ? tc_phrase("pid %s", escaped_name(p->pid)) : "");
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

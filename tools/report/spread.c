/* The spread across processes: for each layer, its figures and a bar for each process. */
#include "page.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. With more processes than bars, neighbours share one. */
#define WIDTH 256
#define HEIGHT 30
#define MOST_BARS 128
#define WIDEST_BAR 32

/* A ratio stands out if it is this high, and the excess is this share of a mean process's total. */
#define UNEVEN 1.5
#define NOTABLE 0.05

/* The processes that spent time in one layer, in their order. */
struct peers {
	const struct row *at, *most;
	size_t count;
	double least, median;
};

static int by_layer(const struct row *a, const struct row *b)
{
	return a->basis != b->basis ? TC_ORDER(a->basis, b->basis) :
				      TC_ORDER(a->text[CAT], b->text[CAT]);
}

static int by_layer_then_process(const void *left, const void *right)
{
	const struct row *const a = left, *const b = right;

	return by_layer(a, b) ? by_layer(a, b) : TC_ORDER(a->position, b->position);
}

/* A process that is in several files has a row from each. */
static void merge_rows_of_a_process(struct rows *rows)
{
	size_t kept = 0;

	for (size_t i = 0; i < rows->count; i++) {
		if (kept && !by_layer_then_process(&rows->at[kept - 1], &rows->at[i]))
			rows->at[kept - 1].weight += rows->at[i].weight;
		else
			rows->at[kept++] = rows->at[i];
	}
	rows->count = kept;
}

/* A process is a pid on a host; where there is no host, in a file. */
void read_processes(struct page *p)
{
	struct rows *const rows = &p->processes;
	struct tc_intern processes = { 0 }, hosts = { 0 };

	*rows = read_rows(&p->results, "processes");
	for (struct row *row = rows->at; row < rows->at + rows->count; row++) {
		const uint32_t host = row->text[HOST];
		const uint32_t key[] = { host, host ? 0 : row->text[SOURCE], row->text[PID] };

		/* A counter's reading, say, may belong to no process. */
		if (kind_of(&p->results, row) == TC_EVENT && !row->text[PID])
			continue;
		row->position = tc_intern(&processes, TC_BYTES(key));
		if (host)
			tc_intern(&hosts, TC_BYTES(host));
	}
	qsort(rows->at, rows->count, sizeof(*rows->at), by_layer_then_process);
	merge_rows_of_a_process(rows);
	p->process_count = processes.count;
	p->host_count = hosts.count;
	tc_intern_free(&processes);
	tc_intern_free(&hosts);
}

static int ascending(const void *a, const void *b)
{
	return TC_ORDER(*(const double *)a, *(const double *)b);
}

static struct peers peers_in(const struct page *p, const struct row *layer)
{
	const struct row *const end = p->processes.at + p->processes.count;
	struct peers peers = { .at = p->processes.at };

	while (peers.at < end && by_layer(peers.at, layer))
		peers.at++;
	while (peers.at + peers.count < end && !by_layer(peers.at + peers.count, layer))
		peers.count++;
	if (!peers.count)
		return peers;
	double *const weights = tc_zeroed(peers.count, sizeof(*weights));

	peers.most = peers.at;
	for (size_t i = 0; i < peers.count; i++) {
		weights[i] = peers.at[i].weight;
		if (weights[i] > peers.most->weight)
			peers.most = &peers.at[i];
	}
	qsort(weights, peers.count, sizeof(*weights), ascending);
	peers.least = weights[0];
	peers.median = (weights[(peers.count - 1) / 2] + weights[peers.count / 2]) / 2;
	free(weights);
	return peers;
}

static double height_of(const struct peers *peers, double weight)
{
	return peers->most->weight > 0 ? HEIGHT * fmax(weight, 0) / peers->most->weight : 0;
}

/* Each bar reaches the most, or else the least, of the processes that share it. */
static void put_bars(struct page *p, const struct peers *peers, bool most)
{
	const size_t bars = TC_MIN(peers->count, MOST_BARS);
	const double pitch = fmin((double)WIDTH / (double)bars, WIDEST_BAR);

	tc_putf(p->out, "<path%s d=\"", most ? " class=\"pale\"" : "");
	for (size_t bar = 0, i = 0; bar < bars; bar++) {
		double weight = peers->at[i].weight;

		for (; i < (bar + 1) * peers->count / bars; i++)
			weight = (most ? fmax : fmin)(weight, peers->at[i].weight);
		tc_putf(p->out, "M%.1f %dv-%.1fh%.1fV%d", (double)bar * pitch, HEIGHT,
			height_of(peers, weight), pitch >= 4 ? pitch - 1 : pitch, HEIGHT);
	}
	TC_PUT(p->out, "\"/>");
}

static void put_picture(struct page *p, const struct peers *peers)
{
	tc_putf(p->out, "<td><svg class=\"bars c%zu\" width=\"%d\" height=\"%d\">",
		colour_of(p, peers->at->text[CAT]), WIDTH, HEIGHT);
	if (peers->count > MOST_BARS)
		put_bars(p, peers, true);
	put_bars(p, peers, false);
	tc_putf(p->out, "<path class=\"median\" d=\"M0 %.1fh%zu\"/></svg></td>",
		HEIGHT - height_of(peers, peers->median), TC_MIN(peers->count * WIDEST_BAR, WIDTH));
}

/* Its rank or else its file, and below that its host and pid. */
static void put_process(struct page *p, const struct row *row)
{
	if (row->text[RANK])
		TC_PUT(p->out, "rank ");
	put_name(p, row->text[row->text[RANK] ? RANK : SOURCE]);
	TC_PUT(p->out, "<small>");
	if (row->text[HOST])
		put_name(p, row->text[HOST]);
	if (row->text[PID]) {
		tc_putf(p->out, "%spid ", row->text[HOST] ? ", " : "");
		put_name(p, row->text[PID]);
	}
	TC_PUT(p->out, "</small>");
}

static void put_peers(struct page *p, const struct row *layer, const struct peers *peers,
		      double total)
{
	const double figures[] = { peers->least, peers->median, peers->most->weight };
	const double ratio = peers->most->weight / peers->median;
	const bool stands_out = ratio >= UNEVEN && peers->most->weight - peers->median >=
							   NOTABLE * total / (double)peers->count;

	TC_PUT(p->out, "<tr><td class=\"layer\">");
	if (layer->text[CAT] || kind_of(&p->results, layer) == TC_SPAN)
		put_layer(p, layer->text[CAT]);
	if (kind_of(&p->results, layer) != TC_SPAN) {
		TC_PUT(p->out, "<small>");
		put_basis(p, layer);
		TC_PUT(p->out, "</small>");
	}
	TC_PUT(p->out, "</td>");
	put_picture(p, peers);
	TC_PUT(p->out, "<td>");
	put_number(p, (double)peers->count, AS(COUNT));
	for (size_t i = 0; i < TC_COUNT(figures); i++) {
		TC_PUT(p->out, "</td><td>");
		put_number(p, figures[i], measure_of_weight(&p->results, layer));
	}
	TC_PUT(p->out, "</td><td>");
	if (peers->median > 0)
		tc_putf(p->out, stands_out ? "<strong>%.2f</strong>" : "%.2f", ratio);
	TC_PUT(p->out, "</td><td class=\"name\">");
	put_process(p, peers->most);
	TC_PUT(p->out, "</td></tr>\n");
}

static void start_table(struct page *p)
{
	put_heading(p, "spread", "Spread across processes");
	put_note(p,
		 "A bar for each process that spent time in the layer, in the order of the files,"
		 " and a line at the median. One far above the line is a straggler.");
	if (p->process_count > MOST_BARS)
		put_note(p, "Where neighbours share a bar, it is solid up to the least of them and"
			    " pale up to the most.");
	TC_PUT(p->out, "<div class=\"scroll\"><table>\n<tr><th class=\"name\">Layer</th><th></th>"
		       "<th>Processes</th><th>Least</th><th>Median</th><th>Most</th>"
		       "<th>Most / median</th><th class=\"name\">Most is in</th></tr>\n");
}

void put_spread(struct page *p)
{
	const struct row *const end = p->layers.at + p->layers.count, *first = p->layers.at;
	bool started = false;

	for (const struct row *layer = first; layer < end; layer++) {
		if (layer->basis != first->basis)
			first = layer;
		if (layer - first >= SHOWN || layer->weight <= 0 ||
		    kind_of(&p->results, layer) == TC_EVENT)
			continue;
		const struct peers peers = peers_in(p, layer);

		if (peers.count < 2)
			continue;
		if (!started)
			start_table(p);
		started = true;
		put_peers(p, layer, &peers, total_weight(first, end_of_basis(&p->layers, first)));
	}
	if (started)
		TC_PUT(p->out, "</table></div>\n");
}

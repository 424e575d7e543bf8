/* The sections over time: where time goes, and bandwidth. */
#include "chart.h"

#include <math.h>
#include <stdlib.h>

#define MOST_BANDWIDTH_CHARTS 6
#define FEW_STEPS 10
#define MONTH (30 * 86400e6)

enum direction { READ, WRITE, NEITHER, DIRECTIONS };

/* A row of the timeline, of which there may be millions. */
struct piece {
	int64_t ts;
	double dur, size;
	uint32_t basis, layer, parent_layer;
	bool has_parent;
	enum direction direction;
};

struct timeline {
	struct piece *pieces;
	size_t count, capacity;
	int64_t first, last; /* the buckets' starts */
	uint64_t step;	     /* in nanoseconds */
	bool is_spread;	     /* or else a call counts wholly where it starts */
};

static void read_pieces(struct page *p, struct timeline *timeline)
{
	struct row row;

	while (next_row(&p->results, &row)) {
		const struct tc_str op = text_of(&p->results, row.text[OP]);
		const struct piece piece = {
			.ts = row.ts,
			.dur = fmax(row.number[DUR_SUM], 0),
			.size = fmax(row.number[SIZE_SUM], 0),
			.basis = row.basis,
			.layer = row.text[CAT],
			.parent_layer = row.text[PARENT_CAT],
			.has_parent = row.has_parent,
			.direction = TC_IS(op, "read")	? READ :
				     TC_IS(op, "write") ? WRITE :
							  NEITHER,
		};

		/* What has neither, such as an event stamped 0, must not stretch the axis. */
		if (!row.has_ts || (piece.dur == 0 && piece.size == 0))
			continue;
		timeline->first = timeline->count ? TC_MIN(timeline->first, row.ts) : row.ts;
		timeline->last = timeline->count ? TC_MAX(timeline->last, row.ts) : row.ts;
		TC_GROW(timeline->pieces, timeline->capacity, timeline->count + 1);
		timeline->pieces[timeline->count++] = piece;
	}
}

static uint64_t since_first(const struct timeline *timeline, int64_t ts)
{
	return (uint64_t)ts - (uint64_t)timeline->first;
}

/* The longest bucket that fits the pieces, for results that do not state theirs; 0 for one piece.
 */
static uint64_t guess_bucket(const struct timeline *timeline)
{
	uint64_t bucket = 0;

	for (size_t i = 0; i < timeline->count; i++) {
		for (uint64_t other = since_first(timeline, timeline->pieces[i].ts); other;) {
			const uint64_t rest = bucket % other;

			bucket = other;
			other = rest;
		}
	}
	return bucket;
}

/* A step is a whole number of buckets, or some steps would hold more of them than others. */
static bool choose_step(const struct page *p, struct timeline *timeline)
{
	const double stated = round(p->job.number[BUCKET] * 1000);
	const uint64_t bucket =
		stated >= 1 && stated < 0x1p63 ? (uint64_t)stated : guess_bucket(timeline);

	if (!timeline->count || !bucket)
		return false;
	const uint64_t last = since_first(timeline, timeline->last) / bucket;
	const uint64_t fewest = last / MOST_STEPS + 1;

	timeline->step = bucket * TC_MAX(fewest, (uint64_t)round_up((double)fewest));
	return true;
}

static size_t step_of(const struct timeline *timeline, int64_t ts)
{
	return (size_t)(since_first(timeline, ts) / timeline->step);
}

static void clear_chart(struct chart *chart, const struct timeline *timeline,
			struct tc_measure measure)
{
	*chart = (struct chart){ .steps = step_of(timeline, timeline->last) + 1,
				 .step = (double)timeline->step / 1000,
				 .measure = measure };
}

static void put_step_note(struct page *p, const struct chart *chart, const char *note)
{
	tc_putf(p->out, "<p class=\"note\">%s, in steps of ", note);
	put_number(p, chart->step, AS_TIME);
	TC_PUT(p->out, ".");
	if (chart->steps < FEW_STEPS)
		TC_PUT(p->out, " For finer steps, give tc-analyse a shorter --bucket.");
	if (chart->step * (double)(chart->steps - 1) > MONTH)
		TC_PUT(p->out,
		       " These traces lie more than a month apart, so they may not share a clock.");
	TC_PUT(p->out, "</p>\n");
}

/* A layer's self time in a step is the time of its spans, less that of their children. */
static void fill_with_time(const struct page *p, const struct timeline *timeline, uint32_t basis,
			   struct chart *chart)
{
	clear_chart(chart, timeline, AS(COUNT));
	chart->series_count = COLOURS + 1;
	for (size_t i = 0; i < p->colour_count; i++)
		chart->series[i].layer = p->coloured[i];
	chart->series[COLOURS].label = "other layers";
	chart->series[COLOURS].colour = "other";
	for (const struct piece *piece = timeline->pieces;
	     piece < timeline->pieces + timeline->count; piece++) {
		const size_t step = step_of(timeline, piece->ts);
		const double ns = round(piece->dur * 1000); /* whole, so that they cancel exactly */

		if (piece->basis != basis)
			continue;
		chart->series[colour_of(p, piece->layer)].values[step] += ns;
		if (piece->has_parent)
			chart->series[colour_of(p, piece->parent_layer)].values[step] -= ns;
	}
	for (size_t i = 0; i < chart->series_count; i++)
		for (size_t step = 0; step < chart->steps; step++)
			chart->series[i].values[step] /= (double)timeline->step;
}

static void put_time_charts(struct page *p, const struct timeline *timeline, struct chart *chart)
{
	const struct row *const end = p->layers.at + p->layers.count;
	bool started = false;

	for (const struct row *first = p->layers.at; first < end;
	     first = end_of_basis(&p->layers, first)) {
		fill_with_time(p, timeline, first->basis, chart);
		if (peak_of(chart) == 0)
			continue;
		if (!started) {
			put_heading(p, "timeline", "Where time goes");
			put_step_note(p, chart, "How many threads were in each layer's own code");
		}
		if (kind_of(&p->results, first) != TC_SPAN) {
			TC_PUT(p->out, "<h3>");
			put_basis(p, first);
			TC_PUT(p->out, ": how many at once</h3>\n");
		}
		started = true;
		put_chart(p, chart);
	}
}

static void fill_with_bytes(const struct timeline *timeline, const struct row *layer,
			    struct chart *chart)
{
	static const char *const names[DIRECTIONS] = { "read", "write", "other" };

	clear_chart(chart, timeline, timeline->is_spread ? AS(BYTES_PER_SECOND) : AS(BYTES));
	const double seconds = timeline->is_spread ? chart->step / 1e6 : 1;

	chart->series_count = DIRECTIONS;
	for (size_t i = 0; i < DIRECTIONS; i++)
		chart->series[i].label = chart->series[i].colour = names[i];
	for (const struct piece *piece = timeline->pieces;
	     piece < timeline->pieces + timeline->count; piece++)
		if (piece->basis == layer->basis && piece->layer == layer->text[CAT])
			chart->series[piece->direction].values[step_of(timeline, piece->ts)] +=
				piece->size / seconds;
}

/* The layers that moved bytes, the most first. */
static struct rows moving_layers(const struct page *p)
{
	struct rows layers = { 0 };

	for (size_t i = 0; i < p->layers.count; i++) {
		struct row layer = p->layers.at[i];

		layer.weight = layer.number[SIZE_SUM];
		if (layer.weight > 0)
			add_row(&layers, &layer);
	}
	rank_rows(&layers);
	return layers;
}

/* Each layer has a chart of its own, since a read can show in several layers on its way down. */
static void put_bandwidth_charts(struct page *p, const struct timeline *timeline,
				 struct chart *chart)
{
	struct rows layers = moving_layers(p);

	for (size_t i = 0; i < TC_MIN(layers.count, MOST_BANDWIDTH_CHARTS); i++) {
		const struct row *const layer = &layers.at[i];

		fill_with_bytes(timeline, layer, chart);
		if (i == 0) {
			put_heading(p, "bandwidth", "Bandwidth");
			put_step_note(
				p, chart,
				timeline->is_spread ?
					"All processes together, with a call's bytes spread over its time" :
					"The bytes of the calls that started");
		}
		TC_PUT(p->out, "<h3>");
		put_name(p, layer->text[CAT]);
		if (layer->text[KIND]) {
			TC_PUT(p->out, " (");
			put_name(p, layer->text[KIND]);
			TC_PUT(p->out, ")");
		}
		if (timeline->is_spread) {
			TC_PUT(p->out, ": peak ");
			put_number(p, peak_of(chart), chart->measure);
		}
		TC_PUT(p->out, "</h3>\n");
		put_chart(p, chart);
	}
	if (layers.count > MOST_BANDWIDTH_CHARTS)
		put_note(p, "More layers moved bytes: see io.ndjson.");
	free(layers.at);
}

void put_timelines(struct page *p)
{
	struct timeline timeline = { .is_spread = open_result(&p->results, "timeline") };
	struct chart chart;

	if (timeline.is_spread || open_result(&p->results, "bandwidth"))
		read_pieces(p, &timeline);
	if (choose_step(p, &timeline)) {
		if (timeline.is_spread)
			put_time_charts(p, &timeline, &chart);
		put_bandwidth_charts(p, &timeline, &chart);
	}
	free(timeline.pieces);
}

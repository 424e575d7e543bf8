/* The sections over time: threads by layer, and bandwidth. */
#include "chart.h"

#include <math.h>

#define MOST_STEPS 250
#define MOST_BANDWIDTH_CHARTS 6
#define FEW_STEPS 10
#define ROUNDING 1.005 /* rates that are closer than this look the same */
#define MONTH (30 * 86400e6)

/* Times are in nanoseconds. */
struct axis {
	int64_t origin; /* where the first step starts */
	uint64_t step;
	size_t steps;
	double lead, length; /* as in a chart */
	bool is_spread;	     /* or else a call counts wholly where it starts */
};

static int64_t start_of(const struct tc_row *row)
{
	int64_t ts = 0;

	tc_to_time(tc_json(row, "ts"), &ts);
	return ts;
}

/* What has neither time nor bytes, such as an event stamped 0, must not stretch the axis. */
static bool is_drawn(const struct tc_row *row)
{
	return tc_json(row, "ts").size &&
	       (tc_number(row, "dur_sum") > 0 || tc_number(row, "size_sum") > 0);
}

/*
 * The wall time that the page states. It is that of the spans, so other records may lie outside.
 * False too if the user asked for steps that are longer than the whole run.
 */
static bool find_run(const struct page *p, uint64_t bucket, int64_t *start, int64_t *end)
{
	int64_t wall;

	return tc_to_time(tc_json(p->job.facts, "start"), start) &&
	       tc_to_time(tc_json(p->job.facts, "wall_time"), &wall) && wall >= (int64_t)bucket &&
	       (double)wall < MONTH * 1000 && !__builtin_add_overflow(*start, wall, end);
}

/* The axis is the run, but reaches to the edge of any bucket that lies outside that. */
static struct axis choose_axis(const struct page *p, struct tc_rows rows, uint64_t bucket)
{
	int64_t first = INT64_MAX, last = INT64_MIN, start, end;

	TC_FOR_EACH (row, rows) {
		first = TC_MIN(first, start_of(row));
		last = TC_MAX(last, start_of(row));
	}
	tc_wide from = first, to = (tc_wide)last + bucket, origin = first;

	if (find_run(p, bucket, &start, &end)) {
		from = start < from + bucket ? start : from;
		to = end >= last ? end : to;
		origin -= (first - from + bucket - 1) / bucket * bucket;
	}
	const tc_wide final = TC_MAX(to - 1, last) - origin;
	const uint64_t fewest = (uint64_t)(final / bucket / MOST_STEPS + 1);
	/* A step is a whole number of buckets, or some steps would hold more of them than others.
	 */
	const uint64_t step = bucket * TC_MAX(fewest, (uint64_t)round_up((double)fewest));

	return (struct axis){ .origin = (int64_t)origin,
			      .step = step,
			      .steps = (size_t)(final / step) + 1,
			      .lead = (double)(from - origin),
			      .length = (double)TC_MAX(to - from, 1) };
}

static size_t step_of(struct axis axis, int64_t ts)
{
	return (size_t)(((uint64_t)ts - (uint64_t)axis.origin) / axis.step);
}

static struct chart chart_on(struct axis axis, struct tc_rows palette, const char *others)
{
	return chart_over_time(axis.steps, (double)axis.step / 1000, axis.lead / 1000,
			       axis.length / 1000, palette, others);
}

/* How much of a step lies on the axis, in nanoseconds. */
static double length_of(struct axis axis, size_t step)
{
	const double start = (double)step * (double)axis.step;

	return fmin(start + (double)axis.step, axis.lead + axis.length) - fmax(start, axis.lead);
}

/* Gives some steps their common rate: their amounts for each `unit` nanoseconds of their time. */
static void share_rate(struct chart *chart, struct axis axis, size_t from, size_t to, double unit)
{
	double length = 0;

	for (size_t step = from; step < to; step++)
		length += length_of(axis, step);
	for (size_t i = 0; i < SERIES; i++) {
		double sum = 0;

		for (size_t step = from; step < to; step++)
			sum += chart->strips[step].values[i];
		for (size_t step = from; step < to; step++)
			chart->strips[step].values[i] = sum / (length / unit);
	}
}

/*
 * Turns amounts into rates. Spans fill only the part of a step that is within the run, so their
 * peak is never below their average. A sliver at either end joins its neighbour, or it could be a
 * spike.
 */
static void make_rates(struct chart *chart, struct axis axis, bool of_spans, double unit)
{
	const double half = (double)axis.step / 2;

	if (!of_spans) {
		axis.lead = 0;
		axis.length = (double)axis.steps * (double)axis.step;
	}
	for (size_t from = 0, to = 1; to <= axis.steps; to++) {
		if (to < axis.steps &&
		    (length_of(axis, to - 1) < half || length_of(axis, to) < half))
			continue;
		share_rate(chart, axis, from, to, unit);
		from = to;
	}
}

static void put_step_note(struct page *p, struct axis axis, const char *note)
{
	const double step = (double)axis.step / 1000;

	note = tc_phrase("%s, in steps of %s.", note, tc_as_time(step));
	if (axis.steps < FEW_STEPS)
		note = tc_phrase("%s For finer steps, give tc-analyse a shorter --bucket.", note);
	if (step * (double)(axis.steps - 1) > MONTH)
		note = tc_phrase(
			"%s These traces lie over a month apart, and may not share a clock.", note);
	put_note(p, note);
}

/* A layer's self time in a step is the time of its spans, less that of their children. */
static void fill_with_time(struct chart *chart, struct axis axis, struct tc_rows rows,
			   struct tc_rows layers)
{
	*chart = chart_on(axis, layers, "other layers");
	chart->measure = AS(COUNT);
	chart->noun = is_of_kind(rows.at[0], "async") ? "interval" : "thread";
	TC_FOR_EACH (row, rows) {
		const char *const parent = tc_text(row, "parent_cat");
		double *const values = chart->strips[step_of(axis, start_of(row))].values;
		/* Whole nanoseconds cancel exactly. */
		const double ns = round(tc_number(row, "dur_sum") * 1000);

		values[colour_among(layers, tc_text(row, "cat"))] += ns;
		values[colour_among(layers, parent)] -= parent ? ns : 0;
	}
	make_rates(chart, axis, is_of_kind(rows.at[0], NULL), 1);
}

static void put_time_charts(struct page *p, struct axis axis, struct tc_rows rows)
{
	struct chart chart;
	bool started = false;

	TC_FOR_EACH (basis, tc_group_by(rows, basis_of)) {
		fill_with_time(&chart, axis, basis->members, p->coloured);
		if (peak_of(&chart) == 0)
			continue;
		if (!started) {
			put_heading(p, "timeline", "Threads over time");
			put_step_note(p, axis, "How many threads were in each layer's own code");
		}
		if (!is_of_kind(basis, NULL))
			tc_putf(p->out, "<h3>%s: how many at once</h3>\n",
				escaped_name(basis->name));
		started = true;
		put_chart(p, &chart);
	}
}

static void fill_with_bytes(struct chart *chart, struct axis axis, struct tc_rows rows)
{
	static const char *const ops[] = { "read", "write", "other" };

	*chart = chart_on(axis, palette_of(ops, TC_COUNT(ops)), NULL);
	chart->measure = axis.is_spread ? AS(BYTES_PER_SECOND) : AS(BYTES);
	TC_FOR_EACH (row, rows) {
		const char *const op = tc_text(row, "op");
		const size_t series = tc_is(op, ops[0]) ? 0 : tc_is(op, ops[1]) ? 1 : 2;

		chart->strips[step_of(axis, start_of(row))].values[series] += row->weight;
	}
	if (axis.is_spread)
		make_rates(chart, axis, is_of_kind(rows.at[0], NULL), 1e9);
}

/* Bursts that are shorter than a step are faster than any step, as the table of I/O shows. */
static const char *describe_peak(struct page *p, const struct chart *chart,
				 const struct tc_row *one)
{
	const char *const peak =
		tc_phrase(": peak %s", as_measured(peak_of(chart), chart->measure));
	double busy_rate = 0;

	TC_FOR_EACH (row, tc_having(tc_result(&p->job, TC_IO), "cat", tc_text(one, "cat")))
		if (basis_of(row) == basis_of(one))
			busy_rate = fmax(busy_rate, tc_number(row, "bandwidth_wall"));
	if (busy_rate <= peak_of(chart) * ROUNDING)
		return peak;
	return tc_phrase("%s over a whole step, in bursts of %s", peak,
			 as_measured(busy_rate, chart->measure));
}

/* Each layer has a chart of its own, since a read can show in several layers on its way down. */
static void put_bandwidth_charts(struct page *p, struct axis axis, struct tc_rows rows)
{
	const char *const note =
		axis.is_spread ?
			"All processes together, with a call's bytes spread over its time" :
			"The bytes of the calls that started";
	struct tc_index index = { 0 };
	struct chart chart;

	TC_FOR_EACH (row, tc_weighed_by(rows, "size_sum"))
		if (row->weight > 0)
			tc_file(&index, tc_text(row, "cat"), basis_of(row), row);
	const struct tc_rows layers = tc_ranked(index.sums);

	TC_FOR_EACH (layer, tc_first(layers, MOST_BANDWIDTH_CHARTS)) {
		const char *const kind = tc_text(layer, "kind");

		fill_with_bytes(&chart, axis, layer->members);
		if (layer == layers.at[0]) {
			put_heading(p, "bandwidth", "Bandwidth");
			put_step_note(p, axis, note);
		}
		tc_putf(p->out, "<h3>%s%s%s</h3>\n", escaped_name(layer->name),
			kind ? tc_phrase(" (%s)", escaped_name(kind)) : "",
			axis.is_spread ? describe_peak(p, &chart, layer->members.at[0]) : "");
		put_chart(p, &chart);
	}
	if (layers.count > MOST_BANDWIDTH_CHARTS)
		put_note(p, "More layers moved bytes: see the table of I/O.");
}

void put_timelines(struct page *p)
{
	int64_t bucket;
	bool is_spread;
	const struct tc_rows rows = tc_pick(tc_timeline(&p->job, &bucket, &is_spread), is_drawn);

	if (!rows.count)
		return;
	struct axis axis = choose_axis(p, rows, (uint64_t)bucket);

	axis.is_spread = is_spread;
	if (axis.is_spread)
		put_time_charts(p, axis, rows);
	put_bandwidth_charts(p, axis, rows);
}

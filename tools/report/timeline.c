/* The sections over time: where time goes, and bandwidth. */
#include "chart.h"

#include <math.h>

#define MOST_BANDWIDTH_CHARTS 6
#define FEW_STEPS 10
#define MONTH (30 * 86400e6)

struct axis {
	int64_t first, last; /* the buckets' starts */
	uint64_t step;	     /* in nanoseconds */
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

/* A step is a whole number of buckets, or some steps would hold more of them than others. */
static struct axis choose_axis(struct tc_rows rows, uint64_t bucket, bool is_spread)
{
	struct axis axis = { INT64_MAX, INT64_MIN, 0, is_spread };

	TC_FOR_EACH (row, rows) {
		axis.first = TC_MIN(axis.first, start_of(row));
		axis.last = TC_MAX(axis.last, start_of(row));
	}
	const uint64_t fewest =
		((uint64_t)axis.last - (uint64_t)axis.first) / bucket / MOST_STEPS + 1;

	axis.step = bucket * TC_MAX(fewest, (uint64_t)round_up((double)fewest));
	return axis;
}

static size_t step_of(struct axis axis, int64_t ts)
{
	return (size_t)(((uint64_t)ts - (uint64_t)axis.first) / axis.step);
}

static void clear_chart(struct chart *chart, struct axis axis, struct tc_measure measure)
{
	*chart = (struct chart){ .steps = step_of(axis, axis.last) + 1,
				 .step = (double)axis.step / 1000,
				 .measure = measure };
}

static void put_step_note(struct page *p, const struct chart *chart, const char *note)
{
	note = tc_phrase("%s, in steps of %s.", note, tc_as_time(chart->step));
	if (chart->steps < FEW_STEPS)
		note = tc_phrase("%s For finer steps, give tc-analyse a shorter --bucket.", note);
	if (chart->step * (double)(chart->steps - 1) > MONTH)
		note = tc_phrase(
			"%s These traces lie over a month apart, and may not share a clock.", note);
	put_note(p, note);
}

/* A layer's self time in a step is the time of its spans, less that of their children. */
static void fill_with_time(struct chart *chart, struct axis axis, struct tc_rows rows,
			   struct tc_rows layers)
{
	clear_chart(chart, axis, AS(COUNT));
	TC_FOR_EACH (row, rows) {
		const char *const parent = tc_text(row, "parent_cat");
		const size_t step = step_of(axis, start_of(row));
		/* Whole nanoseconds cancel exactly. */
		const double ns = round(tc_number(row, "dur_sum") * 1000);

		chart->values[colour_among(layers, tc_text(row, "cat"))][step] += ns;
		chart->values[colour_among(layers, parent)][step] -= parent ? ns : 0;
	}
	for (size_t i = 0; i <= COLOURS; i++) {
		chart->names[i] = i < layers.count ? layers.at[i]->name : "other layers";
		for (size_t step = 0; step < chart->steps; step++)
			chart->values[i][step] /= (double)axis.step;
	}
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
			put_heading(p, "timeline", "Where time goes");
			put_step_note(p, &chart, "How many threads were in each layer's own code");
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

	clear_chart(chart, axis, axis.is_spread ? AS(BYTES_PER_SECOND) : AS(BYTES));
	memcpy(chart->names, ops, sizeof(ops));
	TC_FOR_EACH (row, rows) {
		const char *const op = tc_text(row, "op");
		const size_t series = tc_is(op, ops[0]) ? 0 : tc_is(op, ops[1]) ? 1 : 2;

		chart->values[series][step_of(axis, start_of(row))] +=
			row->weight / (axis.is_spread ? chart->step / 1e6 : 1);
	}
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
			put_step_note(p, &chart, note);
		}
		tc_putf(p->out, "<h3>%s%s%s%s</h3>\n", escaped_name(layer->name),
			kind ? tc_phrase(" (%s)", escaped_name(kind)) : "",
			axis.is_spread ? ": peak " : "",
			axis.is_spread ? as_measured(peak_of(&chart), chart.measure) : "");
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
	const struct axis axis = choose_axis(rows, (uint64_t)bucket, is_spread);

	if (axis.is_spread)
		put_time_charts(p, axis, rows);
	put_bandwidth_charts(p, axis, rows);
}

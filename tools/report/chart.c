#include "chart.h"

#include <math.h>

#define HEIGHT 1000 /* in the picture's own units; a step is 1 wide */
#define MOST_LINES 4
#define MOST_TICKS 8

double round_up(double number)
{
	const double power = pow(10, floor(log10(number)));

	return power * (number <= power	    ? 1 :
			number <= 2 * power ? 2 :
			number <= 5 * power ? 5 :
					      10);
}

/* The height of the first `count` series at a step. */
static double stacked(const struct chart *chart, size_t count, size_t step)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += fmax(chart->values[i][step], 0);
	return sum;
}

double peak_of(const struct chart *chart)
{
	double peak = 0;

	for (size_t step = 0; step < chart->steps; step++)
		peak = fmax(peak, stacked(chart, COLOURS + 1, step));
	return peak;
}

/* Draws the horizontal lines at round values, and gives the value at the top. */
static double put_scale(struct page *p, const struct chart *chart)
{
	const double peak = peak_of(chart) > 0 ? peak_of(chart) : 1;
	const bool is_bytes = chart->measure.quantity != TC_HOLDS_COUNT;
	const double gap =
		is_bytes ? exp2(ceil(log2(peak / MOST_LINES))) : round_up(peak / MOST_LINES);
	/* The allowance keeps a sum of rounded parts from adding an empty line. */
	const int32_t lines = (int32_t)ceil(peak / gap - 1e-3);

	for (int32_t line = 0; line <= lines; line++)
		tc_putf(p->out, "<span class=\"y\" style=\"bottom:%.1f%%\"><span>%s</span></span>",
			100.0 * line / lines,
			is_bytes && line ? as_measured(line * gap, chart->measure) :
					   tc_phrase("%g", line * gap));
	return lines * gap;
}

static void put_ticks(struct page *p, const struct chart *chart)
{
	static const struct {
		const char *name;
		double us;
	} units[] = { { "ns", 1e-3 }, { "us", 1 },    { "ms", 1e3 },   { "s", 1e6 },
		      { "min", 6e7 }, { "h", 3.6e9 }, { "d", 8.64e10 } };
	const double span = chart->length;
	size_t unit = 0;

	while (unit + 1 < TC_COUNT(units) && span >= 4 * units[unit + 1].us)
		unit++;
	const double length = span / units[unit].us, gap = round_up(length / MOST_TICKS);

	for (int32_t tick = 0; tick * gap <= length; tick++)
		tc_putf(p->out, "<span class=\"x\" style=\"left:%.1f%%\">%g %s</span>",
			100 * tick * gap / length, tick * gap, tick ? units[unit].name : "");
}

/* Each series is filled down to the axis, so the upper ones go first and leave no seams. */
static void put_areas(struct page *p, const struct chart *chart, struct tc_rows series, double top)
{
	for (size_t count = series.count; count; count--) {
		if (series.at[count - 1]->weight <= 0)
			continue;
		tc_putf(p->out, "<path class=\"c%zu\" d=\"M0 %d", count - 1, HEIGHT);
		for (size_t step = 0; step < chart->steps; step++)
			tc_putf(p->out, "V%.0fh1",
				HEIGHT * (1 - stacked(chart, count, step) / top));
		tc_putf(p->out, "V%d\"/>\n", HEIGHT);
	}
}

static void put_tooltips(struct page *p, const struct chart *chart)
{
	for (size_t step = 0; step < chart->steps; step++) {
		if (stacked(chart, COLOURS + 1, step) == 0)
			continue;
		tc_putf(p->out, "<rect x=\"%zu\" width=\"1\" height=\"%d\"><title>at %s", step,
			HEIGHT,
			as_measured(fmax((double)step * chart->step - chart->lead, 0), AS(TIME)));
		for (size_t i = COLOURS + 1; i--;)
			if (chart->values[i][step] > 0)
				tc_putf(p->out, "&#10;%s: %s", escaped_name(chart->names[i]),
					as_measured(chart->values[i][step], chart->measure));
		TC_PUT(p->out, "</title></rect>\n");
	}
}

void put_chart(struct page *p, const struct chart *chart)
{
	struct tc_rows series = { 0 };

	for (size_t i = 0; i <= COLOURS; i++) {
		struct tc_row *const one =
			tc_add_copy(&series, (struct tc_row){ .name = chart->names[i] });

		for (size_t step = 0; step < chart->steps; step++)
			one->weight += fmax(chart->values[i][step], 0);
	}
	tc_putf(p->out, "%s<div class=\"chart\">", legend(series));
	const double top = put_scale(p, chart);

	put_ticks(p, chart);
	tc_putf(p->out, "\n<svg viewBox=\"%g 0 %g %d\" preserveAspectRatio=\"none\">\n",
		chart->lead / chart->step, chart->length / chart->step, HEIGHT);
	put_areas(p, chart, series, top);
	put_tooltips(p, chart);
	TC_PUT(p->out, "</svg></div>\n");
}

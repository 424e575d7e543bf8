#include "chart.h"

#include <math.h>

/* In the picture's own units. */
#define WIDTH 10000
#define HEIGHT 1000

#define MOST_LINES 4
#define MOST_TICKS 8
#define MOST_NAMES 4

struct chart chart_over_time(size_t steps, double step, double lead, double length,
			     struct tc_rows palette, const char *others)
{
	struct chart chart = { .palette = palette,
			       .strips = tc_lasting(steps, sizeof(struct strip)),
			       .count = steps,
			       .length = length };

	for (size_t i = 0; i < SERIES; i++)
		chart.names[i] = i < TC_MIN(palette.count, COLOURS) ? palette.at[i]->name : others;
	for (size_t i = 0; i < steps; i++) {
		const double start = (double)i * step - lead;

		chart.strips[i].name =
			tc_phrase("at %s", start > 0 ? tc_as_time(start) : "the start");
		chart.strips[i].right = fmin(fmax((start + step) / length, 0), 1);
	}
	return chart;
}

double round_up(double number)
{
	const double power = pow(10, floor(log10(number)));

	return power * (number <= power	    ? 1 :
			number <= 2 * power ? 2 :
			number <= 5 * power ? 5 :
					      10);
}

/* The height of a strip's first `count` series. */
static double stacked(const struct strip *strip, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += fmax(strip->values[i], 0);
	return sum;
}

double peak_of(const struct chart *chart)
{
	double peak = 0;

	for (size_t i = 0; i < chart->count; i++)
		peak = fmax(peak, stacked(&chart->strips[i], SERIES));
	return peak;
}

static double left_of(const struct chart *chart, size_t strip)
{
	return strip ? chart->strips[strip - 1].right : 0;
}

static const char *with_unit(const struct chart *chart, double value)
{
	const char *const number = as_measured(value, chart->measure);

	if (!chart->noun)
		return number;
	if (value < 1)
		return tc_phrase("%s of one %s", tc_as_percent(value), chart->noun);
	return tc_phrase("%s %s%s", number, chart->noun, value > 1 ? "s" : "");
}

/* Draws the horizontal lines at round values, and gives the value at the top. */
static double put_scale(struct page *p, const struct chart *chart)
{
	const double peak = peak_of(chart) > 0 ? peak_of(chart) : 1;
	const bool is_share = chart->measure.quantity == TC_HOLDS_FRACTION;
	const double gap = is_share    ? 1.0 / MOST_LINES :
			   chart->noun ? round_up(peak / MOST_LINES) :
					 exp2(ceil(log2(peak / MOST_LINES)));
	const int32_t decimals = (int32_t)fmax(ceil(-log10(gap) - 1e-9), 0);
	/* The allowance keeps a sum of rounded parts from adding an empty line. */
	const int32_t lines = (int32_t)fmax(ceil(peak / gap - 1e-3), 1);

	for (int32_t line = 0; line <= lines; line++)
		tc_putf(p->out, "<span class=\"y\" style=\"bottom:%.1f%%\"><span>%s</span></span>",
			100.0 * line / lines,
			!line	    ? "0" :
			is_share    ? tc_phrase("%.0f%%", 100 * line * gap) :
			chart->noun ? tc_phrase("%.*f", decimals, line * gap) :
				      as_measured(line * gap, chart->measure));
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

/* A few strips are named below the chart. Names near an edge shift inwards, to stay in view. */
static void put_names(struct page *p, const struct chart *chart)
{
	double free_from = 0;

	for (size_t i = 0; i < chart->count; i++) {
		const double middle = (left_of(chart, i) + chart->strips[i].right) / 2;

		if (left_of(chart, i) >= free_from) {
			tc_putf(p->out,
				"<span class=\"x\" style=\"left:%.1f%%;translate:-%.0f%%\">%s</span>",
				100 * middle, 100 * middle, escaped_name(chart->strips[i].name));
			free_from = floor(middle * MOST_NAMES + 1.5) / MOST_NAMES;
		}
		if (chart->strips[i].is_marked)
			tc_putf(p->out, "<i style=\"left:%.2f%%\">&#9660;</i>", 100 * middle);
	}
}

/* Each series is filled down to the axis, so the upper ones go first and leave no seams. */
static void put_areas(struct page *p, const struct chart *chart, struct tc_rows series, double top)
{
	for (size_t count = series.count; count; count--) {
		if (series.at[count - 1]->weight <= 0)
			continue;
		tc_putf(p->out, "<path class=\"c%zu\" d=\"M0 %d",
			colour_among(chart->palette, series.at[count - 1]->name), HEIGHT);
		for (size_t i = 0; i < chart->count; i++)
			tc_putf(p->out, "V%.0fH%.0f",
				HEIGHT * (1 - stacked(&chart->strips[i], count) / top),
				WIDTH * chart->strips[i].right);
		tc_putf(p->out, "V%d\"/>\n", HEIGHT);
	}
}

static void put_tooltip(struct page *p, const struct chart *chart, size_t at)
{
	const struct strip *const strip = &chart->strips[at];
	struct tc_buf text = { 0 };

	for (size_t i = SERIES; i--;)
		if (strip->values[i] > 0)
			tc_putf(&text, "&#10;%s: %s", escaped_name(chart->names[i]),
				escaped(with_unit(chart, strip->values[i])));
	if (!text.size)
		TC_PUT(&text, "&#10;nothing");
	tc_putf(p->out,
		"<rect x=\"%.0f\" width=\"%.1f\" height=\"%d\"><title>%s%s</title></rect>\n",
		WIDTH * left_of(chart, at), WIDTH * (strip->right - left_of(chart, at)), HEIGHT,
		escaped_name(strip->name), tc_terminated(&text));
	tc_buf_free(&text);
}

void put_chart(struct page *p, const struct chart *chart)
{
	struct tc_rows series = { 0 };

	for (size_t i = 0; i < SERIES; i++) {
		struct tc_row *const one =
			tc_add_copy(&series, (struct tc_row){ .name = chart->names[i] });

		for (size_t at = 0; at < chart->count; at++)
			one->weight += fmax(chart->strips[at].values[i], 0);
	}
	tc_putf(p->out, "%s<div class=\"chart\">", legend(series, 0, chart->palette));
	const double top = put_scale(p, chart);

	(chart->length > 0 ? put_ticks : put_names)(p, chart);
	tc_putf(p->out, "\n<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n", WIDTH,
		HEIGHT);
	put_areas(p, chart, series, top);
	for (size_t at = 0; at < chart->count; at++)
		put_tooltip(p, chart, at);
	TC_PUT(p->out, "</svg></div>\n");
}

/* A chart of stacked series. Its labels are HTML, so they stay readable at any width. */
#ifndef CHART_H
#define CHART_H

#include "page.h"

#define SERIES (COLOURS + 1)

/* A column of the chart, which starts where the one before it ends. */
struct strip {
	const char *name;
	double right; /* as a fraction of the chart's width */
	double values[SERIES];
	bool is_marked;
};

struct chart {
	const char *names[SERIES]; /* from the bottom up */
	struct tc_rows palette;
	struct strip *strips;
	size_t count;
	double length; /* of the axis, in microseconds; if 0, the axis has the strips' names */
	struct tc_measure measure;
	const char *noun; /* what a count is of, such as "thread" */
};

/*
 * A chart of zeros over time, with a series for each colour of the palette and then one for the
 * `others`. The axis starts `lead` into the first step, and may end within the last.
 */
struct chart chart_over_time(size_t steps, double step, double lead, double length,
			     struct tc_rows palette, const char *others);
/* The least of 1, 2, 5, 10, 20 and so on that is `number` or more. */
double round_up(double number);
/* The height of the highest stack. */
double peak_of(const struct chart *chart);
void put_chart(struct page *p, const struct chart *chart);

#endif

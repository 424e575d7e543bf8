/* A chart of stacked series over time. Its labels are HTML, so they stay readable at any width. */
#ifndef CHART_H
#define CHART_H

#include "page.h"

#define MOST_STEPS 250

struct series {
	const char *name;
	const char *colour; /* a class of the style sheet */
	double values[MOST_STEPS];
};

struct chart {
	struct series series[COLOURS + 1];
	size_t series_count, steps;
	double step; /* in microseconds */
	struct tc_measure measure;
};

/* The least of 1, 2, 5, 10, 20 and so on that is `number` or more. */
double round_up(double number);
/* The height of the highest stack. */
double peak_of(const struct chart *chart);
void put_chart(struct page *p, const struct chart *chart);

#endif

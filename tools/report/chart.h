/* A chart of stacked series over time. Its labels are HTML, so they stay readable at any width. */
#ifndef CHART_H
#define CHART_H

#include "page.h"

#define MOST_STEPS 250

/* A series has its place for a colour, as in a stacked bar. */
struct chart {
	const char *names[COLOURS + 1];
	double values[COLOURS + 1][MOST_STEPS];
	size_t steps;
	/* In microseconds. The axis starts `lead` into the first step, and may end within the last.
	 */
	double step, lead, length;
	struct tc_measure measure;
};

/* The least of 1, 2, 5, 10, 20 and so on that is `number` or more. */
double round_up(double number);
/* The height of the highest stack. */
double peak_of(const struct chart *chart);
void put_chart(struct page *p, const struct chart *chart);

#endif

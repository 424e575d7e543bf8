/* Keeps a table small: where a device has many steps or collectives, neighbours share a row. */
#ifndef STRETCH_H
#define STRETCH_H

#include <stdint.h>

#define MOST_STEP_ROWS 256
#define NO_STEP INT64_MIN /* the number of what lies outside all steps */

/* How many neighbours share a row: a power of two, so that ranks with similar counts agree. */
static inline int64_t stretch_width(int64_t count, int64_t most_rows)
{
	int64_t width = 1;

	while (count > width * most_rows)
		width *= 2;
	return width;
}

static inline int64_t stretch_start(int64_t number, int64_t width)
{
	return number & -width;
}

#endif

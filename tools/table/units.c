#include "units.h"

#include "rows.h"

#include <inttypes.h>
#include <math.h>

/* Beyond this no unit helps, and the digits would fill the line. */
#define LARGEST 1e19
/* Up to here a double holds every whole number. */
#define LARGEST_EXACT 0x1p53

struct format format_of_field(struct tc_str name)
{
	struct format format = { .quantity = tc_quantity_of(name) };

	format.with_sign = format.quantity == TC_HOLDS_CHANGE || TC_IS(name, "delta");
	/* An unknown field may be an id, but a statistic of it is an amount, and can be rounded. */
	if (format.quantity == TC_HOLDS_UNKNOWN && tc_take_statistic(&name).size)
		format.quantity = TC_HOLDS_COUNT;
	return format;
}

int32_t decimals_of_instant(struct tc_str value)
{
	int32_t decimals = 0;
	int64_t ns;

	if (tc_to_time(value, &ns))
		for (int64_t step = 1000000000; ns % step; step /= 1000)
			decimals += 3;
	return decimals;
}

/* An instant is never rounded: its last digits are what tells it from its neighbours. */
static bool put_instant(struct tc_buf *buf, struct tc_str value, int32_t decimals)
{
	int64_t ns;

	if (!tc_to_time(value, &ns))
		return false;
	const int64_t size = imaxabs(ns);

	if (ns < 0)
		tc_put_char(buf, '-');
	tc_put_int(buf, size / 1000000000);
	const size_t point = buf->size;

	/* The leading 1 keeps the zeros, and then gives way to the point. */
	tc_put_int(buf, 1000000000 + size % 1000000000);
	buf->at[point] = '.';
	buf->size -= (size_t)(decimals ? 9 - decimals : 10);
	TC_PUT(buf, " s");
	return true;
}

bool put_quantity(struct tc_buf *buf, struct tc_str value, struct format format, struct tc_str unit,
		  struct tc_str metric)
{
	struct tc_measure measure = tc_measure_of(format.quantity, unit, metric);
	double number;
	tc_wide whole;

	if (format.quantity == TC_HOLDS_INSTANT)
		return put_instant(buf, value, format.decimals);
	if (measure.quantity == TC_HOLDS_UNKNOWN && format.quantity == TC_HOLDS_METRIC &&
	    metric.size)
		measure.quantity = TC_HOLDS_COUNT;
	if (measure.quantity == TC_HOLDS_UNKNOWN || !to_double(value, &number) ||
	    fabs(number) >= LARGEST)
		return false;
	if (number < 0 || (number > 0 && format.with_sign))
		tc_put_char(buf, number < 0 ? '-' : '+');
	if (measure.quantity == TC_HOLDS_COUNT && fabs(number) >= LARGEST_EXACT &&
	    tc_parse_wide(tc_unquoted(value), 0, &whole))
		tc_put_count(buf, (uint64_t)(whole < 0 ? -whole : whole));
	else
		tc_put_measured(buf, fabs(number), measure);
	return true;
}

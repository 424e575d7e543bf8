#include "units.h"

#include "rows.h"

#include <inttypes.h>
#include <math.h>

/* Beyond this no unit helps, and the digits would fill the line. */
#define LARGEST 1e19

static bool is_percentile(struct tc_str word)
{
	tc_wide ignored;

	return tc_starts(word, TC_STR("p")) &&
	       tc_parse_wide((struct tc_str){ word.at + 1, word.size - 1 }, 0, &ignored);
}

struct tc_str take_statistic(struct tc_str *name)
{
	const char *const mark = name->size ? memrchr(name->at, '_', name->size) : NULL;
	const struct tc_str word = mark ? tc_between(mark + 1, name->at + name->size) : TC_STR("");

	if (!TC_IS(word, "sum") && !TC_IS(word, "min") && !TC_IS(word, "max") &&
	    !TC_IS(word, "mean") && !TC_IS(word, "std") && !TC_IS(word, "old") &&
	    !is_percentile(word))
		return TC_STR("");
	name->size -= word.size + 1;
	return word;
}

enum unit unit_of_field(struct tc_str name)
{
	static const struct {
		const char *name;
		enum unit unit;
	} known[] = {
		{ "dur", TIME },
		{ "ts", INSTANT },
		{ "size", BYTES },
		{ "count", COUNT },
		{ "calls", COUNT },
		{ "intensity", COUNT },
		{ "bandwidth", BYTES_PER_SECOND },
		{ "bandwidth_wall", BYTES_PER_SECOND },
		{ "ops", PER_SECOND },
		{ "value", BY_UNIT },
		{ "self", BY_UNIT },
		{ "total", BY_UNIT },
		{ "old", BY_METRIC },
		{ "new", BY_METRIC },
		{ "delta", BY_METRIC },
		{ "change", CHANGE },
	};
	bool is_statistic = false, is_spread = false;

	for (struct tc_str word; (word = take_statistic(&name)).size; is_statistic = true)
		is_spread |= TC_IS(word, "std");
	for (size_t i = 0; i < TC_COUNT(known); i++)
		if (tc_equal(name, tc_str_of(known[i].name)))
			return known[i].unit == INSTANT && is_spread ? TIME : known[i].unit;
	if (name.size && memmem(name.at, name.size, "_frac_", strlen("_frac_")))
		return FRACTION;
	/* What a trace put in args has the trace's own units. */
	if (tc_ends(name, TC_STR("_time")) && !tc_starts(name, TC_STR("args.")))
		return TIME;
	return is_statistic || tc_ends(name, TC_STR("_distinct")) ? COUNT : VERBATIM;
}

static struct format format_of_named_unit(struct tc_str name)
{
	const int32_t scale = tc_time_unit_scale(name);

	if (scale >= 0)
		return (struct format){ .unit = TIME, .ns = pow(10, scale) };
	return (struct format){ .unit = TC_IS(name, "bytes") ? BYTES : COUNT };
}

struct format format_for(enum unit unit, struct tc_str record_unit, struct tc_str metric)
{
	if ((unit == BY_METRIC || unit == CHANGE) && !metric.size)
		unit = VERBATIM;
	if (unit == BY_METRIC) {
		unit = unit_of_field(metric);
		unit = unit == INSTANT			     ? TIME :
		       unit == VERBATIM || unit == BY_METRIC ? COUNT :
							       unit;
	}
	if (unit == BY_UNIT)
		return format_of_named_unit(record_unit);
	return (struct format){ .unit = unit, .ns = 1e3, .with_sign = unit == CHANGE };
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

	tc_putf(buf, "%s%" PRId64 ".%09" PRId64, ns < 0 ? "-" : "", size / 1000000000,
		size % 1000000000);
	buf->size -= (size_t)(decimals ? 9 - decimals : 10);
	TC_PUT(buf, " s");
	return true;
}

void put_count(struct tc_buf *buf, uint64_t count)
{
	char digits[TC_NUMBER_SIZE];
	const char *const end = tc_print_uint(digits, count);

	for (const char *digit = digits; digit < end; digit++) {
		if (digit > digits && (end - digit) % 3 == 0)
			tc_put_char(buf, ',');
		tc_put_char(buf, *digit);
	}
}

/* Whole numbers exactly; others to three digits, or to their whole part if that is longer. */
static void put_amount(struct tc_buf *buf, struct tc_str value, double size)
{
	tc_wide rounded;

	if ((size >= 99.95 || size == floor(size)) &&
	    tc_parse_wide(tc_unquoted(value), 0, &rounded))
		put_count(buf, (uint64_t)(rounded < 0 ? -rounded : rounded));
	else
		tc_putf(buf, "%#.3g", size);
}

void put_percent(struct tc_buf *buf, double fraction)
{
	if (fraction > 0 && fraction < 0.0005)
		TC_PUT(buf, "<0.1%");
	else
		tc_putf(buf, "%.*f%%", fraction < 10, 100 * fraction);
}

bool put_quantity(struct tc_buf *buf, struct tc_str value, struct format format)
{
	double number;

	if (format.unit == INSTANT)
		return put_instant(buf, value, format.decimals);
	if (format.unit == VERBATIM || !to_double(value, &number) || fabs(number) >= LARGEST)
		return false;
	const double size = fabs(number);

	if (number < 0 || (number > 0 && format.with_sign))
		tc_put_char(buf, number < 0 ? '-' : '+');
	if (format.unit == CHANGE && size < 0.0005)
		TC_PUT(buf, "0.0%");
	else if (format.unit == FRACTION || format.unit == CHANGE)
		put_percent(buf, size);
	else if (format.unit == TIME && size > 0)
		tc_put_human_time(buf, size * format.ns);
	else if (format.unit == BYTES || format.unit == BYTES_PER_SECOND)
		tc_put_human_size(buf, size);
	else
		put_amount(buf, value, size);
	if (format.unit == BYTES_PER_SECOND || format.unit == PER_SECOND)
		TC_PUT(buf, "/s");
	return true;
}

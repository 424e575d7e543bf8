#include "quantity.h"

#include <math.h>

const char *const tc_main_measures[] = { "self_time_sum", "dur_sum", "value_sum",
					 "size_sum",	  "self",    "count" };

const char *const tc_statistic_names[] = {
	[TC_STAT_SUM] = "sum",	 [TC_STAT_MIN] = "min", [TC_STAT_MAX] = "max",
	[TC_STAT_MEAN] = "mean", [TC_STAT_STD] = "std",
};

/* "old" marks the earlier side in tc-diff's rows. */
static bool is_statistic_suffix(struct tc_str suffix)
{
	tc_wide ignored;

	for (size_t i = 0; i < TC_COUNT(tc_statistic_names); i++)
		if (tc_equal(suffix, tc_str_of(tc_statistic_names[i])))
			return true;
	return TC_IS(suffix, "old") ||
	       (tc_starts(suffix, TC_STR("p")) &&
		tc_parse_wide((struct tc_str){ suffix.at + 1, suffix.size - 1 }, 0, &ignored));
}

struct tc_str tc_take_statistic(struct tc_str *field)
{
	const char *const mark = field->size ? memrchr(field->at, '_', field->size) : NULL;
	const struct tc_str suffix =
		mark ? tc_between(mark + 1, field->at + field->size) : TC_STR("");

	if (!is_statistic_suffix(suffix))
		return TC_STR("");
	field->size -= suffix.size + 1;
	return suffix;
}

bool tc_is_statistic(struct tc_str field)
{
	return tc_take_statistic(&field).size || tc_ends(field, TC_STR("_distinct"));
}

static bool is_listed(struct tc_str field, const char *list)
{
	for (const char *at = list, *end; *at; at = end + (*end == ' ')) {
		end = strchrnul(at, ' ');
		if (tc_equal(field, tc_between(at, end)))
			return true;
	}
	return false;
}

/* For the fields that these tools write, and their statistics. */
static enum tc_quantity own_quantity(struct tc_str *field)
{
	static const char *const fields[] = {
		[TC_HOLDS_COUNT] = "count calls intensity",
		[TC_HOLDS_TIME] = ("dur self_time child_time parent_time root_time overlap_time "
				   "exposed_time busy_time wall_time queue_time cpu_time cost "
				   "launch_delay"),
		[TC_HOLDS_INSTANT] = "ts",
		[TC_HOLDS_BYTES] = "size message_size",
		[TC_HOLDS_BYTES_PER_SECOND] = "bandwidth bandwidth_wall",
		[TC_HOLDS_CALLS_PER_SECOND] = "ops",
		[TC_HOLDS_FRACTION] = "share",
		[TC_HOLDS_CHANGE] = "change",
		[TC_HOLDS_UNIT] = "value self total",
		[TC_HOLDS_METRIC] = "old new delta",
	};
	const struct tc_str window = TC_STR("window."); /* tc-overlap copies fields into it */
	bool is_deviation = false;

	if (tc_starts(*field, window))
		*field = (struct tc_str){ field->at + window.size, field->size - window.size };
	for (struct tc_str suffix; (suffix = tc_take_statistic(field)).size;)
		is_deviation |= TC_IS(suffix, "std");
	for (enum tc_quantity holds = TC_HOLDS_COUNT; holds < TC_COUNT(fields); holds++)
		if (is_listed(*field, fields[holds]))
			return holds == TC_HOLDS_INSTANT && is_deviation ? TC_HOLDS_TIME : holds;
	return TC_HOLDS_UNKNOWN;
}

enum tc_quantity tc_quantity_of(struct tc_str field)
{
	const enum tc_quantity own = own_quantity(&field);

	if (own != TC_HOLDS_UNKNOWN || !field.size)
		return own;
	if (tc_ends(field, TC_STR("_distinct")))
		return TC_HOLDS_COUNT;
	if (memmem(field.at, field.size, "_frac_", strlen("_frac_")))
		return TC_HOLDS_FRACTION;
	/* What a trace put in args has the trace's own units. */
	if (tc_ends(field, TC_STR("_time")) && !tc_starts(field, TC_STR("args.")))
		return TC_HOLDS_TIME;
	return TC_HOLDS_UNKNOWN;
}

bool tc_is_own_time(struct tc_str field)
{
	const enum tc_quantity own = own_quantity(&field);

	return own == TC_HOLDS_TIME || own == TC_HOLDS_INSTANT;
}

struct tc_measure tc_measure_of(enum tc_quantity quantity, struct tc_str unit, struct tc_str metric)
{
	if (quantity == TC_HOLDS_METRIC)
		quantity = tc_quantity_of(metric);
	if (quantity == TC_HOLDS_METRIC || (quantity == TC_HOLDS_CHANGE && !metric.size))
		quantity = TC_HOLDS_UNKNOWN;
	if (quantity == TC_HOLDS_TIME || quantity == TC_HOLDS_INSTANT)
		return (struct tc_measure){ quantity, 1000 };
	if (quantity != TC_HOLDS_UNIT)
		return (struct tc_measure){ quantity, 0 };
	const int32_t scale = tc_time_unit_scale(unit);

	if (scale >= 0)
		return (struct tc_measure){ TC_HOLDS_TIME, llround(pow(10, scale)) };
	return (struct tc_measure){ TC_IS(unit, "bytes") ? TC_HOLDS_BYTES : TC_HOLDS_COUNT, 0 };
}

/* As "%.*f" with up to two decimals, in a tenth of the time. */
static void put_fixed(struct tc_buf *buf, double number, int decimals)
{
	const int64_t scale = decimals == 2 ? 100 : decimals == 1 ? 10 : 1;
	const double scaled = fabs(number) * (double)scale, rounded = rint(scaled);

	/* At a tie the product has lost the bits that decide. */
	if (!(scaled < 0x1p52) || fabs(scaled - rounded) == 0.5 || signbit(number)) {
		tc_putf(buf, "%.*f", decimals, number);
		return;
	}
	const int64_t digits = (int64_t)rounded;

	tc_put_int(buf, digits / scale);
	if (decimals)
		tc_put_char(buf, '.');
	if (decimals == 2)
		tc_put_char(buf, (char)('0' + digits / 10 % 10));
	if (decimals)
		tc_put_char(buf, (char)('0' + digits % 10));
}

static void put_human(struct tc_buf *buf, double number, double step, const char *const *unit)
{
	const char *const *const smallest = unit;

	for (; fabs(number) >= 999.5 && unit[1]; unit++)
		number /= step;
	const int decimals = fabs(number) < 9.995 ? 2 : fabs(number) < 99.95 ? 1 : 0;

	put_fixed(buf, number, unit == smallest && number == floor(number) ? 0 : decimals);
	tc_put_char(buf, ' ');
	tc_put(buf, tc_str_of(*unit));
}

void tc_put_human_time(struct tc_buf *buf, double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s", NULL };

	put_human(buf, ns, 1000, units);
}

void tc_put_human_size(struct tc_buf *buf, double bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", NULL };

	put_human(buf, bytes, 1024, units);
}

void tc_put_count(struct tc_buf *buf, uint64_t count)
{
	char digits[TC_NUMBER_SIZE];
	const char *const end = tc_print_uint(digits, count);

	for (const char *digit = digits; digit < end; digit++) {
		if (digit > digits && (end - digit) % 3 == 0)
			tc_put_char(buf, ',');
		tc_put_char(buf, *digit);
	}
}

void tc_put_percent(struct tc_buf *buf, double fraction)
{
	if (fraction > 0 && fraction < 0.0005)
		TC_PUT(buf, "<0.1");
	else
		put_fixed(buf, 100 * fraction, fraction < 10);
	tc_put_char(buf, '%');
}

void tc_put_measured(struct tc_buf *buf, double number, struct tc_measure measure)
{
	const enum tc_quantity holds = measure.quantity;
	const double size = fabs(number);

	if (number < 0)
		tc_put_char(buf, '-');
	if (holds == TC_HOLDS_CHANGE && size < 0.0005)
		TC_PUT(buf, "0.0%");
	else if (holds == TC_HOLDS_FRACTION || holds == TC_HOLDS_CHANGE)
		tc_put_percent(buf, size);
	else if (measure.ns && size > 0)
		tc_put_human_time(buf, size * (double)measure.ns);
	else if (holds == TC_HOLDS_BYTES || holds == TC_HOLDS_BYTES_PER_SECOND)
		tc_put_human_size(buf, size);
	else if ((size >= 99.95 || size == floor(size)) && size < (double)UINT64_MAX)
		tc_put_count(buf, (uint64_t)round(size));
	else
		tc_putf(buf, "%#.3g", size);
	if (holds == TC_HOLDS_BYTES_PER_SECOND || holds == TC_HOLDS_CALLS_PER_SECOND)
		TC_PUT(buf, "/s");
}

int32_t tc_time_unit_scale(struct tc_str unit)
{
	static const char *const names[][2] = { { "ns", "nanosecond" },
						{ "us", "microsecond" },
						{ "ms", "millisecond" },
						{ "s", "second" } };

	for (size_t i = 0; i < TC_COUNT(names); i++)
		if (tc_equal(unit, tc_str_of(names[i][0])) ||
		    tc_starts(unit, tc_str_of(names[i][1])))
			return 3 * (int32_t)i;
	return TC_IS(unit, "µs") ? 3 : -1;
}

#include "strips.h"

#define MICROSECOND 1000

static void widen(struct strips *strips)
{
	for (size_t s = 0; s < strips->count; s++) {
		tc_wide *const times = strips->series[s].times;

		for (size_t i = 0; i < STRIPS; i++)
			times[i] = i < STRIPS / 2 ? times[2 * i] + times[2 * i + 1] : 0;
	}
	strips->width *= 2;
}

static struct series *series_of(struct strips *strips, word name, word cause)
{
	for (size_t s = 0; s < strips->count; s++)
		if (strips->series[s].name == name && strips->series[s].cause == cause)
			return &strips->series[s];
	TC_GROW(strips->series, strips->capacity, strips->count + 1);
	strips->series[strips->count] = (struct series){ .name = name, .cause = cause };
	return &strips->series[strips->count++];
}

void strips_add(struct strips *strips, word name, word cause, struct tc_interval time)
{
	if (!strips->width)
		*strips = (struct strips){ .start = time.start, .width = MICROSECOND };
	struct series *const series = series_of(strips, name, cause);
	const tc_wide end = (tc_wide)time.end - strips->start;
	tc_wide from = TC_MAX((tc_wide)time.start - strips->start, 0);

	while (end > strips->width * STRIPS)
		widen(strips);
	/* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the width starts above 0, and doubles */
	for (tc_wide index = from / strips->width; from < end; index++) {
		const tc_wide to = TC_MIN(end, (index + 1) * strips->width);

		series->times[index] += to - from;
		from = to;
	}
}

void strips_report(const struct strips *strips, struct table *table)
{
	const word width = number_word(table->dictionary, (int64_t)(strips->width / MICROSECOND));

	for (size_t s = 0; s < strips->count; s++) {
		const struct series *const series = &strips->series[s];

		for (int64_t i = 0; i < STRIPS; i++)
			if (series->times[i])
				table_add(table,
					  KEY(number_word(table->dictionary, i), width,
					      series->name, series->cause),
					  &(struct entry){ .count = 1, .time = series->times[i] });
	}
}

void strips_free(struct strips *strips)
{
	tc_free(strips->series);
}

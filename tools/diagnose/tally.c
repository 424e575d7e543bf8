#include "tally.h"

#include "words.h"

#include <stdlib.h>

struct total *total_of(struct tally *tally, const char *key)
{
	const uint32_t number = tc_intern(&tally->numbers, TC_BYTES(key));

	tally->count = tally->numbers.count;
	TC_GROW(tally->at, tally->capacity, tally->count);
	tally->at[number].key = key;
	return &tally->at[number];
}

struct total *tally_row(struct tally *tally, const char *key, const struct row *row)
{
	struct total *const total = total_of(tally, key);

	total->count += row->count;
	total->time += row->time;
	total->several |=
		row->several || (total->longest && total->longest->example != row->example);
	if (!total->longest || row->time > total->longest->time)
		total->longest = row;
	return total;
}

struct total find_total(const struct tally *tally, const char *key)
{
	const uint32_t number = tc_intern_find(&tally->numbers, TC_BYTES(key));

	return number == TC_NONE ? (struct total){ 0 } : tally->at[number];
}

struct total costliest(const struct tally *tally)
{
	struct total most = { 0 };

	for (size_t i = 0; i < tally->count; i++)
		if (tally->at[i].time > most.time)
			most = tally->at[i];
	return most;
}

void free_tally(struct tally *tally)
{
	free(tally->at);
	tc_intern_free(&tally->numbers);
	*tally = (struct tally){ 0 };
}

const char *shown_name(struct total total)
{
	return total.several || !total.longest ? total.key : total.longest->example;
}

const char *where_named(const char *field, struct total total)
{
	const char *const example = total.longest ? total.longest->example : NULL;

	return total.several ? where_like(field, example) : where_is(field, example);
}

static int by_value(const void *a, const void *b)
{
	return TC_ORDER(*(const double *)a, *(const double *)b);
}

double median_of(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), by_value);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

#include "functions.h"

#include "fields.h"

#include <stdlib.h>

#define CACHED_NAMES 65536
/* Of each thread. A function that makes a process slow is among its heaviest. */
#define REPORTED 32

static uint32_t add_name(struct functions *functions, struct table *table, struct tc_str cat,
			 struct tc_str name)
{
	const word key[2] = { word_of(table, cat), family_word(table, name) };
	const uint32_t count = functions->numbers.count;
	const uint32_t number = tc_intern(&functions->numbers, TC_BYTES(key));

	TC_GROW(functions->all, functions->capacity, number + (size_t)1);
	struct function *const function = &functions->all[number];

	if (number == count)
		*function = (struct function){ .cat = key[0],
					       .family = key[1],
					       .example = word_of(table, name) };
	else if (!tc_equal(name, text_of(table, function->example)))
		function->several = true;
	return number;
}

uint32_t find_function(struct functions *functions, struct table *table,
		       const struct tc_record *record)
{
	const struct tc_str cat = tc_get(record, CAT), name = tc_get(record, NAME);
	char *to = tc_room(&functions->name, cat.size + name.size + 1);

	to = tc_print_padded(TC_PRINT(tc_print_padded(to, cat), ","), name);
	if (functions->names.count == CACHED_NAMES)
		tc_intern_free(&functions->names);
	const uint32_t count = functions->names.count;
	const uint32_t cached = tc_intern(&functions->names, tc_between(functions->name.at, to));

	if (cached == count) {
		TC_GROW(functions->number_of_name, functions->names_capacity, cached + (size_t)1);
		functions->number_of_name[cached] = add_name(functions, table, cat, name);
	}
	return functions->number_of_name[cached];
}

struct entry function_entry(const struct table *table, const struct function *function,
			    tc_wide count, tc_wide time)
{
	return (struct entry){ .count = count,
			       .time = time,
			       .example = text_of(table, function->example),
			       .several = function->several };
}

static int by_self_time(const void *a, const void *b)
{
	const struct function *const x = a, *const y = b;

	return TC_ORDER(y->self_time, x->self_time);
}

static int by_root_time(const void *a, const void *b)
{
	const struct function *const x = a, *const y = b;

	return x->is_root != y->is_root ? y->is_root - x->is_root :
					  TC_ORDER(y->root_time, x->root_time);
}

/* The functions start in the order of the thread's spans, so ties fall alike in any shard. */
void report_functions(struct functions *functions, struct table *table, word process)
{
	const size_t count = functions->numbers.count;

	qsort(functions->all, count, sizeof(*functions->all), by_self_time);
	for (size_t i = 0; i < count; i++) {
		const struct function *const f = &functions->all[i];
		const struct entry named = function_entry(table, f, f->calls, f->self_time);

		table_add(table, &(struct key){ LAYER, { process, f->cat } },
			  &(struct entry){ .count = f->calls, .time = f->self_time });
		if (i < REPORTED)
			table_add(table, &(struct key){ FUNCTION, { process, f->cat, f->family } },
				  &named);
	}
	qsort(functions->all, count, sizeof(*functions->all), by_root_time);
	for (size_t i = 0; i < TC_MIN(count, REPORTED) && functions->all[i].is_root; i++)
		table_add(table, &(struct key){ ROOT, { process, functions->all[i].family } },
			  &(struct entry){ .count = 1, .time = functions->all[i].root_time });
}

void functions_free(struct functions *functions)
{
	free(functions->all);
	tc_intern_free(&functions->numbers);
	tc_intern_free(&functions->names);
	free(functions->number_of_name);
	tc_buf_free(&functions->name);
	*functions = (struct functions){ 0 };
}

/* One thread's functions. A function is a layer and a family of names. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include "table.h"

struct function {
	word cat, family, example;
	bool several; /* names other than the example were seen */
	bool is_root;
	int64_t calls;
	tc_wide self_time, root_time;
};

/* Starts as { 0 }. */
struct functions {
	struct function *all;
	size_t capacity;
	struct tc_intern numbers; /* of the functions, by layer and family */

	/* A cache from a real layer and name to the function's number. */
	struct tc_intern names;
	uint32_t *number_of_name;
	size_t names_capacity;
	struct tc_buf name;
};

/* The number of the record's function. */
uint32_t find_function(struct functions *functions, struct table *table,
		       const struct tc_record *record);
/* An entry that has the function's real name. */
struct entry function_entry(const struct table *table, const struct function *function,
			    tc_wide count, tc_wide time);
/* Adds the process's layers, heaviest functions and roots to the table. */
void report_functions(struct functions *functions, struct table *table, word process);
/* Leaves it empty and usable. */
void functions_free(struct functions *functions);

#endif

/* What an export's rows are called, as JSON. A result is valid until the next of its kind. */
#ifndef NAMES_H
#define NAMES_H

#include "database.h"
#include "intern.h"

enum naming { AS_KERNEL, AS_CALL, AS_RANGE };

struct names {
	struct database *database;
	sqlite3_stmt *lookup;	      /* in StringIds; NULL if there is no such table */
	struct tc_intern known;	      /* the JSON of names that were looked up */
	TC_MAP(uint32_t) by_id;	      /* numbers in `known` */
	TC_MAP(struct tc_buf) models; /* by pid and device */
	struct tc_buf json;
};

void open_names(struct names *n, struct database *d);
void close_names(struct names *n);

struct tc_str name_from_text(struct names *n, struct tc_str text, enum naming naming);
/* Empty if StringIds has no such id. */
struct tc_str name_from_id(struct names *n, int64_t id, enum naming naming);
struct tc_str name_of_copy(struct names *n, int64_t direction, int64_t from, int64_t to);
struct tc_str name_of_set(struct names *n, int64_t memory);
/* Empty if the export does not say. */
struct tc_str model_of(struct names *n, int64_t pid, int64_t device);

#endif

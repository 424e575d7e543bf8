/* The locks of a lock log, each with the time from its requests to its unlocks. */
#include "topic.h"

#define FIELDS(X) X(OBJECT, "object", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

static const struct table_plan tables[] = {
	{ "lock", { "cat", "object" } },
	{ 0 },
};

static bool add_lock(struct pass *p, const struct item *record)
{
	struct tc_interval time;

	if (record->kind == TC_ASYNC && get_json(p, record, OBJECT).size &&
	    get_interval(p, record, &time))
		table_add(p->tables, KEY(get_word(p, record, CAT), get_word(p, record, OBJECT)),
			  &(struct entry){ .count = 1, .time = tc_length(time) });
	return false;
}

const struct topic locks_topic = { .fields = fields, .tables = tables, .record = add_lock };

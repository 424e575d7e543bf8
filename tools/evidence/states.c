/* The states that tc-sched gives, by the name of the thread. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(COMM, "comm", NOT_OF_SPANS)                                                              \
	X(CALLER, "caller", NOT_OF_SPANS)                                                          \
	X(TID, "tid", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

static const struct table_plan tables[] = {
	{ "state", { "of", "name", "comm", "caller", "tid" } },
	{ 0 },
};

static bool is_state(const struct pass *p, const struct item *record)
{
	return FIELD_IS(p, record, NAME, "running") || FIELD_IS(p, record, NAME, "runnable") ||
	       FIELD_IS(p, record, NAME, "blocked") || FIELD_IS(p, record, NAME, "iowait") ||
	       FIELD_IS(p, record, NAME, "sleeping");
}

static bool add_state(struct pass *p, const struct item *record)
{
	struct tc_interval time;

	if (record->kind != TC_ASYNC || !FIELD_IS(p, record, CAT, "sched") || !is_state(p, record))
		return false;
	const word comm = get_word(p, record, COMM);

	if (get_interval(p, record, &time))
		table_add(p->tables,
			  KEY(process_of(p, record), get_word(p, record, NAME),
			      family_of(p->dictionary, comm), get_word(p, record, CALLER),
			      get_word(p, record, TID)),
			  &(struct entry){
				  .count = 1, .time = tc_length(time), .example.name = comm });
	return true;
}

const struct topic states_topic = { .fields = fields, .tables = tables, .record = add_state };

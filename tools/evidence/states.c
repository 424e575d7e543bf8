/* The states that tc-sched gives, or their sums from tc-waits --digest, by the name of the thread.
 */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(COMM, "comm", NOT_OF_SPANS)                                                              \
	X(CALLER, "caller", NOT_OF_SPANS)                                                          \
	X(TID, "tid", NOT_OF_SPANS)                                                                \
	X(COUNT, "count", NOT_OF_SPANS)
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
	int64_t count;

	if ((record->kind != TC_ASYNC && record->kind != TC_AGGREGATE) ||
	    !FIELD_IS(p, record, CAT, "sched") || !is_state(p, record))
		return false;
	const word comm = get_word(p, record, COMM);

	if (get_count(p, record, COUNT, &count) && get_interval(p, record, &time))
		table_add(p->tables,
			  KEY(process_of(p, record), get_word(p, record, NAME),
			      family_of(p->dictionary, comm), get_word(p, record, CALLER),
			      get_word(p, record, TID)),
			  &(struct entry){
				  .count = count, .time = tc_length(time), .example.name = comm });
	return true;
}

const struct topic states_topic = { .fields = fields, .tables = tables, .record = add_state };

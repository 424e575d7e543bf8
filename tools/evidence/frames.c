/* Android's frames, by the causes for which they were late. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(PROCESS, "process", NOT_OF_SPANS)                                                        \
	X(JANK, "args.jank", NOT_OF_SPANS)                                                         \
	X(UNFINISHED, "unfinished", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

static const struct table_plan tables[] = {
	{ "frame", { "of", "process", "cause" } },
	{ 0 },
};

/* A frame that lost its end seems to last as long as the trace. */
static bool add_frame(struct pass *p, const struct item *record)
{
	struct tc_interval time;

	if (record->kind == TC_ASYNC && FIELD_IS(p, record, CAT, "frame") &&
	    FIELD_IS(p, record, NAME, "actual_frame") &&
	    !TC_IS(get_json(p, record, UNFINISHED), "true") && get_interval(p, record, &time))
		table_add(p->tables,
			  KEY(process_of(p, record), get_word(p, record, PROCESS),
			      get_word(p, record, JANK)),
			  &(struct entry){ .count = 1, .time = tc_length(time) });
	return false;
}

const struct topic frames_topic = { .fields = fields, .tables = tables, .record = add_frame };

/* The sums and the leads of tc-critical-path --all. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(STATE, "state", NOT_OF_SPANS)                                                            \
	X(COMMAND, "command", NOT_OF_SPANS)                                                        \
	X(OP, "op", NOT_OF_SPANS)                                                                  \
	X(SIZE, "size", NOT_OF_SPANS)                                                              \
	X(ERROR, "error", NOT_OF_SPANS)                                                            \
	X(FILE_NAME, "file", NOT_OF_SPANS)                                                         \
	X(PEER, "peer", NOT_OF_SPANS)                                                              \
	X(STACK, "stack", NOT_OF_SPANS)                                                            \
	X(INDEX, "index", NOT_OF_SPANS)                                                            \
	X(LEAD, "lead", NOT_OF_SPANS)                                                              \
	X(GAIN, "gain", NOT_OF_SPANS)                                                              \
	X(FACTS, "facts", NOT_OF_SPANS)                                                            \
	X(COUNT, "count", NOT_OF_SPANS)                                                            \
	X(TIME, "time", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

enum { PATH, STRIP, LEADS, TABLES };

static const struct table_plan tables[] = {
	[PATH] = { "path",
		   { "state", "command", "name", "cat", "op", "size", "error", "file", "peer",
		     "stack" } },
	[STRIP] = { "path-strip", { "index", "state" } },
	[LEADS] = { "lead", { "lead", "state", "gain", "facts" } },
	{ 0 },
};

static bool add_row(struct pass *p, const struct item *record)
{
	const struct tc_str kind = tc_unquoted(tc_get(record->record, TC_KIND));
	struct entry entry = { 0 };
	size_t table = 0;
	int64_t time;

	if (record->kind != TC_UNKNOWN_KIND)
		return false;
	while (table < TABLES && !tc_equal(kind, tc_str_of(tables[table].kind)))
		table++;
	if (table == TABLES || !tc_to_time(get_json(p, record, TIME), &time) || time < 0)
		return false;
	entry.time = time;
	entry.count = get_number(p, record, COUNT, &entry.count) ? TC_MAX(entry.count, 0) : 0;
#define WORD(field) get_word(p, record, field)
	const word file = WORD(FILE_NAME);

	entry.example = (struct example){ file, .longest = file ? time : 0 };
	table_add(&p->tables[table],
		  table == PATH	 ? KEY(WORD(STATE), WORD(COMMAND), WORD(NAME), WORD(CAT), WORD(OP),
				       WORD(SIZE), WORD(ERROR), family_of(p->dictionary, file),
				       WORD(PEER), WORD(STACK)) :
		  table == STRIP ? KEY(WORD(INDEX), WORD(STATE)) :
				   KEY(WORD(LEAD), WORD(STATE), WORD(GAIN), WORD(FACTS)),
		  &entry);
	return true;
}

const struct topic path_topic = { .fields = fields, .tables = tables, .record = add_row };

#include "rows.h"

#include <inttypes.h>

#define MOST_EVENT_COLUMNS 7
#define NS_DIGITS 9

/* The field behind each column of the events' tables but the first, which is the event's id. */
static const char *const event_fields[RECORDS][MOST_EVENT_COLUMNS] = {
	[RAW_ENTRIES] = { "comm", "tid", "pid", "cpu", "ts", "name", "body" },
	[SWITCHES] = { "args.prev_comm", "args.prev_pid", "args.prev_prio", "args.prev_state",
		       "args.next_comm", "args.next_pid", "args.next_prio" },
	[BLOCKED_REASONS] = { "args.pid", "args.iowait", "args.caller" },
	[SOURCES] = { "source" },
};

struct reading {
	struct spool *spool;
	tc_field fields[RECORDS][MOST_EVENT_COLUMNS], cat, name, source;
	size_t file; /* which input the last event came from */
	struct tc_buf last_source, scratch;
	uint64_t without_args;
};

/* The cell of the column `timestamp`. */
static struct tc_str in_seconds(struct reading *r, const struct tc_record *record)
{
	int64_t ns;

	r->scratch.size = 0;
	if (tc_need_time(r->spool->tool, record, TC_TS, &ns))
		tc_put_wide(&r->scratch, ns, NS_DIGITS);
	return tc_content(&r->scratch);
}

static void add_event_row(struct reading *r, enum table table, const struct tc_record *record)
{
	for (uint32_t i = 0; i < MOST_EVENT_COLUMNS; i++) {
		const tc_field field = r->fields[table][i];

		if (tc_has(record, field))
			add_cell(r->spool, i + 1,
				 field == TC_TS ? in_seconds(r, record) : tc_get(record, field));
	}
	if (!r->spool->cells.size && (table == SWITCHES || table == BLOCKED_REASONS))
		r->without_args++;
	else
		end_row(r->spool, table);
}

static void add_event(struct reading *r, const struct tc_record *record)
{
	const struct tc_str name = tc_get(record, r->name), source = tc_get(record, r->source);
	const size_t file = tc_file_number(r->spool->tool->in);

	add_event_row(r, RAW_ENTRIES, record);
	if (TC_IS(name, "\"sched_switch\""))
		add_event_row(r, SWITCHES, record);
	else if (TC_IS(name, "\"sched_blocked_reason\""))
		add_event_row(r, BLOCKED_REASONS, record);
	if (file == r->file && tc_equal(source, tc_content(&r->last_source)))
		return;
	r->file = file;
	r->last_source.size = 0;
	tc_put(&r->last_source, source);
	add_event_row(r, SOURCES, record);
}

static void add_record(struct reading *r, const struct tc_record *record)
{
	struct spool *const spool = r->spool;

	for (uint32_t number = 1; number <= record->layout->count; number++)
		if (!record->layout->members[number].depth)
			add_cell(spool, tc_number_name(&spool->fields, record, number),
				 tc_value(record, number));
	if (spool->fields.all.count > MOST_COLUMNS)
		tc_reject(spool->tool, TOO_MANY_COLUMNS);
	end_row(spool, RECORDS);
}

void spool_rows(struct spool *spool)
{
	struct tc_tool *const t = spool->tool;
	struct reading r = { .spool = spool };
	struct tc_record record;

	r.cat = tc_want(t, "cat");
	r.name = tc_want(t, "name");
	r.source = tc_want(t, "source");
	for (enum table table = 0; table < RECORDS; table++)
		for (size_t i = 0; i < MOST_EVENT_COLUMNS && event_fields[table][i]; i++)
			r.fields[table][i] = tc_want(t, event_fields[table][i]);
	while (tc_next(t, &record))
		if (tc_kind_of(&record) == TC_EVENT && TC_IS(tc_get(&record, r.cat), "\"ftrace\""))
			add_event(&r, &record);
		else
			add_record(&r, &record);
	if (r.without_args)
		tc_warn(t,
			"scheduler events without args, which are in raw_ftrace_entries only: %" PRIu64,
			r.without_args);
	tc_buf_free(&r.last_source);
	tc_buf_free(&r.scratch);
}

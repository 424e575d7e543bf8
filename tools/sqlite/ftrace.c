#include "ftrace.h"

#include <inttypes.h>
#include <stdlib.h>

#define NS_DIGITS 9

/* The field behind each column, in the order of the schema. */
static const struct {
	const char *table, *fields[MOST_FTRACE_COLUMNS];
} layouts[FTRACE_TABLES] = {
	[RAW_ENTRIES] = { "raw_ftrace_entries",
			  { "comm", "tid", "pid", "cpu", "ts", "name", "body" } },
	[SWITCHES] = { "sched_switches",
		       { "args.prev_comm", "args.prev_pid", "args.prev_prio", "args.prev_state",
			 "args.next_comm", "args.next_pid", "args.next_prio" } },
	[BLOCKED_REASONS] = { "sched_blocked_reasons",
			      { "args.pid", "args.iowait", "args.caller" } },
	[SOURCES] = { "ftrace_sources", { "source" } },
};

bool start_ftrace(struct ftrace *f, struct shell *shell)
{
	struct tc_tool *const t = shell->tool;

	f->shell = shell;
	f->cat = tc_want(t, "cat");
	f->name = tc_want(t, "name");
	f->source = tc_want(t, "source");
	for (size_t i = 0; i < FTRACE_TABLES; i++) {
		tc_putf(&f->tables[i].batch.head, "INSERT INTO %s VALUES", layouts[i].table);
		for (size_t k = 0; k < MOST_FTRACE_COLUMNS && layouts[i].fields[k]; k++)
			f->tables[i].fields[k] = tc_want(t, layouts[i].fields[k]);
	}
	if (!ask(shell, "SELECT coalesce(max(id), 0) FROM raw_ftrace_entries;"))
		return false;
	f->id = strtoll(shell->reply.at, NULL, 10);
	return (f->id >= 0 && f->id < INT64_MAX / 2) ||
	       tc_fail(t, "%s: its event ids are not those of a load", shell->name);
}

static void add_row(struct ftrace *f, struct ftrace_table *table, const struct tc_record *record)
{
	struct tc_buf *const sql = begin_row(&table->batch);
	int64_t ns;

	tc_put_int(sql, f->id);
	for (const tc_field *field = table->fields; *field; field++) {
		tc_put_char(sql, ',');
		if (*field != TC_TS || !tc_has(record, TC_TS))
			put_value(sql, tc_get(record, *field), &f->scratch);
		else if (tc_need_time(f->shell->tool, record, TC_TS, &ns))
			tc_put_wide(sql, ns, NS_DIGITS);
	}
	end_row(&table->batch, f->shell);
}

static void add_details(struct ftrace *f, struct ftrace_table *table,
			const struct tc_record *record)
{
	const tc_field *field = table->fields;

	while (*field && !tc_has(record, *field))
		field++;
	if (*field)
		add_row(f, table, record);
	else
		f->untyped++;
}

static void note_source(struct ftrace *f, const struct tc_record *record)
{
	const struct tc_str source = tc_get(record, f->source);
	const size_t file = f->shell->tool->in.opened;

	if (file == f->file && tc_equal(source, tc_content(&f->last_source)))
		return;
	f->file = file;
	f->last_source.size = 0;
	tc_put(&f->last_source, source);
	add_row(f, &f->tables[SOURCES], record);
}

bool add_ftrace_event(struct ftrace *f, const struct tc_record *record)
{
	const struct tc_str name = tc_get(record, f->name);

	if (tc_kind_of(record) != TC_EVENT || !TC_IS(tc_get(record, f->cat), "\"ftrace\""))
		return false;
	f->id++;
	note_source(f, record);
	add_row(f, &f->tables[RAW_ENTRIES], record);
	if (TC_IS(name, "\"sched_switch\""))
		add_details(f, &f->tables[SWITCHES], record);
	else if (TC_IS(name, "\"sched_blocked_reason\""))
		add_details(f, &f->tables[BLOCKED_REASONS], record);
	return true;
}

void finish_ftrace(struct ftrace *f)
{
	for (size_t i = 0; i < FTRACE_TABLES; i++) {
		send_batch(&f->tables[i].batch, f->shell);
		free_batch(&f->tables[i].batch);
	}
	if (f->untyped)
		tc_warn(f->shell->tool,
			"scheduler events without args, which are in raw_ftrace_entries only: %" PRIu64,
			f->untyped);
	tc_buf_free(&f->last_source);
	tc_buf_free(&f->scratch);
}

#include "merge.h"

#include "groupby/lib/partial.h"
#include "tables.h"

#include <inttypes.h>

/* The fields of a partial's lines, in the order of field_names. */
enum { KIND = 1, VERSION, ITEMS, OPTIONS, TOOL, MESSAGE };

static const char *const field_names[] = {
	"kind", "version", "items", "options", "tool", "message"
};

struct merge {
	struct tc_summary *summary;
	struct tc_settings *adopted;
	struct tc_scanner scanner; /* for a partial's own fields; the tool's has the plan's */
	struct tc_buf options;	   /* what every partial must have; empty until known */
	struct tc_buf text, key;

	bool inside; /* between a partial's first line and its last */
	struct table_reader tables;
};

static void adopt_settings(struct merge *m, struct tc_str options)
{
	if (!tc_read_settings(m->adopted, options)) {
		reject_damaged(m->summary->tool);
		return;
	}
	tc_put_settings(&m->options, m->adopted);
	tc_summary_init(m->summary, m->summary->tool, m->adopted, m->summary->memory);
}

static void read_header(struct merge *m, const struct tc_record *header)
{
	struct tc_tool *const t = m->summary->tool;
	const struct tc_str version = tc_get(header, VERSION), options = tc_get(header, OPTIONS);
	int64_t number = 0;

	if (tc_to_int(version, &number) && number > TC_PARTIAL_VERSION)
		tc_reject(t,
			  "this partial is of version %" PRId64
			  ", newer than this program's %d; upgrade tc-groupby",
			  number, TC_PARTIAL_VERSION);
	else if (number < 1 || !options.size)
		reject_damaged(t);
	m->inside = true;
	if (!tc_ok(t))
		return;
	if (!m->options.size)
		adopt_settings(m, options);
	if (!tc_equal(options, tc_content(&m->options)))
		tc_reject(t, "this partial was made with other options: %.*s, not %.600s",
			  (int)TC_MIN(options.size, 600), options.at, tc_terminated(&m->options));
	m->tables.items = 0;
	m->tables.group_count = 0;
}

static bool cut_short(struct merge *m)
{
	return tc_reject(m->summary->tool, "this partial is cut short; make it again");
}

static void read_line(struct merge *m, struct tc_str line)
{
	struct tc_tool *const t = m->summary->tool;
	struct tc_record record;
	const bool valid = tc_scan(&m->scanner, line, &record);
	const struct tc_str kind = valid ? tc_unquoted(tc_get(&record, KIND)) : TC_STR("");
	int64_t items;

	if (TC_IS(kind, "tc-error"))
		tc_fail_upstream(t, tc_to_text(tc_get(&record, TOOL), &m->key),
				 tc_to_text(tc_get(&record, MESSAGE), &m->text));
	else if (valid ? m->inside && TC_IS(kind, "partial") : m->inside || tc_line_is_cut(t->in))
		cut_short(m);
	else if (TC_IS(kind, "partial"))
		read_header(m, &record);
	else if (!m->inside)
		tc_reject(t, "not a partial; --merge reads what tc-groupby --partial writes");
	else if (!TC_IS(kind, "partial-end"))
		read_table(&m->tables, kind, tc_get(&record, ITEMS));
	else if (tc_to_int(tc_get(&record, ITEMS), &items) && items == m->tables.items)
		m->inside = false;
	else
		reject_damaged(t);
}

/*
 * Splits a table's line as partial.c writes it. That saves scanning its items, which are checked
 * as they are read.
 */
static bool split_table(struct tc_str line, struct tc_str *kind, struct tc_str *items)
{
	const struct tc_str opening = TC_STR("{\"kind\":\""), middle = TC_STR(",\"items\":[");

	if (!tc_starts(line, opening) || !tc_ends(line, TC_STR("]}")))
		return false;
	struct tc_str rest = tc_between(line.at + opening.size, line.at + line.size - 1);

	if (!tc_next_piece(&rest, '"', kind) || !tc_starts(rest, middle))
		return false;
	*items = tc_between(rest.at + middle.size - 1, rest.at + rest.size);
	return true;
}

static void read_file(struct merge *m)
{
	struct tc_tool *const t = m->summary->tool;
	struct tc_str line, kind, items;
	bool empty = true;

	while (tc_next_line(t, &line)) {
		if (!tc_trim(line).size)
			continue;
		empty = false;
		if (m->inside && split_table(line, &kind, &items))
			read_table(&m->tables, kind, items);
		else
			read_line(m, line);
	}
	/* Even a partial of no records has lines, so an empty file is what a failure left. */
	if (m->inside || (empty && t->files.count))
		cut_short(m);
}

void merge_partials(struct tc_summary *s, struct tc_settings *adopted)
{
	struct merge m = { .summary = s, .adopted = adopted, .tables = { .summary = s } };

	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		tc_scanner_want(&m.scanner, tc_str_of(field_names[i]));
	if (tc_any_settings(s->plan.settings))
		tc_put_settings(&m.options, s->plan.settings);
	while (tc_next_file(s->tool))
		read_file(&m);
	tc_scanner_free(&m.scanner);
	tc_buf_free(&m.options);
	tc_buf_free(&m.text);
	tc_buf_free(&m.key);
	table_reader_free(&m.tables);
}

/* tc-selftime: splits each span's time into its own and its children's. Holds the open spans. */
#include "tc.h"

#include <inttypes.h>
#include <stdlib.h>

struct open_span {
	int64_t id, start, end;
	int64_t child_time;
	int64_t covered_until, last_child_start;
	struct tc_printed dur;
	size_t text_start, stack_start; /* where its share of `texts` and `names` begins */
};

struct selftime {
	struct tc_tool tool;
	tc_field event_id, parent_id, depth, name;
	uint64_t replaced;
	bool with_stack;

	struct open_span *open; /* outermost first */
	size_t count, capacity;
	struct tc_buf texts; /* their members */
	struct tc_buf names; /* their names, each after a comma */
	tc_wide excess;	     /* self times less the roots' durations */
};

static void put_stack(struct tc_buf *out, const struct tc_buf *names)
{
	TC_PUT(out, ",\"stack\":[");
	tc_put(out, (struct tc_str){ names->at + 1, names->size - 1 });
	tc_put_char(out, ']');
}

static void close_innermost(struct selftime *s)
{
	const struct open_span *const span = &s->open[--s->count];
	const struct tc_str members =
		tc_between(s->texts.at + span->text_start, s->texts.at + s->texts.size);
	const int64_t dur = span->end - span->start;
	struct tc_buf *const out = tc_begin(&s->tool);
	char *to = tc_print(tc_room(out, members.size + 4 * (TC_NUMBER_SIZE + 16)), members);

	if (span->child_time) {
		to = tc_print_time(TC_PRINT(to, ",\"child_time\":"), span->child_time);
		to = tc_print_time(TC_PRINT(to, ",\"self_time\":"), dur - span->child_time);
	} else {
		to = tc_print_again(TC_PRINT(to, ",\"child_time\":0,\"self_time\":"), &span->dur);
	}
	if (s->count)
		to = tc_print_again(TC_PRINT(to, ",\"parent_time\":"), &span[-1].dur);
	to = tc_print_again(TC_PRINT(to, ",\"root_time\":"), &s->open[0].dur);
	tc_commit(out, to);
	if (s->with_stack)
		put_stack(out, &s->names);
	tc_end(&s->tool);
	s->excess += (s->count ? dur : 0) - span->child_time;
	s->texts.size = span->text_start;
	s->names.size = span->stack_start;
}

/* Children come by start, so what they cover together grows at its right end only. */
static bool add_child(struct selftime *s, struct open_span *parent, int64_t start, int64_t end)
{
	const int64_t from = TC_MAX(start, parent->covered_until);
	const int64_t until = TC_MIN(end, parent->end);

	if (start < parent->last_child_start)
		return tc_reject(
			&s->tool,
			"this span starts before its parent or an earlier sibling; run tc-hierarchy just before tc-selftime");
	parent->last_child_start = start;
	if (until > from) {
		parent->child_time += until - from;
		parent->covered_until = until;
	}
	return true;
}

/* How many open spans enclose the record: up to its parent. */
static bool find_depth(struct selftime *s, const struct tc_record *record, size_t *depth)
{
	int64_t parent_id, stated;

	*depth = 0;
	if (!tc_has(record, s->parent_id))
		return !tc_to_int(tc_get(record, s->depth), &stated) || stated == 0 ||
		       tc_reject(
			       &s->tool,
			       "this span has a depth but no \"parent_id\"; run tc-hierarchy just before tc-selftime");
	if (!tc_need_int(&s->tool, record, s->parent_id, &parent_id))
		return false;
	for (*depth = s->count; *depth; --*depth)
		if (s->open[*depth - 1].id == parent_id)
			return true;
	return tc_reject(
		&s->tool,
		"this span's parent (%" PRId64
		") is missing or out of order; filter and sort before tc-hierarchy or after tc-selftime",
		parent_id);
}

static void put_name(struct tc_buf *names, struct tc_str name)
{
	tc_put_char(names, ',');
	if (tc_type_of(name) == TC_STRING)
		tc_put(names, name);
	else
		tc_put_string(names, name.size ? name : TC_STR("(unnamed)"));
}

static void open_span(struct selftime *s, const struct tc_record *record)
{
	struct tc_tool *const t = &s->tool;
	int64_t id, start, end;
	size_t depth;

	if (!tc_has(record, s->event_id)) {
		tc_reject(t, "this span has no \"event_id\"; run tc-hierarchy before tc-selftime");
		return;
	}
	if (!tc_need_int(t, record, s->event_id, &id) ||
	    !tc_need_interval(t, record, &start, &end) || !find_depth(s, record, &depth) ||
	    (depth && !add_child(s, &s->open[depth - 1], start, end)))
		return;
	while (s->count > depth)
		close_innermost(s);
	TC_GROW(s->open, s->capacity, s->count + 1);
	struct open_span *const span = &s->open[s->count++];

	span->id = id;
	span->start = span->covered_until = span->last_child_start = start;
	span->end = end;
	span->child_time = 0;
	tc_set_printed(&span->dur,
		       tc_print_time_from(span->dur.text, tc_get(record, TC_DUR), end - start));
	span->text_start = s->texts.size;
	span->stack_start = s->names.size;
	tc_put_members(&s->texts, record, s->replaced);
	if (s->with_stack)
		put_name(&s->names, tc_get(record, s->name));
}

static void warn_of_excess(struct selftime *s)
{
	struct tc_buf excess = { 0 };

	tc_put_wide(&excess, s->excess, 3);
	tc_warn(&s->tool, "spans cross, so self times add up to %s us more than the roots lasted",
		tc_terminated(&excess));
	tc_buf_free(&excess);
}

static void run(struct selftime *s)
{
	static const char *const added[] = { "child_time", "self_time", "parent_time",
					     "root_time" };
	struct tc_tool *const t = &s->tool;
	struct tc_record record;

	s->event_id = tc_want(t, "event_id");
	s->parent_id = tc_want(t, "parent_id");
	s->depth = tc_want(t, "depth");
	s->name = tc_want(t, "name");
	s->replaced = s->with_stack ? TC_BIT(tc_want(t, "stack")) : 0;
	for (size_t i = 0; i < TC_COUNT(added); i++)
		s->replaced |= TC_BIT(tc_want(t, added[i]));

	while (tc_next(t, &record)) {
		if (tc_kind_of(&record) == TC_SPAN)
			open_span(s, &record);
		else
			tc_emit(t, &record);
	}
	while (tc_ok(t) && s->count)
		close_innermost(s);
	if (s->excess)
		warn_of_excess(s);
}

int main(int argc, char **argv)
{
	struct selftime s = { 0 };
	const struct tc_option options[] = {
		{ "stack", 0, TC_FLAG, &s.with_stack, NULL,
		  "add stack: the names from the root down" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-selftime",
		.about = "Adds child_time, self_time, parent_time and root_time to the spans that\n"
			 "tc-hierarchy has nested. Each span is written after its children.",
		.example =
			"tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-groupby --keys name",
		.options = options,
	};

	if (tc_open(&s.tool, &spec, argc, argv))
		run(&s);
	free(s.open);
	tc_buf_free(&s.texts);
	tc_buf_free(&s.names);
	return tc_close(&s.tool);
}

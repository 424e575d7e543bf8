/* tc-selftime: splits each span's time into its own and its children's. Holds the open spans. */
#include "memory/lib/ceiling.h"
#include "selftime/lib/codes.h"
#include "selftime/lib/interval.h"
#include "selftime/lib/times.h"
#include "tc.h"

#include <inttypes.h>

struct open_span {
	int64_t id, dur;
	struct tc_parent time;
	struct tc_printed dur_text;
	size_t text_start, stack_start, cat_start; /* where its share of each buffer begins */
};

struct selftime {
	struct tc_tool tool;
	tc_field event_id, parent_id, depth, name, cat;
	tc_field_set replaced;
	bool with_stack, with_parent_cat;

	struct open_span *open; /* outermost first */
	size_t count, capacity;
	struct tc_buf texts; /* their members */
	struct tc_buf names; /* their names, each after a comma */
	struct tc_buf cats;  /* their cats */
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
	const int64_t child_time = span->dur - span->time.self_time;
	struct tc_buf *const out = tc_begin(&s->tool);
	char *to = tc_print(tc_room(out, members.size + 4 * (TC_NUMBER_SIZE + 16)), members);

	if (child_time) {
		to = tc_print_time(TC_PRINT(to, ",\"child_time\":"), child_time);
		to = tc_print_time(TC_PRINT(to, ",\"self_time\":"), span->time.self_time);
	} else {
		to = tc_print_again(TC_PRINT(to, ",\"child_time\":0,\"self_time\":"),
				    &span->dur_text);
	}
	if (s->count)
		to = tc_print_again(TC_PRINT(to, ",\"parent_time\":"), &span[-1].dur_text);
	to = tc_print_again(TC_PRINT(to, ",\"root_time\":"), &s->open[0].dur_text);
	tc_commit(out, to);
	if (s->with_parent_cat && s->count) {
		TC_PUT(out, ",\"parent_cat\":");
		tc_put(out,
		       tc_between(s->cats.at + span[-1].cat_start, s->cats.at + span->cat_start));
	}
	if (s->with_stack)
		put_stack(out, &s->names);
	tc_end(&s->tool);
	s->excess += (s->count ? span->dur : 0) - child_time;
	s->texts.size = span->text_start;
	s->names.size = span->stack_start;
	s->cats.size = span->cat_start;
}

static bool add_child(struct selftime *s, struct open_span *parent, struct tc_interval child)
{
	return tc_add_child(&parent->time, child) ||
	       tc_reject(
		       &s->tool,
		       "this span starts before its parent or an earlier sibling; run tc-hierarchy just before tc-selftime");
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
	struct tc_interval interval;
	int64_t id;
	size_t depth;

	if (!tc_has(record, s->event_id)) {
		tc_reject(t, "this span has no \"event_id\"; run tc-hierarchy before tc-selftime");
		return;
	}
	if (!tc_need_int(t, record, s->event_id, &id) ||
	    !tc_need_interval(t, record, &interval.start, &interval.end) ||
	    !find_depth(s, record, &depth) ||
	    (depth && !add_child(s, &s->open[depth - 1], interval)))
		return;
	while (s->count > depth)
		close_innermost(s);
	TC_GROW(s->open, s->capacity, s->count + 1);
	struct open_span *const span = &s->open[s->count++];

	span->id = id;
	span->dur = tc_length(interval);
	span->time = tc_childless(interval);
	tc_set_printed(&span->dur_text,
		       tc_print_time_from(span->dur_text.text, tc_get(record, TC_DUR), span->dur));
	span->text_start = s->texts.size;
	span->stack_start = s->names.size;
	span->cat_start = s->cats.size;
	tc_put_members(&s->texts, record, s->replaced);
	if (s->with_parent_cat)
		tc_put(&s->cats, tc_has(record, s->cat) ? tc_get(record, s->cat) : TC_STR("\"\""));
	if (s->with_stack)
		put_name(&s->names, tc_get(record, s->name));
}

static void warn_of_excess(struct selftime *s)
{
	struct tc_buf excess = { 0 };

	tc_put_wide(&excess, s->excess, 3);
	tc_tell(&s->tool.log, (struct tc_message){ TC_WARNING, .code = TC_EXCESS_SELF_TIME },
		"spans cross, so self times add up to %s us more than the roots lasted",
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
	s->cat = tc_want(t, "cat");
	s->replaced = s->with_stack ? TC_BIT(tc_want(t, "stack")) : 0;
	s->replaced |= s->with_parent_cat ? TC_BIT(tc_want(t, "parent_cat")) : 0;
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
		{ "parent-cat", 0, TC_FLAG, &s.with_parent_cat, NULL,
		  "add parent_cat: the layer that made the call" },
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

	if (tc_open(&s.tool, &spec, argc, argv) && tc_heed_ceiling(&s.tool))
		run(&s);
	tc_free(s.open);
	tc_buf_free(&s.texts);
	tc_buf_free(&s.names);
	tc_buf_free(&s.cats);
	return tc_close(&s.tool);
}

/* Turns each kind of record into weight on a call path. */
#include "flamegraph/lib/last_stack.h"
#include "groupby/lib/family.h"
#include "parsers/lib/event.h"
#include "profile.h"
#include "spans.h"
#include "table/lib/seen.h"

#include <inttypes.h>

/* 1e28 units. That leaves room in a tc_wide for more spans than any file holds. */
#define MOST_WEIGHT ((tc_wide)100000000000000 * 100000000000000 * WEIGHT_ONE)

struct reader {
	struct tc_tool *tool;
	struct profile *profile;
	struct nesting nesting;
	tc_field stack, name, value, unit, event, self, total, calls;
	tc_field event_id, parent_id, depth, self_time, state;
	struct tc_buf scratch, family;
	struct tc_last_stack last_stack;      /* its values are nodes */
	struct tc_buf last_event, event_name; /* of the samples, as JSON and as text */

	uint64_t used, aggregates, pathless, unknown, stackless; /* records of each sort */
	tc_wide magnitude; /* of all weights; so it bounds any sum of them */
	int64_t all_calls;
	tc_wide unexplained; /* the totals of top-level nodes, less the self of all nodes */
};

static bool use_unit(struct reader *r, struct tc_str unit)
{
	struct tc_buf *const known = &r->profile->unit;

	if (!r->used++)
		tc_put(known, unit);
	return tc_equal(unit, tc_content(known)) ||
	       tc_reject(
		       r->tool,
		       "this record's unit is '%.*s', but earlier ones have '%.*s'; make a tree for each unit",
		       TC_SHOW(unit), TC_SHOW(tc_content(known)));
}

/* One unit can measure different things, such as CPU time and the wait for a lock. */
static bool use_event(struct reader *r, struct tc_str event)
{
	if (!event.size || tc_equal(event, tc_content(&r->last_event)))
		return true;
	const struct tc_str name = tc_event_name(tc_to_text(event, &r->scratch));

	if (!r->last_event.size)
		tc_put(&r->event_name, name);
	r->last_event.size = 0;
	tc_put(&r->last_event, event);
	return tc_equal(name, tc_content(&r->event_name)) ||
	       tc_reject(
		       r->tool,
		       "this sample's event is '%.*s', but earlier ones have '%.*s'; make a tree for each event",
		       TC_SHOW(name), TC_SHOW(tc_content(&r->event_name)));
}

static bool need_weight(struct reader *r, const struct tc_record *record, tc_field field,
			tc_wide *weight)
{
	const struct tc_str value = tc_get(record, field);
	uint64_t digits;

	if (tc_parse_digits(value, &digits))
		*weight = (tc_wide)digits * WEIGHT_ONE;
	else if (!tc_parse_wide(tc_unquoted(value), WEIGHT_SCALE, weight))
		return tc_reject_field(r->tool, record, field, "a number below 1e28");
	const tc_wide size = *weight < 0 ? -*weight : *weight;

	if (size > MOST_WEIGHT - r->magnitude)
		return tc_reject(r->tool, "the weights add up to more than 1e28");
	r->magnitude += size;
	return true;
}

static uint32_t number_name(struct reader *r, struct tc_str name)
{
	if (!r->profile->by_family)
		return tc_intern(&r->profile->names, name);
	r->family.size = 0;
	tc_put_family(&r->family, name);
	return tc_intern(&r->profile->names, tc_content(&r->family));
}

static uint32_t name_of(struct reader *r, struct tc_str value)
{
	return number_name(r, tc_type_of(value) == TC_NULL ? TC_STR("(unnamed)") :
							     tc_to_text(value, &r->scratch));
}

/* Steps through a stack. Nearly every name is a string without escapes, and needs one scan. */
static bool next_name(struct reader *r, struct tc_str *rest, uint32_t *name)
{
	const char *const end = rest->at + rest->size;
	struct tc_str item;

	if (rest->size > 2 && rest->at[1] == '"') {
		const char *const quote = tc_skip_plain(rest->at + 2, end);

		if (*quote == '"') {
			*name = number_name(r, tc_between(rest->at + 2, quote));
			*rest = tc_between(quote + 1, end);
			return true;
		}
	}
	if (!tc_next_item(rest, &item))
		return false;
	*name = name_of(r, item);
	return true;
}

/* Gives the node at the end of the record's stack, or ROOT if there is none. */
static uint32_t add_stack(struct reader *r, const struct tc_record *record, tc_wide self,
			  int64_t calls)
{
	struct tree *const tree = &r->profile->tree;
	struct tc_str rest = tc_get(record, r->stack);

	if (tc_type_of(rest) != TC_ARRAY) {
		tc_reject_field(r->tool, record, r->stack, "an array of names");
		return ROOT;
	}
	tc_skip_known_frames(&r->last_stack, &rest);
	uint32_t node = tc_known_value(&r->last_stack);

	for (uint32_t name; next_name(r, &rest, &name);) {
		node = tree_child(tree, node, name);
		tc_know_frame(&r->last_stack, rest, node);
	}
	if (node == ROOT) {
		r->stackless++;
	} else {
		tree->nodes[node].self += self;
		tree->nodes[node].calls += calls;
	}
	return node;
}

static bool count_calls(struct reader *r, int64_t calls)
{
	r->profile->has_calls = true;
	return (calls >= 0 && !__builtin_add_overflow(r->all_calls, calls, &r->all_calls)) ||
	       tc_reject(r->tool, "\"calls\" must be 0 or more, and add up to less than 2^63");
}

static void read_sample(struct reader *r, const struct tc_record *record)
{
	tc_wide value = 0;

	if (use_unit(r, tc_to_text(tc_get(record, r->unit), &r->scratch)) &&
	    use_event(r, tc_get(record, r->event)) && need_weight(r, record, r->value, &value) &&
	    value)
		add_stack(r, record, value, 0);
}

static void read_node(struct reader *r, const struct tc_record *record)
{
	tc_wide self = 0, total = 0;
	int64_t calls = 0;

	if (!use_unit(r, tc_to_text(tc_get(record, r->unit), &r->scratch)) ||
	    !need_weight(r, record, r->self, &self) ||
	    (tc_has(record, r->calls) &&
	     !(tc_need_int(r->tool, record, r->calls, &calls) && count_calls(r, calls))))
		return;
	const uint32_t node = add_stack(r, record, self, calls);

	if (!tc_has(record, r->total))
		return;
	if (r->profile->tree.nodes[node].parent == ROOT)
		need_weight(r, record, r->total, &total);
	if (tc_ok(r->tool))
		r->unexplained += total - self;
}

static bool identify_span(struct reader *r, const struct tc_record *record, struct span *span)
{
	struct tc_tool *const t = r->tool;
	int64_t depth;

	span->name = name_of(r, tc_get(record, r->name));
	span->is_root = !tc_has(record, r->parent_id);
	if (!tc_has(record, r->event_id))
		return tc_reject(
			t, "this span has no \"event_id\"; run tc-hierarchy before tc-flametree");
	if (span->is_root && tc_to_int(tc_get(record, r->depth), &depth) && depth)
		return tc_reject(
			t,
			"this span has a depth but no \"parent_id\"; keep that, or use tc-selftime --stack");
	return tc_need_int(t, record, r->event_id, &span->id) &&
	       (span->is_root || tc_need_int(t, record, r->parent_id, &span->parent_id));
}

static void read_span(struct reader *r, const struct tc_record *record)
{
	struct span span = { 0 };
	struct tc_interval interval;
	int64_t self_time;

	if (!use_unit(r, TC_STR("us")) || !count_calls(r, 1))
		return;
	if (!tc_has(record, r->self_time)) {
		if (identify_span(r, record, &span) &&
		    tc_need_interval(r->tool, record, &interval.start, &interval.end))
			add_opening_span(&r->nesting, &span, interval);
	} else if (tc_need_time(r->tool, record, r->self_time, &self_time)) {
		if (tc_has(record, r->stack))
			add_stack(r, record, (tc_wide)self_time * WEIGHT_PER_NS, 1);
		else if (identify_span(r, record, &span))
			add_closing_span(&r->nesting, &span, self_time);
	}
}

/* Records that were cut down to the fields that matter are known by those. */
static enum tc_kind kind_of(const struct reader *r, const struct tc_record *record)
{
	const enum tc_kind kind = tc_kind_of(record);

	if (kind != TC_PLAIN || !tc_has(record, r->stack))
		return kind;
	return tc_has(record, r->self_time) ? TC_SPAN :
	       tc_has(record, r->self)	    ? TC_NODE :
	       tc_has(record, r->value)	    ? TC_SAMPLE :
					      TC_PLAIN;
}

/* Of the async intervals, only the pieces of a critical path have both a state and a stack. */
static void read_piece(struct reader *r, const struct tc_record *record)
{
	struct tc_interval time;

	if (!tc_has(record, r->state) || !tc_has(record, r->stack))
		r->pathless++;
	else if (use_unit(r, TC_STR("us")) &&
		 tc_need_interval(r->tool, record, &time.start, &time.end))
		add_stack(r, record, (tc_wide)tc_length(time) * WEIGHT_PER_NS, 0);
}

static void read_record(struct reader *r, const struct tc_record *record)
{
	switch (kind_of(r, record)) {
	case TC_SAMPLE:
		read_sample(r, record);
		break;
	case TC_NODE:
		read_node(r, record);
		break;
	case TC_SPAN:
		read_span(r, record);
		break;
	case TC_AGGREGATE:
		r->aggregates++;
		break;
	case TC_PLAIN:
		r->unknown++;
		break;
	case TC_ASYNC:
		read_piece(r, record);
		break;
	default:
		r->pathless++;
	}
}

static void report_omissions(struct reader *r)
{
	struct tc_tool *const t = r->tool;

	r->scratch.size = 0;
	tc_put_seen_fields(&r->scratch, t);
	if (r->unknown && !r->used)
		tc_fail(t, "no record is a sample, a node or a span; the fields are: %s",
			tc_terminated(&r->scratch));
	else if (r->unknown)
		tc_warn(t, "left out records that are no sample, node or span: %" PRIu64,
			r->unknown);
	if (r->aggregates)
		tc_warn(t, "left out aggregates, which have no call path: %" PRIu64, r->aggregates);
	if (r->pathless && !r->used)
		tc_warn(t, "the tree is empty: the input has no samples, nodes or spans");
	if (r->stackless)
		tc_warn(t, "left out records with an empty stack: %" PRIu64, r->stackless);
	if (r->unexplained)
		tc_warn(t, "some nodes are missing, so totals now count only those that are left");
}

bool read_profile(struct tc_tool *t, struct profile *profile)
{
	struct reader r = { .tool = t, .profile = profile };
	struct tc_record record;

	r.nesting = (struct nesting){ .tool = t, .tree = &profile->tree };
	r.stack = tc_want(t, "stack");
	r.name = tc_want(t, "name");
	r.value = tc_want(t, "value");
	r.unit = tc_want(t, "unit");
	r.event = tc_want(t, "event");
	r.self = tc_want(t, "self");
	r.total = tc_want(t, "total");
	r.calls = tc_want(t, "calls");
	r.event_id = tc_want(t, "event_id");
	r.parent_id = tc_want(t, "parent_id");
	r.depth = tc_want(t, "depth");
	r.self_time = tc_want(t, "self_time");
	r.state = tc_want(t, "state");
	while (tc_next(t, &record))
		read_record(&r, &record);
	if (finish_nesting(&r.nesting))
		report_omissions(&r);
	tc_buf_free(&r.scratch);
	tc_buf_free(&r.family);
	tc_last_stack_free(&r.last_stack);
	tc_buf_free(&r.last_event);
	tc_buf_free(&r.event_name);
	return tc_ok(t);
}

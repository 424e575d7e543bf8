/* The call trees, one for each measure, as nodes for tc-flametree to merge. */
#include "parsers/lib/event.h"
#include "parsers/lib/results.h"
#include "topic.h"

#include <ctype.h>

#define LONGEST_MEASURE 200 /* it is part of a file's name */
#define SCALE 9		    /* weights count billionths of their unit, as tc-flametree's do */
#define RECENT_NODES 1024
#define PER_NANOSECOND 1000000

#define FIELDS(X)                                                                                  \
	X(STACK, "stack", AS_VARIED_WORD)                                                          \
	X(TRACK, "track", AS_WORD)                                                                 \
	X(EVENT, "event", NOT_OF_SPANS)                                                            \
	X(UNIT, "unit", NOT_OF_SPANS)                                                              \
	X(VALUE, "value", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

/* The key of a node. A tree's root has no parent, and is named for its measure. */
struct edge {
	uint32_t parent;
	word name;
};

struct node {
	tc_wide self;
	struct edge edge;
	int64_t calls;
	uint32_t root;
	word unit; /* only a root has it */
};

struct state {
	TC_MAP(struct node) nodes;     /* by edge */
	uint32_t recent[RECENT_NODES]; /* by a hash of the edge */
	uint32_t *open;		       /* the nodes of the open spans, by depth */
	size_t open_capacity;
	uint32_t spans, tracks,
		samples;  /* roots; `samples` is that of the latest sample's measure */
	word event, unit; /* of the latest sample */
	struct tc_buf text;
};

static uint32_t child_of(struct state *s, uint32_t parent, word name)
{
	const struct edge edge = { parent, name };
	uint32_t *const recent = &s->recent[(parent * 61 + name) % RECENT_NODES];

	if (s->nodes.keys.count && s->nodes.values[*recent].edge.parent == parent &&
	    s->nodes.values[*recent].edge.name == name)
		return *recent;
	struct node *const node = TC_MAP_AT(&s->nodes, TC_BYTES(edge));

	*recent = s->nodes.latest;
	node->edge = edge;
	node->root = parent == TC_NONE ? *recent : s->nodes.values[parent].root;
	return *recent;
}

static uint32_t root_of(struct pass *p, struct tc_str measure, word unit)
{
	struct state *const s = p->state;
	const uint32_t root = child_of(s, TC_NONE, string_word(p->dictionary, measure));

	s->nodes.values[root].unit = unit;
	return root;
}

static void start(struct pass *p)
{
	struct state *const s = p->state;
	const word microseconds = string_word(p->dictionary, TC_STR("us"));

	s->spans = root_of(p, TC_STR(TC_SPANS), microseconds);
	s->tracks = root_of(p, TC_STR(TC_TRACKS), microseconds);
}

/* `stack` must not be a word's own text, which moves as words are added. */
static uint32_t follow(struct pass *p, uint32_t node, struct tc_str stack)
{
	if (tc_type_of(stack) != TC_ARRAY)
		return node;
	for (struct tc_str name; tc_next_item(&stack, &name);)
		node = child_of(p->state, node, word_of(p->dictionary, name));
	return node;
}

/* An outermost slice goes under a node for its track, unless the two have the same name. */
static uint32_t parent_of(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	const word track = get_word(p, span, TRACK);

	if (span->depth)
		return s->open[span->depth - 1];
	if (span->kind == TC_SPAN)
		return s->spans;
	return track == get_word(p, span, NAME) ? s->tracks : child_of(s, s->tracks, track);
}

/* A span's own `stack` is preferred to the open spans, since a filter may have removed callers. */
static void enter(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->open, s->open_capacity, span->depth + (size_t)1);
	if (get_word(p, span, STACK)) {
		s->text.size = 0;
		tc_put(&s->text, get_json(p, span, STACK));
		s->open[span->depth] = follow(p, s->spans, tc_content(&s->text));
	} else {
		s->open[span->depth] = child_of(s, parent_of(p, span), get_word(p, span, NAME));
	}
}

static void add_span(struct pass *p, const struct item *span)
{
	const struct state *const s = p->state;
	struct node *const node = &s->nodes.values[s->open[span->depth]];

	node->self += (tc_wide)span->self_time * PER_NANOSECOND;
	node->calls++;
}

/* Joins event and unit into a name fit for a file, such as cpu-clock-nanoseconds. */
static void name_measure(struct tc_buf *name, struct tc_str event, struct tc_str unit)
{
	name->size = 0;
	if (event.size && !tc_equal(event, unit)) {
		tc_put(name, event);
		tc_put_char(name, '-');
	}
	tc_put(name, unit);
	name->size = TC_MIN(name->size, LONGEST_MEASURE);
	for (size_t i = 0; i < name->size; i++)
		if (!isalnum((uint8_t)name->at[i]) && name->at[i] != '_')
			name->at[i] = '-';
}

static bool add_sample(struct pass *p, const struct item *record)
{
	struct state *const s = p->state;
	tc_wide value;

	if (record->kind != TC_SAMPLE)
		return false;
	const word event = get_word(p, record, EVENT), unit = get_word(p, record, UNIT);

	if (!s->samples || event != s->event || unit != s->unit) {
		name_measure(&s->text, tc_event_name(tc_unquoted(get_json(p, record, EVENT))),
			     tc_unquoted(get_json(p, record, UNIT)));
		s->samples = root_of(p, tc_content(&s->text), unit);
		s->event = event;
		s->unit = unit;
	}
	const uint32_t node = follow(p, s->samples, get_json(p, record, STACK));

	if (!tc_parse_wide(tc_unquoted(get_json(p, record, VALUE)), SCALE, &value) ||
	    __builtin_add_overflow(s->nodes.values[node].self, value, &s->nodes.values[node].self))
		tc_reject_field(p->tool, record->record, p->fields[VALUE], "a number below 1e28");
	return false;
}

static void put_stack(struct pass *p, struct tc_buf *out, uint32_t node)
{
	struct state *const s = p->state;
	size_t depth = 0;

	for (; node != s->nodes.values[node].root; node = s->nodes.values[node].edge.parent) {
		TC_GROW(s->open, s->open_capacity, depth + 1);
		s->open[depth++] = node;
	}
	TC_PUT(out, ",\"stack\":[");
	while (depth--) {
		const word name = s->nodes.values[s->open[depth]].edge.name;

		tc_put(out, name ? text_of(p->dictionary, name) : TC_STR("null"));
		tc_put_char(out, depth ? ',' : ']');
	}
}

static void write_node(struct pass *p, uint32_t number)
{
	const struct state *const s = p->state;
	const struct node *const node = &s->nodes.values[number];
	struct tc_buf *const out = tc_begin(p->tool);

	TC_PUT(out, ",\"kind\":\"node\"");
	put_stack(p, out, number);
	tc_put_key(out, "self");
	tc_put_wide(out, node->self, SCALE);
	if (s->nodes.values[node->root].unit)
		tc_put_key(out, "unit");
	tc_put(out, text_of(p->dictionary, s->nodes.values[node->root].unit));
	if (node->calls) {
		tc_put_key(out, "calls");
		tc_put_int(out, node->calls);
	}
	tc_end(p->tool);
}

/* A tree without weight gets no file. */
static void write_tree(struct pass *p, uint32_t root)
{
	struct state *const s = p->state;
	char *const measure =
		tc_strdup(tc_unquoted(text_of(p->dictionary, s->nodes.values[root].edge.name)));
	const char *const path = tc_partial_path(&s->text, p->options->partials, TC_TREE, measure);
	bool is_open = false;

	for (uint32_t i = root + 1; i < s->nodes.keys.count && tc_ok(p->tool); i++) {
		if (s->nodes.values[i].root != root ||
		    !(s->nodes.values[i].self || s->nodes.values[i].calls))
			continue;
		is_open = is_open || tc_output_to_file(&p->tool->out, path);
		if (is_open)
			write_node(p, i);
	}
	if (is_open)
		tc_output_end_file(&p->tool->out);
	tc_free(measure);
}

static void finish(struct pass *p)
{
	struct state *const s = p->state;

	for (uint32_t i = 0; i < s->nodes.keys.count && tc_ok(p->tool); i++)
		if (s->nodes.values[i].root == i)
			write_tree(p, i);
	TC_MAP_FREE(&s->nodes);
	tc_free(s->open);
	tc_buf_free(&s->text);
}

const struct topic tree_topic = {
	.fields = fields,
	.state_size = sizeof(struct state),
	.is_partial = true,
	.takes_tracks = true,
	.start = start,
	.record = add_sample,
	.enter = enter,
	.span = add_span,
	.finish = finish,
};

/* Chooses what to show of a tree that is taller than the terminal. */
#include "parsers/lib/keys.h"
#include "profile.h"

/*
 * A line is a node, or a run of callers that pass nearly all their weight to one callee. Real
 * stacks start with dozens of those, which would fill the screen. A root, which names the process,
 * always has its own line.
 */
struct line {
	uint32_t last, frames;
	uint32_t next_child; /* the heaviest child of `last` that has no line yet */
	size_t parent, depth;
};

struct overview {
	const struct tree *tree;
	struct line *lines; /* [0] is the root's; then in the order chosen */
	size_t count;
};

#define NEARLY_ALL 0.98
#define SHORTEST_RUN 3

static struct line line_from(const struct tree *tree, uint32_t first)
{
	struct line line = { .last = first, .frames = 1 };
	const double least = NEARLY_ALL * (double)tree->totals[first];

	for (uint32_t child; (child = tree->nodes[line.last].first_child) &&
			     (double)tree->totals[child] >= least;) {
		line.last = child;
		line.frames++;
	}
	if (line.frames < SHORTEST_RUN || tree->nodes[first].parent == ROOT)
		line = (struct line){ .last = first, .frames = 1 };
	line.next_child = tree->nodes[line.last].first_child;
	return line;
}

/* Gives a line to the heaviest node whose parent has one. False if there is none. */
static bool add_line(struct overview *o)
{
	const tc_wide *const totals = o->tree->totals;
	struct line *best = NULL;

	for (struct line *line = o->lines; line < o->lines + o->count; line++)
		if (line->next_child &&
		    (!best || totals[line->next_child] > totals[best->next_child]))
			best = line;
	if (!best)
		return false;
	struct line *const added = &o->lines[o->count++];

	*added = line_from(o->tree, best->next_child);
	added->parent = (size_t)(best - o->lines);
	added->depth = best->depth + 1;
	best->next_child = o->tree->nodes[best->next_child].next_sibling;
	return true;
}

static void begin_line(struct tc_tool *t, struct tc_str name, size_t depth)
{
	tc_begin(t);
	tc_key_json(&t->out, KIND, TC_STR("\"node\""));
	tc_key_string(&t->out, NAME, name);
	tc_key_int(&t->out, DEPTH, (int64_t)depth);
}

/* A run is shown as its last frame. */
static void write_line(struct tc_tool *t, const struct profile *profile, const struct line *line)
{
	const struct tree *const tree = &profile->tree;
	const struct node *const node = &tree->nodes[line->last];
	struct tc_buf name = { 0 };

	tc_put(&name, tree_name(tree, line->last));
	if (line->frames > 1)
		tc_putf(&name, " (+%u callers)", line->frames - 1);
	begin_line(t, tc_content(&name), line->depth - 1);
	end_with_weights(t, profile, node->self, tree->totals[line->last], node->calls);
	tc_buf_free(&name);
}

/* Siblings were chosen heaviest first, so each one's next is the next line with its parent. */
static size_t next_line(const struct overview *o, size_t current)
{
	for (size_t parent = current, after = current;;) {
		for (size_t i = after + 1; i < o->count; i++)
			if (o->lines[i].parent == parent)
				return i;
		if (!parent)
			return 0;
		after = parent;
		parent = o->lines[parent].parent;
	}
}

size_t write_overview(struct tc_tool *t, const struct profile *profile, size_t lines)
{
	const struct tree *const tree = &profile->tree;
	struct overview o = { tree, tc_zeroed(lines, sizeof(*o.lines)), 1 };
	tc_wide rest = tree->totals[ROOT];
	size_t left_out = 0;

	for (struct walk walk = { 0 }; tree_next(tree, &walk);)
		left_out++;
	if (left_out <= lines) {
		write_nodes(t, profile);
		tc_free(o.lines);
		return 0;
	}
	o.lines[0].next_child = tree->nodes[ROOT].first_child;
	while (o.count < lines && add_line(&o))
		continue;
	for (size_t i = 0; (i = next_line(&o, i)); left_out--) {
		write_line(t, profile, &o.lines[i]);
		rest -= o.lines[i].parent ? 0 : tree->totals[o.lines[i].last];
	}
	/* Shares are of the top-level lines together, so those must add up to the whole. */
	if (rest) {
		begin_line(t, TC_STR("other"), 0);
		end_with_weights(t, profile, rest, rest, 0);
	}
	tc_free(o.lines);
	return left_out;
}

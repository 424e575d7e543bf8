/* The tree as nodes, as folded stacks, and as a row for each name. */
#include "parsers/lib/keys.h"
#include "profile.h"

#include <stdlib.h>

/* The text of the path to the node being visited. */
struct path {
	struct tc_buf text;
	size_t *ends, capacity; /* by level */
};

/* Cuts the text back to the node's parent and a separator; path_end follows the node's name. */
static void path_begin(struct path *path, uint32_t level, char separator)
{
	TC_GROW(path->ends, path->capacity, level + (size_t)1);
	path->text.size = path->ends[level - 1];
	if (level > 1)
		tc_put_char(&path->text, separator);
}

static struct tc_str path_end(struct path *path, uint32_t level)
{
	path->ends[level] = path->text.size;
	return tc_content(&path->text);
}

static void path_free(struct path *path)
{
	tc_buf_free(&path->text);
	tc_free(path->ends);
}

void end_with_weights(struct tc_tool *t, const struct profile *profile, tc_wide self, tc_wide total,
		      int64_t calls)
{
	tc_key(&t->out, SELF);
	tc_put_wide(&t->out.buf, self, WEIGHT_SCALE);
	tc_key(&t->out, TOTAL);
	tc_put_wide(&t->out.buf, total, WEIGHT_SCALE);
	if (profile->unit.size)
		tc_key_string(&t->out, UNIT, tc_content(&profile->unit));
	if (profile->has_calls)
		tc_key_int(&t->out, CALLS, calls);
	tc_end(t);
}

void write_nodes(struct tc_tool *t, const struct profile *profile)
{
	const struct tree *const tree = &profile->tree;
	struct path path = { 0 };

	for (struct walk walk = { 0 }; tc_ok(t) && tree_next(tree, &walk);) {
		const struct node *const node = &tree->nodes[walk.node];
		struct tc_buf *const out = tc_begin(t);

		path_begin(&path, walk.level, ',');
		tc_put_padded_string(&path.text, tree_name(tree, walk.node));
		tc_key_json(&t->out, KIND, TC_STR("\"node\""));
		tc_key_json(&t->out, STACK, TC_STR("["));
		tc_put(out, path_end(&path, walk.level));
		tc_put_char(out, ']');
		tc_key_string(&t->out, NAME, tree_name(tree, walk.node));
		tc_key_int(&t->out, DEPTH, walk.level - 1);
		end_with_weights(t, profile, node->self, tree->totals[walk.node], node->calls);
	}
	path_free(&path);
}

/* The format has no escapes, so a name must not have its separators, or seem to be binary. */
static void put_folded_name(struct tc_buf *buf, struct tc_str name)
{
	for (size_t i = 0; i < name.size; i++) {
		const char c = name.at[i];
		const bool breaks_text = (uint8_t)c < ' ' && c != '\t' && c != '\033';

		tc_put_char(buf, (char)(c == ';' ? ':' : breaks_text ? ' ' : c));
	}
}

/* A blank before it keeps a line from being taken for a comment, and readers drop the blank. */
static void put_folded_stack(struct tc_tool *t, struct tc_str stack)
{
	struct tc_buf *const out = &t->out.buf;

	if (TC_IS(stack, "#") || tc_starts(stack, TC_STR("# ")) || tc_starts(stack, TC_STR(TC_BOM)))
		tc_put_char(out, ' ');
	(t->out.is_terminal ? tc_put_printable :
			      tc_put)(out, tc_trim(stack).size ? stack : TC_STR("(unnamed)"));
}

void write_folded(struct tc_tool *t, const struct profile *profile)
{
	const struct tree *const tree = &profile->tree;
	struct tc_buf *const out = &t->out.buf;
	struct path path = { 0 };

	for (struct walk walk = { 0 }; tc_ok(t) && tree_next(tree, &walk);) {
		path_begin(&path, walk.level, ';');
		put_folded_name(&path.text, tree_name(tree, walk.node));
		const struct tc_str stack = path_end(&path, walk.level);

		if (!tree->nodes[walk.node].self)
			continue;
		put_folded_stack(t, stack);
		tc_put_char(out, ' ');
		tc_put_wide(out, tree->nodes[walk.node].self, WEIGHT_SCALE);
		tc_put_char(out, '\n');
		tc_flush_if_full(t);
	}
	path_free(&path);
}

struct function {
	tc_wide self, total;
	int64_t calls;
	struct tc_str name;
	uint32_t on_stack; /* how often, at this point of the walk */
	bool in_tree;
};

static int most_self_first(const void *first, const void *second)
{
	const struct function *const a = first, *const b = second;

	if (a->self != b->self)
		return TC_ORDER(b->self, a->self);
	return a->total != b->total ? TC_ORDER(b->total, a->total) : tc_compare(a->name, b->name);
}

void write_top(struct tc_tool *t, const struct profile *profile)
{
	const struct tree *const tree = &profile->tree;
	const size_t count = profile->names.count;
	struct function *const functions = tc_zeroed(count, sizeof(*functions));

	for (struct walk walk = { 0 }; tree_step(tree, &walk);) {
		const struct node *const node = &tree->nodes[walk.node];
		struct function *const function = &functions[node->name];

		if (walk.leaving) {
			function->on_stack--;
			continue;
		}
		if (!function->on_stack++)
			function->total += tree->totals[walk.node];
		function->self += node->self;
		function->calls += node->calls;
		function->name = tree_name(tree, walk.node);
		function->in_tree = true;
	}
	qsort(functions, count, sizeof(*functions), most_self_first);
	for (const struct function *f = functions; f < functions + count && tc_ok(t); f++) {
		if (!f->in_tree)
			continue;
		tc_begin(t);
		tc_key_string(&t->out, NAME, f->name);
		end_with_weights(t, profile, f->self, f->total, f->calls);
	}
	tc_free(functions);
}

/* Pairs the nodes of two trees by call path. A row's identity is its parent's number and a name. */
#include "diff.h"

#define NO_PARENT TC_NONE
#define SHOWN_NODES 60

static uint32_t parent_of(const struct diff *diff, uint32_t number)
{
	uint32_t parent;

	memcpy(&parent, tc_interned(&diff->rows.keys, number).at, sizeof(parent));
	return parent;
}

static struct tc_str name_of(const struct diff *diff, uint32_t number)
{
	const struct tc_str identity = tc_interned(&diff->rows.keys, number);

	return tc_between(identity.at + sizeof(uint32_t), identity.at + identity.size);
}

void add_node(struct diff *diff, enum side side, const struct tc_record *record)
{
	struct tc_str stack = tc_get(record, diff->stack), frame;
	uint32_t number = NO_PARENT;

	for (const bool is_array = tc_type_of(stack) == TC_ARRAY;
	     is_array && tc_next_item(&stack, &frame);) {
		diff->identity.size = 0;
		tc_put(&diff->identity, TC_BYTES(number));
		tc_put(&diff->identity, tc_to_text(frame, &diff->scratch));
		number = find_row(diff);
	}
	if (number == NO_PARENT) {
		tc_reject_field(&diff->tool, record, diff->stack, "a list of names");
		return;
	}
	TC_GROW(diff->weights, diff->weights_capacity, diff->rows.keys.count);
	if (add_field(diff, record, diff->self, &diff->weights[number].self[side]) &&
	    add_field(diff, record, diff->total, &diff->weights[number].total[side]))
		add_to_row(diff, &diff->rows.values[number], side, record);
}

/* Backwards, so that pushing each row onto its parent's list leaves siblings by name. */
static int by_name_backwards(const void *left, const void *right, void *context)
{
	return tc_compare(name_of(context, *(const uint32_t *)right),
			  name_of(context, *(const uint32_t *)left));
}

static tc_wide weight_of(const struct diff *diff, uint32_t number)
{
	return TC_MAX(diff->weights[number].total[OLD], diff->weights[number].total[NEW]);
}

static int lightest_first(const void *left, const void *right, void *context)
{
	const int order = TC_ORDER(weight_of(context, *(const uint32_t *)left),
				   weight_of(context, *(const uint32_t *)right));

	return order ? order : by_name_backwards(left, right, context);
}

struct links {
	uint32_t child, sibling;
	size_t path_start; /* where its name starts in the path being written */
};

/* Gives the first root. */
static uint32_t link_rows(struct diff *diff, struct links *links)
{
	uint32_t *const order =
		sorted_rows(diff, diff->tool.out.is_table ? lightest_first : by_name_backwards);
	uint32_t root = TC_NONE;

	for (uint32_t i = 0; i < diff->rows.keys.count; i++)
		links[i].child = TC_NONE;
	for (uint32_t i = 0; i < diff->rows.keys.count; i++) {
		const uint32_t parent = parent_of(diff, order[i]);
		uint32_t *const first = parent == NO_PARENT ? &root : &links[parent].child;

		links[order[i]].sibling = *first;
		*first = order[i];
	}
	tc_free(order);
	return root;
}

/* `path` is the names, each after a comma. */
static void put_stack(struct tc_buf *out, struct tc_str path)
{
	TC_PUT(out, ",\"stack\":[");
	tc_put(out, (struct tc_str){ path.at + 1, path.size - 1 });
	tc_put_char(out, ']');
}

static void write_node(struct diff *diff, uint32_t number, struct tc_str path, int64_t depth)
{
	const struct weights *const weights = &diff->weights[number];
	struct tc_buf *const out = tc_begin(&diff->tool);

	TC_PUT(out, ",\"kind\":\"node\"");
	put_stack(out, path);
	TC_PUT(out, ",\"name\":");
	tc_put_string(out, name_of(diff, number));
	TC_PUT(out, ",\"depth\":");
	tc_put_int(out, depth);
	put_value(out, ",\"self\":", weights->self[NEW]);
	put_value(out, ",\"total\":", weights->total[NEW]);
	put_value(out, ",\"self_old\":", weights->self[OLD]);
	put_value(out, ",\"total_old\":", weights->total[OLD]);
	put_comparison(diff, &diff->rows.values[number]);
	tc_end(&diff->tool);
}

/* The failing nodes alone are no tree, so they become plain rows. */
static void write_failure(struct diff *diff, uint32_t number, struct tc_str path)
{
	struct tc_buf *const out = tc_begin(&diff->tool);

	TC_PUT(out, ",\"name\":");
	tc_put_string(out, name_of(diff, number));
	put_comparison(diff, &diff->rows.values[number]);
	put_stack(out, path);
	tc_end(&diff->tool);
}

static void visit(struct diff *diff, uint32_t number, struct tc_str path, int64_t depth)
{
	const struct row *const row = &diff->rows.values[number];

	/* An ancestor may appear only in stacks, if its own record was filtered out. */
	if ((!row->exists[OLD] && !row->exists[NEW]) || !judge_row(diff, row))
		return;
	if (diff->only_failing)
		write_failure(diff, number, path);
	else if (diff->tool.out.is_table && weight_of(diff, number) < diff->least_shown)
		diff->not_shown++;
	else
		write_node(diff, number, path, depth);
}

/* A terminal shows only the heaviest nodes. Of equal ones it shows all or none. */
static tc_wide least_weight_to_show(struct diff *diff)
{
	if (!diff->tool.out.is_table || diff->rows.keys.count <= SHOWN_NODES)
		return 0;
	uint32_t *const order = sorted_rows(diff, lightest_first);
	const tc_wide heaviest = weight_of(diff, order[diff->rows.keys.count - 1]);
	const tc_wide left_out = weight_of(diff, order[diff->rows.keys.count - 1 - SHOWN_NODES]);

	tc_free(order);
	return TC_MIN(left_out + 1, heaviest);
}

void write_tree(struct diff *diff)
{
	struct links *const links = tc_zeroed(diff->rows.keys.count, sizeof(*links));
	struct tc_buf path = { 0 };
	int64_t depth = 0;

	diff->least_shown = least_weight_to_show(diff);
	for (uint32_t at = link_rows(diff, links); at != TC_NONE && tc_ok(&diff->tool);) {
		links[at].path_start = path.size;
		tc_put_char(&path, ',');
		tc_put_string(&path, name_of(diff, at));
		visit(diff, at, tc_content(&path), depth);
		if (links[at].child != TC_NONE) {
			at = links[at].child;
			depth++;
			continue;
		}
		for (; depth && links[at].sibling == TC_NONE; depth--)
			at = parent_of(diff, at);
		path.size = links[at].path_start;
		at = links[at].sibling;
	}
	tc_buf_free(&path);
	tc_free(links);
}

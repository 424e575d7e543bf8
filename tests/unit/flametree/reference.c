/* Random profiles through the tree, against a reference that keeps each stack as a string. */
#include "reshape.h"
#include "unit.h"

#include <stdio.h>

#define ROUNDS 3000
#define MOST_STACKS 24
#define DEEPEST 5
#define MOST_PATHS (MOST_STACKS * (DEEPEST + 1))

/* A frame is a letter: its name, but for these two. */
#define OTHER 'o'
#define HIDDEN '('
static const char letters[] = "abco";

struct stacks {
	struct stack {
		char frames[DEEPEST + 2];
		int64_t weight;
	} items[MOST_PATHS];
	size_t count;
};

static void add(struct stacks *stacks, const char *frames, size_t depth, int64_t weight)
{
	struct stack *const stack = &stacks->items[stacks->count++];

	snprintf(stack->frames, sizeof(stack->frames), "%.*s", (int)depth, frames);
	stack->weight = weight;
}

static void random_frames(uint64_t *seed, char *frames, size_t depth)
{
	for (frames[depth] = '\0'; depth--;)
		frames[depth] = letters[random_below(seed, sizeof(letters) - 1)];
}

/* Small weights, so that ties are common. */
static struct stacks random_stacks(uint64_t *seed)
{
	struct stacks stacks = { 0 };
	char frames[DEEPEST + 1];

	for (size_t count = random_below(seed, MOST_STACKS); count--;) {
		random_frames(seed, frames, 1 + random_below(seed, DEEPEST));
		add(&stacks, frames, DEEPEST, 1 + (int64_t)random_below(seed, 4));
	}
	return stacks;
}

static int64_t weight_of(const struct stacks *stacks, const char *path, size_t depth, bool exactly)
{
	int64_t sum = 0;

	for (const struct stack *s = stacks->items; s < stacks->items + stacks->count; s++)
		if (strncmp(s->frames, path, depth) == 0 && !(exactly && s->frames[depth]))
			sum += s->weight;
	return sum;
}

/* Every distinct path, with its total. */
static struct stacks paths_of(const struct stacks *stacks)
{
	struct stacks paths = { 0 };

	for (const struct stack *s = stacks->items; s < stacks->items + stacks->count; s++)
		for (size_t depth = 1; depth <= strlen(s->frames); depth++)
			if (!weight_of(&paths, s->frames, depth, true))
				add(&paths, s->frames, depth,
				    weight_of(stacks, s->frames, depth, false));
	return paths;
}

static int64_t slow_threshold(const struct stacks *stacks, size_t limit)
{
	const struct stacks paths = paths_of(stacks);
	int64_t threshold = 0;

	for (size_t i = 0; limit && i < paths.count; i++) {
		size_t as_heavy = 0;

		for (size_t j = 0; j < paths.count; j++)
			as_heavy += paths.items[j].weight >= paths.items[i].weight;
		if (as_heavy >= limit)
			threshold = TC_MAX(threshold, paths.items[i].weight);
	}
	return threshold;
}

/* A stack ends in "other" at its first frame that is cut. */
static struct stacks slow_cut(const struct stacks *stacks, size_t limit, size_t levels)
{
	const int64_t threshold = slow_threshold(stacks, limit);
	struct stacks cut = *stacks;

	for (struct stack *s = cut.items; s < cut.items + cut.count; s++) {
		for (size_t i = 0; s->frames[i]; i++) {
			if (i == levels || weight_of(stacks, s->frames, i + 1, false) < threshold) {
				s->frames[i] = OTHER;
				s->frames[i + 1] = '\0';
			}
		}
	}
	return cut;
}

static struct stacks slow_select(const struct stacks *stacks, const char *site, const char *focus,
				 const char *hide)
{
	struct stacks selected = { 0 };

	for (const struct stack *s = stacks->items; s < stacks->items + stacks->count; s++) {
		char shown[DEEPEST + 1] = { HIDDEN };
		size_t depth = 0;

		for (const char *frame = s->frames; *frame; frame++)
			if (*frame != *hide)
				shown[depth++] = *frame;
		if (strncmp(s->frames, site, strlen(site)) == 0 && strstr(s->frames, focus))
			add(&selected, shown, DEEPEST, s->weight);
	}
	return selected;
}

static struct stacks slow_invert(const struct stacks *stacks)
{
	struct stacks inverted = *stacks;

	for (size_t s = 0; s < stacks->count; s++)
		for (size_t i = 0, depth = strlen(stacks->items[s].frames); i < depth; i++)
			inverted.items[s].frames[i] = stacks->items[s].frames[depth - 1 - i];
	return inverted;
}

static struct tc_str name_of(const char *frame)
{
	return *frame == OTHER ? TC_STR("other") : (struct tc_str){ frame, 1 };
}

static void plant(struct tree *tree, uint32_t node, const struct stack *stack)
{
	for (const char *frame = stack->frames; *frame; frame++)
		node = tree_child(tree, node, tc_intern(tree->names, name_of(frame)));
	tree->nodes[node].self += stack->weight;
}

static struct tree tree_of(const struct stacks *stacks, struct tc_intern *names)
{
	struct tree tree;

	tree_init(&tree, names);
	for (size_t i = 0; i < stacks->count; i++)
		plant(&tree, ROOT, &stacks->items[i]);
	return tree;
}

/* Cuts both, compares them node by node, and frees the tree. */
static void compare_after_cut(struct tree *tree, const struct stacks *stacks, uint64_t *seed)
{
	const size_t limit = random_below(seed, 30), levels = 1 + random_below(seed, 2 * DEEPEST);
	const struct stacks expected = slow_cut(stacks, limit, levels);
	char path[DEEPEST + 2], previous[sizeof(path)] = "";
	tc_wide threshold;
	size_t count = 0;

	tree_add_up(tree);
	tree_cut(tree, tree_threshold(tree, limit, &threshold) ? &threshold : NULL, levels);
	tree_sort(tree, BY_NAME);
	for (struct walk walk = { 0 }; tree_next(tree, &walk); count++) {
		path[walk.level - 1] = tree_name(tree, walk.node).at[0];
		path[walk.level] = '\0';
		ck_assert_msg(strcmp(previous, path) < 0 && tree->totals[walk.node] > 0 &&
				      tree->nodes[walk.node].self ==
					      weight_of(&expected, path, walk.level, true) &&
				      tree->totals[walk.node] ==
					      weight_of(&expected, path, walk.level, false),
			      "%s is out of order or has the wrong weight", path);
		memcpy(previous, path, sizeof(path));
	}
	ck_assert_uint_eq(count, paths_of(&expected).count);
	tc_intern_free(tree->names);
	tree_free(tree);
}

START_TEST(the_cut_is_as_the_reference)
{
	struct tc_intern names = { 0 };

	for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
		const struct stacks stacks = random_stacks(&seed);
		struct tree tree = tree_of(&stacks, &names);

		compare_after_cut(&tree, &stacks, &seed);
	}
}
END_TEST

/* By name: whether it is that frame's. */
static bool *only(const struct tc_intern *names, const char *frame)
{
	bool *const chosen = tc_zeroed(names->count, sizeof(*chosen));

	for (uint32_t name = 0; name < names->count; name++)
		chosen[name] = tc_equal(tc_interned(names, name), name_of(frame));
	return chosen;
}

START_TEST(selection_is_as_the_reference)
{
	struct tc_intern names = { 0 };

	for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
		const struct stacks stacks = random_stacks(&seed);
		const bool focus = round & 1, hide = round & 2;
		struct tree tree = tree_of(&stacks, &names);
		struct tc_list site = { 0 };
		char frames[DEEPEST];

		random_frames(&seed, frames, random_below(&seed, 3));
		for (const char *frame = frames; *frame; frame++)
			tc_list_add(&site, name_of(frame));
		const struct stacks selected =
			slow_select(&stacks, frames, focus ? "a" : "", hide ? "b" : "");
		bool *const a = only(&names, "a"), *const b = only(&names, "b");

		tree_select(&tree, &(struct selection){ &site, focus ? a : NULL, hide ? b : NULL });
		tc_free(a);
		tc_free(b);
		compare_after_cut(&tree, &selected, &seed);
		tc_list_free(&site);
	}
}
END_TEST

START_TEST(inversion_is_as_the_reference)
{
	struct tc_intern names = { 0 };

	for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
		const struct stacks stacks = random_stacks(&seed), inverted = slow_invert(&stacks);
		struct tree tree = tree_of(&stacks, &names);

		tree_invert(&tree, UINT64_MAX);
		compare_after_cut(&tree, &inverted, &seed);
	}
}
END_TEST

START_TEST(parts_merge_into_the_whole)
{
	struct tc_intern names = { 0 };

	for (uint64_t round = 0, seed = 4; round < ROUNDS; round++) {
		const struct stacks stacks = random_stacks(&seed);
		struct tree tree;

		tree_init(&tree, &names);
		uint32_t part = tree_loose_node(&tree);

		for (size_t i = 0; i < stacks.count; i++) {
			plant(&tree, part, &stacks.items[i]);
			if (random_below(&seed, 5) == 0) {
				tree_merge(&tree, part, ROOT);
				part = tree_loose_node(&tree);
			}
		}
		tree_merge(&tree, part, ROOT);
		compare_after_cut(&tree, &stacks, &seed);
	}
}
END_TEST

UNIT_MAIN(the_cut_is_as_the_reference, selection_is_as_the_reference, inversion_is_as_the_reference,
	  parts_merge_into_the_whole)

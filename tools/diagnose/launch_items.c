/* Cuts a launch into large items: for each state, the innermost slices that hold enough of it. */
#include "launch.h"

/* Scattered running time is normal, so it must be this many times the usual least to be an item. */
#define SCATTERED_WORK 5

struct stack {
	struct tc_texts slices, families;
};

/* Many parts have the same stack, so each is parsed once. */
static TC_MAP(struct stack) stacks;

void forget_stacks(void)
{
	TC_MAP_FREE(&stacks);
}

static struct stack stack_of(const struct tc_row *part)
{
	const char *const text = tc_text(part, "stack");
	struct stack *const stack = TC_MAP_AT(&stacks, TC_BYTES(text));

	if (stacks.is_new) {
		stack->slices = tc_items(part, "stack");
		TC_FOR_EACH (slice, stack->slices)
			TC_APPEND(&stack->families, tc_slice_family(slice));
	}
	return *stack;
}

struct tc_texts slices_of(const struct tc_row *part)
{
	return stack_of(part).slices;
}

struct tc_texts families_of(const struct tc_row *part)
{
	return stack_of(part).families;
}

size_t depth_of(const char *family, const struct tc_row *part)
{
	const struct tc_texts families = families_of(part);
	size_t depth = families.count;

	while (depth && families.at[depth - 1] != family)
		depth--;
	return depth;
}

const char *slice_name(const struct item *item)
{
	const char *name = NULL;

	TC_FOR_EACH (part, item->parts) {
		const size_t depth = depth_of(item->family, part);
		const char *const own = depth ? slices_of(part).at[depth - 1] : NULL;

		name = name && name != own ? item->family : own;
	}
	return name;
}

/* The innermost of the path's slices that is chosen, or NULL. */
static const char *chosen_slice(const struct tc_index *chosen, const struct tc_row *path)
{
	const struct tc_texts families = families_of(path);

	for (size_t i = families.count; i--;)
		if (tc_find(chosen, families.at[i], NULL)->members.count)
			return families.at[i];
	return NULL;
}

/*
 * Chooses the slices that become items. A path is the sum of the parts that have one stack. Working
 * outwards from the deepest slices, a slice is chosen if its paths add up to `least`; if not, they
 * count towards the slice around it.
 */
static struct tc_index choose_slices(struct tc_rows paths, double least)
{
	struct tc_index chosen = { 0 };
	size_t depth = 0;

	TC_FOR_EACH (path, paths)
		depth = TC_MAX(depth, families_of(path).count);
	for (; depth; depth--) {
		struct tc_index slices = { 0 };

		TC_FOR_EACH (path, paths) {
			const struct tc_texts families = families_of(path);

			if (families.count)
				tc_file(&slices, families.at[TC_MIN(depth, families.count) - 1],
					NULL, path);
		}
		paths = (struct tc_rows){ 0 };
		TC_FOR_EACH (slice, slices.sums) {
			if (slice->time >= least ||
			    tc_find(&chosen, slice->name, NULL)->members.count)
				tc_file(&chosen, slice->name, NULL, slice);
			else
				TC_FOR_EACH (path, slice->members)
					TC_APPEND(&paths, path);
		}
	}
	return chosen;
}

static bool is_large(const char *state, const struct tc_row *slice, double least)
{
	if (slice->name || !tc_is(state, "running"))
		return slice->time >= least;
	return slice->time >= SCATTERED_WORK * least ||
	       (slice->time >= least &&
		tc_sum(tc_having(slice->members, "stack", NULL)).time >= least);
}

static const struct item *item_of(struct item known, const struct tc_row *slice)
{
	struct item *const item = memcpy(tc_lasting(1, sizeof(known)), &known, sizeof(known));

	item->family = slice->name;
	item->time = slice->time;
	TC_FOR_EACH (path, slice->members)
		TC_FOR_EACH (part, path->members)
			TC_APPEND(&item->parts, part);
	return item;
}

struct items find_items(const struct tc_series *series, double least)
{
	struct items items = { 0 };

	TC_FOR_EACH (state, tc_pick(tc_group_names(series->mean_parts), tc_is_apps_time)) {
		const struct tc_rows paths = tc_group(state->members, "stack");
		const struct tc_index chosen = choose_slices(paths, least);
		const struct item known = { series, state->name,
					    .siblings = tc_names_of(chosen.sums) };
		struct tc_index slices = { 0 };

		TC_FOR_EACH (path, paths)
			tc_file(&slices, chosen_slice(&chosen, path), NULL, path);
		TC_FOR_EACH (slice, slices.sums)
			if (slice->time > 0 && is_large(state->name, slice, least))
				TC_APPEND(&items, item_of(known, slice));
	}
	return items;
}

const struct item *item_with(const struct tc_series *series, const struct tc_row *part,
			     double least)
{
	TC_FOR_EACH (item, find_items(series, least))
		TC_FOR_EACH (own, item->parts)
			if (own == part)
				return item;
	return NULL;
}

/* Cuts a launch into large items: for each state, the innermost slices that hold enough of it. */
#include "launch.h"

/* Running is what a thread is for, so small bits of it are an item only if they are this many. */
#define SCATTERED_WORK 5

/* Many parts have the same stack, so each is read once. Its parts are the slices. */
static const struct tc_row *stack_of(const struct tc_row *part)
{
	static struct tc_index stacks;
	const char *const text = tc_text(part, "stack");

	if (!tc_find(&stacks, text, NULL)->longest) {
		struct tc_row families = { 0 };
		const struct tc_rows slices = tc_items(part, "stack");

		TC_FOR_ROWS (slice, slices)
			tc_add_copy(&families.parts, *slice)->name = tc_slice_family(slice->name);
		tc_file(&stacks, text, NULL,
			tc_copy((struct tc_row){ .parts = slices, .longest = tc_copy(families) }));
	}
	return tc_find(&stacks, text, NULL)->longest;
}

struct tc_rows slices_of(const struct tc_row *part)
{
	return stack_of(part)->parts;
}

struct tc_rows families_of(const struct tc_row *part)
{
	return stack_of(part)->longest->parts;
}

size_t depth_of(const char *family, const struct tc_row *part)
{
	const struct tc_rows families = families_of(part);
	size_t depth = families.count;

	while (depth && families.at[depth - 1]->name != family)
		depth--;
	return depth;
}

const char *slice_name(const struct item *item)
{
	const char *name = NULL;

	TC_FOR_ROWS (part, item->parts) {
		const size_t depth = depth_of(item->family, part);
		const char *const own = depth ? slices_of(part).at[depth - 1]->name : NULL;

		name = name && name != own ? item->family : own;
	}
	return name;
}

/* The innermost of the path's slices that is chosen, or NULL. */
static const char *chosen_slice(const struct tc_index *chosen, const struct tc_row *path)
{
	const struct tc_rows families = families_of(path);

	for (size_t i = families.count; i--;)
		if (tc_find(chosen, families.at[i]->name, NULL)->parts.count)
			return families.at[i]->name;
	return NULL;
}

/*
 * A path is the sum of the parts that have one stack. From the deepest slices outwards, a path that
 * is too small in its own slice counts for the one around it.
 */
static struct tc_index choose_slices(struct tc_rows paths, double least)
{
	struct tc_index chosen = { 0 };
	size_t depth = 0;

	TC_FOR_ROWS (path, paths)
		depth = TC_MAX(depth, families_of(path).count);
	for (; depth; depth--) {
		struct tc_index slices = { 0 };

		TC_FOR_ROWS (path, paths) {
			const struct tc_rows families = families_of(path);

			if (families.count)
				tc_file(&slices,
					families.at[TC_MIN(depth, families.count) - 1]->name, NULL,
					path);
		}
		paths = (struct tc_rows){ 0 };
		TC_FOR_ROWS (slice, slices.sums) {
			if (slice->time >= least ||
			    tc_find(&chosen, slice->name, NULL)->parts.count)
				tc_file(&chosen, slice->name, NULL, slice);
			else
				TC_FOR_ROWS (path, slice->parts)
					tc_add_row(&paths, path);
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
		tc_sum(tc_having(slice->parts, "stack", NULL)).time >= least);
}

static struct item *item_of(struct item known, const struct tc_row *slice)
{
	struct item *const item = memcpy(tc_lasting(1, sizeof(known)), &known, sizeof(known));

	item->family = slice->name;
	TC_FOR_ROWS (path, slice->parts) {
		TC_FOR_ROWS (part, path->parts) {
			if (part->time > 0)
				tc_add_row(&item->parts, part);
			else
				item->before -= part->time;
		}
	}
	item->time = tc_sum(item->parts).time;
	return item;
}

struct tc_rows changes_by_state(const struct tc_row *series, const struct tc_row *old)
{
	struct tc_rows changes = tc_first(tc_mean_parts(series), SIZE_MAX);

	TC_FOR_ROWS (part, tc_mean_parts(old))
		tc_add_copy(&changes, *part)->time *= -1;
	return tc_group_names(changes);
}

struct tc_rows find_items(const struct tc_row *series, const struct tc_row *old, double least)
{
	struct tc_rows items = { 0 };

	TC_FOR_ROWS (state, tc_pick(changes_by_state(series, old), tc_is_apps_time)) {
		const struct tc_rows paths = tc_group(state->parts, "stack");
		const struct tc_index chosen = choose_slices(paths, least);
		const struct item known = { series, old, state->name, .others = chosen.sums };
		struct tc_index slices = { 0 };

		TC_FOR_ROWS (path, paths)
			tc_file(&slices, chosen_slice(&chosen, path), NULL, path);
		TC_FOR_ROWS (slice, slices.sums)
			if (slice->time > 0 && is_large(state->name, slice, least))
				tc_add_copy(&items,
					    (struct tc_row){
						    tc_phrase("%s %s %s", series->name, state->name,
							      slice->name ? slice->name : ""),
						    .time = slice->time,
						    .owner = item_of(known, slice) });
	}
	return tc_ranked(items);
}

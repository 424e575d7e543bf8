/* Cuts a launch into large items: for each state, the innermost slices that hold enough of it. */
#include "launch.h"

/* Running is what a thread is for, so small bits of it are an item only if they are this many. */
#define SCATTERED_WORK 5

struct tc_rows slices_of(const struct tc_row *part)
{
	return tc_items(part, "stack");
}

size_t depth_of(const struct item *item, const struct tc_row *part)
{
	const struct tc_rows slices = slices_of(part);
	size_t depth = slices.count;

	while (depth && tc_slice_family(slices.at[depth - 1]->name) != item->family)
		depth--;
	return depth;
}

const char *slice_name(const struct item *item)
{
	const char *name = NULL;

	TC_FOR_ROWS (part, item->parts) {
		const size_t depth = depth_of(item, part);
		const char *const own = depth ? slices_of(part).at[depth - 1]->name : NULL;

		name = name && name != own ? item->family : own;
	}
	return name;
}

/* A path stands for a part, which is its `longest`. Its own parts are the slices' families. */
static void add_paths(struct tc_index *states, const struct tc_row *series, double sign)
{
	TC_FOR_ROWS (part, tc_pick(tc_mean_parts(series), tc_is_apps_time)) {
		struct tc_row path = { .time = sign * part->time, .longest = part };

		TC_FOR_ROWS (slice, slices_of(part))
			tc_add_copy(&path.parts,
				    (struct tc_row){ .name = tc_slice_family(slice->name) });
		tc_file(states, part->name, NULL, tc_copy(path));
	}
}

/* The innermost of the path's slices that is chosen, or NULL. */
static const char *chosen_slice(const struct tc_index *chosen, const struct tc_row *path)
{
	for (size_t i = path->parts.count; i--;)
		if (tc_find(chosen, path->parts.at[i]->name, NULL)->parts.count)
			return path->parts.at[i]->name;
	return NULL;
}

/* From the deepest outwards, what is too small in its own slice counts for the one around it. */
static struct tc_index choose_slices(struct tc_rows paths, double least)
{
	struct tc_index chosen = { 0 };
	size_t depth = 0;

	TC_FOR_ROWS (path, paths)
		depth = TC_MAX(depth, path->parts.count);
	for (; depth; depth--) {
		struct tc_index slices = { 0 };

		TC_FOR_ROWS (path, paths)
			if (path->parts.count)
				tc_file(&slices,
					path->parts.at[TC_MIN(depth, path->parts.count) - 1]->name,
					NULL, path);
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

static bool is_outside_slices(const struct tc_row *path)
{
	return !path->parts.count;
}

static bool is_large(const char *state, const struct tc_row *slice, double least)
{
	if (slice->name || !tc_is(state, "running"))
		return slice->time >= least;
	return slice->time >= SCATTERED_WORK * least ||
	       (slice->time >= least &&
		tc_sum(tc_pick(slice->parts, is_outside_slices)).time >= least);
}

static struct item *item_of(struct item known, const struct tc_row *slice)
{
	struct item *const item = memcpy(tc_lasting(1, sizeof(known)), &known, sizeof(known));

	item->family = slice->name;
	TC_FOR_ROWS (path, slice->parts) {
		if (path->time > 0)
			tc_add_row(&item->parts, path->longest);
		else
			item->before -= path->time;
	}
	item->time = tc_sum(item->parts).time;
	return item;
}

struct tc_rows find_items(const struct tc_row *series, const struct tc_row *old, double least)
{
	struct tc_index states = { 0 };
	struct tc_rows items = { 0 };

	add_paths(&states, series, 1);
	add_paths(&states, old, -1);
	TC_FOR_ROWS (state, states.sums) {
		const struct tc_index chosen = choose_slices(state->parts, least);
		const struct item known = { series, old, state->name, .others = chosen.sums };
		struct tc_index slices = { 0 };

		TC_FOR_ROWS (path, state->parts)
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

#include "changes.h"

#include "phases.h"

static struct tc_index by_family(struct tc_rows items)
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (item, items)
		tc_file(&index, tc_family_of(item->name), tc_text(item, "state"), item);
	return index;
}

/* The item's name without its command's arguments; NULL if it has no command. */
static const char *program_name(const struct tc_row *item)
{
	const char *const command = tc_text(item, "command");

	if (!command || !item->name || !tc_ends(tc_str_of(item->name), tc_str_of(command)))
		return NULL;
	return tc_phrase("%.*s",
			 (int)(strlen(item->name) - strlen(command) + strcspn(command, " ")),
			 item->name);
}

/*
 * Arguments such as temporary files differ from run to run, so commands that the other run lacks
 * go by their program. Items of the earlier run are filed with their times negated.
 */
static void file_items(struct tc_index *both, struct tc_rows items, struct tc_rows others,
		       double sign)
{
	const struct tc_index known = by_family(others);

	TC_FOR_EACH (item, items) {
		const char *const state = tc_text(item, "state");
		const char *key = tc_family_of(item->name);

		if (!tc_find(&known, key, state)->members.count && program_name(item))
			key = tc_family_of(program_name(item));
		if (item->time > 0)
			tc_file(both, key, state,
				tc_copy((struct tc_row){ .time = sign * item->time,
							 .longest = item }));
	}
}

static const struct tc_change *change_of(const struct tc_row *sum)
{
	struct tc_change *const change = tc_lasting(1, sizeof(*change));
	struct tc_rows before = { 0 }, after = { 0 };

	TC_FOR_EACH (filed, sum->members) {
		const struct tc_row *const item = filed->longest;

		TC_APPEND(filed->time < 0 ? &before : &after, item);
		change->name = !change->name || change->name == item->name ? item->name : sum->name;
		change->state = tc_text(item, "state");
	}
	change->before = tc_sum(before);
	change->after = tc_sum(after);
	change->growth = change->after.time - change->before.time;
	return change;
}

static int by_growth(const void *left, const void *right)
{
	const struct tc_change *const a = *(void *const *)left, *const b = *(void *const *)right;

	if (a->growth != b->growth)
		return TC_ORDER(b->growth, a->growth);
	return a->name != b->name ? strcmp(tc_as_name(a->name), tc_as_name(b->name)) :
				    strcmp(tc_as_name(a->state), tc_as_name(b->state));
}

struct tc_changes tc_changes(struct tc_rows before, struct tc_rows after)
{
	struct tc_index both = { 0 };
	struct tc_changes changes = { 0 };

	file_items(&both, before, after, -1);
	file_items(&both, after, before, 1);
	TC_FOR_EACH (sum, both.sums)
		TC_APPEND(&changes, change_of(sum));
	TC_SORT(changes, by_growth);
	return changes;
}

bool tc_is_symptom(const struct tc_change *change)
{
	return tc_matches(change->state, "unknown communication idle no-thread") ||
	       (tc_is_waiting(&change->after) && !tc_matches(change->state, "lock sleep"));
}

const struct tc_change *tc_largest_change(struct tc_changes changes, bool of_growth)
{
	for (size_t i = 0; i < changes.count; i++) {
		const struct tc_change *const change =
			changes.at[of_growth ? i : changes.count - 1 - i];

		if (!tc_is_symptom(change) && (of_growth ? change->growth > 0 : change->growth < 0))
			return change;
	}
	return NULL;
}

const char *tc_change_phrase(const struct tc_change *change)
{
	const char *const name = tc_brief(change->name);

	if (change->before.time <= 0)
		return tc_phrase("%s is new on the path, and takes %s", name,
				 tc_as_time(change->after.time));
	if (change->after.time <= 0)
		return tc_phrase("%s took %s, and is no longer waited for", name,
				 tc_as_time(change->before.time));
	return tc_phrase("%s %s from %s to %s", name, change->growth < 0 ? "fell" : "grew",
			 tc_as_time(change->before.time), tc_as_time(change->after.time));
}

/* What to say about an item of a launch: where it is, what it waits for, and what to try. */
#include "launch.h"

#define MOST_NAMED 3
#define MOST_CALLERS 6
#define NOTABLE 0.1 /* of an item, for a share of it to be named */

const char *what_it_does(const char *state)
{
	static const char *const verbs[][2] = {
		{ "running", "runs" },
		{ "runnable", "waits for a CPU" },
		{ "io", "waits for I/O" },
		{ "blocked", "is blocked in the kernel" },
		{ "lock", "waits for a lock" },
		{ "binder", "waits for binder calls" },
		{ "sleep", "sleeps" },
		{ "idle", "is idle" },
		{ "no-thread", "does not exist yet" },
	};

	for (size_t i = 0; i < TC_COUNT(verbs); i++)
		if (tc_is(state, verbs[i][0]))
			return verbs[i][1];
	return "is not in the trace";
}

/* The item's time by the slice directly within its own. What is in none is left out. */
static struct tc_rows inner_slices(const struct item *item)
{
	struct tc_index families = { 0 };
	struct tc_rows named = { 0 };

	TC_FOR_EACH (path, tc_group(item->parts, "stack")) {
		const struct tc_texts slices = slices_of(path);
		const size_t depth = depth_of(item->family, path);

		if (depth < slices.count)
			tc_file(&families, families_of(path).at[depth], NULL,
				tc_copy((struct tc_row){ slices.at[depth], .time = path->time }));
	}
	TC_FOR_EACH (family, families.sums) {
		const char *name = family->longest->name;

		TC_FOR_EACH (slice, family->members)
			name = slice->name == name ? name : family->name;
		tc_add_copy(&named, *family)->name = name;
	}
	return named;
}

static bool has_name(const struct tc_row *row)
{
	return row->name;
}

const char *where_it_is(const struct item *item)
{
	const char *const name = slice_name(item);

	if (name)
		return tc_phrase(strstr(name, "…") ? "in slices named \"%s\"" : "in the slice %s",
				 tc_as_name(name));
	return inner_slices(item).count ? "in several places" : "outside any known slice";
}

/* The few that have a name and a notable share of `whole`, the largest first. */
static struct tc_rows notable(struct tc_rows sums, double whole)
{
	struct tc_rows rows = { 0 };

	TC_FOR_EACH (sum, tc_ranked(sums))
		if (sum->name && sum->time >= NOTABLE * whole && rows.count < MOST_NAMED)
			TC_APPEND(&rows, sum);
	return rows;
}

/* Whether the time equals the whole once both are rounded for display. */
static bool is_all(double time, double whole)
{
	return tc_as_time(time) == tc_as_time(whole);
}

static const char *for_time(double time, double whole)
{
	return is_all(time, whole) ? "" : tc_phrase(" for %s", tc_as_time(time));
}

/* "a (3 ms), b (2 ms) and c (1 ms)", or "a" if that has the whole. */
static const char *listed(struct tc_rows rows, double whole)
{
	const char *list = "";

	if (rows.count == 1 && is_all(rows.at[0]->time, whole))
		return tc_as_name(rows.at[0]->name);

	for (size_t i = 0; i < rows.count; i++)
		list = tc_phrase("%s%s%s (%s)", list,
				 !i		    ? "" :
				 i + 1 < rows.count ? ", " :
						      " and ",
				 tc_as_name(rows.at[i]->name), tc_as_time(rows.at[i]->time));
	return list;
}

/* The slices around the item's, as "a > b", with the middle left out if many; or NULL. */
static const char *callers_of(const struct item *item, const struct tc_row *part)
{
	const struct tc_texts slices = slices_of(part);
	const size_t count = TC_MAX(depth_of(item->family, part), 1) - 1;
	struct tc_texts names = { 0 };

	for (size_t i = 0; i < count; i++)
		if (i < MOST_CALLERS / 2 || i + MOST_CALLERS / 2 >= count)
			TC_APPEND(&names, tc_as_name(slices.at[i]));
		else if (i == MOST_CALLERS / 2)
			TC_APPEND(&names, "…");
	return count ? tc_join(names, " > ") : NULL;
}

static void say_where(struct finding *finding, const struct item *item)
{
	const struct tc_rows inner = tc_ranked(inner_slices(item));
	struct tc_index paths = { 0 };

	TC_FOR_EACH (stack, tc_group(item->parts, "stack"))
		tc_file(&paths, callers_of(item, stack), NULL, stack);
	const struct tc_row *const path = tc_longest(paths.sums);

	if (path->name && paths.sums.count == 1)
		add_detail(finding, tc_phrase("That is within %s.", path->name));
	else if (path->name)
		add_detail(finding,
			   tc_phrase("%s of it is within %s.", tc_as_time(path->time), path->name));
	if (!item->family && inner.count)
		add_detail(finding, tc_phrase("The most is in %s.",
					      listed(tc_first(inner, MOST_NAMED), item->time)));
	else if (tc_sum(inner).time >= NOTABLE * item->time)
		add_detail(finding, tc_phrase("%s of it is in smaller slices, such as %s.",
					      tc_as_time(tc_sum(inner).time),
					      listed(tc_first(inner, MOST_NAMED), item->time)));
}

static void say_how_often(struct finding *finding, const struct item *item)
{
	const size_t all = item->series->launches.count;
	struct tc_index launches = { 0 };

	TC_FOR_EACH (part, item->parts)
		tc_file(&launches, tc_text(part, "launch"), part->process, part);
	if (all == 1)
		return;
	const char *const least = tc_as_time(tc_quantile(launches.sums, 0) * (double)all);
	const char *const most = tc_as_time(tc_quantile(launches.sums, 1) * (double)all);

	add_detail(finding,
		   tc_phrase("It takes %s%s in %s of the %zu launches.",
			     least == most ? "" : tc_phrase("%s to ", least), most,
			     launches.sums.count == all ? "each" :
							  tc_phrase("%zu", launches.sums.count),
			     all));
}

/* The field's value that has most of the sum's time, with "(among others)" if so; or NULL. */
static const char *usual(const struct tc_row *sum, const char *field)
{
	const struct tc_rows values = tc_pick(tc_group(sum->members, field), has_name);

	return values.count ? tc_phrase("%s%s", tc_as_name(tc_longest(values)->name),
					values.count > 1 ? " (among others)" : "") :
			      NULL;
}

static const char *in_method(const char *method)
{
	return method ? tc_phrase(" in %s", method) : "";
}

/* Traces do not identify locks, so one goes by the method that took it, or else by its owner. */
static const char *lock_of(const struct tc_row *wait)
{
	const char *const method = tc_text(wait, "method"), *const owner = tc_text(wait, "owner");

	return method ? method : owner ? tc_phrase("the thread %s", owner) : NULL;
}

static void say_locks(struct finding *finding, struct tc_rows waits)
{
	const struct tc_rows locks = tc_pick(tc_group_by(waits, lock_of), has_name);
	const struct tc_row *const lock = tc_longest(locks);
	const char *const owner = usual(lock, "owner"), *const server = usual(lock, "server");
	struct tc_rows rest = { 0 };

	if (!locks.count)
		return;
	add_detail(finding,
		   tc_phrase("The thread %s holds the lock%s, which keeps %s waiting%s%s.",
			     tc_as_name(owner), in_method(usual(lock, "method")),
			     server ? tc_phrase("a binder call to %s", server) : "the main thread",
			     in_method(usual(lock, "blocked_method")),
			     for_time(lock->time, tc_sum(waits).time)));
	TC_FOR_EACH (other, notable(locks, tc_sum(waits).time))
		if (other != lock)
			TC_APPEND(&rest, other);
	if (rest.count)
		add_detail(finding, tc_phrase("A lock is also held in %s.", listed(rest, 0)));
}

static void say_servers(struct finding *finding, struct tc_rows waits, double whole)
{
	const struct tc_rows servers = notable(tc_group(waits, "server"), whole);
	const struct tc_rows slices = notable(tc_group(waits, "server_slice"), whole);

	if (servers.count)
		add_detail(finding,
			   tc_phrase("The calls are served by %s%s%s.", listed(servers, whole),
				     slices.count ? ", in " : "", listed(slices, whole)));
}

/* A holder that itself waits for a lock is not to blame: the trace just shows no further. */
static bool has_holder(const struct tc_row *wait)
{
	return tc_text(wait, "holder") && !tc_is(tc_text(wait, "holder_state"), "lock");
}

/* Of the threads that the waits finally depend on, the one with the most time; or an empty row. */
static const struct tc_row *holder_of(struct tc_rows waits)
{
	return tc_longest(
		notable(tc_group(tc_pick(waits, has_holder), "holder"), tc_sum(waits).time));
}

static void say_holder(struct finding *finding, const struct tc_row *holder, double whole)
{
	const struct tc_rows slices =
		notable(tc_group(holder->members, "holder_slice"), holder->time);
	struct tc_rows states = { 0 };

	TC_FOR_EACH (state, notable(tc_group(holder->members, "holder_state"), holder->time))
		tc_add_copy(&states, *state)->name = what_it_does(state->name);
	add_detail(finding, tc_phrase("It is held up%s by the thread %s, which %s.",
				      for_time(holder->time, whole), tc_as_name(holder->name),
				      listed(states, holder->time)));
	if (slices.count && slices.at[0]->name != tc_text(slices.at[0], "server_slice"))
		add_detail(finding,
			   tc_phrase("That thread is in %s.", listed(slices, holder->time)));
}

static void say_why(struct finding *finding, const struct item *item, struct tc_rows waits)
{
	const struct tc_rows callers = notable(tc_group(waits, "caller"), item->time);

	if (callers.count)
		add_detail(finding,
			   tc_phrase("The kernel waits in %s.", listed(callers, item->time)));
	if (tc_is(item->state, "lock"))
		say_locks(finding, waits);
	if (tc_is(item->state, "binder"))
		say_servers(finding, waits, item->time);
	if (holder_of(waits)->name)
		say_holder(finding, holder_of(waits), item->time);
	else if (tc_is(item->state, "sleep") && !tc_pick(waits, has_holder).count)
		add_detail(finding, "No other thread is seen to end the sleep.");
}

struct tc_rows waits_of(const struct item *item)
{
	struct tc_rows waits = { 0 };

	TC_FOR_EACH (alike, tc_group(item->parts, "wait"))
		tc_add_copy(&waits, *tc_object(alike, "wait"))->time = alike->time;
	return waits;
}

void explain_item(struct finding *finding, const struct item *item)
{
	const struct tc_rows waits = waits_of(item);

	say_where(finding, item);
	say_why(finding, item, waits);
	say_how_often(finding, item);
	finding->advice = advice_on(item, holder_of(waits)->name);
}

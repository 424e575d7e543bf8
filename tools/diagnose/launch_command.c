/* The commands that show an item of a launch. */
#include "launch.h"

const char *where_series(const struct tc_series *series)
{
	return tc_phrase("%s and %s", where_is("process", series->package),
			 where_is("type", series->type));
}

/* Matches the slice's exact name if it has just one, and otherwise its family's pattern. */
static const char *where_slice(const struct item *item)
{
	const char *const name = slice_name(item);

	return name && name != item->family ? where_is("stack", name) :
					      where_like("stack", item->family);
}

/*
 * Whether some part is inside a slice of family `inner`, and also of `outer` unless that is NULL.
 */
static bool is_ever_within(struct tc_rows parts, const char *inner, const char *outer)
{
	TC_FOR_EACH (part, parts)
		if (depth_of(inner, part) && (!outer || depth_of(outer, part)))
			return true;
	return false;
}

/* Slices within the item's that are items themselves are left out. */
const char *where_item(const struct item *item)
{
	const struct tc_rows all =
		tc_group(tc_having(item->series->mean_parts, "name", item->state), "stack");
	const char *test = where_is("name", item->state);

	if (item->family)
		test = tc_phrase("%s and %s", test, where_slice(item));
	TC_FOR_EACH (sibling, item->siblings)
		if (is_ever_within(all, sibling, item->family) &&
		    !is_ever_within(item->parts, sibling, NULL))
			test = tc_phrase("%s and not %s", test, where_like("stack", sibling));
	return test;
}

/*
 * The keys to group by: only fields that some record has, as tc-groupby refuses others. For a lock,
 * the slice is left out, since its name only repeats the other fields.
 */
static const char *keys_of(const struct item *item)
{
	static const char *const telling[][2] = {
		{ "io", "caller" },	      { "blocked", "caller" }, { "binder", "server" },
		{ "binder", "server_slice" }, { "lock", "server" },    { "lock", "owner" },
		{ "lock", "method" },	      { "sleep", "holder" },   { "sleep", "holder_state" },
	};
	const struct tc_rows waits = waits_of(item);
	const struct tc_launches launches = item->series->launches;
	bool numbers_differ = false, sources_differ = false;

	TC_FOR_EACH (launch, launches) {
		numbers_differ |= launch->number != launches.at[0]->number;
		sources_differ |= launch->source != launches.at[0]->source;
	}
	const char *keys = numbers_differ ? "launch,name" : "name";

	if (sources_differ)
		keys = tc_phrase("source,%s", keys);
	if (launches.count == 1 && !tc_is(item->state, "lock") &&
	    tc_having(item->parts, "stack", NULL).count < item->parts.count)
		keys = tc_phrase("%s,slice", keys);
	for (size_t i = 0; i < TC_COUNT(telling); i++)
		if (tc_is(item->state, telling[i][0]) &&
		    tc_having(waits, telling[i][1], NULL).count < waits.count)
			keys = tc_phrase("%s,%s", keys, telling[i][1]);
	return keys;
}

const char *item_command(struct diagnosis *d, const struct item *item)
{
	const bool may_be_idle = tc_is(item->state, "sleep") &&
				 tc_having(item->series->mean_parts, "name", "idle").count;

	return tc_phrase(
		"%s | tc-waits | tc-where %s | tc-groupby --keys %s --stats sum | tc-table --sort dur_sum --limit 20",
		parse_command(d->job, KERNEL_PARSERS),
		tc_shell_word(tc_phrase("%s and %s%s", where_series(item->series), where_item(item),
					may_be_idle ? " and not idle" : "")),
		keys_of(item));
}

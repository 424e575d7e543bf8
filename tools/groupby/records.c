#include "records.h"

#include "finder.h"
#include "groupby/lib/item.h"
#include "groupby/lib/widen.h"

/* A time that cannot be read is left for the finder to reject. */
static void make_room(struct finder *finder, const struct tc_item *item)
{
	struct tc_summary *const s = finder->summary;
	int64_t first = item->interval.start, last;

	if (tc_is_spread(s, item))
		last = item->interval.end - 1;
	else if (tc_to_time(tc_get(item->record, s->plan.keys[s->plan.time_key].field), &first))
		last = first;
	else
		return;
	if (tc_widen_to_fit(s, first, last)) {
		finder_free(finder);
		finder_init(finder, s);
	}
}

static inline bool has_any(const struct tc_record *record, tc_field_set fields)
{
	for (fields &= record->layout->fields; fields;)
		if (tc_has(record, tc_pop_field(&fields)))
			return true;
	return false;
}

static inline void feed_item(struct finder *finder, const struct tc_item *item)
{
	struct tc_summary *const s = finder->summary;

	if (s->plan.having && !has_any(item->record, s->plan.having))
		return;
	if (s->plan.settings->max_buckets)
		make_room(finder, item);
	const uint32_t group =
		find_group(finder, item->record, item->kind == TC_AGGREGATE ? item->own.count : -1);

	if (group != TC_NONE)
		tc_add_item(s, item, group, finder->coarse[s->plan.time_key].bucket);
}

void read_records(struct tc_tool *t, struct tc_summary *summaries, size_t count)
{
	struct finder *const finders = tc_zeroed(count, sizeof(*finders));
	struct tc_needs needs = { 0 };
	struct tc_record record;
	struct tc_item item = { 0 };

	for (size_t i = 0; i < count; i++) {
		tc_add_needs(&needs, &summaries[i]);
		finder_init(&finders[i], &summaries[i]);
	}
	while (tc_next(t, &record) && tc_read_item(t, &needs, &record, &item))
		for (size_t i = 0; i < count; i++)
			feed_item(&finders[i], &item);
	for (size_t i = 0; i < count; i++)
		finder_free(&finders[i]);
	tc_free(finders);
}

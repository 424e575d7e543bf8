/* A record's count, interval and values. They are read once, however many summaries take it. */
#ifndef TC_ITEM_H
#define TC_ITEM_H

#include "selftime/lib/interval.h"
#include "summary.h"

/* In `values`: the field is missing; or it does not fit a tally, and is in `wide`. */
#define TC_NO_VALUE UINT64_MAX
#define TC_WIDE_VALUE TC_TALLY_VALUE_LIMIT

struct tc_item {
	enum tc_kind kind;
	struct tc_group own;
	struct tc_interval interval;
	bool has_wide;			/* tc_set_value has had a value that does not fit a tally */
	bool has_interval;		/* it has one, and some summary needs it */
	uint64_t values[TC_MAX_FIELDS]; /* by field, in grains of its column */
	tc_wide wide[TC_MAX_FIELDS];	/* for TC_WIDE_VALUE, in units of 1 / TC_ONE */
	const struct tc_record *record; /* only samples and --distinct need it */
};

/* What the summaries, taken together, need of each record. Starts as { 0 }. */
struct tc_needs {
	tc_field count;
	const struct tc_column *columns[TC_MAX_FIELDS]; /* one for each field that is a value */
	uint32_t column_count;
	bool intervals;
};

void tc_add_needs(struct tc_needs *needs, const struct tc_summary *s);
/* False if the record is rejected. */
bool tc_read_item(struct tc_tool *t, const struct tc_needs *needs, const struct tc_record *record,
		  struct tc_item *item);

/* For a value that is known already, as so many times `grain`. */
static inline void tc_set_value(struct tc_item *item, tc_field field, int64_t grains, int64_t grain)
{
	item->values[field] = TC_MIN((uint64_t)grains, TC_WIDE_VALUE);
	if (TC_UNLIKELY(item->values[field] == TC_WIDE_VALUE)) {
		item->wide[field] = (tc_wide)grains * grain;
		item->has_wide = true;
	}
}

/* Whether --spread shares the item among the buckets that it covers. */
static inline bool tc_is_spread(const struct tc_summary *s, const struct tc_item *item)
{
	return s->plan.settings->spread && item->has_interval && item->kind != TC_AGGREGATE &&
	       tc_length(item->interval);
}

/* With a key of time, `group` is that of the item's start, whose bucket begins at `bucket`. */
void tc_add_item(struct tc_summary *s, const struct tc_item *item, uint32_t group, int64_t bucket);

/*
 * Spans that belong to the same group in each of several summaries. They are summed once, here,
 * and the lot is then added to each. Starts as { 0 }.
 */
#define TC_LOT_COLUMNS 5
#define TC_FULL_LOT (TC_FULL_TALLY / 2)
struct tc_lot {
	int64_t count;
	struct tc_tally tallies[TC_LOT_COLUMNS]; /* in the order of the needs' columns */
};

/* For a lot that is not full. False, with nothing done, if the item does not fit in tallies. */
bool tc_join_lot(struct tc_lot *lot, const struct tc_needs *needs, const struct tc_item *span);
/* What a lot does not keep of a span that has joined it: its interval, and its percentiles. */
void tc_add_particulars(struct tc_summary *s, const struct tc_item *span, uint32_t group);
/* For a summary without a key of time or distinct values. */
void tc_add_lot(struct tc_summary *s, const struct tc_lot *lot, const struct tc_needs *needs,
		uint32_t group);

#endif

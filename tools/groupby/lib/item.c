#include "item.h"

#include "parsers/lib/event.h"

void tc_add_needs(struct tc_needs *needs, const struct tc_summary *s)
{
	needs->count = tc_want(s->tool, "count");
	needs->intervals |= s->plan.needs_intervals;
	for (uint32_t i = 0; i < s->plan.column_count; i++) {
		uint32_t known = 0;

		while (known < needs->column_count &&
		       needs->columns[known]->field != s->plan.columns[i].field)
			known++;
		if (known == needs->column_count)
			needs->columns[needs->column_count++] = &s->plan.columns[i];
	}
}

/* A bin's name from an earlier summary, such as 0_4kib, counts as missing and is not rejected. */
static uint64_t read_wide_value(struct tc_tool *t, const struct tc_record *record,
				const struct tc_column *column, tc_wide *value)
{
	const struct tc_str text = tc_get(record, column->field);
	const tc_uwide limit = column->is_time ? TC_VALUE_LIMIT / TC_NANOSECOND : TC_VALUE_LIMIT;

	if (!tc_parse_wide(tc_unquoted(text), column->is_time ? 3 : TC_DECIMALS, value) ||
	    tc_magnitude(*value) >= limit) {
		if (tc_bin_named(text) == TC_BINS)
			tc_reject_field(t, record, column->field, "a number below 2e19");
		return TC_NO_VALUE;
	}
	*value *= column->is_time ? TC_NANOSECOND : 1;
	return TC_WIDE_VALUE;
}

/* TC_WIDE_VALUE if it must be read the slow way. */
static inline uint64_t read_value(struct tc_str text, const struct tc_column *column)
{
	uint64_t whole;
	int64_t ns;

	/* Sixteen digits, times 1000, still fit. */
	if (tc_parse_digits(text, &whole))
		return TC_MIN(column->is_time ? whole * 1000 : whole, TC_WIDE_VALUE);
	return column->is_time && tc_to_time(text, &ns) ? TC_MIN((uint64_t)ns, TC_WIDE_VALUE) :
							  TC_WIDE_VALUE;
}

bool tc_read_item(struct tc_tool *t, const struct tc_needs *needs, const struct tc_record *record,
		  struct tc_item *item)
{
	const enum tc_kind kind = tc_kind_of(record);
	const bool has_dur = tc_has(record, TC_DUR), has_ts = tc_has(record, TC_TS);
	int64_t count = 1;

	if (kind == TC_UNKNOWN_KIND && TC_IS(tc_get(record, TC_KIND), "\"partial\""))
		return tc_reject(t, "this is a partial summary; read it with --merge");
	if (tc_has(record, needs->count) &&
	    (!tc_to_int(tc_get(record, needs->count), &count) || count < 0))
		return tc_reject_field(t, record, needs->count, "a whole number, 0 or more");
	item->record = record;
	item->kind = kind;
	item->own = (struct tc_group){ .count = count,
				       .kinds = (uint32_t)has_dur
						<< (kind == TC_PLAIN ? TC_SPAN : kind),
				       .untimed = kind == TC_AGGREGATE || (has_dur && !has_ts) };
	for (uint32_t i = 0; i < needs->column_count; i++) {
		const struct tc_column *const column = needs->columns[i];
		const struct tc_str text = tc_get(record, column->field);
		uint64_t value = !text.size	      ? TC_NO_VALUE :
				 kind == TC_AGGREGATE ? TC_WIDE_VALUE :
							read_value(text, column);

		if (value == TC_WIDE_VALUE)
			value = read_wide_value(t, record, column, &item->wide[column->field]);
		item->values[column->field] = value;
	}
	item->has_interval = needs->intervals && has_dur && has_ts;
	return tc_ok(t) &&
	       (!item->has_interval ||
		tc_need_interval(t, record, &item->interval.start, &item->interval.end));
}

/* `piece` is NULL for all of the value. */
__attribute__((noinline)) static void add_wide_value(struct tc_summary *s,
						     const struct tc_item *item, uint32_t group,
						     uint32_t position,
						     const struct tc_interval *piece)
{
	const struct tc_column *const column = &s->plan.columns[position];
	tc_wide value = item->wide[column->field];

	if (piece)
		value = tc_share(value, s->sums.columns[position].grain, item->interval, *piece);
	struct tc_moments one = tc_moments_of(value);

	one.aggregated = item->kind == TC_AGGREGATE && !column->is_statistic;
	one.weight = one.aggregated ? item->own.count : 1;
	tc_sums_add_moments(&s->sums, group, position, &one);
	if (column->has_percentiles)
		tc_histogram_add(&s->histogram, group, position, value, 1);
}

static inline void add_to_histogram(struct tc_summary *s, uint32_t group, uint32_t position,
				    uint64_t grains)
{
	if (s->plan.columns[position].has_percentiles)
		tc_histogram_add(&s->histogram, group, position,
				 (tc_wide)grains * s->sums.columns[position].grain, 1);
}

TC_INLINE void add_value(struct tc_summary *s, const struct tc_item *item, uint32_t group,
			 uint32_t position, const struct tc_interval *piece)
{
	const struct tc_column *const column = &s->plan.columns[position];
	uint64_t value = item->values[column->field];

	if (value == TC_WIDE_VALUE)
		add_wide_value(s, item, group, position, piece);
	if (value >= TC_WIDE_VALUE)
		return;
	if (piece)
		value = value == (uint64_t)tc_length(item->interval) ? /* a dur needs no division */
				(uint64_t)tc_length(*piece) :
				(uint64_t)tc_share(value, 1, item->interval, *piece);
	tc_sums_tally(&s->sums, group, position, value);
	add_to_histogram(s, group, position, value);
}

static inline void add_busy_time(struct tc_summary *s, const struct tc_item *item, uint32_t group,
				 struct tc_interval piece)
{
	if (s->plan.settings->rates && item->kind != TC_AGGREGATE)
		tc_busy_add(&s->busy, group, piece.start, piece.end);
}

static inline void join_group(struct tc_summary *s, const struct tc_item *item, uint32_t group,
			      struct tc_group own)
{
	const struct tc_plan *const plan = &s->plan;

	tc_sums_add_group(&s->sums, group, own);
	for (uint32_t i = 0; TC_UNLIKELY(i < plan->distinct_count); i++)
		if (tc_has(item->record, plan->distinct[i]))
			tc_summary_add_distinct(s, group, i,
						tc_get(item->record, plan->distinct[i]));
}

/* The count, and the values that are not spread, stay with the first piece. */
TC_INLINE void add_piece(struct tc_summary *s, const struct tc_item *item, uint32_t group,
			 struct tc_interval piece)
{
	struct tc_group own = item->own;

	own.count = piece.start == item->interval.start ? own.count : 0;
	join_group(s, item, group, own);
	add_busy_time(s, item, group, piece);
	for (uint32_t i = 0; i < s->plan.column_count; i++) {
		if (s->plan.columns[i].is_spread)
			add_value(s, item, group, i, &piece);
		else if (piece.start == item->interval.start)
			add_value(s, item, group, i, NULL);
	}
}

/* The group like `group`, but for being in the next bucket of time, which begins at `start`. */
static uint32_t next_bucket(struct tc_summary *s, uint32_t group, int64_t start)
{
	TC_GROW(s->next_buckets, s->next_capacity, group + (size_t)1);
	if (!s->next_buckets[group]) {
		tc_move_to_bucket(&s->scratch, tc_interned(&s->sums.keys, group), s->plan.time_key,
				  start);
		s->next_buckets[group] = tc_sums_group(&s->sums, tc_content(&s->scratch)) + 1;
	}
	return s->next_buckets[group] - 1;
}

/* For an item that goes on past its first bucket. */
__attribute__((noinline)) static void spread(struct tc_summary *s, const struct tc_item *item,
					     uint32_t group, int64_t bucket)
{
	const struct tc_interval whole = item->interval;
	const int64_t width = s->plan.keys[s->plan.time_key].bucket_width;

	if (tc_length(whole) >= (tc_wide)width * TC_MAX_BUCKETS)
		tc_reject(s->tool,
			  "this record covers over %d buckets; use wider ones, or --max-buckets",
			  TC_MAX_BUCKETS);
	for (struct tc_interval piece = { whole.start, bucket + width }; tc_ok(s->tool);) {
		add_piece(s, item, group, piece);
		if (piece.end == whole.end)
			break;
		piece = (struct tc_interval){ piece.end,
					      piece.end + TC_MIN(width, whole.end - piece.end) };
		group = next_bucket(s, group, piece.start);
	}
}

__attribute__((noinline)) static void check_measure(struct tc_summary *s,
						    const struct tc_record *record, uint32_t group)
{
	const struct tc_str event = tc_event_name(tc_unquoted(tc_get(record, s->plan.event)));
	const struct tc_str unit = tc_unquoted(tc_get(record, s->plan.unit));

	s->scratch.size = 0;
	tc_put(&s->scratch, unit.size ? unit : TC_STR("no unit"));
	if (event.size && !tc_equal(event, unit)) {
		TC_PUT(&s->scratch, " of ");
		tc_put(&s->scratch, event);
	}
	tc_summary_set_measure(s, group, tc_content(&s->scratch));
}

/* What add_value would do for each column, in a third of the time. */
static inline void add_to_cells(struct tc_summary *s, const struct tc_item *item, uint32_t group)
{
	const struct tc_column *column = s->plan.columns;
	uint64_t *const cells = tc_sums_cells(&s->sums, group);

	for (uint64_t *cell = cells, *end = cells + s->plan.column_count; cell < end; cell++) {
		const uint64_t value = item->values[column++->field];

		if (value < TC_WIDE_VALUE) {
			if (TC_UNLIKELY(tc_cell_add(cell, value)))
				tc_sums_empty_tally(&s->sums, group, (uint32_t)(cell - cells));
		} else if (TC_UNLIKELY(value == TC_WIDE_VALUE)) {
			add_wide_value(s, item, group, (uint32_t)(cell - cells), NULL);
		}
	}
}

void tc_add_item(struct tc_summary *s, const struct tc_item *item, uint32_t group, int64_t bucket)
{
	if (TC_UNLIKELY(item->kind == TC_SAMPLE || item->kind == TC_NODE) && s->plan.adds_weights)
		check_measure(s, item->record, group);
	if (s->plan.needs_intervals && item->has_interval) {
		/* An aggregate's calls lie anywhere after its ts, so only that is sure. */
		tc_extend(&s->job, item->interval.start,
			  item->kind == TC_AGGREGATE ? item->interval.start : item->interval.end);
		if (tc_is_spread(s, item) &&
		    (uint64_t)item->interval.end - (uint64_t)bucket >
			    (uint64_t)s->plan.keys[s->plan.time_key].bucket_width) {
			spread(s, item, group, bucket);
			return;
		}
		add_busy_time(s, item, group, item->interval);
	}
	join_group(s, item, group, item->own);
	if (s->sums.plain_columns)
		add_to_cells(s, item, group);
	else
		for (uint32_t i = 0; i < s->plan.column_count; i++)
			add_value(s, item, group, i, NULL);
}

bool tc_join_lot(struct tc_lot *lot, const struct tc_needs *needs, const struct tc_item *span)
{
	if (needs->column_count > TC_LOT_COLUMNS || span->has_wide)
		return false;
	for (uint32_t i = 0; i < needs->column_count; i++) {
		const uint64_t value = span->values[needs->columns[i]->field];

		if (value != TC_NO_VALUE)
			tally_add(&lot->tallies[i], value);
	}
	lot->count++;
	return true;
}

void tc_add_particulars(struct tc_summary *s, const struct tc_item *span, uint32_t group)
{
	if (s->plan.needs_intervals) {
		tc_extend(&s->job, span->interval.start, span->interval.end);
		add_busy_time(s, span, group, span->interval);
	}
	for (uint32_t i = 0; !s->plan.only_sums && i < s->plan.column_count; i++)
		if (span->values[s->plan.columns[i].field] != TC_NO_VALUE)
			add_to_histogram(s, group, i, span->values[s->plan.columns[i].field]);
}

void tc_add_lot(struct tc_summary *s, const struct tc_lot *lot, const struct tc_needs *needs,
		uint32_t group)
{
	tc_sums_add_group(&s->sums, group, (struct tc_group){ lot->count, .kinds = 1 << TC_SPAN });
	for (uint32_t i = 0; i < needs->column_count; i++)
		for (uint32_t own = 0; lot->tallies[i].count && own < s->plan.column_count; own++)
			if (s->plan.columns[own].field == needs->columns[i]->field)
				tc_sums_add_tally(&s->sums, group, own, &lot->tallies[i]);
}

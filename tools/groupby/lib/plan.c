#include "plan.h"

#include "selftime/lib/interval.h"

static bool is_named(const struct tc_tool *t, tc_field field, const char *name)
{
	return tc_equal(tc_field_name(t, field), tc_str_of(name));
}

uint32_t tc_plan_column(const struct tc_plan *plan, const struct tc_tool *t, const char *name)
{
	for (uint32_t i = 0; i < plan->column_count; i++)
		if (is_named(t, plan->columns[i].field, name))
			return i;
	return TC_NONE;
}

bool tc_plan_has_key(const struct tc_plan *plan, const struct tc_tool *t, const char *name)
{
	for (uint32_t i = 0; i < plan->key_count; i++)
		if (is_named(t, plan->keys[i].field, name))
			return true;
	return false;
}

static bool take_ending(struct tc_str *text, struct tc_str ending)
{
	const bool found = tc_ends(*text, ending);

	text->size -= found ? ending.size : 0;
	return found;
}

/* Takes what follows the field's name off `text`. False if it means nothing. */
static bool take_key_ending(struct tc_str *text, struct tc_key_plan *key)
{
	const char *const colon = memrchr(text->at, ':', text->size);

	key->by_family = take_ending(text, TC_STR(":family"));
	key->by_folder = take_ending(text, TC_STR(":dir"));
	if (!colon || key->by_family || key->by_folder)
		return true;
	const struct tc_str ending = tc_between(colon + 1, text->at + text->size);

	*text = tc_between(text->at, colon);
	key->binned = TC_IS(ending, "bin");
	return key->binned || (tc_parse_duration(ending, &key->bucket_width) && key->bucket_width);
}

static void add_key(struct tc_plan *plan, struct tc_tool *t, const char *text)
{
	struct tc_str field = tc_str_of(text);
	struct tc_key_plan key = { 0 };
	const bool understood = take_key_ending(&field, &key);
	char *const name = tc_strdup(field);

	key.field = tc_want(t, name);
	key.is_coarse = key.bucket_width || key.binned || key.by_folder || key.by_family;
	if (!understood)
		tc_misuse(
			t,
			"--keys: after the colon in '%s' comes family, dir, bin, or a time such as 10ms or 1s",
			text);
	else if (tc_plan_has_key(plan, t, name))
		tc_misuse(t, "--keys: '%s' is given twice", name);
	else if (strcmp(name, "count") == 0)
		tc_misuse(t,
			  "--keys: 'count' cannot be a key, as every row has a count of its own");
	else if (key.field)
		plan->keys[plan->key_count++] = key;
	plan->required |= TC_BIT(key.field);
	tc_free(name);
}

/*
 * A column of an earlier summary is one value, even in a row of the kind aggregate. But a nested
 * field, such as args.size_sum, is the trace's own total for all the aggregate's calls.
 */
static bool is_statistic(const char *name)
{
	struct tc_str stem = tc_str_of(name);

	while (tc_take_statistic(&stem).size) /* a suffix may have a point too, as p99.9 has */
		continue;
	return tc_is_statistic(tc_str_of(name)) && !memchr(stem.at, '.', stem.size);
}

static bool is_spread(const char *name)
{
	for (size_t i = 0; i < TC_SHARED_FIELDS; i++)
		if (strcmp(name, tc_shared_fields[i]) == 0)
			return true;
	return false;
}

static void add_columns(struct tc_plan *plan, struct tc_tool *t, const char *const *names,
			size_t count, bool shown)
{
	for (size_t i = 0; i < count; i++) {
		const struct tc_column column = { .field = tc_want(t, names[i]),
						  .is_time = tc_is_own_time(tc_str_of(names[i])),
						  .is_statistic = is_statistic(names[i]),
						  .is_spread = is_spread(names[i]),
						  .shown = shown };

		plan->adds_weights |= tc_quantity_of(tc_str_of(names[i])) == TC_HOLDS_UNIT;
		if (column.field && tc_plan_column(plan, t, names[i]) == TC_NONE)
			plan->columns[plan->column_count++] = column;
	}
}

static void add_stat(struct tc_plan *plan, struct tc_tool *t, const char *name)
{
	struct tc_statistic stat = { .name = name };

	while (stat.type < TC_STAT_PERCENTILE && strcmp(name, tc_statistic_names[stat.type]) != 0)
		stat.type++;
	for (uint32_t i = 0; i < plan->stat_count; i++)
		if (strcmp(plan->stats[i].name, name) == 0)
			return;
	if (stat.type == TC_STAT_PERCENTILE &&
	    (name[0] != 'p' || name[1 + strspn(name + 1, "0123456789.")] ||
	     !tc_parse_scaled(tc_str_of(name + 1), 4, &stat.millionths) ||
	     stat.millionths > 1000000))
		tc_misuse(
			t,
			"--stats takes sum, min, max, mean, std or a percentile such as p99.9, not '%s'",
			name);
	else if (plan->stat_count == TC_MAX_STATS)
		tc_misuse(t, "--stats takes %d at most", TC_MAX_STATS);
	else
		plan->stats[plan->stat_count++] = stat;
	for (uint32_t i = 0; i < plan->column_count; i++)
		plan->columns[i].has_percentiles |=
			stat.type == TC_STAT_PERCENTILE && plan->columns[i].shown;
}

static void add_values(struct tc_plan *plan, struct tc_tool *t)
{
	static const char *const usual[] = { "dur", "self_time", "child_time", "size", "value" };
	static const char *const for_rates[] = { "dur", "size" };
	static const char *const for_fractions[] = { "dur", "self_time", "child_time",
						     "parent_time", "root_time" };
	const struct tc_settings *const s = plan->settings;

	add_columns(plan, t, (const char *const *)s->values.items, s->values.count, true);
	for (uint32_t i = 0; i < plan->column_count; i++)
		plan->required |= TC_BIT(plan->columns[i].field);
	add_columns(plan, t, usual, s->values.count ? 0 : TC_COUNT(usual), true);
	add_columns(plan, t, for_rates, s->rates ? TC_COUNT(for_rates) : 0, false);
	add_columns(plan, t, for_fractions, s->fractions ? TC_COUNT(for_fractions) : 0, false);
}

static void find_time_key(struct tc_plan *plan, struct tc_tool *t)
{
	uint32_t found = 0;

	for (uint32_t i = 0; i < plan->key_count; i++) {
		if (plan->keys[i].bucket_width) {
			plan->time_key = i;
			found++;
		}
	}
	if (plan->settings->fill && found != 1)
		tc_misuse(t, "--fill needs one key with buckets of time, such as ts:1s");
	if (plan->settings->max_buckets && found != 1)
		tc_misuse(t, "--max-buckets needs one key with buckets of time, such as ts:1s");
	if (plan->settings->spread && (found != 1 || plan->keys[plan->time_key].field != TC_TS))
		tc_misuse(t,
			  "--spread needs one key with buckets of time, and of ts, such as ts:1s");
}

#define NARROWEST_NS 1000

/* widen.h says how the buckets then grow. */
static void start_narrow(struct tc_plan *plan)
{
	int64_t *const width = &plan->keys[plan->time_key].bucket_width;

	plan->asked_width = *width;
	while (plan->settings->narrows && *width > NARROWEST_NS && *width % 10 == 0)
		*width /= 10;
}

static void add_stats(struct tc_plan *plan, struct tc_tool *t)
{
	const struct tc_settings *const s = plan->settings;
	/* Widening buckets joins a record's pieces, which would falsify all but their sum. */
	const bool only_sums = s->spread && s->max_buckets;

	for (size_t i = 0; i < s->stats.count; i++)
		add_stat(plan, t, s->stats.items[i]);
	for (size_t i = 0; !s->stats.count && i < (only_sums ? 1 : TC_COUNT(tc_statistic_names));
	     i++)
		add_stat(plan, t, tc_statistic_names[i]);
	const bool is_sum = plan->stat_count == 1 && plan->stats[0].type == TC_STAT_SUM;

	plan->only_sums = is_sum && !s->fractions;
	if (only_sums && !is_sum)
		tc_misuse(t, "with both --spread and --max-buckets, the only statistic is sum");
}

bool tc_plan_make(struct tc_plan *plan, struct tc_tool *t, const struct tc_settings *settings)
{
	tc_field_set distinct = TC_BIT(0);

	*plan = (struct tc_plan){ .settings = settings,
				  .event = tc_want(t, "event"),
				  .unit = tc_want(t, "unit"),
				  .size = tc_want(t, "size") };
	for (size_t i = 0; i < settings->keys.count; i++)
		add_key(plan, t, settings->keys.items[i]);
	add_values(plan, t);
	add_stats(plan, t);
	for (size_t i = 0; i < settings->distinct.count; i++) {
		const tc_field field = tc_want(t, settings->distinct.items[i]);

		if (!(distinct & TC_BIT(field)))
			plan->distinct[plan->distinct_count++] = field;
		distinct |= TC_BIT(field);
	}
	for (size_t i = 0; i < settings->having.count; i++)
		plan->having |= TC_BIT(tc_want(t, settings->having.items[i]));
	/* Spans have no kind, so it is no mistake to ask for one. */
	plan->required = settings->lenient ?
				 0 :
				 (plan->required | distinct) & ~(TC_BIT(0) | TC_BIT(TC_KIND));
	plan->needs_intervals = settings->rates || settings->fractions || settings->spread;
	find_time_key(plan, t);
	start_narrow(plan);
	if (settings->max_buckets &&
	    (settings->max_buckets < 2 || settings->max_buckets > TC_MAX_BUCKETS))
		tc_misuse(t, "--max-buckets takes a number from 2 to %d", TC_MAX_BUCKETS);
	if (settings->narrows && settings->max_buckets <= 100)
		tc_misuse(t, "narrows needs a max_buckets of over 100");
	if (settings->job_time && !settings->fractions)
		tc_misuse(t, "--job-time goes with --fractions");
	return tc_ok(t);
}

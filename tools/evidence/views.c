#include "views.h"

#include "groupby/lib/widen.h"

#define SHORTCUT_BITS 10
#define SERIES_SHORTCUT_BITS 12

/* What decides the facets of an item, and the views that it goes to. */
struct sort {
	uint32_t traits, generation;
	word parent_cat, depth; /* which nesting adds */
	uint32_t chosen;	/* as for views_add; 0 if a shortcut is not in use */
};

/* Caches each view's group or series for one sort of item, and sums the spans. */
struct shortcut {
	struct sort sort;
	uint32_t targets[MAX_VIEWS];
	struct latest { /* where the latest span went, in a view with series */
		int64_t bucket;
		word file;
		uint32_t group; /* plus 1 */
	} latest[MAX_VIEWS];
	struct tc_lot lot; /* the spans that the views without series have yet to get */
	word words[MAX_FACETS];
};

/* Caches the group of one series, for one bucket and file. */
struct series_shortcut {
	int64_t bucket;
	word file;
	uint32_t series; /* plus 1 */
	uint32_t group;
};

/* 0 if the view has no key of time. */
static int64_t bucket_width(const struct view *view)
{
	return view->summary.plan.keys[view->summary.plan.time_key].bucket_width;
}

static bool is_known_of_spans(const struct tc_tool *t, tc_field field)
{
	const struct tc_str name = tc_field_name(t, field);

	return field == TC_DUR || TC_IS(name, "self_time") || TC_IS(name, "child_time") ||
	       TC_IS(name, "size") || TC_IS(name, "value");
}

/* Whether the plan needs only what a waiting span keeps: plain keys, its times and its size. */
static bool can_make(const struct tc_tool *t, const struct tc_plan *plan)
{
	static const char *const added[] = { "event_id",   "parent_id",	  "root_id",   "self_time",
					     "child_time", "parent_time", "root_time", "stack" };
	bool can = plan->key_count <= MAX_FACETS;

	for (size_t i = 0; i < TC_COUNT(added); i++)
		can &= !tc_plan_has_key(plan, t, added[i]);
	for (const struct tc_key_plan *key = plan->keys; key < plan->keys + plan->key_count; key++)
		can &= !key->is_coarse || (key->bucket_width && key->field == TC_TS);
	for (uint32_t i = 0; i < plan->column_count; i++)
		can &= is_known_of_spans(t, plan->columns[i].field);
	return can;
}

static size_t new_field(struct views *views, struct pass *p, const char *name, enum field_type type)
{
	add_field(p, views->next_field, &(struct field_plan){ name, type });
	return views->next_field++;
}

static uint8_t facet_for(struct views *views, struct pass *p, tc_field field)
{
	for (size_t i = 0; i < views->facet_count; i++)
		if (p->fields[views->facets[i]] == field)
			return (uint8_t)i;
	char *const name = tc_strdup(tc_field_name(p->tool, field));
	const bool is_source = strcmp(name, "source") == 0 && p->options->part_names.count;
	const bool is_depth = strcmp(name, "depth") == 0;
	const size_t facet =
		new_field(views, p, name, is_source || is_depth ? NOT_OF_SPANS : AS_WORD);

	views->source = is_source ? facet : views->source;
	views->depth = is_depth ? facet : views->depth;
	views->parent_cat = strcmp(name, "parent_cat") == 0 ? facet : views->parent_cat;
	views->facets[views->facet_count] = facet;
	tc_free(name);
	return (uint8_t)views->facet_count++;
}

static void add_key(struct views *views, struct pass *p, struct view *view, uint32_t position)
{
	const struct tc_key_plan *const key = &view->summary.plan.keys[position];

	if (TC_IS(tc_field_name(p->tool, key->field), "file")) {
		views->file = new_field(views, p, "file", AS_VARIED_WORD);
		view->by_file = true;
	} else if (!key->bucket_width) {
		view->facets[position] = facet_for(views, p, key->field);
		view->own_facets |= 1U << view->facets[position];
	}
}

void views_add_view(struct views *views, struct pass *p, const struct tc_settings *settings)
{
	const uint32_t bit = 1U << views->count;
	struct view *const view = &views->all[views->count++];
	const struct tc_plan *const plan = &view->summary.plan;

	if (!views->shortcuts)
		views->shortcuts = tc_zeroed(1 << SHORTCUT_BITS, sizeof(*views->shortcuts));
	if (tc_summary_init(&view->summary, p->tool, settings, p->options->sums_memory) &&
	    !can_make(p->tool, plan))
		tc_misuse(p->tool,
			  "these keys or values need tc-hierarchy | tc-selftime | tc-groupby");
	tc_add_needs(&views->needs, &view->summary);
	for (uint32_t i = 0; i < plan->key_count && tc_ok(p->tool); i++)
		add_key(views, p, view, i);
	if (bucket_width(view) || view->by_file)
		view->series_shortcuts =
			tc_zeroed(1 << SERIES_SHORTCUT_BITS, sizeof(*view->series_shortcuts));
	else
		views->taking_lots |= bit;
	if (plan->needs_intervals || !plan->only_sums)
		views->taking_particulars |= bit;
}

static void empty_lot(struct views *views, struct shortcut *shortcut)
{
	if (!shortcut->lot.count)
		return;
	for (size_t i = 0; i < views->count; i++)
		if ((shortcut->sort.chosen & views->taking_lots) >> i & 1)
			tc_add_lot(&views->all[i].summary, &shortcut->lot, &views->needs,
				   shortcut->targets[i]);
	shortcut->lot = (struct tc_lot){ 0 };
}

static inline word read_facet(const struct views *views, struct pass *p, const struct item *item,
			      size_t facet)
{
	if (facet == views->source)
		return part_name(p);
	if (facet == views->depth && !item->record)
		return count_word(p->dictionary, item->depth);
	return get_word(p, item, facet);
}

/* A group's key. Without a `bucket`, a key of time is null. */
static struct tc_str make_key(struct views *views, const struct view *view, const struct pass *p,
			      const word *words, word file, const int64_t *bucket)
{
	const struct tc_plan *const plan = &view->summary.plan;

	views->key.size = 0;
	for (uint32_t i = 0; i < plan->key_count; i++) {
		const struct tc_key_plan *const key = &plan->keys[i];
		const bool is_file = view->by_file && key->field == p->fields[views->file];
		const word value = key->bucket_width ? 0 : is_file ? file : words[view->facets[i]];

		if (bucket && i == plan->time_key)
			tc_put_time(&views->key, *bucket);
		else
			tc_put_canonical(&views->key, text_of(p->dictionary, value));
		tc_put_char(&views->key, '\n');
	}
	return tc_content(&views->key);
}

static uint32_t find_target(struct views *views, struct view *view, const struct pass *p,
			    const word *words)
{
	word own[MAX_FACETS];
	size_t count = 0;

	for (uint32_t rest = view->own_facets; rest; rest &= rest - 1)
		own[count++] = words[__builtin_ctz(rest)];
	uint32_t *const target = TC_MAP_AT(
		&view->targets, ((struct tc_str){ (const char *)own, count * sizeof(word) }));

	if (view->targets.is_new)
		*target = view->series_shortcuts ?
				  view->targets.latest :
				  tc_sums_group(&view->summary.sums,
						make_key(views, view, p, words, 0, NULL));
	return *target;
}

__attribute__((noinline)) static void make_shortcut(struct views *views, struct pass *p,
						    const struct item *item,
						    struct shortcut *shortcut, struct sort sort)
{
	empty_lot(views, shortcut);
	memset(shortcut->latest, 0, sizeof(shortcut->latest));
	shortcut->sort = sort;
	for (size_t i = 0; i < views->facet_count; i++)
		shortcut->words[i] = read_facet(views, p, item, views->facets[i]);
	for (size_t i = 0; i < views->count; i++)
		if (sort.chosen >> i & 1)
			shortcut->targets[i] =
				find_target(views, &views->all[i], p, shortcut->words);
}

static struct shortcut *find_shortcut(struct views *views, struct pass *p, const struct item *item,
				      uint32_t chosen)
{
	const struct sort sort = {
		traits_of(p, item),
		p->traits->generation,
		views->parent_cat ? get_word(p, item, views->parent_cat) : 0,
		views->depth ? read_facet(views, p, item, views->depth) : 0,
		chosen,
	};
	const uint32_t hash =
		((sort.parent_cat * 1021 + sort.depth) * 1021 + chosen) * 1021 + sort.traits;
	struct shortcut *const shortcut = &views->shortcuts[hash * ODD >> (64 - SHORTCUT_BITS)];

	if (shortcut->sort.traits != sort.traits || shortcut->sort.generation != sort.generation ||
	    shortcut->sort.parent_cat != sort.parent_cat || shortcut->sort.depth != sort.depth ||
	    shortcut->sort.chosen != chosen)
		make_shortcut(views, p, item, shortcut, sort);
	return shortcut;
}

/* It allows for the spans that are yet to come, as each widening must regroup all before it. */
static void widen_to_fit(struct views *views, struct view *view, const struct pass *p,
			 const struct tc_item *values, int64_t start)
{
	struct tc_summary *const s = &view->summary;
	struct tc_extent extent = extent_of_spans(p);

	tc_extend(&extent, start, tc_is_spread(s, values) ? values->interval.end - 1 : start);
	if (!tc_widen_to_fit(s, extent.first, extent.last))
		return;
	memset(view->series_shortcuts, 0, sizeof(*view->series_shortcuts) << SERIES_SHORTCUT_BITS);
	for (size_t i = 0; i < 1 << SHORTCUT_BITS; i++)
		if (views->shortcuts[i].sort.chosen)
			views->shortcuts[i].latest[view - views->all] = (struct latest){ 0 };
	view->bucket = INT64_MAX;
}

static void move_to_time(struct view *view, int64_t start)
{
	const int64_t width = bucket_width(view);

	if (start >= view->bucket && start < (tc_wide)view->bucket + width)
		return;
	if (tc_bucket_start(start, width) <= INT64_MIN)
		tc_fail(view->summary.tool, "a bucket would start more than 292 years before 0");
	view->bucket = (int64_t)tc_bucket_start(start, width);
}

static uint32_t group_in_series(struct views *views, struct view *view, const struct pass *p,
				const struct shortcut *facets, const struct item *item,
				const struct tc_item *values)
{
	struct tc_summary *const s = &view->summary;
	const uint32_t series = facets->targets[view - views->all] + 1;
	const word file = view->by_file ? get_word(p, item, views->file) : 0;
	const int64_t *const bucket = bucket_width(view) ? &view->bucket : NULL;
	int64_t start = item->time.start;

	if (bucket && item->record &&
	    !(tc_has(item->record, TC_TS) && tc_need_time(s->tool, item->record, TC_TS, &start)))
		return tc_sums_group(&s->sums, make_key(views, view, p, facets->words, file, NULL));
	if (s->plan.settings->max_buckets)
		widen_to_fit(views, view, p, values, start);
	if (bucket)
		move_to_time(view, start);
	/* The series of one bucket or file lie side by side, as they are used together. */
	const uint64_t place = (((uint64_t)view->bucket * ODD + file) * ODD >> 32) + series;
	struct series_shortcut *const shortcut =
		&view->series_shortcuts[place % (1 << SERIES_SHORTCUT_BITS)];

	if (shortcut->series != series || shortcut->bucket != view->bucket ||
	    shortcut->file != file)
		*shortcut = (struct series_shortcut){
			view->bucket, file, series,
			tc_sums_group(&s->sums,
				      make_key(views, view, p, facets->words, file, bucket))
		};
	return shortcut->group;
}

static inline void add_to_series(struct views *views, struct view *view, const struct pass *p,
				 struct shortcut *shortcut, const struct item *item,
				 const struct tc_item *values)
{
	struct latest *const latest = &shortcut->latest[view - views->all];
	const word file = view->by_file ? get_word(p, item, views->file) : 0;
	const uint64_t width = (uint64_t)bucket_width(view);

	if (item->record) {
		const uint32_t group = group_in_series(views, view, p, shortcut, item, values);

		tc_add_item(&view->summary, values, group, view->bucket);
		return;
	}
	if (!latest->group || file != latest->file ||
	    (width && (uint64_t)item->time.start - (uint64_t)latest->bucket >= width)) {
		const uint32_t group = group_in_series(views, view, p, shortcut, item, values);

		*latest = (struct latest){ view->bucket, file, group + 1 };
	}
	tc_add_item(&view->summary, values, latest->group - 1, latest->bucket);
}

void views_add(struct views *views, struct pass *p, const struct item *item,
	       const struct tc_item *values, uint32_t chosen)
{
	chosen &= (1U << views->count) - 1;
	if (!chosen)
		return;
	struct shortcut *const shortcut = find_shortcut(views, p, item, chosen);
	const uint32_t by_lot =
		!item->record && tc_join_lot(&shortcut->lot, &views->needs, values) ?
			views->taking_lots :
			0;

	for (chosen &= ~by_lot | views->taking_particulars; chosen; chosen &= chosen - 1) {
		const int i = __builtin_ctz(chosen);
		struct view *const view = &views->all[i];

		if (view->series_shortcuts)
			add_to_series(views, view, p, shortcut, item, values);
		else if (by_lot >> i & 1)
			tc_add_particulars(&view->summary, values, shortcut->targets[i]);
		else
			tc_add_item(&view->summary, values, shortcut->targets[i], view->bucket);
	}
	if (shortcut->lot.count == TC_FULL_LOT)
		empty_lot(views, shortcut);
}

void views_settle(struct views *views)
{
	for (size_t i = 0; i < 1 << SHORTCUT_BITS; i++)
		empty_lot(views, &views->shortcuts[i]);
}

void views_free(struct views *views)
{
	for (struct view *view = views->all; view < views->all + views->count; view++) {
		tc_summary_free(&view->summary);
		TC_MAP_FREE(&view->targets);
		tc_free(view->series_shortcuts);
	}
	tc_free(views->shortcuts);
	tc_buf_free(&views->key);
}

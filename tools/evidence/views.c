#include "views.h"

#include "groupby/lib/widen.h"

#include <stdlib.h>

#define ODD UINT64_C(0x9e3779b97f4a7c15)
#define SHORTCUT_BITS 11
#define BUCKET_SHORTCUT_BITS 13

/* Caches each view's group or series for these values of the facets, to save building keys. */
struct shortcut {
	word words[MAX_FACETS];
	uint32_t targets[MAX_VIEWS]; /* plus 1; 0 if not known yet */
};

/* Caches the group of one series in one bucket. */
struct bucket_shortcut {
	int64_t bucket;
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

static uint8_t facet_for(struct views *views, struct pass *p, tc_field field)
{
	for (size_t i = 0; i < views->facet_count; i++)
		if (views->facets[i] == field)
			return (uint8_t)i;
	char *const name = tc_strdup(tc_field_name(p->tool, field));
	const bool is_source = strcmp(name, "source") == 0 && p->options->part_names.count;
	const bool is_depth = strcmp(name, "depth") == 0;

	add_field(p, views->next_field++,
		  &(struct field_plan){ name, is_source || is_depth ? NOT_OF_SPANS : AS_WORD });
	free(name);
	views->facets[views->facet_count++] = field;
	views->source_facet = is_source ? views->facet_count : views->source_facet;
	views->depth_facet = is_depth ? views->facet_count : views->depth_facet;
	return (uint8_t)(views->facet_count - 1);
}

void views_add_view(struct views *views, struct pass *p, const struct tc_settings *settings)
{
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
		if (!plan->keys[i].bucket_width)
			view->facets[i] = facet_for(views, p, plan->keys[i].field);
	if (bucket_width(view))
		view->bucket_shortcuts =
			tc_zeroed(1 << BUCKET_SHORTCUT_BITS, sizeof(*view->bucket_shortcuts));
}

static void read_facets(const struct views *views, struct pass *p, const struct item *item,
			word *words)
{
	if (item->record) {
		for (size_t i = 0; i < views->facet_count; i++)
			words[i] = record_word(p->reading, item->record, views->facets[i]);
	} else {
		/* A fixed count lets the compiler unroll this. The facets not in use are 0. */
		for (size_t i = 0; i < MAX_FACETS; i++)
			words[i] = item->words[views->facets[i]];
		if (views->depth_facet)
			words[views->depth_facet - 1] = number_word(p->dictionary, item->depth);
	}
	if (views->source_facet)
		words[views->source_facet - 1] = part_name(p);
}

static struct shortcut *find_shortcut(struct views *views, struct pass *p, const struct item *item)
{
	struct shortcut wanted = { 0 };
	uint64_t hash = 0;

	read_facets(views, p, item, wanted.words);
	for (size_t i = 0; i < MAX_FACETS; i += 2)
		hash = (hash + ((uint64_t)wanted.words[i + 1] << 32 | wanted.words[i])) * ODD;
	struct shortcut *const shortcut = &views->shortcuts[hash >> (64 - SHORTCUT_BITS)];

	if (memcmp(shortcut->words, wanted.words, sizeof(wanted.words)) != 0)
		*shortcut = wanted;
	return shortcut;
}

/* The group; or with a key of time the series, whose key has null in the bucket's place. */
static uint32_t find_target(struct views *views, struct view *view, const struct pass *p,
			    const word *words)
{
	const struct tc_plan *const plan = &view->summary.plan;

	views->key.size = 0;
	for (uint32_t i = 0; i < plan->key_count; i++) {
		tc_put_canonical(&views->key,
				 text_of(p->dictionary,
					 plan->keys[i].bucket_width ? 0 : words[view->facets[i]]));
		tc_put_char(&views->key, '\n');
	}
	return bucket_width(view) ? tc_intern(&view->series, tc_content(&views->key)) :
				    tc_sums_group(&view->summary.sums, tc_content(&views->key));
}

static void move_to_time(struct view *view, const struct tc_item *values, int64_t start)
{
	struct tc_summary *const s = &view->summary;

	if (s->plan.settings->max_buckets &&
	    tc_widen_to_fit(s, start, tc_is_spread(s, values) ? values->interval.end - 1 : start)) {
		memset(view->bucket_shortcuts, 0,
		       sizeof(*view->bucket_shortcuts) << BUCKET_SHORTCUT_BITS);
		view->bucket = INT64_MAX;
	}
	const int64_t width = bucket_width(view);

	if (start >= view->bucket && start < (tc_wide)view->bucket + width)
		return;
	if (tc_bucket_start(start, width) <= INT64_MIN)
		tc_fail(s->tool, "a bucket would start more than 292 years before 0");
	view->bucket = (int64_t)tc_bucket_start(start, width);
}

static uint32_t group_in_series(struct views *views, struct view *view, uint32_t series,
				const struct item *item, const struct tc_item *values)
{
	struct tc_summary *const s = &view->summary;
	int64_t start = item->time.start;

	if (item->record &&
	    !(tc_has(item->record, TC_TS) && tc_need_time(s->tool, item->record, TC_TS, &start)))
		return tc_sums_group(&s->sums, tc_interned(&view->series, series));
	move_to_time(view, values, start);
	struct bucket_shortcut *const shortcut =
		&view->bucket_shortcuts[((uint64_t)view->bucket * ODD + series) * ODD >>
					(64 - BUCKET_SHORTCUT_BITS)];

	if (shortcut->series != series + 1 || shortcut->bucket != view->bucket) {
		tc_move_to_bucket(&views->key, tc_interned(&view->series, series), s->plan.time_key,
				  view->bucket);
		*shortcut = (struct bucket_shortcut){
			view->bucket, series + 1, tc_sums_group(&s->sums, tc_content(&views->key))
		};
	}
	return shortcut->group;
}

void views_add(struct views *views, struct pass *p, const struct item *item,
	       const struct tc_item *values, uint32_t chosen)
{
	struct shortcut *const shortcut = find_shortcut(views, p, item);
	struct view *view = views->all;
	uint32_t *target = shortcut->targets;

	for (chosen &= (1U << views->count) - 1; chosen; chosen >>= 1, view++, target++) {
		if (!(chosen & 1))
			continue;
		if (!*target)
			*target = find_target(views, view, p, shortcut->words) + 1;
		const uint32_t group =
			bucket_width(view) ?
				group_in_series(views, view, *target - 1, item, values) :
				*target - 1;

		tc_add_item(&view->summary, values, group, view->bucket);
	}
}

void views_free(struct views *views)
{
	for (struct view *view = views->all; view < views->all + views->count; view++) {
		tc_summary_free(&view->summary);
		tc_intern_free(&view->series);
		free(view->bucket_shortcuts);
	}
	free(views->shortcuts);
	tc_buf_free(&views->key);
}

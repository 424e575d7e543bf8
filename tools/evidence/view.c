#include "view.h"

#include "sums/widen.h"

#include <stdlib.h>

#define SHORTCUT_BITS 11
#define SHORTCUTS ((size_t)1 << SHORTCUT_BITS)

/* Leads from a key's words to its group, so that the key's text need not be built. */
struct shortcut {
	struct key key;
	int64_t bucket;
	uint32_t group; /* plus 1 */
};

static enum origin origin_of(const struct pass *p, const struct tc_key_plan *key)
{
	const struct tc_str name = tc_field_name(p->tool, key->field);

	if (TC_IS(name, "source") && p->options->part_names.count)
		return FROM_PART;
	return key->bucket_width	 ? FROM_TIME :
	       TC_IS(name, "depth")	 ? FROM_DEPTH :
	       TC_IS(name, "parent_cat") ? FROM_PARENT :
					   FROM_FIELD;
}

static bool is_known_of_spans(const struct tc_tool *t, tc_field field)
{
	const struct tc_str name = tc_field_name(t, field);

	return field == TC_DUR || TC_IS(name, "self_time") || TC_IS(name, "child_time") ||
	       TC_IS(name, "size") || TC_IS(name, "value");
}

/* A span waits with little more than its keys, and what nesting adds is only known afterwards. */
static bool can_make(const struct tc_tool *t, const struct tc_plan *plan)
{
	static const char *const added[] = { "event_id",   "parent_id",	  "root_id",   "self_time",
					     "child_time", "parent_time", "root_time", "stack" };
	bool can = plan->key_count <= MAX_KEYS;

	for (size_t i = 0; i < TC_COUNT(added); i++)
		can &= !tc_plan_has_key(plan, t, added[i]);
	for (const struct tc_key_plan *key = plan->keys; key < plan->keys + plan->key_count; key++)
		can &= !key->is_coarse || (key->bucket_width && key->field == TC_TS);
	for (uint32_t i = 0; i < plan->column_count; i++)
		can &= is_known_of_spans(t, plan->columns[i].field);
	return can;
}

void view_init(struct view *view, struct pass *p, const struct tc_settings *settings,
	       size_t *next_field)
{
	const struct tc_plan *const plan = &view->summary.plan;

	view->shortcuts = tc_zeroed(SHORTCUTS, sizeof(*view->shortcuts));
	if (tc_summary_init(&view->summary, p->tool, settings) && !can_make(p->tool, plan))
		tc_misuse(p->tool,
			  "these keys or values need tc-hierarchy | tc-selftime | tc-groupby");
	for (uint32_t i = 0; i < plan->key_count && tc_ok(p->tool); i++) {
		char *const name = tc_strdup(tc_field_name(p->tool, plan->keys[i].field));
		const enum origin origin = origin_of(p, &plan->keys[i]);

		view->keys[i].origin = origin;
		view->keys[i].field = (*next_field)++;
		add_field(p, view->keys[i].field,
			  &(struct field_plan){ name,
						origin == FROM_FIELD ? AS_WORD : NOT_OF_SPANS });
		free(name);
	}
}

/* Sets the bucket of the item's start. False if it has none. */
static bool find_bucket(struct view *view, struct pass *p, const struct item *item,
			const struct tc_item *values)
{
	struct tc_summary *const s = &view->summary;
	int64_t start = item->time.start;

	if (item->record &&
	    !(tc_has(item->record, TC_TS) && tc_need_time(p->tool, item->record, TC_TS, &start)))
		return false;
	if (s->plan.settings->max_buckets &&
	    tc_widen_to_fit(s, start, tc_is_spread(s, values) ? values->interval.end - 1 : start)) {
		memset(view->shortcuts, 0, SHORTCUTS * sizeof(*view->shortcuts));
		view->bucket = INT64_MAX;
	}
	const int64_t width = s->plan.keys[s->plan.time_key].bucket_width;

	if (start < view->bucket || (uint64_t)start - (uint64_t)view->bucket >= (uint64_t)width) {
		if (tc_bucket_start(start, width) <= INT64_MIN)
			return tc_fail(p->tool,
				       "a bucket would start more than 292 years before 0");
		view->bucket = (int64_t)tc_bucket_start(start, width);
	}
	return true;
}

/* A time only says whether there is a bucket. */
static inline word key_word(struct view *view, struct pass *p, const struct item *item,
			    const struct tc_item *values, uint32_t position)
{
	const enum origin origin = view->keys[position].origin;

	if (origin == FROM_FIELD || (item->record && origin <= FROM_PARENT))
		return get_word(p, item, view->keys[position].field);
	return origin == FROM_DEPTH  ? number_word(p->words, item->depth) :
	       origin == FROM_PARENT ? item->parent_cat :
	       origin == FROM_PART   ? part_name(p) :
				       find_bucket(view, p, item, values);
}

static uint32_t find_group(struct view *view, const struct pass *p, const struct key *key)
{
	view->key.size = 0;
	for (uint32_t i = 0; i < view->summary.plan.key_count; i++) {
		if (view->keys[i].origin == FROM_TIME && key->words[i])
			tc_put_time(&view->key, view->bucket);
		else
			tc_put_canonical(&view->key, text_of(p->words, key->words[i]));
		tc_put_char(&view->key, '\n');
	}
	return tc_sums_group(&view->summary.sums, tc_content(&view->key));
}

void view_add(struct view *view, struct pass *p, const struct item *item,
	      const struct tc_item *values)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;
	struct key key = { 0 };
	uint64_t hash = 0;

	for (uint32_t i = 0; i < view->summary.plan.key_count; i++) {
		key.words[i] = key_word(view, p, item, values, i);
		hash = (hash + key.words[i]) * odd;
	}
	struct shortcut *const shortcut =
		&view->shortcuts[(hash ^ (uint64_t)view->bucket) * odd >> (64 - SHORTCUT_BITS)];

	if (!shortcut->group || shortcut->bucket != view->bucket ||
	    memcmp(&shortcut->key, &key, sizeof(key)) != 0)
		*shortcut = (struct shortcut){ key, view->bucket, find_group(view, p, &key) + 1 };
	tc_add_item(&view->summary, values, shortcut->group - 1, view->bucket);
}

void view_free(struct view *view)
{
	tc_summary_free(&view->summary);
	free(view->shortcuts);
	tc_buf_free(&view->key);
}

#include "finder.h"

#include "groupby/lib/family.h"

#define SHORTCUT_BITS 13
#define FIRST_BIN_EDGE 4096

/*
 * Caches the group of a record's key values, by their hash. Values are nearly
 * always spelt as in that group's key, so the key need not be built.
 */
struct shortcut {
	uint32_t check; /* more bits of the hash; never 0 */
	uint32_t group;
};

void finder_init(struct finder *finder, struct tc_summary *summary)
{
	*finder = (struct finder){ .summary = summary };
	finder->shortcuts = tc_zeroed((size_t)1 << SHORTCUT_BITS, sizeof(*finder->shortcuts));
}

void finder_free(struct finder *finder)
{
	for (size_t i = 0; i < TC_COUNT(finder->coarse); i++) {
		tc_buf_free(&finder->coarse[i].json);
		tc_buf_free(&finder->coarse[i].original);
	}
	tc_free(finder->shortcuts);
	tc_buf_free(&finder->key);
	tc_buf_free(&finder->text);
}

static bool set_bucket(struct coarse_value *coarse, struct tc_tool *t,
		       const struct tc_record *record, const struct tc_key_plan *key)
{
	int64_t time;

	if (!tc_need_time(t, record, key->field, &time))
		return false;
	if (coarse->json.size && time >= coarse->bucket &&
	    (tc_wide)time - coarse->bucket < key->bucket_width)
		return true;
	const tc_wide start = tc_bucket_start(time, key->bucket_width);

	if (start <= INT64_MIN)
		return tc_reject_field(t, record, key->field,
				       "in a bucket that starts within 292 years");
	coarse->bucket = (int64_t)start;
	coarse->json.size = 0;
	tc_put_time(&coarse->json, coarse->bucket);
	return true;
}

/* The field is a sum over `calls` calls, and the bin is that of their mean. */
static bool set_bin(struct coarse_value *coarse, struct tc_tool *t, const struct tc_record *record,
		    tc_field field, int64_t calls)
{
	const struct tc_str value = tc_get(record, field);
	tc_wide thousandths = 0, edge = (tc_wide)calls * FIRST_BIN_EDGE * 1000;
	uint64_t whole;
	int64_t bin = 0;

	if (tc_parse_digits(value, &whole))
		thousandths = (tc_wide)whole * 1000;
	else if (!tc_parse_wide(tc_unquoted(value), 3, &thousandths))
		bin = tc_bin_named(value);
	if (bin == TC_BINS)
		return tc_reject_field(t, record, field, "a number");
	for (; bin < TC_BINS - 1 && thousandths > edge; edge *= 4)
		bin++;
	coarse->json.size = 0;
	tc_put_int(&coarse->json, bin);
	return true;
}

/* As dirname(1) gives it. */
static struct tc_str folder_of(struct tc_str path)
{
	while (path.size > 1 && path.at[path.size - 1] == '/')
		path.size--;
	while (path.size && path.at[path.size - 1] != '/')
		path.size--;
	while (path.size > 1 && path.at[path.size - 1] == '/')
		path.size--;
	return path.size ? path : TC_STR(".");
}

static void set_name(struct finder *finder, struct coarse_value *coarse,
		     const struct tc_key_plan *key, struct tc_str value)
{
	struct tc_buf *const name = &finder->key;

	if (tc_equal_padded(value, tc_content(&coarse->original)))
		return;
	struct tc_str text = tc_to_text(value, &finder->text);

	coarse->original.size = coarse->json.size = name->size = 0;
	tc_put(&coarse->original, value);
	if (key->by_folder)
		text = folder_of(text);
	if (key->by_family)
		tc_put_family(name, text);
	else
		tc_put(name, text);
	tc_put_padded_string(&coarse->json, tc_content(name));
}

/* Empty if the record is rejected. */
static struct tc_str coarsen(struct finder *finder, const struct tc_record *record,
			     uint32_t position, int64_t calls)
{
	const struct tc_plan *const plan = &finder->summary->plan;
	const struct tc_key_plan *const key = &plan->keys[position];
	struct coarse_value *const coarse = &finder->coarse[position];
	struct tc_tool *const t = finder->summary->tool;
	bool valid = true;

	if (key->bucket_width)
		valid = set_bucket(coarse, t, record, key);
	else if (key->binned)
		valid = set_bin(coarse, t, record, key->field,
				key->field == plan->size ? TC_MAX(calls, 1) : 1);
	else
		set_name(finder, coarse, key, tc_get(record, key->field));
	return valid ? tc_content(&coarse->json) : TC_STR("");
}

/* Adds padded, non-empty text to a hash, whose upper bits are the good ones. */
static inline uint64_t hash_more(uint64_t hash, struct tc_str text)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;
	size_t at = 0;

	for (; text.size - at > 8; at += 8)
		hash = ((hash << 23 | hash >> 41) ^ tc_load64(text.at + at)) * odd;
	const uint64_t tail = tc_load64(text.at + at) & UINT64_MAX >> (64 - 8 * (text.size - at));

	return ((hash << 23 | hash >> 41) ^ tail) * odd;
}

/* No value has a newline, so a comparison ends within the key. */
static inline bool is_key_of(struct tc_str key, const struct tc_str *values, uint32_t count)
{
	const char *at = key.at;

	for (const struct tc_str *value = values; value < values + count; value++) {
		if (!tc_equal_padded((struct tc_str){ at, value->size }, *value) ||
		    at[value->size] != '\n')
			return false;
		at += value->size + 1;
	}
	return true;
}

static uint32_t find_by_key(struct finder *finder, const struct tc_str *values, uint32_t count)
{
	finder->key.size = 0;
	for (uint32_t i = 0; i < count; i++) {
		tc_put_canonical(&finder->key, values[i]);
		tc_put_char(&finder->key, '\n');
	}
	return tc_sums_group(&finder->summary->sums, tc_content(&finder->key));
}

uint32_t find_group(struct finder *finder, const struct tc_record *record, int64_t calls)
{
	static const char padded_null[4 + TC_PAD] = "null";
	const struct tc_summary *const s = finder->summary;
	const uint32_t count = s->plan.key_count;
	struct tc_str values[TC_MAX_FIELDS];
	uint64_t hash = 0;

	for (uint32_t i = 0; i < count; i++) {
		struct tc_str value = tc_get(record, s->plan.keys[i].field);

		if (!value.size) {
			values[i] = (struct tc_str){ padded_null, 4 };
			continue;
		}
		if (s->plan.keys[i].is_coarse)
			value = coarsen(finder, record, i, calls);
		if (!value.size)
			return TC_NONE;
		values[i] = value;
		hash = hash_more(hash + i, value);
	}
	struct shortcut *const shortcut = &finder->shortcuts[hash >> (64 - SHORTCUT_BITS)];
	const uint32_t check = (uint32_t)(hash >> 20) | 1;

	if (shortcut->check != check ||
	    !is_key_of(tc_interned(&s->sums.keys, shortcut->group), values, count))
		*shortcut = (struct shortcut){ check, find_by_key(finder, values, count) };
	return shortcut->group;
}

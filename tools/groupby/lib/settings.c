#include "settings.h"

#include <inttypes.h>

bool tc_any_settings(const struct tc_settings *s)
{
	return s->keys.count || s->values.count || s->stats.count || s->distinct.count ||
	       s->rates || s->fractions || s->fill || s->spread || s->max_buckets;
}

static void put_list(struct tc_buf *buf, const char *before, const struct tc_list *list)
{
	tc_put(buf, tc_str_of(before));
	tc_put_list(buf, list);
}

void tc_put_settings(struct tc_buf *buf, const struct tc_settings *s)
{
	put_list(buf, "{\"keys\":", &s->keys);
	put_list(buf, ",\"values\":", &s->values);
	put_list(buf, ",\"stats\":", &s->stats);
	put_list(buf, ",\"distinct\":", &s->distinct);
	tc_putf(buf, ",\"rates\":%d,\"fractions\":%d,\"fill\":%d,\"job_time\":\"%" PRId64 "\"",
		s->rates, s->fractions, s->fill, s->job_time);
	/* These are written only if set, so that partials from before they existed still match. */
	if (s->spread)
		TC_PUT(buf, ",\"spread\":1");
	if (s->lenient)
		TC_PUT(buf, ",\"lenient\":1");
	if (s->max_buckets)
		tc_putf(buf, ",\"max_buckets\":%" PRId64, s->max_buckets);
	if (s->narrows)
		TC_PUT(buf, ",\"narrows\":1");
	if (s->having.count)
		put_list(buf, ",\"having\":", &s->having);
	tc_put_char(buf, '}');
}

static bool read_list(struct tc_list *list, struct tc_str array, struct tc_buf *scratch)
{
	if (tc_type_of(array) != TC_ARRAY)
		return false;
	for (struct tc_str item; tc_next_item(&array, &item);) {
		if (tc_type_of(item) != TC_STRING)
			return false;
		tc_list_add(list, tc_to_text(item, scratch));
	}
	return true;
}

static bool read_flag(bool *flag, struct tc_str value)
{
	*flag = TC_IS(value, "1") || TC_IS(value, "true");
	return *flag || TC_IS(value, "0") || TC_IS(value, "false");
}

static bool read_member(struct tc_settings *s, struct tc_str key, struct tc_str value,
			struct tc_buf *scratch)
{
	const struct {
		const char *key;
		struct tc_list *list;
		bool *flag;
	} members[] = {
		{ "keys", &s->keys, NULL },	  { "values", &s->values, NULL },
		{ "stats", &s->stats, NULL },	  { "distinct", &s->distinct, NULL },
		{ "having", &s->having, NULL },	  { "rates", NULL, &s->rates },
		{ "fill", NULL, &s->fill },	  { "fractions", NULL, &s->fractions },
		{ "spread", NULL, &s->spread },	  { "lenient", NULL, &s->lenient },
		{ "narrows", NULL, &s->narrows },
	};

	for (size_t i = 0; i < TC_COUNT(members); i++)
		if (tc_equal(key, tc_str_of(members[i].key)))
			return members[i].list ? read_list(members[i].list, value, scratch) :
						 read_flag(members[i].flag, value);
	if (TC_IS(key, "max_buckets"))
		return tc_to_int(value, &s->max_buckets);
	if (TC_IS(key, "job_time"))
		return tc_to_int(value, &s->job_time) && s->job_time >= 0;
	if (!TC_IS(key, "output") || s->output || tc_type_of(value) != TC_STRING)
		return false;
	s->output = tc_strdup(tc_to_text(value, scratch));
	s->lenient = true;
	return true;
}

bool tc_read_settings(struct tc_settings *settings, struct tc_str json)
{
	struct tc_scanner scanner = { 0 };
	struct tc_buf padded = { 0 }, scratch = { 0 };
	struct tc_record object;

	tc_put(&padded, json);
	tc_terminated(&padded);
	bool valid = tc_scan(&scanner, tc_content(&padded), &object);

	for (uint32_t number = 1; valid && number <= object.layout->count; number++)
		valid = read_member(settings, tc_unquoted(tc_member_key(&object, number)),
				    tc_value(&object, number), &scratch);
	tc_scanner_free(&scanner);
	tc_buf_free(&padded);
	tc_buf_free(&scratch);
	return valid;
}

void tc_settings_free(struct tc_settings *settings)
{
	tc_list_free(&settings->keys);
	tc_list_free(&settings->values);
	tc_list_free(&settings->stats);
	tc_list_free(&settings->distinct);
	tc_list_free(&settings->having);
	tc_free(settings->output);
}

void tc_put_list(struct tc_buf *buf, const struct tc_list *texts)
{
	tc_put_char(buf, '[');
	for (size_t i = 0; i < texts->count; i++) {
		tc_put(buf, i ? TC_STR(",") : TC_STR(""));
		tc_put_string(buf, tc_str_of(texts->items[i]));
	}
	tc_put_char(buf, ']');
}

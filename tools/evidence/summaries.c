/* The summaries of a results folder, or the one that --keys asks for, as tc-groupby's partials. */
#include "groupby/lib/partial.h"
#include "parsers/lib/results.h"
#include "topic.h"
#include "views.h"

#include <inttypes.h>

#define SUMS "\"stats\":[\"sum\"]"

/* As for tc-groupby --summary. Each has kind among its keys, so that kinds never get mixed. */
static const char *const plans[TC_SUMMARIES] = {
	[TC_LAYERS] = "\"keys\":[\"kind\",\"unit\",\"event\",\"cat\"]," SUMS,
	[TC_FUNCTIONS] = "\"keys\":[\"kind\",\"cat\",\"name\"],"
			 "\"stats\":[\"sum\",\"mean\",\"max\",\"p50\",\"p99\"]",
	[TC_IO] = "\"keys\":[\"kind\",\"cat\",\"op\"],\"rates\":true," SUMS,
	[TC_FILES] = "\"keys\":[\"kind\",\"cat\",\"file\"]," SUMS,
	[TC_BANDWIDTH] = "\"keys\":[\"kind\",\"cat\",\"op\",\"ts:BUCKET\"]," SUMS,
	[TC_TIMELINE] = "\"keys\":[\"kind\",\"cat\",\"parent_cat\",\"op\",\"ts:BUCKET\"],"
			"\"values\":[\"dur\",\"size\"],\"spread\":true,\"max_buckets\":1000," SUMS,
	[TC_PROCESSES] = "\"keys\":[\"source\",\"host\",\"pid\",\"kind\",\"unit\",\"event\","
			 "\"cat\",\"rank\"]," SUMS,
};

#define FIELDS(X)                                                                                  \
	X(SIZE, "size", AS_NUMBER)                                                                 \
	X(SELF_TIME, "self_time", NOT_OF_SPANS)                                                    \
	X(CHILD_TIME, "child_time", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

/* These choose among a folder's summaries. --keys does without them, so the parser writes less. */
enum { FILE_NAME = TC_COUNT(fields), OP, OTHER_FILE, FIELD_COUNT };
static const struct field_plan choosing_fields[] = {
	[FILE_NAME] = { "file", AS_VARIED_WORD },
	[OP] = { "op", AS_WORD },
	[OTHER_FILE] = { "args.other_file", AS_VARIED_WORD },
};

struct state {
	struct tc_settings settings[TC_SUMMARIES];
	struct views views;
	word metadata, read, write;
	struct tc_item item;
};

static void read_plan(struct tc_settings *settings, const char *plan, int64_t bucket)
{
	const char *const mark = strstr(plan, "BUCKET");
	struct tc_buf json = { 0 };

	tc_putf(&json, "{\"lenient\":1,%.*s", (int)(mark ? (size_t)(mark - plan) : strlen(plan)),
		plan);
	if (mark)
		tc_putf(&json, "%" PRId64 "ns%s", bucket ? bucket : tc_default_bucket_ns(),
			mark + strlen("BUCKET"));
	tc_put_char(&json, '}');
	tc_read_settings(settings, tc_content(&json));
	tc_buf_free(&json);
}

static void start(struct pass *p)
{
	struct state *const s = p->state;

	s->views.next_field = FIELD_COUNT;
	for (size_t i = FILE_NAME; p->options->partials && i < FIELD_COUNT; i++)
		add_field(p, i, &choosing_fields[i]);
	if (!p->options->partials)
		views_add_view(&s->views, p, &p->options->summary);
	for (size_t i = 0; p->options->partials && i < TC_SUMMARIES; i++) {
		read_plan(&s->settings[i], plans[i], p->options->bucket);
		s->settings[i].narrows = i == TC_TIMELINE && !p->options->bucket;
		views_add_view(&s->views, p, &s->settings[i]);
	}
	s->metadata = string_word(p->dictionary, TC_STR("metadata"));
	s->read = word_of(p->dictionary, tc_op_json(TC_OP_READ));
	s->write = word_of(p->dictionary, tc_op_json(TC_OP_WRITE));
	memset(s->item.values, 0xff, sizeof(s->item.values));
}

/* With --keys the only view is number 0, like TC_LAYERS, so it gets every item. */
static void add_to_views(struct pass *p, const struct item *item, bool has_size)
{
	struct state *const s = p->state;
	const bool has_file = get_word(p, item, FILE_NAME) != 0;
	const word op = get_word(p, item, OP);
	const bool is_io = has_file || has_size || op;
	const uint32_t chosen =
		1U << TC_LAYERS | 1U << TC_PROCESSES |
		(uint32_t)(item->kind != TC_SAMPLE) << TC_FUNCTIONS | (uint32_t)is_io << TC_IO |
		(uint32_t)has_file << TC_FILES |
		(uint32_t)(is_io && (has_size || op != s->metadata)) << TC_BANDWIDTH |
		(uint32_t)(!item->record || tc_has(item->record, TC_DUR)) << TC_TIMELINE;

	views_add(&s->views, p, item, &s->item, chosen);
}

static bool add_record(struct pass *p, const struct item *record)
{
	struct state *const s = p->state;

	if (tc_read_item(p->tool, &s->views.needs, record->record, &s->item))
		add_to_views(p, record, get_json(p, record, SIZE).size);
	return false;
}

/* A copy in the kernel also has the opposite op, on its other file. Its time counts only once. */
static void add_other_end(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	const struct tc_call *const call = call_of(p->dictionary, get_word(p, span, NAME));

	if (!call || !call->is_copy)
		return;
	struct item other = *span;
	const word file = get_word(p, span, OTHER_FILE);

	other.words[p->slots[OP]] = call->op == TC_OP_READ ? s->write : s->read;
	other.words[p->slots[FILE_NAME]] = file;
	tc_set_value(&s->item, p->fields[SELF_TIME], 0, TC_NANOSECOND);
	views_add(&s->views, p, &other, &s->item,
		  1U << TC_IO | 1U << TC_BANDWIDTH | (uint32_t)(file != 0) << TC_FILES);
}

static void add_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	struct tc_item *const item = &s->item;
	const int64_t dur = tc_length(span->time);
	int64_t size;
	const bool has_size = get_number(p, span, SIZE, &size);

	/* Clears the values left by the previous item, if that was not a span. */
	for (uint32_t i = 0; item->record && i < s->views.needs.column_count; i++)
		item->values[s->views.needs.columns[i]->field] = TC_NO_VALUE;
	item->record = NULL;
	item->kind = TC_SPAN;
	item->own = (struct tc_group){ .count = 1, .kinds = 1 << TC_SPAN };
	item->interval = span->time;
	item->has_interval = true;
	item->has_wide = false;
	tc_set_value(item, TC_DUR, dur, TC_NANOSECOND);
	tc_set_value(item, p->fields[SELF_TIME], span->self_time, TC_NANOSECOND);
	tc_set_value(item, p->fields[CHILD_TIME], dur - span->self_time, TC_NANOSECOND);
	item->values[p->fields[SIZE]] = TC_NO_VALUE;
	if (has_size)
		tc_set_value(item, p->fields[SIZE], size, TC_ONE);
	add_to_views(p, span, has_size);
	if (has_size && get_word(p, span, OP))
		add_other_end(p, span);
}

static void finish(struct pass *p)
{
	const char *const folder = p->options->partials;
	struct state *const s = p->state;
	struct tc_buf path = { 0 };

	views_settle(&s->views);
	for (size_t i = 0; i < s->views.count; i++) {
		if (tc_ok(p->tool) && !folder) {
			tc_write_partial(&s->views.all[i].summary);
		} else if (tc_ok(p->tool) &&
			   tc_output_to_file(
				   &p->tool->out,
				   tc_partial_path(&path, folder, (enum tc_result)i, NULL))) {
			tc_write_partial(&s->views.all[i].summary);
			tc_output_end_file(&p->tool->out);
		}
		tc_settings_free(&s->settings[i]);
	}
	views_free(&s->views);
	tc_buf_free(&path);
}

const struct topic summaries_topic = {
	.fields = fields,
	.state_size = sizeof(struct state),
	.is_partial = true,
	.start = start,
	.record = add_record,
	.span = add_span,
	.finish = finish,
};

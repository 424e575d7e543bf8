/* The summaries of a results folder, or the one that --keys asks for, as tc-groupby's partials. */
#include "results.h"
#include "sums/partial.h"
#include "topic.h"
#include "view.h"

#include <inttypes.h>
#include <stdlib.h>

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

enum { FILE_NAME = OWN_FIELDS, OP, SIZE, SELF_TIME, CHILD_TIME };

static const struct field_plan fields[] = {
	[FILE_NAME] = { "file", AS_WORD },
	[OP] = { "op", AS_WORD },
	[SIZE] = { "size", AS_NUMBER },
	[SELF_TIME] = { "self_time", NOT_OF_SPANS },
	[CHILD_TIME] = { "child_time", NOT_OF_SPANS },
	{ 0 },
};

struct state {
	struct tc_settings settings[TC_SUMMARIES];
	struct view views[TC_SUMMARIES];
	size_t count, next_field;
	word metadata;
	struct tc_needs needs;
	struct tc_item item;
};

static void add_view(struct pass *p, const struct tc_settings *settings)
{
	struct state *const s = p->state;
	struct view *const view = &s->views[s->count++];

	view_init(view, p, settings, &s->next_field);
	tc_add_needs(&s->needs, &view->summary);
}

static void read_plan(struct tc_settings *settings, const char *plan, int64_t bucket)
{
	const char *const mark = strstr(plan, "BUCKET");
	struct tc_buf json = { 0 };

	tc_putf(&json, "{\"lenient\":1,%.*s", (int)(mark ? (size_t)(mark - plan) : strlen(plan)),
		plan);
	if (mark)
		tc_putf(&json, "%" PRId64 "ns%s", bucket, mark + strlen("BUCKET"));
	tc_put_char(&json, '}');
	tc_read_settings(settings, tc_content(&json));
	tc_buf_free(&json);
}

static void start(struct pass *p)
{
	struct state *const s = p->state;

	s->next_field = TC_COUNT(fields);
	if (!p->options->partials)
		add_view(p, &p->options->summary);
	for (size_t i = 0; p->options->partials && i < TC_SUMMARIES; i++) {
		read_plan(&s->settings[i], plans[i], p->options->bucket);
		add_view(p, &s->settings[i]);
	}
	s->metadata = string_word(p->words, TC_STR("metadata"));
	memset(s->item.values, 0xff, sizeof(s->item.values));
}

static void add_to_views(struct pass *p, const struct item *item, bool has_size)
{
	struct state *const s = p->state;
	const bool has_file = get_word(p, item, FILE_NAME);
	const word op = get_word(p, item, OP);
	const bool is_io = has_file || has_size || op;
	const bool takes[TC_SUMMARIES] = {
		[TC_LAYERS] = true,
		[TC_FUNCTIONS] = item->kind != TC_SAMPLE,
		[TC_IO] = is_io,
		[TC_FILES] = has_file,
		[TC_BANDWIDTH] = is_io && (has_size || op != s->metadata),
		[TC_TIMELINE] = !item->record || tc_has(item->record, TC_DUR),
		[TC_PROCESSES] = true,
	};

	for (size_t i = 0; i < s->count; i++)
		if (takes[i])
			view_add(&s->views[i], p, item, &s->item);
}

static bool add_record(struct pass *p, const struct item *record)
{
	struct state *const s = p->state;

	if (tc_read_item(p->tool, &s->needs, record->record, &s->item))
		add_to_views(p, record, get_json(p, record, SIZE).size);
	return false;
}

static void add_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	struct tc_item *const item = &s->item;
	const int64_t dur = tc_length(span->time);
	int64_t size;
	const bool has_size = get_number(p, span, SIZE, &size);

	/* Another record may have left values of its own. */
	for (uint32_t i = 0; item->record && i < s->needs.column_count; i++)
		item->values[s->needs.columns[i]->field] = TC_NO_VALUE;
	item->record = NULL;
	item->kind = TC_SPAN;
	item->own = (struct tc_group){ .count = 1, .kinds = 1 << TC_SPAN };
	item->interval = span->time;
	item->has_interval = true;
	tc_set_value(item, TC_DUR, dur, TC_NANOSECOND);
	tc_set_value(item, p->fields[SELF_TIME], span->self_time, TC_NANOSECOND);
	tc_set_value(item, p->fields[CHILD_TIME], dur - span->self_time, TC_NANOSECOND);
	item->values[p->fields[SIZE]] = TC_NO_VALUE;
	if (has_size)
		tc_set_value(item, p->fields[SIZE], size, TC_ONE);
	add_to_views(p, span, has_size);
}

static void finish(struct pass *p)
{
	const char *const folder = p->options->partials;
	struct state *const s = p->state;
	struct tc_buf path = { 0 };

	for (size_t i = 0; i < s->count; i++) {
		if (tc_ok(p->tool) && !folder) {
			tc_write_partial(&s->views[i].summary);
		} else if (tc_ok(p->tool) &&
			   tc_output_to_file(
				   &p->tool->out,
				   tc_partial_path(&path, folder, (enum tc_result)i, NULL))) {
			tc_write_partial(&s->views[i].summary);
			tc_output_end_file(&p->tool->out);
		}
		view_free(&s->views[i]);
		tc_settings_free(&s->settings[i]);
	}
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

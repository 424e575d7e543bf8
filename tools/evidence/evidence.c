#include "evidence.h"

#include "parsers/lib/results.h"
#include "rows.h"

#define LIST_TOPIC(name) &name##_topic,
static const struct topic *const topics[] = { TOPICS(LIST_TOPIC) };

void make_tables(struct evidence *e)
{
	e->table_count = 0;
	for (size_t i = 0; i < TOPIC_COUNT; i++) {
		e->first_table[i] = e->table_count;
		for (const struct table_plan *plan = topics[i]->tables; plan && plan->kind;
		     plan++) {
			TC_GROW(e->tables, e->capacity, e->table_count + 1);
			table_init(&e->tables[e->table_count++], plan, &e->tool, &e->dictionary);
		}
		if (topics[i]->set_up)
			topics[i]->set_up(e->tables + e->first_table[i]);
	}
}

static bool is_wanted(const struct options *options, const struct topic *topic)
{
	if (options->summary.keys.count)
		return topic == &summaries_topic;
	return options->partials || !topic->is_partial;
}

void start_topics(struct evidence *e)
{
	e->reading.topic_count = 0;
	for (size_t i = 0; i < TOPIC_COUNT; i++)
		if (is_wanted(&e->options, topics[i]))
			start_topic(&e->reading, topics[i], e->tables + e->first_table[i]);
}

void write_evidence(struct evidence *e)
{
	const char *const folder = e->options.partials;
	struct tc_tool *const t = &e->tool;
	struct tc_buf path = { 0 };

	if (!tc_ok(t))
		return;
	if (!folder) {
		write_rows(t, e->tables, e->table_count);
	} else if (tc_output_to_file(&t->out, tc_partial_path(&path, folder, TC_EVIDENCE, NULL))) {
		write_rows(t, e->tables, e->table_count);
		tc_output_end_file(&t->out);
	}
	tc_buf_free(&path);
}

void free_tables(struct evidence *e)
{
	for (size_t i = 0; i < e->table_count; i++)
		table_free(&e->tables[i]);
	tc_free(e->tables);
}

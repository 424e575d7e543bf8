/* tc-table: shows records as a table, a tree, CSV or Markdown. Holds rows within --memory. */
#include "table.h"
#include "table/lib/showing.h"

#include <stdlib.h>

#define USUAL_WIDTH 80

struct request {
	int32_t format;
	const char *sort;
	int64_t limit, width, memory;

	tc_field fields[TC_MAX_FIELDS]; /* those of --fields, each once */
	size_t field_count;
	struct tc_buf keys; /* their names as JSON, each ending at its `key_ends` */
	size_t key_ends[TC_MAX_FIELDS];
};

static void choose_field(struct request *request, struct tc_tool *t, const char *name)
{
	const tc_field field = tc_want(t, name);

	if (memchr(request->fields, field, request->field_count))
		return;
	tc_put_string(&request->keys, tc_str_of(name));
	tc_put_char(&request->keys, ':');
	request->key_ends[request->field_count] = request->keys.size;
	request->fields[request->field_count++] = field;
}

static void want_fields(struct table *table, struct request *request)
{
	struct tc_tool *const t = &table->tool;

	/* Without its kind, a record could pass for a span. */
	if (request->format == NDJSON && table->chosen.count &&
	    !tc_list_has(&table->chosen, "kind"))
		choose_field(request, t, "kind");
	for (size_t i = 0; i < table->chosen.count; i++)
		choose_field(request, t, table->chosen.items[i]);
	table->sort = request->sort ? tc_want(t, request->sort) : 0;
	if (is_raw(table))
		return;
	table->unit = tc_want(t, "unit");
	table->metric = tc_want(t, "metric");
	table->status = tc_want(t, "status");
	table->depth = tc_want(t, "depth");
	table->self = tc_want(t, "self");
	table->total = tc_want(t, "total");
	table->message = tc_want(t, "message");
	want_shares(table);
}

/* The record, cut down to the chosen fields. */
static struct tc_str project(struct tc_buf *buf, const struct request *request,
			     const struct tc_record *record)
{
	buf->size = 0;
	tc_put_char(buf, '{');
	for (size_t i = 0; i < request->field_count; i++) {
		const struct tc_str value = tc_get(record, request->fields[i]);

		if (!(record->layout->fields & TC_BIT(request->fields[i])))
			continue;
		if (buf->size > 1)
			tc_put_char(buf, ',');
		tc_put(buf, tc_between(request->keys.at + (i ? request->key_ends[i - 1] : 0),
				       request->keys.at + request->key_ends[i]));
		tc_put(buf, value.size ? value : TC_STR("null"));
	}
	tc_put_char(buf, '}');
	return tc_content(buf);
}

/* Reads to the end even past the limit, since an earlier stage may yet fail. */
static void read_rows(struct table *table, const struct request *request)
{
	const struct tc_record *const record = &table->record;
	const bool is_projected = is_raw(table) && request->field_count;

	for (; tc_next(&table->tool, &table->record); table->record_count++) {
		if (!is_raw(table))
			add_to_shares(table, record);
		offer_row(table,
			  is_projected ? project(&table->cell, request, record) : record->text);
	}
}

static bool check_fields(struct table *table)
{
	struct tc_tool *const t = &table->tool;

	if (table->sort && !tc_saw(t, table->sort))
		return tc_fail_unseen(t, table->sort);
	for (size_t i = 0; i < table->chosen.count; i++) {
		const tc_field field = tc_want(t, table->chosen.items[i]);

		if (!tc_saw(t, field))
			return tc_fail_unseen(t, field);
	}
	return true;
}

static size_t line_width(const struct tc_output *out, int64_t asked)
{
	const struct winsize size = tc_terminal_size(out);

	if (asked >= 0)
		return (size_t)TC_MIN(asked, UINT16_MAX);
	if (!out->is_terminal)
		return 0;
	return size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static bool wants_colour(const struct tc_output *out)
{
	const char *const terminal = getenv("TERM"), *const refusal = getenv("NO_COLOR");

	return out->is_terminal && terminal && strcmp(terminal, "dumb") != 0 &&
	       !(refusal && *refusal);
}

static void write_rows(struct table *table, const struct request *request)
{
	struct tc_tool *const t = &table->tool;

	if (request->format == NDJSON || !table->count || !tc_ok(t))
		return;
	if (request->format == CSV) {
		write_csv(table);
		return;
	}
	if (first_row(table))
		mark_keys(table);
	if (request->format == MARKDOWN)
		write_markdown(table);
	else
		draw_table(table, line_width(&t->out, request->width), wants_colour(&t->out));
}

static void run(struct table *table, struct request *request)
{
	if (table->rows.reverse && !request->sort)
		tc_misuse(&table->tool, "--reverse needs --sort");
	table->rows.limit = (uint64_t)request->limit;
	table->rows.sorter.tool = &table->tool;
	/* A limit has a second sorter at times, and each uses little over half its budget. */
	table->rows.sorter.budget = (size_t)request->memory / 2;
	table->queue.budget = (size_t)request->memory / 8;
	table->output = (enum output_format)request->format;
	want_fields(table, request);
	start_columns(table);
	read_rows(table, request);
	if (!tc_ok(&table->tool) || !table->record_count || !check_fields(table))
		return;
	finish_rows(table);
	write_rows(table, request);
}

int main(int argc, char **argv)
{
	struct table table = { 0 };
	struct request request = { .limit = INT64_MAX, .width = -1, .memory = 64 << 20 };
	const struct tc_option options[] = {
		{ "fields", 'f', TC_LIST, &table.chosen, "LIST",
		  "show these fields, in this order" },
		{ "sort", 's', TC_TEXT, &request.sort, "FIELD", "largest first; text from A to Z" },
		{ "reverse", 'r', TC_FLAG, &table.rows.reverse, NULL, "sort the other way" },
		{ "limit", 'n', TC_INTEGER, &request.limit, "N", "show the first N rows only" },
		{ "format", 0, TC_CHOICE, &request.format, "table|csv|markdown|ndjson",
		  "default table; csv and ndjson keep exact values" },
		{ "width", 'w', TC_INTEGER, &request.width, "N",
		  "fit in N columns, not the terminal's; 0 for no limit" },
		{ "memory", 'm', TC_SIZE, &request.memory, "SIZE",
		  "spill to TMPDIR beyond this (default 64M)" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-table",
		.role = TC_WRITER,
		.about =
			"Shows records as a table with units, and a flame tree's nodes as a tree.\n"
			"It waits for the end of its input, except for unsorted ndjson.",
		.example =
			"tc-dft-parse x.pfw | tc-table --sort dur --limit 10 --fields name,dur,file",
		.options = options,
	};
	const bool opened = tc_open(&table.tool, &spec, argc, argv);

	table.tool.out.is_ndjson = request.format == NDJSON;
	if (opened)
		run(&table, &request);
	rows_free(&table.rows);
	queue_free(&table.queue);
	tc_free(table.columns);
	tc_intern_free(&table.names.all);
	tc_buf_free(&table.cell);
	tc_buf_free(&table.scratch);
	tc_buf_free(&request.keys);
	return tc_close(&table.tool);
}

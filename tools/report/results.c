#include "results.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define DECIMALS 9
#define ONE 1e9

static const char *const text_names[TEXTS] = {
	[KIND] = "kind",   [EVENT] = "event",	  [UNIT] = "unit",
	[CAT] = "cat",	   [NAME] = "name",	  [PARENT_CAT] = "parent_cat",
	[OP] = "op",	   [FILE_NAME] = "file",  [SOURCE] = "source",
	[HOST] = "host",   [PID] = "pid",	  [RANK] = "rank",
	[RULE] = "rule",   [MESSAGE] = "message", [ADVICE] = "advice",
	[TITLE] = "title", [COMMAND] = "command", [WHERE] = "where",
};

static const char *const number_names[NUMBERS] = {
	[COUNT] = "count",
	[DUR_SUM] = "dur_sum",
	[SELF_TIME_SUM] = "self_time_sum",
	[VALUE_SUM] = "value_sum",
	[SIZE_SUM] = "size_sum",
	[DUR_MEAN] = "dur_mean",
	[DUR_P99] = "dur_p99",
	[DUR_MAX] = "dur_max",
	[BUSY_TIME] = "busy_time",
	[BANDWIDTH] = "bandwidth",
	[BANDWIDTH_WALL] = "bandwidth_wall",
	[SELF] = "self",
	[TOTAL] = "total",
	[SHARE] = "share",
	[COST] = "cost",
	[FILES] = "files",
	[WALL_TIME] = "wall_time",
	[BUCKET] = "bucket",
};

void start_results(struct results *r, struct tc_tool *t, const char *folder)
{
	*r = (struct results){ .tool = t, .folder = folder };
	tc_intern(&r->texts, TC_STR(""));
	for (size_t i = 0; i < TEXTS; i++)
		r->text_fields[i] = tc_want(t, text_names[i]);
	for (size_t i = 0; i < NUMBERS; i++)
		r->number_fields[i] = tc_want(t, number_names[i]);
}

void free_results(struct results *r)
{
	tc_intern_free(&r->texts);
	tc_intern_free(&r->bases);
	tc_buf_free(&r->path);
	tc_buf_free(&r->scratch);
}

const char *path_of(struct results *r, const char *name)
{
	r->path.size = 0;
	tc_putf(&r->path, "%s/%s.ndjson", r->folder, name);
	return tc_terminated(&r->path);
}

/* A file that is there but cannot be read counts, so that reading it says why. */
bool has_result(struct results *r, const char *name)
{
	return access(path_of(r, name), F_OK) == 0 || errno != ENOENT;
}

bool open_result(struct results *r, const char *name)
{
	r->position = 0;
	return tc_ok(r->tool) && has_result(r, name) && tc_read_from(r->tool, &r->path.at, 1);
}

static double read_number(struct results *r, const struct tc_record *record, tc_field field)
{
	tc_wide scaled;

	if (!tc_has(record, field))
		return NAN;
	if (tc_parse_wide(tc_unquoted(tc_get(record, field)), DECIMALS, &scaled))
		return (double)scaled / ONE;
	tc_reject_field(r->tool, record, field, "a number");
	return NAN;
}

static enum number weighed_by(const struct results *r, const struct row *row)
{
	switch (kind_of(r, row)) {
	case TC_SPAN:
		return SELF_TIME_SUM;
	case TC_SAMPLE:
		return VALUE_SUM;
	case TC_EVENT:
		return COUNT;
	default:
		return DUR_SUM;
	}
}

/* A basis is a kind of record or, for samples, an event and a unit. */
static uint32_t basis_of(struct results *r, const struct row *row)
{
	const bool is_sample = kind_of(r, row) == TC_SAMPLE;
	const uint32_t key[] = { row->text[KIND], is_sample ? row->text[EVENT] : 0,
				 is_sample ? row->text[UNIT] : 0 };

	return tc_intern(&r->bases, TC_BYTES(key));
}

bool next_row(struct results *r, struct row *row)
{
	struct tc_record record;

	if (!tc_next(r->tool, &record))
		return false;
	*row = (struct row){ .position = r->position++,
			     .has_ts = tc_has(&record, TC_TS),
			     .has_parent = tc_has(&record, r->text_fields[PARENT_CAT]) };
	for (size_t i = 0; i < TEXTS; i++) {
		const struct tc_str value = tc_get(&record, r->text_fields[i]);

		if (value.size)
			row->text[i] = tc_intern(&r->texts, tc_to_text(value, &r->scratch));
	}
	for (size_t i = 0; i < NUMBERS; i++)
		row->number[i] = read_number(r, &record, r->number_fields[i]);
	if (row->has_ts)
		tc_need_time(r->tool, &record, TC_TS, &row->ts);

	const double weight = row->number[weighed_by(r, row)];

	row->basis = basis_of(r, row);
	row->weight = isnan(weight) ? 0 : weight;
	return tc_ok(r->tool);
}

void add_row(struct rows *rows, const struct row *row)
{
	TC_GROW(rows->at, rows->capacity, rows->count + 1);
	rows->at[rows->count++] = *row;
}

struct rows read_rows(struct results *r, const char *name)
{
	struct rows rows = { 0 };
	struct row row;

	TC_GROW(rows.at, rows.capacity, 1);
	if (open_result(r, name))
		while (next_row(r, &row))
			add_row(&rows, &row);
	return rows;
}

static int is_tree(const struct dirent *entry)
{
	const struct tc_str name = tc_str_of(entry->d_name);

	return tc_starts(name, TC_STR("tree-")) && tc_ends(name, TC_STR(".ndjson"));
}

void list_trees(struct results *r, struct tc_list *measures)
{
	struct dirent **entries = NULL;
	const int count = scandir(r->folder, &entries, is_tree, alphasort);

	if (count < 0)
		tc_fail(r->tool, "%s: %s", r->folder, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *const name = entries[i]->d_name;

		tc_list_add(measures, tc_between(name + strlen("tree-"), strrchr(name, '.')));
		free(entries[i]);
	}
	free(entries);
}

static int by_rank(const void *left, const void *right)
{
	const struct row *const a = left, *const b = right;

	if (a->basis != b->basis)
		return TC_ORDER(a->basis, b->basis);
	return a->weight != b->weight ? TC_ORDER(b->weight, a->weight) :
					TC_ORDER(a->position, b->position);
}

void rank_rows(struct rows *rows)
{
	if (rows->count)
		qsort(rows->at, rows->count, sizeof(*rows->at), by_rank);
}

const struct row *end_of_basis(const struct rows *rows, const struct row *first)
{
	const struct row *end = first;

	while (end < rows->at + rows->count && end->basis == first->basis)
		end++;
	return end;
}

double total_weight(const struct row *first, const struct row *end)
{
	double total = 0;

	for (; first < end; first++)
		total += first->weight;
	return total;
}

struct tc_str text_of(const struct results *r, uint32_t text)
{
	return tc_interned(&r->texts, text);
}

enum tc_kind kind_of(const struct results *r, const struct row *row)
{
	const struct tc_str kind = text_of(r, row->text[KIND]);

	return !kind.size		? TC_SPAN :
	       TC_IS(kind, "sample")	? TC_SAMPLE :
	       TC_IS(kind, "event")	? TC_EVENT :
	       TC_IS(kind, "async")	? TC_ASYNC :
	       TC_IS(kind, "aggregate") ? TC_AGGREGATE :
					  TC_UNKNOWN_KIND;
}

struct tc_measure measure_of_number(const struct results *r, const struct row *row,
				    enum number number)
{
	return tc_measure_of(tc_quantity_of(tc_str_of(number_names[number])),
			     text_of(r, row->text[UNIT]), TC_STR(""));
}

struct tc_measure measure_of_weight(const struct results *r, const struct row *row)
{
	return measure_of_number(r, row, weighed_by(r, row));
}

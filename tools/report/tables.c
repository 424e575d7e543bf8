/* The sections that are tables of the heaviest rows: layers, functions, files and I/O. */
#include "page.h"

#include <math.h>
#include <stdlib.h>

enum cell { NAME_CELL, LAYER_CELL, NUMBER_CELL, WEIGHT_CELL, SHARE_CELL };

struct column {
	const char *heading; /* NULL ends the columns */
	enum cell cell;
	int32_t field; /* an enum text or an enum number */
};

/* Ranked rows of one basis. */
struct table {
	const struct row *first, *shown_end, *end;
	double total;
};

static bool has_value(const struct page *p, const struct row *row, const struct column *column)
{
	switch (column->cell) {
	case NAME_CELL:
	case LAYER_CELL:
		return row->text[column->field];
	case NUMBER_CELL:
		return !isnan(row->number[column->field]);
	case WEIGHT_CELL:
		return kind_of(&p->results, row) != TC_EVENT; /* that is the count */
	default:
		return true;
	}
}

static bool is_used(const struct page *p, const struct table *table, const struct column *column)
{
	for (const struct row *row = table->first; row < table->shown_end; row++)
		if (has_value(p, row, column))
			return true;
	return false;
}

static void put_share(struct page *p, const struct row *row, double total)
{
	const double share = total > 0 ? row->weight / total : 0;

	tc_putf(p->out,
		"<td class=\"share\"><span><b class=\"c%zu\" style=\"width:%.1f%%\"></b></span>",
		row->text[CAT] ? colour_of(p, row->text[CAT]) : 0, 100 * fmin(fmax(share, 0), 1));
	put_number(p, share, AS(FRACTION));
}

static void put_cell(struct page *p, const struct row *row, const struct column *column,
		     double total)
{
	switch (column->cell) {
	case NAME_CELL:
		TC_PUT(p->out, "<td class=\"name\">");
		put_name(p, row->text[column->field]);
		break;
	case LAYER_CELL:
		TC_PUT(p->out, "<td class=\"layer\">");
		put_layer(p, row->text[column->field]);
		break;
	case NUMBER_CELL:
		TC_PUT(p->out, "<td>");
		put_number(p, row->number[column->field],
			   measure_of_number(&p->results, row, (enum number)column->field));
		break;
	case WEIGHT_CELL:
		TC_PUT(p->out, "<td>");
		put_number(p, row->weight, measure_of_weight(&p->results, row));
		break;
	case SHARE_CELL:
		put_share(p, row, total);
	}
	TC_PUT(p->out, "</td>");
}

static const char *heading_of(const struct page *p, const struct row *row,
			      const struct column *column)
{
	const enum tc_kind kind = kind_of(&p->results, row);

	if (column->cell != WEIGHT_CELL || kind == TC_SPAN)
		return column->heading;
	return kind == TC_SAMPLE ? "Weight" : "Time";
}

/* A column that would be empty is left out. */
static void put_table(struct page *p, const struct table *table, const struct column *columns,
		      const char *result)
{
	TC_PUT(p->out, "<div class=\"scroll\"><table>\n<tr>");
	for (const struct column *c = columns; c->heading; c++)
		if (is_used(p, table, c))
			tc_putf(p->out, "<th%s>%s</th>",
				c->cell <= LAYER_CELL ? " class=\"name\"" : "",
				heading_of(p, table->first, c));
	for (const struct row *row = table->first; row < table->shown_end; row++) {
		TC_PUT(p->out, "</tr>\n<tr>");
		for (const struct column *c = columns; c->heading; c++)
			if (is_used(p, table, c))
				put_cell(p, row, c, table->total);
	}
	TC_PUT(p->out, "</tr>\n</table></div>\n");
	if (table->shown_end == table->end)
		return;
	TC_PUT(p->out, "<p class=\"note\">And ");
	put_number(p, (double)(table->end - table->shown_end), AS(COUNT));
	TC_PUT(p->out, " more, with ");
	put_number(p,
		   table->total > 0 ? total_weight(table->shown_end, table->end) / table->total : 0,
		   AS(FRACTION));
	TC_PUT(p->out, " in all: see ");
	tc_put_markup(p->out, tc_str_of(result));
	TC_PUT(p->out, ".ndjson.</p>\n");
}

static struct table table_from(const struct rows *rows, const struct row *first)
{
	const struct row *const end = end_of_basis(rows, first);

	return (struct table){ first, first + TC_MIN(end - first, SHOWN), end,
			       total_weight(first, end) };
}

/* A table for each basis. Events take no time, so theirs is folded away unless it is the only one.
 */
static void put_tables(struct page *p, const struct rows *rows, const struct column *columns,
		       const char *result)
{
	const struct row *const end = rows->at + rows->count;

	for (const struct row *first = rows->at; first < end; first = end_of_basis(rows, first)) {
		const struct table table = table_from(rows, first);
		const enum tc_kind kind = kind_of(&p->results, first);
		const bool is_alone = first == rows->at && table.end == end;
		const bool has_caption = !is_alone || kind != TC_SPAN;

		if (has_caption) {
			tc_putf(p->out, "<details%s><summary>",
				is_alone || kind != TC_EVENT ? " open" : "");
			put_basis(p, first);
			TC_PUT(p->out, "</summary>\n");
		}
		put_table(p, &table, columns, result);
		if (has_caption)
			TC_PUT(p->out, "</details>\n");
	}
}

void put_layers(struct page *p)
{
	static const struct column columns[] = {
		{ "Layer", LAYER_CELL, CAT },
		{ "Self time", WEIGHT_CELL, 0 },
		{ "Share", SHARE_CELL, 0 },
		{ "Count", NUMBER_CELL, COUNT },
		{ 0 },
	};
	bool has_layers = false;

	/* Profiles alone have no layers, and the overview has their totals. */
	for (size_t i = 0; i < p->layers.count; i++)
		has_layers |= kind_of(&p->results, &p->layers.at[i]) != TC_SAMPLE;
	if (!has_layers)
		return;
	put_heading(p, "layers", "Time by layer");
	put_note(p, "Self time leaves out the calls within a span, so nothing counts twice.");
	put_tables(p, &p->layers, columns, "layers");
}

static void put_sampled_functions(struct page *p, const char *measure)
{
	static const struct column columns[] = {
		{ "Function", NAME_CELL, NAME },
		{ "Self", NUMBER_CELL, SELF },
		{ "Share", SHARE_CELL, 0 },
		{ "With children", NUMBER_CELL, TOTAL },
		{ 0 },
	};
	struct tc_buf result = { 0 };

	tc_putf(&result, "top-%s", measure);
	struct rows rows = read_rows(&p->results, tc_terminated(&result));

	for (size_t i = 0; i < rows.count; i++)
		rows.at[i].weight = fmax(rows.at[i].number[SELF], 0);
	rank_rows(&rows);
	if (rows.count) {
		const struct table table = table_from(&rows, rows.at);

		TC_PUT(p->out, "<details open><summary>Samples: ");
		tc_put_markup(p->out, tc_str_of(measure));
		TC_PUT(p->out, "</summary>\n");
		put_table(p, &table, columns, tc_terminated(&result));
		TC_PUT(p->out, "</details>\n");
	}
	free(rows.at);
	tc_buf_free(&result);
}

void put_functions(struct page *p)
{
	static const struct column columns[] = {
		{ "Function", NAME_CELL, NAME },
		{ "Layer", LAYER_CELL, CAT },
		{ "Self time", WEIGHT_CELL, 0 },
		{ "Share", SHARE_CELL, 0 },
		{ "Count", NUMBER_CELL, COUNT },
		{ "Mean call", NUMBER_CELL, DUR_MEAN },
		{ "p99", NUMBER_CELL, DUR_P99 },
		{ "Longest", NUMBER_CELL, DUR_MAX },
		{ 0 },
	};
	struct rows rows = read_rows(&p->results, "functions");

	rank_rows(&rows);
	if (rows.count || p->trees.count)
		put_heading(p, "functions", "Top functions");
	if (rows.count)
		put_note(p, "The mean, p99 and longest are of whole calls, children included.");
	put_tables(p, &rows, columns, "functions");
	for (size_t i = 0; i < p->trees.count; i++)
		if (strcmp(p->trees.items[i], "spans") != 0)
			put_sampled_functions(p, p->trees.items[i]);
	free(rows.at);
}

/* Calls on files are weighed whole, with their children, as their bandwidth is. */
static void weigh_whole_calls(struct page *p, struct rows *rows)
{
	for (struct row *row = rows->at; row < rows->at + rows->count; row++)
		if (kind_of(&p->results, row) == TC_SPAN)
			row->weight = fmax(row->number[DUR_SUM], 0);
	rank_rows(rows);
}

void put_files(struct page *p)
{
	static const struct column columns[] = {
		{ "Family", NAME_CELL, FILE_NAME }, { "Files", NUMBER_CELL, FILES },
		{ "Layer", LAYER_CELL, CAT },	    { "Time", WEIGHT_CELL, 0 },
		{ "Share", SHARE_CELL, 0 },	    { "Calls", NUMBER_CELL, COUNT },
		{ "Moved", NUMBER_CELL, SIZE_SUM }, { 0 },
	};
	struct rows families = read_families(p);
	if (families.count) {
		weigh_whole_calls(p, &families);
		put_heading(p, "files", "Files by family");
		put_note(p, "The time in calls that name a file. Names that differ only in their"
			    " numbers (#) are one family.");
		put_tables(p, &families, columns, "files");
	}
	free(families.at);
}

void put_io(struct page *p)
{
	static const struct column columns[] = {
		{ "Layer", LAYER_CELL, CAT },
		{ "Operation", NAME_CELL, OP },
		{ "Time", WEIGHT_CELL, 0 },
		{ "Share", SHARE_CELL, 0 },
		{ "Calls", NUMBER_CELL, COUNT },
		{ "Moved", NUMBER_CELL, SIZE_SUM },
		{ "Busy", NUMBER_CELL, BUSY_TIME },
		{ "Rate in a call", NUMBER_CELL, BANDWIDTH },
		{ "Rate while busy", NUMBER_CELL, BANDWIDTH_WALL },
		{ 0 },
	};
	struct rows rows = read_rows(&p->results, "io");

	if (rows.count) {
		weigh_whole_calls(p, &rows);
		put_heading(p, "io", "I/O");
		put_note(
			p,
			"A layer is busy while any process is in such a call, so the last column is"
			" what the job as a whole got.");
		put_tables(p, &rows, columns, "io");
	}
	free(rows.at);
}

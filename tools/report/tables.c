/* The sections that are tables of the heaviest rows: layers, functions, files and I/O. */
#include "table.h"

/* A table for each basis. Events take no time, so theirs is folded away unless it is alone. */
static void put_tables(struct page *p, struct tc_rows rows, const struct column *columns)
{
	const struct tc_rows bases = tc_group_by(rows, basis_of);

	TC_FOR_EACH (basis, bases) {
		const bool has_caption = bases.count > 1 || !is_of_kind(basis, NULL);

		if (has_caption)
			tc_putf(p->out, "<details%s><summary>%s</summary>\n",
				bases.count == 1 || !is_of_kind(basis, "event") ? " open" : "",
				escaped_name(basis->name));
		put_top_rows(p, basis->members, columns);
		if (has_caption)
			TC_PUT(p->out, "</details>\n");
	}
}

void put_layers(struct page *p)
{
	static const struct column columns[] = {
		{ "Layer", layer_cell, "cat", "layer" },
		{ "Self time", time_cell, NULL, NULL },
		{ "Share", share_cell, NULL, "share" },
		{ "Count", number_cell, "count", NULL },
		{ 0 },
	};
	const struct tc_rows rows = tc_result(&p->job, TC_LAYERS);

	/* Profiles alone have no layers, and the summary has their totals. */
	if (tc_having(rows, "kind", "sample").count == rows.count)
		return;
	put_heading(p, "layers", "Time by layer");
	put_note(p, "Self time leaves out the calls within a span, so nothing counts twice.");
	put_tables(p, rows, columns);
}

static void put_top_frames(struct page *p, const char *measure)
{
	static const struct column columns[] = {
		{ "Function", name_cell, "name", "name" },
		{ "Self", time_cell, NULL, NULL },
		{ "Share", share_cell, NULL, "share" },
		{ "With children", number_cell, "total", NULL },
		{ 0 },
	};
	const struct tc_rows rows = tc_top_frames(&p->job, measure);

	if (!rows.count)
		return;
	tc_putf(p->out, "<details open><summary>%s</summary>\n",
		tc_is(measure, TC_TRACKS) ? "Slices on named tracks" :
					    tc_phrase("Samples: %s", escaped(measure)));
	put_top_rows(p, rows, columns);
	TC_PUT(p->out, "</details>\n");
}

void put_functions(struct page *p)
{
	static const struct column columns[] = {
		{ "Function", name_cell, "name", "name" },
		{ "Layer", layer_cell, "cat", "layer" },
		{ "Self time", time_cell, NULL, NULL },
		{ "Share", share_cell, NULL, "share" },
		{ "Count", number_cell, "count", NULL },
		{ "Mean call", number_cell, "dur_mean", NULL },
		{ "p99", number_cell, "dur_p99", NULL },
		{ "Longest", number_cell, "dur_max", NULL },
		{ 0 },
	};
	const struct tc_rows rows = tc_result(&p->job, TC_FUNCTIONS);

	if (rows.count || p->measures.count)
		put_heading(p, "functions", "Top functions");
	if (rows.count)
		put_note(p, "The mean, p99 and longest are of whole calls, children included.");
	put_tables(p, rows, columns);
	for (size_t i = 0; i < p->measures.count; i++)
		if (!tc_is(p->measures.items[i], TC_SPANS))
			put_top_frames(p, p->measures.items[i]);
}

/* Calls on files count with their whole duration, children included, as in their bandwidth. */
void put_files(struct page *p)
{
	static const struct column columns[] = {
		{ "Family", name_cell, "file", "name" },    { "Files", members_cell, NULL, NULL },
		{ "Layer", layer_cell, "cat", "layer" },    { "Time", time_cell, NULL, NULL },
		{ "Share", share_cell, NULL, "share" },	    { "Calls", number_cell, "count", NULL },
		{ "Moved", number_cell, "size_sum", NULL }, { 0 },
	};
	struct tc_index index = { 0 };
	struct tc_rows families = { 0 };

	TC_FOR_EACH (row, tc_result(&p->job, TC_FILES))
		tc_file(&index, tc_family_in(row, "file"),
			tc_phrase("%s %s", basis_of(row), tc_as_name(tc_text(row, "cat"))), row);
	TC_FOR_EACH (family, index.sums)
		tc_add_copy(&families, *family)->time = tc_total(family->members, "dur_sum");
	if (!families.count)
		return;
	put_heading(p, "files", "Files by family");
	put_note(p, "The time in calls that name a file. Names that differ only in their"
		    " numbers (#) are one family.");
	put_tables(p, families, columns);
}

void put_io(struct page *p)
{
	static const struct column columns[] = {
		{ "Layer", layer_cell, "cat", "layer" },
		{ "Operation", name_cell, "op", "name" },
		{ "Time", time_cell, NULL, NULL },
		{ "Share", share_cell, NULL, "share" },
		{ "Calls", number_cell, "count", NULL },
		{ "Moved", number_cell, "size_sum", NULL },
		{ "Busy", number_cell, "busy_time", NULL },
		{ "Rate in a call", number_cell, "bandwidth", NULL },
		{ "Rate while busy", number_cell, "bandwidth_wall", NULL },
		{ 0 },
	};

	if (!tc_result(&p->job, TC_IO).count)
		return;
	put_heading(p, "io", "I/O");
	put_note(p, "A layer is busy while any process is in such a call, so the rate while busy is"
		    " what the job as a whole got.");
	put_tables(p, tc_weighed_by(tc_result(&p->job, TC_IO), "dur_sum"), columns);
}

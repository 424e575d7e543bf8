/* How files are accessed: in what sizes, and by one process or several. Reads and writes apart. */
#include "chart.h"
#include "table.h"

#define KIB 1024.0
#define MIB (1024 * KIB)

enum { SHARED, PER_PROCESS, SHARINGS };

static const char *const sharings[SHARINGS] = { "shared", "per process" };

static const struct direction {
	const char *op, *heading;
} directions[] = { { "read", "Reads" }, { "write", "Writes" } };

/* Darshan's bins, at the nearest powers of two, since that is how evidence counts sizes. */
static const struct bin {
	double from;
	const char *name;
} bins[] = {
	{ 1, "under 128 B" },
	{ 128, "128 B–1 KiB" },
	{ KIB, "1–8 KiB" },
	{ 8 * KIB, "8–128 KiB" },
	{ 128 * KIB, "128 KiB–1 MiB" },
	{ MIB, "1–4 MiB" },
	{ 4 * MIB, "4–8 MiB" },
	{ 8 * MIB, "8–128 MiB" },
	{ 128 * MIB, "128 MiB–1 GiB" },
	{ 1024 * MIB, "1 GiB or more" },
};

static bool has_size(const struct tc_row *calls)
{
	return tc_number(calls, "size") > 0;
}

static struct tc_rows transfers_of(struct page *p, const struct direction *direction)
{
	return tc_pick(tc_having(tc_evidence(&p->job, "io"), "op", direction->op), has_size);
}

static const char *bin_of(const struct tc_row *calls)
{
	size_t bin = TC_COUNT(bins) - 1;

	while (bin && tc_number(calls, "size") < bins[bin].from)
		bin--;
	return tc_keep(tc_str_of(bins[bin].name));
}

static const char *moved_cell(struct cell c)
{
	return tc_as_size(tc_total(c.row->members, "bytes"));
}

static void put_sizes(struct page *p, struct tc_rows transfers, const char *op,
		      struct tc_rows palette)
{
	static const struct column columns[] = {
		{ "Size", own_name_cell, NULL, "layer" },
		{ "Calls", number_cell, "count", NULL },
		{ "Moved", moved_cell, NULL, NULL },
		{ "Time", time_cell, NULL, NULL },
		{ 0 },
	};
	const struct tc_rows sums = tc_group_by(transfers, bin_of);
	const struct chart chart = { .names = { op },
				     .palette = palette,
				     .strips = tc_lasting(TC_COUNT(bins), sizeof(struct strip)),
				     .count = TC_COUNT(bins),
				     .measure = AS(COUNT),
				     .noun = "call" };
	struct tc_rows ordered = { 0 };

	for (size_t i = 0; i < chart.count; i++) {
		const struct tc_row *const sum = tc_named(sums, tc_keep(tc_str_of(bins[i].name)));

		chart.strips[i] =
			(struct strip){ bins[i].name, (double)(i + 1) / (double)chart.count,
					.values = { sum ? sum->count : 0 } };
		if (sum)
			TC_APPEND(&ordered, sum);
	}
	put_chart(p, &chart);
	put_table(p, ordered, columns, 0);
}

/* Only a family's first files have rows of kind file-users. They stand for the rest. */
static double shared_fraction(struct tc_rows files)
{
	const double all = tc_total(files, "bytes");

	return (all - tc_total(tc_having(files, "several", NULL), "bytes")) / all;
}

static const char *sharing_cell(struct cell c)
{
	const struct tc_rows palette = palette_of(sharings, SHARINGS);
	const char *const sharing = tc_text(c.row, c.field);

	return sharing ? with_key(palette, sharing) : "some of each";
}

/* With # only for the numbers that differ among its files. */
static const char *family_name(struct page *p, const struct tc_row *family)
{
	const struct tc_rows known =
		tc_having(tc_evidence(&p->job, "file-family"), "file", family->name);

	return known.count ? tc_text(known.at[0], "example") : family->name;
}

static void put_sharing(struct page *p, struct tc_rows transfers, const char *op)
{
	static const struct column columns[] = {
		{ "Family", own_name_cell, NULL, "name" },
		{ "Files", sharing_cell, "sharing", "layer" },
		{ "Moved", moved_cell, NULL, NULL },
		{ "Time", time_cell, NULL, NULL },
		{ 0 },
	};
	const struct tc_rows palette = palette_of(sharings, SHARINGS);
	struct tc_rows families = { 0 }, shown = { 0 }, segments = { 0 };
	struct tc_index users = { 0 };
	double bytes[SHARINGS] = { 0 };

	TC_FOR_EACH (file, tc_having(tc_evidence(&p->job, "file-users"), "op", op))
		tc_file(&users, tc_text(file, "file"), NULL, file);
	TC_FOR_EACH (family, tc_group(transfers, "file")) {
		const struct tc_rows files = tc_find(&users, family->name, NULL)->members;

		if (tc_total(files, "bytes") <= 0)
			continue;
		const double shared = shared_fraction(files);

		bytes[SHARED] += shared * tc_total(family->members, "bytes");
		bytes[PER_PROCESS] += (1 - shared) * tc_total(family->members, "bytes");
		tc_add_copy(&families, tc_with_text(*family, "sharing",
						    shared >= 1 ? sharings[SHARED] :
						    shared <= 0 ? sharings[PER_PROCESS] :
								  NULL));
	}
	if (!families.count)
		return;
	/* Like a sample's, the weight of a segment is in its own unit. */
	for (size_t i = 0; i < SHARINGS; i++)
		tc_add_copy(&segments,
			    tc_with_text(
				    tc_with_text((struct tc_row){ sharings[i], .weight = bytes[i] },
						 "kind", "sample"),
				    "unit", "bytes"));
	const double total = tc_sum(segments).weight;

	put_note(p, tc_phrase("The %s in named files, by how many processes %s each file.",
			      tc_as_size(total), op));
	tc_putf(p->out, "%s%s", stacked_bar(segments, total, palette),
		legend(segments, total, palette));
	TC_FOR_EACH (family, tc_first(tc_ranked(families), SHOWN))
		tc_add_copy(&shown, *family)->name = family_name(p, family);
	put_table(p, shown, columns, 0);
	if (families.count > SHOWN)
		put_note(p, tc_phrase("Not shown: %s more.",
				      tc_as_count((double)(families.count - SHOWN))));
}

static void put_introduction(struct page *p)
{
	put_heading(p, "access", "Sizes and sharing");
	put_note(
		p,
		"A call that hands its work to a lower layer counts once, at the size that it has there. Times are summed over threads.");
	if (tc_evidence(&p->job, "counted-run").count)
		put_note(
			p,
			"Darshan counts calls in ranges of sizes, and times them all together. Their sizes within a range, and each range's time, are estimates. A file is shared if several ranks moved its bytes, in either direction.");
	if (tc_evidence(&p->job, "aggregated-io").count)
		put_note(p, "Calls that the traces give only as totals count at their mean size.");
}

void put_access(struct page *p)
{
	bool has_heading = false;

	for (size_t i = 0; i < TC_COUNT(directions); i++) {
		const struct direction *const direction = &directions[i];
		const struct tc_rows transfers = transfers_of(p, direction);

		if (!transfers.count)
			continue;
		if (!has_heading)
			put_introduction(p);
		has_heading = true;
		tc_putf(p->out, "<details open><summary>%s</summary>\n", direction->heading);
		put_sizes(p, transfers, direction->op, palette_of(&direction->op, 1));
		put_sharing(p, transfers, direction->op);
		TC_PUT(p->out, "</details>\n");
	}
}

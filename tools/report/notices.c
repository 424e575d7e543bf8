/* What the reader must see first: warnings, and the findings of tc-diagnose. */
#include "family.h"
#include "page.h"

#include <math.h>
#include <stdlib.h>

#define MOST_OPEN_WARNINGS 3 /* more are folded away, so that the findings stay in sight */
#define MOST_OPEN_FINDINGS 5

/* Keeps the first of each set of warnings that differ only in their numbers; its weight counts
 * them. */
static size_t fold_warnings(struct page *p, struct rows *warnings)
{
	struct tc_intern families = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < warnings->count; i++) {
		p->scratch.size = 0;
		tc_put_family(&p->scratch, text_of(&p->results, warnings->at[i].text[MESSAGE]));
		const uint32_t family = tc_intern(&families, tc_content(&p->scratch));

		if (family == kept)
			warnings->at[kept++] = warnings->at[i];
		warnings->at[family].weight++;
	}
	tc_intern_free(&families);
	return kept;
}

static void put_warning(struct page *p, const struct row *warning)
{
	TC_PUT(p->out, "<li>");
	if (warning->text[SOURCE]) {
		put_name(p, warning->text[SOURCE]);
		TC_PUT(p->out, ": ");
	}
	put_text(p, warning->text[MESSAGE]);
	if (warning->weight > 1) {
		TC_PUT(p->out, " <b>(and ");
		put_number(p, warning->weight - 1, AS(COUNT));
		TC_PUT(p->out, " more like it)</b>");
	}
	TC_PUT(p->out, "</li>\n");
}

void put_warnings(struct page *p)
{
	struct rows warnings = read_rows(&p->results, "warnings");
	const size_t kinds = fold_warnings(p, &warnings);

	if (kinds) {
		tc_putf(p->out, "<details class=\"warnings\"%s><summary>",
			kinds <= MOST_OPEN_WARNINGS ? " open" : "");
		put_counted(p->out, (double)warnings.count, "warning", "warnings");
		TC_PUT(p->out, "</summary><ul>\n");
		for (size_t i = 0; i < TC_MIN(kinds, SHOWN); i++)
			put_warning(p, &warnings.at[i]);
		if (kinds > SHOWN)
			TC_PUT(p->out, "<li>The rest are in warnings.ndjson.</li>\n");
		TC_PUT(p->out, "</ul></details>\n");
	}
	free(warnings.at);
}

static void put_finding(struct page *p, const struct row *finding)
{
	TC_PUT(p->out, "<div class=\"finding\"><div><b>");
	put_number(p, finding->number[SHARE], AS(FRACTION));
	TC_PUT(p->out, "</b>");
	put_text(p, finding->text[RULE]);
	if (!isnan(finding->number[COST])) {
		TC_PUT(p->out, "<small>");
		put_number(p, finding->number[COST], AS_TIME);
		TC_PUT(p->out, " at stake</small>");
	}
	TC_PUT(p->out, "</div>\n<div><p>");
	put_text(p, finding->text[MESSAGE]);
	TC_PUT(p->out, "</p>\n");
	if (finding->text[ADVICE]) {
		TC_PUT(p->out, "<p><b>What to try.</b> ");
		put_text(p, finding->text[ADVICE]);
		TC_PUT(p->out, "</p>\n");
	}
	if (finding->text[COMMAND]) {
		TC_PUT(p->out,
		       "<details><summary>A command that shows the evidence</summary><pre>");
		put_text(p, finding->text[COMMAND]);
		TC_PUT(p->out, "</pre></details>");
	}
	TC_PUT(p->out, "</div></div>\n");
}

static bool is_of_kind(const struct page *p, const struct row *row, const char *kind)
{
	return tc_equal(text_of(&p->results, row->text[KIND]), tc_str_of(kind));
}

/* "Not checked: metadata, small-io (there is no I/O); jank (there are no frames)." */
static void put_unchecked(struct page *p, const struct row *row, const struct row *end)
{
	const char *separator = "<p class=\"note\">Not checked: ";

	for (; row < end; row++) {
		if (!is_of_kind(p, row, "unchecked"))
			continue;
		tc_put(p->out, tc_str_of(separator));
		put_text(p, row->text[RULE]);
		separator = ", ";
		if (row + 1 < end && row[1].text[MESSAGE] == row->text[MESSAGE])
			continue;
		TC_PUT(p->out, " (");
		put_text(p, row->text[MESSAGE]);
		TC_PUT(p->out, ")");
		separator = "; ";
	}
	if (*separator != '<')
		TC_PUT(p->out, ".</p>\n");
}

void put_findings(struct page *p)
{
	if (!has_result(&p->results, "findings"))
		return;
	struct rows rows = read_rows(&p->results, "findings");
	size_t count = 0;

	TC_PUT(p->out, "<h2 id=\"findings\">Findings</h2>\n");
	for (size_t i = 0; i < rows.count; i++) {
		if (!is_of_kind(p, &rows.at[i], "finding"))
			continue;
		if (count++ == MOST_OPEN_FINDINGS)
			TC_PUT(p->out, "<details><summary>Smaller findings</summary>\n");
		put_finding(p, &rows.at[i]);
	}
	if (count > MOST_OPEN_FINDINGS)
		TC_PUT(p->out, "</details>\n");
	if (!count)
		TC_PUT(p->out, "<p>No findings.</p>\n");
	put_unchecked(p, rows.at, rows.at + rows.count);
	free(rows.at);
}

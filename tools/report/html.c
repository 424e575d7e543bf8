/* Helpers that write the page's markup, and the summary's text. */
#include "flamegraph/lib/markup.h"
#include "page.h"

#define LABEL_WIDTH 13
#define RANKED 5
/* Should a name ever slip through as markup, the browser still fetches nothing. */
#define POLICY "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

extern const char report_page_css[], report_page_js[];

bool is_of_kind(const struct tc_row *row, const char *kind)
{
	return kind ? tc_is(tc_text(row, "kind"), kind) : !tc_json(row, "kind").size;
}

const char *basis_of(const struct tc_row *row)
{
	const char *const kind = tc_text(row, "kind"), *const event = tc_text(row, "event");

	if (tc_is(kind, "sample"))
		return tc_phrase("Samples%s%s, in %s", event ? " of " : "", event ? event : "",
				 tc_as_name(tc_text(row, "unit")));
	return !kind			? "Spans" :
	       tc_is(kind, "async")	? "Intervals outside the call stack" :
	       tc_is(kind, "aggregate") ? "Aggregated calls" :
	       tc_is(kind, "event")	? "Events, which take no time" :
					  kind;
}

struct tc_measure measure_of(const struct tc_row *row)
{
	const char *const unit = tc_text(row, "unit");

	if (is_of_kind(row, "event"))
		return AS(COUNT);
	if (is_of_kind(row, "sample") || tc_json(row, "self").size)
		return tc_measure_of(TC_HOLDS_UNIT, tc_str_of(unit ? unit : ""), TC_STR(""));
	return AS(TIME);
}

const char *as_measured(double number, struct tc_measure measure)
{
	struct tc_buf buf = { 0 };

	tc_put_measured(&buf, number, measure);
	return tc_keep_buf(&buf);
}

const char *weight_with_unit(const struct tc_row *row, double weight)
{
	const struct tc_measure measure = measure_of(row);
	const char *const number = as_measured(weight, measure);

	if (measure.ns || measure.quantity == TC_HOLDS_BYTES)
		return number;
	return is_of_kind(row, "event") ?
		       tc_counted(weight, "event") :
		       tc_phrase("%s %s", number, tc_as_name(tc_text(row, "unit")));
}

struct whole whole_of(const struct page *p, struct tc_rows rows)
{
	struct whole whole = { .name = "table's total" };

	if (rows.count && is_of_kind(rows.at[0], NULL) && !tc_json(rows.at[0], "self").size &&
	    p->job.wall > 0)
		return (struct whole){ p->job.wall, p->job.wall_name };
	/* As in the flame graph, a negative weight takes nothing from the others' whole. */
	TC_FOR_EACH (row, rows)
		whole.weight += TC_MAX(row->weight, 0);
	return whole;
}

static const char *made_safe(void (*put)(struct tc_buf *, struct tc_str), const char *text)
{
	struct tc_buf buf = { 0 };

	put(&buf, tc_str_of(text ? text : ""));
	return tc_keep_buf(&buf);
}

const char *escaped(const char *text)
{
	return made_safe(tc_put_markup, text);
}

const char *escaped_name(const char *name)
{
	return escaped(tc_as_name(name));
}

void put_figure(struct page *p, const char *label, const char *value, const char *detail)
{
	if (p->is_text)
		tc_putf(&p->figures, "%-*s%s\n", LABEL_WIDTH, label,
			made_safe(tc_put_printable,
				  tc_phrase("%s%s%s", value, *detail ? " " : "", detail)));
	else
		tc_putf(&p->figures, "<div><dt>%s</dt><dd><b>%s</b><small>%s</small></dd></div>\n",
			escaped(label), escaped(value), escaped(detail));
}

void put_ranking(struct page *p, const char *heading, struct tc_rows rows, double total,
		 struct tc_measure measure, const char *note)
{
	void (*const put)(struct tc_buf *, struct tc_str) =
		p->is_text ? tc_put_printable : tc_put_markup;
	struct tc_buf *const out = &p->rankings;

	if (tc_longest(rows)->weight <= 0)
		return;
	tc_putf(out, p->is_text ? "\n%s:\n" : "<div><h3>%s</h3><table>\n", made_safe(put, heading));
	TC_FOR_EACH (row, tc_first(tc_ranked(rows), RANKED))
		if (row->weight > 0)
			tc_putf(out,
				p->is_text ?
					"%11s %6s  %s\n" :
					"<tr><td>%s</td><td>%s</td><td class=\"name\">%s</td></tr>\n",
				as_measured(row->weight, measure),
				made_safe(put, total > 0 ? tc_as_percent(row->weight / total) : ""),
				made_safe(put, tc_as_name(row->name)));
	if (!p->is_text)
		tc_putf(out, "</table><p class=\"note\">%s</p></div>\n", note ? note : "");
	else if (note)
		tc_putf(out, "%s\n", note);
}

void put_heading(struct page *p, const char *id, const char *heading)
{
	tc_putf(p->out, "<h2 id=\"%s\">%s</h2>\n", id, heading);
	tc_putf(&p->links, "<a href=\"#%s\">%s</a> ", id, heading);
}

void put_note(struct page *p, const char *note)
{
	tc_putf(p->out, "<p class=\"note\">%s</p>\n", note);
}

void put_page_start(struct tc_buf *out, const char *title)
{
	tc_putf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
		"<meta name=\"viewport\" content=\"width=device-width\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
		title, report_page_css, title);
}

void put_page_end(struct tc_buf *out)
{
	tc_putf(out, "<script>\n%s</script>\n</body>\n</html>\n", report_page_js);
}

/* Helpers that write the page's markup, and the summary's text. */
#include "flamegraph/lib/markup.h"
#include "page.h"

#include <math.h>

#define LABEL_WIDTH 13
#define RANKED 5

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

size_t colour_among(struct tc_rows names, const char *name)
{
	for (size_t i = 0; i < TC_MIN(names.count, COLOURS); i++)
		if (tc_as_name(names.at[i]->name) == tc_as_name(name))
			return i;
	return COLOURS;
}

const char *with_key(size_t colour, const char *name)
{
	return tc_phrase("<i class=\"key c%zu\"></i>%s", colour, escaped_name(name));
}

const char *stacked_bar(struct tc_rows segments, double total, struct tc_rows names)
{
	struct tc_buf bar = { 0 };

	TC_FOR_EACH (segment, segments)
		if (segment->weight > 0 && total > 0)
			tc_putf(&bar,
				"<b class=\"c%zu\" style=\"width:%.1f%%\" title=\"%s: %s\"></b>",
				colour_among(names, segment->name),
				100 * fmin(segment->weight / total, 1), escaped_name(segment->name),
				as_measured(segment->weight, measure_of(segment)));
	return tc_phrase("<span class=\"bar\">%s</span>", tc_keep_buf(&bar));
}

const char *legend(struct tc_rows names)
{
	struct tc_buf keys = { 0 };

	for (size_t i = 0; i < names.count; i++)
		if (names.at[i]->weight > 0)
			tc_putf(&keys, "<span>%s</span> ",
				with_key(TC_MIN(i, COLOURS), names.at[i]->name));
	return tc_phrase("<p class=\"legend\">%s</p>\n", tc_keep_buf(&keys));
}

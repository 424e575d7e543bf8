/* Names, numbers, headings and colours. */
#include "page.h"

#include <math.h>

/* The bytes that a long name keeps at each end. */
#define NAME_END 80

void put_text(struct page *p, uint32_t text)
{
	tc_put_markup(p->out, text_of(&p->results, text));
}

/* A character has at most three bytes after its first. */
static const char *start_of_character(const char *at)
{
	for (int i = 0; i < 3 && (*at & 0xc0) == 0x80; i++)
		at--;
	return at;
}

void put_shortened(struct tc_buf *buf, struct tc_str name)
{
	const char *const end = name.at + name.size;

	if (name.size <= 2 * NAME_END + 10) {
		tc_put(buf, name);
		return;
	}
	tc_put(buf, tc_between(name.at, start_of_character(name.at + NAME_END)));
	TC_PUT(buf, "…");
	tc_put(buf, tc_between(start_of_character(end - NAME_END), end));
}

void put_name(struct page *p, uint32_t text)
{
	p->scratch.size = 0;
	put_shortened(&p->scratch, text ? text_of(&p->results, text) : TC_STR("(none)"));
	tc_put_markup(p->out, tc_content(&p->scratch));
}

void put_number(struct page *p, double number, struct tc_measure measure)
{
	if (isnan(number))
		return;
	p->scratch.size = 0;
	tc_put_measured(&p->scratch, number, measure);
	tc_put_markup(p->out, tc_content(&p->scratch)); /* it may be "<0.1%" */
}

void put_counted(struct tc_buf *buf, double count, const char *one, const char *many)
{
	tc_put_measured(buf, count, AS(COUNT));
	tc_putf(buf, " %s", count == 1 ? one : many);
}

void put_basis(struct page *p, const struct row *row)
{
	switch (kind_of(&p->results, row)) {
	case TC_SPAN:
		TC_PUT(p->out, "Spans");
		break;
	case TC_ASYNC:
		TC_PUT(p->out, "Intervals outside the call stack");
		break;
	case TC_AGGREGATE:
		TC_PUT(p->out, "Aggregated calls");
		break;
	case TC_EVENT:
		TC_PUT(p->out, "Events, which take no time");
		break;
	case TC_SAMPLE:
		TC_PUT(p->out, "Samples");
		if (row->text[EVENT]) {
			TC_PUT(p->out, " of ");
			put_name(p, row->text[EVENT]);
		}
		TC_PUT(p->out, ", in ");
		put_name(p, row->text[UNIT]);
		break;
	default:
		put_name(p, row->text[KIND]);
	}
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

size_t colour_of(const struct page *p, uint32_t layer)
{
	for (size_t i = 0; i < p->colour_count; i++)
		if (p->coloured[i] == layer)
			return i;
	return COLOURS;
}

void choose_colours(struct page *p)
{
	for (size_t i = 0; i < p->layers.count && p->colour_count < COLOURS; i++) {
		const struct row *const layer = &p->layers.at[i];

		if (kind_of(&p->results, layer) != TC_EVENT &&
		    colour_of(p, layer->text[CAT]) == COLOURS)
			p->coloured[p->colour_count++] = layer->text[CAT];
	}
}

void put_layer(struct page *p, uint32_t layer)
{
	tc_putf(p->out, "<i class=\"key c%zu\"></i>", colour_of(p, layer));
	put_name(p, layer);
}

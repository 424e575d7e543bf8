#include "write.h"

#include <math.h>

#define WIDTH 80
#define INDENT "   "

static const char *message_of(const struct finding *finding)
{
	return keep(tc_trim(tc_str_of(format("%s %s", finding->headline, finding->detail))));
}

/* "iowait (the traces have no scheduler events); small-io, random-io (...)" */
static const char *all_notes(const struct diagnosis *d)
{
	const char *text = "";

	for (size_t i = 0; i < d->note_count; i++) {
		const char *const why = d->notes[i].message, *rules = NULL;
		size_t first = 0;

		while (!is(d->notes[first].message, why))
			first++;
		for (size_t j = i; first == i && j < d->note_count; j++)
			if (is(d->notes[j].message, why))
				rules = rules ? format("%s, %s", rules, d->notes[j].rule) :
						d->notes[j].rule;
		if (rules)
			text = format("%s%s%s (%s)", text, *text ? "; " : "", rules, why);
	}
	return text;
}

static void put_member(struct tc_buf *out, const char *field, const char *text)
{
	tc_putf(out, ",\"%s\":", field);
	tc_put_string(out, tc_str_of(text));
}

void write_records(struct tc_tool *t, const struct diagnosis *d, bool with_notes)
{
	for (size_t i = 0; i < d->finding_count; i++) {
		const struct finding *const finding = &d->findings[i];
		struct tc_buf *const out = tc_begin(t);

		put_member(out, "kind", "finding");
		put_member(out, "rule", finding->rule);
		TC_PUT(out, ",\"cost\":");
		tc_put_wide(out, (tc_wide)fmin(round(finding->cost), 1e37), 3);
		TC_PUT(out, ",\"share\":");
		tc_put_double(out, finding->share);
		tc_put(out, tc_content(&finding->fields));
		put_member(out, "message", message_of(finding));
		put_member(out, "advice", finding->advice);
		put_member(out, "command", finding->command);
		tc_end(t);
	}
	for (size_t i = 0; with_notes && i < d->note_count; i++) {
		struct tc_buf *const out = tc_begin(t);

		put_member(out, "kind", "unchecked");
		put_member(out, "rule", d->notes[i].rule);
		put_member(out, "message", d->notes[i].message);
		tc_end(t);
	}
	if (!with_notes && d->note_count)
		tc_warn(t, "not checked: %s", all_notes(d));
}

/* Breaks lines at blanks. The first starts with `first`, and the others with INDENT. */
static void put_paragraph(struct tc_buf *out, const char *first, const char *text)
{
	size_t column = strlen(first);

	tc_put(out, tc_str_of(first));
	for (bool is_first = true; *text; is_first = false) {
		const struct tc_str word = { text, strcspn(text, " ") };

		if (!is_first && column + 1 + word.size > WIDTH) {
			TC_PUT(out, "\n" INDENT);
			column = strlen(INDENT);
		} else if (!is_first) {
			tc_put_char(out, ' ');
			column++;
		}
		tc_put_printable(out, word);
		column += word.size;
		text += word.size + (text[word.size] == ' ');
	}
	tc_put_char(out, '\n');
}

void write_text(struct tc_tool *t, const struct diagnosis *d)
{
	struct tc_buf *const out = &t->out.buf;

	if (!d->finding_count)
		TC_PUT(out, "No findings.\n");
	for (size_t i = 0; i < d->finding_count; i++) {
		const struct finding *const finding = &d->findings[i];

		tc_putf(out, "%s%zu. %s: %s at stake, %s of %s traced time\n", i ? "\n" : "", i + 1,
			finding->rule, as_time(finding->cost), as_percent(finding->share),
			finding->is_of_all ? "the" : "its processes'");
		put_paragraph(out, INDENT, message_of(finding));
		put_paragraph(out, INDENT "Try: ", finding->advice);
		TC_PUT(out, INDENT "See: ");
		tc_put_printable(out, tc_str_of(finding->command));
		tc_put_char(out, '\n');
	}
	if (d->note_count)
		put_paragraph(out, d->finding_count ? "\nNot checked: " : "Not checked: ",
			      format("%s.", all_notes(d)));
}

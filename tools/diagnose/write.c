/* The findings, and the notes of what was not checked. */
#include "rule.h"

#include <math.h>

#define WIDTH 80
#define INDENT "   "

/* "iowait (no wait is marked as I/O); small-io, random-io (...)", or "" if there is nothing. */
static const char *unchecked_rules(const struct diagnosis *d)
{
	const char *text = "", *separator = "";

	for (const struct note *note = d->notes; note->rule; note++) {
		const bool shares_reason = note->applies && tc_is(note[1].message, note->message);

		if (!note->applies)
			continue;
		text = tc_phrase(shares_reason ? "%s%s%s" : "%s%s%s (%s)", text, separator,
				 note->rule, note->message);
		separator = shares_reason ? ", " : "; ";
	}
	return text;
}

static void put_time(struct tc_buf *out, const char *field, double us)
{
	tc_putf(out, ",\"%s\":", field);
	tc_put_wide(out, (tc_wide)fmin(round(us * 1000), 1e37), 3);
}

static void put_gain(struct tc_buf *out, const struct finding *finding)
{
	if (finding->run <= 0)
		return;
	put_time(out, "gain", finding->gain);
	TC_PUT(out, ",\"gain_share\":");
	tc_put_double(out, gain_share(finding));
}

static void write_verdict(struct tc_tool *t, const struct finding *verdict)
{
	struct tc_buf *const out = tc_begin(t);

	tc_put_text(out, "kind", "verdict");
	tc_put_text(out, "rule", verdict->rule ? verdict->rule->name : NULL);
	put_gain(out, verdict);
	tc_put(out, tc_str_of(verdict->fields));
	tc_put_text(out, "message", verdict->headline);
	tc_put_text(out, "advice", verdict->advice);
	tc_put_text(out, "command", verdict->command);
	tc_end(t);
}

/* The notes are records too if `with_notes`; otherwise those that apply go to stderr. */
void write_records(struct tc_tool *t, const struct diagnosis *d, bool with_notes)
{
	TC_FOR_EACH (finding, d->findings) {
		struct tc_buf *const out = tc_begin(t);

		tc_put_text(out, "kind", "finding");
		tc_put_text(out, "rule", finding->rule->name);
		put_gain(out, finding);
		put_time(out, "cost", finding->cost);
		TC_PUT(out, ",\"share\":");
		tc_put_double(out, finding->share);
		tc_put_text(out, "share_of", finding->clock.name);
		tc_put(out, tc_str_of(finding->fields));
		tc_put_text(out, "message", tc_phrase("%s%s", finding->headline, finding->details));
		tc_put_text(out, "advice", finding->advice);
		tc_put_text(out, "command", finding->command);
		tc_end(t);
	}
	if (with_notes)
		write_verdict(t, &d->verdict);
	for (const struct note *note = d->notes; with_notes && note->rule; note++) {
		if (!note->message)
			continue;
		struct tc_buf *const out = tc_begin(t);

		tc_put_text(out, "kind", "unchecked");
		tc_put_text(out, "rule", note->rule);
		tc_put_text(out, "message", note->message);
		tc_putf(out, ",\"applies\":%s", note->applies ? "true" : "false");
		tc_end(t);
	}
	if (!with_notes && *unchecked_rules(d))
		tc_warn(t, "not checked: %s", unchecked_rules(d));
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

void write_text(struct tc_buf *out, const struct diagnosis *d)
{
	const char *checked = NULL;

	for (const struct note *note = d->notes; note->rule; note++)
		if (!note->message)
			checked = checked ? tc_phrase("%s, %s", checked, note->rule) : note->rule;
	if (!d->findings.count)
		put_paragraph(out, "No findings. ",
			      checked ? tc_phrase("Nothing stood out among what was checked: %s.",
						  checked) :
					"No rule could be checked on these traces.");
	for (size_t i = 0; i < d->findings.count; i++) {
		const struct finding *const finding = d->findings.at[i];

		tc_putf(out, "%s%zu. %s: %s at stake, %s of %s\n", i ? "\n" : "", i + 1,
			finding->rule->name, tc_as_time(finding->cost),
			tc_as_percent(finding->share), finding->clock.name);
		put_paragraph(out, INDENT, tc_phrase("%s%s", finding->headline, finding->details));
		put_paragraph(out, INDENT "Try: ", finding->advice);
		if (!finding->command)
			continue;
		TC_PUT(out, INDENT "See: ");
		tc_put_printable(out, tc_str_of(finding->command));
		tc_put_char(out, '\n');
	}
	if (*unchecked_rules(d))
		put_paragraph(out, d->findings.count ? "\nNot checked: " : "Not checked: ",
			      tc_phrase("%s.", unchecked_rules(d)));
}

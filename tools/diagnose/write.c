/* The verdict, the path, the findings, and the notes of what was not checked. */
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

/* One record for each state, command, name and rank. */
void write_path(struct tc_buf *out, struct tc_job *job)
{
	static const char *const keys[] = { "state", "command", "name", "rank" };
	struct tc_index sums = { 0 };

	TC_FOR_EACH (row, tc_path(job)) {
		struct tc_buf key = { 0 };

		for (size_t i = 0; i < TC_COUNT(keys); i++) {
			const struct tc_str value = tc_json(row, keys[i]);

			tc_putf(&key, "%c\"%s\":", i ? ',' : '{', keys[i]);
			tc_put(&key, value.size ? value : TC_STR("null"));
		}
		if (tc_is(tc_text(row, "cat"), "tracer"))
			tc_put_text(&key, "cat", "tracer");
		tc_file(&sums, tc_keep_buf(&key), NULL, row);
	}
	TC_FOR_EACH (sum, tc_ranked(sums.sums)) {
		tc_putf(out, "%s,\"count\":%.0f", sum->name, sum->count);
		put_time(out, "dur_sum", sum->time);
		TC_PUT(out, "}\n");
	}
}

/* "6.00 s, 11.0% of the run". */
static const char *gain_text(const struct finding *finding)
{
	return tc_phrase("%s, %s of the run", tc_as_time(finding->gain),
			 tc_as_percent(gain_share(finding)));
}

static void put_command(struct tc_buf *out, const char *command)
{
	if (!command)
		return;
	TC_PUT(out, INDENT "See: ");
	tc_put_printable(out, tc_str_of(command));
	tc_put_char(out, '\n');
}

static void put_verdict(struct tc_buf *out, const struct diagnosis *d)
{
	const struct finding *const verdict = &d->verdict;

	put_paragraph(out, "Verdict: ", verdict->headline);
	put_paragraph(out, INDENT "Try: ", verdict->advice);
	if (verdict->gain > 0)
		tc_putf(out, INDENT "That %s %s.\n", d->chosen ? "would save" : "could save up to",
			gain_text(verdict));
	if (!d->chosen)
		put_command(out, verdict->command);
}

static void put_path_items(struct tc_buf *out, struct tc_job *job)
{
	const struct tc_rows items = tc_path_items(job);

	if (items.count)
		TC_PUT(out, "\nWhat the end waited for:\n");
	TC_FOR_EACH (item, tc_largest_items(items)) {
		tc_putf(out, "%11s %6s  ", tc_as_time(item->time),
			tc_as_percent(item->time / tc_sum(items).time));
		tc_put_printable(
			out, tc_str_of(tc_phrase("%-13s  %s", tc_as_name(tc_text(item, "state")),
						 tc_as_name(item->name))));
		tc_put_char(out, '\n');
	}
	if (tc_tracer_cost(job) > 0)
		put_paragraph(out, INDENT, tc_tracer_note(job));
}

/* What the verdict has said is not said again. */
static void put_finding(struct tc_buf *out, const struct finding *finding, bool is_verdict)
{
	tc_putf(out, "%s: would save %s\n", finding->rule->name, gain_text(finding));
	put_paragraph(out, INDENT,
		      tc_phrase("%s%s", is_verdict ? "This is the verdict." : finding->headline,
				finding->details));
	if (!is_verdict)
		put_paragraph(out, INDENT "Try: ", finding->advice);
	put_command(out, finding->command);
}

void write_text(struct tc_buf *out, const struct diagnosis *d)
{
	const char *checked = NULL;

	put_verdict(out, d);
	put_path_items(out, d->job);
	for (const struct note *note = d->notes; note->rule; note++)
		if (!note->message)
			checked = checked ? tc_phrase("%s, %s", checked, note->rule) : note->rule;
	if (!d->findings.count)
		put_paragraph(out, "\nNo findings. ",
			      checked ? tc_phrase("Nothing stood out among what was checked: %s.",
						  checked) :
					"No rule could be checked on these traces.");
	for (size_t i = 0; i < d->findings.count; i++) {
		tc_putf(out, "\n%zu. ", i + 1);
		put_finding(out, d->findings.at[i], d->findings.at[i] == d->chosen);
	}
	if (*unchecked_rules(d))
		put_paragraph(out, d->findings.count ? "\nNot checked: " : "Not checked: ",
			      tc_phrase("%s.", unchecked_rules(d)));
}

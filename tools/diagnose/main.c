/* tc-diagnose: says why a job was slow, from its results folder. Holds the folder's summaries. */
#include "diagnose/lib/text_file.h"
#include "memory/lib/ceiling.h"
#include "rule.h"

#define GATE_FAILED 3

#define LIST_RULE(name) &name##_rule,
static const struct rule *const rules[] = { RULES(LIST_RULE) };

enum format { BY_OUTPUT = -1, TEXT, NDJSON };

struct request {
	const char *baseline, *text_path, *sums_path;
	struct tc_list rules;
	int32_t format;
	bool notes, gate;
};

static void check_rule_names(struct tc_tool *t, const struct tc_list *names)
{
	struct tc_texts known = { 0 };

	for (size_t i = 0; i < TC_COUNT(rules); i++)
		if (!i || !tc_is(rules[i]->name, rules[i - 1]->name))
			TC_APPEND(&known, rules[i]->name);
	for (size_t i = 0; i < names->count; i++) {
		bool is_known = false;

		TC_FOR_EACH (name, known)
			is_known |= tc_is(name, names->items[i]);
		if (!is_known)
			tc_misuse(t, "there is no rule '%s'; the rules are %s", names->items[i],
				  tc_join(known, ", "));
	}
}

/*
 * Rules that share a name share a note. They count as checked if either was; otherwise the later
 * one's reason is kept, unless that rule is meant for another kind of trace.
 */
static void join_notes(struct diagnosis *d)
{
	const struct note later = *d->note;

	*d->note-- = (struct note){ 0 };
	if (d->note->message && (!later.message || later.applies))
		*d->note = later;
}

static void check_rule(struct diagnosis *d, const struct rule *rule)
{
	d->rule = rule;
	d->note = d->note ? d->note + 1 : d->notes;
	d->note->rule = rule->name;
	if (d->job->has_evidence || rule->does_without_evidence)
		rule->check(d);
	else
		not_checked(d, "this folder has no evidence; run tc-analyse on the traces again");
	if (d->note > d->notes && tc_is(d->note[-1].rule, rule->name))
		join_notes(d);
}

static void save_text(struct tc_tool *t, const struct diagnosis *d, const char *path)
{
	struct tc_buf text = { 0 };

	write_text(&text, d);
	tc_write_text_file(t, path, tc_content(&text));
	tc_buf_free(&text);
}

static void save_path(struct tc_tool *t, struct tc_job *job, const char *file)
{
	struct tc_buf records = { 0 };

	write_path(&records, job);
	tc_write_text_file(t, file, tc_content(&records));
	tc_buf_free(&records);
}

static void run(struct tc_tool *t, const struct request *request, struct diagnosis *d)
{
	const bool is_text =
		request->format == TEXT || (request->format == BY_OUTPUT && t->out.is_terminal);

	t->out.is_ndjson = !is_text;
	check_rule_names(t, &request->rules);
	if (!tc_job_open(d->job, t, t->operands.items[0]) ||
	    (d->baseline && !tc_job_open(d->baseline, t, request->baseline)))
		return;
	d->shown_as = d->shown_as ? d->shown_as : d->job->folder;
	d->longest_thread = tc_longest(d->job->threads)->time;
	for (size_t i = 0; i < TC_COUNT(rules); i++)
		if (!request->rules.count || tc_list_has(&request->rules, rules[i]->name))
			check_rule(d, rules[i]);
	fold_findings(d);
	reach_verdict(d);
	if (tc_ok(t) && request->text_path)
		save_text(t, d, request->text_path);
	if (tc_ok(t) && request->sums_path)
		save_path(t, d->job, request->sums_path);
	if (tc_ok(t) && is_text)
		write_text(&t->out.buf, d);
	else if (tc_ok(t))
		write_records(t, d, request->notes);
}

/* The tool's own options, and then the rules'. */
static const struct tc_option *with_rules(const struct tc_option *own, size_t count)
{
	struct tc_option *const all =
		tc_lasting(count + TC_COUNT(rules) * MOST_RULE_OPTIONS + 1, sizeof(*all));

	memcpy(all, own, count * sizeof(*all));
	for (size_t rule = 0; rule < TC_COUNT(rules); rule++)
		for (size_t i = 0; i < MOST_RULE_OPTIONS && rules[rule]->options[i].name; i++)
			all[count++] = rules[rule]->options[i];
	return all;
}

int main(int argc, char **argv)
{
	struct tc_job job = { 0 }, baseline = { 0 };
	struct note notes[TC_COUNT(rules) + 1] = { 0 };
	struct diagnosis d = {
		.job = &job, .notes = notes, .min_share = 0.05, .min_cost = 1000000
	};
	struct request r = { .format = BY_OUTPUT };
	const struct tc_option options[] = {
		{ "baseline", 'b', TC_TEXT, &r.baseline, "OLD", "an earlier run's results folder" },
		{ "rules", 0, TC_LIST, &r.rules, "LIST", "check only these rules" },
		{ "format", 0, TC_CHOICE, &r.format, "text|ndjson", "default: text on a terminal" },
		{ "text-to", 0, TC_TEXT, &r.text_path, "FILE", "also write the text to FILE" },
		{ "path-to", 0, TC_TEXT, &r.sums_path, "FILE",
		  "write the critical path's sums to FILE" },
		{ "notes", 0, TC_FLAG, &r.notes, NULL,
		  "add records of the verdict and unchecked rules" },
		{ "fail", 0, TC_FLAG, &r.gate, NULL, "exit 3 if there is a finding" },
		{ "shown-as", 0, TC_TEXT, &d.shown_as, "DIR", "what commands call the folder" },
		{ "min-share", 0, TC_FRACTION, &d.min_share, "N%",
		  "the least share of the run to be saved (5%)" },
		{ "min-cost", 0, TC_DURATION, &d.min_cost, "TIME",
		  "...and a finding's least cost (1ms)" },
	};
	const struct tc_spec spec = {
		.name = "tc-diagnose",
		.operands = "DIR",
		.no_files = true,
		.about =
			"Says why a job was slow, from the results folder that tc-analyse made: what cost\n"
			"the time, what to try, and a command that shows the evidence.",
		.example = "tc-diagnose --baseline last-week tc-out",
		.options = with_rules(options, TC_COUNT(options)),
	};
	struct tc_tool t;

	if (tc_open(&t, &spec, argc, argv) && tc_heed_ceiling(&t)) {
		d.baseline = r.baseline ? &baseline : NULL;
		run(&t, &r, &d);
	}
	/* A failed gate is a result, not an error: the output is whole, and -o keeps it. */
	const int status = tc_close(&t);

	tc_calls_free(&d.io.known_calls);
	tc_job_close(&job);
	tc_job_close(&baseline);
	tc_free_lasting();
	return status == TC_OK && r.gate && d.findings.count ? GATE_FAILED : status;
}

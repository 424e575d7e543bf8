/* tc-diagnose: says why a job was slow, from its results folder. Holds the folder's summaries. */
#include "causes.h"
#include "write.h"

#include <stdio.h>
#include <stdlib.h>

#define GATE_FAILED 3

/* From the most telling to the least: of two findings with one cause, the earlier stays. */
static const struct {
	const char *name;
	void (*check)(struct diagnosis *d);
} rules[] = {
	{ "regression", check_regression }, { "straggler", check_straggler },
	{ "slow-step", check_slow_step },   { "metadata", check_metadata },
	{ "small-io", check_small_io },	    { "random-io", check_random_io },
	{ "iowait", check_iowait },	    { "jank", check_jank },
};

enum format { BY_OUTPUT = -1, TEXT, NDJSON };

struct request {
	const char *baseline;
	struct tc_list rules;
	int32_t format;
	bool notes, gate;
	const char *min_share, *metadata_share, *random_share, *straggler_ratio, *step_ratio,
		*growth;
};

/* "0.05" or "5%". */
static double read_number(struct tc_tool *t, const char *option, const char *text, double least)
{
	struct tc_str digits = tc_str_of(text);
	const bool is_percent = tc_ends(digits, TC_STR("%"));
	int64_t billionths = 0;

	digits.size -= is_percent;
	if (!tc_parse_scaled(digits, is_percent ? 7 : 9, &billionths) ||
	    (double)billionths < least * 1e9)
		tc_misuse(t, "--%s takes a number of %g or more, such as 1.5 or 20%%, not '%s'",
			  option, least, text);
	return (double)billionths / 1e9;
}

static void read_limits(struct tc_tool *t, const struct request *request, struct limits *limits)
{
	limits->min_share = read_number(t, "min-share", request->min_share, 0);
	limits->metadata_share = read_number(t, "metadata-share", request->metadata_share, 0);
	limits->random_share = read_number(t, "random-share", request->random_share, 0);
	limits->straggler_ratio = read_number(t, "straggler-ratio", request->straggler_ratio, 1);
	limits->step_ratio = read_number(t, "step-ratio", request->step_ratio, 1);
	limits->growth = read_number(t, "growth", request->growth, 0);
	if (limits->small_size < 1 || (limits->small_size & (limits->small_size - 1)))
		tc_misuse(t, "--small-size takes a power of two, such as 64K");
}

static void check_rule_names(struct tc_tool *t, const struct tc_list *names)
{
	for (size_t i = 0; i < names->count; i++) {
		const char *all = NULL;
		bool is_known = false;

		for (size_t rule = 0; rule < TC_COUNT(rules); rule++) {
			all = all ? format("%s, %s", all, rules[rule].name) : rules[rule].name;
			is_known |= is(names->items[i], rules[rule].name);
		}
		if (!is_known)
			tc_misuse(t, "there is no rule '%s'; the rules are %s", names->items[i],
				  all);
	}
}

static void run(struct tc_tool *t, const struct request *request, struct diagnosis *d)
{
	const bool is_text =
		request->format == TEXT || (request->format == BY_OUTPUT && t->out.is_terminal);

	t->out.is_ndjson = !is_text;
	read_limits(t, request, &d->limits);
	check_rule_names(t, &request->rules);
	load_job(t, &d->job, t->operands.items[0]);
	if (request->baseline)
		load_baseline(t, &d->baseline, request->baseline);
	if (!tc_ok(t))
		return;
	for (size_t i = 0; i < TC_COUNT(rules); i++) {
		d->rule = rules[i].name;
		if (!request->rules.count || tc_list_has(&request->rules, d->rule))
			rules[i].check(d);
	}
	fold_findings(d);
	if (is_text)
		write_text(t, d);
	else
		write_records(t, d, request->notes);
}

static void free_diagnosis(struct diagnosis *d)
{
	for (size_t i = 0; i < d->finding_count; i++)
		free_finding(&d->findings[i]);
	free(d->findings);
	free(d->notes);
	free_job(&d->job);
	free_job(&d->baseline);
	free_words();
}

int main(int argc, char **argv)
{
	struct diagnosis d = {
		.limits = { .min_cost = 1000000, .min_transfers = 1000, .small_size = 1 << 20 },
	};
	struct request r = { .format = BY_OUTPUT,
			     .min_share = "5%",
			     .metadata_share = "50%",
			     .random_share = "20%",
			     .straggler_ratio = "1.5",
			     .step_ratio = "1.3",
			     .growth = "10%" };
	const struct tc_option options[] = {
		{ "baseline", 'b', TC_TEXT, &r.baseline, "OLD", "an earlier run's results folder" },
		{ "rules", 0, TC_LIST, &r.rules, "LIST", "check only these rules" },
		{ "format", 0, TC_CHOICE, &r.format, "text|ndjson", "default: text on a terminal" },
		{ "notes", 0, TC_FLAG, &r.notes, NULL,
		  "write what was not checked as records too" },
		{ "fail", 0, TC_FLAG, &r.gate, NULL, "exit 3 if there is a finding" },
		{ "min-share", 0, TC_TEXT, &r.min_share, "N%",
		  "the least share of traced time for a finding (5%)" },
		{ "min-cost", 0, TC_DURATION, &d.limits.min_cost, "TIME",
		  "...and the least time (1ms)" },
		{ "metadata-share", 0, TC_TEXT, &r.metadata_share, "N%", "of the I/O time (50%)" },
		{ "min-transfers", 0, TC_INTEGER, &d.limits.min_transfers, "N",
		  "small-io and random-io need more than this (1000)" },
		{ "small-size", 0, TC_SIZE, &d.limits.small_size, "SIZE",
		  "a transfer under this is small (1M)" },
		{ "random-share", 0, TC_TEXT, &r.random_share, "N%", "of the transfers (20%)" },
		{ "straggler-ratio", 0, TC_TEXT, &r.straggler_ratio, "N",
		  "to the median peer (1.5)" },
		{ "step-ratio", 0, TC_TEXT, &r.step_ratio, "N", "to the median step (1.3)" },
		{ "growth", 0, TC_TEXT, &r.growth, "N%", "of a function, for a regression (10%)" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-diagnose",
		.operands = "DIR",
		.no_files = true,
		.about =
			"Says why a job was slow, from the results folder that tc-analyse made: what cost\n"
			"the time, what to try, and a command that shows the evidence.",
		.example = "tc-diagnose --baseline last-week tc-out",
		.options = options,
	};
	struct tc_tool t;

	if (tc_open(&t, &spec, argc, argv))
		run(&t, &r, &d);
	/* A failed gate is a result, not an error: the output is whole, and -o keeps it. */
	const int status = tc_close(&t);

	free_diagnosis(&d);
	return status == TC_OK && r.gate && d.finding_count ? GATE_FAILED : status;
}

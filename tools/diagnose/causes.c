/* One cause is reported once: each finding that another explains is folded into that one. */
#include "rule.h"

#include <math.h>

/* If a rule blames one function more often than this, it is one cause in many places. */
#define MOST_ALIKE 3
/* A finding quotes no more than about this many bytes of those that are folded into it. */
#define MOST_DETAILS 1000

/* A finding without a rule has been folded. */
static bool stands(const struct tc_row *row)
{
	return ((struct finding *)row->owner)->rule;
}

static void fold_into(struct finding *kept, struct finding *folded)
{
	if (strlen(kept->details) < MOST_DETAILS)
		add_detail(kept, tc_phrase("It also shows as %s: %s", folded->rule->name,
					   folded->headline));
	folded->rule = NULL;
}

/* Two I/O rules may count the same calls. The costlier stays, if it has half the other's time. */
static void fold_by_calls(const struct diagnosis *d, struct finding *a, struct finding *b)
{
	const struct tc_rows shared =
		tc_pick(tc_pick(tc_evidence(d->job, "io"), a->calls), b->calls);

	if (2 * tc_sum(shared).time >= fmin(a->cost, b->cost))
		fold_into(b->cost > a->cost ? b : a, b->cost > a->cost ? a : b);
}

static void claim_for(struct finding *finding, struct tc_index *claims, struct tc_rows functions)
{
	TC_FOR_ROWS (function, functions)
		tc_file(claims, function->name, NULL,
			tc_copy((struct tc_row){ .time = function->time, .owner = finding }));
}

/* A finding goes if those of earlier rules account for half of it, function by function. */
static void fold_by_functions(struct tc_index *claims, struct tc_rows of_one_rule)
{
	TC_FOR_ROWS (row, of_one_rule) {
		struct finding *const finding = row->owner;
		struct tc_rows explained = { 0 };

		TC_FOR_ROWS (function, finding->functions) {
			const struct tc_row *const claim = tc_find(claims, function->name, NULL);

			tc_add_copy(&explained, *claim)->time = fmin(claim->time, function->time);
		}
		const struct tc_row sum = tc_sum(explained);

		if (sum.owner && 2 * sum.time >= tc_sum(finding->functions).time)
			fold_into(sum.owner, finding);
	}
	TC_FOR_ROWS (row, tc_pick(of_one_rule, stands)) {
		struct finding *const finding = row->owner;

		if (!finding->calls)
			claim_for(finding, claims, finding->functions);
		claim_for(finding, claims, finding->covers);
	}
}

/* The worst of its like stays. */
static void fold_repeats(const struct tc_row *alike)
{
	double cost = 0;

	TC_FOR_ROWS (row, alike->parts) {
		struct finding *const finding = row->owner;

		if (row != alike->longest) {
			cost += finding->cost;
			finding->rule = NULL;
		}
	}
	add_detail(alike->owner, tc_phrase("There are %zu more like it, which cost %s together.",
					   alike->parts.count - 1, tc_as_time(cost)));
}

static bool leads(const struct tc_row *row)
{
	return ((struct finding *)row->owner)->rule->comes_first;
}

static struct tc_rows in_order(struct tc_rows findings)
{
	struct tc_rows ordered = tc_pick(findings, leads);

	TC_FOR_ROWS (row, tc_ranked(findings))
		if (!leads(row))
			tc_add_row(&ordered, row);
	return ordered;
}

/* The findings come in the order of the rules, and are left in the order of their shares. */
void fold_findings(struct diagnosis *d)
{
	struct tc_index rules = { 0 }, claims = { 0 }, alike = { 0 };
	struct tc_rows about_io = { 0 };

	TC_FOR_ROWS (row, d->findings)
		tc_file(&rules, NULL, ((struct finding *)row->owner)->rule, row);
	TC_FOR_ROWS (rule, rules.sums)
		fold_by_functions(&claims, rule->parts);
	TC_FOR_ROWS (row, tc_pick(d->findings, stands)) {
		struct finding *const finding = row->owner;

		if (finding->because)
			tc_file(&alike, finding->because, finding->rule, row);
		if (!finding->calls)
			continue;
		TC_FOR_ROWS (earlier, about_io)
			if (stands(earlier) && stands(row))
				fold_by_calls(d, earlier->owner, finding);
		tc_add_row(&about_io, row);
	}
	TC_FOR_ROWS (sum, alike.sums)
		if (sum->parts.count > MOST_ALIKE)
			fold_repeats(sum);
	d->findings = in_order(tc_pick(d->findings, stands));
}

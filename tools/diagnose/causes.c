/* One cause is reported once: each finding that another explains is folded into that one. */
#include "rule.h"

#include <math.h>

/* If a rule blames one function more often than this, it is one cause in many places. */
#define MOST_ALIKE 3
/* A finding quotes no more than about this many bytes of those that are folded into it. */
#define MOST_DETAILS 1000

/* The time in one function that the findings so far account for. */
struct claim {
	double time;
	struct finding *claimant; /* the finding that accounts for the most of it */
	double claimants_time;
};

/* By the function's name, which is a kept string. */
typedef TC_MAP(struct claim) claim_map;

static void fold_into(struct finding *kept, struct finding *folded)
{
	if (strlen(kept->details) < MOST_DETAILS)
		add_detail(kept, tc_phrase("It also shows as %s: %s", folded->rule->name,
					   folded->headline));
	if (kept->takes_advice && 2 * folded->gain >= kept->gain) {
		kept->advice = folded->advice;
		kept->takes_advice = false;
	}
	folded->is_folded = true;
}

/* If two I/O findings share calls worth half of the cheaper one, keeps that which gains more. */
static void fold_by_calls(struct finding *a, struct finding *b)
{
	struct tc_index of_a = { 0 };
	double shared = 0;

	TC_FOR_EACH (row, a->calls)
		tc_file(&of_a, NULL, row, row);
	TC_FOR_EACH (row, b->calls)
		shared += tc_find(&of_a, NULL, row)->time;
	if (2 * shared >= fmin(a->cost, b->cost))
		fold_into(b->gain > a->gain ? b : a, b->gain > a->gain ? a : b);
}

static void claim_for(struct finding *finding, claim_map *claims, struct tc_rows functions)
{
	TC_FOR_EACH (function, functions) {
		struct claim *const claim = TC_MAP_AT(claims, TC_BYTES(function->name));

		claim->time += function->time;
		if (!claim->claimant || function->time > claim->claimants_time)
			*claim = (struct claim){ claim->time, finding, function->time };
	}
}

/* Folds the finding if earlier ones account for half of its time, function by function. */
static void fold_if_claimed(claim_map *claims, struct finding *finding)
{
	struct finding *claimant = NULL;
	double explained = 0, most = -INFINITY;

	TC_FOR_EACH (function, finding->functions) {
		const struct claim *const claim = TC_MAP_AT(claims, TC_BYTES(function->name));
		const double time = fmin(claim->time, function->time);

		explained += time;
		claimant = time > most ? claim->claimant : claimant;
		most = fmax(most, time);
	}
	if (claimant && 2 * explained >= tc_sum(finding->functions).time)
		fold_into(claimant, finding);
}

/* A rule's findings do not explain each other, so their claims count only from the next rule on. */
static void fold_by_functions(struct findings findings)
{
	claim_map claims = { 0 };
	size_t claimed = 0;

	TC_FOR_EACH (finding, findings) {
		while (findings.at[claimed]->rule != finding->rule) {
			struct finding *const earlier = findings.at[claimed++];

			if (!earlier->is_folded && !earlier->calls.count)
				claim_for(earlier, &claims, earlier->functions);
			if (!earlier->is_folded)
				claim_for(earlier, &claims, earlier->covers);
		}
		fold_if_claimed(&claims, finding);
	}
	TC_MAP_FREE(&claims);
}

static void fold_io_findings(const struct diagnosis *d)
{
	struct findings about_io = { 0 };

	TC_FOR_EACH (finding, d->findings) {
		if (!finding->calls.count)
			continue;
		TC_FOR_EACH (earlier, about_io)
			if (!earlier->is_folded && !finding->is_folded)
				fold_by_calls(earlier, finding);
		TC_APPEND(&about_io, finding);
	}
}

static void keep_largest(struct findings alike)
{
	struct finding *largest = alike.at[0];
	double cost = 0;

	TC_FOR_EACH (finding, alike)
		largest = finding->gain > largest->gain ? finding : largest;
	TC_FOR_EACH (finding, alike) {
		finding->is_folded = finding != largest;
		cost += finding->is_folded ? finding->cost : 0;
	}
	add_detail(largest, tc_phrase("There are %zu more like it, which cost %s together.",
				      alike.count - 1, tc_as_time(cost)));
}

/* Of many findings in which one rule blames one function, keeps that with the largest gain. */
static void fold_repeats(struct findings findings)
{
	TC_MAP(struct findings) by_blame = { 0 };

	TC_FOR_EACH (finding, findings) {
		const void *const key[] = { finding->rule, finding->because };

		if (finding->is_folded || !finding->because)
			continue;
		struct findings *const alike = TC_MAP_AT(&by_blame, TC_BYTES(key));

		TC_APPEND(alike, finding);
	}
	TC_MAP_FOR (alike, &by_blame)
		if (alike->count > MOST_ALIKE)
			keep_largest(*alike);
	TC_MAP_FREE(&by_blame);
}

static int by_gain(const void *left, const void *right)
{
	const struct finding *const a = *(void *const *)left, *const b = *(void *const *)right;

	return TC_ORDER(gain_share(b), gain_share(a));
}

/* The findings come in the order of the rules, and are left in the order in which they are shown.
 */
void fold_findings(struct diagnosis *d)
{
	struct findings shown = { 0 }, others = { 0 };

	fold_by_functions(d->findings);
	fold_io_findings(d);
	fold_repeats(d->findings);
	TC_FOR_EACH (finding, d->findings) {
		struct findings *const list = finding->rule->comes_first ? &shown : &others;

		if (!finding->is_folded)
			TC_APPEND(list, finding);
	}
	TC_SORT(others, by_gain);
	TC_FOR_EACH (finding, others)
		TC_APPEND(&shown, finding);
	d->findings = shown;
}

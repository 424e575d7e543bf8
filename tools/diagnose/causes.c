#include "causes.h"

#include <stdlib.h>

/* If a rule blames one function more often than this, it is one cause in many places. */
#define MAX_ALIKE 3

/* A finding without a rule has been folded. */
static void fold_into(struct finding *kept, struct finding *folded)
{
	kept->detail = format("%s%sIt also shows as %s: %s", kept->detail, *kept->detail ? " " : "",
			      folded->rule, folded->headline);
	folded->rule = NULL;
}

/* Two I/O rules may count the same calls. The costlier stays, if it has half of the other's time.
 */
static void fold_by_calls(const struct diagnosis *d, struct finding *a, struct finding *b)
{
	double shared = 0;

	FOR_ROWS (row, d->job.rows[IO])
		if (a->calls(d, row) && b->calls(d, row))
			shared += row->time;
	if (2 * shared >= TC_MIN(a->cost, b->cost))
		fold_into(b->cost > a->cost ? b : a, b->cost > a->cost ? a : b);
}

/* How much of the finding's cost lies in functions in which `other` has a cost too. */
static double shared_cost(const struct finding *finding, const struct finding *other)
{
	double shared = 0;

	for (size_t i = 0; i < finding->functions.count; i++) {
		const struct total own = finding->functions.at[i];

		shared += TC_MIN(own.time, find_total(&other->functions, own.key).time);
	}
	return shared;
}

/* A finding goes if those of earlier rules account for half of it, function by function. */
static void fold_by_functions(struct diagnosis *d, struct finding *finding)
{
	struct finding *closest = NULL;
	double explained = 0, most = 0;

	for (struct finding *other = d->findings; other < finding; other++) {
		if (!other->rule || other->rule == finding->rule || other->calls)
			continue;
		const double shared = shared_cost(finding, other);

		explained += shared;
		if (shared > most) {
			most = shared;
			closest = other;
		}
	}
	if (closest && 2 * explained >= shared_cost(finding, finding))
		fold_into(closest, finding);
}

static bool are_alike(const struct finding *a, const struct finding *b)
{
	return a->rule == b->rule && a->because == b->because && !is(a->rule, "regression");
}

/* The findings are sorted, so the worst of its like stays. */
static void fold_repeats(struct diagnosis *d, struct finding *worst)
{
	struct finding *const end = d->findings + d->finding_count;
	size_t others = 0;
	double cost = 0;

	for (const struct finding *other = worst + 1; other < end; other++)
		others += are_alike(worst, other);
	if (others < MAX_ALIKE)
		return;
	for (struct finding *other = worst + 1; other < end; other++) {
		if (are_alike(worst, other)) {
			cost += other->cost;
			other->rule = NULL;
		}
	}
	worst->detail = format("%s%sThere are %zu more like it, which cost %s together.",
			       worst->detail, *worst->detail ? " " : "", others, as_time(cost));
}

static int by_share(const void *a, const void *b)
{
	const struct finding *const x = a, *const y = b;

	return x->share != y->share ? TC_ORDER(y->share, x->share) :
	       x->cost != y->cost   ? TC_ORDER(y->cost, x->cost) :
				      strcmp(x->headline, y->headline);
}

static void remove_folded(struct diagnosis *d)
{
	size_t kept = 0;

	for (size_t i = 0; i < d->finding_count; i++) {
		if (d->findings[i].rule)
			d->findings[kept++] = d->findings[i];
		else
			free_finding(&d->findings[i]);
	}
	d->finding_count = kept;
}

void fold_findings(struct diagnosis *d)
{
	if (!d->finding_count)
		return;
	struct finding *const end = d->findings + d->finding_count;

	for (struct finding *finding = d->findings; finding < end; finding++)
		fold_by_functions(d, finding);
	for (struct finding *a = d->findings; a < end; a++)
		for (struct finding *b = a + 1; a->calls && b < end; b++)
			if (a->rule && b->rule && b->calls)
				fold_by_calls(d, a, b);
	qsort(d->findings, d->finding_count, sizeof(*d->findings), by_share);
	for (struct finding *finding = d->findings; finding < end; finding++)
		if (finding->rule)
			fold_repeats(d, finding);
	remove_folded(d);
}

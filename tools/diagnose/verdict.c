/* The one verdict: a finding, if it is about the largest thing; or else what bounds the run. */
#include "rule.h"

#include <math.h>

/* A finding that saves this share of the run is the verdict, unless the bound's cure saves more. */
#define MUCH_GAIN 0.1
/* So is one that explains this much of what the bound does. */
#define NEARLY 0.75
#define LONGEST_MESSAGE 300

#define LIST_BOUND(name) { #name, name##_bound },
static const struct {
	const char *name;
	bool (*holds)(struct diagnosis *d, struct finding *verdict);
} bounds[] = { BOUNDS(LIST_BOUND) };

static struct finding find_bound(struct diagnosis *d)
{
	struct finding bound = { 0 };

	for (size_t i = 0; i < TC_COUNT(bounds); i++) {
		bound = (struct finding){ .run = tc_run_length(d->job),
					  .details = "",
					  .fields = "" };
		if (bounds[i].holds(d, &bound)) {
			add_text(&bound, "bound", bounds[i].name);
			break;
		}
	}
	bound.gain = fmax(fmin(bound.gain, bound.run), 0);
	return bound;
}

static double explained(const struct finding *finding)
{
	return fmax(finding->explains, finding->gain);
}

static bool outweighs(const struct finding *finding, const struct finding *bound)
{
	return finding->rule->comes_first ||
	       (gain_share(finding) >= MUCH_GAIN && finding->gain >= bound->gain) ||
	       explained(finding) >= NEARLY * explained(bound);
}

void reach_verdict(struct diagnosis *d)
{
	d->verdict = find_bound(d);
	TC_FOR_EACH (finding, d->findings)
		if (!d->chosen && outweighs(finding, &d->verdict))
			d->chosen = finding;
	if (d->chosen)
		d->verdict = *d->chosen;
	d->verdict.headline = tc_shortened(d->verdict.headline, LONGEST_MESSAGE);
}

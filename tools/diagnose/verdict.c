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

/* The difference leads. What the verdict would have said follows, or else opens the advice. */
static void add_difference(struct finding *verdict, const char *difference)
{
	const char *const both = tc_phrase("%s %s", difference, verdict->headline);

	if (strlen(both) > LONGEST_MESSAGE)
		verdict->advice = tc_phrase("%s %s", verdict->headline, verdict->advice);
	verdict->headline = strlen(both) > LONGEST_MESSAGE ? difference : both;
}

void reach_verdict(struct diagnosis *d)
{
	d->verdict = find_bound(d);
	TC_FOR_EACH (finding, d->findings)
		if (!d->chosen && outweighs(finding, &d->verdict))
			d->chosen = finding;
	if (d->chosen)
		d->verdict = *d->chosen;
	if (d->difference)
		add_difference(&d->verdict, d->difference);
	d->verdict.headline = tc_shortened(d->verdict.headline, LONGEST_MESSAGE);
}

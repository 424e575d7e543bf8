/* regression: the run takes longer than its baseline. The difference of their items says why. */
#include "comparison.h"
#include "launch.h"

#include <math.h>

#define MOST_CAUSES 3
#define LEAST_CAUSE 0.15  /* of the run's growth */
#define LEAST_CHANGE 0.01 /* of the run, to be worth a word */
#define MANIFOLD 8	  /* an item that has grown by this factor is as good as new */
#define ALIKE 0.7	  /* the least ratio between the logarithms of two like factors */

static double least_growth = 0.1;

struct causes {
	struct cause **at;
	size_t count;
};

static double factor_of(const struct tc_change *change)
{
	return change->after.time / fmax(change->before.time, change->after.time / MANIFOLD);
}

/*
 * What grows by the same factor has one cause, such as a larger input. New items have no factor to
 * go by, so they must be of one state or of one command.
 */
static bool grew_alike(const struct tc_change *a, const struct tc_change *b)
{
	const double one = log(factor_of(a)), other = log(factor_of(b));
	const char *const command = tc_text(&a->after, "command");

	return fmin(one, other) >= ALIKE * fmax(one, other) &&
	       (fmax(factor_of(a), factor_of(b)) < MANIFOLD || a->state == b->state ||
		(command && command == tc_text(&b->after, "command")));
}

/* The share of a state's new items that only took the place of others, as after a renaming. */
static double replaced_share(const struct tc_index *gone, const struct tc_index *come,
			     const char *state)
{
	return fmin(tc_find(gone, state, NULL)->time / tc_find(come, state, NULL)->time, 1);
}

static void add_to_cause(struct causes *causes, const struct tc_change *change, double growth)
{
	struct cause *found = NULL;

	TC_FOR_EACH (cause, *causes)
		if (!found && grew_alike(cause->changes.at[0], change))
			found = cause;
	if (!found)
		TC_APPEND(causes, found = tc_lasting(1, sizeof(*found)));
	TC_APPEND(&found->changes, change);
	found->growth += growth;
}

static int by_growth(const void *left, const void *right)
{
	const struct cause *const a = *(void *const *)left, *const b = *(void *const *)right;

	return TC_ORDER(b->growth, a->growth);
}

static struct causes find_causes(struct tc_changes changes)
{
	struct tc_index gone = { 0 }, come = { 0 };
	struct causes causes = { 0 };

	TC_FOR_EACH (change, changes) {
		if (change->after.time <= 0)
			tc_file(&gone, change->state, NULL, &change->before);
		if (change->before.time <= 0)
			tc_file(&come, change->state, NULL, &change->after);
	}
	TC_FOR_EACH (change, changes) {
		if (change->growth <= 0 || change->growth < least_growth * change->before.time ||
		    tc_is_symptom(change))
			continue;
		const double replaced =
			change->before.time > 0 ? 0 : replaced_share(&gone, &come, change->state);

		if (replaced < 1)
			add_to_cause(&causes, change, change->growth * (1 - replaced));
	}
	TC_SORT(causes, by_growth);
	return causes;
}

/* Time that only the baseline's trace does not show may have hidden any item. */
static double doubt_of(const struct comparison *c)
{
	return c->before.series ?
		       fmax(unknown_time(c->before.series) - unknown_time(c->after.series), 0) :
		       0;
}

static const char *both_lengths(const struct comparison *c)
{
	const double ratio = c->after.length / c->before.length;
	const char *const change = fabs(ratio - 1) < LEAST_CHANGE ? "about the same" :
				   ratio >= 2	? tc_phrase("%.1f times as long", ratio) :
				   ratio <= 0.5 ? tc_phrase("%.1f times as fast", 1 / ratio) :
						  tc_phrase("%s %s", tc_as_percent(fabs(ratio - 1)),
							    ratio > 1 ? "longer" : "shorter");

	return tc_phrase("%s took %s, against %s in the baseline (%s)", c->subject,
			 tc_as_time(c->after.length), tc_as_time(c->before.length), change);
}

static struct finding *add_growth(struct diagnosis *d, const struct comparison *c, double growth)
{
	return add_finding(d, growth * c->repeats, c->clock,
			   growth / c->width / c->after.length * run_of(d, c->clock));
}

static const char *advice_on_growth(const struct cause *cause)
{
	const struct tc_change *const change = cause->changes.at[0];

	if (change->before.time <= 0)
		return "Find the change that brought it in, or that made the run wait for it.";
	if (tc_is(how_it_grew(change), "more calls"))
		return "Look at what makes these calls, at the size of the input, and at how the work is shared out.";
	if (cause->changes.count > 1 && 2 * change->growth < cause->growth)
		return "Look for what they have in common: a larger input, more repeats, or a slower or busier machine.";
	if (!tc_text(&change->after, "name"))
		return "The trace does not show that code. Profile both runs with perf record -g, and compare them with tc-diff.";
	return "Look at changes to it, to how much it has to handle, and to the machine or its storage.";
}

static void explain(struct finding *finding, const struct comparison *c, const struct cause *cause)
{
	const struct tc_change *const change = cause->changes.at[0];
	const struct tc_row old = change->before, now = change->after;
	const bool has_calls = old.count > 0 && now.count > 0;
	const char *how = "", *others = "";

	if (has_calls)
		how = tc_phrase(", by %s %ss",
				tc_is(how_it_grew(change), "more calls") ? "more" : "slower",
				c->call);
	if (cause->changes.count > 1 && change->growth < (1 - LEAST_CAUSE) * cause->growth)
		others = tc_phrase(" With %s that grew alike, that adds %s.",
				   tc_counted((double)cause->changes.count - 1, "other item"),
				   tc_as_time(cause->growth));
	finding->headline =
		tc_phrase("%s: %s%s.%s", both_lengths(c), tc_change_phrase(change), how, others);
	if (has_calls)
		add_detail(finding, tc_phrase("It had %s of %s, and has %s of %s.",
					      tc_counted(round(old.count), c->call),
					      tc_as_time(old.time / old.count),
					      tc_as_count(round(now.count)),
					      tc_as_time(now.time / now.count)));
	else if (now.count >= 1)
		add_detail(finding, tc_phrase("It has %s.", tc_counted(round(now.count), c->call)));
	finding->advice = advice_on_growth(cause);
}

/* For growth that is scattered, or in waits for something that the traces do not show. */
static void explain_rest(struct finding *finding, const struct comparison *c,
			 struct tc_changes changes, double rest)
{
	const struct tc_change *wait = NULL;

	TC_FOR_EACH (change, changes)
		if (!wait && tc_is_symptom(change) && 2 * change->growth >= rest)
			wait = change;
	finding->headline = tc_phrase(
		"%s. No one piece of work accounts for %s of that%s.", both_lengths(c),
		tc_as_time(rest / c->width),
		wait ? tc_phrase(", which shows as a wait: %s", tc_change_phrase(wait)) : "");
	finding->advice =
		wait ? "Find what it waits for: the network, or a process or thread that is not traced. Check that both runs were recorded alike." :
		       "Check that both runs were recorded alike, with the same input and on a quiet machine.";
}

/* The causes together are given no more than the run has grown by: the rest only moved. */
static void judge(struct diagnosis *d, const struct comparison *c, struct tc_changes changes)
{
	const double growth = (c->after.length - c->before.length) * c->width;
	const double least = fmax(LEAST_CAUSE * growth, doubt_of(c));
	const size_t most = d->findings.count + MOST_CAUSES;
	double rest = growth;

	if (growth <= 0 || c->may_be_chance)
		return;
	TC_FOR_EACH (cause, find_causes(changes)) {
		const double cost = fmin(cause->growth, rest);
		struct finding *const finding =
			cost > least && d->findings.count < most ? add_growth(d, c, cost) : NULL;

		if (!finding)
			continue;
		rest -= cost;
		explain(finding, c, cause);
		finding->takes_advice = true;
		cause->series = c->after.series;
		c->place(d, finding, cause);
	}
	const bool is_unexplained = 2 * rest > growth && d->findings.count < most &&
				    rest >= least_growth * c->before.length * c->width;
	struct finding *const finding = is_unexplained ? add_growth(d, c, rest) : NULL;

	if (!finding)
		return;
	explain_rest(finding, c, changes, rest);
	c->place(d, finding, &(struct cause){ .series = c->after.series });
}

static const char *summary_of(const struct comparison *c, struct tc_changes changes)
{
	const struct tc_change *const most =
		tc_largest_change(changes, c->after.length > c->before.length);

	if (!most || fabs(most->growth) < LEAST_CHANGE * c->before.length * c->width)
		return tc_phrase("%s.", both_lengths(c));
	return tc_phrase("%s: %s.", both_lengths(c), tc_change_phrase(most));
}

static int by_difference(const void *left, const void *right)
{
	const struct comparison *const a = *(void *const *)left, *const b = *(void *const *)right;

	return TC_ORDER(fabs(b->after.length - b->before.length),
			fabs(a->after.length - a->before.length));
}

static void check(struct diagnosis *d)
{
	if (!d->baseline) {
		does_not_apply(d, "there is no baseline");
		return;
	}
	const struct comparisons all = find_comparisons(d);

	if (!all.count && (tc_launch_series(d->job).count || tc_launch_series(d->baseline).count))
		not_checked(d, "the runs have no launches of the same package and type");
	else if (!all.count)
		not_checked(d,
			    "one of the runs has no spans; tc-diff compares profiles and totals");
	TC_SORT(all, by_difference);
	TC_FOR_EACH (c, all) {
		const struct tc_changes changes = tc_changes(c->before.items, c->after.items);

		judge(d, c, changes);
		if (!d->difference)
			d->difference = summary_of(c, changes);
	}
	d->difference = d->findings.count ? NULL : d->difference;
	forget_stacks();
}

const struct rule regression_rule = {
	.name = "regression",
	.check = check,
	.options = { { "growth", 0, TC_FRACTION, &least_growth, "N%",
		       "of an item, for a regression (10%)" } },
	.does_without_evidence = true,
	.comes_first = true,
};

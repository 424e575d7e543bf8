/* A profile: its hot path, unless the samples are too few or have no symbols. */
#include "frames.h"
#include "hot_path.h"
#include "rule.h"
#include "table/lib/quantity.h"

#include <math.h>

/* With fewer, a share of a half is uncertain by more than 18 points. */
#define FEWEST_SAMPLES 30
#define PPROF_PERIOD_NS 1e7
/* Of the hot function's weight: a callee that is worth naming, and one that decides the advice. */
#define NOTABLE_CALLEE 0.1
#define RULING_CALLEE 0.35
#define HEADLINE_ROOM 260 /* in bytes; the rest is for a warning before it */

struct profile {
	const char *measure, *event, *unit;
	double whole, records;
	struct tc_rows frames; /* by their own weight */
	enum { OF_CPU, OF_ALLOCATIONS, OF_MEMORY_IN_USE, OF_WAITS } sort;
};

static bool is_nameless(const struct tc_row *frame)
{
	return owner_of_frame(frame->name) == NAMELESS_FRAME;
}

static bool is_off_cpu(const struct tc_row *frame)
{
	return is_off_cpu_frame(frame->name);
}

static bool has_weight(const struct tc_row *frame)
{
	return frame->weight > 0;
}

static struct profile read_profile(struct tc_job *job, const char *measure)
{
	const struct tc_rows frames = tc_pick(tc_top_frames(job, measure), has_weight);
	struct profile p = { measure, .unit = tc_text(tc_longest(frames), "unit"),
			     .whole = tc_sum(frames).weight, .frames = frames };
	const struct tc_row samples = tc_sum(
		tc_having(tc_having(tc_result(job, TC_LAYERS), "kind", "sample"), "unit", p.unit));

	p.event = tc_text(&samples, "event");
	p.records = samples.count;
	if (tc_matches(measure, "inuse*"))
		p.sort = OF_MEMORY_IN_USE;
	else if (tc_matches(measure, "alloc* *bytes"))
		p.sort = OF_ALLOCATIONS;
	else if (tc_matches(measure, "delay* contentions* off*cpu* sched-*") ||
		 2 * tc_sum(tc_pick(frames, is_off_cpu)).weight > p.whole)
		p.sort = OF_WAITS;
	return p;
}

/* Its stacks start with the command's name. */
static bool is_of_perf(const struct profile *p)
{
	return tc_matches(p->event, "*-clock* *cycles* instructions*");
}

/* Only perf has a record for each sample. Infinite if the profile does not tell. */
static double count_samples(const struct profile *p)
{
	return tc_is(p->unit, "samples")	    ? p->whole :
	       tc_is(p->measure, "cpu-nanoseconds") ? fmax(p->whole / PPROF_PERIOD_NS, p->records) :
	       is_of_perf(p)			    ? p->records :
						      INFINITY;
}

static const char *weight_name(const struct profile *p)
{
	return p->sort == OF_ALLOCATIONS   ? "what is allocated" :
	       p->sort == OF_MEMORY_IN_USE ? "the memory in use" :
	       p->sort == OF_WAITS	   ? "the waiting" :
	       isinf(count_samples(p)) ?
				     "the profile" :
				     tc_phrase("the %s", tc_counted(count_samples(p), "sample"));
}

/* ", under main > load". Of a chain that is too long, the middle is left out. */
static const char *callers_of(struct tc_rows path, size_t room)
{
	struct tc_texts names = { 0 };

	for (size_t i = 0; i + 1 < path.count; i++)
		TC_APPEND(&names, tc_brief(path.at[i]->name));
	const char *chain = tc_join(names, " > ");

	for (size_t kept = names.count; strlen(chain) > room && --kept;) {
		struct tc_texts ends = { 0 };

		for (size_t i = 0; i < names.count; i++)
			if (i <= kept / 2 || i >= names.count - (kept + 1) / 2)
				TC_APPEND(&ends, i == kept / 2 ? "…" : names.at[i]);
		chain = tc_join(ends, " > ");
	}
	return names.count && strlen(chain) <= room ? tc_phrase(", under %s", chain) : "";
}

static const char *parts_of(const struct profile *p, const struct hot_path *path, double weight)
{
	struct tc_rows parts = tc_first(path->callees, 2);
	struct tc_texts named = { 0 };

	if (path->self >= (1 - NOTABLE_CALLEE) * weight)
		return " That is in its own code.";
	tc_add_copy(&parts, (struct tc_row){ "its own code", .weight = path->self });
	TC_FOR_EACH (part, tc_first(tc_ranked(parts), 2))
		if (part->weight >= NOTABLE_CALLEE * weight)
			TC_APPEND(&named, with_share(plain_frame(tc_as_name(part->name)),
						     part->weight / p->whole));
	return named.count ? tc_phrase(" That is above all in %s.", tc_join(named, " and ")) :
			     " That is spread over many calls.";
}

static const char *advice_on_path(const struct profile *p, const struct hot_path *path,
				  const struct tc_row *hot)
{
	const char *const name = tc_brief(hot->name);

	if (p->sort == OF_ALLOCATIONS)
		return tc_phrase(
			"Allocate less in %s: reuse its buffers and objects, or give them their full size at once.",
			name);
	if (p->sort == OF_MEMORY_IN_USE)
		return tc_phrase(
			"See what keeps the memory from %s alive. If its share grows from one heap profile to the next, it leaks.",
			name);
	if (p->sort == OF_WAITS)
		return tc_phrase(
			"%s is blocked there, off the CPU, so faster code will not help. Unless that thread is merely idle, wait less often, or shorten what it waits for.",
			name);
	TC_FOR_EACH (frame, path->beneath)
		if (frame->weight >= RULING_CALLEE * hot->weight && advice_on_frame(frame->name))
			return tc_phrase("Look at how %s uses %s. %s", name,
					 tc_brief(plain_frame(frame->name)),
					 advice_on_frame(frame->name));
	if (2 * path->self >= hot->weight)
		return tc_phrase(
			"Call %s less often, or give it a better algorithm: a profile by lines, as of perf annotate, shows its hot loop.",
			name);
	return tc_phrase(
		"Make those calls less often, or keep their results. The flame graph shows the rest of what %s does.",
		name);
}

static const char *cure_of(const struct tc_row *frame)
{
	return advice_on_frame(tc_as_name(frame->name));
}

/* Whether the libraries' frames lie straight under the command, with none of the program's. */
static bool lacks_callers(const struct profile *p, const struct hot_path *path)
{
	double orphaned = 0;

	if (!is_of_perf(p) || path->functions.count != 1 ||
	    tc_number(path->functions.at[0], "depth") > 0)
		return false;
	TC_FOR_EACH (callee, path->callees)
		orphaned += owner_of_frame(callee->name) == OWN_FRAME ? 0 : callee->weight;
	return 2 * orphaned > p->whole;
}

static void ask_for_callers(const struct profile *p, const struct hot_path *path,
			    struct finding *verdict)
{
	const char *cure = NULL;

	TC_FOR_EACH (like, tc_ranked(tc_group_by(p->frames, cure_of)))
		cure = !cure && like->weight >= RULING_CALLEE * p->whole ? like->name : cure;
	verdict->headline = tc_phrase(
		"Most of %s of %s lie in libraries or the kernel, and their stacks do not name the caller.%s",
		weight_name(p), tc_brief(path->functions.at[0]->name), parts_of(p, path, p->whole));
	verdict->advice = tc_phrase(
		"%s%sTo see the callers, record with perf record --call-graph dwarf, and do not strip the program's symbols.",
		cure ? cure : "", cure ? " " : "");
}

/* If a state of the engine outweighs the hot function, the verdict starts with it. */
static void name_engine_state(const struct profile *p, const struct tc_row *hot,
			      struct finding *verdict)
{
	const struct tc_row *const top = tc_longest(p->frames);
	const struct engine_state *const state = engine_state_of(top->name);

	if (!state || top->weight < hot->weight)
		return;
	verdict->headline = tc_phrase("%s in %s of %s.%s%s", state->what,
				      tc_as_percent(top->weight / p->whole), weight_name(p),
				      hot == top ? "" : " ", hot == top ? "" : verdict->headline);
	verdict->advice = state->advice;
	verdict->gain = 0;
}

static void name_hot_path(struct tc_job *job, const struct profile *p, struct finding *verdict)
{
	const struct hot_path path = find_hot_path(job, p->measure, p->whole);

	if (lacks_callers(p, &path)) {
		ask_for_callers(p, &path, verdict);
		return;
	}
	const struct tc_row *const hot = path.functions.count ?
						 path.functions.at[path.functions.count - 1] :
						 tc_longest(p->frames);
	const struct tc_measure measure =
		tc_measure_of(TC_HOLDS_UNIT, tc_str_of(p->unit ? p->unit : ""), TC_STR(""));
	const double share = fmin(hot->weight / p->whole, 1);
	const char *const claim = tc_phrase("%s has %s of %s", tc_brief(hot->name),
					    tc_as_percent(share), weight_name(p));
	const char *const parts = path.functions.count ? parts_of(p, &path, hot->weight) : "";
	const size_t taken = strlen(claim) + strlen(", under .") + strlen(parts);

	verdict->headline = tc_phrase(
		"%s%s.%s", claim,
		callers_of(path.functions, HEADLINE_ROOM - TC_MIN(taken, HEADLINE_ROOM)), parts);
	verdict->advice = advice_on_path(p, &path, hot);
	add_text(verdict, "name", hot->name);
	if (verdict->run <= 0 && measure.quantity == TC_HOLDS_TIME)
		verdict->run = p->whole * (double)measure.ns / 1000;
	/* A function that has it all, and only hands it on, is no place for a cure. */
	if (p->sort == OF_CPU &&
	    fmax(path.self, tc_longest(path.callees)->weight) >= RULING_CALLEE * hot->weight)
		verdict->gain = share * verdict->run;
	name_engine_state(p, hot, verdict);
}

static bool judge_profile(struct tc_job *job, const struct profile *p, struct finding *verdict)
{
	const struct tc_row nameless = tc_sum(tc_pick(p->frames, is_nameless));
	const bool is_few = count_samples(p) < FEWEST_SAMPLES;

	if (p->whole <= 0 || (is_few && tc_path(job).count))
		return false;
	name_hot_path(job, p, verdict);
	verdict->explains = verdict->run;
	if (2 * nameless.weight > p->whole) {
		verdict->headline =
			tc_phrase("Symbols are missing for %s of %s, above all in %s. %s",
				  tc_as_percent(nameless.weight / p->whole), weight_name(p),
				  tc_brief(nameless.longest->name), verdict->headline);
		verdict->advice =
			"Record again with symbols: build with -g and -fno-omit-frame-pointer, do not strip the program, and install its libraries' debug symbols. The kernel's need root, and code that is compiled as it runs needs a perf map.";
		verdict->gain = 0;
	} else if (is_few) {
		verdict->headline =
			tc_phrase("There are too few samples to trust. %s", verdict->headline);
		verdict->advice =
			"Record for longer, or at a higher rate, as by perf record -F 5000. If the run was long, it mostly waited: strace -f -ttt -T shows for what.";
		verdict->gain = 0;
	}
	return true;
}

bool profile_bound(struct diagnosis *d, struct finding *verdict)
{
	struct tc_list measures = { 0 };
	struct profile largest = { 0 };

	tc_list_measures(&measures, d->job->folder);
	for (size_t i = 0; i < measures.count; i++) {
		const char *const measure = tc_keep(tc_str_of(measures.items[i]));

		if (tc_is(measure, TC_SPANS) || tc_is(measure, TC_TRACKS))
			continue;
		const struct profile p = read_profile(d->job, measure);

		largest = p.records > largest.records ? p : largest;
	}
	tc_list_free(&measures);
	return judge_profile(d->job, &largest, verdict);
}

/* A compiler's or a build tool's trace: the source that takes the most time. */
#include "rule.h"

#include <math.h>

/* The verdict moves on to a part of a source if the part has this much of its time. */
#define MOST 0.6
/* A source with a smaller share than this does not stand out. */
#define NOTABLE 0.15
#define MOST_STEPS 64
/* A build whose targets take less than this many times its length runs them one by one. */
#define SIDE_BY_SIDE 1.2

static const struct sort {
	const char *cat, *doing, *advice;
} sorts[] = {
	{ "header", "Parsing the header",
	  "Include it in fewer files, move what it includes into the source files that need it, or precompile it." },
	{ "template", "Instantiating the template",
	  "Instantiate it for fewer types or less deeply, or only once: declare it extern template, and define it in one file." },
	{ "definition", "Parsing", "Make that definition smaller, or move it out of the headers." },
	{ "constant", "Evaluating the constant",
	  "Compute it at run time, or generate its value once and include that." },
	{ "function", "Generating and optimising the code of",
	  "Split that function, inline and unroll less in it, or compile its file with less optimisation." },
	{ "unit", "Optimising", "Split that file, or compile it with less optimisation." },
	{ "command", NULL,
	  "Keep its result in a cache variable so that it runs once, do it less often, or move it to build time with add_custom_command." },
	{ "module", "Compiling",
	  "Simplify its types, and annotate what its functions return. For a library's declarations, set skipLibCheck." },
	{ "item", "Compiling", "Split that item, or make it less generic." },
	{ "target", "Building",
	  "Split that target or make it cheaper, and let it start early: the build cannot be shorter than it is." },
};

static const struct sort *sort_of(const struct tc_row *source)
{
	size_t i = 0;

	while (i + 1 < TC_COUNT(sorts) && !tc_is(tc_text(source, "cat"), sorts[i].cat))
		i++;
	return &sorts[i];
}

/* False for what comes with the system or the compiler. */
static bool is_own(const struct tc_row *source)
{
	const char *const subject = tc_text(source, "subject");

	return subject &&
	       !tc_matches(subject,
			   "/usr/include/* /usr/lib* /usr/bin/* /usr/share/* */include/c++/* "
			   "*/lib/clang/* */share/cmake* */node_modules/* std::* __* _ZNSt* _ZSt*");
}

/* A long path keeps its end, and the path of a system's header only its last part. */
static const char *short_subject(const struct tc_row *source)
{
	const char *subject = tc_as_name(tc_text(source, "subject"));
	const char *const slash = strrchr(subject, '/');

	if (slash && !is_own(source))
		return tc_is(sort_of(source)->cat, "header") ?
			       tc_phrase("<%s>", tc_brief(slash + 1)) :
			       tc_brief(slash + 1);
	while (strlen(subject) > TC_BRIEF && strchr(subject + 1, '/'))
		subject = strchr(subject + 1, '/') + 1;
	return tc_brief(subject + (tc_starts(tc_str_of(subject), TC_STR("./")) ? 2 : 0));
}

static const char *label(const struct tc_row *source)
{
	return sort_of(source)->doing ? short_subject(source) :
					tc_phrase("%s at %s", tc_brief(tc_text(source, "name")),
						  short_subject(source));
}

static const struct tc_row *largest_part(struct tc_rows rows, const struct tc_row *source)
{
	return tc_longest(tc_group(tc_having(rows, "within", source->name), "subject"));
}

/* The nearest source of the project's own that leads to most of this one, or NULL. */
static const struct tc_row *own_origin(struct tc_rows sources, const struct tc_row *source)
{
	for (size_t step = 0; source && step < MOST_STEPS; step++) {
		const char *const within = tc_longest(tc_group(source->members, "within"))->name;

		source = within ? tc_named(sources, within) : NULL;
		if (source && is_own(source))
			return source;
	}
	return NULL;
}

static const struct tc_row *hot_source(struct tc_rows rows, struct tc_rows sources)
{
	const struct tc_row *hot = tc_longest(sources);

	for (size_t step = 0; step < MOST_STEPS; step++) {
		const struct tc_row *const part = largest_part(rows, hot);

		if (part->time < MOST * hot->time || !is_own(part))
			break;
		hot = tc_named(sources, part->name);
	}
	return hot;
}

/* Targets run side by side, so one is held against the build's length. */
static void judge_build(struct finding *verdict, struct tc_rows targets)
{
	const double all = tc_sum(targets).time, longest = tc_longest(targets)->time;

	verdict->headline =
		tc_phrase("%s On average, %.1f of the %s run at once.", verdict->headline,
			  all / verdict->run, tc_counted((double)targets.count, "target"));
	if (all < SIDE_BY_SIDE * verdict->run && 2 * longest < all) {
		verdict->advice =
			"The targets are built one after another. Run more jobs in parallel (-j), and drop the dependencies that chain them.";
		verdict->gain = all - longest;
	}
}

bool compiler_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows rows = tc_evidence(d->job, "source");
	const struct tc_rows sources = tc_group(rows, "subject");

	if (tc_longest(sources)->time <= 0)
		return false;
	const struct tc_row *const hot = hot_source(rows, sources), *const part =
									    largest_part(rows, hot);
	const struct tc_row *const origin = own_origin(sources, hot);
	const struct sort *const sort = sort_of(hot);
	const bool is_build = tc_is(sort->cat, "target");

	verdict->run = tc_trace_length(d->job);
	const double whole = is_build ? verdict->run : tc_sum(tc_evidence(d->job, "root")).time;
	const double share = hot->time / fmax(whole, hot->time);

	verdict->headline = tc_phrase(
		"%s%s %s%s takes %s%s, %s of the %s.",
		share < NOTABLE ? "No one source stands out. " : "",
		sort->doing ? sort->doing : "The command", label(hot),
		origin ? tc_phrase(", reached from %s,", label(origin)) : "", tc_as_time(hot->time),
		hot->count > 1 ? tc_phrase(" in all (%s)", tc_counted(hot->count, "time")) : "",
		tc_as_percent(share), is_build ? "build" : "traced time");
	if (3 * part->time >= hot->time)
		verdict->headline = tc_phrase("%s Of that, %s is in %s.", verdict->headline,
					      tc_as_time(part->time), label(part));
	verdict->advice =
		share < NOTABLE ?
			"The time is spread over many sources, so do less of it again: cache the results, and rebuild only what has changed." :
			sort->advice;
	verdict->explains = verdict->run;
	verdict->gain = share < NOTABLE ? 0 : share * verdict->run;
	add_text(verdict, "subject", hot->name);
	if (is_build)
		judge_build(verdict, sources);
	return true;
}

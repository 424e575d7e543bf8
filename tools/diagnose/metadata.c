/* metadata: opening, closing and looking up files takes much of the run. */
#include "io.h"

#define USUAL_SHARE 0.5
/* A file that is opened this often is opened again and again. */
#define MANY_OPENS 4
/* Fewer calls than this are slow, and not many. */
#define FEW_CALLS 10

static double least_share = NOT_SET;

/* What the calls are for: the start of the headline, and the advice. */
struct habit {
	const char *what, *advice, *advice_for_jobs;
};

enum {
	OTHER,
	SLOW,
	CREATES,
	OPENS,
	REOPENS,
	ALL_OPEN,
	LIBRARIES,
	CLOSES,
	STATS,
	WALKS,
	SEARCHES,
	RESOLVES,
	SEEKS,
	HABITS
};

static const struct habit habits[HABITS] = {
	[OTHER] = { "Creating, renaming and removing files",
		    "Use fewer and larger files, and change each in place or only once.", "" },
	[SLOW] = { "Waiting for a few slow metadata calls",
		   "Find out why the file system answers so slowly, or keep these files on a faster one.",
		   "" },
	[CREATES] = { "Creating many small files",
		      "Write fewer and larger files: put the records in one file, an archive or a database.",
		      " One file for each rank, or one shared file, spares the metadata server." },
	[OPENS] = { "Opening many files",
		    "Pack the data into fewer and larger files, such as an archive or a database, and keep them open.",
		    " Or copy them to a local disk first." },
	[REOPENS] = { "Opening the same file again and again",
		      "Open the file once, and keep it open.", "" },
	[ALL_OPEN] = { "Opening the same files in every process",
		       "Let one process open them once, and hand what they hold to the others.",
		       "" },
	[LIBRARIES] = { "Opening shared libraries",
			"Start fewer processes, or link them with fewer shared libraries.",
			" Or copy the libraries to a local disk first." },
	[CLOSES] = { "Closing every possible descriptor",
		     "Close only the descriptors that are open: use close_range or O_CLOEXEC, or lower the limit (ulimit -n).",
		     "" },
	[STATS] = { "Asking for files' metadata",
		    "Do not stat a file again and again: ask once and remember the answer, or take it from the directory's listing.",
		    " On a shared file system, let one process ask for all." },
	[WALKS] = { "Walking directories",
		    "Scan fewer directories: leave out those that do not matter, or list them once and keep the list.",
		    " On a shared file system, let one process list them for all." },
	[SEARCHES] = { "Checking the directories of a search path for each look-up",
		       "Shorten the search path (PYTHONPATH, sys.path and the like), and put the directories that have the files first.",
		       "" },
	[RESOLVES] = { "Resolving paths",
		       "Resolving a path, as realpath does, takes a call for each of its parts. Resolve each path once, and keep paths short.",
		       "" },
	[SEEKS] = { "Seeking",
		    "Keep track of the position in the program, and read or write in order, or with pread and pwrite.",
		    "" },
};

static bool is_call(const struct tc_row *row, const char *part)
{
	return row->name && strstr(row->name, part);
}

static bool lists(const struct tc_row *row)
{
	return is_call(row, "getdents") || is_call(row, "readdir") || is_call(row, "opendir") ||
	       is_call(row, "scandir") || is_call(row, "ftw");
}

static size_t habit_of_opens(struct diagnosis *d, const struct tc_row *row)
{
	const char *const family = tc_text(row, "file");
	const struct tc_row opens = uses_of(d, family, "open");
	const double threads = tc_total(opens.members, "threads");

	if (is_library(row))
		return LIBRARIES;
	if (tc_pick(calls_on(d, family, "metadata").members, lists).count)
		return WALKS;
	/* Older evidence and aggregates do not count each file's opens. */
	if (opens.count == 0 && family && !tc_json(row, "several").size && row->count >= MANY_OPENS)
		return REOPENS;
	/* A data set's many files cannot all stay open from one pass to the next. */
	if (opens.count > 0 && opens.count >= MANY_OPENS * threads &&
	    opens.count / threads >= (double)opens.members.count)
		return REOPENS;
	if (calls_on(d, family, "write").count > 0 &&
	    (!family || tc_json(row, "several").size || threads < MANY_OPENS))
		return CREATES;
	return threads >= MANY_OPENS * (double)opens.members.count && threads > 0 &&
			       !tc_json(row, "several").size ?
		       ALL_OPEN :
		       OPENS;
}

/*
 * As many stats as opens of a file are a part of opening it. Far more, of directories that were
 * listed, are how an importer sees whether its lists still hold.
 */
static size_t habit_of_stats(struct diagnosis *d, const struct tc_row *row)
{
	const struct tc_row calls = calls_on(d, tc_text(row, "file"), "metadata");
	const double listings = tc_sum(tc_pick(calls.members, lists)).count;

	TC_FOR_EACH (other, calls.members)
		if (effect_of(d, other) == TC_OPENS && 2 * other->count >= row->count)
			return habit_of_opens(d, other);
	return listings > 0 && row->count >= MANY_OPENS * listings && tc_json(row, "file").size ?
		       SEARCHES :
		       STATS;
}

/* Far more closes than opens, and of no file. */
static bool closes_blindly(struct diagnosis *d, const struct tc_row *closes)
{
	double opens = 1;

	if (tc_json(closes, "file").size)
		return false;
	TC_FOR_EACH (call, tc_group_names(sum_calls(d, is_metadata).members))
		opens += effect_of(d, call) == TC_OPENS ? call->count : 0;
	return closes->count > MANY_OPENS * opens;
}

static size_t habit_of(struct diagnosis *d, const struct tc_row *row)
{
	const enum tc_position effect = effect_of(d, row);

	if (!row->name)
		return OPENS;
	if (lists(row))
		return WALKS;
	if (effect == TC_CLOSES && closes_blindly(d, row))
		return CLOSES;
	if (effect == TC_OPENS || effect == TC_CLOSES)
		return habit_of_opens(d, row);
	if (effect != TC_IGNORES_POSITION || is_call(row, "tell"))
		return SEEKS;
	if (is_call(row, "readlink") || is_call(row, "realpath"))
		return RESOLVES;
	if (is_call(row, "stat") || is_call(row, "access") || is_call(row, "xattr") ||
	    is_call(row, "fcntl"))
		return habit_of_stats(d, row);
	return OTHER;
}

/* Sorts the calls by their habit, and gives the habit with the most time on the path. */
static size_t main_habit(struct diagnosis *d, struct tc_rows calls, struct tc_rows *by_habit)
{
	double times[HABITS] = { 0 };
	size_t most = OTHER;

	TC_FOR_EACH (row, calls) {
		const size_t habit = habit_of(d, row);

		TC_APPEND(&by_habit[habit], row);
		times[habit] += time_on_path(d, only(row));
	}
	for (size_t habit = 0; habit < HABITS; habit++)
		most = times[habit] > times[most] ? habit : most;
	/* A walk looks at each file that it lists. */
	if (most == STATS && 10 * times[WALKS] >= times[STATS]) {
		TC_FOR_EACH (row, by_habit[STATS])
			TC_APPEND(&by_habit[WALKS], row);
		return WALKS;
	}
	return most;
}

/* Those of the costliest call; but an open says more than the closes and stats that come with it.
 */
static struct tc_rows telling_calls(struct diagnosis *d, struct tc_rows calls)
{
	const struct tc_rows by_name = tc_ranked(tc_group_names(calls));

	TC_FOR_EACH (call, by_name)
		if (effect_of(d, call) == TC_OPENS && 4 * call->time >= by_name.at[0]->time)
			return call->members;
	return tc_longest(by_name)->members;
}

/* The advice cures one habit, and with it the other calls on that habit's files. */
static void cure_habit(struct diagnosis *d, struct cure *cure, struct tc_rows calls,
		       struct tc_rows habit)
{
	struct tc_index files = { 0 };

	TC_FOR_EACH (row, habit)
		tc_file(&files, tc_text(row, "file"), NULL, row);
	TC_FOR_EACH (row, calls)
		cure_calls(d, cure, only(row),
			   tc_find(&files, tc_text(row, "file"), NULL)->count > 0);
}

/* With fewer and larger files, the transfers grow too. */
static void join_transfers(struct diagnosis *d, struct cure *cure, struct tc_rows opens)
{
	TC_FOR_EACH (file, tc_group(opens, "file"))
		TC_FOR_EACH (row, tc_pick(calls_on(d, file->name, NULL).members, is_transfer))
			if (row->count <= 2 * file->count)
				cure_also(d, cure, only(row), overhead_of(d, row));
}

static void check(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct tc_row metadata = sum_calls(d, is_metadata);
	const double all =
		tc_sum(tc_evidence(d->job, "io")).time - sum_calls(d, tc_waits_on_channel).time;
	struct tc_rows by_habit[HABITS] = { 0 };
	const size_t most = main_habit(d, metadata.members, by_habit);
	const struct habit *const habit = &habits[metadata.count < FEW_CALLS ? SLOW : most];
	struct cure cure = { 0 };

	cure_habit(d, &cure, metadata.members, by_habit[most]);
	const bool is_much = least_share >= 0 ?
				     metadata.time >= least_share * all :
				     metadata.time >= USUAL_SHARE * all || saves_much(d, &cure);

	if (most == CREATES || most == OPENS)
		join_transfers(d, &cure, by_habit[most]);
	struct finding *const finding = is_much ? add_io_finding(d, &cure, is_metadata) : NULL;

	if (!finding)
		return;
	const struct tc_rows calls = telling_calls(d, by_habit[most]);

	finding->explains = tc_sum(cure.saved).time;

	finding->headline = tc_phrase("%s takes %s, with %s.", habit->what,
				      part_of_run(d, finding->explains), calls_phrase(d, calls));
	add_detail(finding, tc_phrase("Metadata calls are %s of the I/O time.",
				      tc_as_percent(metadata.time / all)));
	finding->advice =
		tc_phrase("%s%s", habit->advice, is_local(d) ? "" : habit->advice_for_jobs);
	blame_file(d, finding, calls, "op == \"metadata\"" OF_FILES, "name", "dur");
	if (!finding->command)
		finding->command = stored_command(d->shown_as, TC_IO, "has op", "cat,op");
}

const struct rule metadata_rule = {
	.name = "metadata",
	.check = check,
	.options = { { "metadata-share", 0, TC_FRACTION, &least_share, "N%",
		       "of the I/O time (50%)" } },
	.does_without_evidence = true,
};

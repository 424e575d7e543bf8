/* reread: the same bytes are read more than once, by one process or by many. */
#include "io.h"

#include <math.h>

/* A family's files count if this share of the bytes that are read from them were read before. */
#define LEAST_AGAIN 0.25
/* Between reads of fewer bytes than this, the time goes to making the calls. */
#define LEAST_PROCESSED 256
/* In bytes a microsecond. Computing beyond this rate only happens to follow the read. */
#define SLOWEST_PARSER 1

/* What these give changes from one read to the next. */
static bool is_special(const char *file)
{
	return !strncmp(file, "/proc/", 6) || !strncmp(file, "/sys/", 5) ||
	       (!strncmp(file, "/dev/", 5) && strncmp(file, "/dev/shm/", 9) != 0);
}

/* A file has no more different bytes than lie between its reads' ends, or than were written. */
static double share_again(struct diagnosis *d, const char *family)
{
	const struct tc_rows uses = uses_of(d, family, "read").members;
	const double read = tc_total(uses, "bytes");
	const double all_read = bytes_of(calls_on(d, family, "read").members);
	const double written = bytes_of(calls_on(d, family, "write").members);

	if (read <= 0 || all_read <= 0)
		return 0;
	return 1 - fmax((tc_total(uses, "to") - tc_total(uses, "from")) / read, written / all_read);
}

static void describe(struct diagnosis *d, struct finding *finding, struct tc_rows reads)
{
	const char *const family = costliest_file(d, reads)->name;
	const struct tc_rows uses = uses_of(d, family, "read").members;
	const double times = 1 / (1 - share_again(d, family));
	const double readers = tc_total(uses, "threads") / (double)uses.count;
	const bool is_by_all = readers >= 2 && times < 1.5 * readers;

	finding->headline = tc_phrase(
		"The same %s %s times%s, which takes %s: %s move %s.",
		4 * calls_on(d, family, "metadata").time > calls_on(d, family, "read").time ?
			"data is opened and read" :
			"bytes are read",
		times < 10 ? tc_phrase("%.2g", times) : tc_as_count(round(times)),
		is_by_all ? tc_phrase(", again by each of %s %s", tc_as_count(round(readers)),
				      is_local(d) ? "processes" : "ranks") :
			    " over",
		part_of_run(d, finding->explains), calls_phrase(d, reads),
		tc_as_size(bytes_of(reads)));
	if (!is_by_all)
		finding->advice =
			is_local(d) ?
				"Read the data once and keep the result in memory, instead of reading it again each time. If a database scans it for each query, add an index." :
				"Read the data once and keep it in memory, instead of reading it again each time. If it is too large, cache it on the node.";
	else if (is_local(d))
		finding->advice =
			"Read the data once, in one process that does all the work on it, instead of again in each.";
	else
		finding->advice =
			"Let each rank read only its own part; or read the data once, on one rank, and broadcast it.";
}

/* Nor need it be parsed or scanned again. Gives the path's time for that. */
static double cure_processing(struct diagnosis *d, struct cure *cure)
{
	const struct tc_rows computing = tc_group(
		tc_having(tc_having(tc_path_work(d->job), "state", "computing"), "op", NULL),
		"file");
	double time = 0;

	TC_FOR_EACH (file, tc_group(cure->calls, "file")) {
		const struct tc_row *const work = tc_named(computing, file->name);

		if (work && bytes_of(file->members) >= LEAST_PROCESSED * file->count) {
			const double parsing =
				fmin(work->time, bytes_of(file->members) / SLOWEST_PARSER);

			tc_add_copy(&cure->saved, *work)->time =
				parsing * share_again(d, file->name);
			time += parsing;
		}
	}
	return time;
}

static void check(struct diagnosis *d)
{
	struct cure cure = { 0 };

	if (!need_io_calls(d))
		return;
	const struct tc_rows reads = tc_having(sum_calls(d, is_transfer).members, "op", "read");

	if (!tc_having(tc_evidence(d->job, "file-use"), "use", "read").count)
		does_not_apply(d, "the traces have no reads with offsets");
	TC_FOR_EACH (file, tc_group(reads, "file"))
		if (file->name && !is_special(file->name) && !is_library(file) &&
		    share_again(d, file->name) >= LEAST_AGAIN)
			cure_calls(d, &cure, file->members, share_again(d, file->name));
	/* What is not read again need not be opened again either. */
	TC_FOR_EACH (file, tc_group(cure.calls, "file"))
		cure_also(d, &cure, calls_on(d, file->name, "metadata").members,
			  share_again(d, file->name));
	const double processing = cure_processing(d, &cure);
	struct finding *const finding = add_io_finding(d, &cure, is_transfer);

	if (!finding)
		return;
	finding->explains += processing;
	describe(d, finding, cure.calls);
	blame_file(d, finding, cure.calls, "op == \"read\"" OF_FILES, "name", "dur,size");
}

const struct rule reread_rule = { .name = "reread", .check = check };

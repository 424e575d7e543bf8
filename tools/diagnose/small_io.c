/* small-io: many transfers are too small to be worth a call each. */
#include "io.h"

#include <inttypes.h>
#include <math.h>

/* A transfer is small only if making the call is this much of its time. */
#define LEAST_OVERHEAD (1. / 3)
/* In microseconds. stdio's calls are quicker than this on average if few of them reach the file. */
#define BUFFERED_CALL 3
/* And a call on a pipe that is quicker than this, even under strace, has not waited. */
#define QUICK_CALL 100
/* Small writes that take this long do not stop at a cache: on one machine, and in a job. */
#define SLOW_LOCAL_WRITE 60
#define SLOW_REMOTE_WRITE 1000

static int64_t small_size = 1 << 20;

static bool is_flush(const struct tc_row *row)
{
	return row->name && strstr(row->name, "fflush");
}

static bool is_small(const struct tc_row *row)
{
	return is_transfer(row) && tc_number(row, "size") < (double)small_size;
}

static bool is_read_or_write(const struct tc_row *row)
{
	return has_op(row, "read") || has_op(row, "write");
}

/* Nearly all of a buffered stream's time is in the few calls that fill or empty the buffer. */
static bool is_buffered(struct diagnosis *d, const struct tc_row *row)
{
	const struct tc_call *const call = call_of(d, row);

	if (!call || (call->moves == TC_MOVES_RESULT && !strstr(row->name, "printf") &&
		      !strstr(row->name, "get")))
		return false;
	return row->time < BUFFERED_CALL * row->count ||
	       bytes_of(only(row)) * tc_number(row, "longest") / row->time >= (double)small_size;
}

/* Calls on a pipe or a terminal are waits, but for those that are too quick to have waited. */
static bool passes_bytes_on(const struct tc_row *row)
{
	return has_op(row, "other") && tc_number(row, "bytes") > 0 &&
	       row->time < QUICK_CALL * row->count && is_on_channel(row) &&
	       !tc_starts(tc_unquoted(tc_json(row, "file")), TC_STR("socket:")) &&
	       !tc_starts(tc_unquoted(tc_json(row, "file")), TC_STR("anon_inode:"));
}

/* A pipe's reader gets what its writer sent, so only single bytes show that it asks for too few. */
static bool moves_bytes(const struct tc_row *row)
{
	if (!passes_bytes_on(row))
		return is_read_or_write(row);
	return (row->name && strstr(row->name, "write")) || tc_number(row, "bytes") <= row->count;
}

/* With a size. An fflush moves what the writes before it have left in the buffer. */
static struct tc_row as_transfer(struct diagnosis *d, const struct tc_row *row)
{
	if (!is_flush(row) && !passes_bytes_on(row))
		return *row;
	const double bytes =
		bytes_of(passes_bytes_on(row) ? only(row) :
						calls_on(d, tc_text(row, "file"), "write").members);

	return tc_with_json(*row, "size", tc_phrase("%.0f", bytes / fmax(row->count, 1)));
}

static struct cure larger_calls(struct diagnosis *d)
{
	struct cure cure = { 0 };

	TC_FOR_EACH (row, sum_calls(d, moves_bytes).members) {
		const struct tc_row moved = as_transfer(d, row);

		if (!is_small(&moved) || is_library(row) || (!is_flush(row) && is_buffered(d, row)))
			continue;
		const double overhead = overhead_of(d, &moved);

		if (overhead < LEAST_OVERHEAD)
			continue;
		cure_calls(d, &cure, only(row), overhead);
	}
	/* A seek before each transfer goes with it. */
	TC_FOR_EACH (file, tc_group(cure.calls, "file"))
		TC_FOR_EACH (row, calls_on(d, file->name, "metadata").members)
			if (row->count <= 2 * file->count &&
			    (effect_of(d, row) == TC_SEEKS ||
			     effect_of(d, row) == TC_SEEKS_TO_RESULT))
				cure_also(d, &cure, only(row), 1);
	return cure;
}

/* How many threads' transfers lie in turn, each between the others', in one file; or else 0. */
static double interleaved_threads(struct diagnosis *d, const char *family, const char *op)
{
	TC_FOR_EACH (use, uses_of(d, family, op).members) {
		const double extent = tc_number(use, "to") - tc_number(use, "from");

		if (tc_number(use, "spanned") > 1.5 * fmax(extent, tc_number(use, "bytes")))
			return tc_number(use, "threads");
	}
	return 0;
}

static const char *advice_for_writes(struct diagnosis *d, struct tc_row calls)
{
	const double each =
		(is_local(d) ? time_on_path(d, calls.members) : calls.time) / calls.count;

	if (is_flush(calls.longest))
		return "Do not flush after each small write: let the buffer fill.";
	if (each > (is_local(d) ? SLOW_LOCAL_WRITE : SLOW_REMOTE_WRITE))
		return tc_phrase(
			"Gather the small writes in a buffer, and write it in large pieces. "
			"Each takes %s, so it may wait for the device: see whether the file is opened with O_SYNC, O_DSYNC or O_DIRECT.",
			tc_as_time(each));
	return is_local(d) ?
		       "Gather the small writes in a buffer, and write it in large pieces. Do not flush after each line or record." :
		       "Gather the small writes in a buffer, and write it in pieces of a megabyte or more.";
}

/* The reads or the writes, whichever the run waited for longer. */
static struct tc_row main_side(struct diagnosis *d, struct tc_rows calls, bool *writes)
{
	struct tc_rows sides[2] = { 0 };

	TC_FOR_EACH (row, calls)
		TC_APPEND(&sides[has_op(row, "write") ||
				 (call_of(d, row) && call_of(d, row)->op == TC_OP_WRITE)],
			  row);
	*writes = time_on_path(d, sides[true]) >= time_on_path(d, sides[false]);
	return tc_sum(sides[*writes]);
}

static double mean_size(struct diagnosis *d, struct tc_row calls)
{
	double bytes = 0;

	TC_FOR_EACH (row, calls.members)
		bytes += bytes_of(only(tc_copy(as_transfer(d, row))));
	return round(bytes / calls.count);
}

static void describe(struct diagnosis *d, struct finding *finding, struct tc_row calls, bool writes)
{
	const char *const op = writes ? "write" : "read";
	const double waited = time_on_path(d, calls.members),
		     other_side = finding->explains - waited;
	const double threads = interleaved_threads(d, costliest_file(d, calls.members)->name, op);
	const bool is_random =
		4 * tc_sum(tc_having(calls.members, "order", "backward")).count > calls.count;

	finding->headline = tc_phrase(
		"Small %ss%s take %s: %s move %s each%s.", op,
		is_random   ? " at random offsets" :
		threads > 1 ? tc_phrase(", which %s interleave in one shared file,",
					tc_counted(threads, is_local(d) ? "thread" : "rank")) :
			      "",
		part_of_run(d, waited), calls_phrase(d, calls.members),
		tc_as_size(mean_size(d, calls)),
		other_side > waited / 2 ?
			tc_phrase("; small %s take %s more", writes ? "reads" : "writes",
				  tc_as_time(other_side)) :
			"");
	if (threads > 1 && !is_random && !is_local(d))
		finding->advice =
			"Give each rank one contiguous part of the file, and move it in large pieces; or use collective I/O (MPI-IO, HDF5), which gathers strided pieces.";
	else if (other_side > waited / 2 && !is_random)
		finding->advice =
			"Read and write through a larger buffer, in blocks of a megabyte or so.";
	else if (writes)
		finding->advice = advice_for_writes(d, calls);
	else if (is_random)
		finding->advice =
			"Read the file in large pieces, in order, and serve the small reads from memory; or sort the requests and join neighbours.";
	else if (mean_size(d, calls) <= 1)
		finding->advice =
			"Read in large pieces into a buffer, and not a byte at a time. A shell's read may do that: use awk, sed or the like.";
	else
		finding->advice =
			"Read in large pieces into a buffer, and serve the small reads from it.";
}

static void check(struct diagnosis *d)
{
	if (small_size < 1 || (small_size & (small_size - 1)))
		tc_misuse(d->job->tool, "--small-size takes a power of two, such as 64K");
	if (!tc_ok(d->job->tool) || !need_io_calls(d))
		return;
	const struct cure cure = larger_calls(d);
	struct finding *const finding = are_many(d, &cure, min_transfers, USUAL_MIN_TRANSFERS) ?
						add_io_finding(d, &cure, is_small) :
						NULL;

	if (sum_calls(d, is_transfer).count == 0 && sum_calls(d, is_read_or_write).count > 0)
		not_checked(d, "the traces have no sizes");
	if (!finding)
		return;
	bool writes;
	const struct tc_row calls = main_side(d, cure.calls, &writes);
	const char *const where =
		tc_phrase("op in (\"read\", \"write\") and (size < %" PRId64 "%s)%s", small_size,
			  has_aggregates(d) || tc_counted_runs(d->job).count ? " or has count" : "",
			  is_on_channel(&calls) ? "" : OF_FILES);

	describe(d, finding, calls, writes);
	blame_file(d, finding, calls.members, where, "name,size:bin", "dur,size");
}

const struct rule small_io_rule = {
	.name = "small-io",
	.check = check,
	.options = { { "small-size", 0, TC_SIZE, &small_size, "SIZE",
		       "a transfer under this is small (1M)" },
		     { "min-transfers", 0, TC_INTEGER, &min_transfers, "N",
		       "small-io and random-io need more than this (1000)" } },
};

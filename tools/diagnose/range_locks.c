/* lock, in a parallel job: ranks queue for a file's locks, as MPI-IO's do for data sieving. */
#include "io.h"

#include <math.h>

static bool is_lock(const struct tc_row *row)
{
	return has_op(row, "lock");
}

/*
 * To write scattered pieces, data sieving locks their whole range, reads it, and writes it back. So
 * about as much is read as written, and ranks write over each other. Gives how many times over.
 */
static double times_sieved(struct diagnosis *d, const char *family)
{
	const struct tc_rows uses = uses_of(d, family, "write").members;
	const double extent = tc_total(uses, "to") - tc_total(uses, "from");
	const double written = bytes_of(calls_on(d, family, "write").members);
	const double read = bytes_of(calls_on(d, family, "read").members);

	if (extent <= 0 || 2 * read < written || read > 2 * written ||
	    !strstr(calls_on(d, family, "lock").longest->name, "fcntl"))
		return 0;
	return fmax(tc_total(uses, "bytes") / extent, 1);
}

static void check(struct diagnosis *d)
{
	const struct tc_row locks =
		is_local(d) || !d->job->has_evidence ? (struct tc_row){ 0 } : sum_calls(d, is_lock);
	struct cure cure = { 0 };

	if (locks.count == 0) {
		does_not_apply(d, "the traces have no waits for a lock");
		return;
	}
	cure_calls(d, &cure, locks.members, 1);
	const char *const family = costliest_file(d, locks.members)->name;
	const double times = family ? times_sieved(d, family) : 0;

	if (times > 0) {
		cure_also(d, &cure, calls_on(d, family, "read").members, 1);
		cure_also(d, &cure, calls_on(d, family, "write").members, 1 - 1 / times);
	}
	struct finding *const finding = add_io_finding(d, &cure, is_lock);

	if (!finding)
		return;
	finding->headline = tc_phrase(
		times > 0 ?
			"Ranks take turns to lock a range, read it and write it back, as MPI-IO's data sieving does. That takes %s, with %s." :
			"Waiting for a file lock that another process holds takes %s, with %s.",
		part_of_run(d, finding->explains), calls_phrase(d, locks.members));
	finding->advice =
		times > 0 ?
			"Use collective writes (MPI_File_write_all, or HDF5's collective mode), or give each rank a contiguous part of the file. The hint romio_ds_write=disable turns sieving and its locks off." :
			"Give each rank its own file or its own range of the file, so that it needs no lock; or hold the lock for less time.";
	blame_file(d, finding, locks.members, "op == \"lock\"", "name", "dur");
}

const struct rule range_locks_rule = { .name = "lock", .check = check };

/* independent-io: many ranks make small MPI-IO calls on one file, which collectives would join. */
#include "shared_files.h"

#include <math.h>

/* Calls of this mean size gain nothing by being joined. */
#define LARGE_CALL (1 << 20)

static double mean_size(const struct tc_row *file)
{
	return tc_number(file, "asked") /
	       (tc_number(file, "independent") + tc_number(file, "collective"));
}

/* The bytes that were not asked for, as in data sieving, go; and the overhead of the rest. */
static double saving(struct diagnosis *d, const struct tc_row *file)
{
	const double independent = tc_number(file, "independent");
	const double moved = tc_number(file, "moved");
	double overhead = 0, time = 0;

	if (tc_number(file, "busy_ranks") < SEVERAL_RANKS || independent <= USUAL_MIN_TRANSFERS ||
	    independent < 4 * tc_number(file, "collective") || mean_size(file) >= LARGE_CALL)
		return 0;
	TC_FOR_EACH (row, tc_pick(calls_on(d, tc_family_of(tc_text(file, "path")), NULL).members,
				  is_transfer)) {
		overhead += overhead_of(d, row) * row->time;
		time += row->time;
	}
	if (time <= 0)
		return 0;
	return transfer_time(file) *
	       (1 - (1 - overhead / time) * fmin(tc_number(file, "asked") / moved, 1));
}

static void check(struct diagnosis *d)
{
	const struct tc_row *file;
	struct finding *const finding = add_shared_finding(d, saving, &file);

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"Small independent MPI-IO calls take %s. On the shared file %s, %s make %s of %s each.",
		part_of_run(d, finding->explains), shared_name(file),
		tc_counted(tc_number(file, "ranks"), "rank"),
		tc_counted(tc_number(file, "independent"), "call"),
		tc_as_size(round(mean_size(file))));
	finding->advice =
		"Use collective calls (MPI_File_write_all and MPI_File_read_all, or H5Pset_dxpl_mpio in HDF5), which aggregate the ranks' pieces into large transfers.";
	cover_calls(finding);
}

const struct rule independent_io_rule = { .name = "independent-io", .check = check };

/* read-modify-write: MPI-IO reads a file that the program only writes, to fill the gaps. */
#include "shared_files.h"

static double saving(struct diagnosis *d, const struct tc_row *file)
{
	(void)d;
	if (tc_number(file, "asked") <= 0 || tc_number(file, "asked_to_read") > 0)
		return 0;
	return tc_number(file, "reading");
}

static void check(struct diagnosis *d)
{
	const struct tc_row *file;
	struct finding *const finding = add_shared_finding(d, saving, &file);

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"Reads that the program never asked for take %s. It only writes %s, but MPI-IO reads %s of that to fill the gaps between the pieces.",
		part_of_run(d, finding->gain), shared_name(file),
		tc_as_size(tc_number(file, "read")));
	finding->advice =
		lacks_aggregators(file) ?
			AGGREGATE_ADVICE :
		is_collective(file) ?
			"Let each collective write cover a contiguous part of the file, so that the aggregators' buffers have no gaps: write all variables in one call, or lay them out in the order of writing." :
			"Use collective writes, or give each rank a contiguous part of the file. The hint romio_ds_write=disable turns this data sieving off.";
	finding->calls = tc_having(finding->calls, "op", "read");
	finding->explains = finding->gain;
	cover_calls(finding);
}

const struct rule read_modify_write_rule = { .name = "read-modify-write", .check = check };

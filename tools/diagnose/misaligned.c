/* misaligned: ranks' writes to one file straddle its blocks, so that neighbours fight for locks. */
#include "shared_files.h"

#include <math.h>

/* Counters do not show what alignment would save, so it is taken to be this part of the time. */
#define SAVED_BY_ALIGNMENT 0.5
/* A write of more blocks than this shares too few of them to matter. */
#define MOST_BLOCKS 4
#define FEWEST_WRITES 100

static double share_misaligned(const struct tc_row *file)
{
	return fmin(tc_number(file, "misaligned") /
			    (tc_number(file, "reads") + tc_number(file, "writes")),
		    1);
}

static double mean_write(const struct tc_row *file)
{
	return tc_number(file, "written") / tc_number(file, "writes");
}

static double saving(struct diagnosis *d, const struct tc_row *file)
{
	(void)d;
	if (tc_number(file, "writes") < FEWEST_WRITES || tc_number(file, "busy_ranks") < 2 ||
	    mean_write(file) > MOST_BLOCKS * tc_number(file, "alignment"))
		return 0;
	return SAVED_BY_ALIGNMENT * share_misaligned(file) * tc_number(file, "writing");
}

static void check(struct diagnosis *d)
{
	const struct tc_row *file;
	struct finding *const finding = add_shared_finding(d, saving, &file);

	if (!finding)
		return;
	const char *const block = tc_as_size(tc_number(file, "alignment"));

	finding->headline = tc_phrase(
		"Misaligned writes take %s. On the shared file %s they move %s each, and %s of the calls start off a boundary of %s.",
		part_of_run(d, finding->gain / SAVED_BY_ALIGNMENT), shared_name(file),
		tc_as_size(round(mean_write(file))), tc_as_percent(share_misaligned(file)), block);
	finding->advice =
		lacks_aggregators(file) ?
			AGGREGATE_ADVICE :
			tc_phrase(
				"Write in multiples of %s, at offsets that are multiples of it, so that no two ranks share a block. In HDF5, use H5Pset_alignment.",
				block);
}

const struct rule misaligned_rule = { .name = "misaligned", .check = check };

/* small-io: many transfers are too small to be worth a call each. */
#include "io.h"

#include <inttypes.h>

static int64_t small_size = 1 << 20;

static bool is_small(const struct tc_row *row)
{
	return is_transfer(row) && tc_number(row, "size") < (double)small_size;
}

static bool is_read_or_write(const struct tc_row *row)
{
	return tc_is(tc_text(row, "op"), "read") || tc_is(tc_text(row, "op"), "write");
}

/* The power of two that at least half of the small transfers are under. */
static int64_t usual_size(struct tc_row small)
{
	const struct tc_rows sizes = tc_group(small.members, "size");
	int64_t size = 1;

	for (double under = 0; 2 * under < small.count && size < small_size; size *= 2)
		under += tc_sum(tc_having(sizes, "size", tc_phrase("%" PRId64, size))).count;
	return size;
}

static void check(struct diagnosis *d)
{
	if (small_size < 1 || (small_size & (small_size - 1)))
		tc_misuse(d->job->tool, "--small-size takes a power of two, such as 64K");
	if (!tc_ok(d->job->tool) || !need_io_calls(d))
		return;
	const struct tc_row all = sum_calls(d, is_transfer), small = sum_calls(d, is_small);
	struct finding *const finding =
		small.count > (double)min_transfers ? add_io_finding(d, is_small) : NULL;

	if (all.count == 0 && sum_calls(d, is_read_or_write).count > 0)
		not_checked(d, "the traces have no sizes");
	if (!finding)
		return;
	finding->headline = tc_phrase("%s of the %s are under %s, and take %s.",
				      small.count < all.count ? tc_as_count(small.count) : "All",
				      tc_counted(all.count, "transfer"),
				      tc_as_size((double)small_size), tc_as_time(small.time));
	if (usual_size(small) < small_size)
		add_detail(finding, tc_phrase("At least half of them are under %s.",
					      tc_as_size((double)usual_size(small))));
	finding->advice = io_advice(
		d,
		2 * tc_sum(tc_having(small.members, "op", "write")).time > small.time ?
			"Gather small writes in a buffer and write it in large pieces, or use collective I/O (MPI-IO, HDF5)." :
			"Read in large pieces and serve the small reads from memory, or store the data in larger chunks or files.");
	finding->command = summary_command(
		d->job,
		tc_phrase(has_aggregates(d) ?
				  "op in (\"read\", \"write\") and (size < %" PRId64
				  " or has count)" OF_FILES :
				  "op in (\"read\", \"write\") and size < %" PRId64 OF_FILES,
			  small_size),
		blame_file(d, finding)->name ? "file:family,name,size:bin" : "name,size:bin",
		"dur,size", "--sort dur_sum --limit 20");
}

const struct rule small_io_rule = {
	.name = "small-io",
	.check = check,
	.options = { { "small-size", 0, TC_SIZE, &small_size, "SIZE",
		       "a transfer under this is small (1M)" },
		     { "min-transfers", 0, TC_INTEGER, &min_transfers, "N",
		       "small-io and random-io need more than this (1000)" } },
};

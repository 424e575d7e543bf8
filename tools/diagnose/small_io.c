/* small-io: many transfers are too small to be worth a call each. */
#include "io.h"

#include <inttypes.h>

static bool is_small(const struct diagnosis *d, const struct row *row)
{
	return is_transfer(d, row) && row->size < d->limits.small_size;
}

/* The power of two that at least half of the small transfers are under. */
static int64_t usual_size(const struct diagnosis *d, double small_count)
{
	for (int64_t size = 2; size < d->limits.small_size; size *= 2) {
		double under = 0;

		FOR_ROWS (row, d->job.rows[IO])
			under += is_transfer(d, row) && row->size < size ? row->count : 0;
		if (2 * under >= small_count)
			return size;
	}
	return d->limits.small_size;
}

static bool is_small_write(const struct diagnosis *d, const struct row *row)
{
	return is_small(d, row) && is(row->op, "write");
}

static bool is_read_or_write(const struct diagnosis *d, const struct row *row)
{
	(void)d;
	return is(row->op, "read") || is(row->op, "write");
}

void check_small_io(struct diagnosis *d)
{
	if (!need_evidence(d) || !need_io_calls(d))
		return;
	const struct calls all = sum_calls(d, is_transfer), small = sum_calls(d, is_small);

	if (all.count == 0 && sum_calls(d, is_read_or_write).count > 0)
		not_checked(d, "the traces have no sizes");
	if (small.count <= (double)d->limits.min_transfers)
		return;
	struct finding *const finding = add_io_finding(d, is_small, small);

	if (!finding)
		return;
	const int64_t usual = usual_size(d, small.count);

	finding->headline = format("%s of the %s are under %s, and take %s.", as_count(small.count),
				   counted(all.count, "transfer"),
				   as_size((double)d->limits.small_size), as_time(small.time));
	if (usual < d->limits.small_size)
		finding->detail = format("At least half of them are under %s. %s",
					 as_size((double)usual), finding->detail);
	finding->advice =
		2 * sum_calls(d, is_small_write).time > small.time ?
			"Gather small writes in a buffer and write it in large pieces, or use collective I/O (MPI-IO, HDF5)." :
			"Read in large pieces and serve the small reads from memory, or store the data in larger chunks or files.";
	finding->command = summary_command(
		d, format("op in (\"read\", \"write\") and size < %" PRId64, d->limits.small_size),
		small.file.key ? "file:family,name,size:bin" : "name,size:bin", "dur,size",
		"--sort dur_sum --limit 20");
}

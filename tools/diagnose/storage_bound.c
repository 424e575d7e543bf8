/* A run that spends more time in reads and writes than in anything else is bound by its storage. */
#include "io.h"

#include <math.h>

static double time_in_other_states(struct diagnosis *d)
{
	double most = 0;

	TC_FOR_EACH (state, tc_group(tc_path_work(d->job), "state"))
		most = tc_is(state->name, "io") ? most : fmax(most, state->time);
	return most;
}

bool storage_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows transfers = sum_calls(d, is_transfer).members;
	const struct tc_rows reads = tc_having(transfers, "op", "read"),
			     writes = tc_having(transfers, "op", "write");
	const struct tc_rows syncs = tc_having(tc_evidence(d->job, "io"), "op", "sync");
	const double reading = time_on_path(d, reads),
		     syncing = writes.count ? time_on_path(d, syncs) : 0;
	const double writing = time_on_path(d, writes) + syncing;
	const double in_io = tc_sum(tc_having(tc_path_work(d->job), "state", "io")).time;
	/* Aggregates may be missing from the path, whose computing then has their time. */
	const double others = time_in_other_states(d) - fmax(reading + writing - in_io, 0);

	if (verdict->run <= 0 || reading + writing <= fmax(others, in_io / 2))
		return false;
	const bool is_read = reading > writing;
	const struct tc_row calls = tc_sum(is_read ? reads : writes);
	const double bytes = bytes_of(calls.members), time = fmax(reading, writing);

	verdict->explains = reading + writing;
	verdict->headline = tc_phrase(
		"The run is bound by the storage's speed. %s %s at %s/s takes %s: %s move %s each.",
		is_read		      ? "Reading" :
		syncing > writing / 2 ? "Writing and syncing" :
					"Writing",
		tc_as_size(bytes), tc_as_size(bytes / time * 1e6), part_of_run(d, time),
		calls_phrase(d, calls.members), tc_as_size(round(bytes / calls.count)));
	verdict->advice =
		is_local(d) ?
			"To go faster, move fewer bytes, or use faster storage." :
			"To go faster, move fewer bytes, overlap the I/O with computing, or use faster storage or more of it at once.";
	add_text(verdict, "file", file_name(d, costliest_file(d, calls.members)));
	return true;
}

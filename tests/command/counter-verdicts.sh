# shellcheck shell=bash
# The verdict from Darshan's counters, on records such as tc-darshan-parse writes.
# shellcheck disable=SC2016

# log RECORDS: analyses a run of 8 ranks and 100 s. RECORDS is jq, with times in seconds.
# A rank of null is a record that was reduced over all ranks.
log() {
	jq -nc '
	def MiB: 1048576;
	def calls($cat; $file; $rank; $op; $count; $size; $time; $args):
		{kind: "aggregate", name: $op, cat: $cat, pid: $rank, tid: $rank, rank: $rank, file: $file,
		 op: (if $op == "open" then "metadata" else $op end), dur: ($time * 1e6), count: $count,
		 size: ($count * $size), args: $args} | with_entries(select(.value != null));
	def slowest($cat; $file; $bytes; $time; $args): calls($cat; $file; null; "metadata"; 0; 0; 0;
		{slowest_rank: 3, slowest_bytes: $bytes, slowest_time: ($time * 1e6)} + $args);
	def stripes($file; $targets): {kind: "event", name: "stripes", cat: "LUSTRE", file: $file,
		args: {stripe_count: ($targets | length), targets: $targets}};
	def shared($cat; $count; $size; $time; $args): calls($cat; "/f"; null; "write"; $count; $size; 8 * $time; $args),
		slowest($cat; "/f"; $count * $size / 8; $time; $args);
	{kind: "event", name: "job", cat: "darshan", ts: 0, args: ({run_time: 1e8, ranks: 8} + '"${2:-null}"')}, ('"$1"')' >log.ndjson
	mkdir -p out
	: >out/functions.ndjson
	tc-evidence log.ndjson | tc-evidence --merge >out/evidence.ndjson
	tc-diagnose --notes out >out/findings.ndjson
}

# Each finding's rule, and its gain in seconds.
gains() {
	jq -sr 'map(select(.kind == "finding") | "\(.rule) \(.gain / 1e6 | round)") | join(", ") | if . == "" then "none" else . end' out/findings.ndjson
}

message() {
	jq -r 'select(.kind == "verdict").message' out/findings.ndjson
}

test_little_io_is_no_finding_however_small_its_calls() {
	log 'shared("POSIX"; 80000; 10; 4; {})'
	gains | is none
	message | has 'I/O is not why.* 4.00 s of 100 s'
	log 'shared("POSIX"; 80000; 10; 4; {})' '{partial: true}'
	message | has 'incomplete'
	echo '{"kind":"job","where":"has rank"}' >out/job.ndjson
	tc-diagnose --notes out | has 'The I/O that --where keeps takes 4.00 s'
}

test_mpi_io_counts_but_is_not_added_to_posix() {
	log 'shared("POSIX", "MPIIO"; 800; 64 * MiB; 60; {collective: 800})'
	gains | is none
	message | has 'Writing 50.0 GiB .* 60.0% of the run'
	log 'shared("POSIX"; 800; 64 * MiB; 20; {}), shared("MPIIO"; 800; 64 * MiB; 70; {collective: 800})'
	message | has 'MPI-IO takes 70.0 s.* 20.0 s is in the file system; for 50.0 s'
}

test_timers_that_exceed_the_run_are_distrusted() {
	log 'calls("POSIX"; "/pipe"; 0; "open"; 200; 0; 700; {})'
	gains | is none
	message | has 'cannot say.* 700 s in a run of 100 s'
}

test_the_rules_for_calls_take_counters() {
	log 'shared("POSIX"; 80000; 100; 40; {})'
	gains | is 'small-io 40'
	log 'shared("POSIX"; 80000; MiB; 40; {sizes: [0, 0, 0, 0, 80000]})'
	gains | is none
	log 'shared("POSIX"; 80000; MiB; 40; {sequential: 40000})'
	gains | is 'random-io 20'
	log 'calls("POSIX"; "/f"; range(8); "read"; 100; 8 * MiB; 40; {highest_byte: (800 * MiB - 1)})'
	gains | is 'reread 35'
	log 'range(8) as $r | calls("POSIX"; "/f\($r).\(range(20))"; $r; "open"; 1; 0; 2; {})'
	gains | is 'metadata 40'
}

test_a_histogram_shows_small_calls_that_the_mean_hides() {
	log 'shared("POSIX"; 100008; 8000; 40; {sizes: [100000, 0, 0, 0, 0, 0, 0, 8]})'
	gains | is 'small-io 36'
}

test_independent_calls_are_the_cause_of_small_ones() {
	log 'shared("POSIX", "MPIIO"; 80000; 100; 40; {collective: 0})'
	gains | is 'independent-io 40'
}

test_reads_under_writes_fill_gaps() {
	log 'calls("MPIIO"; "/f"; range(8); "write"; 10; 8 * MiB; 50; {collective: 10}),
		calls("POSIX"; "/f"; range(8); "read", "write"; 10; 8 * MiB; 25; {})'
	gains | is 'read-modify-write 25'
}

test_misalignment_matters_only_near_the_alignment() {
	log 'shared("POSIX"; 800; 2 * MiB; 40; {misaligned: 400, alignment: MiB})'
	gains | is 'misaligned 10'
	log 'shared("POSIX"; 800; 64 * MiB; 40; {misaligned: 800, alignment: MiB})'
	gains | is none
}

test_one_stripe_holds_up_a_shared_file() {
	log 'shared("POSIX"; 800; 8 * MiB; 40; {}), stripes("/f"; [5])'
	gains | is 'one-stripe 30'
	log 'shared("POSIX"; 800; 8 * MiB; 40; {}), stripes("/f"; [5, 6, 7, 8])'
	gains | is none
}

test_one_busy_rank_is_imbalance_unless_it_aggregates() {
	local one='calls("POSIX"; "/f"; null; "write"; 100; 8 * MiB; 40; {}), slowest("POSIX"; "/f"; 800 * MiB; 40; {})'

	log "$one"
	gains | is 'io-imbalance 35'
	message | has 'rank 3 moves 100.0%'
	log "$one"', shared("MPIIO"; 800; MiB; 40; {collective: 800})'
	gains | is none
	log 'calls("POSIX"; "/f"; 2; "write"; 100; 8 * MiB; 40; {})'
	gains | is 'io-imbalance 35'
}

test_a_slow_target_costs_its_excess() {
	log 'range(8) as $r | stripes("/f\($r)"; [$r % 4]),
		calls("POSIX"; "/f\($r)"; $r; "write"; 100; 8 * MiB; if $r % 4 == 2 then 90 else 10 end; {})'
	gains | is 'slow-target 80'
	message | has 'target .OST. 2 is slow'
}

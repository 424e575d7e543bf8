# shellcheck shell=bash
# What tc-diagnose makes of a run and its baseline. The GPUs' and launches' cases are with theirs.
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

# compare 'WORDS OF THE BASELINE' 'WORDS OF THE RUN': as nested takes them. Leaves all in `answers`.
compare() {
	nested 1 "$1" >old.pfw
	nested 1 "$2" >new.pfw
	tc-analyse --quiet --dir old old.pfw
	tc-analyse --quiet --dir new new.pfw
	tc-diagnose --notes --baseline old new >answers
}

regressions() {
	jq -c 'select(.kind == "finding" and .rule == "regression")' answers | row "$@"
}

verdict() {
	jq -r 'select(.kind == "verdict").message' answers
}

test_the_verdict_has_both_times_and_the_largest_change() {
	compare 'mesh:100000 solve:300000' 'mesh:100000 solve:500000'
	verdict | is 'The run took 600 ms, against 400 ms in the baseline (50.0% longer): solve grew from 300 ms to 500 ms, by slower calls.'
	regressions name cost gain share | is 'solve 200000 200000 0.5'
	compare 'mesh:100000 solve:700000' 'mesh:100000 solve:100000'
	verdict | has '^The run took 200 ms, against 800 ms in the baseline \(4.0 times as fast\): solve fell from 700 ms to 100 ms\.'
	regressions name | is
}

test_time_that_moved_is_no_regression() {
	compare 'mesh:100000 solve:300000' 'mesh:300000 solve:100000'
	regressions name | is
	compare 'mesh:100000 solve:900000' 'mesh:300000 renamed:900000'
	regressions name cost | is 'mesh 200000'
}

test_what_grows_alike_is_one_cause() {
	compare 'mesh:100000 solve:300000 save:200000' 'mesh:200000 solve:610000 save:390000'
	regressions name cost | is 'solve 600000'
	compare 'mesh:100000 solve:900000 save:200000' 'mesh:500000 solve:1200000 save:200000'
	regressions name cost | is 'mesh 400000' 'solve 300000'
}

test_untraced_code_is_a_cause_and_a_wait_is_not() {
	compare 'mesh:1000 +100000 save:1000' 'mesh:1000 +300000 save:1000'
	regressions cost | is 200000
	verdict | has 'time outside the traced calls grew from 100 ms to 300 ms'
	compare 'solve:100000 MPI/MPI_Barrier:1000' 'solve:100000 MPI/MPI_Barrier:101000'
	regressions name cause cost | is 'null null 100000'
	verdict | has 'shows as a wait: MPI_Barrier grew'
}

test_a_late_rank_is_blamed_and_not_the_barrier() {
	job before && job after slow_rank=2
	tc-analyse --quiet --dir old before
	tc-analyse --quiet --dir new after
	tc-diagnose --notes --baseline old new >answers
	regressions name | is solve
	regressions advice | has 'imbalanced'
}

test_a_build_is_blamed_on_its_job_and_not_on_wait4() {
	tc-analyse --quiet --dir old "$PROJECT/scripts/sample-build-fixed.strace.gz"
	tc-analyse --quiet --dir new "$PROJECT/scripts/sample-build.strace.gz"
	tc-diagnose --notes --baseline old new >answers
	regressions name | is 'cc1 huge.c'
}

test_runs_that_follow_each_other_are_no_peers() {
	local ranks rank
	mkdir runs
	for ranks in 1 2 4; do
		for ((rank = 0; rank < ranks; rank++)); do
			RANK=$rank nested "$ranks$rank" "+$((ranks * 2000000)) main@ solve:$((960000 / ranks)) MPI/MPI_Barrier:10 end" >"runs/$ranks-$rank.pfw"
		done
	done
	tc-analyse --quiet --dir out runs
	row pid <out/processes.ndjson | sort -u | wc -l | is 7
	tc-diagnose --rules straggler out 2>/dev/null | is
}

test_a_small_finding_does_not_lend_its_advice() {
	job before reads=1 && job after reads=2000 read=5 bytes=100 solve=400000
	tc-analyse --quiet --dir old before
	tc-analyse --quiet --dir new after
	tc-diagnose --notes --min-share 1% --baseline old new >answers
	regressions name advice | has '^solve Look at changes'
}

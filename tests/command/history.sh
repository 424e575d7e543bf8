# shellcheck shell=bash
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

# run FOLDER MS [PROCESSES]: the results of a run that reads for 100 ms, and solves for the rest.
run() {
	local pid
	for pid in $(seq "${3:-1}"); do
		spans n1 "$pid" read POSIX 0 100000 solve app 100000 $(($2 * 1000 - 100000))
	done >"$1.pfw"
	tc-analyse -q -d "$1" "$1.pfw"
}

# earlier STATUS MS...: adds such runs to the file history.
earlier() {
	jq -nc --arg status "$1" '$ARGS.positional[] | (. * 1000) as $time |
		{kind: "run", version: 1, date: "2026-01-01T06:30:00Z", $status, wall_time: $time, processes: 1,
		 path: [{state: "computing", name: "solve", count: 1, dur_sum: ($time - 100000)},
			{state: "io", name: "read", count: 1, dur_sum: 100000}]}' --jsonargs "${@:2}" >>history
}

test_a_run_is_judged_by_the_median_and_its_cause_is_named() {
	run o 1150
	earlier passed 1000 1000 1000 1010 1010 1090
	fails 3 '^$' tc-history history o
	has 'took 1.15 s, which is 14.4% more than the usual 1.0[01] s' <stdout
	has 'solve grew' <stdout
	lacks read <stdout
	quietly tc-history --fail-above 15% history o | is
	quietly tc-history --min-delta 150ms history o | is
	fails 2 'takes a percentage' tc-history --fail-above 10 history o
}

test_noise_excuses_a_run_but_a_lasting_failure_does_not() {
	run o 1200
	earlier passed 950 1050 950 1050 950 1050
	quietly tc-history history o | is
	rm history
	earlier passed 1000 1000
	earlier failed 1200 1400 1200 1400 1200 1400
	fails 3 '^$' tc-history history o
}

test_a_creep_that_the_median_follows_is_caught() {
	run o 1200
	# shellcheck disable=SC2046
	earlier passed $(seq 1000 5 1195)
	fails 3 '^$' tc-history history o
	has 'crept up' <stdout
	has 'solve grew' <stdout
}

test_three_faster_runs_are_a_level_to_keep() {
	run o 1000
	earlier passed 1000 1001 1000 1001 1000 1001 1000 600 600
	quietly tc-history history o | is
	sed -i '$d' history
	earlier passed 600
	fails 3 '^$' tc-history history o
	has 'the usual 600 ms' <stdout
}

test_a_run_that_is_judged_twice_counts_once_and_stays_accepted() {
	run o 2000
	earlier passed 1000 1000 1000
	fails 3 '^$' tc-history history o
	tc-history --accept history o
	quietly tc-history history o | is
	row status <history | is passed passed passed accepted
	run o 2050
	quietly tc-history history o | is
}

test_a_run_with_fewer_processes_is_told_and_does_not_count() {
	run four 1000 4
	run one 500
	tc-history history four
	tc-history history one 2>&1 | has 'fewer processes than usual, 1 of 4'
	row status processes <history | is 'passed 4' 'short 1'
}

test_a_damaged_or_newer_history_is_named_and_kept() {
	run o 1000
	earlier passed 1000
	cp history good
	for line in '{"kind":"run","wall' '{"kind":"run"}' '{"version":2}' "$(sed 's/1000000/"long"/' good)"; do
		{ cat good && echo "$line"; } | tee history >kept
		fails 1 'history:2: ' tc-history history o
		cmp history kept
		fails 1 'history:2: ' tc-report --history history
	done
}

test_the_history_of_a_private_run_is_private() {
	run o 1000
	chmod go= o/*
	tc-history history o
	stat -c %a history | is 600
}

test_runs_side_by_side() {
	run a 1000
	run '<b>' 500 2
	tc-report --format text a '<b>' | tr -s ' ' >said
	has '^a[.a-z]* 1.00 s 1 1.00x #{27}={3}$' <said
	has '^<b>[.a-z]* 500 ms 2 2.00x #{12}={3}$' <said
	has '^# solve' <said
	tc-report a '<b>' >page
	has '&lt;b&gt;' <page
	has 'width:40.0%' <page
	fails 1 'gone: No such' tc-report a gone
}

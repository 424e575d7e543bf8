# shellcheck shell=bash
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

# night READ_TIME: last night's trace, in which a step of a second spent that long reading.
night() {
	mkdir -p traces
	spans n1 1 read POSIX 0 "$1" step app 0 $(($1 + 1000000)) >traces/a.pfw
}

nightly() {
	"$PROJECT/scripts/analysis/nightly" "$@" traces state
}

test_the_crontab_line_works_installed_and_in_a_bare_environment() {
	local line
	install_into prefix
	line=$(printed crontab scripts/README.md | cut -d' ' -f6- | sed 's,/usr/local,prefix,; s,/data/last-night,traces,; s,/data/,,; s,\\%,%,')
	night 100000
	env -i sh -c "$line" 2>&1 | is
	night 114000
	env -i PATH=/usr/bin:/bin sh -c "$line" 2>&1 | is
	night 400000
	fails 3 '^$' env -i sh -c "$line"
	has 'grew by more than 15%' <stdout
	has 'took 1.40 s, .* the usual 1.11 s' <stdout
	has 'read grew from 107 ms to 400 ms' <stdout
	lacks step <stdout
}

test_a_regression_stays_until_it_is_accepted() {
	night 1000
	nightly
	night 9000
	nightly 2>&1 | is
	night 190000
	fails 3 '^$' nightly
	fails 3 '^$' nightly
	nightly --accept 2>&1 | is
	nightly 2>&1 | is
}

test_a_fixed_baseline_catches_slow_growth() {
	export TC_BASELINE=fixed TC_COMPARE='layers functions'
	night 1000000
	nightly
	night 1080000
	nightly
	night 1160000
	fails 3 '^$' nightly
	has '^POSIX +read +1.00 s +1.16 s' <stdout
}

test_samples_and_intervals_are_judged_too() {
	mkdir traces
	echo 'main 100' >traces/folded
	printf '8 %s 1 0x10 %s\n' '1 0' 1 '2 50000000' 2 >traces/locks
	nightly
	echo 'main 150' >traces/folded
	printf '8 %s 1 0x10 %s\n' '1 0' 1 '2 90000000' 2 >traces/locks
	fails 3 '^$' nightly
	has 'mutex +50.0 ms +90.0 ms' <stdout
	has 'samples +100 +150' <stdout
	rm traces/locks
	fails 1 'these traces have none' nightly
}

test_failures_are_loud_and_keep_the_baseline() {
	night 1000
	nightly
	cp -R state/baseline kept
	echo '{"name":' >>traces/a.pfw
	fails 1 'a.pfw:3' nightly
	: >traces/a.pfw
	fails 1 'did the job fail' nightly
	night 1000
	TC_FAIL_ABOVE=much fails 1 'takes a percentage' nightly
	diff -r kept state/baseline
}

test_one_run_at_a_time() {
	needs_no_tool
	night 1000
	mkdir state
	fails 75 'still using' flock state/lock "$PROJECT/scripts/analysis/nightly" traces state
	test ! -e state/latest
}

test_a_profile_that_grew_fails_under_any_view_and_names_its_function() {
	export TC_COMPARE=functions
	mkdir traces
	printf 'main;work 100\nmain;rest 5\n' >traces/p.folded
	nightly
	printf 'main;work 10000\nmain;rest 5\n' >traces/p.folded
	fails 3 '^$' nightly
	has '^work +100 +10,?000' <stdout
}

test_an_empty_trace_is_told_until_it_is_accepted() {
	night 1000
	spans n1 2 step app 0 1000000 >traces/b.pfw
	nightly
	cp -R state/baseline kept
	: >traces/b.pfw
	nightly 2>&1 | has '^b.pfw'
	nightly 2>&1 | has 'some traces are empty'
	diff -r kept state/baseline
	nightly --accept 2>&1 | is
	nightly 2>&1 | is
}

test_the_state_may_lie_among_the_traces() {
	night 1000
	for _ in 1 2 3; do
		"$PROJECT/scripts/analysis/nightly" traces traces/state 2>&1 | is
	done
	is <traces/state/latest/warnings.ndjson
}

test_a_baseline_whose_samples_name_no_event_is_compared_by_unit() {
	mkdir -p traces
	cp "$FIXTURES/pprof/cpu.pb" traces
	TC_BASELINE=fixed nightly
	sed -i 's/"event":"[a-z]*"/"event":null/' state/baseline/layers.ndjson
	TC_BASELINE=fixed quietly nightly | is
	sed -i 's/"value_sum":[0-9]*/"value_sum":5/' state/baseline/layers.ndjson
	fails 3 '^$' nightly
	has 'nanoseconds +5 ns' <stdout
}

test_the_wall_clock_decides_and_the_nights_are_drawn() {
	night 100000
	nightly
	night 150000
	nightly 2>&1 | is
	night 400000
	fails 3 '^$' nightly
	row status wall_time <state/history.ndjson | is 'passed 1100000' 'passed 1150000' 'failed 1400000'
	has '1.40 s' <state/history.html
}

test_a_baseline_survives_an_interrupted_swap() {
	export TC_COMPARE=layers
	night 10000
	nightly
	mv state/baseline{,.old}
	night 50000
	fails 3 '^$' nightly
	has '^POSIX +10.0 ms +50.0 ms' <stdout
}

test_a_fixed_baseline_holds_the_wall_time() {
	export TC_BASELINE=fixed
	night 0
	nightly
	night 90000
	nightly
	night 120000
	fails 3 '^$' nightly
	has "baseline's 1.00 s" <stdout
}

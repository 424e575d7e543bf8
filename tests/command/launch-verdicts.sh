# shellcheck shell=bash
# shellcheck disable=SC2119 # android needs no argument
# What tc-analyse, tc-diagnose and tc-report say of Android's app launches.
# shellcheck source=tests/launch-lib.sh
. "$PROJECT/tests/launch-lib.sh"

# analysed DIR [OPTION]...: turns the steps on its input into DIR.txt, and analyses that into DIR.
analysed() {
	android >"$1.txt"
	tc-analyse --dir "$1" "${@:2}" "$1.txt" >"$1.said" 2>/dev/null
}

# found [OPTION]... DIR: the findings, with their costs in ms and their shares in percent.
found() {
	tc-diagnose "$@" 2>/dev/null | jq -c '.cost /= 1000 | .share = (.share * 100 | round)'
}

# Of each finding on the input, the ms in the table that its command prints.
shown() {
	row command | while read -r command; do
		quietly bash -o pipefail -c "$command --format ndjson" </dev/null | jq -s 'map(.dur_sum) | add / 1000'
	done
}

test_each_state_is_explained_and_has_its_own_advice() {
	launch hot a.b 'in one' 'io 170' out 'in two' 'lock 160' out 'in three' 'binder 150' out 'in four' 'sleep 140' out \
		'in five' 'wait 130' out 'in six' 'binder-lock 90' out 'in seven' 'runnable 80' out 'in eight' 'blocked 73' out | analysed out
	found out >f
	row rule process type cause because cost share <f | is \
		'launch a.b hot io one 170 17' 'launch a.b hot lock two 160 16' 'launch a.b hot binder three 150 15' \
		'launch a.b hot sleep four 140 14' 'launch a.b hot sleep five 130 13' 'launch a.b hot lock six 90 9' \
		'launch a.b hot runnable seven 80 8' 'launch a.b hot blocked eight 73 7'
	shown <f | is 170 160 150 140 130 90 80 73
	row advice <f | sort -u | wc -l | is 8
	row message <f >messages
	grep -c 'That is within activityResume > performResume\.' messages | is 8
	sed -n 1p messages | has 'takes 1.00 s\. For 170 ms of that, the main thread waits for I/O in the slice one\..* filemap_fault'
	sed -n 2p messages | has 'worker holds the lock in Cache.fill, which keeps the main thread waiting in Caller.get\.'
	sed -n 3p messages | has 'served by system_server, in serve'
	sed -n 4p messages | has 'No other thread is seen to end the sleep'
	sed -n 5p messages | has 'held up by the thread worker, which runs\.'
	sed -n 6p messages | has 'android.anim holds the lock in Windows.place, which keeps a binder call to system_server waiting'
}

test_the_records_of_waits_count_in_no_layer() {
	launch hot a.b 'sleep 93' | analysed out
	row cause <out/findings.ndjson | has '^sleep$'
	row cat <out/layers.ndjson | lacks '^wait$'
}

test_an_idle_thread_is_no_finding_but_is_shown() {
	printf '%s\n' 'launch cold a.b' 'in bindApplication' 'run 4' out 'sleep 182' 'in activityResume' 'run 4' out shown | analysed out
	found out | is
	tc-report --format text out | grep -A3 '^The launch' | tr -s ' ' | is \
		"The launch, by the state of the app's main thread:" ' 182 ms 91.0% idle' ' 10.0 ms 5.0% no-thread' ' 8.00 ms 4.0% running'
	has '<h3>The cold launch of a.b</h3>' <out/report.html
	has 'title="idle: 182 ms"' <out/report.html
}

test_what_the_trace_lacks_is_said_but_is_no_finding() {
	launch hot a.b 'io 20' 'run 73' | android | sed '/ 1\.100000: .* E|501/i CPU:1 [LOST 5 EVENTS]' >lost.txt
	tc-analyse --dir out lost.txt 2>/dev/null | has '73.0 ms +73.0% +unknown'
	found out | row cause cost | is 'io 20' 'running 5'
	found out | row message | has 'does not show what the thread does for 73.0% of the launch'

	launch hot a.b 'io 93' | android | grep -v -- '-501 ' >bare.txt
	tc-analyse --dir bare bare.txt 2>/dev/null | has 'launch \(the traces do not show'
	found --rules launch bare | is
}

test_small_slices_count_for_the_slice_around_them() {
	local steps=()
	for class in {a..t}; do steps+=("in load $class" 'run 3' out); done
	launch hot a.b 'in setUp' "${steps[@]}" 'in parse' 'run 33' out out | analysed out
	found out >f
	row because cost <f | is 'setUp 60' 'parse 33' 'activityResume 5'
	shown <f | is 60 33 5
	row message <f | has '60.0 ms of it is in smaller slices, such as load a \(3.00 ms\)'
}

test_one_slice_is_one_item_whatever_its_number_or_its_callers() {
	launch hot a.b 'in a' 'in draw 17' 'io 4' out out 'in b' 'in draw 18' 'io 3' out out 'sleep 86' | analysed out
	found out | tc-where 'cause == "io"' >f
	row because cost <f | is 'draw # 7'
	row message <f | has '4.00 ms of it is within activityResume > performResume > a\.'
	shown <f | is 7
}

test_the_runtimes_slices_for_each_class_are_one_item() {
	local steps=()
	for class in {a..t}; do steps+=("in VerifyClass a.$class" 'run 3' out "in La/$class;" 'run 1' out); done
	launch hot a.b "${steps[@]}" 'run 13' | analysed out
	found out >f
	row because cost <f | is 'VerifyClass … 60' 'L…; 20' 'performResume 13' 'activityResume 5'
	shown <f | is 60 20 13 5
	sed -n 2p f | row advice | has 'loads a class'
}

test_contention_that_is_spread_over_calls_is_one_finding() {
	printf '%s\n' 'launch warm a.b' 'in activityStart' 'binder-lock 4' 'run 3' out 'in other' 'binder-lock 3' 'run 3' out \
		'in activityResume' 'sleep 85' out shown | analysed out
	found out >f
	row cause because cost <f | is 'sleep activityResume 85' 'lock activityStart 7'
	row message <f | has 'in several places\. The most is in activityStart \(4.00 ms\) and other \(3.00 ms\)'
	shown <f | is 85 7
}

test_iterations_of_one_launch_are_judged_together() {
	mkdir runs
	for i in 1 2 3 4; do
		{ launch hot a.b "sleep $((168 + 10 * i))"; launch hot a.b "sleep $((218 - 10 * i))"; } | android >runs/$i.txt
	done
	tc-analyse --dir out runs 2>/dev/null | tr -s ' ' >said
	found out >f
	row rule launches cause cost share <f | is 'launch 8 sleep 193 97'
	row message <f | has 'The 8 hot launches of a.b take 200 ms on average\..* 178 ms to 208 ms in each of the 8 launches'
	shown <f | is $((8 * 193))
	has '^ 215.0 5.0 208.0 2.0 runs/1.txt, launch 2$' <said
	has '^ 200.0 5.0 193.0 2.0 the mean$' <said
	grep -o '>runs/[1-4].txt, launch [12]<' out/report.html | sort -u | wc -l | is 8
}

test_many_apps_each_get_a_finding_before_any_gets_two() {
	for app in a b c d e f g; do launch cold "org.$app" 'io 30'; done | analysed out
	found --rules launch out >f
	row process <f | sort | uniq -c | awk '{ print $1 }' | is 2 1 1 1 1 1 1
	row message <f | has 'Smaller items of this launch: running in the slice bindApplication \(20.0 ms\)'
	found --rules launch --launch-findings 99 out | wc -l | is 35
	found --rules launch --launch-findings 2 out | row message | has 'Launches of other apps or types have findings too'
}

test_waits_for_io_are_folded_only_if_the_launch_has_most_of_them() {
	launch hot a.b 'io 193' | analysed out
	found out | row rule | is launch
	found out | row message | has 'It also shows as iowait'
	{ launch hot a.b 'io 193'; printf '%s\n' 'runnable 0' 'io 700'; } | analysed later
	found later | row rule cost | is 'launch 193' 'iowait 893'
}

# late_frame PID START_MS MS
late_frame() {
	jq -nc "{kind: \"async\", name: \"actual_frame\", cat: \"frame\", pid: $1, ts: ($2 * 1000), dur: ($3 * 1000), args: {jank: [\"app_deadline_missed\"]}}"
}

test_only_the_apps_own_late_frames_within_the_launch_are_folded() {
	launch hot a.b 'sleep 120' 'in Choreographer#doFrame 7' 'run 73' out | analysed within
	cp -r within after
	tc-ftrace-parse within.txt | tc-waits >waits
	{ late_frame 501 1127 73; late_frame 77 1010 180; cat waits; } | tc-evidence >within/evidence.ndjson
	{ late_frame 501 1300 73; cat waits; } | tc-evidence >after/evidence.ndjson
	found within | row rule because pid | is 'launch performResume null' 'launch Choreographer#doFrame null' 'jank null 77'
	found within | sed -n 2p | row message | has 'It also shows as jank'
	found after | row rule pid | is 'launch null' 'launch null' 'jank 501'
}

test_a_baseline_shows_which_part_grew() {
	{ launch cold a.b 'io 50' 'sleep 100'; launch hot a.b 'io 20'; } | analysed old
	{ launch hot a.b 'io 20'; launch hot c.d 'io 900'; launch cold a.b 'io 130' 'sleep 100' 'in ads' 'lock 40' out; } | analysed new --baseline old
	found --baseline old new | tc-where 'rule == "regression" and has type' >f
	row process type cause because cost share <f | is 'a.b cold io performResume 80 40' 'a.b cold lock ads 40 20'
	row message <f | has 'took 320 ms, against 200 ms in the baseline .*: io time in performResume grew from 50.0 ms to 130 ms\.'
	row message <f | has 'lock time in ads is new on the path, and takes 40.0 ms\..* Cache.fill'
	grep -m1 '^1\. ' new.said | is "1. regression: would save 80.0 ms, 25.0% of the run"
	quietly bash -o pipefail -c "$(sed -n 1p f | row command)" | awk '/launch-part/ { print $NF }' | tr -d , | is 50000 130000
	found --baseline old new | tc-where 'process == "a.b" and type == "hot" and cause == "io"' | row rule cost | is 'launch 20'
	fails 3 '' tc-diagnose --baseline old --rules regression --fail new
	found --baseline old --rules regression old | is
}

test_growth_is_reported_once() {
	launch hot a.b 'in load' 'io 93' out | analysed old
	launch hot a.b 'in load' 'io 393' out | analysed new
	found --baseline old new | row rule cause because cost share | is 'regression io load 300 300'
}

test_a_lock_that_grew_is_no_second_regression_of_its_slice() {
	launch hot a.b 'lock 93' | analysed old
	launch hot a.b 'lock 393' | analysed new
	found --baseline old new | row rule cause | is 'regression lock'
}

test_a_reinstalled_app_has_the_same_slices() {
	launch hot a.b 'in open(/data/app/~~Ab==/a.b-Cd==/base.apk)' 'io 93' out | analysed old
	launch hot a.b 'in open(/data/app/~~Ef==/a.b-Gh==/base.apk)' 'io 93' out 'run 50' | analysed new
	found --baseline old new | tc-where 'rule == "regression" and has type' | row because cost | is 'performResume 50'
}

test_time_that_only_moved_or_one_slow_iteration_is_no_growth() {
	launch hot a.b 'in before' 'run 93' out | analysed old
	launch hot a.b 'in after' 'run 93' out | analysed renamed
	for ms in 93 93 500 93; do launch hot a.b 'in before' "run $ms" out; done | analysed once
	for ms in 143 143 143; do launch hot a.b 'in before' "run $ms" out; done | analysed always
	for dir in renamed once always; do found --baseline old $dir; done | tc-where 'rule == "regression" and has type' |
		row launches cost share | is '3 50 50'
}

test_growth_outside_the_app_blames_no_slice() {
	printf '%s\n' 'launch hot a.b' 'sleep 8' 'in activityResume' 'run 90' out shown | analysed old
	printf '%s\n' 'launch hot a.b' 'sleep 68' 'in activityResume' 'run 90' out shown | analysed new
	found --baseline old --rules regression new >f
	row cause because cost share <f | is 'null null 60 60'
	row message <f | has 'idle time outside the slices grew from 10.0 ms to 70.0 ms'
	quietly bash -o pipefail -c "$(row command <f)" | grep -c idle | is 2
}

test_a_gap_in_the_baseline_is_not_taken_for_growth() {
	launch hot a.b 'io 20' 'run 73' | android | sed '/ 1\.100000: .* E|501/i CPU:1 [LOST 5 EVENTS]' >old.txt
	tc-analyse --quiet --dir old old.txt 2>/dev/null
	launch hot a.b 'io 120' 'run 73' | analysed new
	found --baseline old new | tc-where 'rule == "regression" and has type' | row cause cost | is 'io 100'
}

test_names_stay_text() {
	local name="<b>\$(touch x)'\"\\.[1"
	launch hot 'a.<i>' "in $name" 'sleep 193' out | analysed out
	found out | row because | is "$name"
	found out | shown | is 193
	[[ ! -e x ]]
	has '&lt;b&gt;\$\(touch x\)' <out/report.html
	lacks '<b>\$|a\.<i>' <out/report.html
}

# shellcheck shell=bash

# trace 'MICROSECOND WHAT'...: WHAT is "switch PREV STATE NEXT", "waking|wakeup|wakeup_new PID WAKER [FLAGS]",
# "reason PID IOWAIT CALLER" or "iowait PID".
trace() {
	printf '%s\n' "$@" | awk '
		function event(tid, flags, text) { printf "t-%d (%d) [001] %s 0.%06d: sched_%s\n", tid, 100 + tid, flags ? flags : "d..2.", $1, text }
		$2 == "switch" { event($3, "", "switch: prev_comm=t" $3 " prev_pid=" $3 " prev_prio=1 prev_state=" $4 " ==> next_comm=t" $5 " next_pid=" $5 " next_prio=1"); next }
		$2 ~ /^wak/ { event($4, $5, $2 ": comm=t" $3 " pid=" $3 " prio=1 target_cpu=001"); next }
		$2 == "reason" { event(9, "", "blocked_reason: pid=" $3 " iowait=" $4 " caller=" $5); next }
		$2 == "iowait" { event(9, "", "stat_iowait: comm=t" $3 " pid=" $3 " delay=1 [ns]"); next }
		{ print }'
}

events() {
	trace "$@" | tc-ftrace-parse 2>/dev/null
}

test_a_task_goes_through_every_state() {
	events '1 wakeup_new 1 9' '2 switch 0 R 1' '4 switch 1 R+ 0' '7 switch 0 R 1' '8 switch 1 S 0' '10 wakeup 1 9' '11 switch 0 R 1' \
		'12 switch 1 D|K 0' '19 reason 1 0 lock' '20 wakeup 1 8' '22 switch 0 R 1' '23 switch 1 X 0' '30 switch 0 R 1' | quietly tc-sched >states
	row name ts dur cpu waker_tid caller <states | is 'runnable 1 1 null null null' 'running 2 2 1 null null' 'runnable 4 3 null null null' \
		'running 7 1 1 null null' 'sleeping 8 2 null 9 null' 'runnable 10 1 null null null' 'running 11 1 1 null null' \
		'blocked 12 8 null 8 lock' 'runnable 20 2 null null null' 'running 22 1 1 null null'
	tail -n 1 states | is '{"kind":"async","name":"running","cat":"sched","ts":22,"dur":1,"comm":"t1","pid":101,"tid":1,"cpu":1}'
}

test_which_letters_mean_which_state() {
	local state
	for state in R R+ S I W T t D 'D|K' 'D|N' Z x; do trace "1 switch 1 $state 0" '2 switch 0 R 1' '3 switch 1 X 0'; done |
		tc-ftrace-parse | quietly tc-sched | row name | grep -v running | paste -sd ' ' |
		is 'runnable runnable sleeping sleeping sleeping sleeping sleeping blocked blocked sleeping'
}

test_a_wait_ends_at_wakeup_or_else_at_waking() {
	events '1 switch 1 S 0' '3 waking 1 8' '5 wakeup 1 9 d.h2.' '6 switch 0 R 1' '7 switch 1 X 0' \
		'10 switch 2 S 0' '13 waking 2 8' '16 switch 0 R 2' '17 switch 2 X 0' '20 switch 3 S 0' '26 switch 0 R 3' | quietly tc-sched | row tid name dur waker_tid |
		grep -v running | is '1 sleeping 4 8' '1 runnable 1 null' '2 sleeping 3 8' '2 runnable 3 null' '3 sleeping 6 null'
}

test_a_last_sleep_ends_at_waking() {
	local ending
	for ending in '#' 'CPU:0 [LOST 1 EVENTS]' '9 switch 1 S 0'; do
		events '1 switch 1 D 0' '4 waking 1 8' "$ending" '10 switch 2 S 0' | tc-sched 2>/dev/null | row name ts dur waker_tid | is 'blocked 1 3 8'
	done
	events '1 switch 0 R 1' '2 waking 1 8' '3 switch 1 S 0' | tc-sched | row name | is running
	events '1 switch 1 D 0' '3 iowait 1' '4 waking 1 8' | tc-sched --iowait | is
}

test_a_new_task_is_runnable_from_its_wakeup_or_else_from_its_creation() {
	new() { echo "a-9 (9) [001] 0.00000$1: task_newtask: pid=$2 comm=a clone_flags=0 oom_score_adj=0"; }
	events '0 switch 1 S 0' "$(new 1 1)" "$(new 2 2)" '4 wakeup_new 2 9' '5 switch 0 R 1' '7 switch 1 X 2' | quietly tc-sched | row tid name ts dur |
		is '1 runnable 1 4' '1 running 5 2' '2 runnable 4 3'
}

test_every_interval_has_its_process() {
	events '1 waking 1 9' '2 switch 0 R 1' '4 switch 1 S 0' '6 switch 0 R 1' | jq -c '.process = "p\(.pid)"' | tc-sched | row name pid process |
		is 'runnable 101 p101' 'running 101 p101' 'sleeping 101 p101'
}

test_stored_records_may_spell_it_io_wait() {
	events '1 switch 1 D 0' '2 reason 1 1 f' '4 switch 0 R 1' | sed 's/"iowait"/"io_wait"/' | tc-sched --iowait | row dur | is 3
}

test_an_interrupt_has_no_waker() {
	local waker
	for waker in '9 d.h2.' '9 d.H2.' '9 d.s2.' '0 d..2.' '9 dN.2.'; do trace '1 switch 1 S 0' "2 wakeup 1 $waker"; done |
		tc-ftrace-parse | tc-sched | row waker_tid | is null null null null 9
}

test_a_task_may_be_woken_before_it_has_left_its_cpu() {
	events '1 switch 0 R 1' '2 waking 1 7' '3 wakeup 1 7' '4 waking 1 8' '5 switch 1 S 0' '6 wakeup 1 0' '7 switch 0 R 1' \
		'8 waking 1 7' '9 switch 1 S 0' '12 waking 1 9' '13 switch 0 R 1' '14 waking 1 7' '15 switch 1 S 0' '17 switch 0 R 1' |
		quietly tc-sched | row name ts dur waker_tid | is 'running 1 4 null' 'sleeping 5 1 8' 'runnable 6 1 null' 'running 7 2 null' \
		'sleeping 9 3 9' 'runnable 12 1 null' 'running 13 2 null' 'sleeping 15 0 7' 'runnable 15 2 null'
}

test_iowait_runs_from_switch_out_to_switch_in() {
	events '1 reason 1 1 no_switch_out' '2 switch 0 R 1' '3 switch 1 R 0' '4 reason 1 1 first' '5 reason 1 1 latest' '6 reason 1 0 lock' '6 iowait 1' \
		'7 wakeup 1 9' '9 switch 0 R 1' '10 switch 1 D 0' '11 reason 1 0 lock' '12 switch 0 R 1' '13 switch 1 D 0' '13 iowait 1' '13 switch 0 R 1' |
		quietly tc-sched --iowait | row name cat tid ts dur caller | is 'iowait sched 1 3 6 latest' 'iowait sched 1 13 0 null'
}

test_all_passes_every_record_on_and_adds_states_and_waits_for_io() {
	{ events '1 switch 1 D 0' '2 reason 1 1 f' '3 wakeup 1 9' '5 switch 0 R 1' && echo '{"ts":1, "dur":1}'; } >in
	quietly tc-sched --all in >out
	grep -v '"cat":"sched"' out | cmp - in
	grep '"cat":"sched"' out | row name ts dur caller | is 'blocked 1 2 f' 'runnable 3 2 null' 'iowait 1 2 f'
	echo '{"ts":1,"dur":1}' | quietly tc-sched --all | is '{"ts":1,"dur":1}'
	fails 2 'leave out --iowait' tc-sched --all --iowait in
}

test_no_interval_spans_a_loss() {
	events '1 switch 1 D 2' '2 iowait 1' 'CPU:0 [LOST 1 EVENTS]' '3 switch 2 S 1' '4 switch 1 S 0' >in
	tc-sched in | row name ts | is 'running 3'
	tc-sched --iowait in | is
	events '1 switch 1 D 2' 'a-1 [000] 0.000002: sched_switch: prev_comm=a prev_pid=3 prev_prio=1 pre' '3 switch 2 S 1' | tc-sched 2>err | is
	has 'count as losses: 1$' <err
}

test_sources_and_hosts_are_kept_apart() {
	trace '1 switch 0 R 1' '5 switch 1 S 0' >a
	trace '2 switch 0 R 1' 'CPU:0 [LOST 1 EVENTS]' '3 switch 0 R 1' '9 switch 1 S 0' >b
	tc-ftrace-parse a b 2>/dev/null | jq -sc 'sort_by(.ts)[]' >mixed
	quietly tc-sched mixed | row source ts dur | is 'a 1 4' 'b 3 6'
	sed 's/"source"/"host"/' mixed | quietly tc-sched | row host ts dur | is 'a 1 4' 'b 3 6'
}

test_what_is_left_out_is_counted() {
	events '1 switch 1 S 0' '2 switch 1 S 0' '5 switch 0 R 2' '6 switch 0 R 2' '4 switch 2 S 0' | tc-sched 2>err | is
	has 'sched_switch is missing: 2$' <err
	has 'backwards: 1$' <err
}

test_input_of_no_use_is_explained() {
	printf '%s\n' '{"ts":1,"dur":1}' '{"kind":"mine"}' | tc-sched 2>err | is '{"kind":"mine"}'
	has 'no sched_switch events' <err
	events '1 switch 1 D 0' | tc-sched --iowait 2>&1 | has 'nothing marks a wait as I/O'
	events '1 switch 1 D 0' | quietly tc-sched --iowait --quiet | is
	events '1 waking 1 2' | quietly tc-sched --quiet | is
	trace '1 switch 1 D 0' | tc-ftrace-parse --fields name,ts | fails 1 'stdin:1: "args.prev_state" is missing' tc-sched
	events '1 switch 1 D 0' | jq -c 'del(.ts)' | fails 1 '"ts" is missing' tc-sched
}

test_the_states_of_a_recorded_trace_leave_no_gap_in_any_form() {
	local file
	for file in kernel report report-raw; do
		tc-ftrace-parse --only events "$FIXTURES/ftrace/$file.txt" | quietly tc-sched | row tid ts dur name >"$file"
	done
	cmp kernel report
	cmp kernel report-raw
	awk '{ gaps += $1 in end && end[$1] != $2; end[$1] = $2 + $3; names[$4] } END { print gaps, length(names) }' kernel | is '0 4'
}

# switches 'CPU MICROSECOND PREV STATE NEXT'...
switches() {
	printf '%s\n' "$@" | awk '{ printf "t-%d [%03d] d..2 0.%06d: sched_switch: prev_comm=t prev_pid=%d prev_prio=1 prev_state=%s ==> next_comm=t next_pid=%d next_prio=1\n", $3, $1, $2, $3, $4, $5 }'
}

test_a_cpu_runs_one_task_at_a_time() {
	# 50 loses its CPU unseen, and 60 turns up on another.
	switches '0 1 0 R 7' '0 2 7 S 50' '0 3 0 R 7' '0 4 7 S 0' '0 900 50 S 7' '0 901 7 S 60' '1 990 60 S 7' '1 992 7 S 80' | tc-ftrace-parse >in
	tc-sched in 2>err | tc-where 'name == "running"' | row tid dur | is '7 1' '7 1' '7 1' '7 2'
	has 'sched_switch is missing: 2' <err
	switches '0 999 0 R 7' | tc-ftrace-parse >>in
	for tid in 50 60 80; do tc-waits --tid $tid in | row name | lacks running; done
}

test_a_bystander_of_a_filtered_trace_gets_no_time_between_two_meetings() {
	switches '0 1 7 S 50' '0 2 0 R 7' '0 3 7 S 50' '0 4 0 R 7' '0 5 7 S 50' '0 900 50 R 7' '0 901 7 S 0' '0 990 0 R 7' '0 991 7 S 50' |
		tc-ftrace-parse | tc-sched 2>/dev/null | row tid | sort -u | is 7
}

test_the_files_of_each_cpu_are_one_trace() {
	mkdir -p per_cpu/cpu{0,1,2}
	switches '0 0 0 R 7' '0 100 7 R 0' '0 900 0 R 7' '0 990 7 S 0' >per_cpu/cpu0/trace
	switches '1 110 0 R 7' '1 890 7 R 0' | gzip >per_cpu/cpu1/trace
	echo '# tracer: nop' >per_cpu/cpu2/trace
	quietly tc-ftrace-parse per_cpu | quietly tc-sched >states
	row name dur <states | is 'running 100' 'runnable 10' 'running 780' 'runnable 10' 'running 90'
	row source <states | uniq | is 'per_cpu/cpu*/trace'
	tc-analyse -q -d out per_cpu
	tc-where 'name == "runnable"' out/evidence.ndjson | row time | is 20
}

test_a_cpu_s_loss_comes_just_before_its_next_event() {
	{
		echo '# entries-in-buffer/entries-written: 4/9   #P:2'
		switches '0 1 0 R 7' '0 5 7 S 0'
	} >cpu0.txt
	{
		echo '# entries-in-buffer/entries-written: 4/9   #P:2'
		switches '1 3 0 R 8'
		echo 'CPU:1 [LOST 2 EVENTS]'
		switches '1 9 8 S 0'
	} >cpu1.txt
	tc-ftrace-parse cpu0.txt cpu1.txt 2>/dev/null | tc-where 'name == "lost"' | row ts cpu args.count | is '1 0 5' '3 1 null' '9 1 2'
}

test_runs_that_are_named_for_their_count_of_cpus_stay_apart() {
	switches '0 5 0 R 7' '1 6 0 R 8' >cpu2.txt
	switches '0 1 0 R 7' '3 2 0 R 8' >cpu4.txt
	tc-ftrace-parse cpu2.txt cpu4.txt | row source | uniq | is cpu2.txt cpu4.txt
}

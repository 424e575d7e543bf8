# shellcheck shell=bash
# shellcheck source=tests/launch-lib.sh
source "$PROJECT/tests/launch-lib.sh"

# kernel 'MICROSECOND TID WHAT'...: records of a trace in which thread N is named tN and is of process N0.
# WHAT is "off STATE", "on", "wakes TID [FLAGS]", "calls ID PID [FLAGS]", "replies ID TID", "gets ID", or an event's text.
kernel() {
	printf '%s\n' "$@" | awk '
		function event(tid, flags, text) { printf "t%d-%d (%d0) [%03d] %s 0.%06d: %s\n", tid, tid, tid, $2, flags, $1, text }
		function change(from, state, to) { event(from, "d..2", "sched_switch: prev_comm=t" from " prev_pid=" from " prev_prio=1 prev_state=" state " ==> next_comm=t" to " next_pid=" to " next_prio=1") }
		function transact(to, flags) { event($2, "....", "binder_transaction: transaction=" $4 " dest_node=1 " to " flags=" flags " code=0x1") }
		$1 !~ /^[0-9]+$/ { print; next }
		$3 == "off" { change($2, $4, 0); next }
		$3 == "on" { change(0, "R", $2); next }
		$3 == "wakes" { event($2, $5 ? $5 : "d..2", "sched_waking: comm=t" $4 " pid=" $4 " prio=1 target_cpu=001"); next }
		$3 == "calls" { transact("dest_proc=" $5 " dest_thread=0 reply=0", $6 ? $6 : "0x10"); next }
		$3 == "replies" { transact("dest_proc=" $5 "0 dest_thread=" $5 " reply=1", "0x0"); next }
		$3 == "gets" { event($2, "....", "binder_transaction_received: transaction=" $4); next }
		{ text = $0; sub(/^[0-9]+ [0-9]+ /, "", text); event($2, "....", (text ~ /^.\|/ ? "tracing_mark_write: " : "") text) }' |
		tc-ftrace-parse 2>/dev/null
}

waits() {
	tc-ftrace-parse 2>/dev/null | quietly tc-waits "$@"
}

# launches: one line for each launch in the records, with its times in ms.
launches() {
	jq -sr 'group_by(.launch)[] | (map(.dur) | add) as $sum | .[0] |
		"\(.launch) \(.type) \(.process) \(.tid) \(.launch_ts / 1000) \(.launch_dur / 1000) \($sum / 1000)"'
}

three_launches() {
	launch cold com.example.calendar 'io 30'
	launch warm org.demo.maps
	launch hot com.example.calendar 'sleep 100'
}

test_each_launch_has_its_type_its_main_thread_and_its_whole_window() {
	local form
	for form in new old; do
		three_launches | android $form | waits | launches | is '1 cold com.example.calendar 501 1000 80 80' \
			'2 warm org.demo.maps 502 2000 17 17' '3 hot com.example.calendar 501 3000 107 107'
	done
	three_launches | android | waits --launch 2 | launches | is '2 warm org.demo.maps 502 2000 17 17'
	three_launches | android | tc-ftrace-parse | fails 1 'no launch 4: the trace has 3' tc-waits --launch 4
}

test_every_state_has_its_fields() {
	launch hot a.b 'runnable 1' 'io 2' 'blocked 3' 'sleep 4' 'wait 5' 'lock 6' 'binder 7' 'binder-lock 8' | android | waits >got
	row name dur caller server server_slice owner method holder holder_state <got | is \
		'sleep 2000 null null null null null system_server running' 'running 5000 null null null null null null null' \
		'runnable 1000 null null null null null null null' 'io 2000 filemap_fault null null null null null null' \
		'blocked 3000 down_read null null null null null null' 'sleep 4000 null null null null null null null' \
		'sleep 5000 null null null null null worker running' 'lock 6000 null null null worker Cache.fill worker running' \
		'binder 7000 null system_server serve null null binder:100_1 running' \
		'lock 8000 null system_server serve android.anim Windows.place android.anim running'
	tail -n 1 got | is '{"kind":"async","name":"lock","cat":"wait","ts":1035000,"dur":8000,"comm":"a.b","process":"a.b","pid":501,"tid":501,"launch":1,"type":"hot","launch_ts":1000000,"launch_dur":43000,"slice":"performResume","stack":["activityResume","performResume"],"server":"system_server","server_pid":100,"server_slice":"serve","owner":"android.anim","owner_tid":102,"method":"Windows.place","blocked_method":"Caller.get","holder":"android.anim","holder_tid":102,"holder_state":"running"}'
}

test_time_that_is_not_the_apps_is_marked() {
	launch cold a.b 'sleep 1' out out 'sleep 2' 'in x' 'in y' | android | waits | grep -v '"running"' | row name dur idle before_thread |
		is 'unknown 10000 null true' 'sleep 1000 null null' 'sleep 2000 true null'
	# An end without a start shows that the thread was in a slice after all.
	launch hot a.b out | android | waits | row name idle | is 'sleep null' 'running null'
	launch hot a.b 'wait 3' | android | tc-ftrace-parse | sed 's/"worker"/"TimerDispatch"/g' >in
	tc-waits in | tail -n 1 | row holder_state idle | is 'running null'
	{
		kernel '0 2 off S' '0 9 S|9|launching: t1|0' '0 1 on' '1 1 B|1|activityResume' '1 1 off S' '5 0 wakes 2' '5 2 on' '5 2 wakes 1' '5 1 on' '5 9 F|9|launching: t1|0'
	} | sed 's/"t2"/"TimerDispatch"/g' | tc-waits | tail -n 1 | row slice holder_state idle | is 'activityResume sleep true'
}

test_frames_lose_their_numbers() {
	launch hot a.b 'in Choreographer#doFrame 17' 'run 1' out 'in Choreographer#doFrame 18' 'run 2' out 'in inflate 2' 'run 4' out | android | waits |
		tail -n 2 | row slice dur | is 'Choreographer#doFrame 3000' 'inflate 2 4000'
}

test_the_outcome_gives_the_type_or_voids_the_launch() {
	three_launches | android >trace
	sed 's/#1:completed/&-same-process/; s/#2:completed/&-hot/; s/#3:completed.*/#3:failed/' trace | waits | launches | is '1 hot org.demo.maps 502 2000 17 17'
	grep -v ':completed:' trace | waits | launches | cut -d ' ' -f 3 | is com.example.calendar org.demo.maps com.example.calendar
	grep -v 'launching: ' trace | waits | launches | wc -l | is 3
	head -n -4 trace | tc-ftrace-parse 2>/dev/null | tc-waits 2>err | launches | wc -l | is 2
	has 'left out a launch that had not ended' <err
}

test_android_10_starts_a_launch_with_its_intent() {
	intent() { echo "$1 9 B|9|MetricsLogger:launchObserverNotifyIntent$2"; }
	local rest=('5 9 S|9|launching: t1|0' '6 1 B|1|activityResume' '9 9 F|9|launching: t1|0')
	kernel '0 1 on' "$(intent 2 Started)" '3 1 off R' '4 1 on' "${rest[@]}" | tc-waits | row name ts dur | is 'running 2 1' 'runnable 3 1' 'running 4 2' 'running 6 3'
	kernel '0 1 on' "$(intent 2 Started)" "$(intent 3 Failed)" "${rest[@]}" | tc-waits | row launch_ts | uniq | is 5
}

test_the_main_thread_is_the_packages_own() {
	launch cold com.example.calendar 'run 1' | android old >trace
	sed '/performResume/a other-77 (77) [005] .... 1.050000: tracing_mark_write: B|77|activityResume' trace | waits | row tid | uniq | is 501
	sed 's/xample.calendar\([- ]\)/main\1/g' trace >nameless
	waits <nameless | row tid type | uniq | is '501 cold'
	sed '/Start proc/a s-100 [000] 1.000000: tracing_mark_write: B|100|Start proc: other' nameless | tc-ftrace-parse 2>/dev/null >in
	tc-waits in 2>err | row name dur tid type | is 'unknown 51000 null cold'
	has 'does not show the main thread of launch 1' <err
	jq -c 'if .tid == 501 then .process = "com.example.calendar:ui" else . end' in | tc-waits | row tid | uniq | is 501
}

CHAIN=('0 1 on' '0 2 on' '0 3 on' '1 1 off S' '3 2 off S' '6 3 off R' '7 3 on' '9 3 wakes 2' '10 2 on' '12 2 wakes 1' '13 1 on' '15 1 off S')

test_a_sleep_is_cut_by_the_end_of_its_chain() {
	kernel "${CHAIN[@]}" | quietly tc-waits --tid 1 | row name ts dur holder holder_state | is 'running 0 1 null null' 'sleep 1 2 t2 running' \
		'sleep 3 3 t3 running' 'sleep 6 1 t3 runnable' 'sleep 7 2 t3 running' 'sleep 9 1 t2 runnable' 'sleep 10 2 t2 running' \
		'runnable 12 1 null null' 'running 13 2 null null'
}

test_an_interrupt_is_no_holder_and_neither_is_a_thread_that_may_be_one() {
	kernel "${CHAIN[@]/wakes 2/wakes 2 d.h2}" | tc-waits --tid 1 | grep '"ts":3,' | row dur holder holder_state | is '6 t2 sleep'
	kernel "${CHAIN[@]/wakes 1/wakes 1 d.s2}" | tc-waits --tid 1 | lacks holder
	kernel "${CHAIN[@]}" | jq -c 'del(.flags)' | tc-waits --tid 1 | lacks holder
	launch hot a.b 'wait 1' 'lock 2' 'binder 3' 'binder-lock 4' | android | tc-ftrace-parse | jq -c 'del(.flags)' | tc-waits | tail -n 4 | row name holder |
		is 'sleep null' 'lock worker' 'binder binder:100_1' 'lock android.anim'
}

test_a_chain_that_cannot_be_ends_early() {
	kernel '0 1 off S' '0 2 off S' '5 2 wakes 1' '5 1 wakes 2' '5 1 on' '5 2 on' | tc-waits --tid 1 | row name dur holder holder_state | is 'sleep 5 t2 sleep'
	kernel '0 1 off S' '0 2 off S' '5 2 wakes 1' '5 1 on' '9 0 wakes 2' | tc-waits --tid 1 --to 5us | row dur holder holder_state | is '5 t2 unknown'
}

test_binder_calls_nest() {
	kernel '0 1 on' '0 2 on' '0 3 on' '0 1 calls 7 20' '0 1 off S' '1 2 gets 7' '2 2 calls 8 30' '2 2 off S' '2 3 gets 8' \
		'3 3 B|30|Lock contention on a monitor lock (owner tid: 2)' '4 3 E|30' '5 3 calls 9 10' '5 3 wakes 1' '5 1 on' '5 1 gets 9' \
		'6 1 off S' '7 0 wakes 1' '7 1 on' '8 1 replies 10 3' '8 1 off S' '8 3 gets 10' '9 3 replies 11 2' '9 3 wakes 2' '9 2 on' '9 2 gets 11' \
		'9 2 replies 12 1' '10 2 wakes 1' '10 1 on' '10 1 gets 12' '11 1 off S' '12 2 off S' | jq -c 'del(.flags) | .process = "p\(.pid)"' >in
	tc-waits --tid 1 in >got
	row name ts dur server holder owner <got | is 'binder 0 2 p20 t2 null' 'binder 2 1 p20 t3 null' 'lock 3 1 p20 t3 t2' 'binder 4 1 p20 t3 null' \
		'running 5 1 null null null' 'sleep 6 1 null null null' 'running 7 1 null null null' 'binder 8 1 p20 t3 null' 'binder 9 1 p20 t2 null' \
		'running 10 1 null null null' 'sleep 11 1 null null null'
	sed 's/"transaction"/"debug_id"/; s/"dest_proc"/"to_proc"/; s/"dest_thread"/"to_thread"/; s/"0x10"/16/' in | tc-waits --tid 1 | cmp - got
}

test_a_call_that_is_one_way_or_fails_blocks_no_one() {
	kernel '0 1 on' '0 1 calls 7 20 0x11' '0 1 off S' '1 2 gets 7' '5 2 on' | tc-waits --tid 1 | row name dur | is 'sleep 5'
	kernel '0 1 on' '0 1 calls 7 20' '0 1 off S' '5 2 on' | tc-waits --tid 1 | row name dur | is 'sleep 5'
	kernel '0 1 on' '0 1 calls 7 20' '0 2 gets 7' '1 1 B|1|next' '1 1 off S' '5 2 on' | tc-waits --tid 1 | row name dur | is 'running 1' 'sleep 4'
	kernel '0 1 on' '0 1 calls 7 20' '0 1 off S' '0 2 gets 7' '5 2 on' | tc-waits --tid 1 | row name dur server_pid | is 'binder 5 20'
}

test_the_forms_of_contention() {
	lock() { kernel "0 1 B|1|$1" '0 1 off S' '1 2 on' | tc-waits --tid 1 | jq -c '[.name, .owner, .method, .blocked_method]'; }
	lock 'monitor contention with owner my (old) pool (12) at void a.B.c(int, long)((unknown):-1) waiters=2 blocking from a.D e.F.g()(F.java:3)' |
		is '["lock","my (old) pool","a.B.c","e.F.g"]'
	lock 'monitor contention with owner "q" (12) waiters=0 blocking from void e.F.g()(F.java:3)' | is '["lock","\"q\"",null,"e.F.g"]'
	lock 'Lock contention on thread list lock (owner tid: 0)' | is '["sleep",null,null,null]'
}

test_what_the_trace_lacks_is_unknown() {
	# CPU 3 lost what came after 2, so thread 1 may have run there.
	kernel '0 1 on' '1 1 off R' '2 1 on' '2 3 e: x=1' '3 1 off S' '4 1 on' '5 1 off S' 'CPU:3 [LOST 9 EVENTS]' '6 3 e: x=1' '7 1 on' '8 1 off S' '9 1 off S' '10 2 on' |
		tc-waits --tid 1 | row name ts dur | is 'running 0 1' 'runnable 1 1' 'unknown 2 5' 'running 7 1' 'unknown 8 1' 'sleep 9 1'
	kernel '0 1 off S' '2 1 on' '3 1 off S' '##### CPU 2 buffer started ####' '4 2 on' '5 1 on' '6 1 off S' | tc-waits --tid 1 | row name dur | is 'unknown 5' 'running 1'
	launch hot a.b 'sleep 10' 'run 1' | android | sed '/1.017000: sched_waking/i CPU:1 [LOST 1 EVENTS]' | waits | row name dur slice |
		is 'sleep 2000 null' 'running 5000 activityResume' 'unknown 10000 null' 'running 1000 null'
	kernel '0 1 off D' '2 1 on' | tc-waits --tid 1 2>&1 | has "nothing marks a wait as I/O"
	kernel '0 1 B|1|a' '2 1 E|1' | tc-waits --tid 1 2>err | row name dur slice | is 'unknown 2 a'
	has 'no sched_switch' <err
}

test_a_thread_and_a_window_can_be_chosen() {
	kernel '10 1 on' '12 1 off S' '16 1 on' '17 2 on' '20 1 off S' | jq -c '.process = "p\(.pid)"' >in
	tc-waits --thread t1 --from +1us --to 17us in | row name ts dur process pid | is 'running 11 1 p10 10' 'sleep 12 4 p10 10' 'running 16 1 p10 10'
	tc-waits --tid 1 --from 5us --to +15us in | row name dur | is 'unknown 5' 'running 2' 'sleep 4' 'running 4' 'unknown 5'
	sed 's/"t1"/"a-long-name-of-"/g' in | tc-waits --thread a-long-name-of-a-thread | row tid | uniq | is 1
	sed 's/"pid":10/"pid":1/' in | tc-waits --thread p10 | row tid | uniq | is 1
	sed 's/"t2"/"t1"/g' in | fails 1 "2 threads are named 't1', so choose one with --tid: t1 \(tid 1, " tc-waits --thread t1
	fails 1 'no thread has the tid 3; the busiest threads are t1' tc-waits --tid 3 in
	fails 1 "no thread is named 'x'" tc-waits --thread x in
	fails 1 'runs from 0.000010s to 0.000020s' tc-waits --tid 1 --from 1s in
	fails 2 'need --tid or --thread' tc-waits --from 1s in
	fails 2 'only one of' tc-waits --tid 1 --launch 1 in
	fails 2 'earlier than --to' tc-waits --tid 1 --from 2s --to 1s in
}

test_without_a_launch_it_names_the_busiest_threads() {
	kernel "${CHAIN[@]}" | tc-waits 2>err | is
	has 'no app launch.* are t3 \(tid 3, ran 14.0 us\), t2 \(tid 2, ran 8.00 us\), t1 ' <err
}

test_all_passes_every_record_on_and_adds_its_own() {
	three_launches | android | tc-ftrace-parse >parsed
	tc-sched --all parsed >in
	quietly tc-waits --all in | cmp - <(cat in && tc-waits parsed)
	kernel "${CHAIN[@]}" >in
	quietly tc-waits --all in | cmp - in
}

test_each_source_has_its_own_launches() {
	launch hot a.b | android >one
	launch warm c.d | android >two
	tc-ftrace-parse one two | jq -sc 'sort_by(.ts)[]' | tc-waits | row source launch process launch_dur | uniq | is 'one 1 a.b 7000' 'two 1 c.d 17000'
}

test_a_recorded_trace_is_covered_whole_and_agrees_with_tc_sched() {
	local tid
	tc-ftrace-parse "$FIXTURES/ftrace/iowait.txt" 2>/dev/null >in
	tc-sched in | jq -c 'select(.name == "running")' >running
	for tid in $(row tid <running | sort -u); do
		tc-waits --tid "$tid" in >got
		row ts dur <got | awk 'NR > 1 && $1 != end { exit 1 } { end = $1 + $2 }'
		jq -s '.[0].ts, .[-1].ts + .[-1].dur' got | is "$(head -n 1 in | row ts)" "$(grep '"event"' in | tail -n 1 | row ts)"
		jq -s --argjson tid "$tid" --slurpfile got got 'map(select(.tid == $tid)) | (.[-1] | .ts + .dur) as $last |
			(map(.dur) | add) - ($got | map(select(.name == "running" and .ts < $last).dur) | add)' running | is 0
	done
	test "$tid"
}

test_any_damage_leaves_windows_that_are_covered_exactly() {
	launch cold a.b 'io 1' 'wait 2' 'lock 3' 'binder 4' 'binder-lock 5' 'runnable 6' | android >whole
	# 100 traces, each with some lines dropped, doubled, delayed or turned into losses.
	awk '{ lines[NR] = $0 } END {
		for (seed = 1; seed <= 100; seed++) {
			srand(seed); file = "damaged-" seed; late = ""
			for (i = 1; i <= NR; i++) {
				dice = lines[i] ~ /launching/ ? 1 : rand()
				if (dice < 0.03) late = lines[i]
				else if (dice < 0.06) print late "\n" lines[i] >file
				else if (dice < 0.09) print lines[i] "\n" lines[i] >file
				else if (dice < 0.095) print "CPU:" i % 5 " [LOST 1 EVENTS]" >file
				else print lines[i] >file
			}
			close(file)
		} }' whole
	for file in damaged-*; do tc-ftrace-parse --source "$file"; done 2>/dev/null | tc-waits 2>/dev/null |
		jq -s 'group_by(.source) | map(select(reduce .[] as $r (1000000; if . == $r.ts and $r.dur > 0 then . + $r.dur else -1 end) == 1071000)) | length' | is 100
}

test_memory_does_not_grow_between_launches() {
	{
		launch cold a.b
		awk 'BEGIN { print "launch hot c.d\nshown"; for (i = 0; i < 100000; i++) print "in slice " i " of many, each with a name of its own\nrun 1\nsleep 1\nout" }'
		launch hot a.b
	} | android | tc-ftrace-parse 2>/dev/null | within_memory 16 tc-waits --launch 3 | launches | cut -d ' ' -f 2,7 | is 'hot 7'
}

test_the_number_after_an_owner_is_its_tid_only_within_the_process() {
	local pid
	for pid in 10 20; do
		kernel '0 2 on' '1 2 off R' '1 1 on' '2 1 B|10|monitor contention with owner t2 (2) at void a.b()(a.java:1) waiters=0 blocking from void c.d()(c.java:2)' \
			'2 1 off S' '3 2 on' '8 2 wakes 1' '9 1 on' '10 1 E|10' | sed "s/\"pid\":20,/\"pid\":$pid,/" |
			tc-waits --tid 1 | tc-where 'name == "lock"' | row owner owner_tid | uniq
	done | is 't2 2' 't2 null'
}

test_a_cancelled_launch_is_left_out() {
	local notify='B|90|MetricsLogger:launchObserverNotify'
	kernel "0 9 ${notify}IntentStarted" '1 9 S|90|launching: a.app|0' '90 9 F|90|launching: a.app|0' "91 9 ${notify}ActivityLaunchCancelled" \
		"100 9 ${notify}IntentStarted" '101 9 S|90|launching: b.app|0' '120 9 F|90|launching: b.app|0' "121 9 ${notify}ActivityLaunchFinished" \
		"130 9 ${notify}ActivityLaunchCancelled" | tc-waits 2>/dev/null | row launch process launch_dur | is '1 b.app 20'
}

test_a_call_without_a_reply_ends_at_the_driver_s_answer() {
	local answer
	for answer in '0x7205 BR_DEAD_REPLY' '0x7211 BR_FAILED_REPLY' '0x7212 BR_FROZEN_REPLY'; do
		kernel '0 1 on' '1 1 calls 7 20' '1 1 binder_return: cmd=0x7206 BR_TRANSACTION_COMPLETE' '1 1 off S' '2 2 gets 7' '5 1 on' \
			"5 1 binder_return: cmd=$answer" '6 1 off S' '900 1 on' | tc-waits --tid 1 | tc-groupby --keys name |
			row name dur_sum | sort | is 'binder 4' 'running 2' 'sleep 894'
	done
}

# sum_up FOLDER: all that tc-evidence makes of the records, but for the names of the fields that it met.
sum_up() {
	mkdir "$1"
	tc-evidence --partials "$1"
	cat "$1"/evidence*
	for summary in layers functions processes; do tc-groupby --merge "$1/$summary"*; done
}

test_states_and_their_digest_give_what_tc_sched_does() {
	local trace
	tc-ftrace-parse "$FIXTURES"/ftrace/{launch,iowait,lost}.txt >three 2>/dev/null
	tc-perfetto-parse "$FIXTURES/perfetto/launch.pftrace" >frames 2>/dev/null
	for trace in three frames; do
		tc-sched --all "$trace" 2>warned | tc-waits --all >whole
		tc-waits --states "$trace" 2>warned-too | sort | cmp - <(sort whole)
		cmp warned warned-too
		tc-waits --digest "$trace" >digest 2>/dev/null
		(($(wc -l <digest) < $(wc -l <whole)))
		sum_up "$trace-digest" <digest | cmp - <(sum_up "$trace-whole" <whole)
	done
}

test_a_digest_leaves_whole_the_long_waits_after_a_vsync() {
	kernel '0 1 off S' '300 1 on' '400 1 off S' '800 1 on' '900 1 C|10|VSYNC-app|1' \
		'1000 1 off S' '1100 1 on' '1500 1 off S' '2000 1 on' | tc-waits --digest >digest
	tc-where 'cat == "sched"' digest | row kind name count dur |
		is 'async sleeping null 500' 'aggregate sleeping 3 800' 'aggregate running 3 700'
	tc-where 'kind == "event"' digest | row name pid count |
		is 'tracing_mark_write 10 null' 'sched_switch 10 4' 'sched_switch 0 4'
}

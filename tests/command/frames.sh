# shellcheck shell=bash
# Late frames: how they are found in a systrace, what is blamed, and the page's list.

# slice TID START_US US NAME
slice() {
	printf '{"name":"%s","cat":"atrace","pid":9,"tid":%d,"ts":%d,"dur":%d}\n' "$4" "$1" "$2" "$3"
}

# vsyncs PERIOD_US
vsyncs() {
	local i
	for i in {0..9}; do
		printf '{"kind":"event","name":"tracing_mark_write","pid":5,"ts":%d,"args":{"name":"VSYNC-app"}}\n' $((i * $1))
	done
}

# drawn START_US UI_US RENDER_US
drawn() {
	slice 9 "$1" "$2" 'Choreographer#doFrame 1'
	slice 10 $(($1 + $2 - 100)) "$3" 'DrawFrames 1'
}

causes() {
	tc-evidence | tc-where 'kind == "frame"' | jq -r '"\(.cause[0]) \(.count)"'
}

# systrace SLOW_US: twenty frames at 60 Hz, of which every fifth binds a view for so long.
systrace() {
	local i at
	echo '# tracer: nop'
	for i in {1..20}; do
		at=$((100000 + i * 33334))
		printf 'app-9 (9) [000] .... 1.%06d: tracing_mark_write: %s\n' \
			$at 'B|9|Choreographer#doFrame' $((at + 100)) 'B|9|bind<b>' \
			$((at + (i % 5 ? 900 : $1))) 'E|9' $((at + 1000 + (i % 5 ? 900 : $1))) 'E|9'
	done
}

test_the_period_comes_from_the_vsyncs() {
	{ vsyncs 16667; drawn 0 4000 6000; } | causes | is 'null 1'
	{ vsyncs 8333; drawn 0 4000 6000; } | causes | is 'app_deadline_missed 1'
	drawn 0 4000 6000 | causes | is 'null 1'
}

test_without_vsyncs_the_pace_of_the_frames_gives_the_period() {
	for i in {0..11}; do drawn $((i * 11111)) 2000 $((i == 11 ? 12000 : 3000)); done |
		causes | is 'null 11' 'app_deadline_missed 1'
}

test_a_frame_that_only_queued_is_not_blamed() {
	{ drawn 0 2000 30000; drawn 16667 15400 4000; } | causes | is 'buffer_stuffing 1' 'app_deadline_missed 1'
	{ drawn 0 2000 20000; slice 10 3000 15000 dequeueBuffer; } | causes | is 'buffer_stuffing 1'
}

test_the_deepest_slice_with_most_of_the_time_is_blamed_with_its_state() {
	{
		vsyncs 16667
		echo '{"kind":"async","cat":"sched","name":"runnable","pid":9,"tid":9,"ts":2000,"dur":20000}'
		drawn 0 30000 2000
		slice 9 1000 25000 layout
		slice 9 1000 3000 inflate
	} | tc-evidence | tc-where 'kind == "late-frame"' | row name on state longest | is 'layout UI thread runnable 25000'
}

test_the_verdict_and_the_page_name_what_late_frames_ran() {
	systrace 30000 >t.txt
	tc-analyse --quiet --dir out t.txt
	tc-diagnose --rules jank out >found
	row cause cost slice <found | is 'app_deadline_missed 124000 bind<b>'
	row message <found | has '4 late frames, out of 20'
	bash -o pipefail -c "$(row command <found)" | has '31.0 ms'
	cat out/*.html | has 'data-label="Slice"[^>]*>bind&lt;b&gt;'
}

test_frames_on_time_are_the_verdict_too() {
	systrace 900 >t.txt
	tc-analyse --dir out t.txt | has 'drew 20 frames, and none missed'
}

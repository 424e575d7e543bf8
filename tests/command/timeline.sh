# shellcheck shell=bash

events() {
	jq -c ".traceEvents[] | select(.ph | test(\"[$1]\"))"
}

test_tc_dft_parse_reads_it_back_to_the_same_totals() {
	totals() { tc-hierarchy | tc-selftime | tc-groupby --keys cat,name,depth,op --stats sum; }
	tc-dft-parse "$PROJECT/scripts/sample" >all
	tc-timeline all | tc-dft-parse | wc -l | is 1204
	tc-timeline all | tc-dft-parse | totals | cmp - <(totals <all)
	tc-perfetto-parse --only spans "$FIXTURES/perfetto/launch.pftrace" >all
	tc-timeline all | tc-dft-parse | row kind name ts dur | sort | cmp - <(row kind name ts dur <all | sort)
}

test_of_spans_that_start_together_the_outer_comes_first() {
	printf '{"name":"%s","pid":1,"tid":1,"ts":1744611912981173.001,"dur":%s}\n' inner 1 outer 2.5 | tc-timeline >out
	events X <out | row name dur | is 'outer 2.5' 'inner 1'
}

test_times_that_perfetto_would_drop_or_round_count_from_a_base() {
	at() { printf '{"name":",\\"ts\\":1,","pid":1,"tid":1,"ts":%s,"dur":0.5,"args":{"n":1,"ts":7}}\n' "$@" | tc-timeline >out; }
	at 1744611912981175 1744611912981173.001
	has ',"baseTimeNanoseconds":1744611912981173000,' <out
	events X <out | row ts args.ts name | is '0.001 7 ,"ts":1,' '2 7 ,"ts":1,'
	at -5.5 3
	jq -c '[.baseTimeNanoseconds, (.traceEvents[] | select(.ph == "X") | .ts)]' out | is '[-6000,0.5,9]'
	at {-3000..3000}
	events X <out | row ts | cmp - <(seq 0 6000)
	at 0.001 1744611912981175
	lacks baseTime <out
}

test_a_base_holds_for_events_that_wait_and_for_spans_that_are_sorted() {
	printf '{"name":"f","ts":%s,"dur":1}\n' {0..9999} -7 >in
	printf '{"kind":"event","name":"e","ts":%s}\n' {1..5000} >>in
	tc-timeline in >out
	events Xi <out | row ts | cmp - <(seq 8 5007 && echo 0 && seq 7 10006)
	tc-timeline --from +10us --to +10us in | events Xi | row ph ts | is 'i 3' 'X 2' 'X 3'
	echo broken >>in
	fails 1 'in:15002: not a JSON object' tc-timeline in
}

test_counters_stay_counters_and_those_of_threads_stay_apart() {
	tc-perfetto-parse "$FIXTURES/perfetto/program.pftrace" | tc-timeline | events C | row name id args.value |
		is 'thread_time 41 7' 'memory null 3072' 'thread_time 41 12'
}

test_hosts_stay_apart_and_processes_and_threads_have_names() {
	printf '{"name":"f","host":"%s","rank":%s,"comm":"<w>","pid":1,"tid":1,"ts":0,"dur":5}\n' a 0 b 1 | tc-timeline >out
	events X <out | row pid | sort -u | wc -l | is 2
	events M <out | row args.name >names
	has 'rank 0.* a' <names
	has 'rank 1.* b' <names
	has '^<w>' <names
}

test_a_window_keeps_what_touches_it() {
	printf '{"name":"%s","pid":1,"tid":1,"ts":%s,"dur":%s}\n' edge 110 10 before 105 4 after 131 1 all 100 50 >in
	tc-timeline --from +20us --to +30us in | events X | row name | is all edge
	tc-timeline --from 120us --to 130us <in | events X | row name | is all edge
	fails 2 'from' tc-timeline --from soon in
}

test_every_kind_has_a_phase_and_what_has_no_time_is_counted() {
	printf '%s\n' '{"kind":"async","name":"a","pid":1,"ts":1,"dur":2}' '{"kind":"event","name":"e","pid":1,"tid":1,"ts":4}' \
		'{"kind":"sample","stack":["x","y"],"value":1,"pid":1,"tid":1,"ts":5}' '{"kind":"node"}' >in
	tc-timeline in 2>told | events beiX | row ph name ts | is 'b a 1' 'e a 3' 'i e 4' 'i y 5'
	has '1' <told
	tail -n 1 in >timeless
	fails 1 '"?ts' tc-timeline timeless
}

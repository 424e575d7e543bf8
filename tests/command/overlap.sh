# shellcheck shell=bash

# spans NAME TS DUR ...
spans() {
	printf '{"name":"%s","ts":%s,"dur":%s}\n' "$@"
}

measured() {
	row name overlap_time exposed_time during during_index
}

test_time_that_windows_share_counts_once() {
	spans late 40 10 early 0 10 crossing 5 10.5 >windows
	spans all -5 100 tail 12 30 gap 20 20 | quietly tc-overlap windows | measured |
		is 'all 25.5 74.5 crossing 1' 'tail 5.5 24.5 crossing 1' 'gap 0 20 null null'
}

test_ties_go_to_the_earlier_part_then_to_the_inner_window() {
	spans step 10 10 epoch 0 100 next 100 100 >windows
	spans inside 12 2 over 15 10 halves 90 20 | tc-overlap windows | row during | is step epoch epoch
}

test_instants_are_placed_but_have_no_time() {
	spans w 10 10 >windows
	printf '{"kind":"event","ts":%s}\n' 10 20 | tc-overlap windows |
		is '{"kind":"event","ts":10,"during":"w","during_index":0}' '{"kind":"event","ts":20}'
	spans empty 15 0 | tc-overlap windows | measured | is 'empty 0 0 w 0'
}

test_by_pairs_records_with_their_own_windows() {
	printf '{"pid":%s,"args":{"e":"%s"},"ts":%s,"dur":10}\n' 1 a 0 2 a 5 1 a 10 null a 0 1 b 8 >windows
	printf '{"pid":%s,"args":{"e":"a"},"ts":9,"dur":4}\n' 1 '"2"' 3 null |
		quietly tc-overlap windows --by pid,args.e | row overlap_time during_index | is '4 1' '4 0' '0 null' '1 0'
}

test_its_fields_are_replaced_and_other_records_pass() {
	spans w 0 1 >windows
	printf '%s\n' '{"during":"x","ts":5,"overlap_time":9,"dur":1,"during_index":4}' '{"kind":"sample", "value":1}' \
		'{"kind":"aggregate","ts":0,"dur":1}' | tc-overlap windows 2>err |
		is '{"ts":5,"dur":1,"overlap_time":0,"exposed_time":1}' '{"kind":"sample", "value":1}' '{"kind":"aggregate","ts":0,"dur":1}'
	has '1 passed unmeasured' <err
}

test_split_cuts_at_every_edge_and_keeps_the_totals() {
	spans outer 10 30 inner 20 5 crossing 35 10 >windows
	echo '{"ts":0,"dur":50,"size":101,"self_time":"0.01","args":{"size":7}}' | quietly tc-overlap windows --split |
		row ts dur during overlap_time size self_time args.size |
		is '0 10 null 0 20 0.002 7' '10 10 outer 10 20 0.002 7' '20 5 inner 5 10 0.001 7' '25 10 outer 10 20 0.002 7' \
			'35 5 crossing 5 10 0.001 7' '40 5 crossing 5 10 0.001 7' '45 5 null 0 11 0.001 7'
	echo '{"ts":0,"dur":50,"size":"big"}' | fails 1 'stdin:1: "size" must be a number' tc-overlap windows --split
}

test_split_leaves_whole_what_no_edge_cuts() {
	echo '{"name":"w","pid":1,"ts":10,"dur":10}' >windows
	printf '{"pid":%s,"ts":%s,"dur":%s,"size":3}\n' 1 10 10 1 15 0 1 0 10 2 0 99 >in
	echo '{"kind":"event","pid":1,"ts":12}' >>in
	tc-overlap windows --by pid --split in >pieces
	row ts dur size during <pieces | is '10 10 3 w' '15 0 3 w' '0 10 3 null' '0 99 3 null' '12 null null w'
	tc-overlap windows --by pid in | cmp - pieces
}

test_copy_brings_fields_of_the_window() {
	printf '%s\n' '{"name":"a","ts":0,"dur":5,"args":{"epoch":1,"tags":["x"]}}' '{"ts":5,"dur":5}' >windows
	printf '{"ts":%s,"dur":1,"window":"stale"}\n' 1 6 20 >in
	tc-overlap windows --copy name,args.epoch,args.tags in | row window | is '{"name":"a","epoch":1,"tags":["x"]}' null null
	tc-overlap windows in | row window | is stale stale stale
	fails 1 "no window has the field 'args.step'" tc-overlap windows --copy args.step in
	fails 2 'both be window.name' tc-overlap windows --copy name,args.name in
}

test_the_ends_of_time() {
	spans first -9e15 9e15 second 0 9e15 >windows
	spans a -1 2 b 8999999999999999.999 1 | tc-overlap windows | sed 's/.*"overlap_time"//' |
		is ':2,"exposed_time":0,"during":"first","during_index":0}' ':0.001,"exposed_time":0.999,"during":"second","during_index":1}'
}

test_many_nested_windows_do_not_make_it_quadratic() {
	awk 'BEGIN { for (i = 0; i < 100000; i++) printf "{\"ts\":%d,\"dur\":%d}\n", i, 2 * (100000 - i) }' >windows
	tc-overlap windows windows | awk -F '[:,]' '$2 == $10 + 0 && $4 == $6' | wc -l | is 100000
}

test_windows_that_cannot_match_are_reported() {
	spans a 0 1 >in
	: >none
	tc-overlap none in 2>err | measured | is 'a 0 1 null null'
	has 'none: there are no windows' <err
	echo '{"kind":"event","ts":1}' >events
	fails 1 'events: no record in it is an interval' tc-overlap events in
	cat in events >mixed
	tc-overlap mixed in 2>&1 | has 'not an interval: 1 record$'
	echo '{"pid":1,"ts":0,"dur":1}' >with_pid
	fails 1 "no window has the field 'pid'.*name, ts, dur" tc-overlap in --by pid with_pid
	fails 1 "no interval has the field 'pid'" tc-overlap with_pid --by pid in
	echo '{"pid":2,"ts":0,"dur":1}' | tc-overlap with_pid --by pid 2>&1 | has 'no record has the same --by values'
}

test_bad_input_is_refused() {
	spans a 0 1 >good
	spans a 0 1 b 0 -1 >bad
	fails 1 'bad:2: "dur" must be 0 or more' tc-overlap bad good
	fails 1 'bad:2: "dur" must be 0 or more' tc-overlap good bad
	echo '{"kind":"tc-error","tool":"t","message":"m"}' >failed
	fails 1 'because t failed' tc-overlap failed good
	row kind <stdout | is tc-error
	fails 2 'cannot both come from stdin' tc-overlap - <good
	tc-overlap - good < <(cat good) | row during | is a
}

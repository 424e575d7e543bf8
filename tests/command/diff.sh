# shellcheck shell=bash

# sums NAME DUR_SUM ...
sums() {
	printf '{"name":"%s","count":1,"dur_sum":%s}\n' "$@"
}

# nodes UNIT 'A;B' SELF TOTAL ...
nodes() {
	local unit=$1
	for ((; $# > 1; )); do
		printf '{"kind":"node","stack":["%s"],"name":"%s","self":%s,"total":%s,"unit":"%s"}\n' \
			"${2//;/\",\"}" "${2##*;}" "$3" "$4" "$unit"
		shift 3
	done
}

status_of() {
	"$@" >stdout 2>stderr && echo 0 || echo $?
}

test_rows_are_paired_by_key_largest_change_first() {
	sums same 5 gone 30 up 100 down 8 zero 0 >old
	sums zero 1 down 6 up 150.5 fresh 40 same 5 >new
	quietly tc-diff old new | is \
		'{"name":"up","metric":"dur_sum","old":100,"new":150.5,"delta":50.5,"change":0.505,"status":"grew"}' \
		'{"name":"fresh","metric":"dur_sum","old":0,"new":40,"delta":40,"status":"new"}' \
		'{"name":"gone","metric":"dur_sum","old":30,"new":0,"delta":-30,"change":-1,"status":"vanished"}' \
		'{"name":"down","metric":"dur_sum","old":8,"new":6,"delta":-2,"change":-0.25,"status":"shrank"}' \
		'{"name":"zero","metric":"dur_sum","old":0,"new":1,"delta":1,"status":"grew"}' \
		'{"name":"same","metric":"dur_sum","old":5,"new":5,"delta":0,"change":0,"status":"same"}'
}

test_keys_are_found_whatever_their_order_or_spelling() {
	echo '{"kind":"event","args.e":1,"cat":null,"name":"é","count":2}' >old
	echo '{"name":"\u00e9", "cat":null, "args.e":1.0, "kind":"event", "count":3}' >new
	tc-diff old new | is '{"kind":"event","args.e":1,"cat":null,"name":"é","metric":"count","old":2,"new":3,"delta":1,"change":0.5,"status":"grew"}'
	sums a 1 | jq -cS . >sorted
	sums b 1 | tc-diff sorted - | row name status | is 'a vanished' 'b new'
	echo '{"count":1}' >whole
	tc-diff whole whole | row metric status | is 'count same'
}

test_given_keys_pair_any_rows() {
	echo '{"ms":4,"args":{"test":"a"},"host":"x"}' >old
	echo '{"ms":"5","args":{"test":"a"},"host":"y"}' >new
	tc-diff --keys args.test --metric ms old new | is '{"args.test":"a","metric":"ms","old":4,"new":5,"delta":1,"change":0.25,"status":"grew"}'
	fails 2 'with --metric' tc-diff --keys args.test old new
}

test_the_usual_metric_is_the_best_that_any_row_has() {
	printf '%s\n' '{"name":"event","count":7}' '{"name":"span","count":1,"dur_sum":9,"self_time_sum":2}' >in
	tc-diff in in | row name metric old | is 'event self_time_sum 0' 'span self_time_sum 2'
	echo '{"name":"f","self":1,"total":3,"unit":"bytes"}' >top
	tc-diff top top | row name metric old unit | is 'f self 1 bytes'
}

test_a_missing_mean_is_unknown_not_zero() {
	printf '{"name":"%s","count":1,"dur_mean":%s}\n' a null b 1 >old
	printf '{"name":"%s","count":1,"dur_mean":%s}\n' a 5 b 1 >new
	tc-diff --metric dur_mean old new | row name old new delta status | is 'a null 5 null unknown' 'b 1 1 0 same'
	fails 3 '' tc-diff --metric dur_mean --fail-above 1% --only-failing old new
	row name <stdout | is a
	fails 3 '' tc-diff --metric dur_mean --fail-below 1% new old
}

test_big_numbers_stay_exact() {
	sums a 18446744073709551615.001 >old
	sums a 18446744073709551615.002 | tc-diff old - | has '"new":18446744073709551615.002,"delta":0.001,'
	sums a 1e20 | fails 1 'stdin:1: "dur_sum" must be a number below' tc-diff old -
}

test_the_gate_needs_more_than_both_limits() {
	sums a 10000 >old
	sums a 11000 | status_of tc-diff --fail-above 10% old - | is 0
	sums a 11000.001 | status_of tc-diff --fail-above 10% old - | is 3
	sums a 12000 | status_of tc-diff --fail-above 10% --min-delta 2ms old - | is 0
	sums a 12000 | status_of tc-diff --fail-above 10% --min-delta 1999 old - | is 3
	sums a 1 | status_of tc-diff --fail-above 0% old - | is 0
	sums a 10000 b 1 | status_of tc-diff --fail-above 900% old - | is 3
	sums a 9000 | status_of tc-diff --fail-below 10% old - | is 0
	sums a 8999 | status_of tc-diff --fail-below 10% old - | is 3
}

test_a_failed_gate_still_writes_its_file_and_can_keep_it_short() {
	sums fine 5000 slow 5000 >old
	sums fine 5001 slow 9000 >new
	fails 3 '^tc-diff: 1 row changed' tc-diff --fail-above 10% --only-failing -o out old new
	tc-table out | is 'name      old      new     delta  change  status  failed' \
		'slow  5.00 ms  9.00 ms  +4.00 ms  +80.0%  grew    true' 'Metric: dur_sum.'
	quietly tc-diff --fail-above 90% --only-failing old new | is
}

test_min_delta_is_in_the_unit_of_the_metric() {
	nodes nanoseconds a 1000000 1000000 >old
	nodes nanoseconds a 3000000 3000000 >new
	status_of tc-diff --fail-above 0% --min-delta 2ms old new | is 0
	status_of tc-diff --fail-above 0% --min-delta 1.9ms old new | is 3
	fails 2 'for total, --min-delta takes a time' tc-diff --fail-above 0% --min-delta 1KiB old new
	echo '{"count":1,"size_sum":1}' >old
	echo '{"count":1,"size_sum":1025}' >new
	status_of tc-diff --fail-above 0% --min-delta 1KiB old new | is 0
	fails 2 'for count, --min-delta takes a plain number' tc-diff --metric count --fail-above 0% --min-delta 1ms old new
}

test_trees_give_the_union_of_their_paths_in_order() {
	nodes us 'm;z' 4 4 m 1 10 'm;a' 2 5 'm;a;x' 3 3 >old
	nodes us m 2 16 'm;a' 6 6 'm;a b' 1 8 'm;a b;z' 7 7 b 1 1 >new
	tc-diff old new | row stack depth self total self_old total_old delta status | is \
		'["b"] 0 1 1 0 0 1 new' '["m"] 0 2 16 1 10 6 grew' '["m","a"] 1 6 6 2 5 1 grew' \
		'["m","a","x"] 2 0 0 3 3 -3 vanished' '["m","a b"] 1 1 8 0 0 8 new' \
		'["m","a b","z"] 2 7 7 0 0 7 new' '["m","z"] 1 0 0 4 4 -4 vanished'
	tc-diff --metric self old new | row kind name old new unit | has '^node a 2 6 us$'
	fails 3 '1 row' tc-diff --fail-above 50% --min-delta 7us --only-failing old new
	row kind stack <stdout | is 'null ["m","a b"]'
}

test_a_very_deep_path_needs_no_recursion() {
	nodes us "$(seq -s ';' 3)" 1 1 | sed 's/"1",/@/' >template
	awk -F @ '{ printf "%s", $1; for (i = 0; i < 200000; i++) printf "\"f\","; print $2 }' template >deep
	tc-diff deep deep | row depth status | is '200001 same'
}

test_a_terminal_gets_the_heaviest_nodes() {
	local i
	for i in {1..70}; do nodes samples "f$i" "$i" "$i"; done >tree
	on_terminal 80 'tc-diff tree tree' >screen
	sed -n '1,2p; 61,$p' screen | is 'old  new  delta  change  name' ' 70   70      0    0.0%  f70' ' 11   11      0    0.0%  f11' \
		'Metric: total. Unit: samples.' 'tc-diff: 10 lighter call paths are not shown; pipe into tc-table for all'
}

test_an_empty_new_is_an_error_and_an_empty_old_is_not() {
	sums a 1 >some
	: >none
	fails 1 'none: it is empty' tc-diff some none
	row kind <stdout | is tc-error
	tc-diff none some 2>err | row status | is new
	has 'every row is new' <err
}

test_sides_that_do_not_match_are_refused() {
	sums a 1 >summary
	nodes us a 1 1 >tree
	fails 1 'tree:1: cannot compare a tree with a summary' tc-diff summary tree
	nodes bytes a 1 1 | fails 1 "the unit 'bytes' with 'us'" tc-diff tree -
	echo '{"cat":"a","count":1,"dur_sum":1}' | fails 1 'stdin:1: .*keys differ.*\(name\)' tc-diff summary -
	echo '{"name":"a","cat":"a","count":1,"dur_sum":1}' | fails 1 'keys differ' tc-diff summary -
	echo '{"name":"a","count":1}' | fails 1 "no row has 'dur_sum'" tc-diff summary -
	sums a 1 a 2 | fails 1 'stdin:2: a second row with the keys \{"name":"a"\}' tc-diff summary -
	echo '{"name":"a","ts":1,"dur":1}' | fails 1 'run tc-groupby' tc-diff - summary
	echo '{"status":0,"count":1}' | fails 1 "the key 'status'" tc-diff - summary
	echo '{"kind":"node","stack":[],"unit":"us"}' | fails 1 '"stack" must be a list' tc-diff tree -
	fails 1 "field 'dur'; the fields are: name, count, dur_sum" tc-diff --metric dur summary summary
}

test_misuse() {
	fails 2 'a percentage such as 10%' tc-diff --fail-above 10 a b
	fails 2 'needs --fail-above' tc-diff --min-delta 1ms a b
	fails 2 'needs --fail-above' tc-diff --only-failing a b
	fails 2 "not 'soon'" tc-diff --fail-above 1% --min-delta soon a b
	fails 2 'both be stdin' tc-diff - -
}

# shellcheck shell=bash

# each FIELD VALUE...: a record for each value.
each() {
	local field=$1 value
	for value in "${@:2}"; do
		printf '{"%s":%s}\n' "$field" "$value"
	done
}

test_the_usual_statistics() {
	each dur 1 2 '"4"' null | quietly tc-groupby | is '{"count":4,"dur_sum":7,"dur_min":1,"dur_max":4,"dur_mean":2.333,"dur_std":1.528}'
	each size 5 | tc-groupby | is '{"count":1,"size_sum":5,"size_min":5,"size_max":5,"size_mean":5}'
	each x 0.00012 -1e-5 | tc-groupby --values x --stats sum,min | is '{"count":2,"x_sum":0.00011,"x_min":-0.00001}'
}

test_large_values_stay_exact() {
	each dur 1780000000000100.001 1780000000000100.003 1780000000000100.005 | tc-groupby --stats sum,mean,std |
		is '{"count":3,"dur_sum":5340000000000300.009,"dur_mean":1780000000000100.003,"dur_std":0.002}'
	each value 18446744073709551615 18446744073709551615 | tc-groupby --stats sum | is '{"count":2,"value_sum":36893488147419103230}'
	each value 1e20 | fails 1 'stdin:1: "value" must be a number below' tc-groupby
	each dur '"slow"' | fails 1 'stdin:1: "dur" must be a number' tc-groupby
}

test_keys_are_ordered_and_equal_values_meet() {
	each k '"b"' 10 '"a b"' 9.0 null -2 '"\u0061"' 9 '"a"' true -10 1e-30 18446744073709551615 18446744073709551614 | tc-groupby --keys k |
		sed 's/{"k"://; s/"count"://; s/}//' | paste -sd' ' |
		is 'null,1 -10,1 -2,1 1e-30,1 9,2 10,1 18446744073709551614,1 18446744073709551615,1 "a",2 "a b",1 "b",1 true,1'
}

test_one_summary_feeds_the_next() {
	printf '{"pid":%s,"args":{"epoch":1},"dur":%s}\n' 1 1 1 2 2 10 | tc-groupby --keys args.epoch,pid |
		tc-groupby --keys args.epoch --values dur_sum --stats max,mean | is '{"args.epoch":1,"count":3,"dur_sum_max":10,"dur_sum_mean":6.5}'
}

test_an_aggregate_weighs_its_count() {
	printf '%s\n' '{"kind":"aggregate","ts":0,"count":3,"dur":9}' '{"ts":0,"dur":11}' | tc-groupby --stats sum,min,mean,std,p50 --rates 2>err |
		is '{"count":4,"dur_sum":20,"dur_mean":5,"ops":200000}'
	has 'added across kinds' <err
}

test_a_statistic_of_an_aggregate_is_not_divided_by_its_count() {
	local field
	for field in dur_{sum,min,max,mean,std,p99,p99.9,p99.9_max} pid_distinct; do
		echo "{\"kind\":\"aggregate\",\"count\":10,\"$field\":5}" |
			tc-groupby --values "$field" --stats mean | is "{\"count\":10,\"${field}_mean\":5}"
	done
	echo '{"kind":"aggregate","count":10,"args":{"size_sum":5}}' |
		tc-groupby --values args.size_sum --stats mean | is '{"count":10,"args.size_sum_mean":0.5}'
}

test_percentiles_and_distinct_values() {
	mapfile -t values < <(seq 100 -1 1)
	each dur "${values[@]}" | tc-groupby --stats p0,p50,p99.5,p100 | is '{"count":100,"dur_p0":1,"dur_p50":50,"dur_p99.5":100,"dur_p100":100}'
	each file '"a"' '"\u0061"' '"b"' null | tc-groupby --distinct file | is '{"count":4,"file_distinct":2}'
}

test_buckets_of_time() {
	printf '{"op":"%s","ts":%s,"size":1}\n' r -1 r 1999.999 w 0 >in
	tc-groupby --keys ts:1ms in | row ts count | is '-1000 1' '0 1' '1000 1'
	tc-groupby --keys op,ts:1ms --fill in | row op ts count size_sum | is 'r -1000 1 1' 'r 0 0 0' 'r 1000 1 1' 'w -1000 0 0' 'w 0 1 1' 'w 1000 0 0'
	each ts 0 1e12 | fails 1 'use wider buckets' tc-groupby --keys ts:1us --fill
}

test_size_bins_include_their_upper_edge() {
	each size 4294967297 4097 4096 16385 null | tc-groupby --keys size:bin >bins
	row size count <bins | is 'null 1' '0_4kib 1' '4kib_16kib 1' '16kib_64kib 1' '4gib_plus 1'
	quietly tc-groupby bins | is '{"count":5}'
}

test_rates_use_the_union_of_the_intervals() {
	printf '{"ts":%s,"dur":%s,"size":1000}\n' 30 10 0 10 5 15 6 5 | tc-groupby --values size --stats sum --rates |
		is '{"count":4,"size_sum":4000,"bandwidth":100000000,"ops":100000,"intensity":0.001,"busy_time":30,"bandwidth_wall":133333333.333,"wall_time":40}'
	echo '{"ts":0,"dur":0,"size":1}' | tc-groupby --rates | row bandwidth busy_time | is 'null 0'
}

test_wall_time_runs_from_the_first_start_to_the_last_end() {
	printf '{"pid":%s,"ts":%s,"dur":%s}\n' 1 50 0 1 10 5 1 30 0 1 2 0 1 40 1 2 7 0 3 1 100 3 5 1 >in
	tc-groupby --keys pid --rates in | row busy_time wall_time | is '6 48' '0 0' '100 100'
	tc-groupby --keys pid --rates --partial in | tc-groupby --merge | row wall_time | is 48 0 100
}

test_families_and_folders() {
	each file '"/r12/a_001.h5"' '"/r3/\u0061_2.h5"' '"/r3/\u00e9\n7"' 45 null >in
	tc-groupby --keys file:family in | jq -c '[.file, .count]' | is '[null,1]' '["#",1]' '["/r#/a_#.h#",2]' '["/r#/é\n#",1]'
	tc-groupby --keys file:dir:family in | row file count | is 'null 1' '. 1' '/r# 3'
	for path in /a/b /a//b/ /a / // a a/ a/b ''; do
		each file "\"$path\"" | tc-groupby --keys file:dir | row file | is "$(dirname "$path")"
	done
}

test_an_aggregate_goes_in_the_bin_of_its_mean_call() {
	printf '{"kind":"aggregate","count":%s,"size":%s}\n' 1000 4096000 1000 4096001 0 0 | tc-groupby --keys size:bin |
		row size count | is '0_4kib 1000' '4kib_16kib 1000'
}

test_spread_shares_by_time_and_keeps_the_totals() {
	echo '{"pid":1,"ts":-5,"dur":30,"self_time":3,"size":10,"value":7}' >in
	tc-groupby --keys ts:10us --spread --rates --distinct pid in |
		row ts count dur_sum self_time_sum size_sum value_sum busy_time pid_distinct |
		is '-10 1 5 0.5 1 7 5 1' '0 0 10 1 4 null 10 1' '10 0 10 1 3 null 10 1' '20 0 5 0.5 2 null 5 1'
	echo '{"ts":0,"dur":20,"size":8192.5}' | tc-groupby --keys size:bin,ts:10us --spread | row size ts size_sum |
		is '4kib_16kib 0 4096' '4kib_16kib 10 4096.5'
	echo '{"ts":0,"dur":9e15,"size":18446744073709551615}' | tc-groupby --keys ts:1000000h --spread --values size --stats sum |
		tc-groupby --values size_sum --stats sum | is '{"count":1,"size_sum_sum":18446744073709551615}'
}

test_max_buckets_doubles_the_width_until_all_fits() {
	printf '{"ts":%s,"dur":%s,"size":%s}\n' 0 40 8 >in
	tc-groupby --keys ts:10us --spread --max-buckets 4 in | row ts bucket_time size_sum dur_max | is '0 10 2 null' '10 10 2 null' '20 10 2 null' '30 10 2 null'
	echo '{"ts":40}' | tc-groupby --keys ts:10us --spread --max-buckets 4 in - | row ts bucket_time size_sum | is '0 20 4' '20 20 4' '40 20 null'
	echo '{"ts":-1,"dur":1e15}' | tc-groupby --keys ts:1ns --spread --max-buckets 2 | row count dur_sum | is '1 1' '0 999999999999999'
	fails 2 'only statistic is sum' tc-groupby --keys ts:1s --spread --max-buckets 9 --stats max
	fails 2 'from 2 to' tc-groupby --keys ts:1s --max-buckets 1
	fails 2 'needs one key' tc-groupby --max-buckets 9
}

test_widened_buckets_equal_those_that_were_wide_from_the_start() {
	awk 'BEGIN { srand(4); for (i = 0; i < 600; i++)
		printf "{\"k\":%d,\"pid\":%d,\"ts\":%.3f,\"dur\":%.3f,\"size\":%d}\n", i % 3, i % 7, i * i * rand() - 900, i * 50 * rand(), 99999 * rand() }' >in
	split -l 70 in shard.
	for how in '--spread --stats sum' '--stats sum,min,std,p90'; do
		read -ra options <<<"$how --distinct pid --rates --fill"
		tc-groupby --keys k,ts:3us --max-buckets 20 "${options[@]}" in >widened
		jq -s 'map(.count) | add' widened | is 600
		tc-groupby --keys k,ts:24576us "${options[@]}" in | cmp - <(sed 's/,"bucket_time":24576//' widened)
		for shard in shard.*; do
			tc-groupby --keys k,ts:3us --max-buckets 20 "${options[@]}" --partial "$shard" >"part.${shard#*.}"
		done
		tc-groupby --merge part.* | cmp - widened
		tc-groupby --merge --partial part.a[f-z] | tc-groupby --merge - part.a[a-e] | cmp - widened
	done
}

test_what_is_no_interval_is_not_spread() {
	printf '%s\n' '{"kind":"aggregate","ts":0,"dur":50,"count":2}' '{"ts":10,"dur":0,"size":4}' '{"ts":25,"size":1}' '{"dur":70}' |
		tc-groupby --keys ts:10us --spread 2>/dev/null | row ts dur_sum size_sum | is 'null 70 null' '0 50 null' '10 0 4' '20 null 1'
	echo '{"ts":0,"dur":1e12}' | fails 1 'stdin:1: .*use wider' tc-groupby --keys ts:1us --spread
	fails 2 'spread needs one key' tc-groupby --keys dur:1s --spread
}

test_fractions() {
	printf '{"name":"%s","ts":%s,"dur":%s}\n' c 10 10 b 10 40 a 0 100 z 150 50 | tc-hierarchy | tc-selftime >in
	tc-groupby --keys name,parent_id,root_id,depth --fractions in |
		row name dur_frac_job child_time_frac_self self_time_frac_parent dur_frac_root root_time_frac_job |
		is 'a 0.5 0.4 null 1 0.5' 'b 0.2 0.25 0.3 0.4 0.5' 'c 0.05 0 0.25 0.1 0.5' 'z 0.25 0 null 1 0.25'
	tc-groupby --keys depth --fractions --job-time 1ms in | row dur_frac_job dur_frac_root | is '0.15 null' '0.04 null' '0.01 null'
	tc-groupby --keys parent_id --fractions in | row dur_frac_root | is null 0.4 0.1
}

test_wrong_names_and_options() {
	echo '{"name":"a","args":{"fd":1},"dur":1,"dur_sum":1}' >in
	for option in --keys --values --distinct; do
		fails 1 "no record has the field 'nme'; the fields are: name, args, args.fd, dur" tc-groupby "$option" nme in
	done
	fails 2 "not 'median'" tc-groupby --stats median in
	fails 2 'a time such as' tc-groupby --keys ts:1 in
	fails 2 'needs one key with buckets' tc-groupby --fill in
	fails 2 'both a key and a result' tc-groupby --keys dur_sum in
	fails 2 'cannot go by parent_id' tc-groupby --partial --keys parent_id in
}

test_a_terminal_gets_a_table_heaviest_first() {
	printf '{"cat":"%s","dur":%s,"self_time":%s}\n' a 9000 1 b 2000 2000 >in
	on_terminal 80 'tc-groupby --keys cat in' >screen
	sed -n 2p screen | has '^b .* 2.00 ms'
	lacks '^[{]' <screen
}

test_partials_merge_to_the_same_bytes_however_they_are_split() {
	tc-dft-parse "$PROJECT/scripts/sample" "$FIXTURES/pfw" 2>/dev/null | tc-hierarchy | tc-selftime >in
	merges_like_one_run --keys cat,size:bin
	merges_like_one_run --keys file:family,ts:10ms --spread
	merges_like_one_run --keys name,ts:1us --max-buckets 9
}

# merges_like_one_run OPTION...: on the records in the file `in`.
merges_like_one_run() {
	rm -f shard.*
	options=("$@" --stats 'sum,min,max,mean,std,p50,p99' --distinct 'file,pid' --rates --fractions)
	tc-groupby "${options[@]}" in >whole
	split -n r/5 in shard.
	: >shard.empty
	for shard in shard.*; do
		tc-groupby "${options[@]}" --partial "$shard" -o "$shard.part"
	done
	tc-groupby --merge shard.*.part | cmp - whole
	cat shard.e*.part shard.a[c-e].part | jq -c . | tc-groupby --merge --partial >some
	tc-groupby --merge "${options[@]}" some shard.ab.part shard.aa.part | cmp - whole
	wc -l <whole | has '^[1-9][0-9]'
}

test_many_summaries_from_one_pass_equal_a_run_for_each() {
	tc-dft-parse "$PROJECT/scripts/sample" | tc-hierarchy | tc-selftime >in
	split -n r/2 in shard.
	for shard in shard.*; do
		quietly tc-groupby "$shard" --summary '{"output":"layers","keys":["cat"],"stats":["sum","p50"]}' \
			--summary '{"output":"io","having":["op","nothing"],"keys":["ts:10ms"],"spread":true,"rates":true,"fractions":1}' \
			--summary '{"output":"none","keys":["nothing"],"values":["nowhere"]}'
		for summary in layers io none; do
			cat "$summary" >>"$summary.parts"
		done
	done
	tc-groupby --merge layers.parts | cmp - <(tc-groupby --keys cat --stats sum,p50 in)
	tc-where 'has op' in | tc-groupby --keys ts:10ms --spread --rates --fractions >expected
	jq -c . io.parts | tc-groupby --merge --partial | tc-groupby --merge | cmp - expected
	has wall_time <expected
	tc-groupby --merge none.parts | is "{\"nothing\":null,\"count\":$(wc -l <in)}"
}

test_a_summary_must_be_well_formed() {
	for summary in cat '{}' '{"output":"a","key":["cat"]}' '{"output":"a","keys":"cat"}' '{"output":"a","rates":"yes"}' '{"output":1}'; do
		fails 2 'summary takes an object' tc-groupby --summary "$summary"
	done
	fails 2 "two summaries would go to 'a'" tc-groupby --summary '{"output":"a"}' --summary '{"output":"a"}'
	fails 2 'all its options in its object' tc-groupby --summary '{"output":"a"}' --rates
}

test_values_add_up_past_any_shortcut() {
	seq 70000 | sed 's/.*/{"k":1,"dur":&.5,"size":281474976710655}\n{"k":1.0,"dur":-1,"size":281474976710656}/' | tc-groupby --keys k --stats sum,min,max |
		is '{"k":1,"count":140000,"dur_sum":2450000000,"dur_min":-1,"dur_max":70000.5,"size_sum":39406496739491770000,"size_min":281474976710655,"size_max":281474976710656}'
}

test_missing_fields_wait_for_the_merge() {
	each dur 1 | quietly tc-groupby --keys op --partial >without
	each op '"r"' | tc-groupby --keys op --partial >with
	tc-groupby --merge without with | row op count | is 'null 1' 'r 1'
	fails 1 "no record has the field 'op'; the fields are: dur" tc-groupby --merge without
}

test_a_stored_partial_of_version_2_opens() {
	tc-groupby --merge "$FIXTURES/partials/version-2.part" | row cat count size_sum value_sum busy_time wall_time |
		is 'a 2 10 null 6 8.5' 's 1 null 3 null null'
}

test_a_stored_partial_of_version_1_opens() {
	tc-groupby --merge "$FIXTURES/partials/version-1.part" 2>/dev/null | jq -c 'select(.cat == "POSIX" and .size == "0_4kib")' |
		row count dur_sum size_sum file_distinct | is '9 55.5 1494 1'
}

test_a_partial_that_cannot_be_trusted_is_refused() {
	each dur 1 2 | tc-groupby --partial >good
	sed 's/"version":2/"version":3/' good | fails 1 'version 3, newer' tc-groupby --merge
	sed '$d' good | fails 1 'cut short' tc-groupby --merge
	sed '$d' good | cat - good | fails 1 'cut short' tc-groupby --merge
	head -c -9 good | fails 1 'cut short' tc-groupby --merge
	: >empty
	fails 1 'empty: .*cut short' tc-groupby --merge good empty
	grep -v moments good | fails 1 'damaged' tc-groupby --merge
	each dur 1 | tc-groupby --partial --rates | fails 1 'stdin:1: .*other options' tc-groupby --merge good -
	fails 1 'other options' tc-groupby --merge --keys name good
	each dur 1 | fails 1 'not a partial' tc-groupby --merge
	fails 1 'read it with --merge' tc-groupby good
	tc-groupby --partial gone >failed || true
	fails 1 'because tc-groupby failed: gone' tc-groupby --merge good failed
}

test_a_partials_keys_survive_and_damaged_ones_are_refused() {
	printf '{"name":%s,"dur":1}\n' '"a"' '"b\"\\é"' '[1,"c"]' '""' 7 | tc-groupby --keys name --partial >good
	jq -ac . good | tc-groupby --merge good - | jq -c '[.name, .count]' | paste -sd' ' |
		is '[7,2] ["",2] ["a",2] ["b\"\\é",2] [[1,"c"],2]'
	for damage in 's/"7"/"7 7"/' 's/"7"/"7\\n7"/' 's/"7"/""/' 's/"7"]/"7]/' 's/,2,1,/,2,,/'; do
		sed "/partial-groups/$damage" good | fails 1 'damaged' tc-groupby --merge good -
	done
}

test_a_summary_by_kind_or_bin_feeds_the_next() {
	printf '{"kind":"aggregate","pid":%s,"dur":%s,"count":5,"size":25000}\n' 1 10 2 30 | tc-groupby --keys kind,size:bin,pid |
		tc-groupby --keys size:bin --values dur_sum | row size count dur_sum_mean dur_sum_max | is '4kib_16kib 10 20 30'
}

test_what_cannot_be_added_is_not_added_silently() {
	printf '%s\n' '{"ts":0,"dur":1,"size":5}' '{"kind":"aggregate","ts":0,"count":9,"size":9}' | tc-groupby --rates | row bandwidth_wall | is null
	printf '{"kind":"sample","value":1,"unit":"%s"}\n' bytes ns >in
	fails 1 'in:2: a weight in ns cannot be added to one in bytes' tc-groupby in
	for event in cpu delay; do
		echo '{"kind":"sample","value":1,"unit":"ns","event":"'$event'"}' | tc-groupby --partial
	done | fails 1 'ns of delay cannot be added to one in ns of cpu' tc-groupby --merge
	quietly tc-groupby --keys unit in | row value_sum | is 1 1
	each io_time 0.0004 0.0004 | tc-groupby --values io_time | row io_time_sum | is 0.0008
}

test_kind_is_a_key_even_if_all_records_are_spans() {
	echo '{"ts":0,"dur":1}' | quietly tc-groupby --keys kind | row kind count | is 'null 1'
}

test_rates_do_not_depend_on_memory() {
	awk 'BEGIN { srand(5); for (i = 0; i < 70000; i++)
		printf "{\"pid\":%d,\"ts\":%d,\"dur\":%d}\n", rand() * 3, rand() * 300000, rand() * 4 }' >in
	tc-groupby --keys pid --rates --partial in >held
	test -s held
	tc-groupby --keys pid --rates --partial --memory 1 in | cmp - held
	tc-groupby --merge --memory 1 held held | row busy_time wall_time | cmp - <(tc-groupby --merge held | row busy_time wall_time)
	tc-groupby --keys ts:1us --max-buckets 4 --rates --memory 1 <(sort -t: -k3n in) | cmp - <(tc-groupby --keys ts:1us --max-buckets 4 --rates in)
}

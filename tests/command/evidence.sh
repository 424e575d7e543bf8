# shellcheck shell=bash
# tc-evidence's one pass, against the filters whose work it does.

# Spans that nest, cross, repeat and have no length, on a few threads, in no order.
random_spans() {
	awk -v seed="$1" 'BEGIN { srand(seed); for (i = 0; i < 1500; i++) {
		printf "{\"name\":\"f%d\",\"cat\":\"c%d\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d", rand() * 9, rand() * 3, rand() * 2, rand() * 2, rand() * 900, rand() ^ 4 * 200
		print rand() < 0.4 ? sprintf(",\"op\":\"read\",\"file\":\"x%d\",\"size\":%d}", rand() * 4, rand() * 1e12) : "}" } }'
}

test_it_gives_the_same_with_or_without_the_filters_before_it() {
	for seed in 1 2 3; do
		random_spans $seed >in
		tc-evidence in >direct 2>told
		tc-where 'kind == "layer"' direct | jq -s 'map(.count) | add' | is 1500
		tc-hierarchy in 2>told | tc-selftime 2>told | tc-evidence 2>told | cmp - direct
		tc-evidence --memory 1 in 2>told | cmp - direct
	done
}

test_its_partials_merge_to_what_the_filters_give() {
	random_spans 4 >in
	echo '{"kind":"aggregate","name":"f1","cat":"c1","count":7,"ts":5,"dur":70,"op":"read","size":3}' >>in
	tc-hierarchy in 2>told | tc-selftime --parent-cat >spans 2>told
	mkdir out
	tc-evidence --partials out --bucket 0.25us in 2>told
	tc-groupby --merge out/functions | tee merged | cmp - <(tc-groupby --keys kind,cat,name --stats sum,mean,max,p50,p99 spans)
	wc -l <merged | is 28
	tc-groupby --merge out/io | cmp - <(tc-where 'has op' spans | tc-groupby --keys kind,cat,op --stats sum --rates)
	tc-groupby --merge out/timeline |
		cmp - <(tc-groupby --keys kind,cat,parent_cat,op,ts:0.25us --values dur,size --spread --max-buckets 1000 spans)
	tc-flametree out/tree-spans | cmp - <(tc-flametree spans 2>told)
	tc-evidence --keys depth,ts:100us in 2>told | tc-groupby --merge 2>told | cmp - <(tc-groupby --keys depth,ts:100us spans 2>told)
	fails 2 'need tc-hierarchy' tc-evidence --keys root_id in
}

# One name fills its lot twice, the others displace each other, and one size is too large for a lot.
test_spans_that_are_summed_in_lots_give_the_same_summary() {
	awk 'BEGIN {
		for (i = 0; i < 75000; i++)
			printf "{\"name\":\"n%d\",\"file\":\"f%d\",\"ts\":%d,\"dur\":%d,\"size\":%s}\n",
				i % 15 ? 0 : i % 22515, i % 7, 100 * i, i % 97, i == 1 ? "281474976710656" : i % 5
	}' >in
	for keys in name file,ts:1s; do
		set -- --keys "$keys" --values dur,size
		tc-evidence "$@" in | tc-groupby --merge | tee "$keys" | cmp - <(tc-groupby "$@" in)
	done
	wc -l <name | is 1501
	wc -l <file,ts:1s | is 56
}

test_an_id_is_the_same_as_a_number_or_as_text() {
	printf '{"name":"%s","pid":%s,"tid":%s,"ts":%s,"dur":%s}\n' outer 7 7 0 100 inner '"7"' '"7"' 10 20 |
		tc-evidence | tc-where 'kind == "thread"' | row of.pid tid count time wall | is '7 7 2 100 100'
}

test_work_on_a_gpu_stream_never_nests() {
	printf '{"name":"%s","tid":"GPU 0 stream 7","stream":7,"ts":%s,"dur":%s}\n' a 0 100 b 50 20 c 90 30 >in
	quietly tc-hierarchy in | row name depth | is 'a 0' 'b 0' 'c 0'
	quietly tc-evidence in | tc-where 'kind == "thread"' | row time wall | is '150 120'
}

test_a_number_in_a_key_ends_before_the_next_one_that_was_read() {
	printf '{"pid":%s,"ts":%s,"dur":1}\n' 1.0 0 25 2 1 4 | tc-evidence --keys pid | tc-groupby --merge | row pid count | is '1 2' '25 1'
}

test_like_calls_are_told_apart_by_any_of_their_traits() {
	printf '%s\n' '{"cat":"a","pid":1,"dur":7}' '{"cat":"a","pid":1,"ts":5,"dur":1}' '{"pid":1,"cat":"a","ts":6,"dur":2}' \
		'{"cat":"a","pid":11,"ts":6,"dur":4}' '{"cat":null,"pid":1,"ts":20,"dur":8}' '{"args":{"cat":"a"},"pid":1,"ts":30,"dur":16}' '{}' >in
	tc-evidence --keys cat,pid,ts:1s --stats sum in | tc-groupby --merge | row cat pid ts count dur_sum |
		is 'null null null 1 null' 'null 1 0 2 24' 'a 1 null 1 7' 'a 1 0 2 3' 'a 11 0 1 4'
}

# shellcheck shell=bash
# Large and oversized input, under a cap on memory.

# million FORMAT: a million lines; the format gets the line's number, and two million less twice that.
million() {
	awk -v format="$1" 'BEGIN { for (i = 0; i < 1000000; i++) printf format "\n", i, 2000000 - 2 * i }'
}

needs_a_cap() {
	[[ ! ${SANITIZED:-} ]] || skip 'sanitizers cannot run under a cap'
}

test_a_million_nested_spans() {
	needs_a_cap
	million '{"ts":%d,"dur":%d}' | within_memory 200 tc-hierarchy --memory 32M | within_memory 400 tc-selftime |
		tc-groupby --values self_time,depth --stats sum,max | row count self_time_sum depth_max | is '1000000 2000000 999999'
}

test_a_million_threads() {
	needs_a_cap
	million '{"ph":"X","tid":%d,"ts":1,"dur":%d}' | within_memory 150 tc-dft-parse | within_memory 200 tc-hierarchy --memory 64M |
		within_memory 32 tc-selftime | tc-groupby --keys depth | row depth count | is '0 1000000'
}

test_a_million_groups() {
	needs_a_cap
	million '{"name":"f%d","dur":%d}' | within_memory 300 tc-groupby --keys name | sed -n '1p;$p;$=' | cut -d, -f1,3 |
		is '{"name":"f0","dur_sum":2000000' '{"name":"f999999","dur_sum":2' 1000000
}

test_running_out_of_memory_is_a_failure_like_any_other() {
	needs_a_cap
	million '{"name":"f%d","ts":1,"dur":%d}' >in
	fails 1 'out of memory' within_memory 40 tc-groupby --keys name in
	row kind message <stdout | is 'tc-error out of memory'
	fails 1 'out of memory' within_memory 90 tc-hierarchy in -o out
	find . -type f | sort | is ./in ./stderr ./stdout
}

test_a_line_may_be_64_mib_and_no_more() {
	line() {
		printf '{"ph":"X","ts":1,"name":"'
		head -c $(($1 - 27)) /dev/zero | tr '\0' x
		printf '"}\n'
	}
	line $((64 << 20)) | within_memory 300 tc-groupby | is '{"count":1}'
	line $(((64 << 20) + 1)) >long
	for tool in tc-groupby tc-dft-parse tc-ftrace-parse tc-mutrace-bucket; do
		fails 1 'long:1: .*limit of 64 MiB' within_memory 300 $tool long
	done
	fails 1 'limit of 64 MiB' within_memory 300 tc-dft-parse --salvage /dev/zero
	fails 1 'limit of 64 MiB' within_memory 300 tc-hierarchy /dev/zero
}

test_json_may_nest_256_deep_and_no_more() {
	nested() {
		printf '{"ph":"X","ts":1,"args":%s1%s}\n' "$(printf '{"a":%.0s' $(seq 2 "$1"))" "$(printf '}%.0s' $(seq 2 "$1"))"
	}
	nested 256 | tc-dft-parse | tc-groupby | row count | is 1
	nested 257 >deep
	fails 1 'deep:1: .*limit of 256' tc-groupby deep
	fails 1 'deep:1: .*limit of 256' tc-dft-parse deep
}

test_too_many_fields_are_refused() {
	fails 2 'too many fields' tc-groupby --keys "$(seq -s, 130)"
}

test_a_run_can_name_110_fields() {
	local names
	names=$(seq -s, -f f%g 110)
	jq -nc '[range(1; 111) | {key: "f\(.)", value: .}] | from_entries | ., ., .f110 = 7' >wide
	tc-groupby --keys "$names" wide | row f64 f110 count | is '64 7 1' '64 110 2'
	tc-groupby --values "$names" --stats sum wide | row f46_sum f110_sum | is '138 227'
	tc-where "$(seq -s ' and ' -f 'f%g > 0' 109) and f110 == 7" wide | row f110 | is 7
	jq -c '{ph: "X", name: "a", ts: 1, dur: 1, args: .}' wide |
		tc-dft-parse --fields "$(seq -s, -f args.f%g 2 110)" | jq -c '.args | [.f1, .f110]' |
		is '[null,110]' '[null,110]' '[null,7]'
}

test_a_span_keeps_numbers_of_any_size_while_it_waits() {
	printf '{"name":"%s","ts":1,"dur":1,"size":%s}\n' a 4294967294 b 4294967295 c 4294967296 d -1 |
		tc-evidence --keys name --values size --stats sum | tc-groupby --merge | row size_sum |
		is 4294967294 4294967295 4294967296 -1
}

test_a_million_calls_that_do_not_touch() {
	seq 1000000 | sed 's/.*/{"ts":&0,"dur":1}/' | within_memory 40 tc-groupby --rates --memory 8M | row count busy_time | is '1000000 1000000'
}

# shellcheck shell=bash

# spans NAME TS DUR ...: spans of one thread.
spans() {
	printf '{"name":"%s","ts":%s,"dur":%s}\n' "$@"
}

test_ids_and_order() {
	{ spans c 10 10 b 10 40 a 0 100 z 150 50 && echo '{"kind":"event","name":"e","ts":5}'; } | quietly tc-hierarchy |
		row name event_id parent_id root_id depth | is 'e null null null null' 'a 1 null 1 0' 'b 2 1 1 1' 'c 3 2 1 2' 'z 4 null 4 0'
}

test_of_equal_spans_the_later_is_outer_unless_the_thread_writes_parents_first() {
	spans inner 0 5 outer 0 5 | tc-hierarchy | row name depth | is 'outer 0' 'inner 1'
	spans main 0 9 outer 0 5 inner 0 5 | tc-hierarchy | row name depth | is 'main 0' 'outer 1' 'inner 2'
	printf '{"name":"%s","ts":0,"dur":5,"depth":%s}\n' outer 3 inner 7 | tc-hierarchy | row name depth | is 'outer 0' 'inner 1'
}

test_the_midpoint_decides() {
	spans child 10 11 parent 0 20 next 19 30 | tc-hierarchy 2>err | row name depth | is 'parent 0' 'child 1' 'next 0'
	has '2 of 3 spans cross' <err
	spans half 9 2 parent 0 10 | tc-hierarchy 2>/dev/null | row depth | is 0 1
	spans before 0 10 half 9 2 | tc-hierarchy 2>/dev/null | row depth | is 0 0
	spans first 0 0 last 10 0 parent 0 10 | tc-hierarchy | row name depth | is 'parent 0' 'first 1' 'last 0'
}

test_orders_place_spans_of_no_length() {
	printf '{"name":"%s","ts":%s,"dur":%s,"start_order":%s,"end_order":%s}\n' \
		inner 10 0 0 1 outer 10 0 0 2 a 0 10 0 2 between 10 0 2 3 first 10 0 3 4 d 10 20 3 0 >in
	tc-hierarchy in | tee nested | row name depth | is 'a 0' 'outer 1' 'inner 2' 'between 0' 'd 0' 'first 1'
	tac in | tc-hierarchy | cmp - nested
	tc-selftime nested | tc-hierarchy | row name self_time | is 'a 10' 'outer 0' 'inner 0' 'between 0' 'd 20' 'first 0'
}

test_equal_spans_with_and_without_a_depth_do_not_depend_on_memory() {
	seeded_awk 3 'BEGIN { for (i = 0; i < 3000; i++)
		printf "{\"name\":%d,\"ts\":%d,\"dur\":1%s}\n", i, random(9), random(2) ? ",\"depth\":" random(3) : "" }' >in
	tc-hierarchy --memory 1K in | cmp - <(tc-hierarchy in)
	printf '{"name":"%s","ts":0,"dur":5,"depth":%s}\n' a 3 b null c 1 | tc-hierarchy | row name | is c a b
}

test_long_spans_and_long_gaps_survive_a_spill() {
	spans z 4294967.297 4294967.296 y 4294967.296 4294967.297 x 0.001 4294967.295 w -9e15 1 v 9e15 1 | tc-hierarchy --memory 1K |
		row name depth | is 'w 0' 'x 0' 'y 0' 'z 1' 'v 0'
}

test_what_makes_a_thread() {
	depths() {
		printf '{%s,"ts":0,"dur":9}\n{%s,"ts":1,"dur":1}\n' "$1" "$2" | tc-hierarchy | row depth | paste -sd' '
	}
	depths '"host":"a","pid":1' '"host":"b","pid":1' | is '0 0'
	depths '"source":"a"' '"source":"b"' | is '0 0'
	depths '"host":"a","source":"x"' '"host":"\u0061","source":"y"' | is '0 1'
	depths '"pid":1' '"tid":1' | is '0 0'
	depths '"tid":"7","cpu":0' '"tid":7,"cpu":1' | is '0 1'
	depths '"tid":0,"cpu":0' '"tid":0,"cpu":1' | is '0 0'
}

test_bad_times_are_errors() {
	spans a 0 1 b 0 -1 | fails 1 'stdin:2: "dur" must be 0 or more' tc-hierarchy
	spans a '"soon"' 1 | fails 1 'stdin:1: "ts" must be microseconds' tc-hierarchy
	spans a 9223372036854775 9 | fails 1 '292 years' tc-hierarchy
}

test_a_late_change_of_order_reaches_spilled_runs() {
	awk 'BEGIN {
		for (i = 0; i < 2000; i++) printf "{\"name\":\"first\",\"ts\":%d,\"dur\":1}\n{\"name\":\"second\",\"ts\":%d,\"dur\":1}\n", i, i
		print "{\"ts\":5000,\"dur\":9}\n{\"ts\":5001,\"dur\":1}" }' >in
	tc-hierarchy --memory 1K in | tee spilled | row name depth | sort -u | is 'first 0' 'null 0' 'null 1' 'second 1'
	tc-hierarchy in | cmp - spilled
}

test_a_record_longer_than_a_run_spills_whole() {
	{ spans a 5 1 && spans "$(printf '%0100000d' 7)" 0 9 && spans b 1 1; } >in
	tc-hierarchy --memory 1K in | jq -r '"\(.name | length) \(.depth)"' | is '100000 0' '1 1' '1 1'
}

# seeded_awk SEED PROGRAM: with a random(n) that is the same in every awk.
seeded_awk() {
	awk -v seed="$1" 'function random(n) { seed = seed * 48271 % 2147483647; return seed % n }'"$2"
}

# Texts of a few lengths, around the longest that is packed, drift by a few bytes at a time.
test_records_come_back_byte_for_byte() {
	local memory
	seeded_awk 7 'BEGIN {
			text = sprintf("%500s", "")
			for (i = 10000; i < 16000; i++) {
				at = random(2) ? random(24) : random(490); size = 1 + random(9)
				text = substr(text, 1, at) substr("qwertyuiopasdfgh", 1 + random(7), size) substr(text, at + size + 1)
				printf "{\"ts\":%d,\"dur\":1,\"name\":\"%s\"}\n", i, substr(text, 1, random(2) ? random(18) : 478 + random(12))
			} }' >in
	for memory in 1K 100K 512M; do
		tc-hierarchy --memory $memory in | sed 's/,"event_id".*/}/' | cmp - in
	done
}

# Small times make ties, empty spans and crossings common.
random_spans() {
	seeded_awk "$1" 'BEGIN { for (i = 1; i <= 900; i++) print i, random(30), random(40), (random(3) ? random(4) : random(25)) }'
}

# From lines of "name tid ts dur" to "name parent depth self_time", by the manual's rules, slowly.
reference() {
	awk 'function contains(a, b) { return start[a] <= start[b] && end[b] <= end[a] }
	function outer(a, b) { return votes[tid[a]] > 0 ? a < b : a > b }
	function before(a, b) {
		return start[a] != start[b] ? start[a] < start[b] : end[a] != end[b] ? end[a] > end[b] : outer(a, b)
	}
	{
		tid[NR] = $2; start[NR] = $3; end[NR] = $3 + $4; threads[$2]
		if ($4 && last[$2]) votes[$2] += contains(last[$2], NR) - contains(NR, last[$2])
		if ($4) last[$2] = NR
	}
	END {
		for (t in threads) for (open = 0; ; ) {
			s = 0
			for (i = 1; i <= NR; i++) if (tid[i] == t && !(i in depth) && (!s || before(i, s))) s = i
			if (!s) break
			middle = (start[s] + end[s]) / 2
			while (open && !(end[open] > middle || end[open] == middle && end[s] > start[s] && outer(open, s))) open = parent[open]
			parent[s] = open; depth[s] = open ? depth[open] + 1 : 0; open = s
			for (tick = start[s]; tick < end[s]; tick++) covered[parent[s], tick]
		}
		for (i = 1; i <= NR; i++) {
			self = 0
			for (tick = start[i]; tick < end[i]; tick++) self += !((i, tick) in covered)
			print i, parent[i], depth[i], self
		}
	}'
}

test_nesting_and_self_time_match_a_slow_reference() {
	for seed in 1 2 3 4 5; do
		random_spans "$seed" >plain
		awk '{ printf "{\"name\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d}\n", $1, $2, $3, $4 }' plain >in
		tc-hierarchy in >nested
		tc-selftime nested >timed
		jq -rs 'INDEX(.event_id) as $by_id | sort_by(.name)[] |
			"\(.name) \($by_id[.parent_id | tostring].name // 0) \(.depth) \(.self_time)"' timed | diff - <(reference <plain)
		tc-hierarchy --memory 1K in | cmp - nested
		tc-hierarchy nested | cmp - nested
		tc-hierarchy timed | tc-selftime | jq -Sc . | cmp - <(jq -Sc . timed)
	done
}

test_apart_nests_each_file_by_itself_and_lists_its_threads() {
	echo '{"name":"outer","ph":"X","pid":1,"tid":2,"ts":0,"dur":9,"args":{"hostname":"h"}}' >a.pfw
	echo '{"name":"inner","ph":"X","pid":1,"tid":2,"ts":3,"dur":4,"args":{"hostname":"h"}}' >b.pfw
	tc-dft-parse a.pfw b.pfw | tc-hierarchy | row name depth | is 'outer 0' 'inner 1'
	tc-dft-parse --apart a.pfw b.pfw | tc-hierarchy --apart --threads threads | row part name depth |
		is '1 outer 0' '2 inner 0'
	tc-where 'kind == "thread"' threads | row host pid tid start end | is 'h 1 2 0 9' 'h 1 2 3 7'
}

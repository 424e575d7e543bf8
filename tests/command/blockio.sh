# shellcheck shell=bash

# trace 'MICROSECOND STEP RWBS SECTOR COUNT [ERROR [DEVICE]]'...: each from a task numbered as its time.
trace() {
	awk '!/^[0-9]/ { print; next } {
		ends = $2 == "complete" || $2 == "requeue"
		printf "t-%d [000] %d.%06d: block_rq_%s: %s %s %s() %s + %d [%s]\n", $1, $1 / 1e6, $1 % 1e6, $2, $7 ? $7 : "8,0", $3,
			ends ? "" : $5 * 512 " ", $4, $5, ends ? $6 + 0 : "t" $1 }' < <(if (($#)); then printf '%s\n' "$@"; else cat; fi)
}

requests() {
	trace "$@" | tc-ftrace-parse 2>/dev/null | tc-blockio 2>err
}

test_a_request_has_its_queue_and_device_time() {
	requests '1 insert WS 64 8' '3 issue WS 64 16' '4 issue RA 64 8' '4 issue R 64 8 0 8,16' '6 complete R 64 8 0 8,16' '9 complete RA 64 8' \
		'10 complete WS 64 16' >got
	is <err
	head -n 2 got | row dev op dur queue_time | is '8,16 read 2 null' '8,0 read 5 null'
	tail -n 1 got | is '{"kind":"async","name":"write","cat":"block","ts":3,"dur":7,"queue_time":2,"comm":"t1","tid":1,"op":"write","size":8192,"dev":"8,0","sector":64,"rwbs":"WS"}'
}

test_the_operation_is_read_from_the_flags() {
	local rwbs
	for rwbs in RAM FWFS WFS DS NS F FF FS; do printf '%s\n' "1 issue $rwbs 8 8" "2 complete $rwbs 8 8"; done | requests | row name op |
		is 'read read' 'write write' 'write write' 'discard other' 'other other' 'flush sync' 'flush sync' 'flush sync'
}

test_a_request_issued_again_counts_once() {
	requests '1 issue R 8 8' '4 issue R 8 8' '5 complete R 8 8' \
		'10 insert R 8 8' '11 issue R 8 8' '12 requeue R 8 8' '13 insert R 8 8' '14 issue R 8 8' '19 complete R 8 8' |
		row ts dur queue_time tid | is '4 1 3 1' '14 5 4 10'
	is <err
}

test_requests_of_different_lengths_may_share_a_sector() {
	requests '1 issue R 8 8' '2 issue R 8 16' '3 complete R 8 16' '7 complete R 8 8' | row size dur | is '8192 1' '4096 6'
}

test_an_insert_that_was_merged_away_is_forgotten() {
	requests '1 insert R 8 8' '50 insert R 8 8' '51 issue R 8 8' '52 complete R 8 8' | row queue_time tid | is '1 50'
}

test_a_merged_request_keeps_its_oldest_insert_and_leaves_none_behind() {
	requests '1 insert W 108 8' '2 insert W 116 8' '3 insert W 101 7' '3 insert W 124 8' '5 issue W 100 24' '6 complete W 100 24' \
		'50 issue W '{101' 7',108' 8',116' 8',124' 8'} '51 complete W '{101' 7',108' 8',116' 8',124' 8'} | row sector queue_time tid |
		is '100 4 1' '101 null 50' '108 null 50' '116 null 50' '124 47 3'
	requests '1 insert R 8 8' '2 insert R 0 32' '3 issue R 0 32' '4 issue R 8 8' '5 complete R 0 32' '6 complete R 8 8' | row sector tid | is '0 2' '8 1'
}

test_an_old_kernels_flush_is_an_empty_write() {
	local none=18446744073709551615
	requests '1 insert FWS 0 0' '2 insert FWS 0 0' "3 issue FWS $none 0" "5 complete FWS $none 0" '5 complete WS 0 0' '5 complete WS 0 0' \
		'6 insert FWFS 8 8' "7 issue FWS $none 0" "8 complete WS $none 0 -5" '9 issue WS 8 8' '13 complete WS 8 8' |
		row name dur queue_time error | is 'flush 2 2 null' 'flush 1 null -5' 'write 4 3 null'
	is <err
}

test_a_failed_write_of_no_length_is_reported() {
	requests '1 issue FF 0 0' '2 complete FF 0 0' '3 complete WS 0 0 -5' | row name | is flush
	has 'writes of no length that failed.*: 1$' <err
}

test_a_request_has_its_process() {
	trace '1 issue R 8 8' '2 complete R 8 8' | tc-ftrace-parse | jq -c '.process = "p\(.tid)"' | tc-blockio | row process | is p1
}

test_flushes_pair_in_order_on_each_device() {
	local none=18446744073709551615
	requests '1 issue FF 0 0' '2 insert FF 0 0' '3 issue FF 0 0' '4 issue FF 0 0 0 8,16' "5 complete FF $none 0" "6 complete FF $none 0 0 8,16" \
		'7 requeue FF 0 0' '8 issue FF 0 0' "9 complete FF $none 0" | row dev ts dur queue_time size sector |
		is '8,0 1 4 null null null' '8,16 4 2 null null null' '8,0 8 1 6 null null'
	is <err
}

test_the_second_completion_of_a_journal_write_is_skipped() {
	requests '1 issue WSM 8 8' '2 complete WSM 8 8' '3 issue WSM 8 8' '4 complete WSM 8 0' '9 complete WSM 8 8' | row dur | is 1 6
	is <err
}

test_pieces_and_errors() {
	requests '1 issue R 8 24' '2 complete R 8 8' '3 complete R 16 8 -5' '7 complete R 24 8' '8 issue W 8 8' '9 complete W 8 8 -5' |
		row sector dur size error | is '8 6 8192 -5' '8 1 null -5'
}

test_zone_appends_are_writes_that_complete_further_into_their_zone() {
	requests '1 insert ZAS 4096 8' '2 insert ZAS 4096 8' '3 issue ZAS 4096 8' '4 issue ZAS 4096 8' '5 issue ZA 0 16' '6 issue ZA 0 16' \
		'7 requeue ZA 0 16' '8 issue ZA 0 16' '10 complete ZAS 4200 8' '11 complete ZA 24 16' '13 complete ZAS 4208 8' '14 complete ZA 40 16' |
		row op sector size dur queue_time | is 'write 4096 4096 7 2' 'write 0 8192 6 null' 'write 4096 4096 9 2' 'write 0 8192 6 null'
	is <err
	requests '1 issue ZR 0 8' '2 complete ZR 0 8' | row op | is other
}

test_block_events_of_which_none_can_be_read_are_an_error() {
	echo 't-1 [000] 1.0: block_rq_issue: in some other form' | tc-ftrace-parse | fails 1 'no block event has the fields' tc-blockio
}

test_what_is_left_out_is_counted() {
	requests '1 complete R 0 8' '2 issue R 8 8' 'CPU:0 [LOST 1 EVENTS]' '3 complete R 8 8' '9 issue R 16 8' '4 complete R 16 8' '5 issue R 24 8' | is
	has 'only one end is in the trace: 4$' <err
	has 'backwards: 1$' <err
	requests '1 issue R 8 8' 'a-1 [000] 0.000002: block_rq_complete: 8,0 R (' '3 complete R 8 8' | is
	has 'count as losses: 1$' <err
}

test_sources_and_hosts_are_kept_apart() {
	trace '1 issue R 8 8' '5 complete R 8 8' >a
	trace '2 issue R 8 8' 'CPU:0 [LOST 1 EVENTS]' '3 issue R 8 8' '9 complete R 8 8' >b
	tc-ftrace-parse a b 2>/dev/null | jq -sc 'sort_by(.ts)[]' >mixed
	tc-blockio mixed | row source ts dur | is 'a 1 4' 'b 3 6'
	sed 's/"source"/"host"/' mixed | tc-blockio | row host ts dur | is 'a 1 4' 'b 3 6'
}

test_input_of_no_use_is_explained() {
	printf '%s\n' '{"ts":1,"dur":1}' '{"kind":"mine"}' | tc-blockio 2>err | is '{"kind":"mine"}'
	has 'no block_rq_issue events' <err
	echo '{}' | quietly tc-blockio --quiet | is
	trace '1 issue R 8 8' | tc-ftrace-parse --fields name,ts | fails 1 'stdin:1: "args.dev" is missing' tc-blockio
}

test_random_requests_all_pair_in_little_memory() {
	awk 'BEGIN { srand(5); for (now = 1; now <= 400000; now++) {
		slot = int(rand() * 50)
		if (slot in start) {
			print now, "complete R", start[slot] * 8, 8
			print start[slot], now - start[slot] >"expected"
			delete start[slot]
		} else {
			print now, "issue R", (start[slot] = now) * 8, 8
		} } }' | trace | tc-ftrace-parse | within_memory 16 tc-blockio | awk -F '[:,]' '{ print $8, $10 }' >got
	test -s got
	cmp got expected
}

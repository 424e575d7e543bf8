# shellcheck shell=bash
# What a file says later, begins and ends in any order, and Chrome JSON as its writers write it.

# call NAME HOST [PID]: a line of DFTracer's.
call() {
	printf '{"name":"%s","cat":"app","pid":%s,"tid":1,"ts":1,"dur":1,"ph":1,"args":{"hhash":"%s"}}\n' "$1" "${3:-7}" "$2"
}

# note TYPE HOST NAME VALUE [PID]
note() {
	printf '{"name":"%s","pid":%s,"tid":1,"ph":4,"args":{"hhash":"%s","name":"%s","value":"%s"}}\n' "$1" "${5:-7}" "$2" "$3" "$4"
}

# halves PHASE NAME TS...
halves() {
	printf '{"ph":"%s","name":"%s","pid":1,"tid":1,"ts":%s},\n' "$@"
}

nested() {
	tc-dft-parse "$@" 2>err | tc-hierarchy | row name ts dur depth
}

test_a_rank_holds_for_the_calls_before_it() {
	local line
	line=$(call early a | sed 's/"dur":1/"dur":0/')
	for count in 1 30000 300000; do
		{ note HH a n1 a && awk -v n=$count -v line="$line" 'BEGIN { while (n--) print line }' && note PR a rank 5 && call late a; } >t.pfw
		gzip -c t.pfw >packed.pfw.gz
		for file in t.pfw packed.pfw.gz; do
			quietly tc-dft-parse "$file" | tc-groupby --keys rank | row rank count | is "5 $((count + 1))"
		done
	done
}

test_a_pipe_says_what_came_too_late() {
	{ note HH a n1 a && call early a && note PR a rank 5 && call late a; } | tc-dft-parse 2>err | row name rank | is 'early null' 'late 5'
	has 'too late for earlier records: 1; name the file' <err
	halves B a 10 B b 5 E a 11 E b 20 | tc-dft-parse >/dev/null 2>err
	has 'out of the order of time.*name the file' <err
}

test_a_rank_stays_with_its_host_and_its_file() {
	{ note HH a n1 a && note PR a rank 0 && call first a; } >1.pfw
	{ note HH b n2 b && call second b && note PR b rank 1; } >2.pfw
	{ note HH a n1 a && call unranked a; } >3.pfw
	quietly tc-dft-parse [123].pfw | row name rank | is 'first 0' 'second 1' 'unranked null'
	cat 1.pfw 2.pfw >joined.pfw
	quietly tc-dft-parse joined.pfw | row name rank | is 'first 0' 'second 1'
}

test_a_hash_may_be_named_after_its_use() {
	{ call early a && note HH a n1 a; } >t.pfw
	quietly tc-dft-parse t.pfw | row host | is n1
}

test_threads_and_processes_are_named_last() {
	echo '{"traceEvents":[{"ph":"X","name":"f","pid":1,"tid":2,"ts":1,"dur":1},{"ph":"X","name":"g","pid":3,"tid":2,"ts":1,"dur":1},
		{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"worker"}},
		{"ph":"M","name":"process_name","pid":1,"args":{"name":"node"}}],"distributedInfo":{"backend":"nccl","rank":4}}' >t.json
	quietly tc-dft-parse t.json | row name comm process rank | is 'f worker node 4' 'g null null 4'
}

test_any_order_of_begins_and_ends_gives_the_same_spans() {
	halves B a 0 B b 2 E b 5 B b 6 B c 7 E c 8 E b 9 E a 20 B a 21 E a 22 >sorted.json
	for seed in 1 2 3 4 5 6 7 8; do
		awk -v seed=$seed 'BEGIN { srand(seed) } { print rand() "\t" $0 }' sorted.json | sort -n | cut -f 2 >t.json
		nested t.json | is 'a 0 20 0' 'b 2 3 1' 'b 6 3 1' 'c 7 1 2' 'a 21 1 0'
		is <err
	done
}

test_a_call_of_no_length_may_have_its_end_first() {
	halves B outer 0 E tick 4 B tick 4 E outer 9 >t.json
	nested t.json | is 'outer 0 9 0' 'tick 4 0 1'
}

test_a_call_that_lost_its_end_stops_with_its_caller() {
	halves B outer 0 B lost 2 E outer 9 B next 50 E next 60 | nested | is 'outer 0 9 0' 'lost 2 7 1' 'next 50 10 0'
	has 'without an end: 1' <err
	{ halves B lost 2 && echo '{"ph":"X","name":"outer","pid":1,"tid":1,"ts":0,"dur":9},' && halves i mark 50; } | nested |
		grep -v mark | is 'outer 0 9 0' 'lost 2 7 1'
}

test_asyncs_stay_in_their_process_however_many_share_an_id() {
	for phase in b e; do
		seq 2000 | awk -v phase=$phase '{ printf "{\"ph\":\"%s\",\"name\":\"n\",\"id\":1,\"pid\":%d,\"ts\":%d}\n", phase, $1, $1 + (phase == "e") * 3000 }'
	done | quietly tc-dft-parse | tc-groupby | row count dur_min dur_max | is '2000 3000 3000'
}

test_pytorch_and_clang_write_events_that_are_no_calls() {
	echo '{"traceEvents":[{"ph":"X","cat":"Trace","name":"PyTorch Profiler (0)","ts":0,"dur":9},
		{"ph":"X","cat":"gpu_memcpy","name":"Memcpy HtoD","ts":1,"dur":2,"args":{"bytes":64}},
		{"ph":"X","name":"Total Source","ts":0,"dur":7,"args":{"count":3,"avg ms":0}},
		{"ph":"X","name":"Total cost","ts":0,"dur":7,"args":{"count":3}},
		{"ph":"C","name":"tone","ts":0,"args":{"frequency":440,"duration":3}},{}]}' |
		quietly tc-dft-parse --strict | row kind count size |
		is 'async null null' 'null null 64' 'aggregate 3 null' 'null null null' 'event null null'
}

test_whole_pairs_that_overlap_keep_their_lengths() {
	halves B copy 100 E '' 400 B send 370 E '' 450 B copy 380 E copy 390 B cut 420 >t.json
	tc-dft-parse t.json | row name dur unfinished | is 'copy 300 null' 'send 80 null' 'copy 10 null' 'cut 30 true'
	halves B all 0 B f 100 E f 400 B f 370 E f 450 E all 500 | tee t.json | quietly tc-dft-parse | row dur | is 300 80 500
	quietly tc-dft-parse t.json | row dur | is 300 80 500
}

test_names_are_found_anywhere_in_a_large_document() {
	calls() { seq "$1" "$2" | awk '{ printf "{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"args\":{\"rank\":9,\"in\":[{},{\"name\":\"thread_name\"}]}},\n", $1 % 2, $1 }'; }
	name() { printf '{"args":{"name":"%s"},"name":"thread_name","ph":"M","pid":1,"tid":%s},\n' "$@"; }
	{
		echo '{"traceEvents":[' && calls 1 4000 && name draft 0 old 0 && calls 4001 8000 | sed 's/"args.*/"dur":0},/'
		name new 0 other 1 && calls 8001 12000 | sed 's/"args.*/"dur":0},/' && echo '{}],"beginningOfTime":100}'
	} >lines.json
	tr -d '\n' <lines.json | gzip >one-line.json.gz
	jq . lines.json >spread.json
	for file in lines.json one-line.json.gz spread.json; do
		quietly tc-dft-parse $file | tc-groupby --keys comm --values ts --stats min | row comm count ts_min | sort |
			is 'new 2000 8102' 'old 4000 102' 'other 6000 101'
	done
}

test_bazel_s_critical_path_is_no_work() {
	echo '[{"ph":"X","cat":"action processing","ts":1,"dur":5},{"ph":"X","cat":"critical path component","ts":1,"dur":5}]' |
		tc-dft-parse | row kind | is null async
}

test_equal_calls_in_chrome_json_are_no_repeats() {
	echo '{"traceEvents":[{"ph":"X","name":"z","ts":5,"dur":4},{"ph":"X","name":"z","ts":5,"dur":4}]}' | quietly tc-dft-parse | wc -l | is 2
}

test_a_thread_name_that_is_a_number_is_none() {
	{ note thread_name a 7 thread_name && call f a && note HH a n1 a; } >t.pfw
	quietly tc-dft-parse t.pfw | row comm | is null
}

test_a_piped_document_gets_what_it_says_last() {
	echo '{"traceEvents":[{"ph":"X","name":"a","pid":1,"tid":1,"ts":5,"dur":1}],"distributedInfo":{"rank":3},"baseTimeNanoseconds":7000}' >in
	jq . in | gzip | quietly tc-dft-parse | row ts rank | is '12 3'
	quietly tc-dft-parse <(cat in) | row ts rank | is '12 3'
	jq . in | head -n -3 | fails 1 'stdin:[0-9]+: ' tc-dft-parse
}

# long_rank LINES: a rank of 5 MB whose number is told after so many of its lines.
long_rank() {
	awk -v at="$1" 'BEGIN { for (i = 0; i < 40000; i++) {
		if (i == at) print "{\"name\":\"PR\",\"cat\":\"dftracer\",\"pid\":1,\"tid\":1,\"ph\":\"M\",\"args\":{\"name\":\"rank\",\"value\":3}}"
		printf "{\"name\":\"work\",\"cat\":\"app\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":1,\"ph\":\"X\",\"args\":{\"hostname\":\"a-host-with-a-long-name\",\"level\":1}}\n", 1000 + 2 * i } }'
}

test_haste_gives_the_same_records_or_fails_and_an_analysis_then_takes_care() {
	long_rank 100 >early.pfw
	tc-dft-parse --hasty early.pfw | tc-groupby --keys rank | row rank count | is '3 40000'
	long_rank 39000 >late.pfw
	fails 1 'late.pfw:39001: .*run again without --hasty' tc-dft-parse --hasty late.pfw
	quietly tc-analyse -q -d out late.pfw
	row rank count <out/processes.ndjson | is '3 40000'
}

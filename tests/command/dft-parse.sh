# shellcheck shell=bash

PFW=$FIXTURES/pfw

# span NAME [TS]: one line of a trace.
span() {
	printf '{"name":"%s","ph":"X","ts":%s,"dur":1}\n' "$1" "${2:-1}"
}

test_quoted_numbers_and_a_comma_before_the_brace() {
	tc-dft-parse "$PFW/dftracer-2023.pfw" 2>err | is \
		'{"name":"open","cat":"POSIX","pid":7,"tid":14,"ts":1700000000000100,"dur":9,"host":"n1","file":"/d/a","op":"metadata","args":{"ret":3}}' \
		'{"name":"read","cat":"POSIX","pid":7,"tid":14,"ts":1700000000000120,"dur":30,"host":"n1","file":"/d/a","op":"read","size":512,"args":{"ret":"512","count":"4096"}}' \
		'{"name":"step","cat":"app","pid":7,"tid":14,"ts":1700000000000090,"dur":70,"host":"n1","args":{"step":1}}'
	has 'warning: .*:4: .*comma' <err
}

test_hashes_ranks_and_what_counts_as_io() {
	quietly tc-dft-parse "$PFW/dftracer-hashes.pfw" | row name host rank comm file op size args | is \
		'fread n1 3 null /d/a read 24 {"ret":3,"count":9,"size":8}' 'write n1 3 null /d/b write null {"ret":-1}' \
		'fork n1 3 null null null null {"ret":8}' 'read n1 3 null null null null null'
}

test_numbered_phases_nanoseconds_and_aggregates() {
	quietly tc-dft-parse "$PFW/dftracer-numbered.pfw" >out
	has '"ts":1780000000000100.123,"dur":9.5,' <out
	row kind name dur count size <out | is 'null pwrite64 9.5 null 512' 'event cpu null null null' \
		'aggregate read 10 4 400' 'aggregate write 6 3 70' 'null end 0 null null'
	tail -n 1 out | row args | is '{"cfg":{"time_metric":"NS","level":[1]}}'
}

test_the_unit_is_per_file_and_must_be_known() {
	span a 5 >plain.pfw
	tc-dft-parse "$PFW/dftracer-numbered.pfw" plain.pfw | tail -n 1 | row ts | is 5
	tc-dft-parse --dur-unit ns plain.pfw | row ts dur | is '5 0.001'
	echo '{"name":"CM","ph":4,"args":{"name":"time_metric","value":"TICKS"}}' | fails 1 "stdin:1: time_metric is 'TICKS'" tc-dft-parse
}

test_datacrumbs_old_and_new() {
	tc-dft-parse "$PFW/datacrumbs.pfw" | row kind ts dur count host file op size | is \
		'null 70 0 null ebpf null null null' 'null 70 3 null ebpf null read 64' 'aggregate 2000000 11.969 4 ebpf null write 10' \
		'event 0 null null ebpf null null null' 'null 8123456789 4 null null /d/c read 512'
	echo '{"name":"f","ph":"C","ts":1,"args":{"frequency":2,"duration":3000}}' >profile
	tc-dft-parse profile 2>err | row count dur | is '2 3000'
	has 'say which with --dur-unit' <err
	quietly tc-dft-parse --dur-unit ns profile | row dur | is 3
}

test_hashes_come_from_earlier_files_or_are_counted() {
	echo '{"name":"f","ph":"X","ts":1,"args":{"fhash":4711,"hhash":1}}' >second.pfw
	tc-dft-parse "$PFW/dftracer-hashes.pfw" second.pfw 2>err | tail -n 1 | row source file args | is 'second.pfw /d/b {"hhash":1}'
	has 'hashes left in args.*: 1;' <err
}

test_chrome_pairs() {
	quietly tc-dft-parse "$PFW/chrome.json" | row kind name tid ts dur comm args | is \
		'null café 2 3 1.5 Main {"list":[{"x":1},{"x":2}]}' 'event tick 2 5 null Main null' 'null outer 2 1 5 Main {"a":1,"b":2}' \
		'async load 2 2 5 Main null' 'async old 2 2.5 5.5 Main null'
}

test_chrome_in_any_layout() {
	tc-dft-parse "$PFW/chrome.json" | jq -c . >expected
	for layout in 'jq .' 'jq -c .' 'jq --tab .traceEvents' 'jq -c .traceEvents[]'; do
		$layout "$PFW/chrome.json" | quietly tc-dft-parse >out
		jq -c . out | cmp - expected
		wc -l <out | is 5
	done
	jq . "$PFW/chrome.json" | tr '\n' '\r' | tc-dft-parse | lacks $'\r'
}

test_events_that_straddle_reads() {
	"$PROJECT/scripts/bench/generate-pfw" 3000 >x.pfw
	tc-dft-parse x.pfw >expected
	sed '1d;$d' x.pfw | paste -sd, | sed 's/^/{"traceEvents":[/; s/$/]}/' | quietly tc-dft-parse | cmp - expected
	sed 's/$/,\r/' x.pfw | dd bs=77 status=none | quietly tc-dft-parse | cmp - expected
}

test_pairs_that_do_not_match_are_marked() {
	printf '{"ph":"%s","name":"%s","tid":%s,"ts":%s,"dur":4}\n' E early 1 1 B open 1 2 X inner 1 3 X elsewhere 2 50 |
		tc-dft-parse 2>err | row kind name dur unfinished unmatched |
		is 'event early null null true' 'null inner 4 null null' 'null elsewhere 4 null null' 'null open 5 true null'
	has 'without an end: 1' <err
	has 'without a begin: 1' <err
}

test_ranks_that_share_an_async_id_keep_their_own() {
	printf '{"ph":"%s","name":"n","id":1,"pid":%s,"ts":%s}\n' b 1 0 b 2 1 e 1 10 e 2 30 | tc-dft-parse | row pid dur | is '1 10' '2 29'
}

test_joined_files_and_odd_bytes() {
	{ echo '[' && span a && echo '][' && span $'b\xff' 2 && printf ']'; } | quietly tc-dft-parse --fields name | is '{"name":"a"}' '{"name":"b�"}'
}

test_events_spread_over_lines_give_one_line_each() {
	seq 300 | jq -n '{traceEvents: [inputs | {ph: "X", name: "f", ts: (. + 0.25), dur: 1.5, args: {dims: [[range(. % 3)], [], ["a b\"]"]], o: {a: [1]}}},
		{ph: "b", name: "g", id2: {local: .}, ts: .}, {ph: "e", id2: {local: .}, ts: (. + 1)}]}' >spread.json
	jq -c . spread.json | quietly tc-dft-parse >expected
	quietly tc-dft-parse spread.json | cmp - expected
	wc -l <expected | is 600
	sed '$d' spread.json >cut.json
	fails 1 "cut.json:$(wc -l <spread.json): " tc-dft-parse cut.json
}

test_datacrumbs_durations_may_be_nanoseconds() {
	crumb() { printf '{"pid": 5, "tid": 5, "name": "read", "cat": "sys", "ph": "X", "ts": %s, "dur": %s, "args": {"hostname": "h"}}\n' "$@"; }
	crumb 10 2500 20 3000 30 3100 40 9000 >ns.pfw
	tc-dft-parse ns.pfw 2>err | row dur | is 2.5 3 3.1 9
	has 'read as nanoseconds' <err
	quietly tc-dft-parse --dur-unit us ns.pfw | row dur | is 2500 3000 3100 9000
	crumb 10 2500 20 3000 30 3100 40 9000 | fails 1 'nanoseconds; name the file' tc-dft-parse
	crumb 10 2500 3000 3000 5 6500 7000 9000 >us.pfw
	quietly tc-dft-parse us.pfw | row dur | is 2500 3000 6500 9000
}

test_fields_reach_into_args() {
	tc-dft-parse --fields dur,args.step "$PFW/dftracer-2023.pfw" | is '{"dur":9}' '{"dur":30}' '{"dur":70,"args":{"step":1}}'
	tc-dft-parse --fields count "$PFW/dftracer-numbered.pfw" | sed -n 3p | is '{"kind":"aggregate","count":4}'
	fails 2 "no field 'func_name'; the fields are: kind, name, cat" tc-dft-parse --fields func_name
}

test_lines_of_one_layout_are_each_written_by_their_own_values() {
	echo '{"name":"FH","ph":"M","args":{"name":"/a","value":1}}' >x.pfw
	printf '{"name":"f","pid":1,"ts":%s,"dur":%s,"ph":"X","args":{"a":1,"fhash":%s,"b":2,"c": 3,"level":4}}\n' \
		1 1 1 2 1 1 3 1.50 2 4e0 1 2 6 1 1 >>x.pfw
	tc-dft-parse x.pfw 2>err | is \
		'{"name":"f","pid":1,"ts":1,"dur":1,"file":"/a","args":{"a":1,"b":2,"c":3}}' \
		'{"name":"f","pid":1,"ts":2,"dur":1,"file":"/a","args":{"a":1,"b":2,"c":3}}' \
		'{"name":"f","pid":1,"ts":3,"dur":1.5,"args":{"a":1,"fhash":2,"b":2,"c":3}}' \
		'{"name":"f","pid":1,"ts":4,"dur":1,"args":{"a":1,"fhash":2,"b":2,"c":3}}' \
		'{"name":"f","pid":1,"ts":6,"dur":1,"file":"/a","args":{"a":1,"b":2,"c":3}}'
}

test_directories_hold_hidden_traces_and_indexes() {
	mkdir -p run/sub run/x.dftindex
	span a >run/.trace-0-of-2.pfw
	span b >run/sub/b.pfw
	echo index | tee run/x.dftindex/LOG >run/b.pfw.zindex
	quietly tc-dft-parse run | row name source | is 'a run/.trace-0-of-2.pfw' 'b run/sub/b.pfw'
	tc-dft-parse --no-source run | row source | is null null
	tc-dft-parse --source run/sub | row source | is run/sub/b.pfw
}

test_another_format_names_its_tool() {
	echo 'main;run 5' | fails 1 'nothing in it can be read.*tc-stack-parse' tc-dft-parse
	echo '{"name":"a","ts":1,"dur":1}' | fails 1 'records already' tc-dft-parse
	echo '[]' | quietly tc-dft-parse | is
}

test_an_end_closes_the_begin_of_its_name() {
	printf '{"ph":"%s","name":"%s","ts":%s}\n' B a 0 B b 10 E a 100 E b 20 >t.json
	quietly tc-dft-parse t.json | row name dur | is 'b 10' 'a 100'
	printf '{"ph":"%s","name":"%s","ts":%s}\n' B start 0 E stop 5 | tc-dft-parse 2>err | row name dur | is 'start 5'
	has 'of another name: 1' <err
}

test_a_chrome_trace_s_args_are_its_own() {
	echo '[{"ph":"X","ts":1,"tid":"12e4","args":{"hostname":"h"}},{"ph":"C","ts":1,"args":{"level":8,"count":3,"time":1}},{"ph":"s","ts":1}]' |
		quietly tc-dft-parse | row kind ph tid host args |
		is 'null null 12e4 null {"hostname":"h"}' 'event null null null {"level":8,"count":3,"time":1}' 'event s null null null'
	sed '1!s/$/,/' "$PFW/dftracer-2023.pfw" | tc-dft-parse | row host | is n1 n1 null
}

test_units_of_joined_traces_and_of_profiles() {
	{ head -n 1 "$PFW/dftracer-numbered.pfw" && span a && echo '[' && span b; } | tc-dft-parse | row dur | is 0.001 1
	echo '{"ph":"C","ts":0,"args":{"freq":10,"time":0.15}}' | tc-dft-parse --dur-unit ns | row dur | is 150000
}

test_the_parts_of_a_split_trace_share_names_and_ranks() {
	mkdir run
	grep '"M"' "$PFW/dftracer-hashes.pfw" >run/a-2.pfw
	grep '"write"' "$PFW/dftracer-hashes.pfw" >run/a-10.pfw
	quietly tc-dft-parse run | row host rank file | is 'n1 3 /d/b'
}

test_a_field_with_a_question_mark_need_not_be_known() {
	echo '{"name":"f","ph":"X","pid":1,"tid":1,"ts":0,"dur":9}' >in
	fails 2 'stack' tc-dft-parse --fields name,stack in
	tc-dft-parse --fields 'name?,stack?' in | is '{"name":"f"}'
}

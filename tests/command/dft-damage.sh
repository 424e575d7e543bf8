# shellcheck shell=bash
# What tc-dft-parse mends, what it loses, and what it makes of times that went wrong.

# span NAME [TS] [DUR] [ARGS]: one line of a trace.
span() {
	printf '{"name":"%s","ph":"X","ts":%s,"dur":%s,"args":{%s}}\n' "$1" "${2:-1}" "${3:-1}" "${4:-}"
}

# mended REGEX FILE: its records. It gives that one warning, and --strict refuses it.
mended() {
	fails 1 "^tc-dft-parse: $2:[0-9]+: .*$1" tc-dft-parse --strict "$2"
	tc-dft-parse "$2" 2>err
	has "^tc-dft-parse: warning: $2:[0-9]+: .*$1" <err
	wc -l <err | is 1
}

test_a_broken_line_fails_the_run_or_costs_only_itself() {
	for broken in '{"name":"cut' '{"name":"a","args":{' '{"args":' '{"args":[' '"dur":3}' '{"ph":"X","ts":"x"}' '{"ph":"X","ts":1e30}' \
		'{"ph":"X","ts":1 2}' '{"ph":"X","ts":1,"dur":NaN}' '{"ph":"X","ts":1,"dur":,"a":1}' '{"ph":"X","ts":1,"args":{"a":"cut' $'\x01\x02' \
		'{"ph":"M","name":"FH","args":{"na{"ph":"X","ts":1}' '{"ph":"M","name":"CM","args":{"name":"time_metric" "value":"NS"}}'; do
		{ span a && echo "$broken" && span b 2 && span c 3; } >x.pfw
		fails 1 'x.pfw:2: .*--salvage' tc-dft-parse x.pfw
		tc-dft-parse --salvage x.pfw 2>err | row name | is a b c
		has 'x.pfw:2: ' <err
		has 'skipped 1 ' <err
	done
}

test_a_broken_event_in_a_document_costs_only_itself() {
	for broken in '{"ph":"X",' '{"ph":"X","ts":1' '{"ph":"X","args":{"a":1},' $'{\n"ph": "X", "name": "cut\n"ts": 1,\n"args": {\n"a": 1\n}\n},'; do
		printf '%s\n' '{"traceEvents":[' "$(span a)," "$broken" "$(span b)," '],' "$(span c 2)" ']}' >t.json
		fails 1 't.json:3: ' tc-dft-parse t.json
		tc-dft-parse --salvage t.json 2>err | row name | is a b c
		has 'skipped 1 ' <err
	done
	{ span a && span b '1 2' && span c; } | paste -sd, | tc-dft-parse --salvage | row name | is a c
}

test_lines_are_counted_through_spread_and_mended_events() {
	{ span a | jq . && span a | jq . && span $'b\nc' && echo '{oops}'; } | fails 1 'stdin:17: ' tc-dft-parse
}

test_an_object_must_be_closed_and_an_array_need_not() {
	local whole
	whole="{\"traceEvents\":[$(span a),$(span b)],\"beginningOfTime\":5}"
	for ((size = 16; size < ${#whole}; size++)); do
		fails 1 'stdin:1: .*(cut|not valid)' tc-dft-parse < <(printf %s "${whole:0:size}")
	done
	printf '{"traceEvents":[%s,\n' "$(span a)" >cut.json
	tc-dft-parse --salvage cut.json | row name | is a
	{ cat cut.json && echo "$whole"; } | fails 1 'stdin:2: the trace is cut' tc-dft-parse
	printf '[%s,\n' "$(span a)" | quietly tc-dft-parse --strict | row name | is a
}

test_strings_as_writers_leave_them() {
	for name in $'a\nb' $'a\tb' 'Table("ops", "DEF")' 'say "hi"' '"' 'x["k"]' '{"k"}: f' 'C:\dir\x.py(1): f' 'torch\nn\functional.py(12): relu'; do
		{ span "$name" && span "$name" 2 && span z 3; } | sed 's/}}$/}},/' >x.pfw
		mended 'a string holds' x.pfw | jq -r .name | is "$name" "$name" z
	done
	{ span a 1 1 $'"fname":"/dev/shm/x\n"' && span b 2; } >x.pfw
	mended 'line break' x.pfw | jq -c .file | is '"/dev/shm/x\n"' null
	printf '%s\n' '{"traceEvents": [' '{' '"ph": "X", "name": "T("a", "b")' '(1): <module>", "pid": 9,' '"ts": 1' '}' ']}' |
		tc-dft-parse | jq -c .name | is '"T(\"a\", \"b\")\n(1): <module>"'
}

test_arguments_as_writers_leave_them() {
	while IFS='|' read -r args message expected; do
		span a 1 1 "$args" >x.pfw
		mended "$message" x.pfw | row args | is "$expected"
	done <<-'END'
		"a": , "b":1,"c":|no value|{"a":null,"b":1,"c":null}
		, "a":1, ,"b":[2,],|comma|{"a":1,"b":[2]}
		"a":-nan,"b":inf,"c":Infinity|NaN|{"a":null,"b":null,"c":null}
		"a":default_pg,"b":true|no quotes|{"a":"default_pg","b":true}
		"dir":"C:\tmp\","b":1|backslash|{"dir":"C:\\tmp\\","b":1}
	END
}

test_what_is_certainly_no_event_costs_a_warning() {
	for line in 'banner' '# a "comment"' '{"name":"SH","ph":"M","args":{"name":"run {"name":1}","value":9}}'; do
		{ echo "$line" && span a && echo "$line" && span b 2; } >x.pfw
		mended 'left out' x.pfw | row name | is a b
	done
	echo 'Only words.' | fails 1 'nothing in it can be read' tc-dft-parse
	printf '{"traceEvents":[%s],\n"traceName":"C:\\dir\\",\n"beginningOfTime":5}' "$(span a)" >t.json
	mended 'around traceEvents' t.json | row ts | is 6
}

test_lines_that_forked_workers_repeat_count_once() {
	for id in '' '"id":"%d",'; do
		lines() { seq "$2" "$3" | awk -v head="{$id" -v tid="$1" '{ printf head, $1; printf "\"name\":\"f\",\"tid\":%d,\"ph\":\"X\",\"ts\":%d,\"dur\":%d}\n", tid, 9 * $1, $1 % 2 }'; }
		{ lines 1 1 40 && lines 1 20 40 && lines 2 1 70000 && lines 1 20 40 && lines 1 41 20000 && lines 1 20 40; } >x.pfw
		mended 'repeat earlier ones' x.pfw | tc-groupby --keys tid | row tid count | sort | is '1 20000' '2 70000'
	done
	{ span a 50 && span late 1 && span b 60 && span late 1; } >x.pfw
	mended repeat x.pfw | row name | is a late b
	{ span a && span a; } | quietly tc-dft-parse | row name | is a a
}

test_a_negative_duration_is_a_call_that_did_not_finish() {
	for dur in -200 -1 18446744073709551416; do
		echo "[$(span step 100 900),$(span wait 200 $dur),$(span next 5000)]" >t.json
		mended negative t.json | row name dur unfinished | is 'step 900 null' 'next 1 null' 'wait 800 true'
	done
	echo "[$(span step 100 900),$(span skewed 200 -3),"'{"ph":"X","cat":"gpu_memset","name":"set","ts":200,"dur":-200}]' |
		tc-dft-parse | row name dur unfinished | is 'step 900 null' 'skewed 0 true' 'set 0 true'
}

test_an_event_that_lost_its_time_gets_none() {
	{ span first 0 0 && span a 1700000000000000 && span ended 0 1700000000000005; } >x.pfw
	mended 'lost its time' x.pfw | row kind name ts dur | is 'event first null null' 'null a 1700000000000000 1' 'event ended null null'
	echo '{"schemaVersion":1,"baseTimeNanoseconds":1700000000000000000,"traceEvents":[{"ph":"X","cat":"cpu_op","pid":9,"ts":900000000,"dur":1},
		{"ph":"X","cat":"kernel","pid":0,"tid":7,"ts":0.000,"dur":0.000}]}' >t.json
	mended 'lost its time' t.json | row kind pid ts stream | is 'null 9 1700000900000000 null' 'event 9 null null'
	{ span inner 900000000 && span main 0 900000002 && span mark 0 0; } | quietly tc-dft-parse | row ts | is 900000000 0 0
}

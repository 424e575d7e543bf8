# shellcheck shell=bash

# dftracer COMMAND [START]: a process with that command line.
dftracer() {
	local ids="\"pid\":${2:-1},\"tid\":1" ts=$((1790000000000000 + ${2:-0}))
	echo "{\"name\":\"SH\",\"cat\":\"dftracer\",$ids,\"ph\":\"M\",\"args\":{\"name\":\"$1\",\"value\":7}}"
	echo "{\"name\":\"start\",\"cat\":\"dftracer\",$ids,\"ts\":$ts,\"dur\":0,\"ph\":\"X\",\"args\":{\"cmd_hash\":7}}"
	echo "{\"name\":\"write\",\"cat\":\"POSIX\",$ids,\"ts\":$ts,\"dur\":9,\"ph\":\"X\"}"
}

told() {
	tc-analyse -q -d out "$@"
	jq -r 'select(.kind == "job") | [.program, .arguments, .date] | map(. // "none") | join("|")' out/job.ndjson
}

shown() {
	dftracer "$1" >a.pfw
	told a.pfw | cut -d '|' -f 1,2
}

test_the_page_names_the_first_program_and_its_day() {
	mkdir job
	dftracer 'helper' 5 >job/a.pfw
	dftracer '/opt/<i>ior;-w;-t;47008;--block-size=4MiB;-o;/my/file' 2 >job/b.pfw
	told job | is '<i>ior|-w -t 47008 --block-size=4MiB -o …|2026-09-21T14:13:20Z'
	rm -r job
	tc-report out >page
	has '&lt;i&gt;ior.*-t 47008' <page
	has '2026-09-21.*at 14:13 UTC' <page
}

test_arguments_that_may_be_secrets_are_left_out() {
	shown 'db;-phunter;-p;1234;4321;-n;123456;--url=a:b@c;X=1;-n;2' | is 'db|… -p … -n … --url=… -n 2'
	shown 'db;--pin=1234;-n;2' | is 'db|--pin=…'
	shown 'db;--api-key;--looks-harmless' | is 'db|--api-key …'
	shown 'db;--;-n;2' | is 'db|…'
	shown '/bin/python3.11;/my/train.py;hunter' | is 'python3.11 train.py|…'
	shown 'db --login a/hunter' | is 'none|none'
}

test_strace_gives_its_first_command_and_a_day_only_if_it_has_one() {
	local call='execve("/bin/make", ["make", "-j", "4", "a\", \"-x", "--cut"...], 0x1 /* 1 var */) = 0 <0.001000>'
	echo "1790000000.000000 $call" >a.strace
	told a.strace | is 'make|-j 4 …|2026-09-21T14:13:20Z'
	echo "14:13:20.000000 $call" >a.strace
	told a.strace | is 'make|-j 4 …|none'
}

test_an_unknown_clock_gives_no_day() {
	echo '{"traceEvents":[{"name":"process_name","ph":"M","pid":1,"args":{"name":"viewer"}},
		{"name":"f","ph":"X","pid":1,"tid":1,"ts":1790000000000000,"dur":5}]}' >a.json
	told a.json | is 'none|none|none'
	has 'Program.*viewer' <out/report.html
}

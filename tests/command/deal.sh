# shellcheck shell=bash
# tc-deal, and how tc-analyse spreads one trace over several jobs with it.
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

test_a_process_stays_in_one_hand_and_in_order() {
	printf '%s\n' '{"pid":1,"tid":1}' '{"pid":2,"tid":2}' '{"pid":"1","tid":3}' '{"pid":1,"host":"b"}' '{"pid":2,"n":5}' >in
	tc-deal -n 3 --numbered=hand tee <in >/dev/null
	is '{"pid":1,"tid":1}' '{"pid":"1","tid":3}' <hand1
	is '{"pid":2,"tid":2}' '{"pid":2,"n":5}' <hand2
	is '{"pid":1,"host":"b"}' <hand3
}

test_a_failure_on_either_side_leaves_no_result() {
	fails 1 'false failed' tc-deal false </dev/null
	seq -f '{"pid":%.0f}' 300000 >in
	fails 1 'true stopped before the end of its records' tc-deal -n 1 true <in
	printf '%s\n' '{"pid":1}' '{"pid":' >in
	fails 1 'stdin:2: not a JSON object' tc-deal --numbered=--output=part -- tc-groupby --keys pid <in
	test ! -e part1
	fails 2 'hands takes 1 to 256' tc-deal -n 0 cat </dev/null
}

# same_with_hands TRACE: a job's memory is so small that a small trace is dealt.
same_with_hands() {
	tc-analyse -j 1 --job-memory 2K -d out "$1" >expected 2>&1
	mv out one
	tc-analyse -j 3 --job-memory 2K -d out "$1" 2>&1 | cmp - expected
	diff -r -x .tc one out
	grep -c '"kind":"part"' out/.tc/shards/*/threads | is 3
}

test_a_dealt_trace_gives_the_same_results_and_warnings() {
	job traces ranks=5
	cat traces/* >all.pfw
	printf '{"name":"late","cat":"app","ph":"X","pid":%d,"tid":%d,"ts":50,"dur":1000,"args":{"hostname":"n0"}}\n' 100 100 101 101 >>all.pfw
	same_with_hands all.pfw
	has '4 of 272 spans cross' <out/warnings.ndjson
	tc-analyse -j 2 --job-memory 2K --verbose --title again -d out all.pfw 2>&1 | lacks '^read '
	echo '{"name":' >>all.pfw
	sed -n 2p traces/rank0.pfw >>all.pfw
	fails 1 'all.pfw:278: ' tc-analyse -j 3 --job-memory 2K -d out all.pfw
	lacks tc-deal <stderr
}

test_a_dealt_log_of_strace_keeps_its_path() {
	printf '%s\n' '1 1.000000 execve("/bin/sh", ["sh"], 0x1 /* 1 var */) = 0 <0.000100>' \
		'1 1.001000 fork() = 2 <0.000100>' '1 1.002000 fork() = 3 <0.000100>' \
		'2 1.003000 read(3</a>, "", 9) = 9 <0.100000>' '3 1.004000 read(3</b>, "", 9) = 9 <0.500000>' \
		'2 1.200000 +++ exited with 0 +++' '3 1.600000 +++ exited with 0 +++' \
		'1 1.005000 wait4(3, NULL, 0, NULL) = 3 <0.600000>' '1 1.700000 +++ exited with 0 +++' >log
	same_with_hands log
	has '"name":"read"' <out/path.ndjson
}

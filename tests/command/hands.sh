# shellcheck shell=bash
# tc-evidence --hands, and how tc-analyse spreads one trace over several jobs with it.
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

# merged RESULT MERGER...: of the partials in the folder `parts`, and in its hands' folders.
merged() {
	find parts -name "$1" -print0 | xargs -0 cat | "${@:2}"
}

test_hands_share_the_threads_and_their_partials_add_up() {
	printf '{"name":"f","cat":"app","pid":1,"tid":%d,"ts":0,"dur":%d}\n' 1 10 2 20 3 40 >in
	echo '{"kind":"event","name":"mark","cat":"app","pid":1,"tid":2,"ts":5}' >>in
	mkdir parts
	bzip2 <in | tc-evidence --partials parts --hands 3
	tc-groupby --merge parts/hand-2/layers | row count dur_sum | is '1 40'
	merged layers tc-groupby --merge | row kind count dur_sum | is 'null 3 70' 'event 1 null'
	merged evidence tc-evidence --merge | cmp - <(tc-evidence in)
}

test_a_process_with_aggregates_stays_in_the_hand_that_has_them() {
	printf '{"name":"H5Dread","cat":"HDF5","op":"read","size":9,"pid":%d,"tid":1,"ts":0,"dur":100}\n' 1 2 >in
	echo '{"kind":"aggregate","name":"read","cat":"POSIX","op":"read","count":5,"pid":2,"tid":1,"ts":0,"dur":60}' >>in
	mkdir parts
	tc-evidence --partials parts --hands 2 in
	tc-where 'kind == "thread"' parts/hand-1/evidence | row of.pid | is 1
	merged evidence tc-evidence --merge | cmp - <(tc-evidence in)
}

test_a_failure_in_a_hand_fails_the_run() {
	printf '{"pid":1,"tid":%d,"ts":0,"dur":1}\n' 1 2 >in
	mkdir parts
	touch parts/hand-1
	fails 1 'cannot write parts/hand-1/.*Not a directory' tc-evidence --partials parts --hands 2 in
	fails 2 'hands needs --partials' tc-evidence --hands 2 in
	fails 2 'hands takes 1 to 64' tc-evidence --partials parts --hands 0 in
}

# same_with_hands TRACE: a job's memory is so small that a small trace is dealt.
same_with_hands() {
	tc-analyse -j 1 --job-memory 2K -d out "$1" >expected 2>&1
	mv out one
	tc-analyse -j 3 --job-memory 2K -d out "$1" 2>&1 | cmp - expected
	diff -r -x .tc one out
	(($(grep -c '"kind":"evidence"' out/.tc/shards/*/evidence) > 1))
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

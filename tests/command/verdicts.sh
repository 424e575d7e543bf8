# shellcheck shell=bash
# The verdict and the path in the results, and the bounds of profiles, compilers, schedulers and locks.

# verdict TRACE: analyses it into out, and prints the verdict's message and advice.
verdict() {
	tc-analyse --dir out "$1" >said 2>/dev/null
	jq -r 'select(.kind == "verdict") | "\(.message) \(.advice)"' out/findings.ndjson
}

gain() {
	jq 'select(.kind == "verdict").gain_share | if . then . * 100 | round else . end' out/findings.ndjson
}

# Lines of NAME CAT START LENGTH [KEY VALUE], in milliseconds, as a Chrome trace.
chrome() {
	jq -Rs '[split("\n")[] | select(. != "") | split(" ") | {ph: "X", pid: 1, tid: 1, name: .[0], cat: .[1],
		ts: (.[2] | tonumber * 1000), dur: (.[3] | tonumber * 1000), args: (if .[4] then {(.[4]): .[5]} else {} end)}]'
}

# Lines of COUNT FRAME..., innermost first, as the text of perf script.
perf_text() {
	awk '{ for (n = 0; n < $1; n++) { printf "app 7 1.%06d: 1000000 cpu-clock:\n", ++t
		for (i = 2; i <= NF; i++) printf "\t 1a %s (/bin/app)\n", $i; print "" } }'
}

test_the_verdict_comes_first_and_the_path_adds_up_to_the_run() {
	printf '%s\n' 'solve app 0 700' 'render app 700 300' | chrome >t.json
	verdict t.json | has 'solve'
	head -n 1 said | has '^Verdict: '
	has '700 ms +70.0% +computing +solve' <said
	row name dur_sum <out/path.ndjson | is 'solve 700000' 'render 300000'
	grep -o 'id="verdict"\|id="findings"\|id="path"' out/report.html | is 'id="verdict"' 'id="findings"' 'id="path"'
	sed -n '/id="path"/,/<h2 id="[^p]/p' out/report.html | has 'render'
}

test_the_hot_path_ends_at_the_programs_last_function() {
	perf_text >t <<-E
		40 _int_malloc parse_branch __GI___regcomp validate load main __libc_start_main
		30 parse_branch __GI___regcomp validate save main __libc_start_main
		30 __memmove_avx_unaligned format main __libc_start_main
	E
	verdict t | has '^validate has 70.0% of the 100 samples, under app > main\. .* regcomp \(70.0%\).*Compile the pattern once'
	gain | is 70
}

test_a_recursive_function_counts_once_and_a_profile_without_times_has_no_gain() {
	printf '%s\n' 'main;walk;walk;walk 50' 'main;walk 30' 'main;print 20' >t.folded
	verdict t.folded | has '^walk has 80.0% of the 100 samples, under main\. That is in its own code'
	gain | is null
}

test_a_profile_says_what_it_lacks() {
	echo '5 work main' | perf_text >few
	verdict few | has '^There are too few samples'
	gain | is 0
	printf '%s\n' '80 [unknown] main' '20 work main' | perf_text >stripped
	verdict stripped | has '^Symbols are missing for 80.0% of the 100 samples'
	printf '%s\n' '50 _int_malloc [unknown]' '30 _int_free' '20 work main' | perf_text >cut-short
	verdict cut-short | has 'do not name the caller.*allocating and freeing.*--call-graph dwarf'
}

test_time_off_the_cpu_is_not_cured_by_faster_code() {
	printf '%s\n' 'app;main;flush_log;__libc_write;do_syscall_64;schedule 900' 'app;main;nap;schedule 100' >t.folded
	verdict t.folded | has '^flush_log has 90.0% of the waiting.*off the CPU'
}

test_a_compilers_verdict_names_the_projects_header() {
	chrome >t.json <<-E
		ExecuteCompiler c 0 1000
		Source c 10 800 detail ./util.h
		Source c 20 700 detail /usr/include/c++/12/regex
		Login c 900 50 detail hunter2
	E
	verdict t.json | has '^Parsing the header util.h takes 800 ms, 80.0% .* 700 ms is in <regex>'
	gain | is 80
	cat said out/*.* | { grep -c hunter2 || true; } | is 0
	jq 'map(if .name == "Source" then (.ph = "b" | .id = 0), (.ph = "e" | .id = 0 | .ts += .dur) | del(.dur) else . end)' t.json >newer.json
	verdict newer.json | has '^Parsing the header util.h takes 800 ms'
}

test_a_templates_instances_are_one_subject() {
	printf '%s\n' 'ExecuteCompiler c 0 100' 'InstantiateClass c 0 60 detail Fib<A<9>>' 'InstantiateClass c 1 50 detail Fib<A<8>>' | chrome >t.json
	verdict t.json | has '^Instantiating the template Fib<> takes 60.0 ms, 60.0%'
}

test_cmakes_verdict_names_the_line_and_its_caller() {
	chrome >t.json <<-E
		stamp cmake 0 900 location /w/CMakeLists.txt:7
		execute_process cmake 10 800 location /w/git.cmake:4
		set cmake 900 100 location /w/CMakeLists.txt:8
	E
	verdict t.json | has '^The command execute_process at /w/git.cmake:4, reached from stamp at /w/CMakeLists.txt:7, takes 800 ms'
}

test_a_thread_that_waits_for_a_cpu_is_told_its_rival() {
	switch() {
		printf '%s-%s [000] d..2 1.%06d: sched_switch: prev_comm=%s prev_pid=%s prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%s next_prio=120\n' "$2" "$3" "$1" "${@:2}"
	}
	{
		switch 0 swapper 0 R main 10
		switch 100000 main 10 R backup 20
		switch 700000 backup 20 S main 10
		switch 999999 main 10 S swapper 0
	} >t
	verdict t | has 'main \(thread 10\), waits for a CPU for 600 ms.*backup runs the most'
}

test_a_lock_log_names_its_lock_and_promises_nothing() {
	verdict "$FIXTURES/mutrace/tiny" | has '^The mutex 0x[0-9a-f]+ is held or waited for the longest'
	tc-diagnose out 2>/dev/null | is
}

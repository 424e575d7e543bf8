# shellcheck shell=bash
TRACE=$FIXTURES/sqlite/launches.txt
ROWS=('com.example.calendar|501|2|12.5|100.0|10000.0|10100.0'
	'org.demo.maps|601|1|4.0|200.0|10031.0|10231.0'
	'com.example.calendar|701|1|7.0|300.0|30000.0|30300.0')

# load [OPTION]... <TRACE
load() {
	tc-ftrace-parse --only events 2>parse.stderr | tc-sqlite "$@" t.db
}

launches() {
	sqlite3 -batch -bail -init /dev/null -readonly "$@" t.db <"$PROJECT/scripts/launch-iowait.sql"
}

test_each_cold_launch_has_its_blocked_time() {
	load <"$TRACE"
	quietly launches -header | is 'package|tid|waits|blocked_ms|launch_ms|start_ms|end_ms' "${ROWS[@]}"
}

test_markers_as_trace_cmd_and_old_kernels_print_them() {
	local form
	for form in 'print: tracing_mark_write: ' 'print: ip=tracing_mark_write buf=' '0: '; do
		sed "s/tracing_mark_write: /$form/" "$TRACE" | load --replace
		launches | is "${ROWS[@]}"
	done
}

test_nothing_pairs_across_a_loss_or_two_traces() {
	grep -v LOST "$TRACE" | load
	launches | is "${ROWS[@]}" 'org.demo.maps|901|1|72.0|100.0|50000.0|50100.0'
	sed '/LOST/,$d' "$TRACE" | load --replace
	sed '1,/LOST/d' "$TRACE" | load --append
	launches | is "${ROWS[@]}"
}

test_it_says_why_it_finds_nothing() {
	local pair
	for pair in 'launching:=no whole "launching:" marker' 'Start proc=no launch is seen to start a process' 'iowait=no main thread was blocked'; do
		grep -v "${pair%=*}" "$TRACE" | load --replace
		launches 2>err | is
		has "${pair#*=}" <err
	done
}

test_it_can_run_twice_in_one_session() {
	load <"$TRACE"
	cp "$PROJECT/scripts/launch-iowait.sql" .
	sqlite3 -init /dev/null t.db '.read launch-iowait.sql' '.read launch-iowait.sql' | is "${ROWS[@]}" "${ROWS[@]}"
}

# steps COPIES: the instructions that SQLite runs for that many copies of the trace.
steps() {
	awk -v copies="$1" '{ text = text $0 "\n" } END { while (copies--) printf "%s", text }' "$TRACE" | load --replace
	launches -cmd '.stats vmstep' >result
	grep -c '|' result | is $((3 * $1))
	awk '/^VM-steps/ { steps += $2 } END { print steps }' result
}

test_work_grows_in_step_with_the_trace() {
	local small large
	small=$(steps 40)
	large=$(steps 400)
	((small > 0 && large < 11 * small))
}

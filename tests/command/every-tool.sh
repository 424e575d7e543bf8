# shellcheck shell=bash
# The rules that all the tools share.

# each_tool FUNCTION: calls it for each tool with a command line that works on the file `in`.
each_tool() {
	local program tool arguments
	tc-dft-parse "$FIXTURES/pfw/dftracer-hashes.pfw" | tc-hierarchy >spans
	tc-groupby --keys name spans >summary
	test -s summary
	for program in "$BUILD"/bin/tc-*; do
		tool=${program##*/} arguments=()
		case $tool in
		tc-dft-parse) cp "$FIXTURES/pfw/dftracer-hashes.pfw" in ;;
		tc-darshan-parse) cp "$FIXTURES/darshan/zlib.darshan" in ;;
		tc-ftrace-parse) ftrace_text >in ;;
		tc-perfetto-parse) cp "$FIXTURES/perfetto/launch.pftrace" in ;;
		tc-nsight-parse) rm -f in && sqlite3 in <"$FIXTURES/nsight/export.sql" ;;
		tc-strace-parse) cp "$FIXTURES/strace/odd.strace" in ;;
		tc-stack-parse) printf 'main;run 5\nmain 1\n' >in ;;
		tc-mutrace-bucket) printf '7 12000 1798188929772149261 1 0xa 1\n' >in ;;
		tc-sched | tc-blockio) ftrace_text | tc-ftrace-parse >in ;;
		tc-gpu) cp "$FIXTURES/gpu/step.ndjson" in && arguments=(--all) ;;
		tc-waits) tc-ftrace-parse "$FIXTURES/ftrace/launch.txt" >in ;;
		tc-critical-path) tc-strace-parse "$FIXTURES/strace/waits.strace" >in ;;
		tc-flamegraph) tc-flametree spans >in ;;
		tc-evidence) tc-selftime spans >in ;;
		tc-where) cp spans in && arguments=('dur > 2us') ;;
		tc-overlap) cp spans in && arguments=(spans) ;;
		tc-diff) cp summary in && arguments=(summary) ;;
		tc-sqlite | tc-report | tc-history | tc-diagnose | tc-analyse) continue ;; # no output, or no stream as input
		*) cp spans in ;;
		esac
		echo "with $tool:" >&2
		"$1" "$tool" "${arguments[@]}"
	done
}

ftrace_text() {
	printf ' a-1 [000] ..... 1.00000%s\n' \
		'1: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120' \
		'2: block_rq_issue: 254,0 R 4096 () 8 + 8 [a]' '3: block_rq_complete: 254,0 R () 8 + 8 [0]' \
		'4: sched_switch: prev_comm=b prev_pid=2 prev_prio=120 prev_state=S ==> next_comm=a next_pid=1 next_prio=120'
}

test_help_version_misuse_and_a_manual_with_every_option() {
	for program in "$BUILD"/bin/tc-*; do
		tool=${program##*/}
		quietly "$tool" --help >help
		grep -A 1 '^example:' help | has "$tool"
		"$tool" --version | has "^$tool [0-9]+\\.[0-9]+\\.[0-9]+$"
		fails 2 "^$tool: unknown option --nonsense; see $tool --help$" "$tool" --nonsense
		fails 1 'No space left' sh -c "$tool --help >/dev/full"
		sed 's/\\-/-/g' "$PROJECT/tools/${tool#tc-}/$tool.1" "$PROJECT/common/tc.7" >manual
		sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' help | while read -r option; do
			has "$option" <manual
		done
	done
}

same_from_any_wrapping() {
	[[ $1 != tc-@(perfetto|darshan|nsight)-parse ]] || return 0 # its input is no text
	"$@" in >expected
	test -s expected
	for wrap in gzip zstd xz bzip2 'iconv -t UTF-16' 'iconv -t UTF-16LE' 'iconv -t UTF-16BE' 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' 'head -c -1'; do
		$wrap <in >wrapped
		"$@" wrapped | cmp - expected
		$wrap <in | "$@" - | cmp - expected
	done
	sed 's/$/\r/' in | iconv -t UTF-16 | gzip | LC_ALL=de_DE.UTF-8 "$@" - | cmp - expected
	{ head -n 1 in | gzip && tail -n +2 in | gzip; } | "$@" - | cmp - expected
}

test_compression_encoding_and_line_ends_change_nothing() {
	each_tool same_from_any_wrapping
}

reports_failed_io() {
	fails 1 'cannot write the output: No space left' sh -c '"$@" in >/dev/full' - "$@"
	fails 1 'gone: No such file' "$@" gone
	gzip <in | head -c -6 >cut.gz
	fails 1 'cut.gz: the gzip data is cut or corrupt' "$@" cut.gz
}

test_failed_reads_and_writes_are_errors() {
	each_tool reports_failed_io
}

replaces_only_on_success() {
	mkdir -p folder
	echo old >folder/out
	fails 1 gone "$@" -o folder/out gone
	is old <folder/out
	"$@" -o folder/out in | is
	"$@" in | cmp - folder/out
	find folder -type f | is folder/out
}

test_an_output_file_is_replaced_only_on_success() {
	each_tool replaces_only_on_success
}

passes_failure_on() {
	[[ $1 != *-parse && $1 != tc-mutrace-bucket ]] || return 0
	echo '{"kind":"tc-error","tool":"tc-x","message":"it broke"}' >>in
	fails 1 'because tc-x failed: it broke' "$@" in
	case $1 in
	tc-table | tc-flamegraph) is <stdout ;;
	tc-timeline) lacks 'tc-error|^]' <stdout ;;
	*) tail -n 1 stdout | is '{"kind":"tc-error","tool":"tc-x","message":"it broke"}' ;;
	esac
	sed -i '$s/.*/{"name":"a",}/' in
	fails 1 "in:$(wc -l <in): not a JSON object: expected a key in double quotes at column 13" "$@" in
}

test_an_error_record_or_a_bad_line_stops_a_tool() {
	each_tool passes_failure_on
}

gives_nothing_for_nothing() {
	[[ $1 == tc-@(diff|flamegraph|timeline) ]] || "$@" </dev/null | is
}

test_empty_input_gives_empty_output() {
	each_tool gives_nothing_for_nothing
}

test_failure_travels_down_a_pipe_in_plain_sh() {
	fails 1 'tc-groupby: .*because tc-dft-parse failed: gone.pfw' sh -c 'tc-dft-parse gone.pfw | tc-hierarchy | tc-selftime | tc-groupby'
	wc -l <stderr | is 2
	fails 1 'because tc-hierarchy failed: --memory takes a size' sh -c 'tc-hierarchy --memory lots | tc-groupby'
}

test_an_output_file_keeps_its_mode_and_its_link_and_may_be_the_input() {
	echo '{"dur":1}' >real
	chmod 640 real
	ln -s real link
	tc-groupby --stats sum link --output=link
	is '{"count":1,"dur_sum":1}' <real
	stat -c '%a %F' real link | is '640 regular file' '777 symbolic link'
	fails 1 'cannot write nowhere/out: No such file' tc-groupby -o nowhere/out real
}

test_head_ends_a_pipeline_quietly() {
	"$PROJECT/scripts/bench/generate-pfw" 30000 | gzip -1 >x.gz
	sh -c 'tc-dft-parse x.gz | tc-where "dur > 0us" | head -n 1' 2>err | row name | is open
	is <err
}

test_streaming_tools_flush_before_they_wait() {
	mkfifo feed results
	tc-dft-parse <feed | tc-where 'dur > 0us' >results &
	exec 3>feed 4<results
	echo '{"name":"live","ph":"X","ts":1,"dur":1}' >&3
	read -r -t 60 line <&4
	row name <<<"$line" | is live
	exec 3>&-
	wait
}

test_messages_carry_no_control_bytes() {
	fails 1 'a\\x1b\[2J: No such file' tc-groupby $'a\e[2J'
	row message <stdout | has 'No such file'
}

test_an_output_that_names_a_descriptor_is_appended_to() {
	echo old >log
	echo '{}' | tc-groupby -o /dev/fd/1 >>log
	is old '{"count":1}' <log
}

survives_closed_descriptors() {
	"$@" in >expected
	{ gzip <in && head -c 9 /dev/zero; } >tailed.gz # the zeros get a warning
	"$@" tailed.gz -o out 2>&-
	cmp out expected
	"$@" tailed.gz -o out <&- >&- 2>&-
	cmp out expected
	fails 1 'cannot write the output: Bad file' sh -c '"$@" in >&-' - "$@"
	fails 1 'stdin: Bad file' sh -c '"$@" - <&-' - "$@"
}

test_a_closed_descriptor_is_never_reused() {
	each_tool survives_closed_descriptors
}

writes_through_links() {
	rm -rf store links
	mkdir store links
	ln -s ../store/out links/second
	ln -s second links/first
	"$@" in -o links/first
	"$@" in | cmp - store/out
	find links -type l | wc -l | is 2
	ln -s loop links/loop
	fails 1 'cannot write links/loop: Too many levels' "$@" in -o links/loop
}

test_an_output_goes_through_links_to_a_new_file() {
	each_tool writes_through_links
}

test_output_appended_to_an_input_is_not_read_again() {
	seq 100000 | sed 's/.*/{"dur":&}/' >once
	cp once in
	# shellcheck disable=SC2094 # that is the mistake under test
	(ulimit -f 20000 && tc-where dur in >>in 2>err && tc-where dur <in >>in 2>err)
	has 'stdin: it is also the output' <err
	cat once once once once | cmp - in
	cp once in
	# shellcheck disable=SC2094
	tc-where dur once in >>in 2>err
	cat once once once | cmp - in
}

test_tools_run_as_batch_work_unless_told_otherwise() {
	local choice
	for choice in other:BATCH idle:IDLE; do
		rm -f feed results
		mkfifo feed results
		chrt "--${choice%:*}" 0 tc-where 'dur > 0us' <feed >results &
		exec 3>feed 4<results
		echo '{"ts":1,"dur":1}' >&3
		read -r -t 60 _ <&4
		chrt -p $! | has "SCHED_${choice#*:}"
		exec 3>&- 4<&-
		wait $!
	done
}

test_a_filter_names_the_parser_for_a_raw_trace() {
	fails 1 'not a JSON object: .*, which tc-ftrace-parse reads$' tc-hierarchy "$FIXTURES/ftrace/syscalls.txt"
	tc-analyse --identify "$FIXTURES/pfw/dftracer-hashes.pfw" | is 'it looks like a DFTracer trace, which tc-dft-parse reads'
	printf '{"a":1}\nplain words\n' | fails 1 'stdin:2: not a JSON object: [^;]*$' tc-hierarchy
}

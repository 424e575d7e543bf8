# shellcheck shell=bash
# Faults around a run. None may leave a temporary file, a half-written output, or status 0.

prepare() {
	mkdir tmp out
	export TMPDIR=$PWD/tmp
	"$PROJECT/scripts/bench/generate-pfw" 8000 >x.pfw
	gzip -k x.pfw
	tc-dft-parse x.pfw >spans
	echo old >out/result
}

nothing_is_left() {
	find tmp out -type f | is out/result
	is old <out/result
}

# until_true COMMAND...: waits for a state that a background process is about to reach.
until_true() {
	for _ in $(seq 1200); do
		"$@" && return
		sleep 0.05
	done
	false
}

has_file_in() {
	find "/proc/$1/fd" -lname "$2/*" | grep -q .
}

test_an_unwritable_or_full_tmpdir() {
	prepare
	TMPDIR=/proc fails 1 'cannot spill to /proc: .*set TMPDIR' tc-hierarchy --memory 64K spans -o out/result
	fails 1 'because tc-hierarchy failed: cannot spill to .*File too large' \
		sh -c '(ulimit -f 100; tc-hierarchy --memory 64K spans) | tc-selftime | tc-groupby -o out/result'
	nothing_is_left
}

test_an_output_that_fills_up() {
	prepare
	fails 1 'cannot write out/result: File too large' sh -c 'ulimit -f 100; tc-hierarchy spans -o out/result'
	nothing_is_left
}

test_a_signal_during_a_spill() {
	prepare
	mkfifo feed
	for signal in INT TERM KILL; do
		env --default-signal=INT tc-hierarchy --memory 64K feed -o out/result &
		exec 3>feed
		cat spans >&3
		until_true has_file_in $! "$TMPDIR"
		kill -s $signal $!
		wait $! && status=0 || status=$?
		exec 3>&-
		kill -l "$status" | is $signal
		nothing_is_left
	done
}

test_a_killed_stage_is_noticed_without_pipefail() {
	prepare
	mkfifo pipe
	while cat spans; do :; done | tc-where 'dur > 0us' >pipe &
	exec 3<pipe
	head -n 1 <&3 >/dev/null
	kill -9 $!
	tail -n +2 <&3 | fails 1 'cut short.*was an earlier stage killed' tc-groupby -o out/result
	nothing_is_left
}

test_a_decompressor_that_is_killed_or_missing() {
	prepare
	zstd -q x.pfw
	mkdir bin
	fails 1 'x.pfw.zst: reading zstd data needs the program zstd, which is not on PATH' \
		env PATH="$PWD/bin" "$BUILD/bin/tc-dft-parse" --salvage x.pfw.zst -o out/result
	printf '#!/bin/sh\nhead -n 100 x.pfw\nkill -9 $$\n' >bin/zstd
	chmod +x bin/zstd
	PATH=$PWD/bin:$PATH fails 1 'x.pfw.zst: .* was killed' sh -c 'tc-dft-parse --salvage x.pfw.zst | tc-groupby -o out/result'
	nothing_is_left
}

test_gzip_needs_no_other_program() {
	prepare
	PATH=/nowhere "$BUILD/bin/tc-dft-parse" x.pfw.gz | cmp - spans
	wc -l <spans | is 8001
}

test_packings_nest_four_deep() {
	prepare
	iconv -t UTF-16 x.pfw | xz -0 | gzip -1 | zstd >four
	tc-dft-parse four | cmp - spans
	gzip <four | fails 1 'stdin: packed more than 4 times over' tc-dft-parse
	iconv -t UTF-16 x.pfw | gzip -1 | head -c -4 | fails 1 'the gzip data is cut' tc-dft-parse
}

test_a_missing_tc_table_is_named() {
	cp "$BUILD/bin/tc-groupby" .
	on_terminal 200 'echo {} | ./tc-groupby; echo $?' | is \
		'tc-groupby: a terminal needs tc-table, installed beside this program: No such file or directory' 1
}

test_a_cut_archive_fails_unless_salvaged() {
	prepare
	for pack in gzip zstd xz; do
		$pack <x.pfw >whole
		head -c $(($(wc -c <whole) * 3 / 4)) whole >part
		fails 1 "part: the $pack data is cut or corrupt; --salvage" sh -c 'tc-dft-parse part | tc-hierarchy | tc-groupby -o out/result'
		tc-dft-parse --salvage <(cat part) 2>err >some
		has 'kept what came out' <err
		test -s some
		head -n "$(wc -l <some)" spans | cmp - some
	done
	nothing_is_left
}

test_a_damaged_member_among_many_is_noticed() {
	prepare
	{ head -n 50 x.pfw | gzip && printf '\0\0\x08' && tail -n +51 x.pfw | gzip; } >damaged
	fails 1 'a damaged member; --salvage' tc-dft-parse damaged
	fails 1 'a damaged member' tc-dft-parse <(cat damaged)
	{ cat x.pfw.gz && echo text; } >tailed
	fails 1 'followed by other bytes' tc-dft-parse tailed
	tc-dft-parse --salvage tailed 2>err | cmp - spans
	has 'skipped 1 unreadable part' <err
}

test_padding_between_gzip_members_loses_nothing() {
	prepare
	for zeros in 1 512 300000; do
		{ head -n 50 x.pfw | gzip && head -c $zeros /dev/zero && tail -n +51 x.pfw | gzip; } >padded
		quietly tc-dft-parse padded | cmp - spans
		quietly tc-dft-parse <(cat padded) | wc -l | is 8001
	done
	head -c 512 /dev/zero >>padded
	tc-dft-parse padded 2>err | cmp - spans
	has 'only zeros follow' <err
	fails 1 'only zeros follow' tc-dft-parse --strict padded
}

test_a_stage_killed_while_it_waits_fails_the_pipeline_in_plain_sh() {
	prepare
	mkfifo feed
	# shellcheck disable=SC2016 # the inner shells expand it
	sh -c 'sh -c "echo \$\$ >pid; exec tc-hierarchy" <feed | tc-selftime | tc-groupby -o out/result' 2>err &
	{
		cat spans spans # more than a pipe holds, so the stage has started
		kill -9 "$(cat pid)"
	} >feed
	local status=0
	wait $! || status=$?
	echo $status | is 1
	has 'an earlier stage was killed' <err
	nothing_is_left
}

test_writers_may_share_a_pipe_and_a_failed_one_is_noticed() {
	{ echo '{}' | tc-where 'not has x' && echo '{}' && echo '{}' | tc-where 'not has x'; } | tc-groupby | row count | is 3
	echo bad >in
	fails 1 'killed or failed' sh -c 'tc-flametree --format folded in | tc-stack-parse'
}

test_no_tool_writes_over_a_trace() {
	prepare
	echo '7 1.000001 getpid() = 7 <0.000001>' >log
	echo 'main;f 1' >stacks
	cksum x.pfw x.pfw.gz log stacks >before
	fails 1 'x.pfw: the output would replace this trace' tc-analyse --keys cat -o x.pfw x.pfw.gz
	fails 1 'would replace this trace; it looks like a DFTracer' tc-dft-parse -o x.pfw.gz x.pfw
	fails 1 'would replace this trace' tc-table spans -o log
	fails 1 'would replace this trace' tc-groupby spans -o stacks
	cksum x.pfw x.pfw.gz log stacks | cmp - before
}

test_a_tool_replaces_its_own_output_that_looks_like_a_trace() {
	echo '{"name":"a","cat":"c","ph":"X","pid":1,"tid":1,"ts":1,"dur":1}' >x.pfw
	for value in 1 2; do
		tc-dft-parse x.pfw -o records.pfw
		tc-timeline records.pfw -o timeline.json
		echo "main;f $value" | tc-stack-parse | tc-flametree --format folded -o x.folded
	done
	is 'main;f 2' <x.folded
}

test_an_old_result_outlasts_a_stage_that_never_ran() {
	echo old >result
	echo '{"a":1}' | tc-sqlite db
	fails 1 'result is kept' sh -c 'tc-misspelt | tc-groupby -o result'
	fails 1 'result is kept' sh -c 'tc-misspelt | tc-hierarchy | tc-groupby | tc-table -o result'
	fails 1 'db is kept' sh -c 'tc-misspelt | tc-sqlite --replace db'
	is old <result
	echo '{"a":1}' | tc-where 'a > 1' | tc-where 'a > 2' -o result
	is <result
}

test_writers_that_share_a_pipe_tear_no_record() {
	prepare
	{ tc-where 'has name' spans spans & tc-where 'has name' spans spans & tc-dft-parse x.pfw && wait; } |
		dd bs=4k status=none | tc-groupby | row count | is 40005
}

test_more_than_a_pipe_holds_comes_through_whole() {
	prepare
	local files=(spans{,,,}{,,,}{,,})
	test "$(cat "${files[@]}" | wc -c)" -gt $((16 << 20))
	tc-where 'has name' "${files[@]}" | dd bs=5000 status=none | cmp - <(cat "${files[@]}")
}

test_one_killed_writer_among_several_is_noticed() {
	mkfifo feed hold
	{
		tc-where 'has a' hold &
		exec 4>hold
		echo '{"a":1}' >&4
		tc-where 'has a' feed 4>&- &
		exec 3>feed
		kill -9 $!
		exec 4>&-
		wait
	} | fails 1 'an earlier stage was killed' tc-groupby
}

test_a_full_disk_is_not_blamed_on_the_trace() {
	prepare
	fails 1 'File too large' sh -c 'ulimit -f 4; tc-analyse -q x.pfw'
	lacks 'skip|salvage' <stderr
}

test_an_edited_result_is_moved_aside() {
	"$PROJECT/scripts/bench/generate-pfw" 50 >x.pfw
	tc-analyse -q x.pfw
	for note in first second; do
		echo "$note note" >>tc-out/report.html
		tc-analyse -q x.pfw 2>&1 | has 'report.html was changed'
	done
	quietly tc-analyse -q --force x.pfw
	echo 'third note' >>tc-out/report.html
	touch -d '1 hour' tc-out/report.html
	rm -r tc-out/.tc
	tc-analyse -q x.pfw 2>/dev/null
	tail -qn 1 tc-out/*.edited-* | is 'first note' 'second note' 'third note'
}

test_an_unpacker_drops_nothing_in_silence() {
	{ echo '{"a":1}' | bzip2 && echo '{"a":2}' | bzip2 | tail -c +2; } >damaged
	BZIP2=-q fails 1 'bzip2 data is followed by other bytes' tc-groupby damaged
	{ echo '{"a":1}' | xz -0 && echo '{"a":2}' | xz -0; } >two
	XZ_OPT=--single-stream XZ_DEFAULTS=--memlimit=1 tc-where 'has a' two | row a | is 1 2
	{ printf '\x5e\x2a\x4d\x18\x02\0\0\0hi' && echo '{"a":1}' | zstd; } | tc-where 'has a' | row a | is 1
}

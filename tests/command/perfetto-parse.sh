# shellcheck shell=bash
# shellcheck source=tests/protobuf-lib.sh
. "$PROJECT/tests/protobuf-lib.sh"

LAUNCH=$FIXTURES/perfetto/launch.pftrace PROGRAM=$FIXTURES/perfetto/program.pftrace

# parse WORD...: the records of that trace. Its warnings go to the file `told`.
parse() {
	protobuf <<<"$*" >trace
	tc-perfetto-parse trace 2>told
}

# marker NANOSECONDS TID TEXT
marker() {
	echo "2{ 1:$1 2:$2 3{ 2=$3 } }"
}

test_the_fixtures_are_what_their_text_says() {
	protobuf <"${LAUNCH%.*}.txt" | cmp - "$LAUNCH"
	protobuf <"${PROGRAM%.*}.txt" | cmp - "$PROGRAM"
}

test_compact_events_get_their_task_and_the_other_tools_read_them() {
	quietly tc-perfetto-parse "$LAUNCH" >all
	tc-where 'name == "sched_waking"' all | row ts tid flags args.pid | is '1020000 0 d.h 700' '1036000 701 ... 701' '1059000 0 ..s 700'
	tc-sched all | tc-where 'tid == 700' | tc-groupby --keys process,name | row process name dur_sum |
		is 'com.example.notes '{'blocked 10000','runnable 9000','running 31000','sleeping 9000'}
	tc-sched --iowait all | row dur caller | is '10000 filemap_fault'
	tc-sched --iowait --until running all | row dur | is 12000
	tc-blockio all | row ts dur size op | is '1009000 10000 4096 read'
	tc-sqlite db all
	sqlite3 db "SELECT function_args FROM raw_ftrace_entries WHERE function = 'tracing_mark_write' LIMIT 1" | is 'B|700|bindApplication'
}

test_flags_are_the_kernels_letters_and_absent_if_not_recorded() {
	parse '1{ 1{ 2{ 1:1 20{ } } 2{ 1:2 5:0 20{ } } 2{ 1:3 5:45 20{ } } 2{ 1:4 5:144 20{ } } 2{ 1:5 5:73 20{ } }' \
		'4{ 5=a 1[6] 2[0] 3[7] 4[120] 6[0] 7[7] 8[9] 9[0] 10[120] 11[0] } } }' |
		row flags | is null ... dNh b.s d.Z null
}

test_binder_events_have_the_args_that_their_text_gives() {
	printf ' a-5 [000] 1.0: binder_%s\n' \
		'transaction: transaction=9 dest_node=8 dest_proc=7 dest_thread=0 reply=0 flags=0x11 code=0x2a' \
		'transaction_received: transaction=9' \
		'transaction_alloc_buf: transaction=9 data_size=4 offsets_size=0 extra_buffers_size=0' |
		tc-ftrace-parse | row name args >expected
	parse '1{ 1{ 2{ 1:1 50{ 1:9 2:8 3:7 4:0 5:0 6:42 7:17 } } 2{ 1:2 51{ 1:9 } }' \
		'2{ 1:4 323{ 1:4 2:9 3:0 4:0 } } } }' | row name args | diff expected -
}

test_slices_frames_and_samples() {
	tc-perfetto-parse "$LAUNCH" >all
	tc-where 'not has kind' all | row name ts dur pid tid comm |
		is 'bindApplication 1002000 28000 700 700 example.notes' 'gpu_flush 1037000 4000 700 701 RenderThread' \
			'activityStart 1031000 18000 700 700 example.notes'
	tc-where 'cat == "frame"' all | row name ts dur args.jank | is 'expected_frame 1030000 16000 null' \
		'actual_frame 1030000 22000 ["app_deadline_missed","buffer_stuffing"]' 'actual_frame 1046000 9000 null'
	tc-where 'kind == "sample"' all | row ts stack value | is '1005000 ["com.example.notes","main","[libart.so]"] 1'
	tc-perfetto-parse --only spans --fields name "$LAUNCH" | wc -l | is 6
}

test_track_events() {
	quietly tc-perfetto-parse "$PROGRAM" >all
	tc-where 'has dur' all | row kind name cat ts dur process tid track depth |
		is 'null send mpi 5015 5 solver 41 null null' 'async inner track_event 5017 4 solver null copies 1' \
			'async outer track_event 5016 6 solver null copies 0' 'null step app,mpi 5010 20 solver 41 null null'
	tc-where 'kind == "event"' all | row name ts args.value | is 'thread_time 5010 7' 'memory 5023 3072' 'mark 5024 null' 'thread_time 5030 12'
	tc-where 'name == "step"' all | row args |
		is '{"epoch":-3,"text":"say \"hi\"","ratio":0.1,"list":[true,{"at":"0xff"}],"json":{"a":[1]},"bad":"1,\"b\":2","old":{"k":[1,"x"]}}'
	has '"bytes":18446744073709551615' <all
}

test_legacy_phases_pair_by_their_ids() {
	parse '1{ 44{ 1:1 2:2 6:100 } }' '1{ 11{ 1:1 23=a 6{ 2:98 6:7 } } }' '1{ 11{ 1:1 23=a 6{ 2:98 6:8 } } }' \
		'1{ 11{ 1:1 23=a 6{ 2:101 6:7 18:9 } } }' '1{ 11{ 1:7 23=a 6{ 2:101 6:8 } } }' \
		'1{ 11{ 16:200 23=x 6{ 2:88 3:30 19:3 } } }' |
		row kind name ts dur pid tid | is 'async a 101 2 1 2' 'async a 102 8 1 2' 'null x 200 30 1 3'
	is <told
}

test_a_reset_lets_ids_be_used_again_and_a_loss_spoils_them() {
	local names='12{ 2{ 1:1 2=NAME } } 11{ 9:3 10:1 }'
	parse "1{ 10:1 13:1 42:1 8:9000 ${names/NAME/first} }" "1{ 10:2 13:1 8:3000 ${names/NAME/other} }" \
		'1{ 10:1 13:2 8:2000 11{ 9:3 10:1 } }' '1{ 10:1 13:2 42:1 8:5000 11{ 9:3 10:1 } }' \
		"1{ 10:1 13:3 8:1000 ${names/NAME/second} }" | row ts name | is '1 second' '2 first' '3 other' '9 first'
	has "a writer's packets were lost: 1$" <told
	has 'that they refer to were lost: 1$' <told
}

test_clocks() {
	# A snapshot may come after its events, and kernel events may have a clock of their own.
	parse '1{ 8:5000 58:1 11{ 9:3 23=realtime } }' '1{ 8:5000 58:2 11{ 9:3 23=unexplained } }' \
		"1{ 1{ 5:2 6:1000 7:21000 $(marker 3000 1 text) } }" '1{ 6{ 1{ 1:1 2:4000 } 1{ 1:6 2:10000 } } }' |
		row name ts | is 'realtime 11' 'tracing_mark_write 23'
	has "no time on the trace's clock: 1$" <told
	parse '1{ 8:5000 58:3 11{ 9:3 23=alone } }' | row ts | is 5
}

test_task_states_depend_on_the_kernel() {
	local release state
	while read -r release state; do
		parse "1{ 45{ 1{ 3=$release } } } 1{ 1{ 2{ 1:1 4{ 1=a 2:1 4:$state 5=b 6:2 } } } }" | row args.prev_state
	done < <(printf '%s\n' '5.4 256' '5.4 128' '4.14 4096' '4.9 1026' '4.4 2048' '3.18 1024' '4.4 130' '4.4 64') |
		is R+ I R+ I R+ R+ D x
}

test_nothing_is_paired_across_lost_events() {
	parse "1{ 1{ $(marker 1000 5 'B|5|a') } }" "1{ 1{ 3:1 $(marker 2000 5 E) $(marker 3000 5 'B|5|b') $(marker 4000 5 E) } }" \
		'1{ 34{ 1:1 2{ 3:10 } } } 1{ 34{ 1:2 2{ 3:14 8:1 } } } 1{ 35{ 1{ 3:6 } } }' |
		tc-where 'name != "tracing_mark_write"' | row name ts dur | is 'lost 2 null' 'b 3 1'
	sed 's/.*: //' told | is 1 5 6 2
}

test_events_from_before_all_cpus_were_recorded_are_left_out() {
	parse "1{ 8:2000 69{ 2:1 } } 1{ 1{ $(marker 1000 5 old) $(marker 3000 5 alone) $(marker 6000 5 kept) } }" \
		"1{ 1{ 1:1 10:4000 $(marker 5000 6 first) } }" | row body | is first kept
	has 'being recorded yet: 2$' <told
}

test_what_is_not_read_is_counted() {
	parse '1{ 7{ } } 1{ 7{ } } 1{ 900{ } } 1{ 98:1 1{ } } 1{ 1{ 2{ 1:1 143{ } } } }' | is
	sed 's/.*trace: //' told | is 'packets from other machines, which are not read: 1' \
		'kernel events that are not read: 1 of type 143' 'packets that are not read: 2 sys_stats, 1 of type 900'
}

test_a_tid_that_is_used_again_gets_its_new_process() {
	parse '1{ 8:1000 2{ 1{ 1:1 3=init } 1{ 1:7 3=old } } }' \
		"1{ 1{ $(marker 2000 7 a) 2{ 1:3000 2:1 235{ 1:7 2=child 3:65536 } } $(marker 4000 7 b) } }" |
		tc-where 'tid == 7' | row pid process comm | is '7 old old' '1 init child'
}

test_system_calls_kernel_work_and_generic_events() {
	parse '1{ 12{ 26{ 1:1 2=flush } } 1{ 2{ 1:1000 2:5 329{ 1:63 } } 2{ 1:2000 2:5 58{ 2:1 } } 2{ 1:4000 2:5 57{ } }' \
		'2{ 1:5000 2:5 330{ 1:63 2:-2 } } 2{ 1:6000 2:5 327{ 1=own 2{ 1=n 4:-1 } 2{ 1=s 3=t } } } } }' |
		tc-where 'has dur or name == "own"' | row name cat dur args |
		is 'flush kernel 2 null' 'syscall_63 syscall 4 {"ret":-2}' 'own ftrace null {"n":-1,"s":"t"}'
}

test_a_slice_without_an_end_stops_with_its_thread() {
	parse '1{ 60{ 1:1 4{ 1:1 2:1 } } } 1{ 8:1000 11{ 9:1 11:1 23=open } } 1{ 8:4000 11{ 9:3 11:1 } } 1{ 8:9000 11{ 9:3 } }' |
		tc-where 'has dur' | row name dur unfinished | is 'open 3 true'
}

# A gzip file's deflate stream, with zlib's header and checksum.
zlib() {
	local byte a=1 b=0
	for byte in $(od -An -v -tu1 "$1"); do
		((a = (a + byte) % 65521, b = (b + a) % 65521))
	done
	printf '\x78\x9c'
	gzip -n <"$1" | tail -c +11 | head -c -8
	printf %b "$(printf '\\x%02x' $((b >> 8)) $((b & 255)) $((a >> 8)) $((a & 255)))"
}

test_compressed_packets_and_files() {
	tc-perfetto-parse "$LAUNCH" >expected
	zlib "$LAUNCH" >z
	zstd -q <"$LAUNCH" >zst
	parse '1{ 50@z }' | cmp - expected
	parse '1{ 133@zst }' | cmp - expected
	zstd -q <trace >twice
	gzip <"$LAUNCH" | tc-perfetto-parse | cmp - expected
	truncate -s -9 z zst
	head -c 70M /dev/zero | zstd -q >bomb
	for case in '50@z corrupt' '133@zst corrupt' '133@twice holds.another' '133@bomb larger.than.64'; do
		protobuf <<<"1{ 45{ } } 1{ ${case% *} }" >trace
		fails 1 "trace: byte 5: .*${case#* }" tc-perfetto-parse trace
	done
}

test_damage_is_an_error_with_its_offset_unless_salvaged() {
	local size
	size=$(wc -c <"$PROGRAM")
	{ cat "$PROGRAM" && printf '\n\x20\x40'; } >short
	{ cat "$PROGRAM" && printf '\0\0\0'; } >zeros
	{ cat "$PROGRAM" && printf '\n\x02\x5a\x09' && cat "$LAUNCH"; } >malformed
	{ cat "$PROGRAM" && protobuf <<<'1{ 1{ 4{ 5=a 1[1,1] 2[0] 3[1] 4[1] 6[0] } } }'; } >columns
	{ cat "$PROGRAM" && protobuf <<<"1{ 8:1 11{ 4{ $(printf '12{ %.0s' {1..20}) $(printf '} %.0s' {1..23})"; } >deep
	for file in short zeros malformed columns deep; do
		fails 1 "$file: byte $size: .*--salvage" tc-perfetto-parse "$file"
		tc-perfetto-parse --salvage "$file" 2>told | tc-where 'process == "solver"' | wc -l | is 8
		has "byte $size: " <told
	done
	tc-perfetto-parse --salvage malformed 2>told | has bindApplication
}

test_other_formats_are_named() {
	fails 1 'tc-dft-parse reads' tc-perfetto-parse "$FIXTURES/pfw/chrome.json"
	fails 1 'tc-stack-parse reads' tc-perfetto-parse "$FIXTURES/pprof/cpu.pb"
	for parser in dft ftrace stack; do
		fails 1 'tc-perfetto-parse reads' "tc-$parser-parse" "$LAUNCH"
	done
}

test_spilling_changes_nothing_and_equal_times_keep_their_order() {
	local i packets=()
	for i in {1..300}; do
		packets+=("1{ 8:$((i * 37 % 50))000 11{ 9:3 4{ 10=i 4:$i } } }")
	done
	protobuf <<<"${packets[*]}" >part
	for i in {1..20}; do cat part; done >trace
	tc-perfetto-parse trace >all
	for i in {1..20}; do tc-perfetto-parse part | row ts args.i; done | sort -snk1,1 | cmp - <(row ts args.i <all)
	tc-perfetto-parse --memory 8K trace | cmp - all
	TMPDIR=gone fails 1 gone tc-perfetto-parse --memory 8K trace
}

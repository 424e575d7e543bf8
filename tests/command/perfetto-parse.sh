# shellcheck shell=bash
# shellcheck source=tests/protobuf-lib.sh
. "$PROJECT/tests/protobuf-lib.sh"

LAUNCH=$FIXTURES/perfetto/launch.pftrace PROGRAM=$FIXTURES/perfetto/program.pftrace

# parse WORD...: the records of that trace. Its warnings go to the file `told`.
parse() {
	protobuf <<<"$*" >trace
	tc-perfetto-parse trace 2>told
}

# salvage WORD...: the same, of a trace that is refused without --salvage.
salvage() {
	protobuf <<<"$*" >trace
	fails 1 'salvage keeps' tc-perfetto-parse trace
	tc-perfetto-parse --salvage trace 2>told
}

# marker NANOSECONDS TID TEXT
marker() {
	echo "2{ 1:$1 2:$2 3{ 2=$3 } }"
}

test_the_fixtures_are_what_their_text_says() {
	needs_no_tool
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
	has '"dest_proc":7' <expected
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
	salvage '1{ 8:5000 58:1 11{ 9:3 23=realtime } }' '1{ 8:5000 58:2 11{ 9:3 23=unexplained } }' \
		"1{ 1{ 5:2 6:1000 7:21000 $(marker 3000 1 text) } }" '1{ 6{ 1{ 1:1 2:4000 } 1{ 1:6 2:10000 } } }' |
		row name ts | is 'realtime 11' 'tracing_mark_write 23'
	has "no time on the trace's clock: 1$" <told
	parse '1{ 8:5000 58:3 11{ 9:3 23=alone } }' | row ts | is 5
	# What names no clock is on the primary one, but the recording's start is on the time since boot.
	parse '1{ 8:1000 11{ 9:3 } } 1{ 6{ 1{ 1:6 2:9000 } 1{ 1:3 2:1000 } 2:3 } } 1{ 8:2000 11{ 9:3 } } 1{ 8:11000 69{ 2:1 } }' \
		"1{ 1{ $(marker 10500 1 old) $(marker 12000 1 new) } }" | row ts | is 1 2 4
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
	sed 's/.*: //' told | is 5 1 6 2 'the tracer dropped 5 events'
}

test_events_from_before_all_cpus_were_recorded_are_left_out() {
	parse "1{ 8:2000 69{ 2:1 } } 1{ 1{ $(marker 1000 5 old) $(marker 3000 5 alone) $(marker 6000 5 kept) } }" \
		"1{ 1{ 1:1 10:4000 $(marker 5000 6 first) } }" | row body | is first kept
	has 'older than the recording: 1$' <told
	has 'the tracer dropped 1 event$' <told
}

test_what_is_not_read_is_counted_and_is_an_error_if_there_is_nothing_else() {
	parse '1{ 7{ } } 1{ 7{ } } 1{ 900{ } } 1{ 1{ 2{ 1:1 143{ } } } } 1{ 8:1 11{ 9:3 23=a } }' | row name | is a
	sed 's/.*trace: //' told | is 'kernel events that are not read: 1 of type 143' 'packets that are not read: 2 sys_stats, 1 of type 900'
	salvage '1{ 33{ } } 1{ 37{ } }' | is
	has 'only packets that are not read: 1 profile_packet' <told
}

test_one_machine_is_read() {
	parse '1{ 98:5 8:1 11{ 9:3 23=a } } 1{ 35{ } }' | row name | is a
	salvage '1{ 8:1 11{ 9:3 23=a } } 1{ 98:5 8:1 11{ 9:3 23=b } }' | row name | is a
	has 'further machines.*: 1$' <told
}

test_a_kernel_event_with_a_field_of_another_type_is_lost() {
	salvage '1{ 1{ 2{ 1:1 13{ 1=text } } 2{ 1:2 13{ 1:7 } } } }' | row args.state | is 7
}

test_self_describing_kernel_events() {
	parse '1{ 1{ 2{ 1:1000 2:7 65536{ 1:-1 2=x 70:5 } } 2{ 1:2000 65537{ } } } }' \
		'1{ 1{ 11{ 1:65536 2{ 1=own 2{ 1=n 3:1 5:3 } 2{ 1=s 3:2 5:9 } 2{ 1=u 3:70 5:4 } } } } }' |
		row name tid args body | is 'own 7 {"n":-1,"s":"x","u":5} n=-1 s=x u=5'
	has 'description was lost: 1$' <told
}

test_a_camera_drivers_markers() {
	parse '1{ 1{ 2{ 1:1000 2:7 467{ 1=cam 2:66 3:7 4=work } } 2{ 1:2000 2:7 467{ 2:67 3:7 4=n 5:9 } } 2{ 1:3000 2:7 467{ 2:69 3:7 } } } }' |
		row body dur | is 'B|7|work null' 'C|7|n|9 null' 'E|7 null' 'null 2'
}

test_process_names() {
	parse '1{ 2{ 1{ 1:5 3=nginx:~worker } 1{ 1:6 3=my~app 3=-v } 1{ 1:7 2:2 3=kworker/0:1-events } 1{ 1:8 2:2 3=jbd2/sda-8 } } }' \
		'1{ 60{ 1:1 3{ 1:5 6=own } } } 1{ 60{ 1:2 4{ 1:9 2:10 } } }' \
		'1{ 11{ 11:2 23=thread_name 6{ 2:77 } 4{ 10=name 6=io } } } 1{ 11{ 11:2 23=process_name 6{ 2:77 } 4{ 10=name 6=gpu } } }' \
		"1{ 1{ $(for tid in 5 6 7 8 10; do marker 1 $tid x; done) } }" |
		row process comm | is 'nginx: nginx:' 'my app my app' 'kworker/0:1 kworker/0:1' 'jbd2/sda-8 jbd2/sda-8' 'gpu io'
}

test_programs_in_containers_get_the_kernels_ids() {
	parse '1{ 79:500 60{ 1:1 4{ 1:1 2:3 5=a } } } 1{ 79:600 60{ 1:2 4{ 1:1 2:1 5=b } } } 1{ 8:1 11{ 9:3 11:1 } } 1{ 8:2 11{ 9:3 11:2 } }' \
		'1{ 2{ 1{ 1:500 6[40,1] } 1{ 1:600 6:1 } 2{ 1:501 3:500 4[41,3] } } }' | row pid tid comm | is '500 501 a' '600 600 b'
}

test_a_thread_id_has_64_bits() {
	parse '1{ 60{ 1:1 4{ 1:5 2:123145300000768 } } } 1{ 8:1 11{ 9:3 11:1 } }' | row tid | is 123145300000768
}

test_jank_that_nobody_can_see_is_none() {
	local mask
	for mask in 2048 8192 32768 $((8192 + 64)) $((4096 + 16384)); do
		parse "1{ 8:1 76{ 2{ 1:1 7:$mask } } } 1{ 8:2 76{ 5{ 1:1 } } }" | row args.jank args.unseen_jank
	done | is 'null ["non_animating"]' 'null ["display_not_on"]' 'null ["display_power_mode_change"]' \
		'["app_deadline_missed","display_not_on"] null' '["app_resynced_jitter","display_mode_change"] null'
}

test_a_state_lasts_until_the_next() {
	parse '1{ 60{ 1:1 2=player } } 1{ 8:1000 11{ 9:5 11:1 23=load } } 1{ 8:3000 11{ 9:5 11:1 23=play } } 1{ 8:7000 11{ 9:5 11:1 } }' \
		'1{ 8:8000 11{ 9:5 11:1 23=stop } } 1{ 8:9000 11{ 9:3 } }' | tc-where 'has dur' |
		row kind name track dur unfinished | is 'async load player 2 null' 'async play player 4 null' 'async stop player 1 true'
}

test_an_incremental_counter_adds_up_within_each_sequence() {
	parse '1{ 60{ 1:1 8{ 5:1 } } } 1{ 10:1 8:1 11{ 9:4 11:1 30:5 } } 1{ 10:2 8:2 11{ 9:4 11:1 30:100 } } 1{ 10:1 8:3 11{ 9:4 11:1 30:5 } }' \
		'1{ 10:1 13:1 8:4 11{ 9:4 11:1 44%3fe0000000000000 } } 1{ 10:1 8:5 11{ 9:4 11:1 44%3fe0000000000000 } }' |
		row args.value | is 5 100 10 0.5 1
}

test_samples_name_their_event() {
	parse '1{ 10:1 8:1 59{ 12{ 1{ 2:100 } } } 66{ } } 1{ 10:2 8:2 59{ 12{ 1{ 4:2 } } } 66{ } }' \
		'1{ 10:3 8:3 59{ 12{ 1{ 3{ 1=sched:sched_switch } } } } 66{ } } 1{ 8:4 66{ } } 1{ 8:5 66{ 17:3 } }' |
		row event | is cpu-clock page-faults sched:sched_switch null
	has 'the tracer dropped 3 events' <told
}

# edges SEQUENCE:MICROSECOND[:NAME]...: begins, and ends without a name, on track 1.
edges() {
	local edge sequence us name
	for edge; do
		IFS=: read -r sequence us name <<<"$edge"
		echo "1{ 10:$sequence 8:${us}000 11{ 11:1 9:$((${#name} ? 1 : 2)) ${name:+23=$name} } }"
	done
}

test_whole_pairs_keep_their_lengths_and_other_ends_pair_by_time() {
	lengths() { parse "1{ 60{ 1:1 4{ 1:1 2:1 } } } $(edges "$@")" | row name dur | sort | xargs; }
	lengths 1:1:a 1:5 1:3:b 1:9 | is 'a 4 b 6'
	lengths 1:1 1:2:all 1:3:a 1:6 1:4:b 1:9 1:10 | is 'a 3 all 8 b 5'
	lengths 1:1:a 2:3:b 1:5 2:9 | is 'a 4 b 6'
	# Two writers that end each other's slices, and one that writes the outer end first.
	lengths 1:1:a 1:9 2:5 2:6:b | is 'a 4 b 3'
	lengths 1:1:a 1:2:b 1:10 1:5 | is 'a 9 b 3'
}

test_writers_that_use_one_uuid_stay_apart() {
	rank() { echo "1{ 10:$1 13:1 60{ 1:9 3{ 1:$2 } } } 1{ 10:$1 60{ 1:1 5:9 2=copies } }"; }
	parse "$(rank 1 10 && edges 1:1:a 1:10 && rank 1 20 && edges 1:2:b 1:22)" | row name pid dur depth | is 'a 10 9 0' 'b 20 20 0'
	parse "$(rank 1 10 && rank 2 20 && edges 1:1:a 2:2:b && rank 1 10 && edges 1:10 2:22)" | row name pid dur depth | is 'a 10 9 0' 'b 20 20 0'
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

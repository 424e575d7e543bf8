# shellcheck shell=bash
# Event lines, their bodies, and what surrounds them. ftrace-spans.sh has what they pair into.
TRACES=$FIXTURES/ftrace

parse() {
	printf '%s\n' "$@" | quietly tc-ftrace-parse --strict --only events
}

# args BODY...: the args of events with these bodies.
args() {
	parse "${@/#/ a-1 [000] 1.000000: }" | row args
}

# zlib FILE [GZIP_OPTION]: gzip's deflate data between zlib's header and checksum.
zlib() {
	printf '\x78\x9c'
	gzip -n "${2:--6}" <"$1" | tail -c +11 | head -c -8
	printf '%b' "$(od -An -v -tu1 "$1" | awk 'BEGIN { a = 1 }
		{ for (i = 1; i <= NF; i++) { a = (a + $i) % 65521; b = (b + a) % 65521 } }
		END { printf "\\x%02x\\x%02x\\x%02x\\x%02x", b / 256, b % 256, a / 256, a % 256 }')"
}

test_an_event_has_its_header_body_and_args() {
	parse '        wal sync-156     (    150) [001] d..2.    33.865452: sched_waking: comm=a pid=15 prio=-1 target_cpu=010' |
		is '{"kind":"event","name":"sched_waking","cat":"ftrace","ts":33865452,"comm":"wal sync","pid":150,"tid":156,"cpu":1,"flags":"d..2.","body":"comm=a pid=15 prio=-1 target_cpu=010","args":{"comm":"a","pid":15,"prio":-1,"target_cpu":10}}'
}

test_every_style_of_header() {
	parse 'a-1 (-----) [002] d..2 3.5: e: x' '<...>-2 (-------) [002] d...2..1 3.000001: e: x' \
		'<unknown>-3 [1023] 3.000000001: e: x' '  <idle>-0       1dNs4. 107741us+: e: x' 'a-4 12d.h1    7us : e: x' \
		'com.exam-267   0.....  44.049688287: e:        x' $'a-5\t[000]\t....\t1.25:\te: x' |
		row comm pid tid cpu flags ts body |
		is 'a null 1 2 d..2 3500000 x' 'null null 2 2 d...2..1 3000001 x' 'null null 3 1023 null 3000000.001 x' \
			'<idle> null 0 1 dNs4. 107741 x' 'a null 4 12 d.h1 7 x' 'com.exam null 267 0 ..... 44049688.287 x' 'a null 5 0 .... 1250000 x'
	parse 'a-1 [000] 1799999999.123456789: e: x' | has '"ts":1799999999123456.789,'
}

test_any_task_name() {
	parse 'tail--128 [000] 1.0: e: x' '#hash-131 [000] 1.0: e: x' 'a-1 [002] b-126 [000] 1.0: e: x' \
		'w-9 (9) [001]-126 (  5) [000] .... 1.0: e: x' '-132 [000] 1.0: e: x' $'"q"\t\\\xc3-7 [000] 1.0: e: x' \
		'    a-1 [2] 3: x-8       [000] ..... 1.0: e: x' 'a-9 [000] 1.0: e: b-2 [001] 2.0: quoted: line' |
		jq -ac '[.comm, .tid]' | is '["tail-",128]' '["#hash",131]' '["a-1 [002] b",126]' '["w-9 (9) [001]",126]' '["",132]' \
		'["\"q\"\t\\\ufffd",7]' '["a-1 [2] 3: x",8]' '["a",9]'
}

test_headers_met_before_are_read_alike() {
	awk 'BEGIN { for (i = 0; i < 40000; i++) printf "%16s-%-7d [%03d] d..2. %d.000001: e: n=%d\n", "t\"" int(i / 2), i / 2, int(i / 2) % 7, i, i / 2 }' |
		tc-ftrace-parse | jq -s 'map(select(.tid == .args.n and .comm == "t\"\(.tid)" and .cpu == .tid % 7)) | length' | is 40000
}

test_one_buffer_gives_the_same_events_however_it_is_printed() {
	local file
	for file in tgid no-flags latency kernel report report-l-t report-raw; do
		quietly tc-ftrace-parse --strict --only events "$TRACES/$file.txt" | jq -cS '[.name, .tid, .cpu, (.args | del(.prev_state?))]' >"$file"
	done
	wc -l <tgid | is 60
	wc -l <kernel | is 129
	cmp tgid no-flags
	cmp tgid latency
	for file in report report-l-t report-raw; do cmp kernel "$file"; done
}

test_ticks_are_no_times_until_their_rate_is_given() {
	printf 'a-1 [000] ..... %s: tracing_mark_write: %s\n' 90000000000000000 'B|1|draw' 90000000000005000 'E|1' >trace
	tc-ftrace-parse trace 2>err | jq -c '[.kind, .ts]' | is '["event",null]' '["event",null]'
	grep -c 'counts ticks.*--ticks-per-second' err | is 1
	tc-ftrace-parse --only spans --ticks-per-second 2500000000 trace | row name ts dur | is 'draw 36000000000000 2'
	fails 1 'trace:1: the counter is too large' tc-ftrace-parse --ticks-per-second 1 trace
	tc-analyse --ftrace-flags '--ticks-per-second 2500000000' --where 'has dur' --keys name trace | row dur_sum | is 2
}

test_sched_switch_in_every_form() {
	local same='{"prev_comm":"k/2:1","prev_pid":7,"prev_prio":120,"prev_state":"D","next_comm":"12","next_pid":0,"next_prio":-1}'
	args 'sched_switch: prev_comm=k/2:1 prev_pid=7 prev_prio=120 prev_state=D ==> next_comm=12 next_pid=0 next_prio=-1' \
		'sched_switch:   k/2:1:7 [120] D ==> 12:0 [-1]' \
		'sched_switch: [FAILED TO PARSE] prev_comm=k/2:1 prev_pid=7 prev_prio=120 prev_state=2 next_comm=12 next_pid=0 next_prio=-1' |
		is "$same" "$same" "$same"
	args 'sched_switch: prev_comm=a prev_pid=7 prev_pid=1 prev_prio=2 prev_state=D|K ==> next_comm= ==> next_pid=8 next_pid=3 next_prio=4' |
		is '{"prev_comm":"a prev_pid=7","prev_pid":1,"prev_prio":2,"prev_state":"D|K","next_comm":" ==> next_pid=8","next_pid":3,"next_prio":4}'
	printf 'a-1 [000] 1.0: sched_switch: prev_comm=a prev_pid=1 prev_prio=1 prev_state=%s next_comm=b next_pid=2 next_prio=1\n' 0 1 16 32 128 256 1024 64 |
		tc-ftrace-parse | row args.prev_state | is R S X Z I R+ R+ 64
}

test_other_scheduler_events() {
	args 'sched_wakeup: comm=rs:main Q:Reg pid=1769 prio=120 success=1 target_cpu=001' 'sched_wakeup: a:b:15 [120] CPU:008' \
		'sched_blocked_reason: pid=14607 iowait=1 caller=wait+0x2a8/0x5f8 [ext4]' 'sched_stat_iowait: comm=a pid=138 delay=354143 [ns]' \
		'sched_waking: comm=ARRAY[63, c3, a9, 00, 41] pid=1 prio=1 target_cpu=000' |
		is '{"comm":"rs:main Q:Reg","pid":1769,"prio":120,"success":1,"target_cpu":1}' '{"comm":"a:b","pid":15,"prio":120,"target_cpu":8}' \
			'{"pid":14607,"iowait":1,"caller":"wait+0x2a8/0x5f8 [ext4]"}' '{"comm":"a","pid":138,"delay":354143}' \
			'{"comm":"cé","pid":1,"prio":1,"target_cpu":0}'
}

test_block_and_page_cache_events() {
	args 'block_rq_issue: 254,0 RA 4096 (28 00) 61600 + 8 be,0,4 [[ET_NET 0]]' 'block_rq_complete: 8,16 WS () 5 + 8 0x2,0,4 [-5]' \
		'block_rq_complete:  dev=266338305 sector=25840 nr_sector=8 error=0 rwbs=RM cmd=' \
		'mm_filemap_add_to_page_cache: dev 254:0 ino 10 pfn=0x2f796 ofs=8192 order=0' \
		'mm_filemap_delete_from_page_cache: dev 0:1 ino c page=000000008247d586 pfn=676904 ofs=0' |
		is '{"dev":"254,0","rwbs":"RA","bytes":4096,"cmd":"28 00","sector":61600,"nr_sector":8,"ioprio":"be,0,4","comm":"[ET_NET 0]"}' \
			'{"dev":"8,16","rwbs":"WS","cmd":"","sector":5,"nr_sector":8,"ioprio":"0x2,0,4","error":-5}' \
			'{"dev":"254,1","sector":25840,"nr_sector":8,"error":0,"rwbs":"RM","cmd":""}' \
			'{"dev":"254:0","ino":16,"pfn":194454,"ofs":8192,"order":0}' \
			'{"dev":"0:1","ino":12,"page":"000000008247d586","pfn":676904,"ofs":0}'
	parse 'a-1 [000] 1.0: block_rq_complete: 254,0 FF () 18446744073709551615 + 0 [0]' | has '"sector":18446744073709551615,'
}

test_pairs_in_other_bodies() {
	args 'e: expr=a=b text=two words cpu=007 mask=0000000f t=-1.5 wait=3 [ns]' 'e: work struct=00ab function=f' \
		'e: vec=9 [action=RCU]' 'e: clk state=3 state=4 comm=12' 'e: dev = (7,0), ino = 8' 'e: dev 8,13 ino 16' 'e: doing nothing' 'e:' |
		is '{"expr":"a=b","text":"two words","cpu":7,"mask":"0000000f","t":-1.5,"wait":3}' '{"work":"00ab","function":"f"}' \
			'{"vec":9,"action":"RCU"}' '{"state":3,"comm":"12"}' '{"dev":"(7,0)","ino":8}' '{"dev":"8,13","ino":16}' null null
	args "e:$(printf ' k%d=1' {1..100})" | jq length | is 64
}

test_markers() {
	tc-ftrace-parse --only events "$TRACES/markers.txt" >got
	has '"name":"queue\|depth","value":-9223372036854775808}' <got
	sed -n '2,5p;8p;12,13p' got | row args |
		is '{"phase":"C","pid":1,"name":"fps","value":59.5,"category":"gpu"}' '{"phase":"I","pid":1,"name":"tap|left"}' \
			'{"phase":"N","pid":1,"track":"input","name":"tap"}' '{"phase":"G","pid":1,"track":"net","name":"fetch","cookie":7}' \
			'{"phase":"H","pid":1,"track":"net","cookie":7}' '{"realtime_ts":1557129597951}' null
	parse 'a-1 [000] 1.0: '{'0: ','print:   tracing_mark_write: ','print: ip=tracing_mark_write buf='}'B|1|x' | row name body | uniq |
		is 'tracing_mark_write B|1|x'
}

test_the_function_tracer_and_system_calls() {
	parse 'a-1 [000] 1.0: '{'f.isra.0 <-g','f+0x0/0xb0 [ext4] <-g+0x1/0x2 [jbd2]',f,'function:    f <-- g'} \
		'a-1 [000] 1.0: '{'sys_read(fd: 4, count: 1000)','sys_read -> 0xfffffffffffffff5','sys_getpid()','sys_enter_read: fd: 0x00000010','sys_exit: NR 0 = -11'} |
		row name args | is 'f.isra.0 {"parent":"g"}' 'f {"module":"ext4","parent":"g"}' 'f null' 'f {"parent":"g"}' \
		'sys_enter_read {"fd":4,"count":4096}' 'sys_exit_read {"ret":-11}' 'sys_enter_getpid null' 'sys_enter_read {"fd":16}' 'sys_exit {"id":0,"ret":-11}'
}

test_a_stack_belongs_to_the_last_event_on_its_cpu() {
	parse 'a-1 [000] 1.0: mine: x=1' 'b-2 [001] 2.0: other: x=1' 'a-1 [000] 3.0: <stack trace>' ' => inner' ' => outer' \
		'a-1 [000] 4.0: <user stack trace>' ' =>  <0000000000460a63>' 'b-2 [001] 5.0: kernel_stack:  <stack trace >' '=> f (ffffffff81a2b3c4)' |
		tail -n 3 | row name args.event args.event_ts stack |
		is 'kernel_stack mine 1000000 ["outer","inner"]' 'user_stack mine 1000000 ["<0000000000460a63>"]' 'kernel_stack other 2000000 ["f"]'
}

test_free_text_and_names_may_hold_newlines() {
	parse 'a-1 [000] 1.0: tracing_mark_write: two' 'lines' 'a-1 [000] 2.0: e: free text' 'x=1' 'y=2' \
		'a-1 [000] 3.0: sched_waking: comm=a' 'b pid=2 prio=1 target_cpu=000' | jq -c '[.body, .args.y // .args.comm]' |
		is '["two\nlines",null]' '["free text\nx=1\ny=2",2]' '["comm=a\nb pid=2 prio=1 target_cpu=000","a\nb"]'
}

test_a_damaged_event_fails_the_run_unless_it_is_salvaged() {
	printf '%s\n' 'version = 6' 'CPU 3 is empty' 'cpus=8' '' '# note' 'a-1 [000] 1.0: e: x=1' 'prio=120 target_cpu=001' \
		'a-1 [000] 2.0: tracing_mark_write: text' '#a-1 [000] d..2.  3.' 'a-1 [000] 4.0: e: x=2' '0] 4.000001: e: lost' >trace
	printf 'a-1 [000] 5.0: sched_sw' >>trace
	fails 1 'trace:7: not a line of ftrace; --salvage' tc-ftrace-parse trace
	tc-ftrace-parse --salvage trace 2>err | row body | is x=1 text x=2
	grep -Eo 'trace:[0-9]+' err | is trace:7 trace:9 trace:11 trace:12
	printf 'a-1 [000] 1.0: e: x=1\n\0\0\0\n' | fails 1 'stdin:2: not a line' tc-ftrace-parse
}

test_text_that_is_no_event_costs_one_warning() {
	printf '%s\n' '* daemon not running; starting now at tcp:5037' 'Script started on 2024-05-01 10:00:00.123456 [TERM="xterm"]' \
		'$ adb shell atrace --buf=9 sched' 'a-1 [000] 1.0: e: x=1' 'adb: device offline' \
		'a-1 [000] 2.0: tracing_mark_write: B|1|SELECT a' '  WHERE b=1' 'a-1 [000] 3.0: tracing_mark_write: E|1' >trace
	printf '^C' >>trace
	tc-ftrace-parse trace 2>err | row name | is e tracing_mark_write tracing_mark_write 'SELECT a'
	sed 's/.*warning: //' err | is 'trace:1: left out text that is no event'
	fails 1 'trace:1: left out text' tc-ftrace-parse --strict trace
	printf 'node1\nnode2\n' | fails 1 'nothing in it can be read' tc-ftrace-parse
}

test_a_cut_file_is_an_error() {
	local ending
	for ending in '     kwor' 'a-1 [00' 'a-1 [000] 2.0:' 'a-1 [000] 2.0: sched_switch:' 'a-1 [000] 2.0: sched_waking: comm=a pid=1' \
		'a-1 [000] 2.0: sys_read(fd: 4, cou' 'a-1 [000] 2.0: tracing_mark_write: F|1|laun'; do
		printf 'a-1 [000] 1.0: e: free text\n%s' "$ending" >trace
		fails 1 'trace:2: .*cut' tc-ftrace-parse trace
		tc-ftrace-parse --salvage trace 2>/dev/null | row body | is 'free text'
	done
	sed '/sys_fsync -> /q' "$TRACES/systrace.html" | fails 1 'its HTML ends inside the trace' tc-ftrace-parse
	# A kernel with a form of its own does not make a whole line look cut.
	printf 'a-1 [000] 1.0: sched_waking: pid=1 mine=2\na-1 [000] 2.0: sched_waking: pid=1 mine=2' | quietly tc-ftrace-parse | row ts | is 1000000 2000000
}

test_losses_are_events() {
	printf '%s\n' '# entries-in-buffer/entries-written: 7/10   #P:2' 'a-1 [000] 1.0: e: x=1' '##### CPU 1 buffer started ####' \
		'a-1 [001] 2.0: e: x=1' 'CPU:1 [LOST 441 EVENTS]' 'CPU:0 [LOST EVENTS]' 'a-1 [001] 3.0: e: x=1' 'CPU:0 [12 EVENTS DROPPED]' \
		'# latency: 0 us, #5/6, CPU#1 | (M:desktop)' '# entries-in-buffer/entries-written: 7/7' |
		tc-ftrace-parse --strict 2>err | row name ts cpu args.count |
		is 'lost 1000000 null 3' 'e 1000000 0 null' 'lost 2000000 1 null' 'e 2000000 1 null' 'lost 2000000 1 441' \
			'lost 3000000 0 null' 'e 3000000 1 null' 'lost 3000000 0 12' 'lost 3000000 null 1'
	has 'across the 6 gaps' <err
	has 'the tracer dropped 457 events' <err
}

test_crlf_and_a_missing_last_newline_change_nothing() {
	local file
	for file in kernel.txt stacks.txt graph.txt systrace.html systrace-old.html; do
		tc-ftrace-parse --strict "$TRACES/$file" >plain
		test -s plain
		sed 's/$/\r/' "$TRACES/$file" | head -c -2 | tc-ftrace-parse --strict | cmp - plain
	done
}

test_systrace_html() {
	quietly tc-ftrace-parse "$TRACES/systrace.html" | row name pid |
		is 'sys_enter_fsync 7' 'sys_exit_fsync 7' 'fsync 7' 'tracing_mark_write 7' 'tracing_mark_write 7' 'a <b> & c 7'
	quietly tc-ftrace-parse "$TRACES/systrace-old.html" >old
	row ts body <old | is '50265647792 B|655|draw' '50265647892 E' '50265647792 null' '0 trace_event_clock_sync: parent_ts=0.0'
	sed 's/\\n\\$//; s/\\n";$//' "$TRACES/systrace-old.html" | quietly tc-ftrace-parse | cmp - old
	head -n 6 "$TRACES/systrace.html" | fails 1 'holds no ftrace text' tc-ftrace-parse
}

test_atrace_output_plain_and_compressed() {
	tc-ftrace-parse --only events "$TRACES/tgid.txt" >plain
	wc -l <plain | is "$(grep -vc '^#' "$TRACES/tgid.txt")"
	{ printf 'some trouble\ncapturing trace... done\nTRACE:\n' && cat "$TRACES/tgid.txt"; } >text
	gzip <"$TRACES/atrace-z.bin" >twice
	cat "$TRACES/atrace-z.bin" "$TRACES/lost.txt" >trailed
	sed 's/$/\r/' trailed >crlf
	sed 's/$/\r\r/' trailed >crcrlf
	local file
	for file in text "$TRACES/atrace-z.bin" twice trailed crlf crcrlf; do
		quietly tc-ftrace-parse --only events "$file" | cmp - plain
		quietly tc-ftrace-parse --only events < <(cat "$file") | cmp - plain
	done
}

test_every_kind_of_deflate_block() {
	echo 'a-1 [000] 1.0: e: x=1' >small
	# Long runs, then bytes that do not compress, so that gzip stores them.
	awk 'BEGIN { srand(1); for (i = 0; i < 9000; i++) printf "a-1 [000] 1.0: e: x=%0300d\n", rand() * 1e6
		for (i = 0; i < 40; i++) { printf "a-1 [000] 2.0: e: x="; for (n = 0; n < 4000; n++) printf "%c", 1 + (10 + int(rand() * 254)) % 255; print "" } }' >large
	local file level
	for file in small large; do
		tc-ftrace-parse "$file" >plain
		wc -l <plain | is "$(wc -l <"$file")"
		for level in -1 -9; do
			{ echo TRACE: && zlib "$file" "$level"; } >packed
			quietly tc-ftrace-parse packed | cmp - plain
		done
	done
}

test_a_cut_or_corrupt_zlib_stream_is_an_error() {
	head -c -1 "$TRACES/atrace-z.bin" >no-checksum
	head -c -200 "$TRACES/atrace-z.bin" >short
	{ head -c 400 "$TRACES/atrace-z.bin" && printf x && tail -c +402 "$TRACES/atrace-z.bin"; } >corrupt
	local file
	for file in no-checksum corrupt short; do
		fails 1 "$file: the zlib data is cut or corrupt" tc-ftrace-parse "$file"
		tail -n 1 stdout | row kind | is tc-error
	done
	tc-ftrace-parse --salvage --only events no-checksum 2>err | wc -l | is 60
	has 'kept what came out' <err
}

test_other_formats_are_told_apart() {
	printf '\x17\x08\x44tracing6\0\na-1 [000] 1.0: e: x=1\n' | fails 1 'run trace-cmd report' tc-ftrace-parse
	printf '\n\x04\x40\x01\x50\0\n\x82\x01%0130d' 0 | fails 1 'which tc-perfetto-parse reads' tc-ftrace-parse
	echo '{"name":"a","ph":"X","ts":1}' | fails 1 'tc-dft-parse reads' tc-ftrace-parse
	printf '\n\n\n\n\n\na-1 [000] 1.0: e: x=1\n' | quietly tc-ftrace-parse | row name | is e
	printf '# tracer: nop\n#\n' | quietly tc-ftrace-parse | is
}

test_fields_and_source() {
	printf 'a-1 [000] 1.0: e: x=1 y=2\n%.0s' 1 2 | tee one | sed 's/x=1/x=2/' >two
	tc-ftrace-parse --fields tid,args.y,source one two | uniq |
		is '{"kind":"event","tid":1,"args":{"y":2},"source":"one"}' '{"kind":"event","tid":1,"args":{"y":2},"source":"two"}'
}

test_fields_choose_among_the_args_of_every_sort_of_record() {
	local trace
	for trace in "$FIXTURES"/ftrace/{kernel,markers,syscalls,report-raw,lost}.txt; do
		tc-ftrace-parse --fields name,args.pid,args.cookie,args.ret,args.count "$trace" >chosen 2>/dev/null
		tc-ftrace-parse "$trace" 2>/dev/null | jq -c '.args |= (. // {} | with_entries(select(.key | IN("pid", "cookie", "ret", "count")))) |
			with_entries(select((.key | IN("kind", "name", "args")) and .value != {}))' | cmp - <(jq -c . chosen)
		grep -q '"args"' chosen
	done
}

test_events_show_while_the_input_is_still_open() {
	local line text
	mkfifo in out
	tc-ftrace-parse --fields body in >out &
	exec 4<out 3>in
	for text in 'B|1|paired' 'free text, which might go on'; do
		echo "a-1 [000] 1.0: tracing_mark_write: $text" >&3
		read -r -t 60 line <&4
		row body <<<"$line" | is "$text"
	done
	exec 3>&-
	wait $!
}

test_lines_that_end_in_cr_alone_are_refused() {
	tr '\n' '\r' <"$TRACES/tgid.txt" | fails 1 'lines end in CR alone' tc-ftrace-parse
}

test_trailing_blanks_stay_in_the_body_only() {
	local file
	for file in kernel.txt markers.txt syscalls.txt stacks.txt function.txt graph.txt systrace.html; do
		tc-ftrace-parse --strict "$TRACES/$file" | jq -c 'del(.body)' >plain
		test -s plain
		sed 's/$/  /' "$TRACES/$file" | tc-ftrace-parse --strict | jq -c 'del(.body)' | diff plain -
	done
}

test_the_arrow_of_a_binder_priority_is_no_part_of_a_value() {
	echo 'app-7 [000] .... 1.000000: binder_set_priority: proc=5 thread=6 old=120 => new=110 desired=110' |
		tc-ftrace-parse | jq -c .args | is '{"proc":5,"thread":6,"old":120,"new":110,"desired":110}'
}

# A text is kept when it comes a second time, so the third is not parsed.
test_a_text_means_the_same_each_time_it_comes() {
	local trace
	for trace in "$FIXTURES"/ftrace/{kernel,function,markers,report-raw,stacks}.txt; do
		tc-ftrace-parse --only events "$trace" >once 2>/dev/null
		cat "$trace" "$trace" "$trace" >thrice
		tc-ftrace-parse --only events thrice 2>/dev/null | tail -n "$(wc -l <once)" | cmp - once
		test -s once
	done
}

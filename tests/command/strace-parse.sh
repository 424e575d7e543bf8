# shellcheck shell=bash
# tc-strace-parse: the forms of a line, what is mixed in with them, and what is lost.
LOGS=$FIXTURES/strace

# parse LINE...: the records of a log, which it leaves in the file `log`.
parse() {
	printf '%s\n' "$@" >log
	tc-strace-parse log 2>messages
}

test_counts_and_times_are_those_of_strace_s_own_table() {
	quietly tc-strace-parse "$LOGS/waits.strace" | tc-where 'cat == "syscall" and not has unfinished' >calls
	sed -n '/^---/,/^---/p' "$LOGS/waits.strace" |
		awk 'NF > 4 && !/^---/ { n[$NF == "restart_syscall" ? "clock_nanosleep" : $NF] += $4 } END { for (k in n) print k, n[k] }' | sort >table
	tc-groupby --keys name calls | row name count | sort | cmp - table
	tc-groupby --stats sum calls | row count dur_sum | is '89 1790586'
	tc-where 'has error' calls | row name error | is 'access ENOENT' 'clock_nanosleep ERESTART_RESTARTBLOCK' 'clock_nanosleep ERESTART_RESTARTBLOCK'
}

test_a_whole_record() {
	parse '7 1700000000.000001 execve("/bin/sh", ["sh"], 0x1 /* 1 var */) = 0 <0.000002>' '7 1700000000.000010 fork() = 8 <0.000002>' \
		'8 1700000000.000020 pwrite64(3</a>, "x, 1", 4, 512) = 3 <0.000005>' | tail -n 1 |
		is '{"name":"pwrite64","cat":"syscall","ts":1700000000000020,"dur":5,"pid":8,"tid":8,"comm":"sh","process":"sh","file":"/a","op":"write","size":3,"args":{"fd":3,"offset":512,"ret":3,"ppid":7}}'
	tc-strace-parse --fields name,args.fd,args.nothing log | is '{"name":"execve"}' '{"name":"fork"}' '{"name":"pwrite64","args":{"fd":3}}'
	tc-strace-parse --fields tid log | uniq | is '{"tid":7}' '{"tid":8}'
}

test_every_form_of_header() {
	local who time columns
	for who in '7     ' '[pid     7] ' '7<a\76] (b> ' '[pid     7<a\76] (b>] '; do
		for time in '00:01:40.500000 ' '100.500000000 ' '00:01:40.500 (+     0.000800) '; do
			for columns in '' '[  12] [00007fcf7eb59c47] ' '[????????????????] '; do
				printf '%s\n' "$who$time${columns}brk(NULL)     = 0x10 <0.000003>" | quietly tc-strace-parse
			done
		done
	done >records
	row name tid ts dur args.ret <records | uniq -c | is '     36 brk 7 100500000 3 16'
	row comm <records | uniq | is null 'a>] (b'
}

test_every_form_of_result() {
	parse 'umask(0) = 022' 'f() = -1 (errno 530)' 'poll([], 0, 1) = 0 (Timeout)' 'f() = -1 EPERM (Operation not permitted) (INJECTED)' \
		'poll([{fd=3</a) = 5 (b>}], 1, 1) = 1 ([{fd=3</a) = 5 (b>, revents=POLLIN}])' 'f() = 18446744073709551615' \
		'pause() = ? ERESTARTNOHAND (To be restarted if no handler)' 'rt_sigreturn({mask=[]}) = -1 EINTR (Interrupted system call)' \
		'???() = ? <unavailable>' | row name args.ret error unfinished |
		is 'umask 18 null null' 'f -1 530 null' 'poll 0 null null' 'f -1 EPERM null' 'poll 1 null null' 'f -1 null null' \
			'pause null ERESTARTNOHAND null' 'rt_sigreturn -1 null null' '??? null null true'
}

test_text_that_looks_like_a_result_is_text() {
	quietly tc-strace-parse "$LOGS/odd.strace" | tc-where 'has size and file ~ "^/"' >records
	row name size dur args.offset <records | is 'write 20 20 0' 'writev 18 12 20' 'pread64 8 10 4' 'read 8 9 30'
	row file <records | uniq | is '/tmp/demo/we ird>, "n") = 5 <1.0>é'
}

test_a_log_without_times_has_none_and_gets_a_hint() {
	parse 'sync() = 0' 'exit_group(0) = ?' | row ts dur | is 'null null' 'null null'
	has 'log: its calls have no times.*-f -ttt -T -y' <messages
	parse 'sync() = 0 <0.000001>' | row ts dur | is 'null 1'
	parse '00:00:01 sync() = 0' | row ts dur | is '1000000 null'
	has 'no durations' <messages
}

test_relative_times_add_up_over_all_lines() {
	parse '7          0.000100 pause( <unfinished ...>' '8          0.000020 --- SIGINT {} ---' '7          1.000000 <... pause resumed>) = 0 <1.000000>' \
		'7          0.000300 sync() = 0 <0.000001>' | row name ts | is 'SIGINT 120' 'pause 100' 'sync 1000420'
}

test_midnight_starts_another_day() {
	parse '23:59:59.0 a() = 0 <0.1>' '00:00:01.0 b() = 0 <0.1>' '23:59:58.0 c() = 0 <4.0>' '20:00:00.0 d() = 0 <50000.0>' \
		'09:53:21.0 e() = 0 <200000.0>' '17:26:42.0 f() = 0 <0.1>' | jq '.ts / 1e6' | is 86399 86401 86398 158400 208401 408402
}

test_calls_within_one_coarse_time_follow_each_other() {
	parse '00:00:01 a() = 0 <0.000005>' '00:00:01 b() = 0 <0.000007>' '00:00:02 c() = 0 <0.000001>' | row ts | is 1000000 1000005 2000000
}

test_a_split_call_is_one_span() {
	parse '7 1.000000 pread64(3</a>,  <unfinished ...>' '8 1.000001 close(3</a> <unfinished ...>' '7 1.000009 <... pread64 resumed>"ab", 9, 70) = 2 <0.000008>' \
		'8 1.000010 <... close resumed>) = 0 <0.000004>' | row name tid ts dur file size args.offset |
		is 'pread64 7 1000000 8 /a 2 70' 'close 8 1000001 4 /a null null'
	parse '7 1.000009 <... read resumed>"ab", 9) = 2 <0.000008>' | row name ts dur size | is 'read 1000001 8 2'
	has 'log:1: a call resumes that did not begin' <messages
}

test_with_z_the_rest_of_a_call_may_have_no_beginning() {
	parse '[pid 7] 1.000000 read(3</a>,  <unfinished ...>' '"ab", 9)      = 2 <0.000008>' | row name tid ts dur file size | is 'read 7 1000000 8 /a 2'
	is <messages
}

test_a_call_that_never_returns_lasts_as_long_as_its_thread() {
	parse '7 1.000000 sync() = 0 <0.000001>' '7 1.000002 pause( <unfinished ...>' '8 1.000003 read(0,  <unfinished ...>) = ?' '9 1.000004 pause( <unfinished ...>' \
		'6 1.000005 exit(0) = ?' '7 1.000010 <... pause resumed>) = ?' '8 1.000020 +++ killed by SIGSEGV (core dumped) +++' '5 1.000030 poll([], 0, -1 <detached ...>' |
		tc-where 'has unfinished' | row tid dur | sort | is '5 0' '6 0' '7 8' '8 17' '9 26'
}

test_a_restart_is_charged_to_the_wait_that_it_resumes() {
	parse 'restart_syscall(<... resuming interrupted '{poll,read}' ...>) = 0' | row name | is poll restart_syscall
}

test_signals_and_exits_are_events() {
	parse '7 --- SIGCHLD {si_signo=SIGCHLD} ---' '7 --- stopped by SIGTSTP ---' '7 +++ exited with 3 +++' '8 +++ killed by SIGPIPE +++' |
		row kind cat name args.status args.signal |
		is 'event signal SIGCHLD null null' 'event signal stopped null SIGTSTP' 'event process exited 3 null' 'event process killed null SIGPIPE'
}

test_frames_dumps_and_messages_give_nothing() {
	parse 'strace: Process 7 attached with 2 threads' '1.000000 read(0, "a", 1) = 1 <0.000001>' ' > /lib/libc.so.6(read+0x13) [0x1019b3]' ' * 1 bytes in buffer 0' \
		' | 00000  61   a |' '1.000005 [ Process PID=7 runs in 32 bit mode. ]' 'strace: Process 7 detached' | row name pid | is 'read 7'
	is <messages
}

test_the_program_s_output_is_no_lost_event() {
	tc-strace-parse "$LOGS/mixed.strace" 2>messages | tc-where 'op == "write"' | row size | is 5 11 27 1
	wc -l <messages | is 1
	fails 1 "program's own output" tc-strace-parse --strict "$LOGS/mixed.strace"
	parse 'starting' '01:00:00.000000 brk(0) = 0 <0.000001>' '01:00:00.000000 write(2, "f(x) = 3\n\"\nopen(a"..., 30f(x) = 3' '"' 'open(a' 'b) = 30 <0.000001>' 'print(x)' '12 files' \
		'50%01:00:00.000100 sync() = 0 <0.000001>' '12 01:00:00.000200 fsync(3) = 0 <0.000001>' 'done[pid     7] 01:00:00.000300 syncfs(3) = 0 <0.000001>' |
		row name args.ret | is 'brk 0' 'write 30' 'sync 0' 'fsync 0' 'syncfs 0'
	parse 'write(2, "a\nf(x) = 3\n", 11a' ') = 11' 'main()' 'Name: close(3) = 0' | row name | is write close
}

test_a_damaged_or_cut_line_is_a_lost_event() {
	local good='7 1.000000 sync() = 0 <0.000001>' damage
	for damage in '7 1.000001 read(3, "a' '7 1.000001 read(3, "a", 99) = 1' '7 1.000001 re' '7 1.0' '77x' '"a", 1) = 1 <0.000001>' '01:00:00 sync() = 0 <0.000001>'; do
		printf '%s\n' "$good" "$damage" "$good" >log
		fails 1 'log:[23]: .*--salvage keeps the rest' tc-strace-parse log
		tc-strace-parse --salvage log 2>messages | row name | is sync sync
		has 'skipped 1 ' <messages
	done
	printf '%s\n' '1.000000 sync() = 0 <0.000001>' '1.0000#sync()#=#0 <0.000001>' | fails 1 'stdin:2: ' tc-strace-parse
	for size in $(seq $((${#good} + 2)) $((2 * ${#good}))); do
		printf '%s\n' "$good" "$good" | head -c "$size" >log
		fails 1 'log:2: ' tc-strace-parse log
	done
}

test_other_files_are_refused() {
	printf 'some notes\nabout f(x)\n' >notes
	fails 1 'notes: nothing in it can be read' tc-strace-parse notes
	fails 1 'tc-dft-parse' tc-strace-parse "$FIXTURES/pfw/dftracer-hashes.pfw"
	fails 1 'tc-ftrace-parse' tc-strace-parse "$FIXTURES/ftrace/syscalls.txt"
	tr '\n' '\r' <"$LOGS/stderr.strace" | fails 1 'CR alone' tc-strace-parse
	sed -n '/^% time/,$p' "$LOGS/waits.strace" >table
	fails 1 'only the table of strace -c' tc-strace-parse table
}

test_a_live_log_is_passed_on_at_once() {
	mkfifo feed results
	tc-strace-parse <feed >results &
	exec 3>feed 4<results
	echo '1.000000 sync() = 0 <0.000001>' >&3
	read -r -t 60 line <&4
	row name <<<"$line" | is sync
	exec 3>&-
	wait $!
}

test_memory_does_not_grow_with_the_log() {
	# A third of the children exit, a third end without a line for it, and a third are not traced.
	awk 'BEGIN { for (i = 10; i < 150000; i++) {
		printf "7 open(\"/f%d\", O_RDONLY) = 3\n7 fork() = %d\n7 close(3) = 0\n", i, i
		if (i % 3) printf "%d exit_group(0) = ?\n", i
		if (i % 3 == 1) printf "%d +++ exited with 0 +++\n", i } }' >log
	within_memory 24 tc-strace-parse --fields name log 2>messages | grep -c exit_group | is 99994
}

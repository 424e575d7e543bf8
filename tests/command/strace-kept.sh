# shellcheck shell=bash
# tc-strace-parse: logs as other programs keep them, and as other versions and options write them.
LOGS=$FIXTURES/strace

parse() {
	printf '%s\n' "$@" | tc-strace-parse 2>/dev/null
}

# timed LINE...: a log of thread 7, in which each call takes a second.
timed() {
	printf '%s\n' "$@" | awk '{ print "7 " NR ".000000 " $0 " <1.000000>" }'
}

test_any_prefix_gives_the_records_of_the_bare_log() {
	local log prefix
	for log in stderr waits; do
		tc-strace-parse "$LOGS/$log.strace" >expected
		test -s expected
		for prefix in 'Mar 14 10:15:32 box strace[700]: ' 'Mar  4 10:15:32 ' '2024-03-04T10:15:02.1234567Z ' '[10:15:32] ' 'web-1  | ' \
			'[   12.345678] sh[9]: ' '%d:' 'logs/a.txt:%d:' '%6d\t' '[1,0]<stderr>:' '\033[36mweb |\033[0m '; do
			awk -v prefix="$prefix" '{ printf prefix, NR; print }' "$LOGS/$log.strace" >kept
			quietly tc-strace-parse kept | cmp - expected
		done
	done
}

test_labels_keep_runs_apart() {
	parse ' 0: open("/a", O_RDONLY) = 3' '11: open("/b", O_RDONLY) = 3' ' 0: fsync(3strace: Process 9 attached' '11: gettid() = 8' \
		' 0: ) = 0' ' 0: gettid() = 7' '11: fsync(3) = 0' | tc-where 'op == "sync"' | row rank tid file | is '0 7 /a' '11 8 /b'
	parse 'st.5:open("/a", O_RDONLY) = 3' 'st.5:fork() = 6' 'st.5:close(3) = 0' 'st.6:fsync(3) = 0' | tail -n 1 | row tid args.ppid file | is '6 5 /a'
}

test_colours_names_and_contexts_are_left_out() {
	parse $'7 \e[33mopen\e[0m(\e[35m"/a"\e[0m, 0\e[0m) = \e[32m3\e[0m' $'7 fork( <unfinished ...>\e[0m' $'8 \e[33mfsync\e[0m(3) = 0' \
		$'7 <... fork resumed>) = \e[32m8\e[0m' | sed -n 2p | row pid file | is '8 /a'
	parse '7 getpid() = 7' '7 openat(dirfd=AT_FDCWD</w>, pathname="a, b=c", flags=O_RDONLY) = 3' '7 pread64(fd=3,  <unfinished ...>' \
		'7 <... pread64 resumed>buf="x", count=1, offset=9) = 1' | tail -n 1 | row file args.offset | is '/w/a, b=c 9'
	parse '7 [u:r:a_t:s0] 1.000000 open("/a" [u:r:b_t:s0], 0) = 3 [u:r:b_t:s0]' '7 [u:r:a_t:s0] 2.000000 fsync(3 [u:r:b_t:s0]) = 0' |
		row tid ts file | is '7 1000000 /a' '7 2000000 /a'
}

test_a_log_is_recognised_however_it_was_kept() {
	sed 's/^/Mar 04 10:15:02 box strace[700]: /' "$LOGS/waits.strace" >journal
	sed 's/(/\x1b[0m(/' "$LOGS/waits.strace" >coloured
	{ seq 2000 | sed 's/.*/step f(&) = ok/' && cat "$LOGS/waits.strace"; } >job.out
	local log
	for log in journal coloured job.out; do
		tc-analyse --keys name --where 'name == "access"' "$log" 2>/dev/null | tc-where 'has count' | row name count | is 'access 1'
	done
	echo '7 1.000000 flock(3</l>, LOCK_EX <detached ...>' >hung
	tc-analyse --keys op hung 2>/dev/null | row op | is lock
}

test_older_versions() {
	parse 'Process 7 attached - interrupt to quit' '1.000000 open("/a", O_RDONLY) = 3 <0.000001>' '2.000000 shmat(1, 0, 0) = ? <0.000003>' \
		'3.000000 --- {si_signo=SIGCHLD, si_pid=8} (Child exited) ---' '4.000000 fsync(3) = 0 <0.000001>' |
		row name tid unfinished file | is 'open 7 null /a' 'shmat 7 null null' 'SIGCHLD 7 null null' 'fsync 7 null /a'
}

test_the_table_may_have_any_columns() {
	printf '%s\n' '7 1.000000 sync() = 0 <0.000001>' 'syscall   calls' '------- -------' 'sync 1' '------- -------' 'total 1' >log
	quietly tc-strace-parse log | row name | is sync
}

test_constants_may_be_numbers() {
	parse 'open("/a", 0) = 3' 'fcntl(3, 0x406 /* F_DUPFD_CLOEXEC */, 9) = 9' 'fcntl(3, 0, 70) = 70' 'ioctl(3, 0, 0) = 5' 'fsync(9) = 0' \
		'execve("/b", [], 0) = 0' 'fsync('{5,9,70}') = 0' | tc-where 'op == "sync"' | row file | is /a null null /a
}

test_a_wait_for_a_lock_has_its_own_op() {
	parse 'flock(3, '{LOCK_EX,0x1,'LOCK_EX|LOCK_NB',LOCK_UN}') = 0' 'fcntl(3, '{F_SETLKW,F_OFD_SETLKW,F_SETLK}', {l_type=F_WRLCK}) = 0' \
		'fcntl(3, F_SETLKW, {l_type=F_UNLCK}) = 0' | row op | is lock lock metadata metadata lock lock metadata metadata
	printf '{"name":"fcntl","cat":"POSIX","ph":"X","pid":1,"tid":1,"ts":1,"dur":1,"args":{"cmd":%d}}\n' 7 6 | tc-dft-parse | row op | is lock metadata
	printf ' a-1 [000] .... 1.00000%s\n' '0: sys_flock(fd: 3, cmd: 2)' '1: sys_flock -> 0x0' | tc-ftrace-parse | tc-where 'has dur' | row op | is lock
}

test_a_fifo_is_a_pipe_from_its_open_on() {
	timed 'open("/f", O_RDONLY) = 3' 'fstat(3, {st_mode=S_IFIFO|0644, ...}) = 0' 'read(3, "x", 1) = 1' 'mknod("/g", S_IFIFO|0600) = 0' 'open("/g", O_RDWR) = 4' \
		'unlink("/g") = 0' 'read(4</g>(deleted), "x", 1) = 1' 'open("/g", O_CREAT) = 5' |
		tc-strace-parse | row file | is 'pipe:[/f]'{,,} /g 'pipe:[/g]' /g 'pipe:[/g]' /g
	timed 'open("/a", O_RDONLY) = 3' 'close(3) = 0' 'pipe([3, 4]) = 0' 'fstat(3, {st_mode=S_IFIFO|0600}) = 0' | tc-strace-parse | sed -n 1p | row file | is /a
}

test_waits_are_not_in_the_io_figure() {
	timed 'flock(3</l>, LOCK_EX) = 0' 'read(4</dev/ptmx>, "x", 1) = 1' 'mknod("/f", S_IFIFO|0600) = 0' 'open("/f", O_RDONLY) = 5' >log
	tc-analyse -d out log | has '^I/O +25.0%'
}

test_the_command_for_small_io_leaves_out_pipes() {
	awk 'BEGIN { for (i = 1; i < 1200; i++) printf "7 %d.000000 read(%s, \"x\", 1) = 1 <0.%d00000>\n", i, i % 3 ? "3</a>" : "0<pipe:[5]>", i % 3 ? 3 : 9 }' >log
	tc-analyse -q -d out log
	tc-diagnose --min-transfers 9 out 2>/dev/null | tc-where 'rule == "small-io"' | row command | bash | awk 'NR > 1 { print $1 }' | is /a
}

test_a_copy_both_reads_and_writes() {
	timed 'copy_file_range(3</a>, NULL, 4</b>, NULL, 99, 0) = 8' 'sendfile(4</b>, 5</c>, NULL, 99) = 2' 'write(4</b>, "x", 1) = 1' >log
	tc-strace-parse log | row op file args.other_file | is 'read /a /b' 'write /b /c' 'write /b null'
	tc-analyse -d out log | has '^I/O +100'
	row op size_sum <out/io.ndjson | sort | is 'read 10' 'write 11'
	row file size_sum <out/files.ndjson | sort | is '/a 8' '/b 11' '/c 2'
}

test_an_append_has_no_offset() {
	parse 'open("/a", O_RDWR|O_APPEND) = 3' 'pwrite64(3, "x", 1, 5) = 1' 'pread64(3, "x", 1, 5) = 1' 'open("/b", O_RDWR) = 4' \
		'pwritev2(4, [], 1, 5, RWF_APPEND) = 1' 'write(4, "x", 1) = 1' 'pwritev2(4, [], 1, -1, RWF_APPEND) = 1' 'write(4, "x", 1) = 1' |
		tc-where 'has size' | row args.offset | is null 5 null 0 null null
}

test_lists_of_messages_and_requests_have_their_bytes() {
	local message='{msg_hdr={msg_iov=[{iov_base="}, msg_len=9", iov_len=12}]}, msg_len=12}'
	local plain='{aio_data=0, aio_lio_opcode=IOCB_CMD_PWRITE, aio_fildes=4</a>, aio_buf="x", aio_nbytes=10, aio_offset=7}'
	local vector='{aio_lio_opcode=IOCB_CMD_PREADV, aio_fildes=5</b>, aio_buf=[{iov_base=0x1, iov_len=2}, {iov_base=0x9, iov_len=3}], aio_offset=0}'
	parse "sendmmsg(3, [$message, $message, ...], 3, 0) = "{1,2,3} | row size | is 12 24 null
	parse "io_submit(0x1, 2, [$plain, $vector]) = "{1,2} "io_submit(0x1, 2, [$vector, $vector]) = 2" |
		row op file size args.offset | is 'write /a 10 7' 'other null 15 null' 'read /b 10 null'
}

test_an_anonymous_mapping_has_no_file() {
	parse 'mmap(NULL, 1, PROT_READ, '{'MAP_PRIVATE|MAP_ANONYMOUS',0x22,MAP_PRIVATE}', 0</in>, 0) = 0x1' | row op file | is 'null null' 'null null' 'other /in'
}

test_a_thread_may_take_its_own_descriptors() {
	local call
	for call in 'unshare(CLONE_FILES)' 'close_range(3, 9, CLOSE_RANGE_UNSHARE)'; do
		parse '7 open("/a", 0) = 3' '7 clone(flags=CLONE_FILES|CLONE_THREAD) = 8' "8 $call = 0" '8 open("/b", 0) = 3' '7 fsync(3) = 0' '8 fsync(3) = 0' |
			tail -n 2 | row file | is /a /b
	done
}

test_children_in_a_pid_namespace_have_their_parents() {
	parse '70 execve("/a", [], 0) = 0' '70 unshare(CLONE_NEWPID) = 0' '70 fork() = 71' '71 fork() = 2' '72 sync() = 0' '72 vfork( <unfinished ...>' '73 sync() = 0' \
		'72 <... vfork resumed>) = 3' '73 clone(flags=CLONE_THREAD) = 4' '74 sync() = 0' |
		tc-where 'name == "sync"' | row tid pid args.ppid | is '72 72 71' '73 73 72' '74 73 72'
}

test_a_fork_leaves_each_its_own_of_many_descriptors() {
	{ seq 3 200 | sed 's|.*|7 open("/&", O_RDONLY) = &|' && printf '%s\n' '7 fork() = 8' '8 open("/new", 0) = 130' '8 close_range(63, 128, 0) = 0' \
		{7,8}' fsync('{62,63,128,129,130}') = 0'; } | tc-strace-parse 2>/dev/null | tail -n 10 | row file | is /62 /63 /128 /129 /130 /62 null null /129 /new
}

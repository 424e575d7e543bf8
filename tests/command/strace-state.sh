# shellcheck shell=bash
# tc-strace-parse: whose line it is, and which file and offset a call has.
THREAD='flags=CLONE_VM|CLONE_FS|CLONE_FILES|CLONE_THREAD'

parse() {
	printf '%s\n' "$@" | tc-strace-parse 2>/dev/null
}

# transfers LINE...: the file and the offset of each read and write.
transfers() {
	parse "$@" | tc-where 'op == "read" or op == "write"' | row file args.offset
}

test_threads_belong_to_their_process_and_children_to_their_parent() {
	parse '7 execve("/bin/a-program-with-a-long-name", [], 0) = 0' "7 clone3({$THREAD} => {parent_tid=[8]}, 88) = 8" '8 prctl(PR_SET_NAME, "w\303\251") = 0' \
		'8 vfork() = 9' '9 execve("/no/b", [], 0) = -1 ENOENT (No such file)' '9 execve("/bin/b", [], 0) = 0' \
		'9 clone(child_stack=0x1, flags=0x3d0f00) = 2 /* 10 in strace'\''s PID NS */' '10 sync() = 0' '11 sync() = 0' |
		row tid pid args.ppid comm process | uniq |
		is '7 7 null a-program-with- a-program-with-a-long-name' '8 7 null wé a-program-with-a-long-name' '9 9 7 wé a-program-with-a-long-name' \
			'9 9 7 b b' '10 9 7 b b' '11 null null null null'
}

test_a_child_may_speak_before_its_parent_s_clone_returns() {
	parse '7 open("/a", O_RDONLY) = 3' '7 fork() = 8' '8 open("/b", O_RDONLY) = 3' "7 clone($THREAD <unfinished ...>" '8 vfork( <unfinished ...>' \
		'10 fsync(3) = 0' '9 fsync(3) = 0' '7 <... clone resumed>) = 9' '8 <... vfork resumed>) = 10' '11 fsync(3) = 0' "8 clone($THREAD) = 11" |
		tc-where 'op == "sync"' | row tid pid file | is '10 10 /b' '9 7 /a' '11 8 /b'
}

test_an_id_may_be_used_again() {
	parse '7 fork() = 8' '8 open("/a", O_RDONLY) = 3' '8 exit_group(0) = ?' "7 clone($THREAD <unfinished ...>" '8 fsync(3) = 0' '7 <... clone resumed>) = 8' |
		tc-where 'tid == 8' | row name pid file | is 'open 8 /a' 'exit_group 8 null' 'fsync 7 null'
}

test_on_stderr_the_first_thread_has_its_id_from_the_start() {
	head -c -1 "$FIXTURES/strace/stderr.strace" | quietly tc-strace-parse | row pid tid args.ppid | sort -u | is '8612 8612 null' '8614 8614 8612' '8615 8615 8612'
	parse 'sync() = 0' 'set_tid_address(0x1) = 7' | row tid | is 7 7
	parse 'vfork( <unfinished ...>' '[pid 8] sync() = 0' '[pid 7] <... vfork resumed>) = 8' '[pid 7] +++ exited with 0 +++' 'syncfs(1) = 0' |
		row name tid | is 'sync 8' 'vfork 7' 'exited 7' 'syncfs 8'
}

test_on_stderr_an_id_learnt_very_late_still_names_the_first_thread() {
	{ echo 'open("/a", O_RDONLY) = 3' && seq 30000 | sed 's/.*/sched_yield() = 0/' && printf '%s\n' 'fork() = 8' '[pid 7] fsync(3) = 0'; } |
		tc-strace-parse 2>/dev/null | tail -n 1 | row tid file | is '7 /a'
}

test_an_exec_by_a_second_thread_goes_on_under_the_leader() {
	quietly tc-strace-parse "$FIXTURES/strace/odd.strace" | tail -n 4 | row name tid process |
		is 'pause 8599 odd' 'superseded 8599 odd' 'execve 8603 true' 'exited 8599 true'
	parse 'gettid() = 7' "clone($THREAD) = 8" '[pid 7] pause( <unfinished ...>' '[pid 8] execve("/b", [], 0 <pid changed to 7 ...>' \
		'+++ superseded by execve in pid 8 +++' '<... execve resumed>) = 0' 'sync() = 0' | tail -n 2 | row name tid comm | is 'execve 8 b' 'sync 7 b'
}

test_threads_that_were_running_share_descriptors_and_have_no_known_process() {
	parse '8 pause( <unfinished ...>' '7 open("/a", O_RDONLY) = 3' '9 fsync(3) = 0' | row tid pid file | is '7 null /a' '9 null /a' '8 null null'
}

test_descriptors_are_followed_through_dup_close_fork_and_exec() {
	transfers '7 open("/a", O_RDONLY|O_CLOEXEC) = 3' '7 dup2(3, 0) = 0' '7 fcntl(3, F_DUPFD_CLOEXEC, 9) = 9' '7 fcntl(3, F_DUPFD, 9) = 10' '7 dup(3) = 4' \
		'7 fcntl(4, F_SETFD, FD_CLOEXEC) = 0' '7 fork() = 8' '7 close_range(3, 4294967295, 0) = 0' '8 read(3, "", 1) = 1' '8 execve("/b", [], 0) = 0' \
		'8 read('{0,3,4,9,10}', "", 1) = 1' '7 read('{0,10}', "", 1) = 1' |
		is '/a 0' '/a 1' 'null null' 'null null' 'null null' '/a 2' '/a 3' 'null null'
}

test_a_descriptor_is_free_as_soon_as_its_close_begins() {
	transfers '7 open("/a", O_RDONLY) = 3' "7 clone($THREAD) = 8" '7 close(3 <unfinished ...>' '8 open("/b", O_RDONLY) = 3' '7 <... close resumed>) = 0' \
		'8 read(3, "", 1) = 1' | is '/b 0'
}

test_offsets() {
	transfers 'open("/a", O_RDWR) = 3' 'open("/log", O_WRONLY|O_APPEND) = 4' 'read(3, "", 9) = 5' 'pread64(3, "", 9, 70) = 5' 'read(3, "", 9) = -1 EIO (x)' \
		'preadv2(3, [], 1, -1, 0) = 5' '_llseek(3, 0, [40], SEEK_END) = 0' 'write(4, "", 1) = 1' 'sendfile(4, 3, NULL, 9) = 9' \
		'copy_file_range(3, [2], 4, NULL, 9, 0) = 9' 'splice(3, NULL, 5, NULL, 9, 0) = 1' 'write(3, "", 1) = 1' 'read(0</in>, "", 1) = 1' \
		'lseek(0</in>, 0, SEEK_CUR) = 8' 'read(0</in>, "", 1) = 1' |
		is '/a 0' '/a 70' '/a null' '/a 5' '/log null' '/log null' '/a 2' '/a 49' '/a 50' '/in null' '/in 8'
}

test_a_log_that_leaves_out_seeks_has_no_positions() {
	transfers 'open("/etc/ld.so.cache", O_RDONLY) = 3' 'open("/a", O_RDONLY) = 3' 'read(3, "", 1) = 1' | is '/a null'
}

test_a_path_is_joined_to_its_folder_even_if_the_call_fails() {
	parse 'stat("a", 0x1) = -1 ENOENT (x)' 'chdir("/x/y") = 0' 'chdir("../z") = 0' 'access("./a", F_OK) = -1 ENOENT (x)' 'open("d", O_DIRECTORY) = 3' \
		'unlinkat(3, "b", 0) = 0' 'symlinkat("t, u", 3, "l") = 0' 'newfstatat(3, "", {}, AT_EMPTY_PATH) = 0' 'openat(AT_FDCWD</w>, "c", O_RDONLY) = -1 ENOENT (x)' \
		'mkdir("\x65\n", 0) = 0' 'mmap(NULL, 1, PROT_READ, MAP_SHARED, 3, 0) = 0x1' 'mmap(NULL, 1, PROT_READ, MAP_ANONYMOUS, -1, 0) = 0x1' | jq -c '[.file, .op]' |
		is '["a","metadata"]' '["'{/x/y,/x/y/../z,/x/z/a,/x/z/d,/x/z/d/b,/x/z/d/l,/x/z/d,/w/c,'/w/e\n'}'","metadata"]' '["/x/z/d","other"]' '[null,null]'
}

test_pipes_sockets_and_terminals_are_spelt_as_y_spells_them() {
	transfers 'pipe2([3, 4], 0) = 0' 'socketpair(AF_UNIX, SOCK_STREAM, 0, [5, 6]) = 0' 'accept(9, NULL, NULL) = 7' 'eventfd2(0, 0) = 8' \
		'fstat(0, {st_mode=S_IFIFO|0600}) = 0' 'fstat(1, {st_mode=S_IFCHR|0620, st_rdev=makedev(0x88, 0x2)}) = 0' 'write('{4,6,7,8,0,1}', "", 1) = 1' 'sendto(20, "", 1) = 1' |
		is {'pipe:[#1]','socket:[#2]','socket:[#3]','anon_inode:[eventfd]','pipe:[]',/dev/pts/2,'socket:[]'}' null'
	transfers 'read(3<'{'pipe:[5]','/dev/pts/0<char 136:0>','TCPv6:[[::1]:1->[::1]:2]','UNIX-STREAM:[1->2,"s]>k"]','signalfd:[INT]'}'>, "", 1) = 1' |
		is {'pipe:[5]',/dev/pts/0,'socket:[TCPv6:[::1]:1->[::1]:2]','socket:[UNIX-STREAM:1->2,"s]>k"]','anon_inode:[signalfd]'}' null'
}

# Threads and processes that open, read and close at random, with ids that wrap around.
random_log() {
	awk -v thread="$THREAD" 'BEGIN {
		srand(1)
		tids[count = 1] = last = 32760
		print last, "23:59:59.990000 execve(\"/a\", [], 0) = 0 <0.000001>"
		for (us = 990010; us < 1010000; us += 10) {
			head = sprintf("%d %s.%06d ", tids[1 + int(rand() * count)], us < 1e6 ? "23:59:59" : "00:00:00", us % 1e6)
			fd = 3 + int(rand() * 4); choice = rand()
			if (choice < 0.02) call = "clone(" (choice < 0.013 ? thread : "flags=SIGCHLD") ") = " (tids[++count] = last = last == 32767 ? 300 : last + 1)
			else if (choice < 0.2) call = "open(\"/f" us "\", O_RDONLY) = " fd
			else if (choice < 0.3) call = "close(" fd ") = 0"
			else call = "read(" fd ", \"\", 9) = 9"
			print head call " <0.000001>" } }'
}

test_the_files_of_ff_give_what_one_log_does() {
	random_log >log
	mkdir set
	awk '{ file = "set/log." $1; sub(/^[0-9]+ /, ""); print >file }' log
	gzip set/log.300
	quietly tc-strace-parse log >expected
	tc-where 'args.offset > 0' expected | wc -l | has '^[0-9]{3}'
	(ulimit -Sn 16 && quietly tc-strace-parse --no-source set) | cmp - expected
	tc-strace-parse set | row source | uniq | is set/log.300.gz
}

test_ff_without_usable_times_still_has_its_processes() {
	printf '     0.00000%s\n' '0 execve("/a", [], 0) = 0' '1 open("/f", O_RDONLY) = 3' "1 clone($THREAD) = 5" >log.9
	echo '     0.000001 fsync(3) = 0' >log.5
	: >log.6
	tc-strace-parse log.* 2>/dev/null | tail -n 1 | row pid tid file ts | is '9 5 /f null'
}

test_logs_that_are_only_numbered_are_separate_runs() {
	printf '%s\n' 'execve("/a", [], 0) = 0' 'set_tid_address(0x1) = 70' >run.1
	echo '80 sync() = 0' >run.2
	tc-strace-parse run.* 2>/dev/null | row tid source | uniq | is '70 run.1' '80 run.2'
}

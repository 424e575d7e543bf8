# shellcheck shell=bash
# tc-critical-path on logs of strace, and the verdicts that rest on it.

# at TID MILLISECONDS 'CALL = RESULT' [MILLISECONDS]: a line of a log.
at() {
	printf '%d %d.%03d000 %s' "$1" $((100 + $2 / 1000)) $(($2 % 1000)) "$3"
	[[ ! ${4:-} ]] || printf ' <%d.%03d000>' $(($4 / 1000)) $(($4 % 1000))
	echo
}

# starts PARENT CHILD MILLISECONDS PROGRAM [FILE]: the child runs from 2 ms later.
starts() {
	at "$1" "$3" "clone(child_stack=NULL, flags=SIGCHLD) = $2" 0
	at "$2" $(($3 + 1)) "execve(\"/bin/$4\", [\"$4\", \"--key=hunter2\", \"${5:-hunter2}\"], 0x7f /* 1 var */) = 0" 0
	[[ ! ${5:-} ]] || at "$2" $(($3 + 2)) "openat(AT_FDCWD</w>, \"$5\", O_RDONLY) = 3</w/$5>" 0
}

begins() {
	at 1 0 "execve(\"/bin/$1\", [\"$1\"], 0x7f /* 1 var */) = 0" 0
}

exits() {
	at "$1" "$2" 'exit_group(0) = ?'
	at "$1" "$2" '+++ exited with 0 +++'
}

# reaps PARENT CHILD FROM UNTIL
reaps() {
	at "$1" "$3" "wait4(-1, NULL, 0, NULL) = $2" $(($4 - $3))
}

thread() {
	at 1 "$2" "clone(child_stack=0x7f, flags=CLONE_VM|CLONE_FILES|CLONE_THREAD) = $1" 0
}

connects() {
	at "$1" "$2" 'connect(3<socket:[5]>, {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("127.0.0.1")}, 16) = '"${3:-0}" 0
}

# path_by KEYS [OPTION]...: the milliseconds of the log's path by those keys, where they are 10 or more.
path_by() {
	tc-strace-parse log | quietly tc-critical-path "${@:2}" | tc-groupby --keys "$1" --stats sum |
		jq -r --arg keys "$1" 'select(.dur_sum >= 10000) | [.[($keys / ",")[]], (.dur_sum / 10000 | round) * 10] | map(tostring) | join(" ")'
}

# verdict: its rule or bound, its gain in tenths of the run, and its message.
verdict() {
	quietly tc-analyse --quiet --dir out log
	jq -r 'select(.kind == "verdict") | "\(.rule // .bound) \(.gain_share * 10 | round) \(.message) \(.advice)"' out/findings.ndjson
}

two_jobs() {
	begins make
	starts 1 2 1 cc big.c
	starts 1 3 5 lint
	exits 3 400
	reaps 1 3 10 401
	exits 2 1000
	reaps 1 2 402 1001
	exits 1 1002
}

test_the_path_goes_through_the_child_that_ends_last_and_covers_the_run() {
	two_jobs >log
	path_by command,state | is 'cc big.c computing 1000'
	tc-strace-parse log | tc-critical-path >path
	jq -s '(map(.dur) | add), ([.[:-1], .[1:]] | transpose | all(.[0].ts + .[0].dur == .[1].ts))' path | is 1002000 true
	jq -sc 'max_by(.dur).stack' path | is '["make","cc big.c"]'
	tc-flametree --format folded path | has '^make;cc big.c 999000$'
}

test_a_gain_ends_where_another_chain_is_the_longest() {
	two_jobs >log
	path_by command --shorten 'command ~ "^cc"' | is 'lint 400'
	path_by command --shorten 'command ~ "^cc"' --by 25% | is 'cc big.c 750'
	path_by command --shorten 'command == "lint"' | is 'cc big.c 1000'
	verdict | has '^program 6 cc big.c computes for .* Other work beside it'
	tc-strace-parse log | tc-critical-path --shorten 'name == "none"' 2>&1 >/dev/null | has 'no work matches'
	fails 2 'not by ts or dur' tc-critical-path --shorten 'dur > 1ms' /dev/null
	fails 2 'column 6' tc-critical-path --shorten 'name )' /dev/null
}

test_no_argument_but_an_opened_file_is_written() {
	two_jobs >log
	tc-analyse --dir out log >said
	tc-strace-parse log | cat - said out/*.* >all
	has 'cc big.c' <all
	lacks hunter2 <all
}

test_a_small_budget_gives_the_same_path() {
	awk 'BEGIN { for (i = 0; i < 30000; i++) printf "1 %.6f read(3</a>, \"x\", 1) = 1 <0.000010>\n", 100 + i / 10000 }' | tc-strace-parse >records
	tc-critical-path records >path
	wc -l <path | is 59999
	tc-critical-path --memory 64K records | cmp - path
}

test_a_long_row_of_calls_is_cut_where_it_signals() {
	local ms
	{
		begins sh
		starts 1 2 1 feeder
		for ((ms = 10; ms < 7210; ms += ms == 610 ? 6000 : 2)); do
			at 2 $ms 'read(3</w/in>, "x", 1) = 1' $((ms == 610 ? 5999 : 1))
			((ms != 6810)) || at 2 6811 'write(1<pipe:[9]>, "x", 1) = 1' 0
		done
		at 1 3 'read(0<pipe:[9]>, "x", 1) = 1' 6809
		exits 2 7210
		exits 1 7500
	} >log
	path_by command,state | sort | is 'feeder computing 410' 'feeder io 6400' 'sh computing 690'
	path_by command,state --memory 4K --shorten 'state == "io"' --by 50% | sort |
		is 'feeder computing 410' 'feeder io 3200' 'sh computing 690'
}

test_a_poll_waits_for_whoever_writes_what_is_then_read() {
	{
		begins node
		starts 1 2 1 work
		at 1 5 'epoll_wait(4, [], 1, 300) = 0' 300
		at 2 500 'write(1<pipe:[9]>, "x", 1) = 1' 0
		at 1 305 'epoll_wait(4, [{events=EPOLLIN}], 1, 300) = 1' 196
		at 1 501 'read(5<pipe:[9]>, "x", 9) = 1' 1
		exits 2 502
		exits 1 503
	} >log
	path_by command,state | is 'work computing 500'
}

test_sleeps_that_poll_for_a_child_are_not_the_cause() {
	{
		begins watch
		starts 1 2 1 work
		for time in 5 105 205 305; do at 1 $time 'nanosleep({tv_sec=0, tv_nsec=99000000}, NULL) = 0' 99; done
		exits 2 380
		exits 1 405
	} >log
	path_by command,state | is 'watch sleep 20' 'work computing 380'
}

test_what_is_killed_or_left_behind_is_not_the_cause() {
	{
		begins job
		starts 1 2 1 logger
		starts 1 3 4 ticker
		at 1 8 'nanosleep({tv_sec=1, tv_nsec=0}, NULL) = 0' 1000
		at 1 1009 'kill(2, SIGTERM) = 0' 0
		at 2 1010 '+++ killed by SIGTERM +++'
		reaps 1 2 1009 1011
		exits 1 1012
		exits 3 1212
	} >log
	path_by name | is '(processes left running) 200' 'job 10' 'nanosleep 1000'
	verdict | has '^sleep 10 job sleeps once'
}

test_a_restarted_futex_is_woken_and_a_chance_wait_is_not_followed() {
	{
		begins app
		thread 2 1
		thread 3 2
		at 2 3 'getpid() = 1' 0
		at 3 3 'nanosleep({tv_sec=1, tv_nsec=0}, NULL) = 0' 900
		at 1 4 'futex(0x10, FUTEX_WAIT_PRIVATE, 0, {tv_sec=9}) = ? ERESTART_RESTARTBLOCK (Interrupted by signal)' 300
		at 2 400 'futex(0x10, FUTEX_WAKE_PRIVATE, 1) = 1' 0
		at 1 304 'restart_syscall(<... resuming interrupted futex ...>) = 0' 97
		at 3 903 'futex(0x20, FUTEX_WAKE_PRIVATE, 1) = 1' 0
		at 1 902 'futex(0x20, FUTEX_WAIT_PRIVATE, 2, NULL) = 0' 2
		exits 1 905
	} >log
	path_by tid,state | is '1 computing 500' '2 computing 400'
}

test_jobs_in_turn_are_serial_and_jobs_side_by_side_are_not() {
	{
		begins make
		for job in 2 3 4 5 6; do
			starts 1 $job $((job * 200 - 399)) cc "f$job.c"
			exits $job $((job * 200 - 201))
			reaps 1 $job $((job * 200 - 390)) $((job * 200 - 200))
		done
		exits 1 1001
	} >log
	verdict | has '^serial 8 make runs cc 5 times, one after another, from cc f2.c to cc f6.c.* make -j'
	{
		begins make
		for job in 2 3 4; do starts 1 $job $job cc "f$job.c"; done
		for job in 2 3 4; do exits $job $((job + 500)) && reaps 1 $job $((job == 2 ? 9 : job + 500)) $((job + 501)); done
		exits 1 510
	} >log
	verdict | has '^program 10 cc computes .* in 3 runs'
}

test_many_starts_and_one_slow_job() {
	{
		begins sh
		for job in $(seq 2 41); do
			starts 1 "$job" $((job * 10 - 19)) cut
			exits "$job" $((job * 10 - 11))
			reaps 1 "$job" $((job * 10 - 18)) $((job * 10 - 10))
		done
		exits 1 401
	} >log
	verdict | has '^many-starts 9 sh starts cut 40 times'
	{
		begins make
		for job in 2 3 4; do starts 1 $job $job cc1 "f$job.c"; done
		exits 3 100 && reaps 1 3 9 101
		exits 4 102 && reaps 1 4 101 103
		exits 2 1000 && reaps 1 2 103 1001
		exits 1 1002
	} >log
	verdict | has '^slow-job 9 cc1 f2.c computes .* after the others are done'
}

test_runs_of_one_program_are_one_series_though_some_are_short() {
	local job time=1
	{
		begins sh
		for job in $(seq 2 13); do
			starts 1 "$job" $time check
			exits "$job" $((time + 40 + job % 2 * 30))
			reaps 1 "$job" $((time + 1)) $((time + 41 + job % 2 * 30))
			time=$((time + 41 + job % 2 * 30))
		done
		exits 1 $time
	} >log
	verdict | has '^serial 9 sh runs check 12 times'
}

test_a_background_process_that_holds_a_pipe_is_named() {
	{
		begins sh
		starts 1 2 1 launch
		starts 2 3 4 agent
		exits 2 8
		exits 3 1000
		at 1 3 'read(3<pipe:[7]>, "", 9) = 0' 998
		exits 1 1002
	} >log
	verdict | has '^slow-job 10 sh waits for the end of a pipe that agent'
}

# stages CPU: a pipeline in which tr takes most of perl's time over each line, with that many ticks of CPU time.
stages() {
	local time
	begins sh
	starts 1 2 1 perl
	starts 1 3 1 tr
	for time in {100..1000..100}; do
		at 2 "$time" 'write(1<pipe:[7]>, "x", 1) = 1' 0
		at 3 $((time - 20)) 'read(0<pipe:[7]>, "x", 9) = 1' 40
	done
	exits 2 1001
	exits 3 1021
	reaps 1 3 5 1022
	at 1 1022 '--- SIGCHLD {si_signo=SIGCHLD, si_code=CLD_EXITED, si_pid=2, si_uid=0, si_status=0, si_utime=99 /* 0.99 s */, si_stime=0} ---'
	at 1 1022 "--- SIGCHLD {si_signo=SIGCHLD, si_code=CLD_EXITED, si_pid=3, si_uid=0, si_status=0, si_utime=$1, si_stime=0} ---"
	exits 1 1023
}

test_a_stage_that_only_waits_for_a_cpu_does_not_limit_the_gain() {
	stages 0 >log
	verdict | has '^program 10 perl computes'
	stages 60 >log
	verdict | has '^program 2 perl computes .* Other work beside it'
}

test_a_pipeline_whose_writes_are_not_in_the_log_gets_no_gain() {
	stages 90 | sed -e '/ write(/d' -e 's/<0.040000>/<0.005000>/' >log
	reaps 1 2 1022 1022 >>log
	verdict | has '^program 0 tr computes .*record the writes to its pipes'
}

test_a_slow_write_to_a_traced_reader_that_has_room_waits_for_a_cpu() {
	{
		begins sh
		starts 1 2 1 wc
		at 2 5 'read(0<pipe:[7]>, "x", 9) = 1' 6
		at 1 10 'write(1<pipe:[7]>, "x", 1) = 1' 500
	} >log
	path_by name,state | has '^write runnable 500$'
}

test_the_time_between_failed_look_ups_is_part_of_the_search() {
	local i
	{
		begins perl
		for i in {1..1100}; do at 1 $((2 * i)) "stat(\"/inc/d$i/M.pm\", 0x7f) = -1 ENOENT (No such file or directory)" 1; done
		exits 1 2750
	} >log
	verdict | has '^look-ups 8 1,100 look-ups that find no file take 2.20 s'
}

# requests COUNT WRITES MILLISECONDS
requests() {
	local time write
	begins client
	connects 1 1
	for time in $(seq 2 $(($3 + 1)) $(($1 * ($3 + 1)))); do
		for ((write = 0; write < $2; write++)); do at 1 "$time" 'sendto(3<socket:[5]>, "hunter2", 7, 0, NULL, 0) = 7' 0; done
		at 1 "$time" 'recvfrom(3<socket:[5]>, "y", 9, 0, NULL, NULL) = 1' "$3"
	done
}

test_requests_in_turn_and_nagles_algorithm() {
	requests 20 1 40 >log
	verdict | has '^round-trips 9 client makes 20 requests to 127.0.0.1:80 one after another'
	requests 20 2 40 >log
	verdict | has "^round-trips 10 .* as it sends a message in two writes: Nagle.*Have it set TCP_NODELAY"
	sed -i "1a $(at 1 1 'setsockopt(3<socket:[5]>, SOL_TCP, TCP_NODELAY, [1], 4) = 0' 0)" log
	verdict | has '^round-trips 9 client makes 20 requests'
	requests 1 1 900 >log
	verdict | has '^program 10 client waits in recvfrom for 127.0.0.1:80, outside the trace'
}

# serves -y|-yy: process 2 takes a connection from process 1, on a port that the kernel chose.
# It sets `client` and `server` to the two sockets.
serves() {
	local host='sin_addr=inet_addr("127.0.0.1")' listener='4<socket:[4]>'
	client='3<socket:[5]>' server='5<socket:[6]>'
	[[ $1 == -y ]] || listener='4<TCP:[127.0.0.1:80]>' client='3<TCP:[127.0.0.1:9000->127.0.0.1:80]>' server='5<TCP:[127.0.0.1:80->127.0.0.1:9000]>'
	begins client
	starts 1 2 0 server
	at 2 1 "bind($listener, {sa_family=AF_INET, sin_port=htons(0), $host}, 16) = 0" 0
	[[ $1 == -yy ]] || at 2 1 "getsockname($listener, {sa_family=AF_INET, sin_port=htons(80), $host}, [16]) = 0" 0
	at 1 2 "connect($client, {sa_family=AF_INET, sin_port=htons(80), $host}, 16) = 0" 0
	at 2 2 "accept($listener, NULL, NULL) = $server" 0
}

# rounds ASKER SOCKET ANSWERER SOCKET STALL WORK [epoll]: ten messages of two writes. The second
# arrives STALL ms late, and the answer takes WORK ms more.
rounds() {
	local time
	for time in $(seq 10 $(($5 + $6 + 3)) $((9 * ($5 + $6 + 3) + 10))); do
		at "$1" "$time" "write($2, \"h\", 4) = 4" 0
		at "$1" "$time" "write($2, \"b\", 16) = 16" 0
		at "$3" "$time" "read($4, \"h\", 20) = 4" 1
		if [[ ${7:-} ]]; then
			at "$3" $((time + 1)) 'epoll_wait(7<anon_inode:[eventpoll]>, [{events=EPOLLIN}], 1, -1) = 1' "$5"
			at "$3" $((time + 1 + $5)) "read($4, \"b\", 16) = 16" 0
		else
			at "$3" $((time + 1)) "read($4, \"b\", 16) = 16" "$5"
		fi
		at "$3" $((time + 1 + $5 + $6)) "write($4, \"ok\", 2) = 2" 0
		at "$1" $((time + 1)) "read($2, \"ok\", 2) = 2" $(($5 + $6 + 1))
	done
}

test_nagles_algorithm_is_found_at_either_end_and_blamed_on_the_writer() {
	local names waits client server
	for names in -y -yy; do
		for waits in '' epoll; do
			{ serves $names && rounds 1 "$client" 2 "$server" 41 0 $waits; } >log
			verdict | has '^round-trips 9 server stalls for 40 ms in each of 10 requests that it serves at 127.0.0.1:80, .*Have the client set TCP_NODELAY'
		done
		sed -i '/^1 /d' log
		verdict | has '^round-trips 8 server stalls for 40 ms in each of 9 requests .*Have the client set'
		{ serves $names && rounds 2 "$server" 1 "$client" 41 0; } >log
		verdict | has '^round-trips 9 client stalls for 40 ms in each of 10 requests with 127.0.0.1:80, .*Have that peer set'
	done
	# As after strace -p, with neither connect nor accept.
	rounds 1 "$client" 2 "$server" 41 0 >log
	path_by state | has '^communication 410$'
}

test_a_traced_servers_own_time_is_no_stall_and_no_gain_of_one() {
	local client server
	{ serves -y && rounds 1 "$client" 2 "$server" 0 41; } >log
	verdict | has '^round-trips . client makes 10 requests to 127.0.0.1:80 .server. one after another'
	{ serves -y && rounds 1 "$client" 2 "$server" 41 25; } >log
	verdict | has '^round-trips 6 server stalls .* That takes 410 ms'
}

test_a_wait_for_a_traced_peer_is_not_called_outside_the_trace() {
	local client server
	{ serves -y && rounds 1 "$client" 2 "$server" 200 0; } >log
	verdict | has '^program 10 server waits for bytes in transit through 127.0.0.1:80, .*: 2.00 s, .* in 10 waits.*TCP_CORK'
	{
		serves -y
		at 2 700 "read($server, \"x\", 9) = 9" 0
		at 1 3 "write($client, \"x\", 99) = 99" 797
	} >log
	path_by command,state | sort | is 'client communication 100' 'server computing 700'
	# The same port, but on another host.
	{ serves -y && rounds 2 "$server" 1 "$client" 200 0; } | sed '/connect(/s/127.0.0.1/192.0.2.1/' >log
	verdict | has '^program .* for 192.0.2.1:80, outside the trace'
}

test_a_pipes_reader_that_is_woken_late_still_waited_for_the_writer() {
	{
		begins reader
		at 1 0 'pipe2([3<pipe:[9]>, 4<pipe:[9]>], 0) = 0' 0
		starts 1 2 0 writer
		at 2 800 'write(4<pipe:[9]>, "x", 1) = 1' 0
		at 1 2 'read(3<pipe:[9]>, "x", 9) = 1' 998
	} >log
	path_by command,state | sort | is 'reader runnable 200' 'writer computing 800'
	# Any close may be the one that ends a pipe, so one long before the end tells nothing.
	sed -i 's/write(4.* = 1/close(4<pipe:[9]>) = 0/; s/"x", 9) = 1/"", 9) = 0/' log
	verdict | has '^program 0 reader waits in read for a pipe: .*may be in the trace'
	sed -i /pipe2/d log
	verdict | has '^program 10 reader .* outside the trace'
}

test_a_send_waits_for_a_traced_peer_that_never_reads() {
	local client server result
	for result in 50 '-1 ECONNRESET (Connection reset by peer)' '-1 EPIPE (Broken pipe)'; do
		{ serves -y && exits 2 900 && at 1 3 "write($client, \"x\", 99) = $result" 898; } >log
		verdict | has '^program 10 server computes'
	done
	for result in 50 '-1 EAGAIN (Resource temporarily unavailable)' '?'; do
		{ serves -y && at 1 3 "write($client, \"x\", 99) = $result" 898; } >log
		verdict | has '^program 0 client waits in write for 127.0.0.1:80 to take its output: .*may be in the trace'
	done
}

test_a_server_on_all_addresses_is_reached_through_any_of_the_hosts() {
	local client server from='{sa_family=AF_INET, sin_port=htons(9000), sin_addr=inet_addr("192.0.2.1")}, [16]'
	{ serves -y && rounds 2 "$server" 1 "$client" 200 0; } | sed '/connect(/s/127.0.0.1/192.0.2.1/; s/127.0.0.1/0.0.0.0/' >log
	verdict | has '^program 0 client waits in read for 192.0.2.1:80: .*may be in the trace.* -yy'
	sed -i "/accept(/s/NULL, NULL/$from/" log
	verdict | has '^program 10 client waits for bytes in transit through 192.0.2.1:80'
}

# pool START: two jobs at a time, and a long one from then on.
pool() {
	local job start end
	begins make
	for job in 2 3 4 5 6 7; do
		start=$((150 * (job / 2) - 149))
		end=$((start + (job == 7 ? 157 : 147)))
		starts 1 $job $start unit
		at $job $((start + 2)) 'nanosleep({tv_sec=0, tv_nsec=1}, NULL) = 0' $((end - start - 2))
		exits $job $end
		((job == 7)) || reaps 1 $job $((job % 2 ? end + 2 : start + 1)) $((end + 2))
	done
	starts 1 8 "$1" env
	at 8 $(($1 + 2)) 'execve("/bin/suite", ["suite"], 0x7f /* 1 var */) = 0' 0
	at 8 $(($1 + 3)) 'nanosleep({tv_sec=0, tv_nsec=1}, NULL) = 0' 897
	exits 8 $(($1 + 900))
	reaps 1 8 $(($1 + 1)) $(($1 + 901))
	exits 1 $(($1 + 902))
}

test_a_long_job_that_starts_late_unless_it_may_need_the_others() {
	pool 451 >log
	verdict | has '^slow-job 3 make runs 2 jobs at a time, and starts the longest, suite, after 6 shorter ones'
	pool 470 >log
	verdict | has '^sleep 10 suite or another program sleeps'
}

test_a_wrapper_and_the_program_that_it_execs_are_one_job() {
	local job
	{
		begins make
		for job in 2 3 4 5 6; do
			starts 1 $job $((job * 200 - 399)) env
			at $job $((job * 200 - 397)) 'execve("/bin/cc", ["cc"], 0x7f /* 1 var */) = 0' 0
			exits $job $((job * 200 - 201))
			reaps 1 $job $((job * 200 - 390)) $((job * 200 - 200))
		done
	} >log
	verdict | has '^serial 8 make runs cc 5 times'
}

test_a_subshells_children_are_not_those_of_what_it_execs_later() {
	{
		begins sh
		at 1 1 'clone(child_stack=NULL, flags=SIGCHLD) = 2' 0
		starts 2 3 2 sleep
		at 3 4 'nanosleep({tv_sec=1, tv_nsec=0}, NULL) = 0' 1000
		exits 3 1004 && reaps 2 3 3 1005
		at 2 1006 'execve("/bin/flock", ["flock"], 0x7f /* 1 var */) = 0' 0
		exits 2 1007 && reaps 1 2 2 1008
	} >log
	verdict | has '^sleep 10 sh sleeps once'
}

test_an_interrupted_sleep_keeps_its_reason_and_an_alarm_is_a_timeout() {
	{
		begins app
		connects 1 1 '-1 ECONNREFUSED (Connection refused)'
		at 1 2 'nanosleep({tv_sec=1, tv_nsec=0}, NULL) = ? ERESTARTNOHAND (To be restarted if no handler)' 100
		at 1 102 'nanosleep({tv_sec=1, tv_nsec=0}, NULL) = 0' 900
	} >log
	verdict | has '^sleep 10 .* retries 127.0.0.1:80'
	{
		begins timeout
		at 1 1 'rt_sigsuspend([], 8) = ? ERESTARTNOHAND (To be restarted if no handler)' 900
		at 1 901 '--- SIGALRM {si_signo=SIGALRM, si_code=SI_TIMER} ---'
	} >log
	verdict | has '^timeout 10 timeout waits in rt_sigsuspend once until it times out'
}

test_sleeps_between_looks_for_a_file_are_no_search_of_a_path() {
	local time
	{
		begins app
		for time in {1..1200..100}; do
			at 1 "$time" 'access("/w/flag", F_OK) = -1 ENOENT (No such file or directory)' 1
			at 1 $((time + 1)) 'nanosleep({tv_sec=0, tv_nsec=1}, NULL) = 0' 99
		done
	} >log
	verdict | has '^sleep 10 app sleeps 12 times, and polls for /w/flag'
	jq -r 'select(.kind == "finding").rule' out/findings.ndjson | is sleep
}

test_long_computing_after_a_small_read_is_not_due_to_reading_again() {
	local time
	{
		begins app
		for time in {1..1000..50}; do
			at 1 "$time" 'openat(AT_FDCWD</w>, "c", O_RDONLY) = 3</w/c>' 0
			at 1 "$time" 'read(3</w/c>, "x", 4096) = 900' 1
			at 1 $((time + 1)) 'close(3</w/c>) = 0' 0
		done
	} >log
	verdict | has '^program 10 app computes'
}

test_quick_writes_to_a_pipe_are_not_blamed_on_the_storage() {
	{
		begins app
		awk 'BEGIN { for (i = 1; i < 50; i++) printf "1 100.%06d write(1<pipe:[9]>, \"x\", 2000000) = 2000000 <0.000900>\n", i * 901 }'
	} >log
	verdict | has '^program .* calls of write, most on pipe.*calls themselves'
}

test_a_stream_that_comes_every_40_ms_is_no_stall() {
	local time
	{
		requests 1 1 1
		for time in {10..900..41}; do at 1 "$time" 'read(3<socket:[5]>, "y", 9) = 1' 40; done
	} >log
	verdict | has '^program 10 client waits in read for 127.0.0.1:80, outside the trace'
}

test_clients_that_wait_at_once_share_the_time() {
	local client server
	{
		serves -yy
		thread 3 2
		at 2 2 'clone(child_stack=0x7f, flags=CLONE_VM|CLONE_FILES|CLONE_THREAD) = 4' 0
		{
			rounds 1 "$client" 2 "$server" 41 0
			rounds 3 "${client/9000/9001}" 4 "${server/9000/9001}" 41 0 | awk '{ $2 = sprintf("%.6f", $2 + 0.02) } 1'
		} | awk '{ printf "%.6f %s\n", $2 + substr($NF, 2), $0 }' | sort -sn | cut -d' ' -f2-
	} >log
	verdict | has '^round-trips [89] server stalls for 40 ms'
	tc-strace-parse log | tc-critical-path --all | jq 'select(.lead == "replies") | .time <= .facts.run' | is true
}

test_timeouts_retries_and_a_slow_connect_name_the_peer() {
	{
		requests 0 0 0
		at 1 2 'sendto(3<socket:[5]>, "x", 1, 0, NULL, 0) = 1' 0
		at 1 3 'poll([{fd=3<socket:[5]>, events=POLLIN}], 1, 900) = 0 (Timeout)' 900
	} >log
	verdict | has '^timeout 10 client waits in poll once until it times out, with no answer from 127.0.0.1:80'
	{
		begins client
		for time in 1 302 603; do
			connects 1 $time '-1 ECONNREFUSED (Connection refused)'
			at 1 $time 'nanosleep({tv_sec=0, tv_nsec=300000000}, NULL) = 0' 300
		done
	} >log
	verdict | has '^sleep 10 client sleeps 3 times, and retries 127.0.0.1:80'
	{
		begins client
		connects 1 1 '-1 EINPROGRESS (Operation now in progress)'
		at 1 2 'poll([{fd=3<socket:[5]>, events=POLLOUT}], 1, 200) = 0 (Timeout)' 200
		at 1 202 'poll([{fd=3<socket:[5]>, events=POLLOUT}], 1, 900) = 1 ([{fd=3, revents=POLLOUT}])' 800
	} >log
	verdict | has '^program 10 client waits in connect for 127.0.0.1:80'
}

test_a_mutex_a_file_lock_and_a_fifo() {
	{
		begins app
		thread 2 1
		for turn in $(seq 0 19); do
			at $((turn % 2 + 1)) $((turn * 50 + 52)) 'futex(0x10, FUTEX_WAKE_PRIVATE, 1) = 1' 0
			at $((2 - turn % 2)) $((turn * 50 + 3)) 'futex(0x10, FUTEX_WAIT_PRIVATE, 2, NULL) = 0' 50
		done
		exits 1 1004
	} >log
	verdict | has '^lock 5 2 threads of app contend for one lock'
	{ begins app && at 1 1 'flock(3</w/a.lock>, LOCK_EX) = 0' 900; } >log
	verdict | has '^lock 10 app waits in flock for the lock on /w/a.lock, which a process outside'
	{ begins app && at 1 1 'openat(AT_FDCWD</w>, "ready", O_RDONLY) = 3</w/ready>' 900; } >log
	verdict | has '^program 10 app blocks in openat of /w/ready.*FIFO'
}

test_the_tracers_own_cost_is_taken_out_before_ranking() {
	awk 'BEGIN {
		for (i = 0; i < 20000; i++) printf "1 %.6f %s <0.000015>\n", 100 + i * 0.00004, i % 10 ? "write(1</log>, \"x\", 1) = 1" : "getpid() = 1"
		print "1 100.800000 nanosleep({tv_sec=0, tv_nsec=200000000}, NULL) = 0 <0.200000>" }' >log
	verdict | has '^sleep 9 '
	jq -s 'map(.dur_sum) | add' out/path.ndjson | is 1000000
}

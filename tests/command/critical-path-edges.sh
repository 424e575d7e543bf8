# shellcheck shell=bash
# tc-critical-path on spans, ranks, loaders, GPUs and the scheduler.

# span PID CAT NAME START LENGTH [MEMBERS]
span() {
	printf '{"name":"%s","cat":"%s","pid":%d,"tid":%d,"ts":%d,"dur":%d%s}\n' "$3" "$2" "$1" "${TID:-$1}" "$4" "$5" "${6:+,$6}"
}

# on RANK CAT NAME START LENGTH [MEMBERS]: each rank's host has a clock that is SKEW further ahead.
on() {
	span $((10 + $1)) "$2" "$3" $(($4 + $1 * ${SKEW:-0})) "$5" "\"rank\":$1,\"host\":\"n$((${SKEW:-0} ? $1 : 0))\"${6:+,$6}"
}

length() {
	tc-critical-path "$@" | jq -s 'map(.dur) | add | round'
}

sums() {
	tc-critical-path | tc-groupby --keys "$1" | jq -r --arg keys "$1" '[.[$keys | split(",")[]], .dur_sum] | map(tostring) | join(" ")'
}

# The ranks take turns to work for 900 of a step's 1000; the others work for 600.
collectives() {
	local rank step work
	for rank in 0 1 2; do
		for step in 0 1 2 3; do
			work=$((rank == step % 3 ? 900 : 600))
			on $rank app "solve$work" $((step * 1000 + rank * step * ${DRIFT:-0})) $work
			on $rank MPI MPI_Allreduce $((step * 1000 + work + rank * step * ${DRIFT:-0})) $((1000 - work))
		done
	done
}

task() {
	printf '%s [000] %s 1.%06d: %s\n' "$2" "${FLAGS:-d..2}" "$1" "$3"
}

switch() {
	task "$1" "$2-$3" "sched_switch: prev_comm=$2 prev_pid=$3 prev_prio=120 prev_state=$4 ==> next_comm=$5 next_pid=$6 next_prio=120"
}

# wakes FLAGS
wakes() {
	{
		switch 0 swapper 0 R main 10
		switch 100 main 10 S worker 20
		FLAGS=$1 task 900 worker-20 'sched_waking: comm=main pid=10 prio=120 target_cpu=000'
		switch 950 worker 20 S main 10
		switch 1000 main 10 X swapper 0
	} | tc-ftrace-parse
}

test_spans_are_flattened_on_the_main_thread_of_the_last_process() {
	{
		span 1 POSIX read 20 30 '"op":"read","file":"/a"'
		span 1 app main 10 90
		TID=2 span 1 app helper 0 110
		span 3 app other 0 50
		echo '{"kind":"async","track":"t","name":"load","ts":100,"dur":50}'
	} | tc-critical-path | jq -r '"\(.ts) \(.dur) \(.state) \(.stack | join(";"))"' |
		is '0 10 computing (in no traced call)' '10 10 computing main' '20 30 io main;read' '50 50 computing main' \
			'100 10 computing (in no traced call)' '110 40 unknown (in no traced call)'
}

test_aggregates_give_the_length_only_if_nothing_else_does() {
	echo '{"kind":"aggregate","name":"stat","ts":0,"dur":50,"count":9}' >in
	sums state <in | is 'unknown 50'
	span 1 app main 30 100 >>in
	length in | is 100
}

test_a_main_thread_without_calls_gives_way_to_the_busiest() {
	{ span 1 dftracer start 0 0 && TID=2 span 1 app little 0 10 && TID=3 span 1 app much 0 100; } | sums name | is 'much 100'
}

test_a_collective_waits_for_the_rank_that_waited_least() {
	for skew in 0 70 -5000000; do
		SKEW=$skew collectives | sums name,rank | grep solve | is 'solve900 0 1800' 'solve900 1 900' 'solve900 2 900'
		SKEW=$skew collectives | length | is 4000
	done
	SKEW=9 DRIFT=200 collectives | sums name | lacks solve600
}

test_a_late_rank_gains_only_up_to_the_next() {
	SKEW=70 collectives | length --shorten 'name == "solve900"' | is 2800
}

test_steps_that_end_together_are_barriers() {
	for rank in 0 1; do
		for step in 0 1 2 3; do
			on $rank app "step#$step" $((step * 1000)) 1000
			on $rank app solve $((step * 1000)) $((rank ? 300 : 990))
		done
	done >in
	sums name,rank <in | grep solve | is 'solve 0 3960'
	length --shorten 'name == "solve" && rank == 0' in | is 1240
}

test_a_receive_waits_for_its_send() {
	{
		on 0 MPI MPI_Recv 0 810 '"args":{"source":1}' && on 0 app use 810 190
		on 1 app make 0 800 && on 1 MPI MPI_Send 800 5 '"args":{"dest":0}'
		on 2 app idle 0 805 && on 2 MPI MPI_Send 805 5 '"args":{"dest":3}'
	} | sums name,state | is 'MPI_Recv communication 10' 'make computing 800' 'use computing 190'
}

test_a_fetch_waits_for_the_worker_of_its_own_process() {
	{
		span 1 dataloader fetch.iter 0 810 && span 1 app train 810 190
		span 2 data item 10 790 '"args":{"ppid":1}'
		span 3 dataloader fetch.iter 0 900 && span 4 data item 10 795 '"args":{"ppid":3}'
	} >in
	sums name,pid <in | grep item | is 'item 2 790'
	length --shorten 'name == "item"' in | is 210
}

test_the_path_keeps_to_the_last_gpu() {
	printf '{"kind":"async","cat":"gpu-state","rank":%d,"name":"%s","ts":%d,"dur":%d%s}\n' \
		0 compute 0 500 '' 0 communication 500 500 '' \
		1 compute 0 200 '' 1 idle 200 700 ',"cause":"host","because":"slow"' 1 communication 900 100 '' >in
	sums rank,state,name <in | is '1 communication communication 100' '1 computing slow 700' '1 gpu compute 200'
	length --shorten 'name == "slow"' in | is 600
}

test_gpu_activities_without_states_are_pointed_to_tc_gpu() {
	{ span 1 op mm 0 10 && TID=7 span 1 kernel k 5 20 '"stream":7' && TID=7 span 1 kernel k 25 5 '"stream":7'; } >in
	sums state <in 2>said | is 'computing 10' 'unknown 20'
	grep -c tc-gpu said | is 1
}

test_a_sleep_waits_for_its_waker_but_not_for_an_interrupt() {
	wakes d..2 | sums tid,state | is '10 computing 150' '10 runnable 50' '20 computing 800'
	wakes d.h2 | sums tid,state | is '10 computing 150' '10 runnable 50' '10 sleep 800'
	wakes d..2 | length --shorten 'tid == 20' --by 50% | is 600
}

test_a_running_task_is_at_its_span() {
	{ wakes d..2 | jq -c 'del(.source)' && span 10 app all 1000000 1000 && span 20 app serve 1000100 800; } |
		sums name,state | grep computing | is 'all computing 150' 'serve computing 800'
}

# Calls of every role, which overlap as they please. HOSTS is how many clocks there are.
random_job() {
	awk -v seed="$1" -v hosts="$2" 'BEGIN {
		srand(seed)
		n = split("app:work app:work MPI:MPI_Send MPI:MPI_Recv MPI:MPI_Bcast MPI:MPI_Waitall dataloader:fetch.iter", calls, " ")
		form = "{\"cat\":\"%s\",\"name\":\"%s\",\"host\":\"n%d\",\"rank\":%d,\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d}\n"
		for (r = 0; r < 4; r++) for (t = 0; t < 30000; t += 1000) {
			for (i = 0; i < 5; i++) {
				split(calls[1 + int(rand() * n)], c, ":")
				printf form, c[1], c[2], r % hosts, r, r, r, t + rand() * 500, rand() * 300
			}
			printf form, "MPI", "MPI_Barrier", r % hosts, r, r, r, t + 800 + rand() * 100, rand() * 100
			printf form, "data", "item", r % hosts, r, r, r + 9, t + rand() * 500, rand() * 400
		}
	}'
}

test_pieces_never_overlap_and_add_up_whatever_the_memory() {
	local gaps='[.[:-1], .[1:]] | transpose | map(select((.[0].ts + .[0].dur - .[1].ts | fabs) > 1e-6)) | length'
	for seed in 1 2 3 4; do
		random_job $seed $((seed % 2 + 1)) >in
		tc-critical-path in >path
		tc-critical-path --memory 1K in | cmp - path
		jq -s "($gaps), (map(.rank) | unique | length)" path | is 0 4
		tc-critical-path --shorten 'name == "work"' in | jq -s "$gaps" | is 0
		(($(length --shorten 'name == "work"' in) < $(length in)))
		((seed % 2)) || length in | is "$(jq -s '(map(.ts + .dur) | max) - (map(.ts) | min)' in)"
	done
}

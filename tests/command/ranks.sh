# shellcheck shell=bash
# The critical path of parallel jobs and training loops, and the rules that read it.
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

# rank N WORD...: that rank's trace, in the folder `t`. The words are those of `nested`.
rank() {
	mkdir -p t
	RANK=$1 nested $(($1 + 10)) "${@:2}" >"t/$1.pfw"
}

# verdict FIELD...: those fields of the verdict on `t`, and its gain in whole percent of the run.
verdict() {
	quietly tc-analyse --quiet --dir out t
	jq -c 'select(.kind == "verdict") | .percent = ((.gain_share // 0) * 100 | round)' out/findings.ndjson >verdict
	jq -c 'select(.kind == "finding")' out/findings.ndjson | head -n 1 | cat verdict - | jq -cs '.[1] + .[0]' | row "$@" percent
}

# in_turn RANK COUNT WAIT: steps in which the rank is the late one of three in every third.
in_turn() {
	local late='step@ solve:4000 end' early="step@ solve:1000 ${3}3000 end" steps
	[[ $3 == + ]] || late='solve:4000 MPI/MPI_Barrier:1' early="solve:1000 ${3}3001"
	steps=("$early" "$early" "$early")
	steps[$1]=$late
	rank "$1" "$(again "$2" "${steps[@]}")"
}

test_ranks_that_are_late_in_turn_with_and_without_traced_waits() {
	for wait in MPI/MPI_Barrier: +; do
		for r in 0 1 2; do in_turn $r 4 $wait; done
		verdict rule rank because | is 'straggler null solve 50'
		has 'different rank' <verdict
	done
}

test_many_phases_share_rows_and_keep_their_imbalance() {
	for r in 0 1 2; do in_turn $r 1000 MPI/MPI_Barrier:; done
	verdict rule | is 'straggler 50'
	(($(grep -c '"kind":"phase"' out/evidence.ndjson) < 400))
	for r in 0 1 2; do tc-dft-parse t/$r.pfw | tc-evidence >$r; done
	tc-dft-parse --no-source t | tc-evidence | cmp - <(tc-evidence --merge 2 0 1)
}

test_the_path_is_the_latest_rank_s() {
	for r in 0 1 2; do in_turn $r 4 MPI/MPI_Barrier:; done
	verdict >/dev/null
	tc-where 'name == "solve"' out/path.ndjson | row rank dur_sum | sort | is '0 16000' '1 16000' '2 16000'
}

test_ranks_in_smaller_groups_are_still_peers() {
	for r in 0 1; do rank $r "$(again 5 ocean:3000 MPI/MPI_Allreduce:1 MPI/MPI_Barrier:1)"; done
	for r in 2 3; do rank $r "$(again 5 air:1000 MPI/MPI_Barrier:2002)"; done
	verdict rule processes because | is 'straggler 2 ocean 33'
}

test_ranks_with_only_a_start_and_an_end_wait_for_the_one_that_writes() {
	rank 0 start:0 +20000 POSIX/write:80000 end:0
	for r in 1 2 3; do rank $r start:0 +100100 end:0; done
	verdict rule rank because | is 'straggler 0 write 60'
}

test_a_slow_thread_of_a_pool() {
	mkdir t
	for tid in 1 2 3 4; do
		nested 9 "$(again 4 "render:$((tid == 3 ? 9000 : 3000))" "+$((tid == 3 ? 0 : 6000))")" | sed "s/\"tid\":9/&$tid/"
	done >t/pool.pfw
	verdict rule because | is 'straggler render 50'
	has 'thread 93' <verdict
}

test_turns_by_a_token_and_by_barriers() {
	for r in 0 1 2 3; do
		rank $r solve:40000 "MPI/MPI_Recv:$((r * 10000))" dump:10000 "MPI/MPI_Barrier:$((30001 - r * 10000))"
	done
	verdict rule because | is 'serial dump 37'
	for r in 0 1 2 3; do
		rank $r solve:40000 MPI/MPI_Barrier:1 "$(again $r MPI/MPI_Barrier:10001)" dump:10000 MPI/MPI_Barrier:1 "$(again $((3 - r)) MPI/MPI_Barrier:10001)"
	done
	verdict rule because | is 'serial dump 37'
}

test_a_checkpoint_gains_what_computing_can_hide() {
	rank 0 "$(again 4 solve:30000 save_checkpoint@ POSIX/write:20000 end)"
	verdict rule name | is 'checkpoint save_checkpoint 30'
	rank 0 "$(again 4 solve:10000 save_checkpoint@ POSIX/write:40000 end)"
	verdict rule | is 'checkpoint 20'
	rank 0 "$(again 4 solve:30000 activation_checkpoint:20000)"
	verdict bound | is 'ranks 0'
}

test_a_loader_in_the_main_process_and_in_one_worker() {
	rank 0 "$(again 10 data/item@ decode:30000 end forward:10000)"
	verdict rule workers because | is 'data-loader 0 decode 68'
	rank 0 "$(again 10 dataloader/fetch.iter:20000 forward:10000)"
	nested 11 "$(again 10 data/item@ decode:29990 end)" | sed 's/"args":{/&"ppid":10,/' >t/worker.pfw
	verdict rule workers because | is 'data-loader 1 decode 60'
	has 'num_workers=3' <verdict
}

test_many_small_collectives_are_a_finding_and_a_few_long_ones_the_bound() {
	for r in 0 1; do rank $r "$(again 1000 dot:50 MPI/MPI_Allreduce:50)"; done
	verdict rule name | is 'small-messages MPI_Allreduce 45'
	for r in 0 1; do rank $r "$(again 10 fft:1000 MPI/MPI_Alltoall:5000)"; done
	verdict message | has 'bound by communication.*10 calls of MPI_Alltoall.* 0$'
}

test_a_job_that_is_hardly_traced_is_told_what_to_record() {
	for r in 0 1; do rank $r POSIX/read:1000 +198000 POSIX/write:1000; done
	verdict message advice | has '99.0% of the run, outside the traced calls.*perf record.* 0$'
}

test_a_function_on_the_path_keeps_the_count_of_its_short_calls() {
	{
		echo '{"name":"read","op":"read","file":"a","size":1048576,"pid":1,"tid":1,"ts":0,"dur":900000}'
		echo '{"name":"read","op":"read","file":"a","size":8,"pid":1,"tid":1,"ts":900000,"dur":1}'
	} | tc-evidence | jq 'select(.kind == "thread-parts").example | map(select(.name == "read").count) | add' | is 2
}

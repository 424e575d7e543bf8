# shellcheck shell=bash
# What tc-analyse, tc-diagnose and tc-report make of traces with GPUs.
# shellcheck source=tests/gpu-lib.sh
source "$PROJECT/tests/gpu-lib.sh"

# analyse NAME [SETTING]...: the job NAME, its results in NAME.out, and its summary in NAME.said.
analyse() {
	rm -rf "$1" "$1.out"
	gpu_job "$@"
	quietly tc-analyse -d "$1.out" "$1" >"$1.said"
}

# diagnose [OPTION]...: leaves job.out's findings in `found`, and checks that each command shows a table.
diagnose() {
	local command
	tc-diagnose --notes "$@" job.out >answers
	jq -c 'select(.kind == "finding")' answers >found
	while read -r command; do
		quietly bash -o pipefail -c "$command" </dev/null >shown
		has 'dur_sum' <shown
	done < <(row command <found)
}

# verdicts FIELD...: each finding's rule, those fields, and its share in whole percent.
verdicts() {
	jq -c '.share |= (. * 100 | round)' found | row rule "$@" share | sed 's/ null//g'
}

judge() {
	analyse job "$@"
	diagnose
}

why_unchecked() {
	jq -r --arg rule "$1" 'select(.kind == "unchecked" and .applies and .rule == $rule).message' answers
}

test_healthy_runs_have_no_findings() {
	local settings
	for settings in '' ranks=2 ranks=8 'ranks=4 marks=0' operators=0 load=15000 lose_launch=3 'lose_kernel=2 kernel=3000'; do
		# shellcheck disable=SC2086 # several words
		judge $settings
		is <found
		has '^No findings' <job.said
		has '^Operators by GPU time' <job.said
	done
}

test_the_advice_fits_the_loader() {
	judge load=30000 workers=0
	verdicts cause because | is 'gpu-idle data-loader enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__ 49'
	row cost <found | is "$(tc-dft-parse job | tc-gpu --states | jq -s 'map(select(.cause == "data-loader").dur) | add')"
	row advice <found | has 'has no workers'
	has '^data-loader +enumerate' <shown
	judge load=30000
	row advice <found | has 'Raise num_workers'
}

test_a_stall_is_one_finding_with_its_own_advice() {
	judge item=1 kernel=200
	verdicts cause stall | is 'gpu-idle host item 23'
	row advice <found | has '^Take \.item\(\)'
	judge pageable=1 copy=5000
	verdicts cause stall | is 'gpu-idle host pageable-copy 19'
	row advice <found | has 'pin_memory=True'
	judge malloc=5000
	verdicts cause stall | is 'gpu-idle sync allocator 23'
	row advice <found | has 'empty_cache'
	judge malloc=5000 python=3000
	verdicts stall | has '^gpu-idle allocator'
	wc -l <found | is 1
}

test_short_kernels_and_untraced_host_work_get_different_advice() {
	judge kernel=3 layers=100
	verdicts cause because | is 'gpu-idle host cudaLaunchKernel 91'
	row advice <found | has 'torch.compile, CUDA graphs'
	judge python=30000
	verdicts cause | is 'gpu-idle host 49'
	row advice <found | has 'record_function'
}

test_exposed_communication() {
	judge ranks=2 all_reduce=8000
	verdicts because | is 'gpu-communication all_reduce 42'
	row advice <found | has bucket_cap_mb
	judge ranks=2 all_reduce=8000 collective=allgather
	row advice <found | has FSDP
}

test_the_wait_for_a_straggler_is_not_also_communication() {
	judge ranks=4 slow_rank=2
	verdicts rank cause | is 'straggler 2 compute 25'
	sed -n 2p shown | has '^ *2 '
	judge ranks=2 slow_rank=0
	verdicts rank | is 'straggler 0 16'
	judge ranks=4 slow_rank=2 all_reduce=8000
	row rule <found | is gpu-communication straggler
	tc-dft-parse job | tc-gpu --states | jq -s 'map(select(.name == "communication").dur) | add' >exposed
	jq -s --slurpfile exposed exposed 'map(.cost) | add <= $exposed[0]' found | is true
}

test_a_slow_group_is_one_finding() {
	judge ranks=8 slow_rank=4 slow_ranks=4
	verdicts processes | is 'straggler 4 16'
	row message <found | has 'for rank 4, rank 5, rank 6 and rank 7, which come last'
}

test_a_straggler_takes_in_its_own_cause() {
	judge ranks=4 slow_rank=1 slow_load=30000
	verdicts rank cause | is 'straggler 1 data-loader 37'
	judge ranks=4 pause_step=3 pause=200000 pause_rank=0
	verdicts rank because | is 'straggler 0 save_checkpoint 48'
}

test_ranks_that_take_turns_are_no_stragglers() {
	judge ranks=4 take_turns=1 steps=8
	verdicts | is 'gpu-communication 22'
	row advice <found | has 'take turns'
}

test_a_profiler_that_starts_late_is_no_straggler() {
	judge ranks=4 late_rank=1 late=100000
	is <found
	why_unchecked straggler | has 'whose profiler started last'
	judge ranks=4 late_rank=1 late=100000 slow_rank=2
	row rule rank <found | is 'straggler 2'
	rm job/rank[123].json
	gpu_job other ranks=4 late_rank=1 late=100000
	tc-analyse -q -d job.out other/rank0.json
	diagnose
	is <found
	why_unchecked gpu-communication | has 'only the first collective is long'
}

test_nobody_is_named_among_a_few_ranks_or_in_a_pipeline() {
	judge ranks=2 world_size=128 slow_rank=1
	row rule <found | is gpu-communication
	row message <found | has 'a rank that is not in the traces'
	why_unchecked straggler | is 'the traces have only 2 of the 128 ranks'
	has '^Ranks +2 of 128' <job.said
	judge ranks=7 world_size=8 slow_rank=1
	row rule rank <found | is 'straggler 1'
	judge ranks=4 slow_rank=1 collective=send
	row rule <found | is gpu-communication
	why_unchecked straggler | has pipeline
}

test_a_step_in_which_a_rank_lacks_a_collective_is_not_matched() {
	gpu_job job ranks=4 slow_rank=2
	sed -i '0,/"name":"ncclDevKernel/{//d}' job/rank0.json
	tc-analyse -q -d job.out job
	diagnose --rules straggler
	row message <found | has 'rank 2, which comes last to 10 of 10 collectives'
}

test_steps_are_timed_on_the_gpu() {
	judge pause_step=3 pause=200000
	verdicts index because | is 'slow-step 3 save_checkpoint 64'
	sed -n 2p shown | has '^ *3 +save_checkpoint'
	judge steps=12 slow_from=7
	verdicts index last_index cause | is 'slow-step 7 12 compute 33'
	judge pause_step=1 pause=200000
	row rule advice <found | has '^slow-step A slow start'
	judge marks=0
	why_unchecked slow-step | is 'the traces mark no steps'
}

# compare 'SETTINGS OF THE BASELINE' 'SETTINGS OF THE JOB'
compare() {
	# shellcheck disable=SC2086 # several words
	analyse old $1 && analyse job seed=5 $2
	diagnose --baseline old.out
}

test_the_baseline_names_the_operator_and_not_the_calls_that_wait_for_it() {
	compare item=1 'item=1 slow_operator=aten::addmm'
	verdicts name cause | is 'regression aten::addmm slower calls 21'
	grep -c sgemm_128x64_tn shown | is 2
	compare 'marks=0 operators=0' 'marks=0 operators=0 slow_operator=aten::addmm'
	verdicts name | is 'regression sgemm_128x64_tn 23'
}

test_the_baseline_is_compared_step_for_step() {
	compare '' 'steps=12 ranks=2'
	is <found
	compare operators=0 ''
	is <found
	compare kernel=60 kernel=20
	row rule <found | is gpu-idle
	compare '' load=30000
	verdicts cause | is 'regression data-loader 94'
	compare '' kernel=1150
	verdicts cause | is 'regression compute 15'
}

test_the_summary_gives_the_states_and_the_operators() {
	analyse job ranks=2 slow_operator=aten::addmm
	has '^GPUs +9[0-9.]+% computing' <job.said
	has '^Steps +6 lasting 21\.[0-9] ms each' <job.said
	grep -Ec '^  (all|rank [01]) .*%' job.said | is 3
	grep -A1 '^Operators' job.said | has '%  aten::addmm$'
	lacks '^(Traced time|Waiting|Functions)|cudaLaunchKernel' <job.said
	row cat <job.out/layers.ndjson | lacks gpu-state
	row cat <job.out/functions.ndjson | lacks gpu-state
}

test_the_summary_says_what_cannot_be_known() {
	analyse job lose_kernel=3
	has '^Unexplained +3[0-9.]+% is idle with work queued' <job.said
	analyse job lose_launch=2 kernel=3 layers=100
	has '^Unknown +[45][0-9.]+% is idle where launches' <job.said
	analyse job marks=0 operators=0
	has '^Steps +none' <job.said
	has '^100.*% of the work has no operator' <job.said
	sed -i '/"stream":/d' job/rank0.json
	tc-analyse -d job.out job | has '^GPU +unknown'
}

test_long_gaps_before_queued_work_are_said_and_are_no_finding() {
	cat >t.json <<-'END'
		{"traceEvents":[{"ph":"X","cat":"cuda_runtime","name":"cudaGraphLaunch","pid":9,"tid":9,"ts":0,"dur":5,"args":{"correlation":1}},
		{"ph":"X","cat":"kernel","name":"<b>","pid":0,"tid":7,"ts":10,"dur":10,"args":{"device":0,"stream":7,"correlation":1}},
		{"ph":"X","cat":"kernel","name":"b","pid":0,"tid":7,"ts":10000,"dur":10,"args":{"device":0,"stream":7,"correlation":1}}]}
	END
	quietly tc-analyse -d out t.json >said
	has '^Unexplained +99.7%' <said
	has '^No findings' <said
	has '&lt;b&gt;' <out/report.html
}

test_a_device_that_is_hardly_used_is_not_idle() {
	gpu_job job
	awk '/"cat":"gpu_memcpy"/ && ++n == 6 { sub(/"pid":0/, "\"pid\":1"); sub(/"device":0/, "\"device\":1") } 1' job/rank0.json >t.json
	tc-dft-parse t.json | tc-gpu -q --states | row device | uniq | sort | is 0 1
	tc-analyse -d out t.json | has '^No findings'
}

test_a_filter_that_cuts_the_states_gives_no_verdict() {
	gpu_job job ranks=2 load=30000
	tc-analyse -q -d job.out --where 'name != "compute"' job
	diagnose
	is <found
	why_unchecked gpu-idle | has 'left out'
	tc-analyse -q -d job.out --where 'rank == 1' job
	diagnose
	row rule cause <found | has '^gpu-idle data-loader'
}

test_the_commands_keep_the_flags_of_tc_gpu() {
	gpu_job job
	tc-analyse -q -d job.out --gpu-flags '--communication wgrad' job
	diagnose
	verdicts because | is 'gpu-communication wgrad_engine 23'
	has '^wgrad_engine' <shown
}

test_the_commands_keep_the_flags_of_the_parser() {
	gpu_job job load=30000
	tc-analyse -q -d job.out --dft-flags '--dur-unit us' job
	diagnose
	row command <found | has '^tc-dft-parse --dur-unit us job'
}

test_many_steps_share_rows() {
	judge ranks=3 slow_rank=2 steps=600 layers=4 buckets=4
	row message <found | has 'rank 2, which comes last to 2,400 of 2,400 collectives'
	jq -s 'map(select(.kind | test("^gpu-|collective"))) | length < 2500' job.out/evidence.ndjson | is true
	has '<title>steps 152 to 155' <job.out/report.html
}

test_many_ranks_give_the_extremes_and_a_chart() {
	analyse job ranks=40 slow_rank=37 steps=3 layers=2
	has '^  rank 37 ' <job.said
	grep -c '^  rank ' job.said | has '^[2-6]$'
	grep -c '<rect .*<title>rank ' job.out/report.html | is 40
	grep -o '<h2 id="gpu[^<]*' job.out/report.html | cut -d'>' -f2 | is 'GPU states over time' 'GPU time by step' 'GPU time by rank' 'GPU operators'
	jq -s 'map(select(.kind == "collective")) | length' job.out/evidence.ndjson | is 6
	tc-analyse -q -j 1 -d alone job
	cmp alone/evidence.ndjson job.out/evidence.ndjson
}

test_collectives_are_matched_within_their_groups() {
	gpu_job job ranks=2 world_size=4
	gpu_job other ranks=2 world_size=4 slow_rank=1 seed=3
	sed -i 's/"Group size":4/"Group size":2/g' {job,other}/*
	for rank in 0 1; do
		sed "s/\"rank\":$rank/\"rank\":$((rank + 2))/; s/Name\":\"0\"/Name\":\"1\"/" "other/rank$rank.json" >"job/rank$((rank + 2)).json"
	done
	tc-analyse -q -d job.out job
	diagnose --rules straggler
	row rank processes <found | is '3 1'
}

# served RANK DEVICE START WORK [FIRST_SEQ]: six collectives and no steps, on a job of $size ranks.
served() {
	jq -nc --argjson a "[$1,$2,$3,$4,${5:-null},${size:-4}]" '$a as [$rank, $device, $start, $work, $seq, $size] |
		{distributedInfo: {rank: $rank, world_size: $size}, traceEvents: [range(6) as $i | ($start + $i * 10000) as $t |
		(if $seq then {"Collective name": "allreduce", "Process Group Name": "0", Seq: ($seq + $i)} else {} end) as $numbered |
		(["gemm", 0, $work, {}], ["ncclDevKernel_AllReduce", $work, 9990 - $work, $numbered]) as [$name, $at, $dur, $args] |
		{cat: "cuda_runtime", name: "cudaLaunchKernel", pid: (700 + $device), tid: 1, ts: ($t + $at / 1000), dur: 1, args: {}},
		{cat: "kernel", name: $name, pid: $device, tid: 7, ts: ($t + 10 + $at), dur: $dur, args: ($args + {device: $device, stream: 7})} |
		.ph = "X" | .args.correlation = $t + $at]}'
}

# merged SUFFIX FILE...: as SGLang merges traces, with SUFFIX in each label.
merged() {
	jq -sc --arg suffix "$1" '{distributedInfo: .[0].distributedInfo, traceEvents:
		[.[] | .distributedInfo.rank as $rank | .traceEvents[] | .pid = "[TP0\($rank)\($suffix)] \(.pid)"]}' "${@:2}"
}

# straggler_in TRACES FIELD...
straggler_in() {
	rm -rf job.out
	tc-analyse -q -d job.out "$1" 2>warned
	diagnose --rules straggler
	row "${@:2}" <found
}

test_collectives_are_matched_by_their_sequence_numbers() {
	mkdir job
	for rank in 0 1 3; do served $rank $rank 10000 4000 1 >job/$rank.json; done
	served 2 2 30000 9000 3 >job/2.json
	straggler_in job rank cost | is '2 45000'
	row message <found | has 'last to 3 of 3 collectives'
}

test_ranks_keep_their_straggler_in_several_traces_or_a_merged_one() {
	mkdir job
	for rank in 0 1 2 3; do
		served $rank $rank 10000 $((rank == 2 ? 9000 : 4000)) >job/$rank-extend.json
		served $rank $rank 900000 $((rank == 2 ? 3000 : 1000)) >job/$rank-decode.json
	done
	straggler_in job rank cost | is '2 126000'
	merged '' job/*-extend.json >one.json
	straggler_in one.json rank cost | is '2 90000'
	merged '' job/* >both.json
	mv both.json job
	straggler_in job rank cost | is '2 126000'
	rm job/both.json job/*-decode.json
	merged -PP00 job/* >staged.json
	mv staged.json job
	straggler_in job rank cost | is '2 90000'
}

test_replicas_with_the_same_ranks_are_judged_apart() {
	mkdir job
	work=(2000 2000 4000 9000)
	for gpu in 0 1 2 3; do size=2 served $((gpu % 2)) $gpu 10000 "${work[gpu]}" >job/$gpu.json; done
	straggler_in job rank device cost | is '1 3 30000'
	row message <found | has 'rank 1, GPU 3, which spends the least time in 6 collectives'
}

test_one_send_makes_no_pipeline() {
	mkdir job
	for rank in 0 1 2 3; do
		served $rank $rank 10000 $((rank == 2 ? 9000 : 4000)) |
			jq -c '.traceEvents += [.traceEvents[-2:][] | .ts += 10000 | .args.correlation += 10000 |
				.name |= sub("AllReduce"; "SendRecv")]' >job/$rank.json
	done
	straggler_in job rank | is 2
}

test_devices_without_ranks_go_by_their_process() {
	gpu_job job ranks=3 slow_rank=1
	sed -i 's/"distributedInfo":{[^}]*},//' job/*
	tc-analyse -d job.out job | has '^  GPU 1 of process 1001 '
	diagnose
	row rule pid device <found | is 'straggler 1001 1'
}

test_the_steps_of_two_runs_are_not_held_against_each_other() {
	gpu_job job
	gpu_job other kernel=1600 steps=3
	sed 's/ProfilerStep#/&10/' other/rank0.json >job/other.json
	tc-analyse -q -d job.out job
	diagnose
	is <found
	tc-diagnose --format text job.out | has 'what was checked:.*slow-step'
}

test_a_trace_of_the_host_alone_says_that_the_gpu_is_unknown() {
	echo '{"traceEvents":[{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":1,"dur":9}]}' >host.json
	tc-analyse -d out host.json | has 'Not checked: gpu-idle .PyTorch recorded no GPU work'
}

test_memory_that_an_operator_clears_is_not_one_of_its_kernels() {
	jq -n '{traceEvents: [{cat: "cpu_op", name: "aten::mm", ts: 0, dur: 50, pid: 1, tid: 1},
		([1, "gpu_memset", "Memset (Device)"], [2, "kernel", "gemm"] | . as [$n, $cat, $name] |
			{cat: "cuda_runtime", name: "cudaLaunchKernel", ts: (10 * $n), dur: 5, pid: 1, tid: 1, args: {correlation: $n}},
			{$cat, $name, ts: (100 * $n), dur: 20, pid: 0, tid: 7, args: {correlation: $n, stream: 7, device: 0}}) | .ph = "X"]}' >job.json
	tc-analyse --quiet --dir out job.json
	jq -c 'select(.kind == "gpu-operator")' out/evidence.ndjson | row name count time | is 'aten::mm 1 40'
}

# shellcheck shell=bash
# shellcheck source=tests/gpu-lib.sh
source "$PROJECT/tests/gpu-lib.sh"

# trace <LINES: a trace of the host process 100. A line is one of these, and JSON arguments may follow:
#   op|note|python NAME TID START END      call NAME TID START END CORRELATION
#   kernel|copy|set NAME DEVICE START END CORRELATION
# A ~ in a name is a space.
trace() {
	jq -Rn '{op: "cpu_op", note: "user_annotation", python: "python_function", call: "cuda_runtime",
		kernel: "kernel", copy: "gpu_memcpy", set: "gpu_memset"} as $cats |
	{schemaVersion: 1, traceEvents: [inputs | capture("^\\s*(?<words>[^{]*[^{ ]) *(?<args>.*)") |
		(.words / " ") as [$kind, $name] | ((.words / " ")[2:] | map(tonumber)) as [$where, $start, $stop, $id] |
		{ph: "X", cat: ($cats[$kind] // $kind), name: ($name | gsub("~"; " ")), ts: $start, dur: ($stop - $start),
		args: ((.args | fromjson? // {}) + if $id then {correlation: $id} else {} end)} |
		if $kind | test("^(kernel|copy|set)$") then .pid = $where | .tid = 7 | .args += {device: $where, stream: 7}
		else .pid = 100 | .tid = $where end]}'
}

# brief FIELD...: as row, without the fields that are absent.
brief() {
	row "$@" | sed 's/ null//g'
}

states() {
	tc-dft-parse "$@" | tc-gpu --states | brief ts dur name cause because stall stalled_by
}

# percent EXPRESSION FOLDER: the share of the devices' time in those states, in whole percent.
percent() {
	tc-dft-parse "$2" | tc-gpu --quiet --states | jq -s "(map(select($1).dur) | add // 0) * 100 / (map(.dur) | add) | floor"
}

test_an_activity_gets_the_operator_and_step_of_its_launch() {
	trace >t <<-'END'
		note ProfilerStep#4 1 0 100
		note ProfilerStep#5 1 100 200
		op aten::linear 1 10 40
		op aten::addmm 1 12 30
		note mine 1 13 29
		call cudaLaunchKernel 1 15 20 1
		op Backward 2 10 90
		call cudaLaunchKernel 2 16 22.5 2
		call cudaGraphLaunch 1 110 190 3
		kernel a 0 25 120 1
		kernel b 0 120 130 2
		kernel c 0 150 160 3
		set Memset~(Device) 0 220 230 3
	END
	tc-dft-parse t | quietly tc-gpu | brief name work device stream step operator launch_delay |
		is 'a compute 0 7 4 aten::addmm 5' 'b compute 0 7 4 Backward 97.5' 'c compute 0 7 5 0' 'Memset (Device) memory 0 7 5 30'
}

test_operators_whose_rounded_times_touch_or_cross_keep_their_launches() {
	trace >t <<-'END'
		op inner 1 0 10 {"External id":2}
		op outer 1 0 10 {"External id":1}
		call cudaLaunchKernel 1 0 10 1
		op next 1 9.75 20
		call cudaLaunchKernel 1 15 20.25 2
		op last 1 30 40
		call cudaLaunchKernel 1 40 40 3
		kernel a 0 50 51 1
		kernel b 0 51 52 2
		kernel c 0 52 53 3
	END
	tc-dft-parse t | tc-gpu | row operator | is inner next last
}

test_in_early_2021_only_the_id_names_the_operator() {
	trace >t <<-'END'
		Operator ProfilerStep#1 1 0 100
		Operator Optimizer.step#SGD.step 1 5 60
		Operator aten::add 1 10 30 {"External id":3}
		Operator aten::mul 2 10 30 {"External id":4}
		Runtime cudaLaunchKernel 999 15 20 1 {"external id":3}
		Runtime cudaLaunchKernel 999 40 45 2 {"external id":2}
		kernel a 0 20 30 1
		kernel b 0 45 100 2
	END
	tc-dft-parse t | tc-gpu | row name step operator | is 'a 1 aten::add' 'b 1 null'
	states t | has '^30 10 idle host Optimizer.step#SGD.step$'
}

test_an_id_does_not_override_the_operator_around_a_launch() {
	trace >t <<-'END'
		op aten::add 1 10 30 {"External id":3}
		op aten::mul 2 10 30 {"External id":4}
		call cudaLaunchKernel 1 15 20 4 {"External id":4}
		kernel a 0 20 30 4
	END
	tc-dft-parse t | tc-gpu | row operator | is aten::add
}

test_a_repeated_id_means_the_latest_launch_and_not_the_driver_within_it() {
	trace >t <<-'END'
		op first 1 0 10
		call cudaLaunchKernel 1 1 9 1
		cuda_driver cuLaunchKernel 1 2 5 1
		op second 1 100 110
		call cudaLaunchKernel 1 101 109 1
		kernel a 0 10 20 1
		kernel b 0 111 120 1
	END
	tc-dft-parse t | quietly tc-gpu | row operator launch_delay | is 'first 1' 'second 2'
}

test_states_are_unions_cut_at_the_steps_edges() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 50
		note ProfilerStep#2 1 60 100
		kernel a 0 10 30
		kernel b 0 15 20
		kernel ncclDevKernel_AllReduce_Sum 0 25 70
		copy Memcpy~HtoD 0 5 80.001
	END
	tc-dft-parse t | tc-gpu --states | brief kind cat pid device ts dur step name because | cut -d' ' -f1-4 --complement |
		is '0 5 1 idle' '5 5 1 memory Memcpy HtoD' '10 20 1 compute' '30 20 1 communication all_reduce' \
			'50 10 communication all_reduce' '60 10 2 communication all_reduce' '70 10.001 2 memory Memcpy HtoD' '80.001 19.999 2 idle'
}

test_each_cause_of_idleness() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 300
		note enumerate(DataLoader)#next 1 5 40
		op aten::stack 1 10 20
		op aten::linear 1 50 100
		op aten::empty 1 55 70
		call cudaMalloc 1 60 68 1
		call cudaLaunchKernel 1 80 85 2
		call cudaLaunchKernel 1 90 95 3
		call cudaLaunchKernel 1 120 150 4
		call cudaDeviceSynchronize 1 280 290 6
		kernel a 0 88 100 2
		kernel b 0 102 130 3
		kernel c 0 152 160 4
		kernel d 0 200 270 5
	END
	states t | is '0 5 idle host' '5 35 idle data-loader enumerate(DataLoader)#next' '40 10 idle host' \
		'50 10 idle host aten::linear' '60 8 idle sync cudaMalloc allocator cudaMalloc' '68 12 idle host aten::linear' \
		'80 5 idle launch cudaLaunchKernel' '85 3 idle launch launch latency' '88 12 compute' '100 2 idle queued' '102 28 compute' \
		'130 20 idle launch cudaLaunchKernel' '150 2 idle launch launch latency' '152 8 compute' '160 40 idle unknown' '200 70 compute' '270 10 idle host' \
		'280 10 idle sync cudaDeviceSynchronize sync cudaDeviceSynchronize' '290 10 idle unknown'
}

# warm_up TRACE: the time of each kind of warm-up.
warm_up() {
	tc-dft-parse "$1" | quietly tc-gpu --states |
		jq -sr 'map(select(.cause == "warm-up")) | group_by(.because)[] | "\(.[0].because) \(map(.dur) | add)"'
}

test_a_slow_first_launch_makes_the_first_pass_warm_up() {
	printf '%s\n' 'op aten::conv 1 0 9000' 'call cudaFree 1 1000 4000 1' 'call cudaLaunchKernel 1 4000 9000 2' 'kernel a 0 9000 9010 2' \
		'call cudaLaunchKernel 1 9500 9505 3' 'kernel a 0 9505 9510 3' 'call cudaLaunchKernel 1 9600 12000 4' 'kernel a 0 12000 12010 4' | trace >t
	warm_up t | is 'first pass 1490' 'library set-up 3000' 'loading kernels 5000'
	tc-analyse -d out t | has '^Verdict: Warm-up, above all the first use'
	tc-diagnose out | row rule | has '^warm-up$'
}

test_a_full_queue_and_an_allocator_that_goes_on_are_no_warm_up() {
	printf '%s\n' 'call cudaLaunchKernel 1 0 2000 1' 'kernel a 0 9000 9010 1' | trace >t
	tc-dft-parse t | quietly tc-gpu --states | row name | is compute
	warm_up t | is
	printf '%s\n' 'op aten::mm 1 0 3010' 'call cudaMalloc 1 0 3000 1' 'call cudaLaunchKernel 1 3000 3005 2' 'kernel a 0 3005 3010 2' \
		'op aten::mm 1 4000 7010' 'call cudaMalloc 1 4000 7000 3' 'call cudaLaunchKernel 1 7000 7005 4' 'kernel a 0 7005 7010 4' | trace >t
	warm_up t | is
}

test_compiling_and_capture_are_warm_up_and_lose_no_kernel() {
	printf '%s\n' 'note compile_inner~(dynamo_timed) 1 0 9000' 'call cudaStreamBeginCapture 1 9000 9005 1' 'call cudaLaunchKernel 2 9100 9105 2' \
		'call cudaStreamEndCapture 1 9200 9300 3' 'call cudaGraphLaunch 1 9400 11000 4' 'kernel a 0 11000 11010 4' | trace >t
	warm_up t | is 'compiling 9000' 'graph capture 300'
	tc-analyse -d out t | has 'Try: The GPU waits while torch.compile compiles'
}

test_an_operator_of_pytorch_is_no_step() {
	local i
	for i in 1 2 3 4 5 6; do
		printf '%s\n' "op aten::item 1 ${i}000 ${i}900" "op aten::empty 1 ${i}001 ${i}002"
	done | trace >t
	tc-analyse -d out t >said
	tc-diagnose --notes out | row message | has 'no span repeats as a step'
}

test_a_loader_in_the_background_holds_nothing_up() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 5000
		note enumerate(DataLoader)#next 3 0 5000
		python train.py(7):~tokenize 1 0 4000
		python short 1 100 200
		call cudaLaunchKernel 2 4000 4010 1
		kernel a 0 4010 5000 1
	END
	states t | is '0 4000 idle host train.py(7): tokenize' '4000 10 idle launch cudaLaunchKernel' '4010 990 compute'
}

test_a_wait_is_blamed_for_no_more_idle_time_than_it_took() {
	trace >t <<-'END'
		call cudaLaunchKernel 1 0 10 1
		op aten::is_nonzero 1 20 130
		op aten::item 1 21 120
		op aten::_local_scalar_dense 1 22 118
		call cudaStreamSynchronize 1 30 115 2
		call cudaLaunchKernel 1 500 510 3
		kernel a 0 10 110 1
		kernel b 0 510 520 3
	END
	states t | is '0 10 idle launch cudaLaunchKernel' '10 100 compute' '110 5 idle sync aten::item item aten::item' '115 15 idle host aten::is_nonzero item aten::item' \
		'130 60 idle host item aten::item' '190 310 idle host' '500 10 idle launch cudaLaunchKernel' '510 10 compute'
}

test_item_of_a_tensor_on_the_host_is_no_stall() {
	printf '%s\n' 'op aten::item 1 10 90' 'call cudaLaunchKernel 1 90 95 2' 'kernel a 0 0 10' 'kernel b 0 95 99 2' | trace >t
	states t | has '^10 80 idle host aten::item$'
}

test_a_copy_stalls_by_the_memory_that_it_uses() {
	local copy
	for copy in 'HtoD~(Pageable~->~Device):pageable-copy' 'HtoD~(Host~->~Device):copy' 'DtoD~(Device~->~Device):null'; do
		trace >t <<-END
			op aten::copy_ 1 10 90
			call hipMemcpyAsync 1 20 50 1
			call hipStreamSynchronize 1 55 80 2
			call hipLaunchKernel 1 90 95 3
			kernel a 0 0 20
			copy Memcpy~${copy%:*} 0 50 60 1
			kernel b 0 95 99 3
		END
		tc-dft-parse t | tc-gpu -q --states | tc-where 'because ~ "^hip(Mem|Stream)"' | row dur cause stall |
			is "30 launch ${copy#*:}" "20 sync ${copy#*:}"
	done
}

test_other_vendors_calls_are_known() {
	trace >t <<-'END'
		op aten::mm 1 10 90
		xpu_runtime urUSMDeviceAlloc 1 20 30 1
		xpu_runtime urEventWait 1 30 40 2
		acme_api acmeRun 1 50 60 3
		kernel a 0 0 20
		kernel b 0 60 70 3
	END
	states t | is '0 20 compute' '20 10 idle sync urUSMDeviceAlloc allocator urUSMDeviceAlloc' \
		'30 10 idle sync aten::mm sync aten::mm' '40 10 idle host aten::mm' '50 10 idle launch acmeRun' '60 10 compute'
}

test_a_long_gap_before_queued_work_is_warned_of_and_blamed_on_nobody() {
	trace >t <<-'END'
		call hipLaunchKernel 1 20 30 2
		note enumerate(DataLoader)#next 1 100 4000
		kernel a 0 0 10
		kernel b 0 5030 5040 2
	END
	states t 2>err | is '0 10 compute' '10 10 idle host' '20 10 idle launch hipLaunchKernel' '30 5000 idle queued long gap' '5030 10 compute'
	has 'queued already: 1, 5.00 ms in all; kernels may be missing' <err
}

test_a_gap_in_the_queue_says_if_a_kernel_is_lost_in_it() {
	trace >t <<-'END'
		call cudaLaunchKernel 1 0 1 1
		call cudaLaunchKernel 1 1 2 2
		call cudaLaunchKernel 1 2 3 3
		call cudaLaunchKernel 1 3 4 4
		kernel a 0 5 10 1
		kernel c 0 20 30 3
		kernel d 0 32 40 4
	END
	states t 2>err | is '0 1 idle launch cudaLaunchKernel' '1 4 idle launch launch latency' \
		'5 5 compute' '10 10 idle queued lost kernel' '20 10 compute' '30 2 idle queued' '32 8 compute'
}

test_idle_time_after_a_lost_kernel_or_the_last_recorded_step_is_unknown() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 100
		note ProfilerStep#2 1 100 200
		call cudaLaunchKernel 1 0 5 1
		call cudaLaunchKernel 1 20 25 2
		call cudaLaunchKernel 1 70 75 3
		kernel a 0 5 10 1
		kernel c 0 75 80 3
	END
	states t 2>err | is '0 5 idle launch cudaLaunchKernel' '5 5 compute' '10 10 idle host' '20 55 idle unknown' \
		'75 5 compute' '80 20 idle unknown' '100 100 idle unknown'
	has 'launches whose kernels are not in the trace: 1;' <err
}

test_an_activity_that_was_not_timed_does_not_stretch_the_window() {
	printf '%s\n' 'call cudaLaunchKernel 1 9000000 9000005 1' 'call cudaLaunchKernel 1 9000010 9000015 2' \
		'kernel a 0 0 0 1' 'kernel b 0 9000020 9000030 2' | trace >t
	states t 2>err | sed -n '1p;$p' | is '9000000 5 idle host cudaLaunchKernel' '9000020 10 compute'
	has 'not timed, and are in no state: 1$' <err
	tc-dft-parse t | tc-gpu --quiet | row name | is a b
}

test_without_its_launch_an_activity_has_the_step_that_its_id_allows() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 100
		note ProfilerStep#2 1 100 200
		call cudaLaunchKernel 1 10 15 5
		call cudaLaunchKernel 1 30 35 7
		kernel ncclKernel_AllReduce 0 5 50 1
		kernel ncclKernel_AllReduce 0 50 110 5
		kernel ncclKernel_AllReduce 0 110 120 6
		kernel a 0 120 130 7
		kernel b 0 140 150 8
	END
	tc-dft-parse t | tc-gpu 2>err | row step order launch_delay |
		is 'null null null' '1 1 35' '1 2 null' '1 null 85' '2 null null'
	has '3 of 5 GPU activities have no launch' <err
}

test_communication_is_known_by_name_and_by_the_users_patterns() {
	local names=('ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)' 'void~vllm::cross_device_reduce_1stage<half>(int)'
		'void~(anonymous~namespace)::oneShotAllReduceKernel<8>()' 'dpsk::ep::internode::dispatch' fused_allgather
		reduce_scatter_kernel moe_all2all ncclKernel_SendRecv_RING ncclKernel_Broadcast_RING push_shard
		dpsk::grouped_gemm small_reduce triton_poi_fused_all_reduce_0 'softmax<BlockAllReduce>' scatter_gather_kernel)
	printf 'kernel %s 0 0 1\n' "${names[@]}" | trace | tc-dft-parse >in
	tc-gpu -q --communication '^never$' --communication '^push_' in | brief work collective symmetric |
		is 'communication ncclDevKernel_Generic' 'communication all_reduce true' 'communication all_reduce true' \
			'communication dpsk::ep::internode::dispatch' 'communication all_gather true' \
			'communication reduce_scatter true' 'communication all_to_all true' 'communication send_recv false' \
			'communication broadcast false' 'communication push_shard' compute compute compute compute compute
	fails 2 '^tc-gpu: --communication: ' tc-gpu --communication '(' in
}

test_collectives_are_named_by_the_host_and_counted_by_group_and_step() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 100
		note ProfilerStep#2 1 100 200
		note nccl:all_to_all 1 0 9
		call cudaLaunchKernel 1 1 5 1
		op record_param_comms 1 10 19 {"Collective name":"_allgather_base","Process Group Name":"3","Group size":4,"In msg nelems":10,"dtype":"BFloat16"}
		call cudaLaunchKernel 1 11 15 2
		note nccl:send~0->1 1 20 29
		call cudaLaunchKernel 1 21 25 3
		call cudaLaunchKernel 1 31 35 4
		note nccl:all_reduce 1 40 49
		call cudaLaunchKernel 1 41 45 5
		note nccl:all_reduce 1 140 149
		call cudaLaunchKernel 1 141 145 6
		kernel ncclKernel_SendRecv 0 150 151 1
		kernel ncclKernel_SendRecv 0 50 51 2
		kernel ncclKernel_SendRecv 0 52 53 3
		kernel mystery 0 54 55 4 {"Collective name":"barrier","Process Group ID":3}
		kernel ncclKernel_SendRecv 0 56 57 5
		kernel ncclKernel_SendRecv 0 160 161 6
	END
	tc-dft-parse t | tc-gpu | row step collective symmetric group group_size message_size order |
		is '1 all_to_all true null null null 1' '1 all_gather true 3 4 20 1' '1 send false null null null null' \
			'1 barrier true 3 null null 2' '1 all_reduce true null null null 2' '2 all_reduce true null null null 1'
}

test_a_collective_has_only_what_its_trace_tells() {
	trace >t <<-'END'
		call cudaLaunchKernel 1 1 5 2
		call cudaLaunchKernel 1 6 9 3
		kernel ncclKernel_SendRecv 0 10 11 1
		kernel ncclKernel_AllGather 0 12 13 2 {"Collective name":"all_gather","In msg nelems":10,"dtype":"UInt32","Seq":7}
		kernel mori::moe::EpCombineIntraNodeKernel 0 14 15 3
	END
	tc-dft-parse t | tc-gpu -q | row collective message_size sequence |
		is 'ncclKernel_SendRecv null null' 'all_gather 40 7' 'mori::moe::EpCombineIntraNodeKernel null null'
}

test_each_device_of_a_process_follows_the_host() {
	trace >t <<-'END'
		note ProfilerStep#1 1 0 50
		note enumerate(DataLoader)#next 1 0 10
		call cudaLaunchKernel 1 10 15 1
		call cudaLaunchKernel 1 20 25 2
		kernel a 0 15 50 1
		kernel b 1 25 50 2
	END
	tc-dft-parse t | tc-gpu --states | brief device dur name cause |
		is '0 10 idle data-loader' '0 5 idle launch' '0 35 compute' '1 10 idle data-loader' '1 5 idle host' '1 5 idle host' \
			'1 5 idle launch' '1 25 compute'
}

test_ids_hold_within_one_process_of_one_file() {
	local name
	for name in a b; do
		printf '%s\n' "op $name 1 0 10" 'call cudaLaunchKernel 1 1 5 1' 'kernel k 0 10 20 1' | trace >$name
		tc-dft-parse $name >$name.ndjson
	done
	{
		tc-dft-parse a b | tc-gpu
		tc-dft-parse --apart --no-source a b | tc-gpu
		tc-gpu a.ndjson b.ndjson
		jq -c '.pid = 101' b.ndjson | sort - a.ndjson | tc-gpu
		jq -c '.host = "other"' b.ndjson | cat a.ndjson - | tc-gpu
		jq -c '.rank = 1' b.ndjson | cat a.ndjson - | tc-gpu
	} | row operator | paste -sd' ' | is 'a b a b a b a b a b a b'
	tc-dft-parse a b | sort >mixed
	fails 1 'mixed:[0-9]+: the records of one trace must come together' tc-gpu mixed
}

test_states_say_whose_they_are() {
	gpu_job job ranks=2 world_size=16
	tc-dft-parse --apart job | jq -c '.host = "n1"' | tc-gpu --states | row kind cat pid device rank world_size host source part | uniq |
		is 'async gpu-state 1000 0 0 16 n1 job/rank0.json 1' 'async gpu-state 1001 1 1 16 n1 job/rank1.json 2'
}

test_all_adds_to_the_input_and_loses_nothing() {
	gpu_job job ranks=2 item=1
	{ tc-dft-parse job && echo '{"kind":"novel", "x":1}'; } >in
	quietly tc-gpu --all in >all
	grep -Ev '"work":|"gpu-state"' all | cmp - <(grep -v '"stream":' in)
	tc-gpu in >work
	grep -E '"work":|novel' all | sort | cmp - <(sort work)
	grep -c '"work":' work | is "$(grep -c '"stream":' in)"
	grep -E '"gpu-state"|novel' all | cmp - <(tc-gpu --states in)
	tc-gpu --all in | grep -v '"gpu-state"' | tc-gpu | cmp - work
}

test_all_ends_a_part_before_any_record_of_the_next() {
	gpu_job job steps=1 lose_launch=3
	echo '{"traceEvents":[{"ph":"X","cat":"app","name":"main","pid":1,"tid":1,"ts":0,"dur":5}]}' >plain.json
	tc-dft-parse --apart job/rank0.json plain.json | quietly tc-gpu --all | row part | uniq | is 1 2
}

test_a_trace_without_gpu_work() {
	{ tc-dft-parse "$FIXTURES/pfw/dftracer-hashes.pfw" && echo 'op aten::add 1 0 5' | trace | tc-dft-parse; } >in
	quietly tc-gpu --all in | cmp - in
	tc-gpu in 2>err | is
	has 'no GPU work' <err
}

test_all_passes_records_on_at_once() {
	mkfifo feed results
	tc-gpu --all <feed >results &
	exec 3>feed 4<results
	echo '{"cat":"cpu_op","name":"live","ts":1,"dur":1}' >&3
	read -r -t 60 line <&4
	row name <<<"$line" | is live
	exec 3>&-
	wait
}

test_the_listed_fields_are_enough() {
	gpu_job job ranks=2 pageable=1
	tc-dft-parse --apart job | tc-gpu --all | tc-where 'has work or cat == "gpu-state"' | jq -c 'del(.args, .size, .op)' >expected
	has '"stall":"pageable-copy"' <expected
	tc-dft-parse --apart --fields "$(tc-gpu --list-fields | paste -sd,)" job | tc-gpu --all |
		tc-where 'has work or cat == "gpu-state"' | jq -c 'del(.args)' | cmp - expected
}

test_nanoseconds_since_the_epoch_stay_exact() {
	printf '{"stream":7,"ts":1712195495519689.%s,"dur":0.001}\n' 001 003 | tc-gpu -q --states | grep -o '"ts".*"dur":[0-9.]*' |
		is '"ts":1712195495519689.00'{1,2,3}',"dur":0.001'
}

test_bad_times_are_refused() {
	echo '{"stream":7,"ts":1,"dur":-1}' >in
	fails 1 'in:1: "dur" must be 0 or more' tc-gpu in
	echo '{"stream":7,"ts":-5e15,"dur":1}' >in
	fails 1 'in:1: .*within 146 years' tc-gpu --states in
}

test_each_fault_shows_in_the_states() {
	shows() {
		rm -rf job
		gpu_job job "${@:3}"
		local share
		share=$(percent "$1" job)
		((share >= $2)) || { echo "$*: only $share%" >&2 && false; }
	}
	shows '.name == "compute"' 97
	shows '.name == "compute"' 95 ranks=3
	shows '.name == "compute"' 97 lose_launch=3 marks=0 operators=0
	shows '.cause == "data-loader" and (.because | test("Single"))' 40 load=30000 workers=0
	shows '.stall == "item"' 20 item=1 kernel=200
	shows '.stall == "pageable-copy"' 15 pageable=1 copy=5000
	shows '.stall == "allocator"' 20 malloc=5000
	shows '(.cause == "host" or .cause == "launch") and .stall == null' 80 kernel=3 layers=100
	shows '.because == "all_reduce"' 35 ranks=2 all_reduce=8000
	shows '.name == "compute" or .cause == "queued" or .cause == "unknown"' 97 lose_kernel=3
}

test_the_straggler_has_the_shortest_collectives() {
	gpu_job job ranks=4 slow_rank=2
	tc-dft-parse job | tc-gpu | jq -sr 'map(select(.symmetric)) | group_by([.step, .group, .order])[] | "\(length) \(min_by(.dur).rank)"' |
		uniq -c | xargs | is '12 4 2'
}

test_a_slower_operator_stands_out() {
	gpu_job job slow_operator=aten::addmm
	tc-dft-parse job | tc-gpu | tc-where 'dur > 1.5ms' | row operator | uniq | is aten::addmm
}

test_the_sample_is_starved_by_its_loader() {
	percent '.cause == "data-loader"' "$PROJECT/scripts/sample-gpu.json.gz" | is 32
}

# random_records SEED: two processes with two devices each, whose spans overlap and cross freely.
random_records() {
	awk -v seed="$1" 'function pick(n) { seed = seed * 16807 % 2147483647; return seed % n }
	function span(cat, name, longest, more) {
		printf "{\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d%s}\n", cat, name, pick(2), pick(2), pick(200), pick(longest), more
	}
	BEGIN {
		split("gemm ncclAllReduce Memcpy_Pageable", kernels); split("cudaLaunchKernel cudaMemcpy cudaFree", calls)
		split("aten::item aten::copy_ Backward enumerate(DataLoader)", operators)
		for (i = 0; i < 60; i++) {
			span("kernel", kernels[pick(3) + 1], 15, ",\"stream\":7,\"device\":" pick(2) ",\"args\":{\"correlation\":" pick(40) "}")
			span("cuda_runtime", calls[pick(3) + 1], 9, ",\"args\":{\"correlation\":" pick(40) "}")
			span("cpu_op", operators[pick(4) + 1], 20)
			if (i < 5) span("user_annotation", "ProfilerStep#" i, 80)
		}
	}'
}

test_states_agree_with_a_count_of_every_microsecond() {
	local seed
	for seed in 1 2 3 4 5; do
		random_records $seed >in
		jq -sr '. as $all | map(select(.stream)) | group_by([.pid, .device])[] | . as $work |
			. + ($all | map(select(.pid == $work[0].pid and (.name | startswith("Profiler"))))) |
			($work | min_by(.ts)) as $first | ($all | map(select(.pid == $first.pid and (.stream | not)))) as $host |
			(if any($host[]; .args.correlation == $first.args.correlation) then $host else [] end) as $early |
			range(. + $early | map(.ts) | min; map(.ts + .dur) | max) as $t | ($work | map(select(.ts <= $t and $t < .ts + .dur).name[:1])) as $on |
			"\($work[0].pid) \($work[0].device) \($t) \(first(({g: "compute", n: "communication", M: "memory"} | to_entries[] |
				select([.key] | inside($on)).value), "idle"))"' in | sort >expected
		tc-gpu -q --states in | jq -r '"\(.pid) \(.device) \(range(.ts; .ts + .dur)) \(.name)"' | sort | diff expected - >&2
	done
}

test_the_budget_changes_nothing() {
	local seed
	gpu_job job ranks=2 item=1 pageable=1 lose_launch=7 lose_kernel=5
	{ tc-dft-parse job && for seed in 1 2 3; do random_records $seed | sed "s/^{/{\"part\":$seed,/"; done; } >in
	tc-gpu -q --all in >expected
	tc-gpu -q --all --memory 0 in | cmp - expected
	tc-gpu -q --all --memory 20K in | cmp - expected
	TMPDIR=gone fails 1 'cannot spill to gone' tc-gpu --memory 20K in
}

test_a_long_trace_keeps_to_the_budget() {
	awk 'BEGIN {
		for (i = 0; i < 200000; i++) {
			printf "{\"cat\":\"cpu_op\",\"name\":\"add\",\"ts\":%d,\"dur\":8}\n", 10 * i
			printf "{\"cat\":\"cuda_runtime\",\"ts\":%d,\"dur\":2,\"args\":{\"correlation\":%d}}\n", 10 * i + 1, i
			printf "{\"stream\":7,\"ts\":%d,\"dur\":7,\"args\":{\"correlation\":%d}}\n", 10 * i + 3, i
		}
	}' | within_memory 32 tc-gpu --all --memory 16M | tc-where 'has operator or cat == "gpu-state"' |
		tc-groupby --keys name,cause --stats sum | brief count dur_sum name cause | sort |
		is '200000 1400000' '200000 1400000 compute' '200000 200000 idle host' '200000 400000 idle launch'
}

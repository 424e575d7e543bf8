# shellcheck shell=bash
# The traces of PyTorch's profiler: devices, their hosts, and the base of times.

# x CAT NAME PID TID [ARGS]
x() {
	printf '{"ph":"X","cat":"%s","name":"%s","pid":%s,"tid":%s,"ts":10,"dur":5,"args":{%s}}\n' "$1" "$2" "$3" "$4" "${5:-}"
}

# point PHASE NAME PID TID
point() {
	printf '{"ph":"%s","name":"%s","pid":%s,"tid":%s,"ts":10}\n' "$@"
}

# named PID NAME
named() {
	printf '{"ph":"M","name":"process_name","pid":%s,"tid":0,"args":{"name":"%s"}}\n' "$@"
}

# EVENTS | trace [MEMBERS BEFORE] [MEMBERS AFTER]
trace() {
	echo "{\"schemaVersion\":1,${1:+$1,}\"traceEvents\":[$(paste -sd,)]${2:+,$2}}"
}

test_an_activity_belongs_to_the_process_that_drives_it() {
	{
		x cpu_op add 900 7
		x kernel k 0 7 '"device":0,"stream":7'
		x gpu_memcpy copy 1 7 '"device":1.0,"stream":"7","bytes":64'
		x Memset set 0 '"stream 20"'
		named 900 python
		named 0 other
	} | trace '"distributedInfo":{"rank":3,"world_size":8}' >t.json
	quietly tc-dft-parse t.json | row kind name pid tid device stream rank world_size process | is \
		'null add 900 7 null null 3 null python' 'null k 900 GPU 0 stream 7 0 7 3 8 python' \
		'null copy 900 GPU 1 stream 7 1 7 3 8 python' 'null set 900 GPU 0 stream 20 0 20 3 8 python'
	tc-dft-parse --fields device,stream,args.stream t.json | sed -n '2p;4p' |
		is '{"device":0,"stream":7,"args":{"stream":7}}' '{"device":0,"stream":20}'
}

test_the_host_and_the_world_may_come_last_or_never() {
	{ x kernel k 0 7 && x cuda_runtime launch 900 900 && named 900 python; } |
		trace '' '"distributedInfo":{"rank":3,"world_size":8}' >t.json
	quietly tc-dft-parse t.json | row name pid rank world_size process | is 'k 900 3 8 python' 'launch 900 3 null python'
	x kernel k 2 7 | trace | quietly tc-dft-parse | row pid tid device | is '2 GPU 2 stream 7 2'
}

test_what_is_no_work_is_no_span_and_no_process() {
	{
		x cpu_op add 900 900
		x python_function frame 0 0
		point f flow 0 7
		x gpu_user_annotation step 0 7
		x cuda_sync wait 0 -1 '"device":0,"stream":-1'
		x overhead flush -1 0
		x Trace 'PyTorch Profiler (0)' '"Spans"' '"PyTorch Profiler"'
		point i start '"Traces"' '"Trace"'
		point i end '""' '""'
		point i other 5000 1
	} | trace | quietly tc-dft-parse | row kind name pid device stream | is \
		'null add 900 null null' 'null frame 900 null null' 'event flow 900 0 null' 'async step 900 0 null' 'async wait 900 0 null' \
		'async flush 900 null null' 'async PyTorch Profiler (0) 900 null null' 'event start 900 null null' \
		'event end 900 null null' 'event other 5000 null null'
}

test_other_vendors_have_their_own_categories() {
	{
		x xpu_runtime launch 900 900 '"device":0,"stream":1'
		x mtia_ccp_events job 0 1
		x GCU_MEMCPY copy 0 2
		x mlu_user_annotation step 0 2
		x npu_task task 0 3 '"device":0,"stream":"compute"'
	} | trace | quietly tc-dft-parse | row kind name pid stream |
		is 'null launch 900 null' 'null job 900 1' 'null copy 900 2' 'async step 900 null' 'null task 900 compute'
}

test_a_host_may_have_a_device_s_number_as_its_pid() {
	{ x cpu_op add 1 1 && x kernel k 1 7 && point s out 1 1 && point f in 1 7 && x grad_sync own 1 1; } |
		trace | tc-dft-parse | row name pid tid |
		is 'add 1 1' 'k 1 GPU 1 stream 7' 'out 1 1' 'in 1 GPU 1 stream 7' 'own 1 1'
}

test_ranks_merged_into_one_trace_keep_their_kernels() {
	for pid in 900 901; do
		x cpu_op add $pid 1 && x kernel "of $pid" 0 7 '"correlation":1' && x cuda_runtime launch $pid 1 '"correlation":1'
	done | trace | tc-dft-parse | tc-where 'has stream' | row name pid | is 'of 900 900' 'of 901 901'
	{
		x cpu_op add 900 1 && x cpu_op add 901 1
		x cuda_runtime launch 900 1 '"correlation":1' && x cuda_runtime launch 901 1 '"correlation":2'
		x kernel 'of 900' 0 7 '"correlation":1' && x kernel 'of 901' 1 7 '"correlation":2'
	} | trace | tc-dft-parse | tc-where 'has stream' | row name pid | is 'of 900 900' 'of 901 901'
}

test_another_writer_s_kernel_is_a_call() {
	echo "[$(x Runtime main 5 5),$(x kernel smooth 6 6),$(x overhead gc 6 6)]" | tc-dft-parse | row kind pid tid |
		is 'null 5 5' 'null 6 6' 'null 6 6'
}

test_times_count_from_each_trace_s_base() {
	x cpu_op a 1 1 | trace '"baseTimeNanoseconds":1750000000000000001' >before.json
	x cpu_op b 1 1 | trace '' '"baseTimeNanoseconds":1.76e18' >after.json
	x clang c 1 1 | trace '' '"beginningOfTime":1770000000000000' >clang.json
	x FEE d 1 1 | trace '' '"viztracer_metadata":{"baseTimeNanoseconds":2000}' >viz.json
	x cpu_op e 1 1 | trace >none.json
	sed 's/"ts":10/"ts":1750000000000020/' before.json >added.json
	set -- before.json after.json clang.json viz.json none.json added.json
	cat "$@" >joined.json
	for files in "$*" joined.json; do
		# shellcheck disable=SC2086 # a list of files
		quietly tc-dft-parse --fields ts $files | is '{"ts":1750000000000010.001}' '{"ts":1760000000000010}' \
			'{"ts":1770000000000010}' '{"ts":12}' '{"ts":10}' '{"ts":1750000000000020}'
	done
}

test_a_trace_as_pytorch_lays_it_out() {
	quietly tc-dft-parse --fields 'name,pid,ts,rank,process,args.Input Dims' "$FIXTURES/pfw/pytorch.json" | sed -n '1p;3p' | is \
		'{"name":"gemm","pid":90,"ts":1750000090000030.5,"rank":1,"process":"python"}' \
		'{"name":"aten::mm","pid":90,"ts":1750000090000010,"rank":1,"process":"python","args":{"Input Dims":[[2, 2], []]}}'
	quietly tc-dft-parse < <(cat "$FIXTURES/pfw/pytorch.json") | cmp - <(tc-dft-parse "$FIXTURES/pfw/pytorch.json")
}

test_dftracer_s_gpu_work_is_on_streams() {
	{
		x CUDA_RUNTIME_API cudaLaunchKernel 9 8 '"hhash":"0","tid":9,"correlation_id":4'
		x CUDA_KERNEL k 9 8 '"hhash":"0","device_id":1,"stream_id":7,"correlation_id":4'
		x CUDA_MEMCPY HtoD 9 8 '"hhash":"0","device_id":1,"stream_id":3,"bytes":64'
		x CUDA_SYNC wait 9 8 '"hhash":"0","stream_id":7'
		x KERNEL_DISPATCH 5gemm 9 9 '"hhash":"0","correlation_id":0'
		x MEMORY_COPY copy 9 9 '"hhash":"0"'
		x kernel own 9 9 '"hhash":"0"'
	} >t.pfw
	tc-dft-parse t.pfw | row kind name pid tid size | is 'null cudaLaunchKernel 9 9 null' \
		'null k 9 GPU 1 stream 7 null' 'null HtoD 9 GPU 1 stream 3 64' 'async wait 9 8 null' \
		'null 5gemm 9 GPU 0 stream 0 null' 'null copy 9 GPU 0 stream copies null' 'null own 9 9 null'
	tc-dft-parse t.pfw | tc-gpu -q | row name work launch_delay | LC_ALL=C sort |
		is '5gemm compute null' 'HtoD memory null' 'copy memory null' 'k compute 0'
}

test_tensorflow_s_kernels_count_once() {
	{
		named 1 '/device:GPU:0/stream:all Compute'
		named 5 '/job:localhost/replica:0/task:0/device:GPU:0 Compute' && named 7 '/gpu:1/stream:all Compute'
		x Op sum 1 0 && named 3 '/device:GPU:0/stream:12 Compute' && x Op kernel 3 0 && x Op launch 5 0 && x Op alone 7 0
	} | paste -sd, | sed 's/.*/{"traceEvents":[&]}/' | quietly tc-dft-parse | row kind name pid device stream |
		is 'async sum 5 0 null' 'null kernel 5 0 12' 'null launch 5 null null' 'null alone 7 1 all'
}

test_waits_and_counters_make_no_work_and_no_device() {
	{
		x cpu_op add 900 900
		x mtia_ccp_events event_wait 0 7
		x xpu_sync zeEventHostSynchronize -1 900
		point C sm_active '"GPU 2 Counters"' 0
	} | trace '"host_name": "node7"' | quietly tc-dft-parse | row kind pid device stream host |
		is 'null 900 null null node7' 'async 900 0 null node7' 'async 900 null null node7' 'event 900 2 null node7'
}

test_rocm_s_copies_are_no_compute() {
	{ x kernel MEMORY_COPY_HOST_TO_DEVICE 2 0 && x kernel __amd_rocclr_fillBufferAligned 2 0; } |
		trace | tc-dft-parse | tc-gpu -q | row work | is memory memory
}

test_only_a_dftracer_trace_with_gpu_work_goes_through_tc_gpu() {
	mkdir job
	x POSIX read 8 8 '"hostname":"a"' >job/a.pfw
	{ x POSIX read 9 9 '"hostname":"b"' && x CUDA_KERNEL k 9 9 '"hostname":"b","device_id":0,"stream_id":7'; } >job/b.pfw
	for _ in fresh cached; do
		tc-analyse -q -d out job
		jq -r 'select(.kind == "trace").path | sub(".*/"; "")' out/job.ndjson | is b.pfw
		grep -q gpu-state out/*.ndjson
		touch job/a.pfw
	done
}

test_a_gpu_waits_for_dftracer_s_reads() {
	{
		x CUDA_KERNEL k 9 9 '"hostname":"b"' | sed 's/"ts":10/"ts":5/'
		x POSIX read 9 9 '"hostname":"b"'
		x CUDA_RUNTIME_API cudaLaunchKernel 9 9 '"hostname":"b","correlation_id":2' | sed 's/"ts":10/"ts":15/'
		x CUDA_KERNEL k 9 9 '"hostname":"b","correlation_id":2' | sed 's/"ts":10/"ts":20/'
	} | tc-dft-parse | tc-gpu -q --states | jq -c 'select(.cause == "data-loader")' | row because dur | is 'read 5'
}

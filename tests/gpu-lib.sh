# shellcheck shell=bash
# gpu_job FOLDER [NAME=VALUE]...: FOLDER/rankN.json, as PyTorch's profiler would write them for an
# invented training run. Each step loads a batch, copies it, and runs the layers forward, backward
# (on another thread) and through the optimizer. Times are microseconds, and vary by 5%.
# By default the run is healthy: the GPU is busy, and the host runs a step ahead of it.
#   ranks, steps, layers, seed       world_size: if more ranks ran than are written
#   kernel, copy: their time on the GPU; kernel=3 layers=100 gives tiny kernels
#   load: the wait for a batch, as load=30000 for a starved GPU; workers=0 loads in the main process
#   python: the host's other work in each step
#   item=1: .item() after each layer; item=1 kernel=200 leaves the GPU idle
#   pageable=1: the batch is not pinned; pageable=1 copy=5000 leaves the GPU idle
#   malloc: the time of a cudaMalloc that follows a cudaFree in each step
#   all_reduce: the time of each of the `buckets` among several ranks; all_reduce=8000 is exposed
#   slow_rank: its kernels take half as long again, as do those of the `slow_ranks` - 1 after it;
#     with take_turns=1 another rank is slow in each step, and with slow_load its batches are late instead
#   late_rank: its profiler starts `late` after the others      collective: another than allreduce
#   pause_step: the host spends `pause` on a checkpoint in it; on rank 0 alone, with pause_rank=0
#   slow_from: the step from which all kernels take twice as long
#   slow_operator: as aten::addmm, whose kernels then take twice as long
#   lose_launch=N, lose_kernel=N: every Nth is left out
#   marks=0: no ProfilerStep      operators=0: no operators or annotations
gpu_job() {
	local settings=(ranks=1 steps=6 layers=8 seed=1 kernel=1000 copy=100 load=100 workers=2 python=50
		all_reduce=200 buckets=2 slow_rank=-1 slow_ranks=1 late_rank=-1 pause_rank=-1
		collective=allreduce marks=1 operators=1 "${@:2}")
	mkdir -p "$1"
	FOLDER=$1 awk "${settings[@]/#/-v}" '
	function vary(time) { seed = seed * 16807 % 2147483647; return int(time * (0.95 + seed % 1000 / 10000) + 0.5) }
	function max(a, b) { return a > b ? a : b }
	# One is open at a time, since there may be a thousand.
	function file(   path) {
		path = ENVIRON["FOLDER"] "/rank" r ".json"
		if (path != opened) close(opened)
		return opened = path
	}
	function event(cat, name, pid, tid, start, end, args) {
		printf "%s{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%.0f,\"dur\":%.0f,\"args\":{%s}}",
			events[r]++ ? ",\n" : "", cat, name, pid, tid, start, end - start, args >>file()
	}
	# The host of rank r is at now[r], on the thread `thread`.
	function span(cat, name, start, args) { event(cat, name, 1000 + r, 1000 + r + thread, start, now[r], args) }
	function operator(name, start, args) { if (operators) span("cpu_op", name, start, "\"External id\":" (++ids[r]) args) }
	function annotation(name, start) { if (operators) span("user_annotation", name, start) }
	function work(time) { now[r] += vary(time) }
	function call(name, until, is_lost,   start) {
		start = now[r]
		now[r] = max(start, until) + vary(8)
		calls[r]++
		if (!is_lost) span("cuda_runtime", name, start, "\"correlation\":" calls[r])
	}
	function activity(cat, name, stream, start, end, args) {
		event(cat, name, r % 8, stream, start, end, "\"device\":" r % 8 ",\"stream\":" stream ",\"correlation\":" calls[r] args)
	}
	# Queues work on the stream that is busy until free[r].
	function enqueue(cat, name, time, is_lost, args,   start) {
		start = max(now[r] + 3, free[r] + 1)
		free[r] = start + max(vary(time), 1)
		if (!is_lost) activity(cat, name, 7, start, free[r], args)
	}
	function is_slow() { return take_turns ? r == step % ranks : slow_rank >= 0 && r >= slow_rank && r < slow_rank + slow_ranks }
	function every(n) { return n && launches[r] % n == 0 }
	# A launch waits while the queue is full.
	function compute(outer, inner, name,   start, inside, slot) {
		start = now[r]; work(5); inside = now[r]; work(15)
		slot = r SUBSEP (++launches[r] % (3 * layers))
		call("cudaLaunchKernel", ends[slot], every(lose_launch))
		enqueue("kernel", name, kernel * (is_slow() && !slow_load ? 1.5 : 1) * (inner == slow_operator || (slow_from && step >= slow_from) ? 2 : 1), every(lose_kernel))
		ends[slot] = free[r]
		work(3); operator(inner, inside); work(2); operator(outer, start); work(10)
	}
	function read_scalar(   start) {
		start = now[r]; work(4)
		call("cudaMemcpyAsync"); enqueue("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 2, 0, ",\"bytes\":4")
		call("cudaStreamSynchronize", free[r])
		operator("aten::_local_scalar_dense", start + 1); work(2); operator("aten::item", start); work(100)
	}
	# Pageable memory is staged by the host, which then waits for the copy.
	function copy_batch(   start) {
		start = now[r]; work(10)
		call("cudaMemcpyAsync", pageable ? max(now[r], free[r]) + vary(copy) : 0)
		enqueue("gpu_memcpy", "Memcpy HtoD (" (pageable ? "Pageable" : "Pinned") " -> Device)", copy, 0, ",\"bytes\":" copy * 10000)
		if (pageable) call("cudaStreamSynchronize", free[r])
		operator("aten::copy_", start + 5); work(2); operator("aten::to", start)
	}
	function forward(   start, i) {
		began[r] = now[r]; work(5)
		start = now[r]; work(is_slow() && slow_load ? slow_load : load)
		annotation("enumerate(DataLoader)#_" (workers ? "MultiProcessing" : "SingleProcess") "DataLoaderIter.__next__", start)
		copy_batch(); work(python)
		if (malloc) {
			start = now[r]; work(2)
			call("cudaFree", free[r]); call("cudaMalloc", now[r] + vary(malloc)); operator("aten::empty", start)
		}
		for (i = 0; i < layers; i++) {
			if (i % 2) compute("aten::linear", "aten::addmm", "sgemm_128x64_tn")
			else compute("aten::conv2d", "aten::cudnn_convolution", "implicit_convolve_sgemm")
			if (item) read_scalar()
		}
	}
	# It starts on each rank when the gradients are there, and ends on all of them together.
	function reduce_bucket(   start, last) {
		for (r = 0; r < ranks; r++) {
			start = now[r]; work(10); call("cudaLaunchKernel"); annotation("nccl:all_reduce", start + 2); work(2)
			operator("record_param_comms", start, ",\"Collective name\":\"" collective "\",\"Process Group Name\":\"0\",\"Group size\":" \
				world_size ",\"In msg nelems\":" int(13107200 / buckets) ",\"dtype\":\"Float\"")
			joins[r] = max(now[r], max(free[r], reduced))
			last = max(last, joins[r])
		}
		reduced = last + vary(all_reduce)
		for (r = 0; r < ranks; r++) activity("kernel", "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevComm*)", 20, joins[r], reduced)
	}
	function optimize(   start) {
		free[r] = max(free[r], reduced)
		start = now[r]; work(20)
		compute("aten::_foreach_add_", "aten::add_", "multi_tensor_apply_kernel")
		annotation("Optimizer.step#SGD.step", start); work(5)
		if (step == pause_step && (pause_rank < 0 || r == pause_rank)) { start = now[r]; work(pause); annotation("save_checkpoint", start) }
		if (marks) span("user_annotation", "ProfilerStep#" step, began[r])
	}
	BEGIN {
		world_size = max(world_size, ranks)
		for (r = 0; r < ranks; r++) {
			printf "{\"schemaVersion\":1,\"distributedInfo\":{\"backend\":\"nccl\",\"rank\":%d,\"world_size\":%d},\"traceEvents\":[\n", r, world_size >file()
			now[r] = 1000000 + (r == late_rank) * late
		}
		for (step = 1; step <= steps; step++) {
			for (r = 0; r < ranks; r++) forward()
			thread = 5000
			for (layer = 1; layer <= layers; layer++) {
				for (r = 0; r < ranks; r++) {
					if (layer % 2) compute("AddmmBackward0", "aten::mm", "sgemm_128x64_nt")
					else compute("ConvolutionBackward0", "aten::convolution_backward", "wgrad_engine")
				}
				if (world_size > 1 && int(layer * buckets / layers) > int((layer - 1) * buckets / layers)) reduce_bucket()
			}
			thread = 0
			for (r = 0; r < ranks; r++) optimize()
		}
		for (r = 0; r < ranks; r++) { call("cudaDeviceSynchronize", free[r]); print "\n]}" >>file() }
	}'
}

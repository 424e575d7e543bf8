/* What a user can do about an idle GPU, and about communication that nothing hides. */
#include "gpu.h"
#include "parsers/lib/calls.h"

/* A stall that has this share of the idle time is worth its own advice. */
#define NOTABLE_STALL 0.15
/* In microseconds. A longer gap is not explained by the overhead of launching. */
#define LONG_STRETCH 1000

static bool is_of_pytorch(const struct tc_row *row)
{
	static const char *const signs[] = { "aten::",	    "at::native",    "autograd::",
					     "c10d::",	    "dynamo_timed",  "compile_inner",
					     "DataLoader",  "ProfilerStep#", "Optimizer.",
					     "triton_poi_", "triton_red_",   "triton_per_" };

	for (size_t i = 0; row->name && i < TC_COUNT(signs); i++)
		if (strstr(row->name, signs[i]))
			return true;
	return tc_is(tc_text(row, "cat"), "cpu_op") ||
	       tc_is(tc_text(row, "cat"), "python_function");
}

static bool uses_pytorch(struct tc_job *job)
{
	return tc_pick(tc_spans(job, TC_FUNCTIONS), is_of_pytorch).count ||
	       tc_pick(tc_evidence(job, "gpu-kernel"), is_of_pytorch).count;
}

const char *worded_for(struct tc_job *job, const char *pytorch, const char *others)
{
	return uses_pytorch(job) ? pytorch : others;
}

/* How to make the host's code show in the next trace. */
static const char *means_of_marking(struct tc_job *job)
{
	if (tc_having(tc_result(job, TC_JOB), "parser", "tc-nsight-parse").count)
		return "NVTX ranges";
	return worded_for(job, "torch.profiler.record_function or with_stack=True",
			  "your tracer's annotations");
}

static bool has_stall(const struct tc_row *row)
{
	return tc_json(row, "stall").size;
}

const struct tc_row *main_stall(struct tc_rows idle)
{
	return tc_longest(tc_group(tc_pick(idle, has_stall), "stall"));
}

static const char *advice_on_stall(struct tc_job *job, const struct tc_row *stall)
{
	if (tc_is(stall->name, "item"))
		return "Take .item(), float() and tests of a tensor's value out of the loop: sum on the GPU, and read the result once in many steps.";
	if (tc_is(stall->name, "pageable-copy"))
		return worded_for(
			job,
			"Copy through pinned memory (pin_memory=True in the DataLoader, or tensor.pin_memory()) with .to(device, non_blocking=True), and make small tensors on the GPU itself.",
			"Copy through pinned memory (cudaMallocHost or hipHostMalloc) with the Async calls, and make small arrays on the GPU itself.");
	if (tc_is(stall->name, "copy"))
		return worded_for(
			job,
			"Copy with non_blocking=True through pinned memory, and take .cpu(), .numpy() and .tolist() out of the loop.",
			"Copy with the Async calls through pinned memory, and take copies to the host out of the loop.");
	if (tc_is(stall->name, "allocator"))
		return worded_for(
			job,
			"Let PyTorch's allocator reuse its memory: do not call torch.cuda.empty_cache() in the loop, keep shapes alike, leave some memory free, or set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.",
			"Allocate once, before the loop, and reuse the memory; or take it from a pool (cudaMallocAsync or hipMallocAsync).");
	const char *const call = tc_longest(tc_group(stall->members, "stalled_by"))->name;

	if (call && strstr(call, "::"))
		return tc_phrase(
			"%s makes the host wait for the GPU, as operators do whose result's shape depends on the data. Use fixed shapes and torch.where instead; torch.cuda.set_sync_debug_mode(\"warn\") finds the line.",
			tc_as_name(call));
	return worded_for(
		job,
		"Take torch.cuda.synchronize() and waits for streams and events out of the loop; for timing, use CUDA events and read them later.",
		"Take waits for the device, streams and events out of the loop; for timing, record events and read them later.");
}

static const char *advice_on_loader(struct tc_job *job, const char *loader)
{
	if (strstr(loader, "SingleProcess"))
		return "The DataLoader has no workers, so the GPU waits while each batch is made. Set num_workers to about the CPU cores that each GPU has, with pin_memory=True.";
	if (strstr(loader, "MultiProcessing"))
		return "The DataLoader's workers do not keep up. Raise num_workers if there are free cores, and set persistent_workers=True; otherwise make samples cheaper to read and decode, or transform them on the GPU.";
	return worded_for(
		job,
		"Make batches ahead of their use: give the DataLoader workers (num_workers), or more of them, and make samples cheaper to read and decode.",
		"Read the input ahead of its use, in another thread, and make it cheaper to read and decode.");
}

/* PyTorch's operators, and the calls that launch kernels. */
static bool is_dispatch(const char *call)
{
	return strstr(call, "aten::") || strstr(call, "Launch") || strstr(call, "autograd::") ||
	       tc_is(call, "launch latency");
}

static const char *advice_on_host(struct tc_job *job, struct tc_row idle)
{
	const struct tc_row *const most = tc_longest(tc_gpu_families(idle.members, "because"));
	const bool is_long = most->time >= LONG_STRETCH * most->count;

	if (3 * most->time < idle.time || (!is_long && (!most->name || is_dispatch(most->name))))
		return worded_for(
			job,
			"The host cannot launch kernels as fast as the GPU runs them. Launch fewer and larger ones: use torch.compile, CUDA graphs (mode=\"reduce-overhead\"), or a larger batch.",
			"The host cannot launch kernels as fast as the GPU runs them. Launch fewer and larger ones: fuse them, replay them as a CUDA or HIP graph, or give each more work.");
	if (!most->name)
		return tc_phrase(
			"The host runs code that the profiler does not see, such as logging, metrics or a loader of your own. Find it with %s, and move it off the loop.",
			means_of_marking(job));
	if (strstr(most->name, "Optimizer."))
		return "The optimizer's work on the host holds the GPU up. Give it fused=True or foreach=True, and use zero_grad(set_to_none=True).";
	if (is_long && tc_only_waits(most->name))
		return tc_phrase(
			"The host itself waits, in %s. Find what it waits for; if this is a server that had no requests, profile it under load.",
			tc_as_name(most->name));
	if (!is_long)
		return tc_phrase(
			"The host's code in %s is too slow for such short kernels. %s",
			tc_as_name(most->name),
			worded_for(
				job,
				"Use torch.compile or CUDA graphs (mode=\"reduce-overhead\") on it, or a larger batch.",
				"Replay them as a CUDA or HIP graph, or give each more work."));
	return tc_phrase(
		"See what the host does in %s, with %s. Do that work less often, on the GPU, or in another thread%s.",
		tc_as_name(most->name), means_of_marking(job),
		worded_for(job, " or the loader's workers", ""));
}

const char *advice_on_idleness(struct tc_job *job, struct tc_row idle)
{
	const struct tc_row *const stall = main_stall(idle.members);
	const char *const because = tc_text(&idle, "because");

	if (tc_is(idle.name, "data-loader"))
		return advice_on_loader(job, because ? because : "");
	if (tc_is(idle.name, "warm-up"))
		return advice_on_warm_up(job, idle);
	if (tc_is(idle.name, "sync") || 2 * stall->time >= idle.time)
		return advice_on_stall(job, stall);
	return tc_phrase(
		"%s%s%s%s", advice_on_host(job, idle),
		stall->time >= NOTABLE_STALL * idle.time ? " " : "",
		stall->time >= NOTABLE_STALL * idle.time ? advice_on_stall(job, stall) : "",
		tc_having(tc_spans(job, TC_LAYERS), "cat", "python_function").count ?
			" Recording Python's stacks slows the host, so first see whether this holds without with_stack=True." :
			"");
}

static bool is_backward(const struct tc_row *row)
{
	return row->name && strstr(row->name, "ackward");
}

const char *advice_on_collective(struct tc_job *job, const char *collective)
{
	const bool trains = tc_pick(tc_spans(job, TC_FUNCTIONS), is_backward).count;
	const char *advice = "Overlap it with compute (async_op=True), or send less.";

	if (is_send_or_receive(collective))
		return "In a pipeline, a stage that receives mostly waits for its neighbour. Use more micro-batches or an interleaved schedule, and give the stages equal work.";
	if (tc_is(collective, "barrier"))
		return worded_for(job, "Take torch.distributed.barrier() out of the loop.",
				  "Take the barrier out of the loop.");
	if (!uses_pytorch(job))
		advice =
			"Overlap it with compute, on a stream of its own; send less, or less often; or keep the GPUs within one node.";
	else if (tc_is(collective, "broadcast"))
		advice =
			"A broadcast waits for its root, so see whether that rank comes late. If DistributedDataParallel sends the model's buffers, set broadcast_buffers=False.";
	else if (tc_is(collective, "all_to_all"))
		advice =
			"Spread the experts or embedding tables evenly over the ranks, send in lower precision, and overlap it with compute (async_op=True).";
	else if (!trains)
		advice =
			"Split the model over fewer GPUs, keep those within one node, or use a larger batch.";
	else if (tc_is(collective, "all_reduce"))
		advice =
			"With DistributedDataParallel, lower bucket_cap_mb so that gradients leave while the backward pass runs, or raise it if there are many short calls. Send less with bf16_compress_hook, or less often with no_sync() and a larger batch.";
	else if (tc_is(collective, "all_gather") || tc_is(collective, "reduce_scatter"))
		advice =
			"With FSDP, wrap each block and prefetch the next, use mixed precision, shard only within a node (HYBRID_SHARD), or use a larger batch.";
	return tc_phrase("%s NCCL_DEBUG=INFO shows whether the fast links are used.", advice);
}

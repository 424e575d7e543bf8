/* Nests the host's spans, to find what is around each API call and what each thread does when. */
#include "trace.h"

#define RECENT_OPERATORS 1024

/* An open span, with what it inherits from those around it. */
struct frame {
	int64_t end, external_id;
	int64_t copy_start;
	uint32_t operator_name, loader, message;
	struct product product;
	uint32_t call; /* the innermost name that a user would know */
	enum stall stall;
	uint8_t collective;
	bool in_aten, in_item, in_copy, in_compiler;
};

struct stack {
	struct frame *frames;
	size_t depth, capacity;
	int64_t now;	     /* the thread is accounted for until then */
	struct doing latest; /* it may yet grow */
	uint32_t true_thread;
	struct tc_interval set_up; /* for its next launch of a kernel */
};

struct host {
	struct trace *trace;
	struct stack *stacks; /* by thread */
	struct capture {
		int64_t start;
		bool is_open;
	} * captures;  /* by process, since a backward pass is captured on another thread */
	uint32_t item; /* the name aten::item */
	struct place {
		uint32_t thread;
		size_t depth;	    /* from 1 */
	} recent[RECENT_OPERATORS]; /* by their external ids */
};

static const struct frame outside = { .external_id = NO_ID,
				      .copy_start = NEVER,
				      .operator_name = TC_NONE,
				      .loader = TC_NONE,
				      .product = { .flop = TC_NONE },
				      .message = TC_NONE,
				      .call = TC_NONE };

static void keep_latest(struct host *h, const struct stack *stack)
{
	if (tc_length(stack->latest.time))
		tc_sorter_add(&h->trace->doings, 0, TC_BYTES(stack->latest));
}

/* The thread's innermost span fills the time until then. */
static void pass_time(struct host *h, struct stack *stack, int64_t until)
{
	struct doing *const latest = &stack->latest;

	if (stack->depth && until > stack->now) {
		const struct frame *const top = &stack->frames[stack->depth - 1];

		if (latest->time.end != stack->now || latest->call != top->call ||
		    latest->loader != top->loader || latest->stall || top->stall) {
			keep_latest(h, stack);
			latest->time.start = stack->now;
			latest->call = top->call;
			latest->loader = top->loader;
			latest->stall = top->stall;
			latest->copy_start = top->copy_start;
		}
		latest->time.end = until;
	}
	stack->now = TC_MAX(stack->now, until);
}

/* Rounded times make spans cross. As in tc-hierarchy, the midpoint then decides. */
static void close_frames_before(struct host *h, struct stack *stack, struct tc_interval time)
{
	const int64_t middle = time.start + tc_length(time) / 2;

	for (; stack->depth; stack->depth--) {
		const int64_t end = stack->frames[stack->depth - 1].end;

		if (time.end <= end || middle < end)
			break;
		pass_time(h, stack, TC_MIN(end, time.start));
	}
	pass_time(h, stack, time.start);
}

/*
 * In early 2021 an API call had another tid than its operator, so only the external id links the
 * two.
 */
static uint32_t true_thread_of(struct host *h, const struct span *call)
{
	const struct thread *const threads = h->trace->threads.values;
	const struct place place = h->recent[(uint64_t)call->external_id % RECENT_OPERATORS];
	const struct stack *const other = &h->stacks[place.thread];

	if (threads[call->thread].has_operators || call->external_id == NO_ID || !place.depth ||
	    place.depth > other->depth ||
	    threads[place.thread].process != threads[call->thread].process)
		return h->stacks[call->thread].true_thread;
	const struct frame *const frame = &other->frames[place.depth - 1];

	if (frame->external_id != call->external_id || frame->end < call->time.end)
		return h->stacks[call->thread].true_thread;
	if (h->trace->traits[call->name].launches_kernel)
		h->stacks[call->thread].true_thread = place.thread;
	return place.thread;
}

/* Names a stall after the user's own call, such as item(), if the operators around it show that. */
static void enter_stalling_call(const struct host *h, struct frame *frame, const struct span *call,
				enum stall stall)
{
	frame->call = call->name;
	frame->stall = stall;
	if (stall == STALL_ALLOCATOR)
		return;
	if (frame->in_item) {
		frame->call = h->item;
		frame->stall = STALL_ITEM;
	} else if (frame->in_copy) {
		frame->stall = STALL_COPY;
	} else if (frame->in_aten && stall == STALL_SYNC) {
		frame->call = frame->operator_name;
	}
	if (stall == STALL_COPY)
		frame->copy_start = call->time.start;
}

static struct frame frame_of(const struct host *h, const struct span *span, struct frame frame)
{
	const struct host_traits *const traits = &h->trace->traits[span->name];

	frame.end = span->time.end;
	frame.external_id = span->external_id;
	frame.in_compiler |= traits->compiles;
	/* Calls made inside PyTorch's own operators are not the user's code. */
	if (!frame.in_aten && !frame.stall)
		frame.call = span->name;
	if (span->message != TC_NONE)
		frame.message = span->message;
	if (traits->collective)
		frame.collective = traits->collective;
	if (span->role == TC_DATA_LOADER) {
		frame.loader = span->name;
	} else if (span->role == TC_OPERATOR) {
		frame.operator_name = span->name;
		frame.product = (struct product){ span->arrival, span->flop };
		frame.in_aten |= traits->is_aten;
		frame.in_item |= traits->is_item;
		frame.in_copy = traits->is_copy;
	} else if (span->role == TC_API_CALL && traits->stall && !frame.stall) {
		enter_stalling_call(h, &frame, span, traits->stall);
	}
	return frame;
}

static struct capture *capture_of(const struct host *h, uint32_t thread)
{
	return &h->captures[h->trace->threads.values[thread].process];
}

static void look_for_warm_up(struct host *h, const struct span *call, uint32_t thread,
			     const struct frame *frame)
{
	const struct host_traits *const traits = &h->trace->traits[call->name];
	struct capture *const capture = capture_of(h, thread);
	struct tc_interval *const set_up = &h->stacks[thread].set_up;

	if (traits->host_call == BEGINS_CAPTURE) {
		*capture = (struct capture){ call->time.start, true };
	} else if (traits->host_call == ENDS_CAPTURE && capture->is_open) {
		add_warm_up(h->trace, thread, CAPTURE,
			    (struct tc_interval){ capture->start, call->time.end });
		capture->is_open = false;
	} else if (traits->host_call == BUILDS_GRAPH) {
		add_warm_up(h->trace, thread, CAPTURE, call->time);
	} else if (traits->host_call == LOADS_MODULE) {
		add_warm_up(h->trace, thread, LOADING, call->time);
	} else if (tc_length(call->time) >= SLOW_CALL && frame->in_aten &&
		   !traits->launches_kernel &&
		   (!traits->stall || traits->stall == STALL_ALLOCATOR)) {
		set_up->start = tc_length(*set_up) ? set_up->start : call->time.start;
		set_up->end = call->time.end;
	}
}

static void add_launch(struct host *h, const struct span *call, uint32_t thread,
		       const struct frame *frame)
{
	struct trace *const trace = h->trace;
	const struct launch launch = {
		.correlation = call->correlation,
		.time = call->time,
		.set_up = h->stacks[thread].set_up,
		.process = trace->threads.values[thread].process,
		.thread = thread,
		.call = frame->stall ? frame->call : call->name,
		.operator_name = frame->operator_name,
		.product = frame->product,
		.message = frame->message,
		.collective = frame->collective,
		.launches_graph = trace->traits[call->name].host_call == REPLAYS_GRAPH,
		/* A launch that is captured into a graph runs nothing. */
		.launches_kernel = trace->traits[call->name].launches_kernel &&
				   !capture_of(h, thread)->is_open,
	};

	if (launch.launches_kernel)
		h->stacks[thread].set_up = (struct tc_interval){ 0 };
	tc_sorter_add(&trace->launches, 0, TC_BYTES(launch));
}

static void enter(struct host *h, const struct span *span)
{
	const uint32_t thread = span->role == TC_API_CALL ? true_thread_of(h, span) : span->thread;
	struct stack *const stack = &h->stacks[thread];
	struct process *const process = &h->trace->processes.values[stack->latest.process];

	process->start = TC_MIN(process->start, span->time.start);
	close_frames_before(h, stack, span->time);
	TC_GROW(stack->frames, stack->capacity, stack->depth + 1);
	struct frame *const frame = &stack->frames[stack->depth];

	*frame = frame_of(h, span, stack->depth ? frame[-1] : outside);
	if (frame->in_compiler && !(stack->depth && frame[-1].in_compiler))
		add_warm_up(h->trace, thread, COMPILING, span->time);
	if (span->role == TC_API_CALL)
		look_for_warm_up(h, span, thread, frame);
	/* A blocking copy is two calls, of which the second waits for the first. */
	if (stack->depth++ && frame[-1].in_copy && frame->stall == STALL_COPY)
		frame[-1].copy_start = frame->copy_start;
	if (span->role == TC_OPERATOR)
		h->recent[(uint64_t)span->external_id % RECENT_OPERATORS] =
			(struct place){ thread, stack->depth };
	else if (span->role == TC_API_CALL && span->correlation != NO_ID)
		add_launch(h, span, thread, frame);
}

void follow_host(struct trace *trace)
{
	struct host h = { .trace = trace,
			  .stacks = tc_zeroed(trace->threads.keys.count, sizeof(*h.stacks)),
			  .captures = tc_zeroed(trace->processes.keys.count, sizeof(*h.captures)),
			  .item = quoted_name(trace, TC_STR("aten::item")) };

	for (uint32_t i = 0; i < trace->threads.keys.count; i++)
		h.stacks[i] =
			(struct stack){ .now = NEVER,
					.latest = { .time = { NEVER, NEVER },
						    .process = trace->threads.values[i].process,
						    .thread = i },
					.true_thread = i };
	tc_sorter_sort(&trace->spans);
	for (const struct span *span; (span = tc_sorter_peek(&trace->spans));
	     tc_sorter_pop(&trace->spans))
		enter(&h, span);
	for (struct stack *stack = h.stacks; stack < h.stacks + trace->threads.keys.count;
	     stack++) {
		for (; stack->depth; stack->depth--)
			pass_time(&h, stack, stack->frames[stack->depth - 1].end);
		keep_latest(&h, stack);
		tc_free(stack->frames);
	}
	tc_free(h.stacks);
	tc_free(h.captures);
	tc_sorter_clear(&trace->spans);
}

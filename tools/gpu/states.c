/* Cuts each device's window into states, and finds what the host was doing while it idled. */
#include "trace.h"

/* A call that waits less than this for the device has only its own overhead. */
#define SHORTEST_STALL 50000
/* Queued work starts within microseconds, unless something that the trace lacks comes first. */
#define LONG_QUEUE 1000000

enum cause { NO_CAUSE, DATA_LOADING, QUEUED, WARM_UP, LAUNCH, SYNC, HOST_WORK, UNKNOWN };
static const char *const cause_names[] = { NULL,     "data-loader", "queued", "warm-up",
					   "launch", "sync",	    "host",   "unknown" };

struct stalling {
	enum stall stall;
	uint32_t call;
};

struct state {
	struct tc_interval time;
	const struct step *step;
	enum work work;
	enum cause cause;
	uint32_t because;
	struct stalling stalling;
};

/* What a thread of the host was last seen doing. */
struct watched {
	struct doing stretch, known_copy;
};

struct sweep {
	struct trace *trace;
	struct watched *threads;
	uint32_t lost_kernel, long_gap, latency, warm_ups[WARM_UPS]; /* names */

	/* The rest is for one device. */
	const struct process *process;
	uint32_t process_number, device;
	int64_t start, now;
	int64_t warm_up_ends[WARM_UPS];
	size_t step; /* the first that ends after `now` */
	struct state pending;
	struct {
		int64_t end;
		uint32_t because;
	} running[IDLE];
	int64_t idle_since;
	int64_t latest_launch; /* of the activities so far */
	uint32_t latest_thread;
	int64_t lost_launch; /* the latest whose kernel is not in the trace */

	/* The host's stall, and the time that it has `lost` by waiting for the device. */
	struct stalling stalled;
	int64_t lost;
	int64_t wait_start, waited; /* of the call that is waiting now */
};

static const struct stalling not_stalled = { NO_STALL, TC_NONE };

static void write_pending(struct sweep *s)
{
	const struct state *const state = &s->pending;
	struct trace *const trace = s->trace;

	if (!tc_length(state->time))
		return;
	struct tc_buf *const out = tc_begin(trace->tool);

	put_word(out, TC_STR(",\"kind\":\"async\",\"name\":"), work_names[state->work]);
	put_name(out, TC_STR(""), trace, trace->devices.values[s->device].members);
	TC_PUT(out, ",\"ts\":");
	tc_put_time(out, state->time.start);
	TC_PUT(out, ",\"dur\":");
	tc_put_time(out, tc_length(state->time));
	if (state->step) {
		TC_PUT(out, ",\"step\":");
		tc_put_int(out, state->step->number);
	}
	if (state->cause)
		put_word(out, TC_STR(",\"cause\":"), cause_names[state->cause]);
	put_name(out, TC_STR(",\"because\":"), trace, state->because);
	if (state->stalling.stall) {
		put_word(out, TC_STR(",\"stall\":"), stall_names[state->stalling.stall]);
		put_name(out, TC_STR(",\"stalled_by\":"), trace, state->stalling.call);
	}
	tc_end(trace->tool);
}

static void add_state(struct sweep *s, const struct state *state)
{
	struct state *const last = &s->pending;

	if (last->time.end == state->time.start && last->work == state->work &&
	    last->cause == state->cause && last->because == state->because &&
	    last->step == state->step && last->stalling.stall == state->stalling.stall &&
	    last->stalling.call == state->stalling.call) {
		last->time.end = state->time.end;
	} else {
		write_pending(s);
		*last = *state;
	}
}

/* Each check of what holds now also cuts the state's end to when its answer may change. */
static void end_by(struct state *state, int64_t time)
{
	if (time > state->time.start && time < state->time.end)
		state->time.end = time;
}

static void find_step(struct sweep *s, struct state *state)
{
	const struct process *const process = s->process;

	while (s->step < process->step_count && process->steps[s->step].time.end <= s->now)
		s->step++;
	if (s->step == process->step_count)
		return;
	const struct step *const step = &process->steps[s->step];

	end_by(state, step->time.start);
	end_by(state, step->time.end);
	state->step = step->time.start <= s->now ? step : NULL;
}

static void catch_up_with_host(struct sweep *s, struct state *state)
{
	struct tc_sorter *const doings = &s->trace->doings;

	for (const struct doing *doing;
	     (doing = tc_sorter_peek(doings)) && doing->process == s->process_number;
	     tc_sorter_pop(doings)) {
		if (doing->time.start > s->now) {
			end_by(state, doing->time.start);
			return;
		}
		if (doing->kind == STRETCH)
			s->threads[doing->thread].stretch = *doing;
		else if (doing->kind == KNOWN_COPY)
			s->threads[doing->thread].known_copy = *doing;
		else if (doing->kind == LOST_KERNEL)
			s->lost_launch = doing->time.start;
		else if (doing->warm_up != SET_UP || sets_up_once(s->process))
			s->warm_up_ends[doing->warm_up] =
				TC_MAX(s->warm_up_ends[doing->warm_up], doing->time.end);
	}
}

/* What the thread does now, or NULL. */
static const struct doing *doing_of(const struct sweep *s, uint32_t thread, struct state *state)
{
	if (thread == TC_NONE)
		return NULL;
	const struct doing *const doing = &s->threads[thread].stretch;

	if (doing->time.start > s->now || doing->time.end <= s->now)
		return NULL;
	end_by(state, doing->time.end);
	return doing;
}

static struct stalling stalling_of(const struct sweep *s, const struct doing *doing)
{
	if (!doing)
		return not_stalled;
	const struct doing *const copy = &s->threads[doing->thread].known_copy;
	const bool is_known = doing->stall == STALL_COPY && copy->kind == KNOWN_COPY &&
			      copy->time.start == doing->copy_start;
	const enum stall stall = is_known ? copy->stall : doing->stall;

	return stall ? (struct stalling){ stall, doing->call } : not_stalled;
}

/* The device is busy. If the host waits for it, the host loses its lead. */
static void note_wait(struct sweep *s, const struct doing *doing, const struct state *state)
{
	const struct stalling stalling = stalling_of(s, doing);

	if (!doing || !stalling.stall)
		return;
	if (doing->time.start != s->wait_start)
		s->waited = 0;
	s->wait_start = doing->time.start;
	s->waited += tc_length(state->time);
	if (s->waited >= SHORTEST_STALL && s->waited > s->lost) {
		s->lost = s->waited;
		s->stalled = stalling;
	}
}

static void blame_stall(struct sweep *s, const struct doing *on_launcher, struct state *state)
{
	state->stalling = stalling_of(s, on_launcher);
	if (state->stalling.stall || !s->lost)
		return;
	if (s->lost < tc_length(state->time))
		state->time.end = s->now + s->lost;
	state->stalling = s->stalled;
}

static const struct doing *in_loader(const struct doing *doing)
{
	return doing && doing->loader != TC_NONE ? doing : NULL;
}

/* Whether the trace can tell what holds up `next`, or the end of the window if that is NULL. */
static bool is_explained(const struct sweep *s, const struct turn *next, const struct state *state)
{
	if (s->lost_launch > s->latest_launch && (!next || s->lost_launch < next->launch.start))
		return false;
	if (next)
		return next->thread != TC_NONE;
	/* When steps go on without any activity, the profiler has stopped recording those. */
	return s->latest_thread != TC_NONE &&
	       (!state->step || state->step->time.start < s->idle_since);
}

/* A wait before the first activity is for work that was launched before the trace. */
static bool waits_for_earlier_work(const struct sweep *s, const struct doing *doing)
{
	return s->idle_since == s->start && doing &&
	       (doing->stall == STALL_SYNC || doing->stall == STALL_ITEM);
}

/* Whether the host makes no more calls in the last step, which lasts until the profiler stops. */
static bool host_is_done(const struct sweep *s)
{
	const struct doing *const next = tc_sorter_peek(&s->trace->doings);

	return !next || next->process != s->process_number ||
	       next->time.start >= s->process->steps_end;
}

static enum warm_up warm_up_now(const struct sweep *s)
{
	for (enum warm_up kind = COMPILING; kind < WARM_UPS; kind++)
		if (s->warm_up_ends[kind] > s->now)
			return kind;
	return NO_WARM_UP;
}

/* How long the device is idle with the activity in its queue, if that is long; otherwise 0. */
static int64_t long_queue_before(const struct sweep *s, const struct turn *turn)
{
	const int64_t time = turn->time.start - TC_MAX(turn->launch.end, s->idle_since);

	return turn->thread != TC_NONE && time >= LONG_QUEUE ? time : 0;
}

static void explain_idleness(struct sweep *s, const struct turn *next,
			     const struct doing *on_launcher, const struct doing *on_main,
			     struct state *state)
{
	const struct doing *const loading =
		in_loader(on_launcher) ? on_launcher : in_loader(on_main);
	const bool has_launch = next && next->thread != TC_NONE;
	const enum warm_up warm_up = warm_up_now(s);

	if (has_launch) {
		end_by(state, next->launch.start);
		end_by(state, next->launch.end);
	}
	if (has_launch && next->launch.end <= s->now && long_queue_before(s, next)) {
		state->cause = QUEUED;
		state->because = next->follows_loss ? s->lost_kernel : s->long_gap;
		return;
	}
	if (loading) {
		state->cause = DATA_LOADING;
		state->because = loading->loader;
	} else if (has_launch && next->launch.end <= s->idle_since) {
		state->cause = QUEUED;
		state->because = next->follows_loss ? s->lost_kernel : TC_NONE;
	} else if (warm_up) {
		end_by(state, s->warm_up_ends[warm_up]);
		state->cause = WARM_UP;
		state->because = s->warm_ups[warm_up];
	} else if (!is_explained(s, next, state) || waits_for_earlier_work(s, on_launcher) ||
		   (!next && !on_launcher && !on_main && host_is_done(s))) {
		state->cause = UNKNOWN;
	} else if (has_launch && next->launch.start <= s->now) {
		state->cause = LAUNCH;
		state->because = s->now < next->launch.end ? next->call : s->latency;
		blame_stall(s, on_launcher, state);
	} else {
		state->cause = on_launcher && on_launcher->stall ? SYNC : HOST_WORK;
		state->because = on_launcher ? on_launcher->call :
				 on_main     ? on_main->call :
					       TC_NONE;
		blame_stall(s, on_launcher, state);
	}
	if (state->cause != QUEUED)
		s->lost -= TC_MIN(s->lost, tc_length(state->time));
}

/* Accounts for the time until `next` starts, or if that is NULL, until the window ends. */
static void advance(struct sweep *s, int64_t until, const struct turn *next)
{
	const uint32_t main_thread = s->process->main_thread;
	const uint32_t thread = next		       ? next->thread :
				main_thread != TC_NONE ? main_thread :
							 s->latest_thread;

	while (s->now < until) {
		struct state state = { .time = { s->now, until },
				       .work = COMPUTE,
				       .because = TC_NONE,
				       .stalling = not_stalled };

		find_step(s, &state);
		catch_up_with_host(s, &state);
		const struct doing *const on_launcher = doing_of(s, thread, &state);
		const struct doing *const on_main = doing_of(s, main_thread, &state);

		while (state.work < IDLE && s->running[state.work].end <= s->now)
			state.work++;
		if (state.work == IDLE) {
			explain_idleness(s, next, on_launcher, on_main, &state);
		} else {
			end_by(&state, s->running[state.work].end);
			state.because = s->running[state.work].because;
			note_wait(s, on_launcher && on_launcher->stall ? on_launcher : on_main,
				  &state);
		}
		add_state(s, &state);
		s->now = state.time.end;
	}
}

static void start_turn(struct sweep *s, const struct turn *turn)
{
	struct doubts *const doubts = &s->trace->doubts;
	const int64_t long_queue = long_queue_before(s, turn);

	doubts->long_queues += long_queue > 0;
	doubts->long_queue_time += (double)long_queue;
	if (turn->thread != TC_NONE) {
		s->latest_launch = TC_MAX(s->latest_launch, turn->launch.start);
		s->latest_thread = turn->thread;
	}
	if (turn->time.end > s->running[turn->work].end) {
		s->running[turn->work].end = turn->time.end;
		s->running[turn->work].because = turn->because;
	}
	s->idle_since = TC_MAX(s->idle_since, turn->time.end);
}

/*
 * The window starts at the host's first call, unless the first activity spends most of the time
 * since then in the queue: the device was then busy with work from before the trace.
 */
static int64_t window_start(const struct process *process, const struct turn *first)
{
	const int64_t start =
		TC_MIN(first->time.start, process->steps ? process->steps->time.start : INT64_MAX);

	/* Without its launch, it was itself launched before the trace. */
	if (first->thread == TC_NONE)
		return start;
	const int64_t queued = first->time.start - first->launch.end;

	return queued >= LONG_QUEUE && queued > first->launch.end - process->start ?
		       start :
		       TC_MIN(start, process->start);
}

static void sweep_device(struct trace *trace, struct watched *threads, const struct turn *turn)
{
	const struct process *const process = &trace->processes.values[turn->process];
	const int64_t start = window_start(process, turn);
	struct sweep s = { .trace = trace,
			   .threads = threads,
			   .lost_kernel = quoted_name(trace, TC_STR("lost kernel")),
			   .long_gap = quoted_name(trace, TC_STR("long gap")),
			   .latency = quoted_name(trace, TC_STR("launch latency")),
			   .process = process,
			   .process_number = turn->process,
			   .device = turn->device,
			   .start = start,
			   .now = start,
			   .pending.time = { NEVER, NEVER },
			   .running = { { .end = start }, { .end = start }, { .end = start } },
			   .idle_since = start,
			   .latest_launch = NEVER,
			   .lost_launch = NEVER,
			   .latest_thread = TC_NONE };

	for (enum warm_up kind = COMPILING; kind < WARM_UPS; kind++) {
		s.warm_ups[kind] = quoted_name(trace, tc_str_of(warm_up_names[kind]));
		s.warm_up_ends[kind] = kind == FIRST_PASS ? cold_until(process) : NEVER;
	}
	while (turn && turn->device == s.device) {
		advance(&s, turn->time.start, turn);
		start_turn(&s, turn);
		tc_sorter_pop(&trace->turns);
		turn = tc_sorter_peek(&trace->turns);
	}
	advance(&s, TC_MAX(s.idle_since, process->steps_end), NULL);
	write_pending(&s);
}

void write_states(struct trace *trace)
{
	struct watched *const threads = tc_zeroed(trace->threads.keys.count, sizeof(*threads));
	struct tc_sorter *const doings = &trace->doings;
	uint32_t process = TC_NONE;

	tc_sorter_sort(&trace->turns);
	tc_sorter_sort(doings);
	for (const struct turn *turn; (turn = tc_sorter_peek(&trace->turns));) {
		/* Each device of a process rereads that process's doings from the start. */
		if (turn->process == process) {
			tc_sorter_rewind(doings);
		} else {
			process = turn->process;
			for (const struct doing *doing;
			     (doing = tc_sorter_peek(doings)) && doing->process < process;)
				tc_sorter_pop(doings);
			tc_sorter_mark(doings);
		}
		sweep_device(trace, threads, turn);
	}
	tc_free(threads);
}

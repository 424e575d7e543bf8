/* Cuts a window into pieces, by what its thread did and by what those that it waited for did. */
#include "waits.h"

#define LONGEST_CHAIN 16

/* An instant of a trace. Whatever looks at it lowers `until` to the next change that it sees. */
struct moment {
	const struct waits *waits;
	uint32_t trace;
	int64_t ts, until;
};

/* A thread at a moment. */
struct view {
	int32_t tid;
	struct thread *thread;
	enum state state;
	const struct period *stint, *call; /* either may be NULL */
	uint32_t stack;
	uint32_t lock; /* the stack with the contention that it waits for: its own, or a server's */
	int32_t owner_tid; /* of that lock, or 0 */
};

static uint32_t stack_at(struct moment *m, struct thread *thread)
{
	const struct period *const period = period_at(&thread->stacks, m->ts, &m->until);

	return period ? period->stack : 0;
}

static struct thread *server_of(const struct moment *m, const struct period *call)
{
	return call && call->call.phase == RECEIVED ?
		       find_thread(m->waits, m->trace, call->call.server_tid) :
		       NULL;
}

/*
 * The number after an owner's name is its tid only if that thread is of the waiter's process. Where
 * the trace does not say, the thread must have the owner's name, of which the kernel keeps one end.
 */
static int32_t owner_of(const struct moment *m, struct thread *waiter, uint32_t stack)
{
	const struct contention *const lock = &m->waits->stacks[stack].contention;

	if (lock->owner_tid || !lock->owner_number)
		return lock->owner_tid;
	struct thread *const owner = find_thread(m->waits, m->trace, lock->owner_number);
	const struct tc_str comm = text_of(m->waits, comm_before(owner, m->ts + 1));
	const struct tc_str name = text_of(m->waits, lock->owner);
	const bool fits = owner->pid && waiter->pid ?
				  owner->pid == waiter->pid :
				  comm.size && (tc_starts(name, comm) || tc_ends(name, comm));

	return fits ? lock->owner_number : 0;
}

/* A server may itself be in a call, whose server then holds up both. */
static void find_lock(struct moment *m, struct view *view)
{
	struct thread *thread = view->thread;

	for (size_t depth = 0; depth < LONGEST_CHAIN; depth++) {
		const uint32_t stack = stack_at(m, thread);

		if (m->waits->stacks[stack].contention.is_monitor) {
			view->lock = stack;
			view->owner_tid = owner_of(m, thread, stack);
			return;
		}
		thread = server_of(m, period_at(&thread->calls, m->ts, &m->until));
		if (!thread)
			return;
	}
}

static struct view look_at(struct moment *m, int32_t tid)
{
	struct view view = { .tid = tid, .thread = find_thread(m->waits, m->trace, tid) };

	view.stint = period_at(&view.thread->stints, m->ts, &m->until);
	view.call = period_at(&view.thread->calls, m->ts, &m->until);
	view.stack = stack_at(m, view.thread);
	view.state = view.stint ? view.stint->stint.state : UNKNOWN;
	if (view.state != SLEEP)
		return view;
	find_lock(m, &view);
	view.state = view.lock ? LOCK : view.call ? BINDER : SLEEP;
	return view;
}

static bool is_asleep(const struct view *view)
{
	return view->state == SLEEP || view->state == BINDER || view->state == LOCK;
}

static int64_t woken_at(const struct view *view)
{
	return view->stint->end - view->stint->stint.waking_time;
}

/*
 * The thread that a sleeper waits for, or 0. Without flags, a waker may be a thread that an
 * interrupt hit, so it counts only if the sleeper is known to wait for that very thread.
 */
static int32_t awaited_by(const struct moment *m, const struct view *view)
{
	const struct stint *const stint = &view->stint->stint;
	const int32_t owner_tid = owner_of(m, view->thread, view->stack);
	const struct call call = view->call ? view->call->call : (struct call){ 0 };

	if (stint->waker_tid && (stint->is_waker_sure || stint->waker_tid == owner_tid ||
				 stint->waker_tid == call.server_tid))
		return stint->waker_tid;
	return call.phase == REPLIED ? 0 : call.server_tid;
}

static bool is_among(const int32_t *tids, size_t count, int32_t tid)
{
	while (count && tids[count - 1] != tid)
		count--;
	return count;
}

/* The thread at the end of the chain, which is the sleeper itself if it waits for none. */
static struct view follow_chain(struct moment *m, struct view view)
{
	int32_t chain[LONGEST_CHAIN];

	for (size_t length = 0; length < LONGEST_CHAIN && is_asleep(&view);) {
		const int64_t woken = woken_at(&view);
		const int32_t tid = awaited_by(m, &view);
		const bool is_waker = tid == view.stint->stint.waker_tid;

		chain[length++] = view.tid;
		if (!tid || m->ts >= woken || is_among(chain, length, tid))
			break;
		m->until = TC_MIN(m->until, woken);
		view = look_at(m, tid);
		/* It cannot have woken the other in its sleep, so events are missing. */
		if (is_waker && is_asleep(&view) && woken_at(&view) > woken)
			view.state = UNKNOWN;
	}
	return view;
}

/* Text traces name no processes, but a process's first thread mostly has its name. */
static text_id server_name(const struct moment *m, const struct call *call)
{
	struct thread *const first = find_thread(m->waits, m->trace, call->server_pid);

	return call->server ? call->server : comm_before(first, m->ts + 1);
}

static void describe_call(struct moment *m, const struct period *call, struct piece *piece)
{
	struct thread *const server = server_of(m, call);

	piece->server = server_name(m, &call->call);
	piece->server_pid = call->call.server_pid;
	if (server)
		piece->server_slice = m->waits->stacks[stack_at(m, server)].outermost;
}

static void describe_holder(const struct moment *m, const struct view *holder, struct piece *piece)
{
	piece->holder = comm_before(holder->thread, m->ts + 1);
	piece->holder_tid = holder->tid;
	piece->holder_state = holder->state;
	piece->holder_slice = m->waits->stacks[holder->stack].name;
}

/* Outside all slices a main thread waits for a message. SurfaceFlinger's timer waits for vsync. */
static bool is_idle(struct moment *m, const struct view *view, const struct piece *piece)
{
	const struct tc_str holder = text_of(m->waits, piece->holder);

	if (piece->holder_state == SLEEP &&
	    (TC_IS(holder, "TimerDispatch") || TC_IS(holder, "DispSync")))
		return true;
	if (m->ts < view->thread->blind_until)
		m->until = TC_MIN(m->until, view->thread->blind_until);
	return !view->stack && m->ts >= view->thread->blind_until;
}

static bool is_before_thread(struct moment *m, const struct window *window)
{
	const struct tc_tasks *const tasks = &m->waits->scheduler.tasks;
	const uint32_t number = tc_find_task(tasks, window->trace, window->tid);
	const int64_t created = number == TC_NONE ? TC_UNTRACED : tasks->all.values[number].created;

	if (m->ts >= created || created > window->end)
		return false;
	m->until = TC_MIN(m->until, created);
	return true;
}

static struct piece describe(struct moment *m, const struct window *window)
{
	if (period_at(&m->waits->traces[m->trace].gaps, m->ts, &m->until))
		return (struct piece){ .state = UNKNOWN };
	const struct view view = look_at(m, window->tid);
	const struct view holder = follow_chain(m, view);
	struct piece piece = { .state = view.state,
			       .stack = view.stack,
			       .lock = view.lock,
			       .owner_tid = view.owner_tid };

	if (view.stint)
		piece.comm = view.stint->stint.comm;
	if (view.stint && !is_asleep(&view))
		piece.caller = view.stint->stint.caller;
	if (view.state == UNKNOWN)
		piece.is_before_thread = is_before_thread(m, window);
	if (view.call)
		describe_call(m, view.call, &piece);
	if (holder.tid != view.tid)
		describe_holder(m, &holder, &piece);
	if (view.state == SLEEP && window->launch)
		piece.is_idle = is_idle(m, &view, &piece);
	return piece;
}

void account(struct waits *w, const struct window *window)
{
	struct piece held = { 0 };
	int64_t start = window->start, ts = window->start;

	while (ts < window->end && tc_ok(&w->tool)) {
		struct moment m = { w, window->trace, ts, window->end };
		const struct piece piece = describe(&m, window);

		if (ts > start && memcmp(&piece, &held, sizeof(piece)) != 0) {
			write_piece(w, window, &held, start, ts);
			start = ts;
		}
		held = piece;
		ts = m.until;
	}
	if (ts > start)
		write_piece(w, window, &held, start, ts);
}

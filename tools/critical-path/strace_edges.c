/* Which of strace's calls signal, and which wait for them. */
#include "strace.h"

#define CHANCE_PART 32
#define BLOCKED_OPEN (100 * MILLISECOND)
#define MOST_LONE_OPENS 2

uint32_t channel_at(struct strace *s, const struct thread *thread, int32_t edge, int64_t subject,
		    int64_t within)
{
	const int64_t key[] = { (int64_t)thread->run << 8 | edge, subject, within };

	return channel_of(s->graph, TC_BYTES(key));
}

uint32_t edge_channel(struct strace *s, const struct thread *thread, int32_t edge, int64_t subject)
{
	return channel_at(s, thread, edge, subject, 0);
}

/* At one moment signals come before the ends of waits, but a thread's own signal must follow its
 * wait. */
void signal_on(struct strace *s, const struct thread *thread, int64_t time, uint32_t channel)
{
	add_signal(s->graph, thread->strand, time + (time == thread->waited_until), channel);
}

void signal_edge(struct strace *s, const struct thread *thread, int64_t time, int32_t edge,
		 int64_t subject)
{
	signal_on(s, thread, time, edge_channel(s, thread, edge, subject));
}

/* In a PID namespace the child has another id, and then the latest child to exit stands in. */
static void follow_reap(struct strace *s, struct thread *thread, const struct call *call)
{
	const uint32_t exit = edge_channel(s, thread, EXIT, call->target.child);
	const uint32_t any_exit = edge_channel(s, thread, CHILD_EXIT, thread->pid);

	if (call->role == REAPS)
		signal_edge(s, thread, waiting_since(thread, call), AWAITED, call->target.child);
	s->graph->channels.values[exit].standby = call->role == REAPS ? any_exit : 0;
	end_streak(s, thread, call, (struct wait){ .channel = exit, .patience = ANY_DELAY });
}

/* A moment's wait after long work is chance, as for a lock that some background thread happens to
 * hold. */
static void follow_wake(struct strace *s, struct thread *thread, struct call *call,
			uint32_t channel)
{
	const int64_t start = waiting_since(thread, call);

	if (call->time.end - start < (start - thread->woken) / CHANCE_PART) {
		call->item.state = RUNNABLE;
		thread->streak.is_open = false;
		return;
	}
	thread->woken = call->time.end;
	end_streak(s, thread, call,
		   (struct wait){ .channel = channel, .patience = ANY_DELAY, .needs_news = true });
}

static void recall_futex(struct thread *thread, struct call *call)
{
	if (TC_IS(call->action, "wait")) {
		thread->futex = call->target;
	} else if (!call->action.size) {
		call->action = TC_STR("wait");
		call->target = thread->futex;
		call->item.state = call->times_out ? TIMEOUT : UNKNOWN;
	}
}

static void follow_futex(struct strace *s, struct thread *thread, struct call *call)
{
	const uint32_t channel = channel_at(s, thread, WAKE, call->target.address,
					    call->target.is_shared ? 0 : thread->pid);
	struct futex_users *const users = TC_MAP_AT(&s->futexes, TC_BYTES(channel));
	const uint64_t bit = UINT64_C(1) << thread->strand % 64;

	if (TC_IS(call->action, "wait") && !call->error.size && thread->tid == thread->pid)
		signal_edge(s, thread, waiting_since(thread, call), AWAITED, -thread->pid);
	if (!TC_IS(call->action, "wait")) {
		users->wakers |= bit;
		users->wakes_all |= TC_IS(call->action, "wake-all");
		signal_on(s, thread, call->time.start, channel);
	} else if (!call->error.size && call->target.child > 0) {
		follow_reap(s, thread, call);
	} else if (!call->error.size) {
		users->waiters |= bit;
		follow_wake(s, thread, call, channel);
	} else if (!TC_IS(call->error, "EAGAIN")) {
		extend_streak(thread, call);
	}
}

void find_mutexes(struct strace *s)
{
	for (uint32_t i = 0; i < s->futexes.keys.count; i++) {
		const struct futex_users *const users = &s->futexes.values[i];
		uint32_t channel;

		memcpy(&channel, tc_interned(&s->futexes.keys, i).at, sizeof(channel));
		if (!users->wakes_all && __builtin_popcountll(users->waiters & users->wakers) > 1)
			s->graph->channels.values[channel].kind = MUTEX;
	}
}

static void unlock(struct strace *s, struct thread *thread, word file, int64_t time)
{
	signal_edge(s, thread, time, UNLOCK, file);
	thread->locked = 0;
}

static void follow_lock(struct strace *s, struct thread *thread, const struct call *call)
{
	const uint32_t channel = edge_channel(s, thread, UNLOCK, call->item.file);

	s->graph->channels.values[channel].kind = FILE_LOCK;
	thread->locked = call->item.file;
	if (call->item.state == LOCK || (thread->streak.is_open && thread->streak.was_for_lock))
		end_streak(s, thread, call,
			   (struct wait){
				   .channel = channel, .patience = PROMPT, .needs_news = true });
}

static void follow_exit(struct strace *s, struct thread *thread, const struct call *call)
{
	const int64_t time = call->time.start;

	if (call->role == EXITS_THREAD) {
		signal_edge(s, thread, time, EXIT, thread->tid);
		signal_edge(s, thread, time, NEWS, 0);
		return;
	}
	signal_edge(s, thread, time, GROUP_EXIT, thread->pid);
	signal_edge(s, thread, time, EXIT, thread->pid);
	signal_edge(s, thread, time, CHILD_EXIT, thread->ppid);
	signal_edge(s, thread, time, ENDING, 0);
	if (thread->locked)
		unlock(s, thread, thread->locked, time);
}

/* A FIFO's open blocks until its other end is opened. Where many opens block, the storage is slow.
 */
static void follow_open(struct strace *s, struct thread *thread, struct call *call)
{
	struct named *const file = named_by(s, call->item.file);
	const bool blocks =
		tc_length(call->time) >= (call->is_channel ? MILLISECOND : BLOCKED_OPEN);
	const bool was_met = file->opener && file->opened > call->time.end - PROMPT &&
			     file->opener != thread->strand;

	if (call->is_channel)
		signal_edge(s, thread, call->time.start, OPENED, call->item.file);
	if (blocks && (call->is_channel || was_met || ++s->lone_opens <= MOST_LONE_OPENS)) {
		const uint32_t channel = edge_channel(s, thread, OPENED, call->item.file);

		if (was_met)
			add_signal(s->graph, file->opener, file->opened, channel);
		file->is_fifo = true;
		call->item = (struct item){ call->item.name, call->item.cat, call->item.file,
					    .state = REMOTE };
		end_streak(s, thread, call,
			   (struct wait){
				   .channel = channel, .patience = PROMPT, .needs_news = true });
	}
	file->opener = thread->strand;
	file->opened = call->time.start;
}

static void follow_close(struct strace *s, struct thread *thread, const struct call *call)
{
	if (call->is_channel)
		signal_edge(s, thread, call->time.start, ENDING, 0);
	if (call->is_socket) {
		thread->streak.is_open = thread->is_connecting = false;
		thread->asked_peer = 0;
	}
	if (thread->locked && thread->locked == call->item.file)
		unlock(s, thread, thread->locked, call->time.start);
}

static void finish_connect(struct strace *s, struct thread *thread, const struct call *poll)
{
	struct call connect = *poll;

	connect.item.name = word_of(s->graph, TC_STR("\"connect\""));
	thread->streak.latest_time = 0;
	thread->is_connecting = false;
	end_streak(s, thread, &connect, (struct wait){ 0 });
}

/* A poll does not say what it is for, so it is taken to be for the answer that is due. */
static void follow_idle(struct strace *s, struct thread *thread, struct call *call)
{
	if (call->role == POLLS && thread->asked_peer) {
		call->item.peer = thread->asked_peer;
		call->item.state = call->times_out				  ? TIMEOUT :
				   thread->may_see_peer && !thread->is_connecting ? UNKNOWN :
										    REMOTE;
	} else if (call->times_out && !call->item.file) {
		const struct vain_try tried = thread->tried;

		explain_sleep(thread, &call->item);
		/* A sleep that a signal cuts short goes on in the next call. */
		if (call->role == SLEEPS && call->error.size)
			thread->tried = tried;
	}
	if (call->times_out)
		add_nap(s, thread, call->time, call->item);
	if (call->role == POLLS && thread->is_connecting && call->result > 0)
		finish_connect(s, thread, call);
	else if (call->role != SLEEPS || thread->streak.is_open)
		extend_streak(thread, call);
}

static bool is_idle(const struct call *call)
{
	return call->times_out || call->role == POLLS || call->role == PAUSES;
}

/* Whether it came back without what it was for, and may be tried again. */
static bool is_in_vain(const struct call *call)
{
	if (call->role == REAPS)
		return call->target.child < 0 && !TC_IS(call->error, "ECHILD");
	return (call->role == RECEIVES || call->role == ACCEPTS || call->role == LOCKS) &&
	       call->error.size;
}

static void follow_vain_try(struct strace *s, struct thread *thread, const struct call *call)
{
	if (call->role == REAPS && call->result == 0)
		thread->tried =
			(struct vain_try){ .error = word_of(s->graph, TC_STR("\"WNOHANG\"")) };
	else if (call->role != REAPS)
		thread->tried =
			(struct vain_try){ call->item.file, call->item.peer, call->item.error };
	extend_streak(thread, call);
}

static void follow_success(struct strace *s, struct thread *thread, struct call *call)
{
	const int64_t time = call->time.start;

	switch (call->role) {
	case FORKS:
		thread->streak.is_open = false;
		signal_edge(s, thread, time, BIRTH, call->target.child);
		signal_edge(s, thread, time, ANY_FORK, thread->pid);
		break;
	case EXECUTES:
		signal_edge(s, thread, time, ENDING, 0);
		break;
	case REAPS:
		thread->has_reaped = true;
		follow_reap(s, thread, call);
		break;
	case KILLS:
		signal_edge(s, thread, time, KILL, 0);
		break;
	case MAKES_PIPE:
		named_by(s, call->item.peer)->has_maker = call->item.peer;
		call->item.peer = 0;
		break;
	case LISTENS:
		note_connection(s, thread, call);
		signal_edge(s, thread, time, NEWS, 0);
		break;
	case ACCEPTS:
		note_connection(s, thread, call);
		follow_receive(s, thread, call);
		break;
	case RECEIVES:
		follow_receive(s, thread, call);
		break;
	case OPENS:
		follow_open(s, thread, call);
		break;
	case CLOSES:
		follow_close(s, thread, call);
		break;
	case LOCKS:
		follow_lock(s, thread, call);
		break;
	case UNLOCKS:
		unlock(s, thread, call->item.file, time);
		break;
	default:
		break;
	}
}

void follow_edges(struct strace *s, struct thread *thread, struct call *call)
{
	check_streak(thread, call);
	if (call->role == USES_FUTEX)
		recall_futex(thread, call);
	if (call->item.file && !call->is_channel)
		follow_look_up(s, thread, call);
	if (call->role == SENDS || call->role == RECEIVES)
		follow_transfer(s, thread, call);
	if (call->role == EXITS_THREAD || call->role == EXITS_PROCESS)
		follow_exit(s, thread, call);
	else if (call->is_unfinished)
		add_cause(s->graph, thread->strand,
			  (struct wait){
				  .time.end = call->time.end,
				  .item = thread->gap,
				  .patience = ANY_DELAY,
				  .channel = edge_channel(s, thread, GROUP_EXIT, thread->pid) });
	else if (is_idle(call))
		follow_idle(s, thread, call);
	else if (is_in_vain(call))
		follow_vain_try(s, thread, call);
	else if (call->role == USES_FUTEX)
		follow_futex(s, thread, call);
	else if (call->role == SENDS)
		follow_send(s, thread, call);
	else if (call->role == CONNECTS)
		follow_connect(s, thread, call);
	else if (!call->error.size)
		follow_success(s, thread, call);
}

/* A child's exit ends a poll or a pause. A read, a sleep or a wait for another child only starts
 * again. */
void follow_delivery(struct strace *s, struct thread *thread, struct tc_str signal, int64_t time)
{
	const struct streak *const streak = &thread->streak;

	if (TC_IS(signal, "SIGCHLD") && streak->is_open && streak->is_polling)
		end_streak(
			s, thread, &(struct call){ { time, time }, .item = streak->longest },
			(struct wait){ .channel = edge_channel(s, thread, CHILD_EXIT, thread->pid),
				       .patience = PROMPT,
				       .needs_news = true,
				       .is_guess = true });
	else if (TC_IS(signal, "SIGALRM") && streak->is_open &&
		 named_by(s, streak->longest.name)->role == PAUSES)
		end_streak(s, thread,
			   &(struct call){
				   { time, time },
				   .item = { streak->longest.name, s->cat, .state = TIMEOUT } },
			   (struct wait){ 0 });
	else if (TC_IS(signal, "SIGTERM") || TC_IS(signal, "SIGINT") || TC_IS(signal, "SIGHUP") ||
		 TC_IS(signal, "SIGQUIT"))
		add_cause(s->graph, thread->strand,
			  (struct wait){ .time.end = time,
					 .item = thread->gap,
					 .patience = PROMPT,
					 .channel = edge_channel(s, thread, KILL, 0) });
}

/* Waits that are made of several calls: a poll and then a read, tries that fail, and loops of
 * sleeps. */
#include "strace.h"

enum { STREAK_LEVEL, NAP_LEVEL, LOOK_UP_LEVEL, HANG_UP_LEVEL };

/* What a thread may do between two idle calls, and still be waiting. */
#define LEEWAY (2 * MILLISECOND)
#define LEAST_MISSES 3

void check_streak(struct thread *thread, const struct call *call)
{
	struct streak *const streak = &thread->streak;

	streak->is_open &=
		call->time.start - streak->start - streak->idle <= LEEWAY + streak->idle / 8;
}

void extend_streak(struct thread *thread, const struct call *call)
{
	struct streak *const streak = &thread->streak;
	const int64_t length = tc_length(call->time);

	if (!streak->is_open)
		*streak = (struct streak){ .is_open = true,
					   .start = call->time.start,
					   .longest_time = -1 };
	streak->idle += length;
	streak->was_for_lock |= call->role == LOCKS;
	streak->was_for_room |= call->role == SENDS;
	streak->is_polling =
		call->role == POLLS || call->role == PAUSES || call->role == USES_FUTEX;
	if (length > streak->longest_time) {
		streak->longest = call->item;
		streak->longest_time = length;
	}
	/* A quick look does not change what the thread last waited in. */
	if (length >= MILLISECOND || streak->latest_time < MILLISECOND) {
		streak->latest = call->item;
		streak->latest_time = length;
	}
}

int64_t waiting_since(const struct thread *thread, const struct call *call)
{
	return thread->streak.is_open ? thread->streak.start : call->time.start;
}

bool has_slept(const struct thread *thread, const struct call *call)
{
	const struct streak *const streak = &thread->streak;

	return streak->is_open && streak->latest_time > tc_length(call->time) &&
	       (streak->latest.state == SLEEP || streak->latest.state == TIMEOUT);
}

void end_streak(struct strace *s, struct thread *thread, const struct call *call, struct wait wait)
{
	const struct streak streak = thread->streak;
	struct item item = call->item;

	wait.time = (struct tc_interval){ waiting_since(thread, call), call->time.end };
	wait.level = STREAK_LEVEL;
	if (streak.is_open && streak.latest_time > tc_length(call->time))
		item.name = streak.longest.name;
	/* After a timer, what the call got may have come at any time, or be by the way. */
	if (has_slept(thread, call)) {
		wait.patience = TC_MAX(wait.patience, streak.latest_time + PROMPT);
		wait.is_guess |= !streak.was_for_lock;
		item = streak.latest;
	}
	if (streak.is_open && streak.was_for_lock && call->role == LOCKS)
		item = (struct item){ call->item.name, call->item.cat, call->item.file,
				      .state = LOCK };
	wait.item = item_of(s->graph, item);
	add_wait(s->graph, thread->strand, wait);
	thread->waited_until = call->time.end > wait.time.start && call->time.end < INT64_MAX ?
				       call->time.end :
				       INT64_MIN;
	thread->streak.is_open = false;
}

/* It ends a moment early, so that a wait for the call's own signal has the last word. */
void guess_at_hang_up(struct strace *s, const struct thread *thread, const struct call *call,
		      struct wait wait)
{
	if (call->time.end - waiting_since(thread, call) < PROMPT || has_slept(thread, call))
		return;
	wait.time = (struct tc_interval){ waiting_since(thread, call), call->time.end - 1 };
	wait.item = item_of(s->graph, call->item);
	wait.level = HANG_UP_LEVEL;
	wait.is_guess = true;
	add_wait(s->graph, thread->strand, wait);
}

void explain_sleep(struct thread *thread, struct item *item)
{
	item->file = thread->tried.file;
	item->peer = thread->tried.peer;
	item->error = thread->tried.error;
	thread->tried = (struct vain_try){ 0 };
}

/* If the channel has a signal during the last sleep, the sleeps are taken to have waited for that.
 */
static void guess_at_naps(struct strace *s, const struct thread *thread, uint32_t channel)
{
	const struct naps *const naps = &thread->naps;

	if (naps->count > 1)
		add_wait(s->graph, thread->strand,
			 (struct wait){ { naps->start, naps->latest.end },
					channel,
					item_of(s->graph, naps->item),
					tc_length(naps->latest) + naps->pause,
					NAP_LEVEL,
					.needs_news = true,
					.is_guess = true });
}

void end_naps(struct strace *s, struct thread *thread)
{
	if (thread->naps.count > 1)
		guess_at_naps(s, thread, edge_channel(s, thread, NEWS, 0));
	thread->naps.count = 0;
}

/* A loop that ends as soon as it is waited for was told to stop, by a flag that the log cannot
 * show. */
void end_last_naps(struct strace *s, struct thread *thread)
{
	const struct naps naps = thread->naps;

	end_naps(s, thread);
	thread->naps = naps;
	if (naps.count > 2)
		guess_at_naps(
			s, thread,
			edge_channel(s, thread, AWAITED,
				     thread->pid == thread->tid ? thread->pid : -thread->pid));
}

void add_nap(struct strace *s, struct thread *thread, struct tc_interval time, struct item item)
{
	struct naps *const naps = &thread->naps;
	const int64_t pause = naps->count ? time.start - naps->latest.end : 0;

	if (pause < 0 || tc_length(time) < MILLISECOND)
		return;
	if (pause > tc_length(naps->latest))
		end_naps(s, thread);
	*naps = (struct naps){ naps->count + 1, naps->count ? naps->start : time.start,
			       naps->count ? pause : 0, time, item };
}

static void count_miss(struct thread *thread, struct named *file, const struct call *call)
{
	if (file->misser != thread->strand || !file->misses)
		*file = (struct named){ file->role, .is_classed = true, .was_missed = true,
					.misser = thread->strand,
					.missed.start = call->time.start };
	file->misses++;
	file->missed.end = call->time.start;
	if (thread->naps.count && file->missed.start < thread->naps.latest.start)
		thread->tried = (struct vain_try){ call->item.file, .error = call->item.error };
}

/* A thread that looks for a file again and again, until it is there, waits for its maker. */
void follow_look_up(struct strace *s, struct thread *thread, const struct call *call)
{
	struct named *const file = named_by(s, call->item.file);

	if (TC_IS(call->error, "ENOENT"))
		count_miss(thread, file, call);
	else if (TC_IS(call->error, "EEXIST"))
		thread->tried = (struct vain_try){ call->item.file, .error = call->item.error };
	if (call->error.size || !file->was_missed)
		return;
	if (TC_IS(call->action, "create")) {
		signal_edge(s, thread, call->time.start, MADE, call->item.file);
		signal_edge(s, thread, call->time.start, NEWS, 0);
	}
	if (file->misser != thread->strand)
		return;
	const int64_t patience =
		file->misses < LEAST_MISSES ? 0 : 3 * tc_length(file->missed) / (file->misses - 1);

	if (tc_length(file->missed) > LEEWAY && patience &&
	    call->time.start - file->missed.end <= patience + PROMPT) {
		add_wait(s->graph, thread->strand,
			 (struct wait){ { TC_MAX(file->missed.start, thread->polled_until),
					  call->time.end },
					edge_channel(s, thread, MADE, call->item.file),
					item_of(s->graph,
						(struct item){ call->item.name, call->item.cat,
							       call->item.file, .state = SLEEP }),
					patience + PROMPT,
					LOOK_UP_LEVEL,
					.needs_news = true,
					.is_guess = true });
		thread->polled_until = call->time.end;
	}
	file->misses = 0;
}

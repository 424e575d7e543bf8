/* A thread that fetches batches waits for the workers that load them, and they for its requests. */
#include "threads.h"

/* An idle worker that goes on this soon after a fetch was waiting for it. */
#define PROMPTLY INT64_C(2000000)

/* How a worker is tied to its consumer, the surest way first. */
enum tie { SAME_PROCESS, CHILD, SAME_RANK, TIES };

struct tie_key {
	int64_t tie, host, value;
};

/* Where several could be a worker's, the trace does not say whom it serves. */
struct consumers {
	struct thread *first;
	bool has_others;
};

static struct tie_key key_of(const struct threads *s, const struct thread *thread, enum tie tie)
{
	const struct process *const process = &s->processes.values[thread->process];
	const int64_t values[TIES] = { thread->process,
				       thread->fetches ? process->pid : process->ppid,
				       thread->rank };

	return (struct tie_key){ tie, thread->host, values[tie] };
}

void find_consumers(struct threads *s)
{
	TC_MAP(struct consumers) tied = { 0 };

	FOR_THREADS (thread, s) {
		for (enum tie tie = 0; tie < TIES && thread->fetches; tie++) {
			const struct tie_key key = key_of(s, thread, tie);
			struct consumers *const consumers = TC_MAP_AT(&tied, TC_BYTES(key));

			*consumers = (struct consumers){ thread, !tied.is_new };
		}
	}
	FOR_THREADS (thread, s) {
		for (enum tie tie = 0; tie < TIES && thread->loads && !thread->fetches; tie++) {
			const struct tie_key key = key_of(s, thread, tie);
			const struct consumers *const found = TC_MAP_FIND(&tied, TC_BYTES(key));

			if (found && !found->has_others) {
				found->first->has_workers = true;
				thread->consumer = found->first;
				thread->shifts = found->first->shifts;
				break;
			}
		}
	}
	TC_MAP_FREE(&tied);
}

static struct wait wait_on(uint32_t channel, struct tc_interval time, uint32_t item,
			   int64_t patience)
{
	return (struct wait){
		time, channel, item, patience, FOR_LOADERS, .needs_news = true, .is_guess = true
	};
}

static void add_fetches(struct threads *s, const struct thread *thread)
{
	const uint32_t loaded = channel_for(s, LOADED, thread->strand, 0);
	const uint32_t asked = channel_for(s, ASKED, thread->strand, 0);
	struct clock clock = clock_of(s, thread->shifts);

	FOR_RANGE (struct errand, errand, &s->errands, thread->errands) {
		if (errand.role != TC_ROLE_FETCH)
			continue;
		const struct tc_interval time = aligned(&clock, errand.time);

		add_signal(s->graph, thread->strand, time.start, asked);
		add_wait(s->graph, thread->strand, wait_on(loaded, time, errand.item, ANY_DELAY));
	}
}

/* A worker is started by its consumer, unless it was there first. */
static void add_birth(struct threads *s, const struct thread *worker, uint32_t idle)
{
	const struct thread *const consumer = worker->consumer;
	const struct tc_interval life = life_of(s, worker), parents = life_of(s, consumer);
	const uint32_t birth = channel_for(s, ASKED, consumer->strand, worker->strand);

	if (life.start <= parents.start || life.start > parents.end)
		return;
	add_signal(s->graph, consumer->strand, life.start, birth);
	add_wait(
		s->graph, worker->strand,
		wait_on(birth, (struct tc_interval){ parents.start, life.start }, idle, ANY_DELAY));
}

static void add_loads(struct threads *s, const struct thread *worker)
{
	struct graph *const g = s->graph;
	const uint32_t loaded = channel_for(s, LOADED, worker->consumer->strand, 0);
	const uint32_t asked = channel_for(s, ASKED, worker->consumer->strand, 0);
	const uint32_t idle = item_of(g, (struct item){ .state = COMPUTING });
	struct clock clock = clock_of(s, worker->shifts);
	int64_t idle_from = read_clock(&clock, worker->time.start);

	add_birth(s, worker, idle);
	FOR_RANGE (struct errand, errand, &s->errands, worker->errands) {
		if (errand.role != TC_ROLE_LOAD)
			continue;
		const struct tc_interval time = aligned(&clock, errand.time);

		add_wait(g, worker->strand,
			 wait_on(asked, (struct tc_interval){ idle_from, time.start }, idle,
				 PROMPTLY));
		add_signal(g, worker->strand, time.end, loaded);
		idle_from = time.end;
	}
}

void add_loader_edges(struct threads *s, const struct thread *thread)
{
	if (thread->has_workers)
		add_fetches(s, thread);
	else if (thread->consumer)
		add_loads(s, thread);
}

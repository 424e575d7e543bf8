#include "threads.h"

#include <inttypes.h>
#include <stdlib.h>

/* A thread's own clock never goes back, so such a line is from another run or a reused tid. */
static bool continues(const struct thread *thread, const struct line *line)
{
	return line->tid == thread->tid && line->cpu_time >= thread->cpu_time &&
	       (line->wall_time == NO_WALL_TIME) == (thread->wall_time == NO_WALL_TIME);
}

static uint32_t find_thread(struct threads *threads, struct tc_tool *t, const struct line *line)
{
	const uint32_t known = threads->tids.count;
	const uint32_t tid = tc_intern(&threads->tids, TC_BYTES(line->tid));

	if (tid < known && continues(&threads->all[threads->number_of[tid]], line))
		return threads->number_of[tid];
	if (tid < known && !threads->warned) {
		tc_tell(&t->log, tc_at_line(t->in, TC_WARNING),
			"thread %" PRId64
			" goes back in time or changes layout; taken as a new thread with that id",
			line->tid);
		threads->warned = true;
	}
	TC_GROW(threads->number_of, threads->number_capacity, tid + (size_t)1);
	TC_GROW(threads->all, threads->capacity, threads->count + 1);
	return threads->number_of[tid] = (uint32_t)threads->count++;
}

uint32_t advance_thread(struct threads *threads, struct tc_tool *t, const struct line *line,
			int64_t *previous)
{
	if (!threads->count || !continues(&threads->all[threads->current], line))
		threads->current = find_thread(threads, t, line);
	struct thread *const thread = &threads->all[threads->current];

	*previous = thread->cpu_time;
	*thread = (struct thread){ line->tid, line->cpu_time, line->wall_time };
	return threads->current;
}

void free_threads(struct threads *threads)
{
	free(threads->all);
	free(threads->number_of);
	tc_intern_free(&threads->tids);
	*threads = (struct threads){ 0 };
}

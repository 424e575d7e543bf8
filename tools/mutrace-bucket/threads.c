#include "threads.h"

#include <inttypes.h>

/* A thread's own clock never goes back, so such a line is from another run or a reused tid. */
static bool continues(const struct thread *thread, const struct line *line)
{
	return line->tid == thread->tid && line->cpu_time >= thread->cpu_time &&
	       (line->wall_time == NO_WALL_TIME) == (thread->wall_time == NO_WALL_TIME);
}

static uint32_t find_thread(struct threads *threads, struct tc_tool *t, const struct line *line)
{
	uint32_t *const number = TC_MAP_AT(&threads->by_tid, TC_BYTES(line->tid));

	if (!threads->by_tid.is_new && continues(&threads->all[*number], line))
		return *number;
	if (!threads->by_tid.is_new && !threads->warned) {
		tc_tell(&t->log, tc_at_line(t->in, TC_WARNING),
			"thread %" PRId64
			" goes back in time or changes layout; taken as a new thread with that id",
			line->tid);
		threads->warned = true;
	}
	TC_GROW(threads->all, threads->capacity, threads->count + 1);
	return *number = (uint32_t)threads->count++;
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
	tc_free(threads->all);
	TC_MAP_FREE(&threads->by_tid);
	*threads = (struct threads){ 0 };
}

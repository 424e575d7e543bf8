#include "threads.h"

#include <stdlib.h>

void threads_init(struct threads *threads, struct tc_tool *t)
{
	threads->host = tc_want(t, "host");
	threads->source = tc_want(t, "source");
	threads->pid = tc_want(t, "pid");
	threads->tid = tc_want(t, "tid");
	threads->cpu = tc_want(t, "cpu");
}

/* Without quotes, so that "7" is 7. UTF-8 never holds the bytes that end a part. */
static void put_part(struct tc_buf *key, struct tc_str text, bool present)
{
	char *const to = tc_room(key, text.size + 1);

	tc_commit(key,
		  present ? TC_PRINT(tc_print_padded(to, text), "\xff") : TC_PRINT(to, "\xfe"));
}

static uint32_t identify(struct threads *threads, const struct tc_record *span)
{
	const struct tc_str place =
		tc_get(span, tc_has(span, threads->host) ? threads->host : threads->source);
	const struct tc_str pid = tc_get(span, threads->pid), tid = tc_get(span, threads->tid);
	const struct tc_str cpu = tc_get(span, threads->cpu);
	struct tc_buf *const key = &threads->key;

	key->size = 0;
	put_part(key, tc_to_text(place, &threads->scratch), place.size);
	put_part(key, tc_unquoted(pid), pid.size);
	put_part(key, tc_unquoted(tid), tid.size);
	if (cpu.size && TC_IS(tc_unquoted(tid), "0"))
		put_part(key, tc_unquoted(cpu), true);
	if (threads->keys.count &&
	    tc_equal_padded(tc_content(key), tc_interned(&threads->keys, threads->latest)))
		return threads->latest;
	threads->latest = tc_intern(&threads->keys, tc_content(key));
	TC_GROW(threads->all, threads->capacity, threads->keys.count);
	return threads->latest;
}

uint32_t threads_see(struct threads *threads, const struct tc_record *span, int64_t start,
		     int64_t end)
{
	const uint32_t number = identify(threads, span);
	struct thread *const thread = &threads->all[number];

	if (start == end)
		return number;
	/* Equal spans contain each other, and so cancel out. */
	if (thread->last_start != thread->last_end)
		thread->votes += ((thread->last_start <= start) & (end <= thread->last_end)) -
				 ((start <= thread->last_start) & (thread->last_end <= end));
	thread->last_start = start;
	thread->last_end = end;
	return number;
}

bool threads_changed_order(const struct threads *threads)
{
	for (uint32_t i = 0; i < threads->keys.count; i++)
		if (threads->all[i].sorted_as[!outer_comes_first(&threads->all[i])])
			return true;
	return false;
}

size_t threads_memory(const struct threads *threads)
{
	return tc_intern_memory(&threads->keys) + threads->capacity * sizeof(*threads->all);
}

void threads_free(struct threads *threads)
{
	tc_intern_free(&threads->keys);
	free(threads->all);
	tc_buf_free(&threads->key);
	tc_buf_free(&threads->scratch);
}

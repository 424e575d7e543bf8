#include "threads.h"

#include <stdlib.h>

/* Each part of a key ends in one of these bytes, which UTF-8 never holds. */
#define PRESENT "\xff"
#define ABSENT "\xfe"

void threads_init(struct threads *threads, struct tc_tool *t)
{
	threads->host = tc_want(t, "host");
	threads->source = tc_want(t, "source");
	threads->pid = tc_want(t, "pid");
	threads->tid = tc_want(t, "tid");
	threads->cpu = tc_want(t, "cpu");
}

/* Without quotes, so that "7" is 7. */
static uint32_t look_up(struct threads *threads, const struct tc_str *parts, bool has_host)
{
	const uint32_t known = threads->keys.count;

	threads->key.size = 0;
	for (size_t i = 0; i < THREAD_PARTS; i++) {
		threads->latest_parts[i].size = 0;
		tc_put(&threads->latest_parts[i], parts[i]);
		tc_put(&threads->key, tc_to_text(parts[i], &threads->scratch));
		tc_put(&threads->key, parts[i].size ? TC_STR(PRESENT) : TC_STR(ABSENT));
	}
	threads->latest = tc_intern(&threads->keys, tc_content(&threads->key));
	TC_GROW(threads->all, threads->capacity, threads->keys.count);
	if (threads->latest == known)
		threads->all[known] = (struct thread){ .earliest = INT64_MAX,
						       .latest = INT64_MIN,
						       .has_host = has_host };
	return threads->latest;
}

/* Most spans are on the same thread as the one before. */
static uint32_t identify(struct threads *threads, const struct tc_record *span)
{
	const struct tc_str tid = tc_get(span, threads->tid);
	const bool per_cpu = tc_has(span, threads->cpu) && TC_IS(tc_unquoted(tid), "0");
	const bool has_host = tc_has(span, threads->host);
	const struct tc_str parts[THREAD_PARTS] = {
		tc_get(span, has_host ? threads->host : threads->source),
		tc_get(span, threads->pid),
		tid,
		tc_get(span, per_cpu ? threads->cpu : 0),
	};

	for (size_t i = 0; i < THREAD_PARTS; i++)
		if (!tc_equal_padded(parts[i], tc_content(&threads->latest_parts[i])))
			return look_up(threads, parts, has_host);
	return threads->keys.count ? threads->latest : look_up(threads, parts, has_host);
}

uint32_t threads_see(struct threads *threads, const struct tc_record *span, int64_t start,
		     int64_t end)
{
	const uint32_t number = identify(threads, span);
	struct thread *const thread = &threads->all[number];

	thread->earliest = TC_MIN(thread->earliest, start);
	thread->latest = TC_MAX(thread->latest, end);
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

void put_thread_names(struct tc_buf *buf, const struct threads *threads, uint32_t number)
{
	static const char *const names[] = { "host", "pid", "tid" };
	const char *start = tc_interned(&threads->keys, number).at;

	for (size_t i = 0; i < TC_COUNT(names); i++) {
		const char *end = start;

		while (*end != *PRESENT && *end != *ABSENT)
			end++;
		if (*end == *PRESENT && (i || threads->all[number].has_host)) {
			tc_putf(buf, ",\"%s\":", names[i]);
			tc_put_string(buf, tc_between(start, end));
		}
		start = end + 1;
	}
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
	threads->all = NULL;
	threads->capacity = 0;
	for (size_t i = 0; i < THREAD_PARTS; i++)
		tc_buf_free(&threads->latest_parts[i]);
	tc_buf_free(&threads->key);
	tc_buf_free(&threads->scratch);
}

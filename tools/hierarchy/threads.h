/* Which thread a span is on, and in which order that thread's tracer wrote its calls. */
#ifndef THREADS_H
#define THREADS_H

#include "tc.h"

#define THREAD_PARTS 4

struct thread {
	int64_t last_start, last_end; /* of its latest span with a length */
	int64_t earliest, latest;     /* the first start and the last end of all its spans */
	int64_t votes; /* spans that contain the next, less those that contain the last */
	bool has_host;
	bool sorted_as[2]; /* which answers of outer_comes_first a sort has relied on */
};

struct threads {
	tc_field host, source, pid, tid, cpu;
	struct tc_intern keys;
	struct thread *all; /* in order of first sight */
	size_t capacity;
	uint32_t latest;
	struct tc_buf latest_parts[THREAD_PARTS];
	struct tc_buf key, scratch;
};

void threads_init(struct threads *threads, struct tc_tool *t);
/* The number of the span's thread, whose votes it adds to. */
uint32_t threads_see(struct threads *threads, const struct tc_record *span, int64_t start,
		     int64_t end);
/* Appends the members host, pid and tid that the thread has, as text. */
void put_thread_names(struct tc_buf *buf, const struct threads *threads, uint32_t number);
/* Whether a sort relied on an order that later spans outvoted. */
bool threads_changed_order(const struct threads *threads);
size_t threads_memory(const struct threads *threads);
/* Leaves it empty and usable. */
void threads_free(struct threads *threads);

static inline bool outer_comes_first(const struct thread *thread)
{
	return thread->votes > 0;
}

#endif

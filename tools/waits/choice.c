/* The thread and the window that the command line chooses, and help with choosing. */
#include "table/lib/quantity.h"
#include "waits.h"

#include <inttypes.h>
#include <stdlib.h>

#define THREADS_NAMED 5
/* The kernel cuts a thread's name to this. */
#define COMM_SIZE 15

struct candidate {
	const struct tc_task *task;
	int64_t running_time;
};

struct candidates {
	struct candidate *items;
	size_t count, capacity;
};

static void add_candidate(const struct waits *w, struct candidates *list, uint32_t number)
{
	TC_GROW(list->items, list->capacity, list->count + 1);
	list->items[list->count++] = (struct candidate){ &w->scheduler.tasks.all.values[number],
							 w->threads[number].running_time };
}

static int by_running_time(const void *first, const void *second)
{
	const struct candidate *const a = first, *const b = second;

	return a->running_time != b->running_time ? TC_ORDER(b->running_time, a->running_time) :
						    TC_ORDER(a->task, b->task);
}

/* "main (tid 10, ran 1.20 ms), worker (tid 20, ran 310 us)" */
static const char *name_busiest(struct tc_buf *text, struct candidates *list)
{
	qsort(list->items, list->count, sizeof(*list->items), by_running_time);
	for (size_t i = 0; i < TC_MIN(list->count, THREADS_NAMED); i++) {
		const struct tc_task *const task = list->items[i].task;

		if (i)
			TC_PUT(text, ", ");
		tc_put_unescaped(text, inside(tc_content(&task->comm)));
		tc_putf(text, " (tid %" PRId64 ", ran ", task->tid);
		tc_put_human_time(text, (double)list->items[i].running_time);
		tc_put_char(text, ')');
	}
	return tc_terminated(text);
}

/* "; the busiest threads are ...", or nothing if none ran. */
static const char *hint_at_threads(const struct waits *w, struct tc_buf *text)
{
	struct candidates list = { 0 };

	for (uint32_t i = 0; i < w->scheduler.tasks.all.keys.count; i++)
		if (w->threads[i].running_time)
			add_candidate(w, &list, i);
	if (list.count) {
		TC_PUT(text, "; the busiest threads are ");
		name_busiest(text, &list);
	}
	tc_free(list.items);
	return tc_terminated(text);
}

void suggest_threads(struct waits *w)
{
	struct tc_buf hint = { 0 };

	tc_warn(&w->tool,
		"the trace has no app launch, so choose a thread with --tid or --thread%s",
		hint_at_threads(w, &hint));
	tc_buf_free(&hint);
}

int64_t time_of(const struct trace *trace, const struct tc_edge *edge)
{
	const tc_wide ns = (tc_wide)edge->ns + (edge->is_relative ? trace->first_ts : 0);

	return (int64_t)TC_MIN(ns, FOREVER);
}

static struct window window_of(const struct waits *w, uint32_t number)
{
	const struct trace *const trace = &w->traces[number];

	return (struct window){
		.trace = number,
		.start = w->from.is_given ? time_of(trace, &w->from) : trace->first_ts,
		.end = w->to.is_given ? time_of(trace, &w->to) : trace->last_ts,
	};
}

static bool is_text(const struct waits *w, text_id id, struct tc_str text, struct tc_buf *scratch)
{
	scratch->size = 0;
	tc_put_unescaped(scratch, text_of(w, id));
	return id && tc_equal(tc_content(scratch), text);
}

/* A process's name stands for its first thread. */
static bool is_chosen(const struct waits *w, uint32_t number, int64_t end, struct tc_buf *scratch)
{
	struct thread *const thread = &w->threads[number];
	const int64_t tid = w->scheduler.tasks.all.values[number].tid;

	if (!w->thread_name || !kernel_id(tid))
		return kernel_id(tid) && tid == w->tid;
	const struct tc_str name = tc_str_of(w->thread_name);
	const struct tc_str comm = { name.at, TC_MIN(name.size, COMM_SIZE) };

	return is_text(w, comm_before(thread, end), comm, scratch) ||
	       (tid == thread->pid && is_text(w, thread->process, name, scratch));
}

/* Whether the trace has the thread. */
static bool account_in_trace(struct waits *w, struct window window)
{
	const struct tc_tasks *const tasks = &w->scheduler.tasks;
	struct candidates list = { 0 };
	struct tc_buf scratch = { 0 }, names = { 0 };

	for (uint32_t i = 0; i < tasks->all.keys.count; i++)
		if (tasks->all.values[i].trace == window.trace &&
		    is_chosen(w, i, window.end, &scratch))
			add_candidate(w, &list, i);
	if (list.count > 1) {
		tc_fail(&w->tool, "%zu threads are named '%s', so choose one with --tid: %s",
			list.count, w->thread_name, name_busiest(&names, &list));
	} else if (list.count) {
		window.tid = kernel_id(list.items[0].task->tid);
		account(w, &window);
	}
	tc_free(list.items);
	tc_buf_free(&scratch);
	tc_buf_free(&names);
	return list.count;
}

static bool touches_trace(const struct trace *trace, const struct window *window)
{
	return trace->has_events && window->start < window->end && window->start < trace->last_ts &&
	       window->end > trace->first_ts;
}

static void fail_to_find(struct waits *w)
{
	struct tc_buf hint = { 0 };

	if (w->thread_name)
		tc_fail(&w->tool, "no thread is named '%s'%s", w->thread_name,
			hint_at_threads(w, &hint));
	else
		tc_fail(&w->tool, "no thread has the tid %" PRId64 "%s", w->tid,
			hint_at_threads(w, &hint));
	tc_buf_free(&hint);
}

void account_for_chosen_thread(struct waits *w)
{
	bool is_touched = false, is_found = false;

	for (uint32_t i = 0; i < w->scheduler.traces.count; i++) {
		const struct window window = window_of(w, i);

		if (touches_trace(&w->traces[i], &window)) {
			is_touched = true;
			is_found |= account_in_trace(w, window);
		}
	}
	if (!is_touched && w->scheduler.traces.count)
		tc_fail(&w->tool,
			"the window holds none of the trace, which runs from %.6fs to %.6fs; a time with + counts from its start",
			(double)w->traces[0].first_ts / 1e9, (double)w->traces[0].last_ts / 1e9);
	else if (!is_found)
		fail_to_find(w);
}

#include "census.h"

#include "gather.h"

#include <stdlib.h>

#define NOBODY SIZE_MAX

struct counting {
	struct census *census;
	const struct job *job;
	struct tc_intern threads;
	size_t *last_source, capacity; /* by a thread's number */
	size_t *leader;		       /* by source: an earlier one that it shares a thread with */
	struct tc_buf key;
};

struct thread {
	struct tc_str host, pid, tid;
	size_t source;
};

/* The last source with these ids on this host. It makes the thread's source that one if `claim`. */
static size_t last_with(struct counting *c, struct tc_str host, const struct thread *thread,
			bool claim)
{
	const uint32_t known = c->threads.count;

	c->key.size = 0;
	tc_putf(&c->key, "%.*s\n%.*s\n%.*s", (int)host.size, host.size ? host.at : "",
		TC_SHOW(thread->pid), TC_SHOW(thread->tid));
	const uint32_t number = tc_intern(&c->threads, tc_content(&c->key));

	TC_GROW(c->last_source, c->capacity, c->threads.count);
	const size_t last = number == known ? NOBODY : c->last_source[number];

	c->last_source[number] = claim ? thread->source : last;
	return last;
}

static size_t leader_of(const struct counting *c, size_t source)
{
	while (c->leader[source] != source)
		source = c->leader[source] = c->leader[c->leader[source]];
	return source;
}

static void describe(struct tc_buf *text, const struct job *job, const struct thread *thread,
		     size_t earlier)
{
	tc_putf(text, "thread %.*s", TC_SHOW(thread->tid.size ? thread->tid : thread->pid));
	if (thread->pid.size)
		tc_putf(text, " of process %.*s", TC_SHOW(thread->pid));
	if (thread->host.size)
		tc_putf(text, " on %.*s", TC_SHOW(tc_unquoted(thread->host)));
	tc_putf(text, " is in both %s and %s", job->sources[earlier].name,
		job->sources[thread->source].name);
}

static void join(struct counting *c, size_t earlier, const struct thread *thread,
		 struct tc_buf *example)
{
	if (earlier == NOBODY || earlier == thread->source)
		return;
	const size_t a = leader_of(c, earlier), b = leader_of(c, thread->source);

	c->leader[TC_MAX(a, b)] = TC_MIN(a, b);
	if (!example->size)
		describe(example, c->job, thread, earlier);
}

/* A later part of a split trace may lack the record that names its host, and so matches any. */
static void see_thread(struct counting *c, const struct thread *thread)
{
	const struct tc_str any_host = TC_STR("*"), no_host = TC_STR("");
	struct census *const census = c->census;

	if (thread->host.size) {
		join(c, last_with(c, thread->host, thread, true), thread, &census->split);
		join(c, last_with(c, no_host, thread, false), thread, &census->split);
		last_with(c, any_host, thread, true);
	} else {
		join(c, last_with(c, any_host, thread, false), thread, &census->split);
		join(c, last_with(c, no_host, thread, true), thread, &census->possible_split);
	}
}

static void advise(const struct counting *c)
{
	const struct job *const job = c->job;
	struct tc_buf *const others = tc_zeroed(job->count, sizeof(*others));
	struct tc_buf *const advice = &c->census->advice;
	struct tc_buf sets = { 0 };

	for (size_t i = 0; i < job->count; i++)
		if (leader_of(c, i) != i)
			tc_putf(&others[leader_of(c, i)], "|%s", job->sources[i].pattern);
	for (size_t i = 0; i < job->count; i++) {
		if (others[i].size)
			tc_putf(&sets, "%s%s%s", sets.size ? " " : "", job->sources[i].pattern,
				tc_terminated(&others[i]));
		tc_buf_free(&others[i]);
	}
	TC_PUT(advice, "to read such files together, add ");
	put_setting(advice, job->settings, "together", tc_terminated(&sets));
	TC_PUT(advice, "; if the threads only share their ids, add ");
	put_setting(advice, job->settings, "apart", NULL);
	tc_buf_free(&sets);
	free(others);
}

static void see_process(struct counting *c, const struct thread *thread)
{
	const struct thread process = { thread->host, thread->pid, TC_STR("any"), thread->source };
	const size_t earlier = last_with(c, thread->host, &process, true);

	c->census->has_split_process |=
		thread->host.size && earlier != NOBODY && earlier != thread->source;
}

static void count_rows(struct counting *c, struct rows *rows)
{
	const tc_field host = rows_want(rows, "host"), pid = rows_want(rows, "pid");
	const tc_field tid = rows_want(rows, "tid");
	const tc_field start = rows_want(rows, "start"), end = rows_want(rows, "end");
	const struct tc_record *const row = &rows->record;
	int64_t from, to;

	while (rows_next(rows)) {
		const struct thread thread = { tc_get(row, host), tc_unquoted(tc_get(row, pid)),
					       tc_unquoted(tc_get(row, tid)), rows->source };

		if (tc_to_time(tc_get(row, start), &from) && tc_to_time(tc_get(row, end), &to)) {
			c->census->start = TC_MIN(c->census->start, from);
			c->census->end = TC_MAX(c->census->end, to);
		}
		if ((thread.pid.size || thread.tid.size) && !c->job->settings->apart) {
			see_thread(c, &thread);
			see_process(c, &thread);
		}
	}
	for (size_t i = 0; i < c->job->count; i++)
		if (!c->job->sources[i].left_out && !rows->by_source[i].size)
			add_warning(&c->job->sources[i].warnings, "there are no records in it");
}

bool take_census(struct census *census, const struct job *job, const struct shards *shards)
{
	struct counting c = { .census = census, .job = job };
	struct rows rows;

	*census = (struct census){ .start = INT64_MAX, .end = INT64_MIN };
	c.leader = tc_zeroed(job->count, sizeof(*c.leader));
	for (size_t i = 0; i < job->count; i++)
		c.leader[i] = i;
	if (rows_gather(&rows, job, shards, "threads"))
		count_rows(&c, &rows);
	if (census->split.size || census->possible_split.size)
		advise(&c);
	rows_free(&rows);
	free(c.leader);
	free(c.last_source);
	tc_intern_free(&c.threads);
	tc_buf_free(&c.key);
	return tc_ok(job->tool);
}

bool refuse_split(struct census *census, const struct job *job)
{
	tc_log_say(&job->tool->log, "%s, so its self times would be wrong",
		   tc_terminated(&census->split));
	return tc_fail(job->tool, "%s", tc_terminated(&census->advice));
}

void census_free(struct census *census)
{
	tc_buf_free(&census->split);
	tc_buf_free(&census->possible_split);
	tc_buf_free(&census->advice);
}

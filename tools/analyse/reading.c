#include "reading.h"

#include "disk.h"
#include "hierarchy/lib/walk.h"
#include "messages.h"
#include "warnings.h"

#include <stdlib.h>
#include <unistd.h>

struct progress {
	const struct reading *reading;
	struct shards *queue, *done;
	size_t next;	    /* in the queue */
	struct shards redo; /* the sources of a failed shard, one in each; read before the queue */
	struct shards started;
	size_t sources, sources_read, bad;
	int64_t size, size_read;
};

static void show_progress(const struct progress *p)
{
	if (isatty(STDERR_FILENO) && !p->reading->job->settings->quiet)
		tc_show_progress(&p->reading->job->tool->log, "read %zu of %zu traces, %.0f%%",
				 p->sources_read, p->sources,
				 100 * (double)p->size_read / (double)p->size);
}

static struct shard *next_shard(struct progress *p)
{
	if (p->bad && !p->reading->job->settings->keep_going)
		return NULL;
	if (p->redo.count)
		return &p->redo.all[--p->redo.count];
	return p->next < p->queue->count ? &p->queue->all[p->next++] : NULL;
}

static void start_shards(struct progress *p)
{
	const struct reading *const r = p->reading;

	for (struct shard *shard; pool_has_room(r->pool) && (shard = next_shard(p));) {
		struct tc_buf folder = { 0 };

		tc_putf(&folder, "%s/%zu", r->scratch, r->pool->started);
		shard->folder = tc_strdup(tc_content(&folder));
		tc_buf_free(&folder);
		if (make_folder(r->job->tool, shard->folder))
			pool_start(r->pool, r->plan(shard, r->context), p->started.count);
		move_shard(&p->started, shard);
	}
}

static void blame(const struct job *job, const struct source *source, struct tc_str messages)
{
	struct tc_buf skip = { 0 }, salvage = { 0 };

	put_setting(&skip, job->settings, "skip", source->pattern);
	put_setting(&salvage, job->settings, "salvage", source->pattern);
	show_messages(job->tool, messages);
	tc_log_say(&job->tool->log, "%s: not analysed; %s leaves it out%s%s%s", source->name,
		   tc_terminated(&skip), source->salvage ? "" : ", and ",
		   source->salvage ? "" : tc_terminated(&salvage),
		   source->salvage ? "" : " uses what can be read of a damaged trace");
	tc_buf_free(&skip);
	tc_buf_free(&salvage);
}

static void accept_shard(struct progress *p, struct shard *shard, struct tc_str messages)
{
	const struct reading *const r = p->reading;
	struct tc_tool *const t = r->job->tool;

	if (!save_messages(t, shard, messages) || (r->keep && !r->keep(shard, r->context)))
		return;
	for (size_t i = 0; i < shard->count; i++) {
		shard->sources[i]->done = true;
		if (r->job->settings->verbose)
			tc_putf(&t->out.buf, "read %s\n", shard->sources[i]->name);
	}
	tc_output_flush(&t->out);
	p->sources_read += shard->count;
	p->size_read += shard->size;
	move_shard(p->done, shard);
}

/* The sources could not be joined, so the results of reading them separately stay in use. */
static void leave_apart(struct job *job, const struct shard *shard)
{
	add_warning(job, shard->sources[1]->name,
		    "it has the ids of %s, but their calls cross, so they were taken for two runs",
		    shard->sources[0]->name);
}

/* If a shard fails, or warns without saying of which source, its sources are read one by one. */
static void end_shard(struct progress *p, struct shard *shard, const struct outcome *outcome)
{
	const struct tc_str messages = outcome->messages;

	tc_hide_progress(&p->reading->job->tool->log);
	if (outcome->ok && (shard->joining || can_assign_messages(shard, messages))) {
		accept_shard(p, shard, messages);
	} else if (has_message(messages, TC_CANNOT_WRITE)) {
		show_messages(p->reading->job->tool, messages);
		tc_fail(p->reading->job->tool,
			"the work could not be stored, through no fault of the traces");
	} else if (shard->joining == JOINED && has_message(messages, TC_TWO_RUNS)) {
		leave_apart(p->reading->job, shard);
	} else if (shard->joining) {
		show_messages(p->reading->job->tool, messages);
		p->bad++;
	} else if (shard->count > 1) {
		for (size_t i = shard->count; i--;)
			add_to_shard(add_shard(&p->redo), shard->sources[i]);
	} else {
		blame(p->reading->job, shard->sources[0], messages);
		p->bad++;
	}
}

bool read_shards(const struct reading *reading, struct shards *queue, struct shards *done)
{
	struct progress p = { .reading = reading, .queue = queue, .done = done };
	struct tc_tool *const t = reading->job->tool;
	struct outcome outcome;

	for (size_t i = 0; i < queue->count; i++) {
		p.sources += queue->all[i].count;
		p.size += queue->all[i].size;
	}
	for (start_shards(&p); p.started.all && reading->pool->running; start_shards(&p)) {
		show_progress(&p);
		if (pool_wait(reading->pool, &outcome))
			end_shard(&p, &p.started.all[outcome.tag], &outcome);
	}
	tc_hide_progress(&t->log);
	free_shards(queue);
	free_shards(&p.redo);
	free_shards(&p.started);
	if (p.bad)
		tc_fail(t, "%zu trace%s could not be analysed%s", p.bad, p.bad == 1 ? "" : "s",
			reading->keep ? "; the finished shards are kept" : "");
	return tc_ok(t);
}

bool read_sources(const struct reading *reading, struct shards *done)
{
	struct shards queue = { 0 };

	deal(&queue, reading->job, reading->shard_count);
	return read_shards(reading, &queue, done);
}

/* Drops the shards that have a source which is done already, and marks the others' sources done. */
static void keep_untouched(struct shards *from, struct shards *to)
{
	FOR_SHARDS (shard, from) {
		bool is_touched = false;

		for (size_t i = 0; i < shard->count; i++)
			is_touched |= shard->sources[i]->done;
		for (size_t i = 0; i < shard->count && !is_touched; i++)
			shard->sources[i]->done = true;
		if (!is_touched)
			move_shard(to, shard);
	}
	free_shards(from);
}

bool join_sources(const struct reading *reading, struct shards *done, struct census *census)
{
	struct shards earlier = *done;

	if (!take_census(census, reading->job, done) || !census->joins.count)
		return tc_ok(reading->job->tool);
	*done = (struct shards){ 0 };
	FOR_SOURCES (source, reading->job)
		source->done = false;
	read_shards(reading, &census->joins, done);
	keep_untouched(&earlier, done);
	return tc_ok(reading->job->tool) && read_sources(reading, done);
}

#include "reading.h"

#include "chain.h"
#include "copies.h"
#include "disk.h"
#include "hands.h"
#include "hierarchy/lib/walk.h"
#include "messages.h"
#include "parsers/lib/parser.h"
#include "warnings.h"

#include <unistd.h>

struct progress {
	const struct reading *reading;
	struct shards *queue, *done;
	size_t next;	    /* in the queue */
	struct shards redo; /* those to be read again, before the queue */
	struct shards started;
	size_t busy; /* the jobs that the running shards take */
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

/* A set may have more files than a command line can name. */
static bool list_paths(struct tc_tool *t, const struct shard *shard)
{
	struct tc_buf list = { 0 };

	for (size_t i = 0; i < shard->count; i++)
		for (size_t p = 0; p < shard->sources[i]->paths.count; p++)
			tc_putf(&list, "%s%c", shard->sources[i]->paths.items[p], 0);
	write_file(t, shard->folder, PATHS_FILE, tc_content(&list));
	tc_buf_free(&list);
	return tc_ok(t);
}

static void start_shards(struct progress *p)
{
	const struct reading *const r = p->reading;

	for (struct shard *shard;
	     p->busy < r->pool->size && pool_has_room(r->pool) && (shard = next_shard(p));) {
		struct tc_buf folder = { 0 };

		tc_putf(&folder, "%s/%zu", r->scratch, r->pool->started);
		shard->folder = tc_strdup(tc_content(&folder));
		tc_buf_free(&folder);
		shard->hands = TC_MIN(hands_for(shard, r->job->settings, p->size),
				      r->pool->size - p->busy);
		p->busy += shard->hands;
		if (make_folder(r->job->tool, shard->folder) && list_paths(r->job->tool, shard))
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

	if (!save_messages(t, shard, messages) || (r->cache && !cache_keep(r->cache, shard)))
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
	const struct source *const a = shard->sources[0], *const b = shard->sources[1];

	add_warning(job, TC_MAX(a, b)->name,
		    "it has the ids of %s, but their calls cross, so they were taken for two runs",
		    TC_MIN(a, b)->name);
}

/* Whether a whole analysis, which alone has a cache, has read GPU work without tc-gpu. */
static bool missed_gpu_work(const struct reading *r, const struct shard *shard)
{
	struct tc_buf threads = { 0 };
	const bool missed =
		r->cache && plan_of(shard) != plan_for(shard->sources[0]->format, true) &&
		load_file(&threads, shard->folder, THREADS_FILE) && threads.size &&
		memmem(threads.at, threads.size, ":" STREAM_TID, strlen(":" STREAM_TID));

	tc_buf_free(&threads);
	return missed;
}

static void redo(struct progress *p, struct shard *shard, bool with_gpu, bool with_care)
{
	for (size_t i = 0; i < shard->count; i++) {
		shard->sources[i]->has_gpu_work |= with_gpu;
		shard->sources[i]->needs_care |= with_care;
	}
	tc_free(shard->folder);
	shard->folder = NULL;
	move_shard(&p->redo, shard);
}

/* If a shard fails, or warns without saying of which source, its sources are read one by one. */
static void judge_shard(struct progress *p, struct shard *shard, bool ok, struct tc_str messages)
{
	const bool missed_gpu = ok && missed_gpu_work(p->reading, shard);
	const bool was_hasty = !ok && has_message(messages, TC_TOO_HASTY);

	if (missed_gpu || was_hasty) {
		redo(p, shard, missed_gpu, was_hasty);
	} else if (ok && (shard->joining || can_assign_messages(shard, messages))) {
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

static void end_shard(struct progress *p, struct shard *shard, const struct outcome *outcome)
{
	p->busy -= shard->hands;
	tc_hide_progress(&p->reading->job->tool->log);
	if (!outcome->ok || gather_hands(p->reading->job->tool, shard))
		judge_shard(p, shard, outcome->ok, outcome->messages);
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
			reading->cache ? "; the finished shards are kept" : "");
	return tc_ok(t);
}

bool read_sources(const struct reading *reading, struct shards *done)
{
	struct shards queue = { 0 };

	deal(&queue, reading->job, reading->shard_count);
	return read_shards(reading, &queue, done);
}

/* Like read_shards, for shards that follow from the first ones. An earlier run may have left them.
 */
static bool read_derived(const struct reading *reading, struct shards *wanted, struct shards *done)
{
	struct shards queue = { 0 };

	FOR_SHARDS (shard, wanted) {
		shard->is_derived = true;
		move_shard(reading->cache && cache_fetch(reading->cache, shard) ? done : &queue,
			   shard);
	}
	free_shards(wanted);
	return read_shards(reading, &queue, done);
}

/* Reads `newer`. A shard that has one of their sources, or a copy, is read again without those. */
static bool replace_shards(const struct reading *reading, struct shards *done, struct shards *newer)
{
	struct shards earlier = *done, rests = { 0 };

	*done = (struct shards){ 0 };
	FOR_SOURCES (source, reading->job)
		source->done = !source->paths.count;
	read_derived(reading, newer, done);
	FOR_SHARDS (shard, &earlier) {
		struct shard rest = { 0 };

		for (size_t i = 0; i < shard->count; i++)
			if (!shard->sources[i]->done)
				add_to_shard(&rest, shard->sources[i]);
		const bool is_untouched = rest.count == shard->count;

		if (rest.count && !is_untouched)
			move_shard(&rests, &rest);
		move_shard(is_untouched ? done : reading->replaced, shard);
		free_shard(&rest);
	}
	free_shards(&earlier);
	return read_derived(reading, &rests, done);
}

bool drop_copies(const struct reading *reading, struct shards *done)
{
	/* A set that has lost files may be read in another way, and is judged again. */
	for (bool has_trimmed = true; has_trimmed && tc_ok(reading->job->tool);) {
		struct shards trimmed = { 0 };
		const size_t copies = leave_out_copies(reading->job, done, &trimmed);

		has_trimmed = trimmed.count;
		if (copies)
			replace_shards(reading, done, &trimmed);
	}
	return tc_ok(reading->job->tool);
}

bool settle_sources(const struct reading *reading, struct shards *done, struct census *census)
{
	return drop_copies(reading, done) && take_census(census, reading->job, done) &&
	       (!census->joins.count || replace_shards(reading, done, &census->joins));
}

#include "reading.h"

#include "disk.h"
#include "messages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

pipecmd *parsing(const struct shard *shard, const struct settings *s, const char *fields,
		 bool with_source)
{
	const struct source *const first = shard->sources[0];
	pipecmd *const command = stage(first->parser->name, NULL);
	struct tc_list flags = { 0 };

	list_parser_flags(&flags, first->parser, s);
	with_words(command, &flags);
	tc_list_free(&flags);
	if (first->salvage)
		pipecmd_arg(command, "--salvage");
	/* Where a trace names no host, a source would keep a thread's files apart. */
	if (first->together)
		pipecmd_arg(command, "--no-source");
	else if (with_source || !has_parts(shard))
		pipecmd_arg(command, "--source");
	if (has_parts(shard))
		pipecmd_arg(command, "--apart");
	if (fields)
		pipecmd_args(command, "--fields", fields, NULL);
	pipecmd_arg(command, "--");
	for (size_t i = 0; i < shard->count; i++)
		with_words(command, &shard->sources[i]->paths);
	return command;
}

void add_filter(pipeline *stages, const struct settings *s)
{
	if (s->where)
		pipeline_command(stages, stage("tc-where", "--quiet", "--", s->where, NULL));
}

void add_nesting(pipeline *stages, const struct shard *shard, const struct settings *s,
		 pipecmd *selftime)
{
	pipecmd *const hierarchy = stage("tc-hierarchy", NULL);

	pipecmd_argf(hierarchy, "--memory=%" PRId64, s->job_memory);
	pipecmd_argf(hierarchy, "--threads=%s/threads", shard->folder);
	if (has_parts(shard))
		pipecmd_arg(hierarchy, "--apart");
	pipeline_commands(stages, hierarchy, selftime, NULL);
	add_filter(stages, s);
}

pipeline *each_shards(const struct shards *shards, const char *file)
{
	struct tc_list paths = { 0 };
	struct tc_buf path = { 0 };

	for (size_t i = 0; i < shards->count; i++)
		tc_list_add(&paths, tc_str_of(path_in(&path, shards->all[i].folder, file)));
	tc_buf_free(&path);
	return just(concatenation(&paths));
}

struct progress {
	const struct reading *reading;
	struct shards *queue, *done;
	size_t next;	    /* in the queue */
	struct shards redo; /* these go first */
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
	show_messages(messages);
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

/* If a shard fails, or warns without saying of which source, its sources are read one by one. */
static void end_shard(struct progress *p, struct shard *shard, const struct outcome *outcome)
{
	tc_hide_progress(&p->reading->job->tool->log);
	if (outcome->ok && (shard->is_joined || can_assign_messages(shard, outcome->messages))) {
		accept_shard(p, shard, outcome->messages);
	} else if (shard->is_joined) {
		show_messages(outcome->messages);
		p->bad++;
	} else if (shard->count > 1) {
		for (size_t i = shard->count; i--;)
			add_to_shard(add_shard(&p->redo), shard->sources[i]);
	} else if (job_correct_guess(p->reading->job, shard->sources[0])) {
		add_to_shard(add_shard(&p->redo), shard->sources[0]);
	} else {
		blame(p->reading->job, shard->sources[0], outcome->messages);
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

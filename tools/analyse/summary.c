#include "summary.h"

#include "census.h"
#include "disk.h"
#include "messages.h"
#include "reading.h"
#include "warnings.h"

#include <fcntl.h>
#include <stdlib.h>

#define MOST_NAMED_FIELDS 32 /* with more, a parser is asked for all */

struct summary {
	struct job *job;
	struct reading reading;
	struct shards done;
	struct tc_list named; /* the fields that the options name */
	bool goes_by_ids;     /* of spans, which only one pipeline can give out */
};

static bool names(const struct summary *s, const char *field)
{
	return tc_list_has(&s->named, field);
}

static void add_named(struct summary *s, const struct tc_list *fields)
{
	for (size_t i = 0; i < fields->count; i++) {
		const char *const field = fields->items[i];

		/* A key may end in a way to group it, as ts:1s does. */
		tc_list_add(&s->named, tc_str_of(field));
		if (strchr(field, ':'))
			tc_list_add(&s->named, (struct tc_str){ field, strcspn(field, ":") });
	}
}

/* For --fields, or NULL for all. A name may be one that only a later stage adds, hence the ?. */
static const char *fields_of(const struct summary *s, const struct parser *parser,
			     struct tc_buf *list)
{
	tc_put(list, tc_str_of(parser->summary_fields));
	if (names(s, "stack") || names(s, "parent_cat"))
		TC_PUT(list, ",name?,cat?");
	for (size_t i = 0; i < s->named.count; i++) {
		if (strchr(s->named.items[i], ',') || i == MOST_NAMED_FIELDS)
			return NULL;
		tc_putf(list, ",%s?", s->named.items[i]);
	}
	return tc_terminated(list);
}

static pipecmd *grouping(const struct settings *settings)
{
	pipecmd *const command = stage("tc-groupby", NULL);

	with_each(command, "--keys", &settings->keys);
	with_each(command, "--values", &settings->values);
	return with_each(command, "--stats", &settings->stats);
}

static pipeline *into_output(pipeline *stages, const struct tc_tool *t)
{
	pipeline_want_out(stages, fcntl(tc_output_descriptor(&t->out), F_DUPFD_CLOEXEC, 3));
	return stages;
}

static pipeline *plan_shard(const struct shard *shard, const void *context)
{
	const struct summary *const s = context;
	const struct settings *const settings = s->job->settings;
	struct tc_buf fields = { 0 };
	pipeline *const stages = just(parsing(
		shard, settings, fields_of(s, parser_of(shard), &fields), names(s, "source")));
	pipecmd *const selftime = stage("tc-selftime", NULL), *const groupby = grouping(settings);

	tc_buf_free(&fields);
	if (names(s, "stack"))
		pipecmd_arg(selftime, "--stack");
	if (names(s, "parent_cat"))
		pipecmd_arg(selftime, "--parent-cat");
	add_nesting(stages, shard, settings, selftime);
	pipeline_command(stages, groupby);
	if (s->goes_by_ids)
		return into_output(stages, s->job->tool);
	pipecmd_arg(groupby, "--partial");
	return into_file(stages, shard->folder, "partial");
}

/* Whether one run of the parser can take all of the sources that need it, just as they are. */
static bool can_join(const struct job *job, const struct parser *parser)
{
	size_t count = 0;
	bool are_plain = true;

	for (const struct source *source = job->sources; source < job->sources + job->count;
	     source++) {
		count += source->parser == parser;
		are_plain &= source->parser != parser || !(source->together || source->salvage);
	}
	return are_plain || count == 1;
}

/* Reads all of the parser's sources as the main pipeline does, in place of their earlier shards. */
static bool read_joined(struct summary *s, const struct parser *parser)
{
	struct shards queue = { 0 }, others = { 0 };
	struct shard *const joined = add_shard(&queue);

	for (size_t i = 0; i < s->done.count; i++) {
		if (parser_of(&s->done.all[i]) == parser)
			remove_tree(s->done.all[i].folder);
		else
			move_shard(&others, &s->done.all[i]);
	}
	free_shards(&s->done);
	s->done = others;
	joined->is_joined = true;
	for (size_t i = 0; i < s->job->count; i++) {
		if (s->job->sources[i].parser == parser) {
			tc_list_free(&s->job->sources[i].warnings);
			add_to_shard(joined, &s->job->sources[i]);
		}
	}
	return read_shards(&s->reading, &queue, &s->done) &&
	       load_messages(s->job, &(struct shards){ s->done.all + s->done.count - 1, 1, 1 });
}

static bool read_in_one_pipeline(struct summary *s)
{
	const struct parser *parser = NULL;
	bool are_alike = !s->job->settings->apart;

	for (struct source *source = s->job->sources; source < s->job->sources + s->job->count;
	     source++) {
		job_recognise(s->job, source);
		parser = parser ? parser : source->parser;
		are_alike &= source->left_out || source->parser == parser;
	}
	if (!job_has_traces(s->job))
		return false;
	if (!are_alike || !can_join(s->job, parser))
		return tc_fail(s->job->tool, "the ids of spans need traces of one format, "
					     "without --together, --apart or --salvage");
	return read_joined(s, parser);
}

/* A later file of a split trace uses names, and a rank, that only an earlier one gives. */
static bool needs_other_files(const struct summary *s, const struct census *census)
{
	for (size_t i = 0; i < s->job->count; i++)
		for (size_t n = 0; n < s->job->sources[i].warnings.count; n++)
			if (strstr(s->job->sources[i].warnings.items[n], "hashes left in args"))
				return s->job->count > 1;
	return census->has_split_process && names(s, "rank");
}

static bool read_in_shards(struct summary *s)
{
	const struct settings *const settings = s->job->settings;
	const struct parser *const parser = parser_named("tc-dft-parse");
	struct shards queue = { 0 };
	struct census census = { 0 };

	deal(&queue, s->job, (size_t)settings->jobs);
	if (read_shards(&s->reading, &queue, &s->done) && job_has_traces(s->job) &&
	    load_messages(s->job, &s->done) && take_census(&census, s->job, &s->done) &&
	    !settings->apart && (census.split.size || needs_other_files(s, &census))) {
		if (can_join(s->job, parser))
			read_joined(s, parser);
		else if (census.split.size)
			refuse_split(&census, s->job);
	}
	census_free(&census);
	return tc_ok(s->job->tool);
}

static void merge_partials(struct summary *s)
{
	pipeline *const stages = each_shards(&s->done, "partial");

	pipeline_command(stages, stage("tc-groupby", "--merge", NULL));
	pool_run(s->reading.pool, into_output(stages, s->job->tool));
	pool_finish(s->reading.pool);
}

static void summarise(struct job *job, struct pool *pool)
{
	const struct settings *const settings = job->settings;
	const char *const temporary = getenv("TMPDIR");
	struct summary s = { .job = job };
	struct tc_buf warnings = { 0 };

	char *const scratch =
		make_scratch(job->tool, temporary && *temporary ? temporary : "/tmp", "tc-analyse");

	if (!scratch)
		return;
	add_named(&s, &settings->keys);
	add_named(&s, &settings->values);
	add_named(&s, &settings->where_fields);
	s.goes_by_ids = names(&s, "event_id") || names(&s, "parent_id") || names(&s, "root_id");
	s.reading = (struct reading){ job, pool, scratch, plan_shard, NULL, &s };
	if (s.goes_by_ids ? read_in_one_pipeline(&s) : read_in_shards(&s)) {
		put_warnings(&warnings, job);
		show_warnings(job->tool, tc_content(&warnings), NULL);
	}
	if (tc_ok(job->tool) && !s.goes_by_ids)
		merge_partials(&s);
	remove_tree(scratch);
	free(scratch);
	free_shards(&s.done);
	tc_list_free(&s.named);
	tc_buf_free(&warnings);
}

void write_summary(struct job *job)
{
	struct pool pool;

	if (!accepts(grouping(job->settings), NULL)) {
		tc_misuse(job->tool, "--keys, --values or --stats is wrong");
		return;
	}
	pool_open(&pool, job->tool, (size_t)job->settings->jobs);
	summarise(job, &pool);
	pool_close(&pool);
}

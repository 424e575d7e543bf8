#include "partials.h"

#include "reading.h"

#define SUMS "\"stats\":[\"sum\"]"
#define IO_CALLS "\"having\":[\"file\",\"size\",\"op\"]"

/* Each has kind among its keys, and unit where there are samples, so that neither gets mixed. */
const struct view views[] = {
	{ "layers", "\"keys\":[\"kind\",\"unit\",\"event\",\"cat\"]," SUMS, NULL },
	{ "functions",
	  "\"keys\":[\"kind\",\"cat\",\"name\"],\"stats\":[\"sum\",\"mean\",\"max\",\"p50\",\"p99\"]",
	  "not has kind or kind != \"sample\"" },
	{ "io", "\"keys\":[\"kind\",\"cat\",\"op\"],\"rates\":true," SUMS "," IO_CALLS, NULL },
	{ "files", "\"keys\":[\"kind\",\"cat\",\"file\"],\"having\":[\"file\"]," SUMS, NULL },
	{ "bandwidth", "\"keys\":[\"kind\",\"cat\",\"op\",\"ts:BUCKET\"]," SUMS "," IO_CALLS,
	  "has size_sum" },
	{ "timeline",
	  "\"keys\":[\"kind\",\"cat\",\"parent_cat\",\"op\",\"ts:BUCKET\"],\"values\":[\"dur\",\"size\"],"
	  "\"spread\":true,\"max_buckets\":1000,\"having\":[\"dur\"]," SUMS,
	  NULL },
	{ 0 },
};

/* No process is in two shards under one source, so its rows are finished in the shard. */
static const struct view processes = {
	"processes",
	"\"keys\":[\"part\",\"host\",\"pid\",\"kind\",\"unit\",\"event\",\"cat\",\"rank\"]," SUMS,
	NULL
};

static void add_view(pipecmd *groupby, const struct view *view, const struct settings *s)
{
	const char *const mark = strstr(view->options, "BUCKET");
	const int before = (int)(mark ? (size_t)(mark - view->options) : strlen(view->options));

	pipecmd_argf(groupby, "--summary={\"output\":\"%s\",%.*s%s%s}", view->name, before,
		     view->options, mark ? s->bucket : "", mark ? mark + strlen("BUCKET") : "");
}

static pipeline *summaries(const struct shard *shard, const struct settings *s)
{
	pipecmd *const groupby = stage("tc-groupby", NULL);
	pipecmd *const finishing =
		stage("tc-groupby", "--merge", "processes", "--output=processes", NULL);

	for (const struct view *view = views; view->name; view++)
		add_view(groupby, view, s);
	add_view(groupby, &processes, s);
	pipecmd_chdir(groupby, shard->folder);
	pipecmd_chdir(finishing, shard->folder);
	return just(one_then(groupby, finishing));
}

/* tc-flametree takes spans or samples, and so a trace with both needs two. */
static pipeline *tree(const struct shard *shard, const char *file, const char *test)
{
	pipeline *const stages = pipeline_new();

	if (parser_of(shard)->has_spans && parser_of(shard)->has_samples)
		pipeline_command(stages, stage("tc-where", "--quiet", test, NULL));
	pipeline_command(stages, stage("tc-flametree", NULL));
	return into_file(stages, shard->folder, file);
}

static struct branches measures(const struct shard *shard, const struct settings *s)
{
	const struct parser *const parser = parser_of(shard);
	struct branches b = { 1, { summaries(shard, s) } };

	if (parser->has_spans)
		b.all[b.count++] = tree(shard, "span-tree", "not has kind");
	b.all[b.count++] =
		into_file(just(stage("tc-evidence", NULL)), shard->folder, "span-evidence");
	if (parser->has_samples)
		b.all[b.count++] = tree(shard, "sample-tree", "kind == \"sample\"");
	return b;
}

static pipeline *add_measuring(pipeline *stages, const struct shard *shard,
			       const struct settings *s)
{
	/* A filter leaves gaps in the nesting, so each span must then carry its own path. */
	add_nesting(stages, shard, s,
		    stage("tc-selftime", "--parent-cat", s->where ? "--stack" : NULL, NULL));
	pipeline_command(stages, fan_out(measures, shard, s));
	return stages;
}

static pipeline *scheduling(const struct shard *shard, const struct settings *s, const char *option,
			    const char *file)
{
	pipeline *const stages = just(stage("tc-sched", "--quiet", "--until=wakeup", option, NULL));

	add_filter(stages, s);
	pipeline_command(stages, stage("tc-evidence", NULL));
	return into_file(stages, shard->folder, file);
}

static struct branches measures_and_scheduling(const struct shard *shard, const struct settings *s)
{
	struct branches b = { 0 };

	b.all[b.count++] = add_measuring(pipeline_new(), shard, s);
	b.all[b.count++] = scheduling(shard, s, NULL, "state-evidence");
	b.all[b.count++] = scheduling(shard, s, "--iowait", "iowait-evidence");
	return b;
}

pipeline *plan_partials(const struct shard *shard, const struct settings *s)
{
	const struct parser *const parser = parser_of(shard);
	pipeline *const stages =
		just(parsing(shard, s, s->where ? NULL : parser->result_fields, s->where));

	if (!parser->has_scheduler)
		return add_measuring(stages, shard, s);
	pipeline_command(stages, fan_out(measures_and_scheduling, shard, s));
	return stages;
}

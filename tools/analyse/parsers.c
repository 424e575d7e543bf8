#include "parsers.h"

#include "disk.h"
#include "folders.h"
#include "stages.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#define TRACE_NAMES "*.@(pfw|pftrace|perfetto-trace|ftrace|folded|collapsed|pprof)"
#define FOLDED_NAMES "*@(folded|collapsed)*"
#define OTHER_NAMES "*.@(log|out|err|yaml|yml|toml|ini|cfg|conf|md|sh|py|csv|tsv|[oe]+([0-9]))"
#define ERROR_RECORD "{\"kind\":\"tc-error\""

enum { DFT, LOCKS, FTRACE, STACKS, PERFETTO };

static const struct parser parsers[] = {
	[DFT] = { "tc-dft-parse", .shares_pipelines = true, .has_spans = true,
		  .result_fields =
			  "name,cat,pid,tid,ts,dur,count,host,source,part,rank,process,file,op,size,"
			  "args.offset,args.fd,args.ret,args.ppid,args.whence",
		  .summary_fields = "host,source,part,pid,tid,ts,dur,count,size" },
	[LOCKS] = { "tc-mutrace-bucket", .summary_fields = "tid,ts,dur" },
	[FTRACE] = { "tc-ftrace-parse", .has_spans = true, .has_scheduler = true,
		     .summary_fields = "pid,tid,cpu,ts,dur,size" },
	[STACKS] = { "tc-stack-parse", .has_samples = true, .summary_fields = "value,unit" },
	[PERFETTO] = { "tc-perfetto-parse", .has_spans = true, .has_samples = true,
		       .has_scheduler = true,
		       .summary_fields = "pid,tid,cpu,ts,dur,depth,value,unit" },
};

const struct parser *parser_named(const char *name)
{
	for (size_t i = 0; name && i < TC_COUNT(parsers); i++)
		if (strcmp(parsers[i].name, name) == 0)
			return &parsers[i];
	return NULL;
}

void list_parser_flags(struct tc_list *flags, const struct parser *parser, const struct settings *s)
{
	const struct tc_list *const given = parser == &parsers[DFT]    ? &s->dft_flags :
					    parser == &parsers[STACKS] ? &s->stack_flags :
									 NULL;

	for (size_t i = 0; given && i < given->count; i++)
		tc_list_add(flags, tc_str_of(given->items[i]));
	if (parser == &parsers[LOCKS])
		tc_list_add(flags, TC_STR("--spans"));
}

static bool is_named(const char *path, const char *pattern)
{
	const char *const slash = strrchr(path, '/');
	char *const name = tc_strdup(tc_unpacked_name(slash ? slash + 1 : path));
	const bool matches = fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;

	free(name);
	return matches;
}

const struct parser *parser_by_name(const char *path)
{
	return is_named(path, "*.pfw") ? &parsers[DFT] : NULL;
}

bool is_named_as_trace(const char *path)
{
	return is_named(path, TRACE_NAMES);
}

/* Whether the parser starts by writing a record. It is stopped there. */
static bool starts_reading(const struct parser *parser, const char *path, const char *option)
{
	pipecmd *const command = stage(parser->name, "--strict", option, NULL);
	pipeline *const trial = pipeline_new_commands(command, NULL);
	size_t size = strlen(ERROR_RECORD);

	pipecmd_args(command, "--", path, NULL);
	pipecmd_discard_err(command, true);
	pipeline_want_out(trial, -1);
	pipeline_start(trial);
	const char *const start = pipeline_read(trial, &size);
	const bool reads = start && size && !TC_IS(((struct tc_str){ start, size }), ERROR_RECORD);

	succeeded(trial);
	return reads;
}

static const struct parser *first_to_read(const char *path)
{
	for (size_t i = DFT; i <= STACKS; i++)
		if (starts_reading(&parsers[i], path, i == STACKS ? "--from=perf" : NULL))
			return &parsers[i];
	return NULL;
}

/* Counts of lines that are like those of folded stacks: a stack, a blank and a number. */
struct folded_lines {
	size_t all, counted, with_callers, one_word;
};

static void judge_line(struct folded_lines *lines, struct tc_str line)
{
	size_t size = line.size;
	tc_wide count;

	while (size && line.at[size - 1] != ' ' && line.at[size - 1] != '\t')
		size--;
	const struct tc_str stack = tc_trim((struct tc_str){ line.at, size });
	const struct tc_str number = tc_between(line.at + size, line.at + line.size);
	const char *const semicolon = memchr(stack.at, ';', stack.size);

	lines->all++;
	if (!stack.size || strchr(":=", stack.at[stack.size - 1]) ||
	    !tc_parse_wide((struct tc_str){ number.at, number.size - tc_ends(number, TC_STR(".")) },
			   0, &count))
		return;
	lines->counted++;
	lines->with_callers += semicolon && semicolon[1] != ' ';
	lines->one_word += !memchr(stack.at, ' ', stack.size);
}

static struct folded_lines judge_lines(struct tc_str start, bool is_all)
{
	struct folded_lines lines = { 0 };

	for (struct tc_str line; next_piece(&start, '\n', &line) && (start.size || is_all);)
		if (tc_trim(line).size && line.at[0] != '#')
			judge_line(&lines, tc_trim(line));
	return lines;
}

/* Any text whose lines end in numbers would pass for folded stacks, so more is asked of it. */
static struct verdict judge_text(const char *path, struct tc_str start, bool is_all,
				 enum tc_format likely)
{
	const struct folded_lines lines = judge_lines(start, is_all);
	const struct parser *parser = NULL;

	if ((lines.with_callers && lines.counted * 2 >= lines.all) ||
	    (lines.counted && is_named(path, FOLDED_NAMES)) ||
	    (!lines.all && !is_all && memchr(start.at, ';', start.size)))
		return (struct verdict){ .parser = &parsers[STACKS] };
	if (likely || !is_named(path, OTHER_NAMES))
		parser = first_to_read(path);
	if (parser)
		return (struct verdict){ .parser = parser };
	if (lines.all && lines.one_word == lines.all && !is_named(path, OTHER_NAMES))
		return (struct verdict){ &parsers[STACKS],
					 "it was read as folded stacks, though none has a caller",
					 false };
	return (struct verdict){ .remark = "it is in no trace format" };
}

static struct verdict judge_start(const char *path, struct tc_stream *stream)
{
	struct tc_str start = tc_stream_peek(stream, TC_SAMPLE_SIZE);

	if (tc_starts(start, TC_STR(TC_BOM)))
		start = (struct tc_str){ start.at + strlen(TC_BOM), start.size - strlen(TC_BOM) };
	const enum tc_format format = tc_likely_format(start);
	const struct parser *const parser = parser_named(tc_parser_of(format));

	if (!tc_trim(start).size)
		return (struct verdict){ .parser = &parsers[DFT], .is_empty = !stream->damage };
	if (parser && format != TC_STACK_TEXT)
		return (struct verdict){ .parser = parser };
	if (format != TC_STACK_TEXT && format != TC_OTHER_FORMAT)
		return (struct verdict){ .remark = tc_advice_on(format) };
	return judge_text(path, start, stream->ended || start.size < TC_SAMPLE_SIZE, format);
}

/* A file that cannot be read goes to a parser all the same, which then says why. */
struct verdict recognise(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct verdict verdict = { .parser = &parsers[DFT] };

	if (fd < 0)
		return verdict;
	struct tc_stream *const stream = tc_stream_unpack(tc_stream_open(fd, 0, INT64_MAX));

	verdict = judge_start(path, stream);
	if (!verdict.parser && stream->damage)
		verdict = (struct verdict){ .parser = &parsers[DFT] };
	if (verdict.is_empty && is_named(path, OTHER_NAMES))
		verdict = (struct verdict){ .remark = "it is empty" };
	tc_stream_close(stream);
	close(fd);
	return verdict;
}

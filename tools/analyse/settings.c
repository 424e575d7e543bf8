#include "settings.h"

#include "machine.h"
#include "memory/lib/ceiling.h"
#include "parsers/lib/format.h"
#include "parsers/lib/results.h"
#include "stages.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define MIB (INT64_C(1) << 20)
#define MOST_JOB_MEMORY (512 * MIB)
#define LEAST_JOB_MEMORY (16 * MIB)
#define LEAST_OTHER_MEMORY (32 * MIB) /* what a job needs besides its sorting */
#define SORTING_SHARE 3		      /* it gets a third of a job's memory */

const struct flagged_tool flagged_tools[FLAGGED_TOOLS] = {
	{ "tc-dft-parse", "dft-flags" },
	{ "tc-stack-parse", "stack-flags" },
	{ "tc-gpu", "gpu-flags" },
	{ "tc-ftrace-parse", "ftrace-flags" },
};

const struct tc_list *flags_for(const struct settings *s, const char *program)
{
	static const struct tc_list none;

	for (size_t i = 0; i < FLAGGED_TOOLS; i++)
		if (strcmp(program, flagged_tools[i].program) == 0)
			return &s->flags[i];
	return &none;
}

void put_setting_name(struct tc_buf *buf, const struct settings *s, const char *option)
{
	if (!s->under_make) {
		tc_putf(buf, "--%s", option);
		return;
	}
	TC_PUT(buf, "TC_");
	for (const char *c = option; *c; c++)
		tc_put_char(buf, (char)(*c == '-' ? '_' : toupper(*c)));
}

void put_setting(struct tc_buf *buf, const struct settings *s, const char *option,
		 const char *value)
{
	put_setting_name(buf, s, option);
	if (value)
		tc_putf(buf, "%c'%s'", s->under_make ? '=' : ' ', value);
	else if (s->under_make)
		TC_PUT(buf, "=yes");
}

static void split_at_blanks(struct tc_list *list)
{
	static const char blanks[] = " \t\n";
	struct tc_list words = { 0 };
	char *rest;

	for (size_t i = 0; i < list->count; i++)
		for (char *word = strtok_r(list->items[i], blanks, &rest); word;
		     word = strtok_r(NULL, blanks, &rest))
			tc_list_add(&words, tc_str_of(word));
	tc_list_free(list);
	*list = words;
}

static bool refuse(const struct settings *s, struct tc_tool *t, const char *option,
		   const char *advice)
{
	struct tc_buf name = { 0 };

	put_setting_name(&name, s, option);
	tc_misuse(t, "%s is wrong%s", tc_terminated(&name), advice);
	tc_buf_free(&name);
	return false;
}

/* Runs each tool with its flags on empty input, so that the tool says what is wrong with them. */
static bool check_flags(struct settings *s, struct tc_tool *t)
{
	for (size_t i = 0; i < FLAGGED_TOOLS && tc_ok(t); i++) {
		split_at_blanks(&s->flags[i]);
		if (s->flags[i].count &&
		    !accepts(with_arguments(stage(flagged_tools[i].program, NULL), &s->flags[i]),
			     NULL))
			refuse(s, t, flagged_tools[i].option, "");
	}
	return tc_ok(t);
}

static bool read_task(struct settings *s)
{
	char *end;

	s->task_index = strtoll(s->task, &end, 10);
	if (end == s->task || *end != '/')
		return false;
	s->task_count = strtoll(end + 1, &end, 10);
	return !*end && s->task_index >= 0 && s->task_index < s->task_count;
}

/* Fewer jobs run than were asked for if the budget cannot hold them all. */
static void share_memory(struct settings *s)
{
	const int64_t least =
		(s->job_memory ? s->job_memory : LEAST_JOB_MEMORY) + LEAST_OTHER_MEMORY;

	s->budget = s->memory ? s->memory : usable_memory() / 2;
	if (!s->jobs)
		s->jobs = usable_cores();
	if (s->memory || !s->job_memory)
		s->jobs = TC_MAX(TC_MIN(s->jobs, s->budget / least), 1);
	s->budget = TC_MAX(s->budget, s->jobs * least);
	if (!s->job_memory)
		s->job_memory = TC_MIN(s->budget / s->jobs / SORTING_SHARE,
				       s->memory ? INT64_MAX : MOST_JOB_MEMORY);
}

int64_t memory_of_one_in(const struct settings *s, size_t pipelines)
{
	return s->budget / TC_MIN(s->jobs, (int64_t)TC_MAX(pipelines, 1));
}

static bool check_modes(struct settings *s, struct tc_tool *t)
{
	const int steps = (s->task != NULL) + s->pending + s->merge;

	if (!s->keys.count && (s->values.count || s->stats.count))
		return tc_misuse(t, "--values and --stats need --keys");
	if (s->keys.count && (steps || s->force || s->dir || s->title || s->bucket || s->baseline))
		return tc_misuse(t, "--keys writes one summary, so it takes no option that is "
				    "about a results folder");
	if (steps > 1)
		return tc_misuse(t, "give one of --pending, --task and --merge");
	return !s->task || read_task(s) ||
	       tc_misuse(t, "--task takes I/N with I from 0 to N-1, not '%s'", s->task);
}

static void add_program(struct settings *s, struct tc_tool *t, const char *name)
{
	if (!name || tc_list_has(&s->programs, name))
		return;
	char *const path = tc_own_path(name);

	tc_list_add(&s->programs, tc_str_of(name));
	if (access(path, X_OK) != 0)
		tc_fail(t, "%s: %s; install all the tools in one folder", path, strerror(errno));
	tc_free(path);
}

static bool check_programs(struct settings *s, struct tc_tool *t)
{
	static const char *const others[] = { "tc-hierarchy",  "tc-selftime",  "tc-where",
					      "tc-groupby",    "tc-flametree", "tc-evidence",
					      "tc-flamegraph", "tc-diagnose",  "tc-report",
					      "tc-analyse" };

	for (enum tc_format format = 0; tc_format_plan(format); format++)
		for (size_t i = 0; i < TC_MAX_STAGES; i++)
			add_program(s, t, tc_format_plan(format)->stages[i].program);
	for (size_t i = 0; i < TC_COUNT(others); i++)
		add_program(s, t, others[i]);
	return tc_ok(t);
}

bool settings_complete(struct settings *s, struct tc_tool *t)
{
	struct tc_list *const lists[] = { &s->skip, &s->salvage, &s->together };

	if (!check_modes(s, t))
		return false;
	for (size_t i = 0; i < TC_COUNT(lists); i++)
		split_at_blanks(lists[i]);
	s->dir = s->dir ? s->dir : "tc-out";
	if (!*s->dir)
		return tc_misuse(t, "--dir takes a folder's name");
	share_memory(s);
	if (s->bucket &&
	    (!tc_parse_duration(tc_str_of(s->bucket), &s->bucket_ns) || s->bucket_ns <= 0))
		return refuse(s, t, "bucket", ": it takes a time such as 100ms or 1m");
	return tc_set_ceiling(t, s->budget / OWN_SHARE) && check_programs(s, t) &&
	       (!s->where ||
		accepts(stage("tc-where", "--list-fields", "--", s->where, NULL),
			&s->where_fields) ||
		refuse(s, t, "where", "")) &&
	       check_flags(s, t);
}

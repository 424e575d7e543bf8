#include "manifest.h"

#include "disk.h"
#include "groupby/lib/settings.h"
#include "parsers/lib/results.h"
#include "program.h"

#include <unistd.h>

char *title_of(const struct job *job)
{
	const char *const path = job->operands.count == 1 ? job->operands.items[0] : job->root;
	struct tc_str name = { 0 };

	if (job->settings->title)
		return printable(job->settings->title);
	for (struct tc_str rest = tc_str_of(path), piece; tc_next_piece(&rest, '/', &piece);)
		name = piece.size && !TC_IS(piece, ".") ? piece : name;
	char *const last = name.size && !TC_IS(name, "..") ? tc_strdup(name) : NULL;
	char *const title = last ? printable(last) : NULL;

	tc_free(last);
	return title;
}

static void put_array(struct tc_buf *out, const char *key, const struct tc_list *items)
{
	tc_put_key(out, key);
	tc_put_list(out, items);
}

static void add_option(struct tc_list *arguments, const char *option, const struct tc_list *values)
{
	struct tc_buf flag = { 0 };

	tc_putf(&flag, "--%s", option);
	for (size_t i = 0; i < values->count; i++) {
		tc_list_add(arguments, tc_content(&flag));
		tc_list_add(arguments, tc_str_of(values->items[i]));
	}
	tc_buf_free(&flag);
}

/* The options that another run needs to read the traces in the same way. */
static void put_options(struct tc_buf *out, const struct settings *s)
{
	struct tc_list arguments = { 0 };

	add_option(&arguments, "skip", &s->skip);
	add_option(&arguments, "salvage", &s->salvage);
	add_option(&arguments, "together", &s->together);
	for (size_t i = 0; i < FLAGGED_TOOLS; i++)
		add_option(&arguments, flagged_tools[i].option, &s->flags[i]);
	if (s->apart)
		tc_list_add(&arguments, TC_STR("--apart"));
	put_array(out, "options", &arguments);
	tc_list_free(&arguments);
}

/* The timeline's buckets fit the job, and so may not be those that were asked for. */
static int64_t bucket_of_timeline(const struct job *job, const char *timeline)
{
	struct tc_tool *const t = job->tool;
	const tc_field width = tc_want(t, "bucket_time");
	int64_t bucket = job->settings->bucket ? job->settings->bucket_ns : tc_default_bucket_ns();
	struct tc_buf text = { 0 };
	struct tc_record record;

	load_path(&text, timeline);
	for (struct tc_str rest = tc_content(&text), line; tc_next_piece(&rest, '\n', &line);)
		if (tc_rescan(t, line, &record) && tc_to_time(tc_get(&record, width), &bucket))
			break;
	tc_buf_free(&text);
	return bucket;
}

/* Lists the traces whose format has filters: a finding's command must parse those itself. */
static void put_traces(struct tc_buf *out, const struct settings *s, const struct source *source)
{
	const struct tc_stage *const stages =
		plan_for(source->format, source->has_gpu_work)->stages;
	struct tc_list flags = { 0 };

	if (source->salvage)
		tc_list_add(&flags, TC_STR("--salvage"));
	for (size_t i = 0; i < flags_for(s, stages->program)->count; i++)
		tc_list_add(&flags, tc_str_of(flags_for(s, stages->program)->items[i]));
	for (size_t i = 0; stages[1].program && i < source->paths.count; i++) {
		TC_PUT(out, "{\"kind\":\"trace\"");
		tc_put_text(out, "path", source->paths.items[i]);
		tc_put_text(out, "parser", stages->program);
		put_array(out, "flags", &flags);
		TC_PUT(out, "}\n");
	}
	tc_list_free(&flags);
}

static size_t count_files(const struct job *job)
{
	size_t count = 0;

	FOR_SOURCES (source, job)
		count += source->paths.count;
	return count;
}

void put_manifest(struct tc_buf *out, const struct job *job, const struct census *census,
		  const char *timeline)
{
	char *const title = title_of(job), *const directory = getcwd(NULL, 0);

	TC_PUT(out, "{\"kind\":\"job\"");
	tc_put_text(out, "title", title);
	tc_put_text(out, "where", job->settings->where);
	tc_putf(out, ",\"files\":%zu", count_files(job));
	if (job->copies)
		tc_putf(out, ",\"copies\":%zu", job->copies);
	if (census->start <= census->end) {
		tc_put_key(out, "start");
		tc_put_time(out, census->start);
		tc_put_key(out, "wall_time");
		tc_put_wide(out, (tc_wide)census->end - census->start, 3);
	}
	put_program(out, job);
	put_day(out, job, census->start);
	tc_put_key(out, "bucket");
	tc_put_time(out, bucket_of_timeline(job, timeline));
	put_options(out, job->settings);
	put_array(out, "paths", &job->operands);
	tc_put_text(out, "directory", directory);
	TC_PUT(out, "}\n");
	FOR_SOURCES (source, job)
		put_traces(out, job->settings, source);
	tc_free(title);
	tc_free(directory);
}

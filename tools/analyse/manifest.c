#include "manifest.h"

#include "disk.h"

#include <stdlib.h>

char *title_of(const struct job *job)
{
	char *const path =
		tc_strdup(tc_str_of(job->operands.count == 1 ? job->operands.items[0] : job->root));

	if (path[1] && tc_ends(tc_str_of(path), TC_STR("/")))
		path[strlen(path) - 1] = 0;
	char *const title = printable(job->settings->title ? job->settings->title :
				      path[1]		   ? strrchr(path, '/') + 1 :
							     path);

	free(path);
	return title;
}

static void put_text(struct tc_buf *out, const char *key, const char *text)
{
	tc_putf(out, ",\"%s\":", key);
	tc_put_string(out, tc_str_of(text));
}

static void put_array(struct tc_buf *out, const char *key, const struct tc_list *items)
{
	tc_putf(out, ",\"%s\":[", key);
	for (size_t i = 0; i < items->count; i++) {
		tc_put(out, i ? TC_STR(",") : TC_STR(""));
		tc_put_string(out, tc_str_of(items->items[i]));
	}
	tc_put_char(out, ']');
}

static void add_option(struct tc_list *words, const char *option, const struct tc_list *values)
{
	for (size_t i = 0; i < values->count; i++) {
		tc_list_add(words, tc_str_of(option));
		tc_list_add(words, tc_str_of(values->items[i]));
	}
}

/* Those that another run needs to read the traces in the same way. */
static void put_options(struct tc_buf *out, const struct settings *s)
{
	struct tc_list words = { 0 };

	add_option(&words, "--skip", &s->skip);
	add_option(&words, "--salvage", &s->salvage);
	add_option(&words, "--together", &s->together);
	add_option(&words, "--dft-flags", &s->dft_flags);
	add_option(&words, "--stack-flags", &s->stack_flags);
	if (s->apart)
		tc_list_add(&words, TC_STR("--apart"));
	put_array(out, "options", &words);
	tc_list_free(&words);
}

/* A long job's timeline has wider buckets than were asked for. */
static int64_t bucket_of_timeline(const struct job *job, const char *folder)
{
	struct tc_tool *const t = job->tool;
	const tc_field width = tc_want(t, "bucket_time");
	int64_t bucket = job->settings->bucket_ns;
	struct tc_buf text = { 0 };
	struct tc_record row;

	read_file(t, &text, folder, "timeline.ndjson");
	for (struct tc_str rest = tc_content(&text), line; next_piece(&rest, '\n', &line);)
		if (tc_rescan(t, line, &row) && tc_to_time(tc_get(&row, width), &bucket))
			break;
	tc_buf_free(&text);
	return bucket;
}

static size_t count_files(const struct job *job)
{
	size_t count = 0;

	for (size_t i = 0; i < job->count; i++)
		count += job->sources[i].left_out ? 0 : job->sources[i].paths.count;
	return count;
}

static void put_kernel_traces(struct tc_buf *out, const struct source *source)
{
	for (size_t i = 0;
	     !source->left_out && source->parser->has_scheduler && i < source->paths.count; i++) {
		TC_PUT(out, "{\"kind\":\"trace\"");
		put_text(out, "path", source->paths.items[i]);
		put_text(out, "parser", source->parser->name);
		tc_putf(out, ",\"flags\":[%s]}\n", source->salvage ? "\"--salvage\"" : "");
	}
}

bool write_manifest(const struct job *job, const struct census *census, const char *folder)
{
	char *const title = title_of(job);
	struct tc_buf out = { 0 };

	TC_PUT(&out, "{\"kind\":\"job\"");
	put_text(&out, "title", title);
	if (job->settings->where)
		put_text(&out, "where", job->settings->where);
	tc_putf(&out, ",\"files\":%zu", count_files(job));
	if (census->start <= census->end) {
		TC_PUT(&out, ",\"wall_time\":");
		tc_put_wide(&out, (tc_wide)census->end - census->start, 3);
	}
	TC_PUT(&out, ",\"bucket\":");
	tc_put_time(&out, bucket_of_timeline(job, folder));
	put_options(&out, job->settings);
	put_array(&out, "paths", &job->operands);
	TC_PUT(&out, "}\n");
	for (size_t i = 0; i < job->count; i++)
		put_kernel_traces(&out, &job->sources[i]);
	write_file(job->tool, folder, "job.ndjson", tc_content(&out));
	tc_buf_free(&out);
	free(title);
	return tc_ok(job->tool);
}

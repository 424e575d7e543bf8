#include "job.h"

#include "parsers/lib/per_cpu.h"
#include "parsers/lib/sift.h"
#include "privacy.h"
#include "warnings.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>

static const char *within_root(const struct job *job, const char *path)
{
	return path + strlen(job->root);
}

/* The last of the patterns that fits, or NULL. Each may have alternatives, as in a|b. */
static const char *last_match(const struct tc_list *patterns, const char *name)
{
	struct tc_buf group = { 0 };
	const char *match = NULL;

	for (size_t i = 0; i < patterns->count; i++) {
		group.size = 0;
		tc_putf(&group, "@(%s)", patterns->items[i]);
		if (fnmatch(tc_terminated(&group), name, FNM_EXTMATCH) == 0)
			match = patterns->items[i];
	}
	tc_buf_free(&group);
	return match;
}

char *printable(const char *name)
{
	struct tc_buf shown = { 0 };

	tc_put_printable(&shown, tc_str_of(name));
	if (!tc_equal(tc_content(&shown), tc_str_of(name))) {
		shown.size = 0;
		TC_PUT(&shown, "$'");
		for (const char *c = name; *c; c++)
			if (*c == '\n')
				TC_PUT(&shown, "\\n");
			else if (isprint((uint8_t)*c))
				tc_putf(&shown, "%s%c", strchr("\\'", *c) ? "\\" : "", *c);
			else
				tc_putf(&shown, "\\%03o", (uint8_t)*c);
		TC_PUT(&shown, "'");
	}
	tc_terminated(&shown);
	return shown.at;
}

static char *pattern_for(const char *name)
{
	char *const pattern = tc_strdup(tc_str_of(name));

	for (char *c = pattern; *c; c++)
		if (!isalnum((uint8_t)*c) && !strchr("-._/", *c))
			*c = '?';
	return pattern;
}

struct sets {
	TC_MAP(size_t) sources; /* by a set's pattern: its index in the job's sources */
	struct tc_buf pattern;
};

/* The pattern of the set that a file is in, or NULL. */
static const char *set_of(const struct job *job, struct sets *sets, const struct tc_file *file)
{
	const char *const name = within_root(job, file->path);
	const char *const given = last_match(&job->settings->together, name);
	const struct tc_str unpacked = tc_unpacked_name(name);
	size_t stem = unpacked.size;

	if (!given && file->format == TC_FTRACE_TEXT &&
	    tc_is_of_one_cpu(file->path, name, &sets->pattern))
		return tc_terminated(&sets->pattern);
	while (stem && tc_is_digit(name[stem - 1]))
		stem--;
	if (given || !tc_format_plan(file->format)->comes_in_sets || !stem ||
	    stem == unpacked.size || name[stem - 1] != '.')
		return given;
	sets->pattern.size = 0;
	tc_putf(&sets->pattern, "%.*s*", (int)stem, name);
	return tc_terminated(&sets->pattern);
}

static struct source *source_for(struct job *job, struct sets *sets, const struct tc_file *file)
{
	const char *const name = within_root(job, file->path), *const set = set_of(job, sets, file);

	if (set) {
		size_t *const index = TC_MAP_AT(&sets->sources, tc_str_of(set));

		if (!sets->sources.is_new)
			return &job->sources[*index];
		*index = job->count;
	}
	TC_GROW(job->sources, job->capacity, job->count + 1);
	job->sources[job->count] =
		(struct source){ .name = printable(set ? set : name),
				 .pattern = set ? tc_strdup(tc_str_of(set)) : pattern_for(name),
				 .is_set = set != NULL };
	return &job->sources[job->count++];
}

/* The change time reveals a replacement that kept the size and the modification time. */
void put_file_stamp(struct tc_buf *stamp, const struct tc_file *file)
{
	const struct stat *const info = &file->info;

	tc_putf(stamp, "%" PRId64 " %" PRId64 ".%ld %" PRId64 ".%ld %s\n", (int64_t)info->st_size,
		(int64_t)info->st_mtim.tv_sec, info->st_mtim.tv_nsec, (int64_t)info->st_ctim.tv_sec,
		info->st_ctim.tv_nsec, file->path);
}

/* An empty file fits any set, so the first that has content gives the format. */
static void add_file(struct job *job, struct sets *sets, const struct tc_file *file)
{
	struct source *const source = source_for(job, sets, file);

	if (!source->size)
		source->format = file->format;
	tc_list_add(&source->paths, tc_str_of(file->path));
	source->size += file->info.st_size;
	source->salvage |=
		last_match(&job->settings->salvage, within_root(job, file->path)) != NULL;
	tc_putf(&source->stamp, "%d %s ", source->salvage, source->name);
	put_file_stamp(&source->stamp, file);
}

bool job_recognise(struct job *job)
{
	struct sets sets = { 0 };

	if (!tc_sift(&job->files, false)) {
		show_job_warnings(job);
		tc_fail(job->tool, "%s: there are no traces in it", job->operands.items[0]);
	}
	tc_protect_traces(&job->files, job->tool->output_path);
	for (size_t i = 0; i < job->files.count; i++)
		add_file(job, &sets, &job->files.all[i]);
	TC_MAP_FREE(&sets.sources);
	tc_buf_free(&sets.pattern);
	return tc_ok(job->tool);
}

static bool is_skipped(const char *path, const char *inside, void *context)
{
	const struct job *const job = context;

	return last_match(&job->settings->skip, within_root(job, path)) ||
	       last_match(&job->settings->skip, inside);
}

static void note_left_out(const char *path, const char *why, void *context)
{
	char *const name = printable(within_root(context, path));

	add_warning(context, name, "left out: %s", why);
	tc_free(name);
}

static bool is_folder(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* The deepest folder that holds all the operands. */
static char *common_folder(const struct tc_list *operands)
{
	struct tc_buf root = { 0 }, path = { 0 };

	for (size_t i = 0; i < operands->count; i++) {
		path.size = 0;
		tc_put(&path, tc_str_of(operands->items[i]));
		if (is_folder(operands->items[i]) && !tc_ends(tc_content(&path), TC_STR("/")))
			tc_put_char(&path, '/');
		if (!i)
			tc_put(&root, tc_content(&path));
		while (root.size && (root.at[root.size - 1] != '/' ||
				     !tc_starts(tc_content(&path), tc_content(&root))))
			root.size--;
	}
	tc_buf_free(&path);
	tc_terminated(&root);
	return root.at;
}

bool job_find(struct job *job, struct tc_tool *t, const struct settings *s)
{
	struct stat info;

	*job = (struct job){ .tool = t, .settings = s };
	job->files = (struct tc_files){
		.log = &t->log, .skips = is_skipped, .tell = note_left_out, .context = job
	};
	tc_list_add(&job->operands, tc_str_of(t->operands.items[0]));
	for (size_t i = 0; i < t->files.count; i++)
		tc_list_add(&job->operands, tc_str_of(t->files.items[i]));
	job->root = common_folder(&job->operands);
	tc_find_files(&job->files, job->operands.items, job->operands.count);
	note_privacy(job);
	for (size_t i = 0; i < job->files.count; i++) {
		const char *const path = job->files.all[i].path;

		if (!S_ISREG(job->files.all[i].info.st_mode))
			return tc_fail(
				t, "%s: %s", path,
				stat(path, &info) != 0 ?
					strerror(errno) :
					"only files and folders can be analysed, not a pipe");
	}
	return tc_ok(t);
}

void job_free(struct job *job)
{
	FOR_SOURCES (source, job) {
		tc_free(source->name);
		tc_free(source->pattern);
		tc_list_free(&source->paths);
		tc_buf_free(&source->stamp);
	}
	tc_free(job->sources);
	tc_free(job->root);
	tc_files_free(&job->files);
	tc_list_free(&job->operands);
	TC_MAP_FREE(&job->warnings);
}

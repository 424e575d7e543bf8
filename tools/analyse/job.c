#include "job.h"

#include "disk.h"
#include "folders.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

void add_warning(struct tc_list *warnings, const char *format, ...)
{
	TC_FORMAT(text, format);
	if (!tc_list_has(warnings, text))
		tc_list_add(warnings, tc_str_of(text));
}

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

static struct source *new_source(struct job *job, const char *name, const char *set)
{
	TC_GROW(job->sources, job->capacity, job->count + 1);
	job->sources[job->count] =
		(struct source){ .name = printable(set ? set : name),
				 .pattern = set ? tc_strdup(tc_str_of(set)) : pattern_for(name),
				 .together = set != NULL };
	return &job->sources[job->count++];
}

static struct source *source_for(struct job *job, const char *name, const char *set)
{
	if (!set)
		return new_source(job, name, NULL);
	const uint32_t known = job->patterns.count;
	const uint32_t number = tc_intern(&job->patterns, tc_str_of(set));

	if (number < known)
		return &job->sources[job->set_of[number]];
	TC_GROW(job->set_of, job->sets_capacity, number + 1);
	job->set_of[number] = job->count;
	return new_source(job, name, set);
}

static bool looks_damaged(const struct source *source)
{
	return source->salvage || is_named_as_trace(source->paths.items[0]);
}

/* A file that is no trace stays out of a set, and so is judged as a source of its own. */
static void add_file(struct job *job, const char *path)
{
	const char *const name = within_root(job, path);
	const char *const set = last_match(&job->settings->together, name);
	const struct verdict verdict = set ? recognise(path) : (struct verdict){ 0 };
	struct source *const source = source_for(job, name, verdict.parser ? set : NULL);
	struct stat info;

	if (stat(path, &info) != 0)
		tc_fail(job->tool, "%s: %s", path, strerror(errno));
	else if (!S_ISREG(info.st_mode))
		tc_fail(job->tool, "%s: only files and folders can be analysed, not a pipe", path);
	if (!tc_ok(job->tool))
		return;
	if (!source->parser && !verdict.is_empty)
		source->parser = verdict.parser;
	tc_list_add(&source->paths, tc_str_of(path));
	source->size += info.st_size;
	source->salvage |= last_match(&job->settings->salvage, name) != NULL;
	/* The change time tells of a replacement that kept the size and the modification time. */
	tc_putf(&source->stamp, "%" PRId64 " %" PRId64 ".%ld %" PRId64 ".%ld %d %s %s\n",
		(int64_t)info.st_size, (int64_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
		(int64_t)info.st_ctim.tv_sec, info.st_ctim.tv_nsec, source->salvage, source->name,
		path);
}

static void recognise_by_content(struct job *job, struct source *source)
{
	const struct verdict verdict = recognise(source->paths.items[0]);
	struct tc_buf advice = { 0 };

	source->parser = verdict.parser;
	if (!source->parser && looks_damaged(source))
		source->parser = parser_named("tc-dft-parse"); /* which fails, and says why */
	source->left_out = !source->parser;
	put_setting(&advice, job->settings, "skip", source->pattern);
	if (source->left_out)
		add_warning(&source->warnings, "left out: %s", verdict.remark);
	else if (verdict.parser && verdict.remark)
		add_warning(&source->warnings, "%s; if it is no profile, add %s", verdict.remark,
			    tc_terminated(&advice));
	tc_buf_free(&advice);
}

/* Opening thousands of files, one after another, would take longer than reading them on all cores.
 */
void job_recognise(struct job *job, struct source *source)
{
	if (source->parser || source->left_out)
		return;
	source->parser = source->salvage ? NULL : parser_by_name(source->paths.items[0]);
	source->is_guessed = source->parser;
	if (!source->parser)
		recognise_by_content(job, source);
}

bool job_correct_guess(struct job *job, struct source *source)
{
	const struct parser *const guess = source->parser;

	if (source->is_guessed)
		recognise_by_content(job, source);
	source->is_guessed = false;
	return source->parser != guess;
}

bool job_has_traces(const struct job *job)
{
	for (size_t i = 0; i < job->count; i++)
		if (!job->sources[i].left_out)
			return true;
	for (size_t i = 0; i < TC_MIN(job->count, SHOWN_WARNINGS); i++)
		tc_warn(job->tool, "%s: %s", job->sources[i].name,
			job->sources[i].warnings.items[0]);
	return tc_fail(job->tool, "%s: there are no traces in it", job->tool->operands.items[0]);
}

static bool is_left_out(const char *path, const char *inside, void *context)
{
	const struct job *const job = context;

	return last_match(&job->settings->skip, within_root(job, path)) ||
	       last_match(&job->settings->skip, inside);
}

static bool is_folder(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* A folder is resolved. A file is not, so that a link keeps its own name. */
static char *absolute(const char *path)
{
	const char *const slash = strrchr(path, '/');
	char *const folder = tc_strdup(slash ? tc_between(path, slash + 1) : TC_STR("."));
	char *const real = realpath(is_folder(path) ? path : folder, NULL);
	struct tc_buf whole = { 0 };

	free(folder);
	if (!real || is_folder(path))
		return real;
	path_in(&whole, real[1] ? real : "", slash ? slash + 1 : path);
	free(real);
	return whole.at;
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

/* With --keys, paths stay as they were given, so that `source` is what a parser would write. */
static void add_operand(struct job *job, const char *given)
{
	char *const path =
		job->settings->keys.count ? tc_strdup(tc_str_of(given)) : absolute(given);
	struct stat info;

	if (!path || stat(path, &info) != 0)
		tc_fail(job->tool, "%s: %s", given, strerror(errno));
	else
		tc_list_add(&job->operands, tc_str_of(path));
	free(path);
}

static void list_files(struct job *job, struct tc_list *files)
{
	struct tc_log *const log = &job->tool->log;
	struct tc_buf said = { 0 };

	log->kept = &said;
	tc_list_traces(files, job->operands.items, job->operands.count, log, is_left_out, job);
	log->kept = NULL;
	for (struct tc_str rest = tc_content(&said), line; next_piece(&rest, '\n', &line);) {
		const char *const start = memmem(line.at, line.size, "warning: ", 9);

		if (start)
			tc_list_add(&job->warnings, tc_between(start + 9, line.at + line.size));
		else
			fprintf(stderr, "%.*s\n", (int)line.size, line.at);
	}
	tc_buf_free(&said);
}

bool job_find(struct job *job, struct tc_tool *t, const struct settings *s)
{
	struct tc_list files = { 0 };
	struct tc_intern named = { 0 };

	*job = (struct job){ .tool = t, .settings = s };
	add_operand(job, t->operands.items[0]);
	for (size_t i = 0; i < t->files.count; i++)
		add_operand(job, t->files.items[i]);
	job->root = common_folder(&job->operands);
	if (tc_ok(t))
		list_files(job, &files);
	for (size_t i = 0; i < files.count && tc_ok(t); i++) {
		const uint32_t seen = named.count;

		if (tc_intern(&named, tc_str_of(files.items[i])) == seen)
			add_file(job, files.items[i]);
		else
			add_warning(&job->warnings, "%s is named twice, and was read once",
				    files.items[i]);
	}
	tc_intern_free(&named);
	tc_list_free(&files);
	return tc_ok(t) && job_has_traces(job);
}

void job_free(struct job *job)
{
	for (struct source *source = job->sources; job->count--; source++) {
		free(source->name);
		free(source->pattern);
		tc_list_free(&source->paths);
		tc_list_free(&source->warnings);
		tc_buf_free(&source->stamp);
	}
	free(job->sources);
	free(job->set_of);
	free(job->root);
	tc_intern_free(&job->patterns);
	tc_list_free(&job->operands);
	tc_list_free(&job->warnings);
}

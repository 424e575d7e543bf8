#include "sift.h"

#include "intern.h"
#include "ledger.h"
#include "number.h"
#include "sniff.h"

#include <fcntl.h>
#include <pipeline.h>
#include <unistd.h>

#define OTHER_NAMES "*.@(log|out|err|yaml|yml|toml|ini|cfg|conf|md|sh|py|csv|tsv|[oe]+([0-9]))"

struct candidate {
	struct tc_file *file;
	const char *why_not; /* it is a stray */
	bool is_cut_json, looks_merged;
	uint64_t start; /* a hash of it; 0 if it has none */
};

/* Whether the next bytes of the stream are those of the file. */
static bool goes_on_with(struct tc_stream *members, const char *path)
{
	struct stat info;

	if (lstat(path, &info) != 0)
		return false;
	if (!S_ISREG(info.st_mode))
		return true;
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct tc_stream *const file = tc_stream_open(fd, 0, INT64_MAX);
	bool is_same = true;

	for (struct tc_str own; is_same && (own = tc_stream_peek(file, 1)).size;) {
		is_same = tc_starts(tc_stream_peek(members, own.size), own);
		members->used += is_same ? own.size : 0;
		file->used += own.size;
	}
	is_same &= file->damage == TC_INTACT;
	tc_stream_close(file);
	if (fd >= 0)
		close(fd);
	return is_same;
}

static pipeline *start_tar(const char *action, const char *path)
{
	pipeline *const tar = pipeline_new_command_args("tar", "--force-local", action, path, NULL);

	pipecmd_discard_err(pipeline_get_command(tar, 0), 1);
	pipeline_want_out(tar, -1);
	pipeline_start(tar);
	return tar;
}

/* Whether every file in the archive is also beside it, with the same bytes, as after `tar x`. */
static bool is_unpacked(const char *path)
{
	const char *const slash = strrchr(path, '/');
	pipeline *const listing = start_tar("-tf", path), *const contents = start_tar("-xOf", path);
	struct tc_stream *const members =
		tc_stream_open(fileno(pipeline_get_outfile(contents)), -1, INT64_MAX);
	struct tc_buf member = { 0 };
	bool is_there = true;

	for (const char *line; is_there && (line = pipeline_readline(listing)); member.size = 0) {
		tc_put(&member, tc_between(path, slash ? slash + 1 : path));
		tc_put(&member, (struct tc_str){ line, strcspn(line, "\n") });
		is_there = goes_on_with(members, tc_terminated(&member));
	}
	is_there = is_there && !tc_stream_peek(members, 1).size;
	tc_stream_close(members);
	is_there &= pipeline_wait(contents) == 0;
	is_there &= pipeline_wait(listing) == 0;
	pipeline_free(contents);
	pipeline_free(listing);
	tc_buf_free(&member);
	return is_there;
}

/* An archive may hold a part of the job. Checkpoints and documents are zips too, by other names. */
static const char *judge_archive(const struct tc_files *files, const struct tc_file *file)
{
	if (file->format == TC_TAR && is_unpacked(file->path))
		return "it is an archive whose files are unpacked beside it";
	if (file->format == TC_TAR || tc_is_named(file->path, "*.zip"))
		tc_log_fail(files->log, "%s: %s, or leave it out if it holds no part of this job",
			    file->path, tc_advice_on(file->format));
	return "it is in no trace format";
}

/* What is empty or damaged goes to a parser, which says so. */
static const char *why_stray(const struct tc_files *files, struct candidate *c)
{
	struct tc_file *const file = c->file;
	struct tc_start start = { 0 };

	file->format = tc_sniff(file->path, &start);
	const struct tc_str text = tc_trim(tc_content(&start.text));
	const bool is_empty = !text.size && !start.is_damaged;

	c->is_cut_json =
		start.is_all && tc_starts(text, TC_STR("{")) && !tc_ends(text, TC_STR("}"));
	if (text.size) {
		const struct tc_str label = TC_STR("\"" TC_MERGED_LABEL);

		c->start = tc_mix_text(0, text);
		c->looks_merged = memmem(text.at, text.size, label.at, label.size);
	}
	tc_buf_free(&start.text);
	if (file->format == TC_TAR || file->format == TC_ZIP)
		return judge_archive(files, file);
	if (file->format)
		return tc_parser_of(file->format) ? NULL : tc_advice_on(file->format);
	if (is_empty && (file->is_among_results || tc_is_named(file->path, OTHER_NAMES)))
		return "it is empty";
	if (!is_empty && !start.is_damaged)
		return "it is in no trace format";
	file->format = TC_DFTRACER;
	return NULL;
}

/* The path, unpacked, with each number as one 0. The ranks of a job have this in common. */
static struct tc_str shape_of(const char *path, struct tc_buf *shape)
{
	const struct tc_str name = tc_unpacked_name(path);

	shape->size = 0;
	for (size_t i = 0; i < name.size; i++)
		if (!tc_is_digit(path[i]) || !i || !tc_is_digit(path[i - 1]))
			tc_put_char(shape, (char)(tc_is_digit(path[i]) ? '0' : path[i]));
	return tc_content(shape);
}

/* A file in no format is a damaged trace if it is named like one, or is cut JSON among such. */
static void find_damaged(struct candidate *all, size_t count)
{
	TC_MAP(enum tc_format) formats = { 0 };
	struct tc_buf shape = { 0 };
	bool has_json = false;

	for (const struct candidate *c = all; c < all + count; c++) {
		if (!c->why_not && c->file->format)
			*TC_MAP_AT(&formats, shape_of(c->file->path, &shape)) = c->file->format;
		has_json |= c->file->format == TC_CHROME_JSON;
	}
	for (struct candidate *c = all; c < all + count; c++) {
		if (!c->why_not || c->file->format || tc_is_named(c->file->path, OTHER_NAMES))
			continue;
		c->file->format = *TC_MAP_AT(&formats, shape_of(c->file->path, &shape));
		if (has_json && c->is_cut_json)
			c->file->format = TC_CHROME_JSON;
		c->why_not = c->file->format ? NULL : c->why_not;
	}
	TC_MAP_FREE(&formats);
	tc_buf_free(&shape);
}

static size_t count_traces(const struct candidate *all, size_t count, enum tc_format but)
{
	size_t traces = 0;

	for (const struct candidate *c = all; c < all + count; c++)
		traces += !c->why_not && (!but || c->file->format != but);
	return traces;
}

static void find_strays(const struct tc_files *files, struct candidate *all, bool trusts_names)
{
	const size_t count = files->count;

	for (size_t i = 0; i < count; i++) {
		all[i].file = &files->all[i];
		if (S_ISREG(all[i].file->info.st_mode))
			all[i].why_not = why_stray(files, &all[i]);
	}
	find_damaged(all, count);
	const bool has_none = !count_traces(all, count, TC_OTHER_FORMAT);
	const bool has_others = count_traces(all, count, TC_TIMELINE_JSON);

	for (struct candidate *c = all; c < all + count; c++) {
		if (has_none && trusts_names && c->file->was_named)
			c->why_not = NULL;
		if (has_others && c->file->format == TC_TIMELINE_JSON)
			c->why_not = "tc-timeline made it from other traces";
	}
}

static bool suspects_copies(const struct candidate *all, size_t count)
{
	struct tc_intern starts = { 0 };
	size_t traces = 0;
	bool has_merged = false;

	for (size_t i = 0; i < count; i++) {
		if (all[i].why_not || !all[i].start)
			continue;
		tc_intern(&starts, TC_BYTES(all[i].start));
		has_merged |= all[i].looks_merged;
		traces++;
	}
	const bool has_alike = starts.count < traces;

	tc_intern_free(&starts);
	return has_alike || (has_merged && traces > 1);
}

bool tc_sift(struct tc_files *files, bool trusts_names)
{
	struct candidate *const all = tc_zeroed(files->count, sizeof(*all));
	size_t kept = 0;

	find_strays(files, all, trusts_names);
	files->may_have_copies = suspects_copies(all, files->count);
	for (size_t i = 0; i < files->count; i++) {
		if (all[i].why_not && !files->all[i].is_among_results)
			tc_leave_out(files, files->all[i].path, "%s", all[i].why_not);
		if (all[i].why_not)
			tc_free(files->all[i].path);
		else
			files->all[kept++] = files->all[i];
	}
	tc_free(all);
	files->count = kept;
	return kept;
}

void tc_protect_traces(const struct tc_files *files, const char *output)
{
	struct stat info;

	if (!output || stat(output, &info) != 0 || !S_ISREG(info.st_mode) || !info.st_size)
		return;
	for (const struct tc_file *file = files->all; file < files->all + files->count; file++)
		if (file->info.st_dev == info.st_dev && file->info.st_ino == info.st_ino)
			tc_log_fail(files->log, "%s: the output would replace this trace",
				    file->path);
}

#include "sift.h"

#include "sniff.h"

#include <pipeline.h>
#include <stdlib.h>
#include <unistd.h>

#define OTHER_NAMES "*.@(log|out|err|yaml|yml|toml|ini|cfg|conf|md|sh|py|csv|tsv|[oe]+([0-9]))"
#define XLA_MARK "\"highres-ticks\""
/* Different traces may well be alike for so long, or be this short and equal. */
#define LEAST_COPY 256
#define LONGEST_HEADER ((int64_t)256 << 10)
#define LONGER_START (4 * TC_SAMPLE_SIZE)

struct candidate {
	struct tc_file *file;
	struct tc_start start;
	const char *why_not;		  /* it is a stray */
	const struct candidate *original; /* it is a copy */
	bool is_shorter;		  /* than the original */
};

/* Whether every file in the archive is also beside it, as it is after `tar x`. */
static bool is_unpacked(const char *path)
{
	const char *const slash = strrchr(path, '/');
	pipeline *const listing =
		pipeline_new_command_args("tar", "--force-local", "-tf", path, NULL);
	struct tc_buf member = { 0 };
	bool is_there = true;

	pipecmd_discard_err(pipeline_get_command(listing, 0), 1);
	pipeline_want_out(listing, -1);
	pipeline_start(listing);
	for (const char *line; (line = pipeline_readline(listing)); member.size = 0) {
		tc_put(&member, tc_between(path, slash ? slash + 1 : path));
		tc_put(&member, (struct tc_str){ line, strcspn(line, "\n") });
		is_there &= access(tc_terminated(&member), F_OK) == 0;
	}
	is_there &= pipeline_wait(listing) == 0;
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

	file->format = tc_sniff(file->path, &c->start);
	const bool is_empty = !tc_trim(tc_content(&c->start.text)).size && !c->start.is_damaged;

	if (file->format == TC_TAR || file->format == TC_ZIP)
		return judge_archive(files, file);
	if (file->format)
		return tc_parser_of(file->format) ? NULL : tc_advice_on(file->format);
	if (is_empty && (file->is_among_results || tc_is_named(file->path, OTHER_NAMES)))
		return "it is empty";
	if (!is_empty && !c->start.is_damaged)
		return "it is in no trace format";
	file->format = TC_DFTRACER;
	return NULL;
}

static struct tc_difference compare_starts(const struct tc_start *a, const struct tc_start *b)
{
	const size_t size = TC_MIN(a->text.size, b->text.size);
	const int order = size ? memcmp(a->text.at, b->text.at, size) : 0;
	const bool a_ends = a->is_all && a->text.size == size,
		   b_ends = b->is_all && b->text.size == size;

	if (order)
		return (struct tc_difference){ .order = order };
	return (struct tc_difference){ b_ends - a_ends, (int64_t)size, a_ends || b_ends };
}

/* Nearly all files differ within their first bytes, and most others within a few more. */
static struct tc_difference compare(struct candidate *a, struct candidate *b)
{
	struct tc_difference difference = compare_starts(&a->start, &b->start);

	if (difference.order || difference.is_at_end)
		return difference;
	for (size_t i = 0; i < 2; i++) {
		struct candidate *const c = i ? b : a;

		if (c->start.text.size < LONGER_START && !c->start.is_all)
			tc_read_start(&c->start, c->file->path, LONGER_START);
	}
	difference = compare_starts(&a->start, &b->start);
	return difference.order || difference.is_at_end ?
		       difference :
		       tc_compare_files(a->file->path, b->file->path);
}

/* A file comes just before those that go on from it. Of equal ones, the first listed comes last. */
static int by_content(const void *left, const void *right)
{
	struct candidate *const a = *(struct candidate *const *)left;
	struct candidate *const b = *(struct candidate *const *)right;
	const int order = compare(a, b).order;

	return order ? order : TC_ORDER(b, a);
}

static void check_copy(const struct tc_files *files, struct candidate *c, struct candidate *next)
{
	const struct tc_difference difference = compare(c, next);
	const bool is_one_name =
		tc_equal(tc_unpacked_name(c->file->path), tc_unpacked_name(next->file->path));
	const bool is_telling =
		difference.common >= LEAST_COPY && !tc_format_plan(c->file->format)->comes_in_sets;

	if (difference.is_at_end && (is_one_name || is_telling)) {
		c->original = next->original ? next->original : next;
		c->is_shorter = difference.order || next->is_shorter;
	} else if (is_telling && difference.common > LONGEST_HEADER && c->start.text.at[0] != '<') {
		tc_log_fail(
			files->log,
			"%s and %s start with the same events and then differ; leave one of them out",
			c->file->path, next->file->path);
	}
}

static void find_copies(const struct tc_files *files, struct candidate *all)
{
	struct candidate **const sorted = tc_zeroed(files->count, sizeof(struct candidate *));
	size_t count = 0;

	for (struct candidate *c = all; c < all + files->count; c++)
		if (!c->why_not && c->start.text.size)
			sorted[count++] = c;
	qsort((void *)sorted, count, sizeof(struct candidate *), by_content);
	for (size_t i = count; i > 1; i--)
		check_copy(files, sorted[i - 2], sorted[i - 1]);
	free((void *)sorted);
}

/* JAX saves NAME.trace.json.gz a second time, in other bytes, for Perfetto's viewer. */
static void find_second_export(struct candidate *c, const struct candidate *all, size_t count)
{
	const char *const path = c->file->path, *const slash = strrchr(path, '/');
	const size_t folder = slash ? (size_t)(slash + 1 - path) : 0;

	if (c->why_not ||
	    !tc_starts(tc_content(&c->start.text), TC_STR("{\"displayTimeUnit\": ")) ||
	    !tc_is_named(path, "perfetto_trace.json"))
		return;
	for (const struct candidate *other = all; other < all + count; other++)
		if (other->start.text.size && strncmp(other->file->path, path, folder) == 0 &&
		    !strchr(other->file->path + folder, '/') &&
		    tc_is_named(other->file->path, "*.trace.json") &&
		    memmem(other->start.text.at, other->start.text.size, XLA_MARK,
			   strlen(XLA_MARK)))
			c->why_not = "JAX made it from the *.trace.json.gz beside it";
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
	const bool has_none = !count_traces(all, count, TC_OTHER_FORMAT);
	const bool has_others = count_traces(all, count, TC_TIMELINE_JSON);

	for (struct candidate *c = all; c < all + count; c++) {
		if (has_none && trusts_names && c->file->was_named)
			c->why_not = NULL;
		if (has_others && c->file->format == TC_TIMELINE_JSON)
			c->why_not = "tc-timeline made it from other traces";
		find_second_export(c, all, count);
	}
}

static void tell(struct tc_files *files, const struct candidate *c)
{
	if (c->original)
		tc_leave_out(files, c->file->path, "it is a copy of %s%s",
			     c->is_shorter ? "the start of " : "", c->original->file->path);
	else if (c->why_not && !c->file->is_among_results)
		tc_leave_out(files, c->file->path, "%s", c->why_not);
}

bool tc_sift(struct tc_files *files, bool trusts_names)
{
	struct candidate *const all = tc_zeroed(files->count, sizeof(*all));
	size_t kept = 0;

	find_strays(files, all, trusts_names);
	find_copies(files, all);
	for (size_t i = 0; i < files->count; i++)
		tell(files, &all[i]);
	for (size_t i = 0; i < files->count; i++) {
		if (all[i].why_not || all[i].original)
			free(files->all[i].path);
		else
			files->all[kept++] = files->all[i];
		tc_buf_free(&all[i].start.text);
	}
	free(all);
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

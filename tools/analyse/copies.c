#include "copies.h"

#include "chain.h"
#include "disk.h"
#include "parsers/lib/overlap.h"
#include "warnings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

struct audit {
	struct job *job;
	struct tc_str *ledgers; /* by shard */
	struct tc_accounts accounts;
	struct tc_overlap *overlaps;
	struct tc_intern paths; /* of the accounts */
};

static struct tc_str map_ledger(const struct shard *shard)
{
	struct tc_buf path = { 0 };
	const int fd = open(path_in(&path, shard->folder, LEDGER_FILE), O_RDONLY | O_CLOEXEC);
	const struct tc_str ledger = tc_map_ledger(fd);

	if (fd >= 0)
		close(fd);
	tc_buf_free(&path);
	return ledger;
}

/* The accounts are sorted, so that nothing depends on how the files were dealt to shards. */
static bool open_accounts(struct audit *a, const struct shards *shards)
{
	a->ledgers = tc_zeroed(shards->count, sizeof(*a->ledgers));
	for (size_t i = 0; i < shards->count; i++) {
		a->ledgers[i] = map_ledger(&shards->all[i]);
		if (!tc_read_ledger(&a->accounts, a->ledgers[i]))
			return tc_fail(a->job->tool, "%s/" LEDGER_FILE " cannot be read; run again",
				       shards->all[i].folder);
	}
	tc_sort_accounts(&a->accounts);
	for (size_t i = 0; i < a->accounts.count; i++)
		tc_intern(&a->paths, tc_str_of(a->accounts.all[i].path));
	return true;
}

/* NULL for a file that has no events, or that was read as a part of another. */
static const struct tc_overlap *overlap_of(const struct audit *a, const char *path)
{
	return tc_element(a->overlaps, tc_intern_find(&a->paths, tc_str_of(path)),
			  sizeof(*a->overlaps));
}

static bool is_copy(const struct tc_overlap *overlap)
{
	return overlap && overlap->kind == TC_COPY;
}

/* Gives the number of copies. A source of which nothing else has events loses all its files. */
static size_t trim(const struct audit *a, struct source *source)
{
	struct tc_list *const paths = &source->paths;
	size_t kept = 0, copies = 0;
	bool has_original = false;

	for (size_t i = 0; i < paths->count; i++) {
		const struct tc_overlap *const overlap = overlap_of(a, paths->items[i]);

		copies += is_copy(overlap);
		has_original |= overlap && !is_copy(overlap);
	}
	for (size_t i = 0; copies && i < paths->count; i++) {
		char *const path = paths->items[i];
		const struct tc_overlap *const overlap = overlap_of(a, path);

		if (has_original && !is_copy(overlap)) {
			paths->items[kept++] = path;
			continue;
		}
		if (overlap) {
			char *const other = printable(a->accounts.all[overlap->other].path);

			if (has_original)
				tc_leave_out_copy(&a->job->files, path, other, overlap);
			else
				add_warning(a->job, source->name,
					    "left out: its events are all in %s%s", other,
					    overlap->has_more ? " and others" : "");
			tc_free(other);
		}
		tc_putf(&source->stamp, "without %s\n", path);
		tc_free(path);
	}
	a->job->copies += copies;
	paths->count = copies ? kept : paths->count;
	return copies;
}

static void tell_of_overlap(const struct audit *a, const struct source *source, const char *path)
{
	const struct settings *const s = a->job->settings;
	const struct tc_overlap *const overlap = overlap_of(a, path);
	struct tc_buf skip = { 0 }, apart = { 0 };

	if (!overlap || overlap->kind == TC_DISTINCT)
		return;
	char *const other = printable(a->accounts.all[overlap->other].path);

	put_setting(&skip, s, "skip", source->pattern);
	put_setting(&apart, s, "apart", NULL);
	if (overlap->kind == TC_PARTIAL && !s->apart)
		tc_fail(a->job->tool,
			"%s: %" PRIu64
			" of its events are also in %s, and would count twice; %s leaves it out, and %s takes the two for different runs",
			path, overlap->events, other, tc_terminated(&skip), tc_terminated(&apart));
	else if (!s->apart)
		add_warning(a->job, source->name,
			    "%" PRIu64 " of its events %s also in %s; that was taken for chance",
			    overlap->events, overlap->events == 1 ? "is" : "are", other);
	tc_free(other);
	tc_buf_free(&skip);
	tc_buf_free(&apart);
}

static size_t judge(struct audit *a, struct shards *trimmed)
{
	size_t copies = 0;

	a->overlaps = tc_find_overlaps(&a->accounts, a->job->settings->job_memory);
	FOR_SOURCES (source, a->job) {
		const size_t own = trim(a, source);

		if (own && source->paths.count)
			add_to_shard(add_shard(trimmed), source);
		for (size_t i = 0; i < source->paths.count; i++)
			tell_of_overlap(a, source, source->paths.items[i]);
		copies += own;
	}
	return copies;
}

size_t leave_out_copies(struct job *job, const struct shards *shards, struct shards *trimmed)
{
	struct audit a = { .job = job };

	if (!may_have_copies(job))
		return 0;
	const size_t copies = open_accounts(&a, shards) ? judge(&a, trimmed) : 0;

	for (size_t i = 0; i < shards->count; i++)
		if (a.ledgers[i].size)
			munmap((void *)a.ledgers[i].at, a.ledgers[i].size);
	tc_free(a.ledgers);
	tc_free(a.accounts.all);
	tc_free(a.overlaps);
	tc_intern_free(&a.paths);
	return copies;
}

#include "edits.h"

#include "disk.h"
#include "parsers/lib/results.h"
#include "privacy.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A line with the access that the traces denied, in octal; then a line for each checksum. */
#define RECORD "written"
/* A run writes all of its results within this time. */
#define MERGE_SECONDS 60

static void put_checksum(struct tc_buf *record, const char *folder, const char *name)
{
	tc_putf(record, "%016" PRIx64 "\n", add_checksum(0, folder, name));
}

void put_checksums(struct tc_buf *sums, const char *folder, const struct tc_list *names)
{
	for (size_t i = 0; i < names->count; i++)
		put_checksum(sums, folder, names->items[i]);
}

/* The list of names is younger than all results. Without a cache, one of them has to serve. */
static bool is_later_than_run(const struct cache *cache, struct timespec time)
{
	struct tc_buf path = { 0 };
	struct stat run;
	const bool has_list = stat(path_in(&path, cache->folder.at, PUBLISHED), &run) == 0;
	const bool is_known =
		has_list ||
		stat(tc_result_path(&path, cache->job->settings->dir, TC_LAYERS, NULL), &run) == 0;

	tc_buf_free(&path);
	if (!has_list)
		return is_known && time.tv_sec > run.st_mtime + MERGE_SECONDS;
	return time.tv_sec != run.st_mtime ? time.tv_sec > run.st_mtime :
					     time.tv_nsec > run.st_mtim.tv_nsec;
}

/* Without a `record` of checksums, only the file's time can tell. */
static bool is_edited(const struct cache *cache, const char *name, const char *record)
{
	const char *const dir = cache->job->settings->dir;
	struct tc_buf path = { 0 }, sum = { 0 };
	struct stat info;

	put_checksum(&sum, dir, name);
	const bool is_changed = stat(path_in(&path, dir, name), &info) == 0 && info.st_size &&
				(record ? !strstr(record, tc_terminated(&sum)) :
					  is_later_than_run(cache, info.st_mtim));

	tc_buf_free(&path);
	tc_buf_free(&sum);
	return is_changed;
}

/* report.html becomes report.edited-1.html, which is the name of no result. */
static void move_aside(struct tc_tool *t, const char *dir, const char *name)
{
	const char *const ending = strchrnul(name, '.');
	struct tc_buf aside = { 0 }, path = { 0 };
	struct stat info;
	uint32_t number = 0;

	do {
		aside.size = 0;
		tc_putf(&aside, "%.*s.edited-%" PRIu32 "%s", (int)(ending - name), name, ++number,
			ending);
	} while (lstat(path_in(&path, dir, tc_terminated(&aside)), &info) == 0);
	if (move_into(t, path_in(&path, dir, name), dir, aside.at))
		tc_warn(t, "%s was changed after it was made, and is now %s/%s", path.at, dir,
			aside.at);
	tc_buf_free(&aside);
	tc_buf_free(&path);
}

static void keep_mode(const char *dir, const char *results, const char *name, mode_t denied)
{
	struct tc_buf path = { 0 };
	struct stat old;
	const int fd = open(path_in(&path, results, name), O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && stat(path_in(&path, dir, name), &old) == 0)
		fchmod(fd, tc_succeed(fd, &old) & ~denied);
	if (fd >= 0)
		close(fd);
	tc_buf_free(&path);
}

void keep_owners_changes(const struct cache *cache, const struct tc_list *old, const char *results,
			 const struct tc_list *fresh, struct tc_str sums)
{
	struct tc_tool *const t = cache->job->tool;
	const char *const dir = cache->job->settings->dir;
	struct tc_buf record = { 0 };
	const bool has_record = load_file(&record, cache->folder.at, RECORD) && record.size;
	/* If the traces were as private last time, it was the owner who opened a result to others.
	 */
	const mode_t newly_denied = denied_in(cache->job, cache->folder.at) &
				    ~(mode_t)strtoul(tc_terminated(&record), NULL, 8);

	for (size_t i = 0; i < fresh->count; i++)
		keep_mode(dir, results, fresh->items[i], newly_denied);
	for (size_t i = 0; i < old->count && tc_ok(t); i++)
		if (is_edited(cache, old->items[i], has_record ? record.at : NULL))
			move_aside(t, dir, old->items[i]);
	/* A run that is killed from here on leaves results of both runs, and none is an edit. */
	tc_put(&record, sums);
	if (has_record && tc_ok(t))
		write_file(t, cache->folder.at, RECORD, tc_content(&record));
	tc_buf_free(&record);
}

void record_results(const struct cache *cache, struct tc_str sums)
{
	struct tc_buf record = { 0 };

	tc_putf(&record, "%o\n", denied_in(cache->job, cache->folder.at));
	tc_put(&record, sums);
	write_file(cache->job->tool, cache->folder.at, RECORD, tc_content(&record));
	tc_buf_free(&record);
}

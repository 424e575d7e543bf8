#include "cache.h"

#include "chain.h"
#include "disk.h"
#include "parsers/lib/results.h"
#include "privacy.h"
#include "siblings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#define STAMP_FILE "stamp"
#define ID_SIZE sizeof("0123456789abcdef")

static void put_line(struct tc_buf *buf, const struct tc_list *items)
{
	for (size_t i = 0; i < items->count; i++)
		tc_putf(buf, "%s ", items->items[i]);
	tc_put_char(buf, '\n');
}

/* Programs are compared by content and not by time, since a node may have its own copy of the same
 * build. */
static uint64_t sum_of_treatment(const struct settings *s)
{
	char *const folder = tc_own_path("");
	struct tc_buf text = { 0 };
	uint64_t sum = 0;

	for (size_t i = 0; i < s->programs.count; i++)
		sum = add_checksum(sum, folder, s->programs.items[i]);
	tc_putf(&text, "%" PRId64 " %d %s\n", s->bucket_ns, s->apart, s->where ? s->where : "");
	for (size_t i = 0; i < FLAGGED_TOOLS; i++)
		put_line(&text, &s->flags[i]);
	sum = checksum(sum, tc_content(&text));
	tc_buf_free(&text);
	tc_free(folder);
	return sum;
}

static uint64_t sum_of_plan(const struct job *job, uint64_t sum)
{
	const struct settings *const s = job->settings;
	char *const directory = getcwd(NULL, 0);
	struct tc_buf text = { 0 };
	struct tc_list baseline = { 0 };

	tc_putf(&text, "%o\n", job->tool->log.lineage.denied);
	tc_putf(&text, "%d %s\n%s\n", s->under_make, s->title ? s->title : "",
		directory ? directory : "");
	put_line(&text, &job->operands);
	put_line(&text, &s->skip);
	put_line(&text, &s->salvage);
	put_line(&text, &s->together);
	tc_put(&text, tc_content(&job->warnings.keys.bytes));
	for (size_t i = 0; i < job->files.count; i++)
		put_file_stamp(&text, &job->files.all[i]);
	if (s->baseline) {
		tc_putf(&text, "%s\n%s\n", s->baseline, s->dir);
		list_folder(&baseline, s->baseline);
	}
	for (size_t i = 0; i < baseline.count; i++)
		if (tc_result_named(baseline.items[i]) != TC_RESULTS)
			sum = add_checksum(sum, s->baseline, baseline.items[i]);
	sum = checksum(sum, tc_content(&text));
	tc_list_free(&baseline);
	tc_buf_free(&text);
	tc_free(directory);
	return sum;
}

static bool lock(struct cache *cache)
{
	struct tc_tool *const t = cache->job->tool;
	struct tc_buf path = { 0 };

	cache->lock = open(path_in(&path, cache->folder.at, "lock"), O_WRONLY | O_CREAT | O_CLOEXEC,
			   0666);
	bool is_ours = cache->lock >= 0 && flock(cache->lock, LOCK_EX | LOCK_NB) == 0;

	if (!is_ours && errno == EWOULDBLOCK) {
		tc_log_say(&t->log, "waiting for another run in %s", cache->job->settings->dir);
		is_ours = flock(cache->lock, LOCK_EX) == 0;
	}
	if (!is_ours)
		tc_fail(t, "%s: %s", path.at, strerror(errno));
	tc_buf_free(&path);
	return is_ours;
}

/* Removes the scratch folders that killed runs left behind. */
static void remove_scratch(const struct cache *cache)
{
	struct tc_list names = { 0 };
	struct tc_buf path = { 0 };

	list_folder(&names, cache->folder.at);
	for (size_t i = 0; i < names.count; i++)
		if (tc_starts(tc_str_of(names.items[i]), TC_STR("scratch.")))
			remove_tree(path_in(&path, cache->folder.at, names.items[i]));
	tc_list_free(&names);
	tc_buf_free(&path);
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat x, y;

	return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool cache_open(struct cache *cache, struct job *job)
{
	const struct settings *const s = job->settings;

	*cache = (struct cache){ .job = job, .lock = -1 };
	for (size_t i = 0; i < job->operands.count; i++)
		if (is_same_file(s->dir, job->operands.items[i]))
			return tc_misuse(job->tool, "%s must not be the folder of traces itself",
					 s->under_make ? "TC_OUT" : "--dir");
	if (s->baseline && is_same_file(s->dir, s->baseline))
		return tc_misuse(job->tool,
				 "the results would replace the baseline; choose another --dir");
	/* Paths in here become arguments, which must not look like options. */
	tc_putf(&cache->folder, "%s%s/" TC_CACHE, *s->dir == '-' ? "./" : "", s->dir);
	tc_terminated(&cache->folder);
	if (!make_private_folders(job, cache->folder.at) ||
	    !make_folder(job->tool, path_in(&cache->shards, cache->folder.at, "shards")))
		return false;
	cache->treatment = sum_of_treatment(s);
	cache->plan = sum_of_plan(job, cache->treatment);
	if (!s->task && !s->pending && (s->merge || lock(cache)))
		remove_scratch(cache);
	return tc_ok(job->tool);
}

void cache_close(struct cache *cache)
{
	if (cache->lock >= 0)
		close(cache->lock);
	tc_buf_free(&cache->folder);
	tc_buf_free(&cache->shards);
}

/*
 * A shard's stamp holds how it was made and its sources' stamps, each ended by a zero byte. The
 * seal ends it: a checksum of that text, of the treatment and of the shard's files.
 */
static void put_seal(struct tc_buf *stamp, const struct cache *cache, const char *folder)
{
	uint64_t sum = checksum(cache->treatment, tc_content(stamp));
	struct tc_list names = { 0 };

	list_folder(&names, folder);
	for (size_t i = 0; i < names.count; i++)
		if (strcmp(names.items[i], STAMP_FILE) != 0)
			sum = add_checksum(sum, folder, names.items[i]);
	sum = add_siblings(sum, cache->job, folder);
	tc_put(stamp, TC_BYTES(sum));
	tc_list_free(&names);
}

static void put_sources(struct tc_buf *stamp, const struct shard *shard)
{
	tc_putf(stamp, "%d%c", shard->is_derived ? 1 + (int)shard->joining : 0, 0);
	for (size_t i = 0; i < shard->count; i++) {
		tc_put(stamp, tc_content(&shard->sources[i]->stamp));
		tc_put_char(stamp, 0);
	}
}

/* A shard of a job that had only one file has none. */
static bool lacks_ledger(const struct cache *cache, const struct shard *shard)
{
	struct tc_buf path = { 0 };
	const bool lacks = may_have_copies(cache->job) &&
			   access(path_in(&path, shard->folder, LEDGER_FILE), F_OK) != 0;

	tc_buf_free(&path);
	return lacks;
}

/* Marks the shard's sources done if `stamp` is what it would be given now. */
static bool accept_if_whole(const struct cache *cache, const struct shard *shard,
			    struct tc_str stamp)
{
	struct tc_buf expected = { 0 };

	put_sources(&expected, shard);
	put_seal(&expected, cache, shard->folder);
	const bool is_whole = tc_equal(tc_content(&expected), stamp) && !lacks_ledger(cache, shard);

	for (size_t i = 0; is_whole && i < shard->count; i++)
		shard->sources[i]->done = true;
	tc_buf_free(&expected);
	return is_whole;
}

/*
 * Fills in a cached shard from its stamp. `stamps` has the job's sources' stamps, in their order.
 * False if the shard is damaged or derived, or if one of its sources has changed or is in another
 * shard.
 */
static bool read_stamp(const struct cache *cache, const struct tc_intern *stamps,
		       struct tc_str stamp, struct shard *shard)
{
	struct tc_str rest = { stamp.at, stamp.size - TC_MIN(stamp.size, sizeof(uint64_t)) }, piece;

	if (!tc_next_piece(&rest, 0, &piece) || !TC_IS(piece, "0"))
		return false;
	while (tc_next_piece(&rest, 0, &piece)) {
		const uint32_t number = tc_intern_find(stamps, piece);

		if (number == TC_NONE || cache->job->sources[number].done)
			return false;
		add_to_shard(shard, &cache->job->sources[number]);
	}
	return accept_if_whole(cache, shard, stamp);
}

void cache_load(const struct cache *cache, struct shards *done)
{
	struct tc_intern stamps = { 0 };
	struct tc_list ids = { 0 };
	struct tc_buf folder = { 0 }, stamp = { 0 };

	for (size_t i = 0; i < cache->job->count; i++)
		tc_intern(&stamps, tc_content(&cache->job->sources[i].stamp));
	list_folder(&ids, cache->shards.at);
	for (size_t i = 0; i < ids.count; i++) {
		struct shard shard = { .folder = tc_strdup(tc_str_of(
					       path_in(&folder, cache->shards.at, ids.items[i]))) };

		if (load_file(&stamp, shard.folder, STAMP_FILE) &&
		    read_stamp(cache, &stamps, tc_content(&stamp), &shard))
			move_shard(done, &shard);
		free_shard(&shard);
	}
	tc_intern_free(&stamps);
	tc_list_free(&ids);
	tc_buf_free(&folder);
	tc_buf_free(&stamp);
}

static void print_id(char id[ID_SIZE], const struct cache *cache, const struct shard *shard)
{
	struct tc_buf sources = { 0 };

	put_sources(&sources, shard);
	snprintf(id, ID_SIZE, "%016" PRIx64, checksum(cache->treatment, tc_content(&sources)));
	tc_buf_free(&sources);
}

bool cache_fetch(const struct cache *cache, struct shard *shard)
{
	struct tc_buf stamp = { 0 }, folder = { 0 };
	char id[ID_SIZE];

	print_id(id, cache, shard);
	path_in(&folder, cache->shards.at, id);
	shard->folder = folder.at;
	const bool is_there = !cache->job->settings->force &&
			      load_file(&stamp, shard->folder, STAMP_FILE) &&
			      accept_if_whole(cache, shard, tc_content(&stamp));

	if (!is_there) {
		shard->folder = NULL;
		tc_buf_free(&folder);
	}
	tc_buf_free(&stamp);
	return is_there;
}

bool cache_keep(const struct cache *cache, struct shard *shard)
{
	struct tc_tool *const t = cache->job->tool;
	struct tc_buf stamp = { 0 }, folder = { 0 };
	char id[ID_SIZE];

	put_sources(&stamp, shard);
	print_id(id, cache, shard);
	put_seal(&stamp, cache, shard->folder);
	remove_tree(path_in(&folder, cache->shards.at, id));
	if (write_file(t, shard->folder, STAMP_FILE, tc_content(&stamp)))
		move_into(t, shard->folder, cache->shards.at, id);
	tc_free(shard->folder);
	shard->folder = folder.at;
	tc_buf_free(&stamp);
	return tc_ok(t);
}

void cache_remove_others(const struct cache *cache, const struct shards *shards)
{
	struct tc_intern kept = { 0 };
	struct tc_list ids = { 0 };
	struct tc_buf path = { 0 };

	FOR_SHARDS (shard, shards)
		tc_intern(&kept, tc_str_of(shard->folder));
	list_folder(&ids, cache->shards.at);
	for (size_t i = 0; i < ids.count; i++)
		if (tc_intern_find(&kept, tc_str_of(path_in(&path, cache->shards.at,
							    ids.items[i]))) == TC_NONE)
			remove_tree(path.at);
	tc_intern_free(&kept);
	tc_list_free(&ids);
	tc_buf_free(&path);
}

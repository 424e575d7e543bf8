#include "cache.h"

#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/crc64.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define ID_SIZE sizeof("0123456789abcdef")

static uint64_t checksum(uint64_t so_far, struct tc_str bytes)
{
	return crc64_ecma_refl(so_far, (const unsigned char *)bytes.at, bytes.size);
}

static void put_words(struct tc_buf *buf, const struct tc_list *words)
{
	for (size_t i = 0; i < words->count; i++)
		tc_putf(buf, "%s ", words->items[i]);
	tc_put_char(buf, '\n');
}

/* Programs count by their content, since a node may have its own copy of the same build. */
static void describe_treatment(struct cache *cache)
{
	const struct settings *const s = cache->job->settings;
	char *const folder = tc_own_path("");
	struct tc_buf program = { 0 };
	uint64_t sum = 0;

	for (const char *const *name = programs; *name; name++)
		if (read_file(cache->job->tool, &program, folder, *name))
			sum = checksum(sum, tc_content(&program));
	tc_putf(&cache->treatment, "%" PRIx64 " %" PRId64 " %s\n", sum, s->bucket_ns,
		s->where ? s->where : "");
	put_words(&cache->treatment, &s->dft_flags);
	put_words(&cache->treatment, &s->stack_flags);
	tc_buf_free(&program);
	free(folder);
}

static void describe_plan(struct cache *cache)
{
	struct tc_buf *const plan = &cache->plan;
	const struct job *const job = cache->job;
	const struct settings *const s = job->settings;

	tc_put(plan, tc_content(&cache->treatment));
	tc_putf(plan, "%d %d %s\n", s->apart, s->under_make, s->title ? s->title : "");
	put_words(plan, &job->operands);
	put_words(plan, &s->skip);
	put_words(plan, &s->salvage);
	put_words(plan, &s->together);
	put_words(plan, &job->warnings);
	uint64_t sum = checksum(0, tc_content(plan));

	for (size_t i = 0; i < job->count; i++)
		sum = checksum(sum, tc_content(&job->sources[i].stamp));
	plan->size = 0;
	tc_putf(plan, "%016" PRIx64 "\n", sum);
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

/* The stamp goes first, so that a shard that is half removed is never taken for a whole one. */
static void remove_shard(const char *folder)
{
	struct tc_buf stamp = { 0 };

	unlink(path_in(&stamp, folder, "stamp"));
	remove_tree(folder);
	tc_buf_free(&stamp);
}

/* Removes all that is in the folder but for the names in `kept`. */
static void remove_others(const char *folder, const struct tc_intern *kept)
{
	struct tc_list names = { 0 };
	struct tc_buf path = { 0 };

	list_folder(&names, folder);
	for (size_t i = 0; i < names.count; i++)
		if (tc_intern_find(kept, tc_str_of(names.items[i])) == TC_NONE)
			remove_shard(path_in(&path, folder, names.items[i]));
	tc_list_free(&names);
	tc_buf_free(&path);
}

/* What killed runs and earlier releases left. `logs` is the Slurm script's. */
static void remove_leftovers(const struct cache *cache)
{
	static const char *const own[] = {
		"shards", "published", "plan", "summary", "lock", "logs"
	};
	struct tc_intern kept = { 0 };

	for (size_t i = 0; i < TC_COUNT(own); i++)
		tc_intern(&kept, tc_str_of(own[i]));
	remove_others(cache->folder.at, &kept);
	tc_intern_free(&kept);
}

static bool is_folder_of_traces(const struct job *job)
{
	char *const dir = realpath(job->settings->dir, NULL);
	const bool is_same = dir && tc_list_has(&job->operands, dir);

	free(dir);
	return is_same;
}

bool cache_open(struct cache *cache, struct job *job)
{
	const struct settings *const s = job->settings;

	*cache = (struct cache){ .job = job, .lock = -1 };
	if (is_folder_of_traces(job))
		return tc_misuse(job->tool, "%s must not be the folder of traces itself",
				 s->under_make ? "TC_OUT" : "--dir");
	/* Paths in here become arguments, which must not look like options. */
	tc_putf(&cache->folder, "%s%s/.tc", *s->dir == '-' ? "./" : "", s->dir);
	tc_terminated(&cache->folder);
	if (!make_folder(job->tool, path_in(&cache->shards, cache->folder.at, "shards")))
		return false;
	describe_treatment(cache);
	describe_plan(cache);
	if (!s->task && !s->pending && (s->merge || lock(cache)))
		remove_leftovers(cache);
	return tc_ok(job->tool);
}

void cache_close(struct cache *cache)
{
	if (cache->lock >= 0)
		close(cache->lock);
	tc_buf_free(&cache->folder);
	tc_buf_free(&cache->shards);
	tc_buf_free(&cache->treatment);
	tc_buf_free(&cache->plan);
}

static void list_published(struct tc_list *names, const struct cache *cache)
{
	struct tc_buf text = { 0 };

	load_file(&text, cache->folder.at, "published");
	for (struct tc_str rest = tc_content(&text), name; next_piece(&rest, '\n', &name);)
		if (name.size && !memchr(name.at, '/', name.size))
			tc_list_add(names, name);
	tc_buf_free(&text);
}

bool cache_is_current(const struct cache *cache)
{
	struct tc_buf stored = { 0 };
	struct tc_list results = { 0 };

	list_published(&results, cache);
	bool is_current = load_file(&stored, cache->folder.at, "plan") &&
			  tc_equal(tc_content(&stored), tc_content(&cache->plan)) &&
			  results.count && exists_in(cache->folder.at, "summary");

	for (size_t i = 0; i < results.count; i++)
		is_current &= exists_in(cache->job->settings->dir, results.items[i]);
	tc_list_free(&results);
	tc_buf_free(&stored);
	return is_current;
}

/* A stamp is the treatment, the parser's name and each source's stamp, with a zero after each. */
static void put_stamp(struct tc_buf *stamp, const struct cache *cache, const struct shard *shard)
{
	tc_put(stamp, tc_content(&cache->treatment));
	tc_putf(stamp, "%c%s%c", 0, parser_of(shard)->name, 0);
	for (size_t i = 0; i < shard->count; i++) {
		tc_put(stamp, tc_content(&shard->sources[i]->stamp));
		tc_put_char(stamp, 0);
	}
}

/* `stamps` numbers the job's sources. False if one of the shard's has changed or is done. */
static bool read_stamp(const struct cache *cache, const struct tc_intern *stamps,
		       struct tc_str stamp, struct shard *shard)
{
	struct tc_str treatment, name, piece;

	if (!tc_ends(stamp, TC_STR("\0")) || !next_piece(&stamp, 0, &treatment) ||
	    !tc_equal(treatment, tc_content(&cache->treatment)) || !next_piece(&stamp, 0, &name))
		return false;
	const struct parser *const parser = parser_named(name.at);

	while (parser && next_piece(&stamp, 0, &piece)) {
		const uint32_t number = tc_intern_find(stamps, piece);

		if (number == TC_NONE || cache->job->sources[number].done)
			return false;
		add_to_shard(shard, &cache->job->sources[number]);
	}
	for (size_t i = 0; i < shard->count; i++) {
		shard->sources[i]->parser = parser;
		shard->sources[i]->done = true;
	}
	return shard->count;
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

		if (load_file(&stamp, shard.folder, "stamp") &&
		    read_stamp(cache, &stamps, tc_content(&stamp), &shard))
			move_shard(done, &shard);
		free_shard(&shard);
	}
	tc_intern_free(&stamps);
	tc_list_free(&ids);
	tc_buf_free(&folder);
	tc_buf_free(&stamp);
}

bool cache_keep(const struct cache *cache, struct shard *shard)
{
	struct tc_tool *const t = cache->job->tool;
	struct tc_buf stamp = { 0 }, folder = { 0 };
	char id[ID_SIZE];

	put_stamp(&stamp, cache, shard);
	snprintf(id, sizeof(id), "%016" PRIx64, checksum(0, tc_content(&stamp)));
	remove_shard(path_in(&folder, cache->shards.at, id));
	if (write_file(t, shard->folder, "stamp", tc_content(&stamp)))
		move_into(t, shard->folder, cache->shards.at, id);
	free(shard->folder);
	shard->folder = folder.at;
	tc_buf_free(&stamp);
	return tc_ok(t);
}

static void remove_stale_shards(const struct cache *cache, const struct shards *shards)
{
	struct tc_intern kept = { 0 };

	for (size_t i = 0; i < shards->count; i++)
		tc_intern(&kept, tc_str_of(strrchr(shards->all[i].folder, '/') + 1));
	remove_others(cache->shards.at, &kept);
	tc_intern_free(&kept);
}

/* Only what an earlier merge wrote is removed, as DIR may hold other files. */
static void replace_results(const struct cache *cache, const char *results)
{
	struct tc_tool *const t = cache->job->tool;
	const char *const dir = cache->job->settings->dir;
	struct tc_list old = { 0 }, new = { 0 };
	struct tc_buf path = { 0 }, names = { 0 };

	list_published(&old, cache);
	list_folder(&new, results);
	for (size_t i = 0; i < old.count; i++)
		if (!tc_list_has(&new, old.items[i]))
			unlink(path_in(&path, dir, old.items[i]));
	for (size_t i = 0; i < new.count; i++)
		tc_putf(&names, "%s\n", new.items[i]);
	write_file(t, cache->folder.at, "published", tc_content(&names));
	for (size_t i = 0; i < new.count &&tc_ok(t); i++)
		move_into(t, path_in(&path, results, new.items[i]), dir, new.items[i]);
	tc_list_free(&old);
	tc_list_free(&new);
	tc_buf_free(&path);
	tc_buf_free(&names);
}

bool cache_publish(const struct cache *cache, const char *results, const struct shards *shards)
{
	struct tc_tool *const t = cache->job->tool;
	struct tc_buf path = { 0 };

	unlink(path_in(&path, cache->folder.at, "plan"));
	if (move_into(t, path_in(&path, results, "summary"), cache->folder.at, "summary"))
		replace_results(cache, results);
	if (tc_ok(t) && write_file(t, cache->folder.at, "plan", tc_content(&cache->plan)))
		remove_stale_shards(cache, shards);
	tc_buf_free(&path);
	return tc_ok(t);
}

#include "publish.h"

#include "disk.h"
#include "edits.h"
#include "parsers/lib/results.h"
#include "parsers/lib/sniff.h"

#include <inttypes.h>
#include <unistd.h>

/* Adds the names of the last run's results. False if the cache does not list them. */
static bool list_published(struct tc_list *names, const struct cache *cache)
{
	struct tc_buf text = { 0 };
	const bool exists = load_file(&text, cache->folder.at, PUBLISHED) && text.size;

	for (struct tc_str rest = tc_content(&text), name; tc_next_piece(&rest, '\n', &name);)
		if (name.size && !memchr(name.at, '/', name.size))
			tc_list_add(names, name);
	tc_buf_free(&text);
	return exists;
}

/* Whether the file looks like one of our summaries, whose records all have a kind. */
static bool is_summary(const char *dir, enum tc_result result)
{
	struct tc_buf path = { 0 };
	struct tc_start start = { 0 };

	tc_read_start(&start, tc_result_path(&path, dir, result, NULL), TC_SAMPLE_SIZE);
	const bool is_ours =
		!start.is_damaged &&
		(!start.text.size || (tc_starts(tc_content(&start.text), TC_STR("{\"")) &&
				      strstr(tc_terminated(&start.text), "\"kind\":")));

	tc_buf_free(&path);
	tc_buf_free(&start.text);
	return is_ours;
}

/*
 * Lists the files in DIR that we wrote. If the cache is gone, files with the names of results count
 * as ours, provided that the three main summaries are there.
 */
static void list_own(struct tc_list *names, const struct cache *cache)
{
	const char *const dir = cache->job->settings->dir;
	struct tc_list all = { 0 };

	if (list_published(names, cache) || !is_summary(dir, TC_LAYERS) ||
	    !is_summary(dir, TC_FUNCTIONS) || !is_summary(dir, TC_PROCESSES))
		return;
	list_folder(&all, dir);
	for (size_t i = 0; i < all.count; i++) {
		const enum tc_result result = tc_result_named(all.items[i]);

		if (result < TC_TREE || (result < TC_RESULTS && tc_has_tree(dir, all.items[i])))
			tc_list_add(names, tc_str_of(all.items[i]));
	}
	tc_list_free(&all);
}

static bool is_trace(const char *path)
{
	return tc_parser_of(tc_sniff(path, NULL));
}

enum tc_format trace_in(const char *path, const char *writer)
{
	struct tc_start start = { 0 };
	const enum tc_format format = tc_sniff(path, &start);
	const struct tc_str text = tc_content(&start.text);
	const enum tc_format by_content = tc_likely_format(text);
	/* A table of stacks and their weights looks folded too. */
	const bool may_be_own = format == TC_STACK_TEXT &&
				(!by_content || tc_format_plan(format)->fits(text)) &&
				(!strcmp(writer, "tc-flametree") || !strcmp(writer, "tc-table"));

	tc_buf_free(&start.text);
	return may_be_own || by_content == TC_RECORDS || by_content == TC_TIMELINE_JSON ?
		       TC_OTHER_FORMAT :
		       format;
}

static bool check_names(const struct cache *cache, const struct tc_list *names)
{
	const struct settings *const s = cache->job->settings;
	struct tc_list own = { 0 };
	struct tc_buf path = { 0 };
	struct stat info;

	list_own(&own, cache);
	for (size_t i = 0; i < names->count; i++)
		if (lstat(path_in(&path, s->dir, names->items[i]), &info) == 0 &&
		    (!tc_list_has(&own, names->items[i]) || is_trace(path.at)))
			tc_fail(cache->job->tool,
				"%s was not written by tc-analyse, and a result would replace it; move it, or choose another %s",
				path.at, s->under_make ? "TC_OUT" : "--dir");
	tc_list_free(&own);
	tc_buf_free(&path);
	return tc_ok(cache->job->tool);
}

bool may_publish(const struct cache *cache)
{
	struct tc_list names = { 0 };
	struct tc_buf path = { 0 };

	for (enum tc_result result = 0; result < TC_TREE; result++)
		tc_list_add(&names, tc_str_of(tc_result_path(&path, "", result, NULL) + 1));
	check_names(cache, &names);
	tc_list_free(&names);
	tc_buf_free(&path);
	return tc_ok(cache->job->tool);
}

/* `sums` are the checksums of the results. */
static void put_plan(struct tc_buf *plan, const struct cache *cache, struct tc_str sums)
{
	tc_putf(plan, "%016" PRIx64 "\n",
		checksum(add_checksum(cache->plan, cache->folder.at, "summary"), sums));
}

bool results_are_current(const struct cache *cache)
{
	struct tc_buf stored = { 0 }, plan = { 0 }, sums = { 0 };
	struct tc_list names = { 0 };

	if (load_file(&stored, cache->folder.at, "plan")) {
		list_published(&names, cache);
		put_checksums(&sums, cache->job->settings->dir, &names);
		put_plan(&plan, cache, tc_content(&sums));
	}
	const bool are_current = plan.size && tc_equal(tc_content(&stored), tc_content(&plan));

	tc_list_free(&names);
	tc_buf_free(&stored);
	tc_buf_free(&plan);
	tc_buf_free(&sums);
	return are_current;
}

/* Removes old results before it rewrites the list, so a killed run leaves none unlisted. */
static void replace_results(const struct cache *cache, const char *results,
			    const struct tc_list *fresh, struct tc_str sums)
{
	struct tc_tool *const t = cache->job->tool;
	const char *const dir = cache->job->settings->dir;
	struct tc_list old = { 0 };
	struct tc_buf path = { 0 }, names = { 0 };

	list_own(&old, cache);
	keep_owners_changes(cache, &old, results, fresh, sums);
	for (size_t i = 0; i < old.count && tc_ok(t); i++)
		if (!tc_list_has(fresh, old.items[i]) &&
		    !is_trace(path_in(&path, dir, old.items[i])))
			unlink(path.at);
	for (size_t i = 0; i < fresh->count; i++)
		tc_putf(&names, "%s\n", fresh->items[i]);
	write_file(t, cache->folder.at, PUBLISHED, tc_content(&names));
	for (size_t i = 0; i < fresh->count && tc_ok(t); i++)
		move_into(t, path_in(&path, results, fresh->items[i]), dir, fresh->items[i]);
	if (tc_ok(t))
		record_results(cache, sums);
	tc_list_free(&old);
	tc_buf_free(&path);
	tc_buf_free(&names);
}

bool publish(const struct cache *cache, const char *results, struct tc_str summary)
{
	struct tc_tool *const t = cache->job->tool;
	struct tc_list names = { 0 };
	struct tc_buf plan = { 0 }, sums = { 0 };

	list_folder(&names, results);
	put_checksums(&sums, results, &names);
	if (check_names(cache, &names) && write_file(t, cache->folder.at, "plan", TC_STR("")) &&
	    write_file(t, cache->folder.at, "summary", summary))
		replace_results(cache, results, &names, tc_content(&sums));
	put_plan(&plan, cache, tc_content(&sums));
	if (tc_ok(t))
		write_file(t, cache->folder.at, "plan", tc_content(&plan));
	tc_list_free(&names);
	tc_buf_free(&plan);
	tc_buf_free(&sums);
	return tc_ok(t);
}

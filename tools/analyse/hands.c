#include "hands.h"

#include "chain.h"
#include "disk.h"
#include "messages.h"

#include <math.h>

#define HAND "hand-"
#define MOST_HANDS 16 /* more would add more to the merge than they save */
/* So many bytes of files are worth a hand's start. Fewer are, if they would not fit its memory. */
#define LEAST_SHARE (INT64_C(4) << 20)

size_t hands_for(const struct shard *shard, const struct settings *s, int64_t total_size)
{
	const int64_t fair = llround((double)s->jobs * (double)shard->size / (double)total_size);
	const int64_t worthwhile = shard->size / TC_MIN(LEAST_SHARE, s->job_memory);

	if (s->keys.count || s->where || !plan_of(shard)->may_be_dealt ||
	    (has_parts(shard) && shard->count > 1))
		return 1;
	return (size_t)TC_MAX(TC_MIN(TC_MIN(fair, worthwhile), MOST_HANDS), 1);
}

pipecmd *evidence_of(const struct shard *shard)
{
	if (shard->hands < 2)
		return stage("tc-evidence", "--partials", shard->folder, NULL);
	pipecmd *const dealer = stage("tc-deal", NULL);
	char *const evidence = tc_own_path("tc-evidence");

	pipecmd_argf(dealer, "--hands=%zu", shard->hands);
	pipecmd_argf(dealer, "--numbered=--partials=%s/" HAND, shard->folder);
	pipecmd_argf(dealer, "--numbered=--threads=%s/" THREADS_FILE "-", shard->folder);
	pipecmd_args(dealer, "--", evidence, NULL);
	tc_free(evidence);
	return dealer;
}

static const char *numbered(struct tc_buf *path, const struct shard *shard, const char *name,
			    size_t hand)
{
	path->size = 0;
	tc_putf(path, "%s/%s%zu", shard->folder, name, hand);
	return tc_terminated(path);
}

bool make_hands_folders(struct tc_tool *t, const struct shard *shard)
{
	struct tc_buf path = { 0 };

	for (size_t hand = 1; shard->hands > 1 && hand <= shard->hands; hand++)
		make_folder(t, numbered(&path, shard, HAND, hand));
	tc_buf_free(&path);
	return tc_ok(t);
}

/* A merge reads its partials one after another, so they may as well share a file. */
static void gather_files(struct tc_tool *t, const struct shard *shard, size_t hand)
{
	struct tc_buf folder = { 0 }, from = { 0 }, to = { 0 };
	struct tc_list names = { 0 };

	numbered(&folder, shard, HAND, hand);
	move_into(t, numbered(&from, shard, THREADS_FILE "-", hand), folder.at, THREADS_FILE);
	list_folder(&names, folder.at);
	for (size_t i = 0; i < names.count && tc_ok(t); i++)
		append_file(t, path_in(&from, folder.at, names.items[i]),
			    path_in(&to, shard->folder, names.items[i]));
	remove_tree(folder.at);
	tc_list_free(&names);
	tc_buf_free(&folder);
	tc_buf_free(&from);
	tc_buf_free(&to);
}

static uint64_t count_spans(struct tc_tool *t, const struct shard *shard)
{
	struct tc_scanner scanner = { 0 };
	const tc_field kind = tc_scanner_want(&scanner, TC_STR("kind"));
	const tc_field count = tc_scanner_want(&scanner, TC_STR("count"));
	struct tc_buf threads = { 0 };
	struct tc_record record;
	int64_t all = 0, spans;

	read_file(t, &threads, shard->folder, THREADS_FILE);
	for (struct tc_str rest = tc_content(&threads), line; tc_next_piece(&rest, '\n', &line);)
		if (tc_scan(&scanner, line, &record) &&
		    TC_IS(tc_get(&record, kind), "\"thread\"") &&
		    tc_to_int(tc_get(&record, count), &spans))
			all += spans;
	tc_scanner_free(&scanner);
	tc_buf_free(&threads);
	return (uint64_t)all;
}

bool gather_hands(struct tc_tool *t, const struct shard *shard, struct tc_str written,
		  struct tc_buf *messages)
{
	for (size_t hand = 1; hand <= shard->hands; hand++)
		gather_files(t, shard, hand);
	add_up_crossings(messages, written, count_spans(t, shard));
	return tc_ok(t);
}

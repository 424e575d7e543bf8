#include "hands.h"

#include "disk.h"
#include "parsers/lib/results.h"

#include <math.h>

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

/* A merge reads its partials one after another, so they may as well share a file. */
static void gather_files(struct tc_tool *t, const char *folder, const char *into)
{
	struct tc_buf from = { 0 }, to = { 0 };
	struct tc_list names = { 0 };

	list_folder(&names, folder);
	for (size_t i = 0; i < names.count && tc_ok(t); i++)
		append_file(t, path_in(&from, folder, names.items[i]),
			    path_in(&to, into, names.items[i]));
	remove_tree(folder);
	tc_list_free(&names);
	tc_buf_free(&from);
	tc_buf_free(&to);
}

bool gather_hands(struct tc_tool *t, const struct shard *shard)
{
	struct tc_buf folder = { 0 };

	for (size_t hand = 1; hand < shard->hands; hand++) {
		folder.size = 0;
		tc_putf(&folder, "%s/" TC_HAND_FOLDER "%zu", shard->folder, hand);
		gather_files(t, tc_terminated(&folder), shard->folder);
	}
	tc_buf_free(&folder);
	return tc_ok(t);
}

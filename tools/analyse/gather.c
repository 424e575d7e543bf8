#include "gather.h"

#include "disk.h"

#include <stdlib.h>

tc_field rows_want(struct rows *rows, const char *name)
{
	return tc_scanner_want(&rows->scanner, tc_str_of(name));
}

static void gather_shard(struct rows *rows, const struct shard *shard, struct tc_str text)
{
	for (struct tc_str line; next_piece(&text, '\n', &line);) {
		int64_t part = 1;

		if (!tc_scan(&rows->scanner, line, &rows->record) ||
		    (has_parts(shard) && !tc_to_int(tc_get(&rows->record, rows->part), &part)) ||
		    part < 1 || part > (int64_t)shard->count) {
			tc_fail(rows->job->tool, "%s is damaged; remove it and run again",
				shard->folder);
			return;
		}
		struct tc_buf *const to =
			&rows->by_source[shard->sources[part - 1] - rows->job->sources];

		tc_put(to, line);
		tc_put_char(to, '\n');
	}
}

bool rows_gather(struct rows *rows, const struct job *job, const struct shards *shards,
		 const char *file)
{
	struct tc_buf text = { 0 };

	*rows = (struct rows){ .job = job };
	rows->by_source = tc_zeroed(job->count, sizeof(*rows->by_source));
	rows->part = rows_want(rows, "part");
	for (size_t i = 0; i < shards->count && tc_ok(job->tool); i++)
		if (read_file(job->tool, &text, shards->all[i].folder, file))
			gather_shard(rows, &shards->all[i], tc_content(&text));
	tc_buf_free(&text);
	rows->rest = tc_content(&rows->by_source[0]);
	return tc_ok(job->tool);
}

bool rows_next(struct rows *rows)
{
	struct tc_str line;

	while (!next_piece(&rows->rest, '\n', &line)) {
		if (rows->source + 1 == rows->job->count)
			return false;
		rows->rest = tc_content(&rows->by_source[++rows->source]);
	}
	return tc_scan(&rows->scanner, line, &rows->record);
}

void rows_free(struct rows *rows)
{
	for (size_t i = 0; i < rows->job->count; i++)
		tc_buf_free(&rows->by_source[i]);
	free(rows->by_source);
	tc_scanner_free(&rows->scanner);
}

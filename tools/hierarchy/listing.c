#include "listing.h"

#include <errno.h>
#include <inttypes.h>

static void start_row(struct tc_buf *rows, const char *kind, struct tc_str part)
{
	tc_putf(rows, "{\"kind\":\"%s\"", kind);
	if (part.size)
		TC_PUT(rows, ",\"part\":");
	tc_put(rows, part);
}

void list_part(struct tc_buf *rows, struct tc_str part, uint64_t records,
	       const struct threads *threads)
{
	start_row(rows, "part", part);
	tc_putf(rows, ",\"count\":%" PRIu64 "}\n", records);
	for (uint32_t i = 0; i < threads->keys.count; i++) {
		start_row(rows, "thread", part);
		put_thread_names(rows, threads, i);
		TC_PUT(rows, ",\"start\":");
		tc_put_time(rows, threads->all[i].earliest);
		TC_PUT(rows, ",\"end\":");
		tc_put_time(rows, threads->all[i].latest);
		TC_PUT(rows, "}\n");
	}
}

void save_listing(struct tc_tool *t, const char *path, struct tc_str rows)
{
	struct tc_replacement file;

	if (!tc_replacement_open(&file, path) ||
	    !tc_replacement_finish(&file, tc_write_all(file.fd, rows)))
		tc_fail(t, "%s: %s", path, strerror(errno));
}

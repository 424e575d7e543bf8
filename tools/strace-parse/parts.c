#include "parts.h"

#include "parsers/lib/sniff.h"

#include <sys/stat.h>

/* What a file's first line tells. Only one that names its thread can be known to go on from others.
 */
struct part {
	const char *path;
	size_t number;
	int64_t start, tid;
	bool is_midway;
};

static struct part look_at(const struct tc_list *paths, size_t number,
			   struct signatures *signatures)
{
	struct part part = { paths->items[number], number, UNKNOWN, UNKNOWN, false };
	struct tc_start start = { 0 };
	struct stat info;
	struct line line;

	if (stat(part.path, &info) != 0 || !S_ISREG(info.st_mode))
		return part;
	tc_read_start(&start, part.path, TC_SAMPLE_SIZE);
	struct tc_str text = tc_content(&start.text);

	if (text.size && parse_line(take_until(&text, '\n'), &line) >= NO_ENDING &&
	    line.who != UNNAMED && line.ts != UNKNOWN && !line.looks_relative) {
		part.start = line.ts;
		part.tid = line.tid;
		part.is_midway = line.body != CALL ||
				 signature_of(signatures, line.name)->effect != EXECUTES;
	}
	tc_buf_free(&start.text);
	return part;
}

static int by_start(const void *a, const void *b)
{
	const struct part *const x = a, *const y = b;

	return x->start != y->start ? TC_ORDER(x->start, y->start) : TC_ORDER(x->number, y->number);
}

void order_parts(struct tc_tool *t, struct signatures *signatures)
{
	const struct tc_list *const paths = tc_input_paths(t->in);
	struct part *const parts = tc_zeroed(paths->count, sizeof(*parts));
	struct tc_list sorted = { 0 };
	bool has_later_part = false;

	for (size_t i = 0; paths->count > 1 && i < paths->count; i++) {
		parts[i] = look_at(paths, i, signatures);
		has_later_part |= parts[i].is_midway;
	}
	if (has_later_part) {
		qsort(parts, paths->count, sizeof(*parts), by_start);
		for (size_t i = 0; i < paths->count; i++)
			tc_list_add(&sorted, tc_str_of(parts[i].path));
		tc_read_from(t, sorted.items, sorted.count);
	}
	tc_list_free(&sorted);
	tc_free(parts);
}

/* A part may begin with a thread whose clone has not returned yet. */
static bool next_file_goes_on(struct run *run, const struct tc_input *in, int64_t latest)
{
	if (!run->has_times || tc_file_number(in) == tc_input_paths(in)->count)
		return false;
	const struct part next = look_at(tc_input_paths(in), tc_file_number(in), run->signatures);

	return next.is_midway && next.start >= latest &&
	       (find_thread(&run->threads, next.tid) || run->cloning_count);
}

void follow_parts(struct run *run, struct reader *reader)
{
	int64_t latest = UNKNOWN;
	struct line line;

	do {
		while (read_line(reader, &line)) {
			latest = line.ts;
			follow_line(run, reader, &line);
		}
	} while (next_file_goes_on(run, reader->in, latest) && tc_input_next_file(reader->in));
}

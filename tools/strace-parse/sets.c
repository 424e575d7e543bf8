#include "sets.h"

#include "ahead.h"
#include "parsers/lib/colours.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* A member that is being read, and its next line. */
struct source {
	struct reader reader;
	struct line line;
	int64_t tid, moment;
	uint64_t rank; /* among equal moments, the one opened last goes first */
};

struct merge {
	struct run *run;
	struct member *members;
	size_t count;
	struct turn {
		struct source *source;
	} * heap; /* the earliest first */
	size_t open, capacity;
	uint64_t opened;
};

static struct reader open_reader(struct tc_tool *t, struct signatures *signatures, const char *path)
{
	const struct tc_input_settings settings = { .sifter = &tc_trace_sifter,
						    .strict = t->strict,
						    .salvage = t->salvage,
						    .output_fd = tc_output_descriptor(&t->out) };
	struct tc_input *const in = tc_input_new(&t->log, &settings);

	if (tc_input_use(in, (char *const[]){ (char *)path }, 1))
		tc_input_next_file(in);
	return new_reader(in, &t->log, signatures);
}

static void close_reader(struct reader *reader)
{
	tc_input_free(reader->in);
	free_reader(reader);
}

/* Logs are also numbered by hand. Their lines then name a thread, or show another id. */
static bool inspect(struct member *member, struct reader *reader)
{
	const struct tc_str sample = tc_file_sample(reader->in);
	struct tc_str rest = sample;
	struct line line;

	if (!sample.size)
		return true;
	const struct tc_str text = take_until(&rest, '\n');

	if (parse_line(tc_uncoloured(text, &reader->uncoloured), &line) < NO_ENDING || line.who)
		return false;
	member->start = line.looks_relative ? UNKNOWN : line.ts;
	member->has_time_of_day = line.clock == TIME_OF_DAY;
	member->starts_with_exec = signature_of(reader->signatures, line.name)->effect == EXECUTES;
	if (!member->starts_with_exec)
		return true;
	const int64_t tid = find_first_tid(reader, &line);

	return tid == UNKNOWN || tid == member->tid;
}

static int by_name(const void *a, const void *b)
{
	const struct member *const x = a, *const y = b;
	const int order = tc_compare(x->prefix, y->prefix);

	return order ? order : TC_ORDER(x->tid, y->tid);
}

void find_sets(struct sets *sets, struct tc_tool *t, struct signatures *signatures)
{
	const struct tc_list *const paths = tc_input_paths(t->in);
	struct stat info;

	for (size_t i = 0; i < paths->count && tc_ok(t); i++) {
		struct member member = { .path = paths->items[i],
					 .prefix = tc_str_of(paths->items[i]),
					 .number = i + 1,
					 .start = UNKNOWN };

		member.tid = cut_tid(&member.prefix);
		if (member.tid == UNKNOWN || stat(member.path, &info) != 0 ||
		    !S_ISREG(info.st_mode))
			continue;
		struct reader reader = open_reader(t, signatures, member.path);

		if (tc_ok(t) && inspect(&member, &reader)) {
			TC_GROW(sets->members, sets->capacity, sets->count + 1);
			sets->members[sets->count++] = member;
		}
		close_reader(&reader);
	}
	sets->place_of = tc_zeroed(paths->count + 1, sizeof(*sets->place_of));
	if (sets->count)
		qsort(sets->members, sets->count, sizeof(*sets->members), by_name);
	for (size_t i = 0; i < sets->count; i++)
		sets->place_of[sets->members[i].number] = i + 1;
}

static bool is_before(const struct source *a, const struct source *b)
{
	return a->moment != b->moment ? a->moment < b->moment : a->rank > b->rank;
}

static void push(struct merge *merge, struct source *source)
{
	size_t at = merge->open++;

	TC_GROW(merge->heap, merge->capacity, merge->open);
	for (; at && is_before(source, merge->heap[(at - 1) / 2].source); at = (at - 1) / 2)
		merge->heap[at] = merge->heap[(at - 1) / 2];
	merge->heap[at].source = source;
}

static struct source *pop(struct merge *merge)
{
	struct turn *const heap = merge->heap;
	struct source *const earliest = heap[0].source, *const last = heap[--merge->open].source;
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < merge->open; at = child) {
		child += child + 1 < merge->open &&
			 is_before(heap[child + 1].source, heap[child].source);
		if (!is_before(heap[child].source, last))
			break;
		heap[at] = heap[child];
	}
	heap[at].source = last;
	return earliest;
}

/* Queues the source's next line, or closes it. A new descriptor exists once its call returns. */
static void read_on(struct merge *merge, struct source *source)
{
	struct line *const line = &source->line;

	if (!tc_ok(merge->run->writer->tool) || !read_line(&source->reader, line)) {
		end_reader(&source->reader);
		close_reader(&source->reader);
		tc_free(source);
		return;
	}
	if (line->tid == UNKNOWN)
		line->tid = source->tid;
	source->moment = line->ts;
	if (line->ts != UNKNOWN &&
	    makes_descriptor(signature_of(merge->run->signatures, line->name)))
		source->moment = end_of_line(line);
	push(merge, source);
}

/* `now` is a time shortly before the member's first, which tells the day. */
static void open_member(struct merge *merge, struct member *member, int64_t now)
{
	if (!member || member->is_opened)
		return;
	struct source *const source = tc_zeroed(1, sizeof(*source));

	member->is_opened = true;
	source->reader =
		open_reader(merge->run->writer->tool, merge->run->signatures, member->path);
	source->reader.is_of_set = merge->count > 1;
	source->reader.now = now;
	source->tid = member->tid;
	source->rank = merge->opened++;
	read_on(merge, source);
}

static struct member *member_of(const struct merge *merge, int64_t tid)
{
	const struct member key = { .prefix = merge->members->prefix, .tid = tid };

	return bsearch(&key, merge->members, merge->count, sizeof(key), by_name);
}

/* Without times, the first process is the one that starts with an exec. */
static int by_start(const void *a, const void *b)
{
	const struct member *const x = a, *const y = b;

	if (x->start != y->start)
		return TC_ORDER(x->start, y->start);
	if (x->starts_with_exec != y->starts_with_exec)
		return x->starts_with_exec ? -1 : 1;
	return TC_ORDER(x->tid, y->tid);
}

/* A copy of the members in order of their first lines, which are taken to be within half a day. */
static struct member *schedule(const struct merge *merge)
{
	struct member *const order = tc_resize(NULL, merge->count, sizeof(*order));
	int64_t least = INT64_MAX, most = 0;

	memcpy(order, merge->members, merge->count * sizeof(*order));
	for (size_t i = 0; i < merge->count; i++) {
		if (order[i].has_time_of_day) {
			least = TC_MIN(least, order[i].start);
			most = TC_MAX(most, order[i].start);
		}
	}
	for (size_t i = 0; i < merge->count; i++)
		if (order[i].has_time_of_day && most - least > DAY / 2 && order[i].start < DAY / 2)
			order[i].start += DAY;
	qsort(order, merge->count, sizeof(*order), by_start);
	return order;
}

/* A file is opened when a clone returns its thread, or else when its first line is due. */
static void merge_members(struct merge *merge, const struct sets *sets)
{
	struct member *const order = schedule(merge);

	for (size_t next = 0; next < merge->count || merge->open;) {
		if (next < merge->count &&
		    (!merge->open || order[next].start < merge->heap[0].source->moment)) {
			open_member(merge, &sets->members[sets->place_of[order[next].number] - 1],
				    order[next].start);
			next++;
			continue;
		}
		struct source *const source = pop(merge);
		const int64_t child = follow_line(merge->run, &source->reader, &source->line);

		if (child != UNKNOWN)
			open_member(merge, member_of(merge, child), source->line.ts);
		read_on(merge, source);
	}
	tc_free(order);
}

/* Each live thread holds a file open. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

bool read_set(struct sets *sets, const struct writer *writer, struct signatures *signatures)
{
	const size_t place = sets->place_of[tc_file_number(writer->tool->in)];

	if (!place || sets->members[place - 1].is_opened)
		return place;
	struct run run = new_run(writer, signatures, UNKNOWN);
	struct merge merge = { .run = &run, .members = &sets->members[place - 1], .count = 1 };
	const struct tc_str prefix = merge.members->prefix;

	for (; merge.members > sets->members && tc_equal(merge.members[-1].prefix, prefix);
	     merge.count++)
		merge.members--;
	while (merge.members + merge.count < sets->members + sets->count &&
	       tc_equal(merge.members[merge.count].prefix, prefix))
		merge.count++;
	allow_many_files();
	merge_members(&merge, sets);
	end_run(&run);
	tc_free(merge.heap);
	return true;
}

void free_sets(struct sets *sets)
{
	tc_free(sets->members);
	tc_free(sets->place_of);
}

#include "census.h"

#include "chain.h"
#include "disk.h"
#include "parsers/lib/sniff.h"
#include "warnings.h"

#include <stdlib.h>

/* A file that was rotated because it was full has at least so many spans. */
#define FULL_FILE 16

/* The spans that one source has of one thread. `process` and `ids` index `counting.ids`. */
struct thread {
	size_t source;
	uint32_t process; /* its host and pid; TC_NONE without a host */
	uint32_t ids;	  /* its parser, pid and tid; in a log, without the pid */
	int64_t count, start, first_end, end;
	bool is_of_log;	     /* of strace */
	bool has_found_host; /* in another source */
};

/* A source, as a member of a set of sources that share threads (union-find). */
struct member {
	size_t leader;	   /* an earlier source of its set, or itself */
	int64_t first_end; /* of its spans */
	bool has_records, has_host, has_grown;
	bool has_been_seen, starts_run; /* of a log: see log_goes_on */
	size_t join; /* of a leader: the index, from 1, of its set in `census.joins` */
};

struct counting {
	struct census *census;
	struct job *job;
	struct member *members; /* by source */
	struct thread *threads;
	size_t count, capacity;
	struct tc_intern ids;
	struct tc_scanner scanner;
	struct tc_record record;
	struct tc_buf key;
};

enum { KIND = 1, PART, COUNT, HOST, PID, TID, START, FIRST_END, END };

static const char *const field_names[] = { "kind", "part",  "count",	 "host", "pid",
					   "tid",  "start", "first_end", "end" };

static uint32_t number_of(struct counting *c, const char *scope, tc_field one, tc_field other)
{
	c->key.size = 0;
	tc_putf(&c->key, "%s\n", scope);
	tc_put(&c->key, tc_get(&c->record, one));
	tc_put_char(&c->key, '\n');
	tc_put(&c->key, tc_get(&c->record, other));
	return tc_intern(&c->ids, tc_content(&c->key));
}

static void read_thread(struct counting *c, size_t source)
{
	const struct tc_record *const record = &c->record;
	const enum tc_format format = c->job->sources[source].format;
	const bool is_of_log = tc_format_plan(format)->comes_in_sets;
	struct thread thread = { source, TC_NONE,
				 number_of(c, tc_parser_of(format), is_of_log ? TID : PID, TID),
				 .is_of_log = is_of_log };

	c->job->sources[source].has_gpu_work |= tc_starts(tc_get(record, TID), TC_STR(STREAM_TID));
	tc_to_int(tc_get(record, COUNT), &thread.count);
	tc_to_time(tc_get(record, START), &thread.start);
	tc_to_time(tc_get(record, FIRST_END), &thread.first_end);
	tc_to_time(tc_get(record, END), &thread.end);
	c->census->start = TC_MIN(c->census->start, thread.start);
	c->census->end = TC_MAX(c->census->end, thread.end);
	if (!(tc_format_plan(format)->has_parts || is_of_log) ||
	    !(tc_has(record, PID) || tc_has(record, TID)))
		return;
	c->members[source].first_end = TC_MIN(c->members[source].first_end, thread.first_end);
	if (tc_has(record, HOST))
		thread.process = number_of(c, "", HOST, tc_has(record, PID) ? PID : TID);
	c->members[source].has_host |= tc_has(record, HOST);
	TC_GROW(c->threads, c->capacity, c->count + 1);
	c->threads[c->count++] = thread;
}

static void read_shard(struct counting *c, const struct shard *shard, struct tc_str text)
{
	for (struct tc_str line; tc_next_piece(&text, '\n', &line);) {
		int64_t part = 1;

		if (!tc_scan(&c->scanner, line, &c->record) ||
		    (has_parts(shard) && !tc_to_int(tc_get(&c->record, PART), &part)) || part < 1 ||
		    part > (int64_t)shard->count) {
			tc_fail(c->job->tool, "%s is damaged; run again", shard->folder);
			return;
		}
		const size_t source = (size_t)(shard->sources[part - 1] - c->job->sources);

		c->members[source].has_records = true;
		if (TC_IS(tc_get(&c->record, KIND), "\"thread\""))
			read_thread(c, source);
	}
}

static size_t leader_of(const struct counting *c, size_t source)
{
	while (c->members[source].leader != source)
		source = c->members[source].leader = c->members[c->members[source].leader].leader;
	return source;
}

static void join(struct counting *c, const struct thread *one, const struct thread *other)
{
	const size_t a = leader_of(c, one->source), b = leader_of(c, other->source);

	if (a == b)
		return;
	c->members[TC_MAX(a, b)].leader = TC_MIN(a, b);
	c->members[TC_MIN(a, b)].has_grown = true;
	c->members[TC_MIN(a, b)].has_host |= c->members[TC_MAX(a, b)].has_host;
}

/*
 * Joins sources that have the same host and pid. A rotated file may lack the host; it is then
 * joined to the last source that had a host and the same pid and tid.
 */
static void join_by_hosts(struct counting *c, struct thread *last)
{
	for (struct thread *thread = c->threads; thread < c->threads + c->count; thread++) {
		const bool has_host = thread->process != TC_NONE;
		const struct thread *const earlier =
			&last[has_host ? thread->process : thread->ids];

		if (earlier->count && !thread->has_found_host)
			join(c, earlier, thread);
		thread->has_found_host |= earlier->count != 0;
		if (has_host)
			last[thread->process] = last[thread->ids] = *thread;
	}
}

static void warn_of_shared_ids(struct counting *c, const struct source *a, const struct source *b)
{
	struct tc_buf set = { 0 }, advice = { 0 };

	tc_putf(&set, "%s|%s", a->pattern, b->pattern);
	put_setting(&advice, c->job->settings, "together", tc_terminated(&set));
	add_warning(
		c->job, a->name,
		"a thread has the same ids in %s, but no host says that they are one; if they are, add %s",
		b->name, tc_terminated(&advice));
	tc_buf_free(&set);
	tc_buf_free(&advice);
}

static bool starts_with_exec(const char *path)
{
	struct tc_start start = { 0 };
	struct tc_str line = TC_STR("");

	tc_read_start(&start, path, TC_SAMPLE_SIZE);
	struct tc_str text = tc_content(&start.text);
	const bool has_exec =
		tc_next_piece(&text, '\n', &line) && memmem(line.at, line.size, "execve(", 7);

	tc_buf_free(&start.text);
	return has_exec;
}

/* Runs in containers have the same ids too, but each begins by starting its program. */
static bool log_goes_on(struct counting *c, const struct thread *thread, const struct thread *next)
{
	const struct tc_list *const paths = &c->job->sources[next->source].paths;
	struct member *const member = &c->members[next->source];

	if (!next->count || thread->end > next->first_end)
		return false;
	for (size_t i = 0; !member->has_been_seen && i < paths->count; i++)
		member->starts_run |= starts_with_exec(paths->items[i]);
	member->has_been_seen = true;
	return !member->starts_run;
}

/*
 * Without hosts, equal ids prove nothing, so times decide. Calls are written when they end. So if a
 * file continues another, its calls all end after the other's last, and some began before that.
 */
static void join_by_times(struct counting *c, struct thread *later)
{
	for (size_t i = c->count; i--;) {
		const struct thread *const thread = &c->threads[i];
		struct thread *const next = &later[thread->ids];
		const bool goes_on = next->count && next->source != thread->source &&
				     thread->end <= next->first_end && next->start < thread->end;
		const int64_t start = TC_MIN(thread->start, next->start);

		if (thread->process != TC_NONE)
			continue;
		if (thread->is_of_log ? log_goes_on(c, thread, next) :
					goes_on && thread->count >= FULL_FILE)
			join(c, thread, next);
		else if (goes_on && !thread->is_of_log && next->start < thread->start)
			warn_of_shared_ids(c, &c->job->sources[thread->source],
					   &c->job->sources[next->source]);
		*next = *thread;
		next->start = goes_on ? start : thread->start;
	}
}

static int by_source(const void *a, const void *b)
{
	const struct thread *const x = a, *const y = b;

	return x->source != y->source ? TC_ORDER(x->source, y->source) :
					TC_ORDER(x->start, y->start);
}

static int by_time(const void *a, const void *b)
{
	const struct thread *const x = a, *const y = b;

	return x->first_end != y->first_end ? TC_ORDER(x->first_end, y->first_end) :
					      by_source(a, b);
}

static void join_in_order(struct counting *c, int (*order)(const void *, const void *))
{
	struct thread *const by_ids = tc_zeroed(c->ids.count, sizeof(*by_ids));

	qsort(c->threads, c->count, sizeof(*c->threads), order);
	join_by_hosts(c, by_ids);
	memset(by_ids, 0, c->ids.count * sizeof(*by_ids));
	join_by_times(c, by_ids);
	tc_free(by_ids);
}

static int earlier_source_first(const void *a, const void *b, void *counting)
{
	const struct counting *const c = counting;
	const struct source *const x = *(struct source *const *)a, *const y = *(
									   struct source *const *)b;
	const int order = TC_ORDER(c->members[x - c->job->sources].first_end,
				   c->members[y - c->job->sources].first_end);

	return order ? order : TC_ORDER(x, y);
}

/* Names keep apart the parts of traces that ran at once, but they may not be in the order of time.
 */
static void find_joins(struct counting *c)
{
	struct shards *const joins = &c->census->joins;

	join_in_order(c, by_source);
	join_in_order(c, by_time);
	for (size_t i = 0; i < c->job->count; i++) {
		struct member *const leader = &c->members[leader_of(c, i)];

		if (!leader->has_grown)
			continue;
		if (!leader->join) {
			add_shard(joins)->joining =
				leader->has_host ? JOINED : JOINED_WITHOUT_HOSTS;
			leader->join = joins->count;
		}
		add_to_shard(&joins->all[leader->join - 1], &c->job->sources[i]);
	}
	FOR_SHARDS (shard, joins)
		qsort_r(shard->sources, shard->count, sizeof(struct source *), earlier_source_first,
			c);
}

static void check_records(const struct counting *c)
{
	struct job *const job = c->job;
	bool has_any = false;

	for (size_t i = 0; i < job->count; i++) {
		has_any |= c->members[i].has_records;
		if (!c->members[i].has_records && job->sources[i].paths.count)
			add_warning(job, job->sources[i].name, "there are no records in it");
	}
	if (has_any || !tc_ok(job->tool))
		return;
	show_job_warnings(job);
	tc_fail(job->tool, "%s: its traces are all empty; did the job fail?",
		job->operands.items[0]);
}

bool take_census(struct census *census, struct job *job, const struct shards *shards)
{
	struct counting c = { .census = census, .job = job };
	struct tc_buf text = { 0 };

	*census = (struct census){ .start = INT64_MAX, .end = INT64_MIN };
	c.members = tc_zeroed(job->count, sizeof(*c.members));
	for (size_t i = 0; i < job->count; i++)
		c.members[i] = (struct member){ i, .first_end = INT64_MAX };
	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		tc_scanner_want(&c.scanner, tc_str_of(field_names[i]));
	FOR_SHARDS (shard, shards)
		if (read_file(job->tool, &text, shard->folder, THREADS_FILE))
			read_shard(&c, shard, tc_content(&text));
	check_records(&c);
	if (tc_ok(job->tool) && c.count && !job->settings->apart)
		find_joins(&c);
	tc_free(c.members);
	tc_free(c.threads);
	tc_intern_free(&c.ids);
	tc_scanner_free(&c.scanner);
	tc_buf_free(&c.key);
	tc_buf_free(&text);
	return tc_ok(job->tool);
}

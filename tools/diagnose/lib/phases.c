#include "phases.h"

#include <math.h>

#define TOGETHER 0.05	/* of the run: ends that are closer count as one */
#define SAME_LENGTH 0.1 /* how far the lengths of a team's phases may differ, in all */
#define HAS_CALLS 0.01	/* of its time, a thread must work to lead by being a main thread */
#define ONLY_WAITS 0.9	/* and it must wait for less than this */
#define FEWEST_IN_STRIP 4
#define MOST_LEGS 64 /* processes that run one after another, which the path goes through */

struct tc_rows tc_parts_of(const struct tc_row *thread)
{
	struct tc_rows parts = { 0 };

	TC_FOR_EACH (object, tc_objects(thread, "example")) {
		struct tc_row *const part = tc_add_copy(&parts, *object);

		part->name = tc_text(part, "name");
		part->count = tc_number(part, "count");
		part->time = tc_number(part, "time");
		part->process = thread->process;
	}
	return parts;
}

double tc_end_of(const struct tc_row *thread)
{
	return tc_number(thread, "start") + tc_number(thread, "wall");
}

double tc_mean_work(const struct tc_row *phase)
{
	return tc_number(phase, "time") / fmax(phase->count, 1);
}

bool tc_is_communication(const struct tc_row *part)
{
	return tc_is(tc_text(part, "state"), "communication");
}

bool tc_is_waiting(const struct tc_row *part)
{
	const char *const role = tc_text(part, "role");

	return tc_is_communication(part) || tc_is(role, "collective") || tc_is(role, "wait");
}

static bool is_work(const struct tc_row *part)
{
	return !tc_is_waiting(part);
}

/* The path's rows are copies, which this may change. */
static void scale(struct tc_rows parts, double factor)
{
	TC_FOR_EACH (part, parts)
		((struct tc_row *)part)->time *= factor;
}

static void append(struct tc_rows *all, struct tc_rows more)
{
	TC_FOR_EACH (row, more)
		TC_APPEND(all, row);
}

/* By process: the one in the traces that forked it. */
static struct tc_index find_parents(struct tc_job *job)
{
	struct tc_index by_pid = { 0 }, parents = { 0 };

	TC_FOR_EACH (row, job->processes)
		tc_file(&by_pid, row->process->pid, row->process->host, row);
	TC_FOR_EACH (row, job->processes)
		if (row->process->ppid &&
		    tc_find(&by_pid, row->process->ppid, row->process->host)->process)
			tc_file(&parents, NULL, row->process,
				tc_find(&by_pid, row->process->ppid, row->process->host));
	TC_FOR_EACH (fork, tc_evidence(job, "fork"))
		if (fork->process)
			tc_file(&parents, NULL,
				tc_find(&by_pid, tc_text(fork, "child"), fork->process->host)
					->process,
				fork);
	return parents;
}

static const struct tc_process *parent_of(const struct tc_index *parents,
					  const struct tc_row *thread)
{
	return tc_find(parents, NULL, thread->process)->process;
}

static bool is_main(const struct tc_index *parents, const struct tc_row *thread)
{
	const struct tc_process *const p = thread->process;

	return (tc_text(thread, "tid") == p->pid || p->threads.count == 1) &&
	       !parent_of(parents, thread) && thread->time >= HAS_CALLS * tc_number(thread, "wall");
}

static bool only_waits(const struct tc_row *thread)
{
	return tc_sum(tc_having(tc_parts_of(thread), "role", "wait")).time >=
	       ONLY_WAITS * tc_number(thread, "wall");
}

/* The path looks through all threads for each of its legs, so their times are read once. */
struct lifetime {
	const struct tc_row *thread; /* NULL after the last */
	double start, end;
};

static const struct lifetime *lifetimes_of(struct tc_rows threads)
{
	struct lifetime *const all = tc_lasting(threads.count + 1, sizeof(*all));

	for (size_t i = 0; i < threads.count; i++)
		all[i] = (struct lifetime){ threads.at[i], tc_number(threads.at[i], "start"),
					    tc_end_of(threads.at[i]) };
	return all;
}

/* Of the threads that end last before `limit`, the main thread that works most, or else any. */
static const struct tc_row *find_lead(struct tc_job *job, const struct tc_index *parents,
				      const struct lifetime *lifetimes, double limit, double slack)
{
	const struct tc_row *lead = NULL, *busiest = NULL;
	double last = -INFINITY;

	for (const struct lifetime *life = lifetimes; life->thread; life++)
		if (life->end <= limit + slack && life->start < limit - slack)
			last = TC_MAX(last, life->end);
	for (const struct lifetime *life = lifetimes; life->thread; life++) {
		const struct tc_row *const thread = life->thread;

		if (life->end > last || life->end < last - slack || life->start >= limit - slack ||
		    !thread->process)
			continue;
		if (!busiest || thread->time > busiest->time)
			busiest = thread;
		if ((!lead || thread->time > lead->time) && is_main(parents, thread))
			lead = thread;
	}
	if (lead && !only_waits(lead))
		return lead;
	/* A main thread that only joins the others may outlast them. */
	TC_FOR_EACH (thread, busiest ? tc_evidence_of(job, "thread-parts", busiest->process) :
				       (struct tc_rows){ 0 })
		if (thread->time > busiest->time && only_waits(busiest))
			busiest = thread;
	return busiest;
}

static const char *thread_key(const struct tc_row *ids, const char *tid)
{
	const char *const host = tc_text(ids, "host");

	return tc_phrase("%s %s %s", tc_as_name(tc_text(ids, "pid")), tc_as_name(tid),
			 host ? host : tc_as_name(tc_text(ids, "source")));
}

/*
 * A row for many phases names one latest thread, though others were later in some of them. So it
 * is given the unevenness of the single phases, as far as its own waits allow.
 */
static void restore_unevenness(struct tc_rows phases)
{
	double latest = 0, mean = 0;

	TC_FOR_EACH (phase, phases) {
		if (!tc_json(phase, "phases").size) {
			latest += tc_number(phase, "index") > 0 ? phase->time : 0;
			mean += tc_number(phase, "index") > 0 ? tc_mean_work(phase) : 0;
			continue;
		}
		const struct tc_rows waits = tc_having(phase->members, "role", "collective");
		const double waited = tc_sum(waits).time;
		const double more =
			mean > 0 ? fmin(tc_mean_work(phase) * latest / mean - phase->time, waited) :
				   0;

		if (more <= 0 || phase->time <= 0)
			continue;
		scale(waits, 1 - more / waited);
		scale(tc_pick(phase->members, is_work), 1 + more / phase->time);
		((struct tc_row *)phase)->time += more;
	}
}

static int by_start(const void *left, const void *right)
{
	const struct tc_row *const a = *(void *const *)left, *const b = *(void *const *)right;

	return TC_ORDER(a->process->start, b->process->start);
}

/* A new run has begun if a rank comes again after a moment at which no process was left. */
static double last_run_start(struct tc_job *job)
{
	const struct tc_rows all = tc_first(job->processes, SIZE_MAX);
	struct tc_index seen = { 0 };
	size_t first = 0, after_pause = 0;
	double reached = -INFINITY;

	TC_SORT(all, by_start);
	for (size_t i = 0; i < all.count; i++) {
		const struct tc_process *const p = all.at[i]->process;
		const struct tc_rows namesakes = tc_find(&seen, p->rank, NULL)->members;

		after_pause = p->start > reached ? i : after_pause;
		if (p->rank && namesakes.count &&
		    namesakes.at[0]->process->start < all.at[after_pause]->process->start)
			first = after_pause;
		tc_file(&seen, p->rank, NULL, all.at[i]);
		reached = fmax(reached, p->end);
	}
	return all.count ? all.at[first]->process->start : 0;
}

struct tc_rows tc_in_last_run(struct tc_job *job, struct tc_rows rows)
{
	const double start = last_run_start(job);
	struct tc_rows kept = { 0 };

	TC_FOR_EACH (row, rows)
		if (!row->process || row->process->start >= start)
			TC_APPEND(&kept, row);
	return kept;
}

/* Threads with equally many steps are a team only in one run, and with equally long steps. */
static void find_team(struct tc_job *job, struct tc_phases *s)
{
	const char *const name = tc_text(s->lead, "team");
	struct tc_index members = { 0 };
	double difference = 0;

	if (!name)
		return;
	s->team = tc_having(tc_evidence(job, "thread-parts"), "team", name);
	TC_FOR_EACH (thread, s->team)
		tc_file(&members, thread_key(tc_object(thread, "of"), tc_text(thread, "tid")), NULL,
			thread);
	TC_FOR_EACH (row,
		     tc_ordered_by(tc_having(tc_evidence(job, "phase"), "team", name), "index")) {
		const struct tc_row *const ids = tc_object(row, "thread");
		struct tc_row *const phase = tc_add_copy(&s->phases, *row);

		phase->process =
			tc_find(&members, thread_key(ids, tc_text(ids, "tid")), NULL)->process;
		phase->members = tc_parts_of(phase);
		const double length = tc_sum(phase->members).time;

		phase->time = tc_json(row, "shortest").size ? length - tc_number(row, "shortest") :
							      tc_number(row, "longest");
		if (s->phases.count > 1)
			difference += fabs(length - tc_number(row, "wall") / fmax(row->count, 1));
	}
	if (difference > SAME_LENGTH * tc_number(s->lead, "wall") ||
	    tc_in_last_run(job, s->team).count < s->team.count)
		s->team = s->phases = (struct tc_rows){ 0 };
	restore_unevenness(s->phases);
}

/* Aggregates have no place in time, so they are taken out of what seemed to be computing. */
static void add_aggregates(struct tc_job *job, const struct tc_row *thread, struct tc_rows *parts)
{
	const double own = tc_sum(tc_having(tc_evidence_of(job, "aggregated-io", thread->process),
					    "tid", tc_text(thread, "tid")))
				   .time;

	if (own <= 0)
		return;
	const struct tc_rows computing = tc_having(*parts, "state", "computing");
	const struct tc_rows calls = tc_having(tc_evidence(job, "io"), "order", NULL);
	const double room = tc_sum(computing).time, all = fmax(tc_sum(calls).time, own);

	scale(computing, room > own ? 1 - own / room : 0);
	TC_FOR_EACH (call, calls) {
		struct tc_row *const part = tc_add_copy(parts, tc_with_text(*call, "state", "io"));

		part->time *= own / all;
		part->count *= own / all;
		part->process = thread->process;
	}
}

/* Phases of different threads may overlap a little; then it is waits that were counted twice. */
static void fit(struct tc_rows *parts, double length, struct tc_process *process)
{
	const struct tc_rows waits = tc_pick(*parts, tc_is_waiting);
	const double sum = tc_sum(*parts).time, waited = tc_sum(waits).time;

	if (sum < length)
		tc_add_copy(parts, tc_with_text((struct tc_row){ .time = length - sum,
								 .process = process },
						"state", "computing"));
	if (sum > length && waited > 0)
		scale(waits, fmax(1 - (sum - length) / waited, 0));
	if (sum - waited > length)
		scale(*parts, length / (sum - waited));
}

static bool is_batch_wait(const struct tc_row *part)
{
	return tc_is(tc_text(part, "stage"), "fetch") &&
	       (tc_is(tc_text(part, "role"), "fetch") || tc_is_waiting(part));
}

static bool makes_batches(const struct tc_row *part)
{
	const char *const stage = tc_text(part, "stage");

	return is_work(part) && (tc_is(stage, "load") || tc_is(stage, "fetch") ||
				 tc_is(tc_text(part, "op"), "read"));
}

static bool is_traced_work(const struct tc_row *part)
{
	return part->name && is_work(part);
}

/* A wait for a batch moves to the workers: other threads or children that load or read. */
static void follow_batches(struct tc_job *job, const struct tc_index *parents, struct tc_phases *s)
{
	const double waited = tc_sum(tc_pick(s->parts, is_batch_wait)).time;
	struct tc_rows making = { 0 };

	TC_FOR_EACH (thread,
		     waited > 0 ? tc_evidence(job, "thread-parts") : (struct tc_rows){ 0 }) {
		if (thread == s->lead || (thread->process != s->lead->process &&
					  parent_of(parents, thread) != s->lead->process))
			continue;
		const struct tc_rows parts = tc_parts_of(thread);

		if (!tc_pick(parts, makes_batches).count)
			continue;
		TC_APPEND(&s->workers, thread);
		append(&making, tc_pick(parts, is_traced_work));
	}
	const double made = tc_sum(making).time, moved = fmin(waited, made);

	TC_FOR_EACH (part, s->parts)
		tc_add_copy(&s->path, *part)->time *=
			moved > 0 && is_batch_wait(part) ? 1 - moved / waited : 1;
	TC_FOR_EACH (part, making) {
		struct tc_row *const share =
			tc_add_copy(&s->path, tc_with_text(*part, "stage", "fetch"));

		share->time *= moved / made;
		share->count *= moved / made;
	}
}

/* What ran before the lead started is on the path too, as an earlier stage of a workflow is. */
static void find_parts(struct tc_job *job, const struct tc_index *parents,
		       const struct lifetime *lifetimes, struct tc_phases *s, double length)
{
	const struct tc_row *leg = s->lead;

	TC_FOR_EACH (phase, s->phases)
		append(&s->parts, phase->members);
	if (!s->phases.count)
		s->parts = tc_parts_of(s->lead);
	add_aggregates(job, s->lead, &s->parts);
	for (int i = 0; i < MOST_LEGS && tc_sum(s->parts).time < (1 - TOGETHER) * length; i++) {
		leg = find_lead(job, parents, lifetimes, tc_number(leg, "start"),
				TOGETHER * tc_number(leg, "wall"));
		if (!leg)
			break;
		append(&s->parts, tc_parts_of(leg));
	}
	fit(&s->parts, length, s->lead->process);
}

const struct tc_phases *tc_phases(struct tc_job *job)
{
	if (job->phases)
		return job->phases;
	struct tc_phases *const s = tc_lasting(1, sizeof(*s));
	const struct tc_rows threads = tc_evidence(job, "thread-parts");

	job->phases = s;
	/* Merged with evidence of an earlier release, the rows are those of only some threads. */
	if (!threads.count || threads.count != tc_evidence(job, "thread").count ||
	    tc_group_processes(threads).count != job->processes.count)
		return s;
	const struct tc_index parents = find_parents(job);
	const struct lifetime *const lifetimes = lifetimes_of(threads);
	const double length = fmax(tc_trace_length(job), tc_longest(job->threads)->time);

	s->lead = find_lead(job, &parents, lifetimes, INFINITY, TOGETHER * length);
	if (!s->lead)
		return s;
	find_team(job, s);
	find_parts(job, &parents, lifetimes, s, length);
	follow_batches(job, &parents, s);
	return s;
}

/* The order within a phase is not kept, so each state is spread over all of it. */
struct tc_rows tc_phase_strip(struct tc_job *job, size_t steps)
{
	const struct tc_phases *const s = tc_phases(job);
	const double step = tc_sum(s->parts).time / (double)steps;
	struct tc_rows cells = { 0 };
	double start = 0;

	if (s->phases.count < FEWEST_IN_STRIP || step <= 0)
		return cells;
	TC_FOR_EACH (phase, s->phases) {
		const struct tc_rows states = tc_group(phase->members, "state");
		const double length = tc_sum(states).time, end = start + length;

		for (size_t i = (size_t)fmax(start / step, 0);
		     length > 0 && i < steps && (double)i * step < end; i++) {
			const double overlap =
				fmin(end, (double)(i + 1) * step) - fmax(start, (double)i * step);
			const struct tc_row cell =
				tc_with_json((struct tc_row){ 0 }, "index", tc_phrase("%zu", i));

			TC_FOR_EACH (state, states)
				tc_add_copy(&cells, tc_with_text(cell, "state", state->name))
					->time = state->time * overlap / length;
		}
		start = end;
	}
	return cells;
}

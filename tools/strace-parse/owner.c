#include "ahead.h"
#include "run.h"

void keep_line(struct run *run, struct line *line)
{
	struct tc_str *const texts[] = { &line->comm, &line->name, &line->args, &line->error,
					 &line->remark };
	size_t offset = 0;

	if (line->comm.at == run->kept_line.at)
		return;
	run->kept_line.size = 0;
	for (size_t i = 0; i < TC_COUNT(texts); i++)
		tc_put(&run->kept_line, *texts[i]);
	for (size_t i = 0; i < TC_COUNT(texts); offset += texts[i++]->size)
		texts[i]->at = run->kept_line.at + offset;
}

/*
 * A log that does not start with an exec is of a process that was running already. If its first
 * call is interrupted at once, that has more threads, and any of them may be the leader.
 */
static struct thread *add_first(struct run *run, struct reader *reader, struct line *line)
{
	const bool is_exec = signature_of(run->signatures, line->name)->effect == EXECUTES;
	int64_t tid = line->tid;

	if (tid == UNKNOWN && reader->attached_first) {
		tid = reader->attached_first;
	} else if (tid == UNKNOWN) {
		reader->lists_attached = true;
		tid = find_first_tid(reader, line);
		reader->lists_attached = tid == UNKNOWN;
	}
	struct thread *const thread = add_thread(&run->threads, tid, new_descriptors());

	if (!is_exec)
		run->common = share_descriptors(thread->descriptors);
	if (is_exec || line->ending != SUSPENDED || line->tid == UNKNOWN ||
	    tid == reader->attached_first)
		set_pid(thread, tid);
	return thread;
}

static struct thread *add_stranger(struct run *run, int64_t tid)
{
	return add_thread(&run->threads, tid,
			  run->common ? share_descriptors(run->common) : new_descriptors());
}

/* A dying thread has only its exit to come, and a silent one has yet to begin. */
static int32_t likelihood(const struct thread *thread, const struct line *line)
{
	if (thread->life == DYING)
		return line->body == EXIT ? 2 : 0;
	return thread->life == ACTIVE ? 3 : 1;
}

/* On stderr, a line names no thread while only one is traced. */
static struct thread *find_lone(const struct run *run, const struct line *line)
{
	struct thread *best = NULL;

	for (size_t i = 0; i < run->threads.count; i++) {
		struct thread *const thread = run->threads.all[i];

		if (!best || likelihood(thread, line) > likelihood(best, line) ||
		    (likelihood(thread, line) == likelihood(best, line) &&
		     thread->since > best->since))
			best = thread;
	}
	if (best && TC_IS(line->name, "superseded") && find_thread(&run->threads, best->pid))
		return find_thread(&run->threads, best->pid);
	return best;
}

/* A child whose first line comes before its parent's clone has returned. */
static struct thread *add_early_child(struct run *run, struct reader *reader, int64_t tid)
{
	struct line birth;

	if (reader->is_of_set || !find_birth(reader, tid, run->cloning_count > 0, &birth))
		return NULL;
	const struct thread *parent = find_thread(&run->threads, birth.tid);

	/* By then the parent is alone again, or it has yet to be named. */
	for (size_t i = 0; !parent && i < run->cloning_count; i++)
		if (birth.tid == UNKNOWN || run->cloning[i]->tid == UNKNOWN)
			parent = run->cloning[i];
	if (!parent)
		return NULL;
	return add_child(&run->threads, tid, parent,
			 birth.body == RESUMED ? tc_content(&parent->pending.args) : birth.args);
}

/* No line tells which clone in a PID namespace made a thread, so they are matched in order. */
static struct thread *claim_in_namespace(struct run *run, int64_t tid)
{
	while (run->stand_ins_claimed < run->stand_ins) {
		struct thread *const child = find_thread(&run->threads, -++run->stand_ins_claimed);

		if (child) {
			set_tid(&run->threads, child, tid);
			return child;
		}
	}
	for (size_t i = 0; i < run->cloning_count; i++) {
		struct thread *const parent = run->cloning[i];

		if (parent->is_in_namespace && !parent->pending.has_child) {
			parent->pending.has_child = true;
			return add_child(&run->threads, tid, parent,
					 tc_content(&parent->pending.args));
		}
	}
	return NULL;
}

static struct thread *add_newcomer(struct run *run, struct reader *reader, struct line *line)
{
	keep_line(run, line);
	if (!run->has_begun) {
		run->has_begun = true;
		return add_first(run, reader, line);
	}
	if (line->tid == UNKNOWN)
		return add_stranger(run, UNKNOWN);
	struct thread *const early = add_early_child(run, reader, line->tid);
	struct thread *const child = early ? early : claim_in_namespace(run, line->tid);
	struct thread *const nameless = find_thread(&run->threads, UNKNOWN);

	if (child)
		return child;
	if (!nameless || (nameless->pending.is_open && line->body == CALL) ||
	    is_child(reader, line->tid))
		return add_stranger(run, line->tid);
	reader->lists_attached = false;
	set_tid(&run->threads, nameless, line->tid);
	return nameless;
}

struct thread *owner_of(struct run *run, struct reader *reader, struct line *line)
{
	struct thread *thread = run->latest;

	if (line->tid != UNKNOWN && (!thread || thread->tid != line->tid))
		thread = find_thread(&run->threads, line->tid);
	else if (line->tid == UNKNOWN && (!thread || run->latest_was_named))
		thread = find_lone(run, line);
	/* Its id has been given to another. */
	if (thread && thread->life == DYING && line->body == CALL && line->tid != UNKNOWN) {
		end_thread(run, thread, UNKNOWN);
		thread = NULL;
	}
	if (TC_UNLIKELY(!thread))
		thread = add_newcomer(run, reader, line);
	if (TC_UNLIKELY(thread->life == SILENT || (thread->life == DYING && line->body == CALL)))
		set_life(&run->threads, thread, ACTIVE);
	run->latest = thread;
	run->latest_was_named = line->tid != UNKNOWN;
	return thread;
}

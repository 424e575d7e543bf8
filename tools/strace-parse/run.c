#include "run.h"

#include "ahead.h"
#include "batches.h"
#include "effects.h"

#include <sched.h>
#include <sys/prctl.h>

#define COMM_SIZE 15
#define RANGE_UNSHARE_BIT 2
/* An open that takes this long may have waited for the other end of a FIFO. */
#define SLOW_OPEN (SECOND / 1000)
/* Threads that are silent or dying for this many changes of others will not be heard of again. */
#define MAX_DORMANCY 1024

static void close_pending(struct run *run, struct thread *thread)
{
	thread->pending.is_open = false;
	if (!thread->pending.is_clone)
		return;
	size_t place = --run->cloning_count;

	while (run->cloning[place] != thread)
		place--;
	memmove((void *)(run->cloning + place), (void *)(run->cloning + place + 1),
		(run->cloning_count - place) * sizeof(struct thread *));
}

static struct access access_of(const struct pending *pending)
{
	return (struct access){ pending->fd, UNKNOWN, tc_content(&pending->file) };
}

/* Times are cut off, by as much as a second, so a call can seem to start within the one before. */
static void write_call(struct run *run, struct thread *thread, struct span *span)
{
	static const int64_t resolutions[] = { SECOND, 1000000, 1000, 1 };

	if (span->ts != UNKNOWN && span->dur != UNKNOWN) {
		if (span->ts < thread->busy_until &&
		    thread->busy_until <= span->ts + resolutions[TC_MIN(run->decimals / 3, 3)])
			span->ts = thread->busy_until;
		thread->busy_until = span->ts + span->dur;
	}
	run->has_calls = true;
	write_span(run->writer, thread, span);
}

/* A mapping of memory is no I/O, though that of a file is. */
static enum tc_op op_of(const struct signature *signature, const struct access *access,
			struct tc_str args)
{
	if (TC_UNLIKELY(signature->call.locking))
		return tc_op_with_command(&signature->call, lock_command(args));
	return signature->effect == MAPS && access->fd == UNKNOWN ? TC_OP_NONE : signature->call.op;
}

/* restart_syscall(<... resuming interrupted poll ...>). After -p, strace may name a wrong call. */
static struct tc_str restarted_name(struct tc_str name, struct tc_str args)
{
	if (!TAKE(&args, "<... resuming interrupted "))
		return name;
	const struct tc_str named = take_symbol(&args);
	const struct tc_call *const call = tc_call_named(named);

	return call && call->is_wait ? named : name;
}

/* The thread was in the call at least until `end`, which may be UNKNOWN. */
static void write_unfinished(struct run *run, struct thread *thread, int64_t end)
{
	struct pending *const pending = &thread->pending;

	if (!pending->is_open)
		return;
	const struct signature *const signature =
		signature_of(run->signatures, tc_content(&pending->name));
	struct span span = { .name = tc_content(&pending->name),
			     .ts = pending->ts,
			     .dur = UNKNOWN,
			     .size = UNKNOWN,
			     .result = UNKNOWN,
			     .access = access_of(pending),
			     .is_unfinished = true };

	span.op = op_of(signature, &span.access, tc_content(&pending->args));
	follow_ties(&span.ties, &run->peers, thread->descriptors, signature->tie,
		    &(struct line){ .name = span.name,
				    .args = tc_content(&pending->args),
				    .ending = DIED,
				    .result = UNKNOWN },
		    &span.access);
	if (signature->effect == RESTARTS)
		span.name = restarted_name(span.name, tc_content(&pending->args));
	if (run->has_durations && span.ts != UNKNOWN)
		span.dur = TC_MAX(end, span.ts) - span.ts;
	close_pending(run, thread);
	write_call(run, thread, &span);
}

void end_thread(struct run *run, struct thread *thread, int64_t end)
{
	write_unfinished(run, thread, end);
	if (run->latest == thread)
		run->latest = NULL;
	remove_thread(&run->threads, thread);
}

static void drop_dormant(struct run *run)
{
	struct threads *const threads = &run->threads;

	sort_threads(threads);
	for (size_t i = threads->count; i--;) {
		struct thread *const thread = threads->all[i];

		if (thread->life != ACTIVE && thread->since + MAX_DORMANCY < threads->changes)
			end_thread(run, thread, UNKNOWN);
	}
	run->next_sweep = threads->changes + TC_MAX(threads->count, MAX_DORMANCY);
}

static int64_t follow_clone(struct run *run, const struct thread *parent, const struct line *line)
{
	const int64_t tid = child_of(line);
	struct thread *const known = tid == UNKNOWN ? NULL : find_thread(&run->threads, tid);

	if (tid != UNKNOWN && parent->is_in_namespace && !is_translated(line)) {
		if (!parent->pending.has_child)
			add_child(&run->threads, -++run->stand_ins, parent, line->args);
		return UNKNOWN;
	}
	if (tid == UNKNOWN || known == parent)
		return UNKNOWN;
	if (known && known->life == ACTIVE) {
		if (known->pid == UNKNOWN || known->ppid == UNKNOWN)
			set_parent(known, parent, line->args);
		return tid;
	}
	if (known)
		end_thread(run, known, UNKNOWN);
	add_child(&run->threads, tid, parent, line->args);
	return tid;
}

static void follow_exec(struct thread *thread, struct tc_str path)
{
	const char *const slash = path.size ? memrchr(path.at, '/', path.size) : NULL;
	const struct tc_str program = slash ? tc_between(slash + 1, end_of(path)) : path;

	set_name(thread, &thread->process, program);
	set_name(thread, &thread->comm, first(program, COMM_SIZE));
	if (thread->pid == UNKNOWN)
		set_pid(thread, thread->tid);
}

static void follow_rename(struct run *run, struct thread *thread, struct tc_str args)
{
	static const struct constant options[] = { { "PR_SET_NAME", PR_SET_NAME }, { 0 } };
	const int64_t option = constant_in(args, options);

	skip_arguments(&args, 1);
	if (option == PR_SET_NAME)
		set_name(thread, &thread->comm,
			 first(unescaped(take_string(&args), &run->scratch), COMM_SIZE));
}

/* These end in their flags. Those of setns may be 0, and then -y names the kind of namespace. */
static void follow_unshare(struct thread *thread, enum effect effect, struct tc_str args)
{
	const struct tc_str flags = cut_last_argument(&args);

	if (effect == CLOSES_RANGE ? has_flag(flags, TC_STR("_UNSHARE"), RANGE_UNSHARE_BIT) :
				     has_flag(flags, TC_STR("CLONE_FILES"), CLONE_FILES))
		thread->descriptors = unshare_descriptors(thread->descriptors);
	thread->starts_namespace |=
		has_flag(flags, TC_STR("CLONE_NEWPID"), CLONE_NEWPID) || FIND(args, "<pid:[");
}

static void follow_requests(struct run *run, const struct thread *thread, const struct line *line,
			    struct span *span)
{
	const struct requests requests = sum_requests(line->args, line->result);

	span->op = requests.op;
	span->size = requests.size ? requests.size : UNKNOWN;
	span->access = access_by_descriptor(&run->files, thread->descriptors, requests.descriptor);
	span->access.offset = requests.offset;
}

/* What a successful call tells beyond its result, and what it does to its thread. */
static void follow_effect(struct run *run, struct thread *thread, enum effect effect,
			  const struct line *line, struct span *span)
{
	switch (effect) {
	case EXECUTES:
		follow_exec(thread, span->access.file);
		start_command(&thread->command, line->args, &run->scratch);
		span->command = tc_content(&thread->process);
		break;
	case RENAMES_THREAD:
		follow_rename(run, thread, line->args);
		break;
	case TELLS_TID:
		thread->is_in_namespace |= line->tid != UNKNOWN && line->result != thread->tid;
		break;
	case UNSHARES:
	case CLOSES_RANGE:
		follow_unshare(thread, effect, line->args);
		break;
	case LISTS_MESSAGES:
		span->size = line->result ? bytes_of_messages(line->args, line->result) : UNKNOWN;
		break;
	case LISTS_REQUESTS:
		follow_requests(run, thread, line, span);
		break;
	case SENDS_FILE:
	case SPLICES:
		span->other_file = other_end(&run->files, thread->descriptors, effect, line->args);
		break;
	default:
		break;
	}
}

/* The thread's command, if this open adds an argument to it; or else nothing. */
static struct tc_str command_after_open(struct run *run, struct thread *thread, struct tc_str file)
{
	const struct tc_str argument = argument_naming(&thread->command, file);

	if (!argument.size)
		return argument;
	run->scratch.size = 0;
	tc_put(&run->scratch, tc_content(&thread->process));
	tc_put_char(&run->scratch, ' ');
	tc_put(&run->scratch, argument);
	return tc_content(&run->scratch);
}

/* `line` is the whole call. Gives the thread that it has made, or UNKNOWN. */
static int64_t finish_call(struct run *run, struct thread *thread,
			   const struct signature *signature, const struct line *line,
			   struct access access)
{
	const enum effect effect = succeeded(line) ? signature->effect : NO_EFFECT;
	struct span span = { .name = line->name,
			     .error = signature->effect == RESTORES ? TC_STR("") : line->error,
			     .ts = line->ts,
			     .dur = line->dur,
			     .size = UNKNOWN,
			     .result = line->result,
			     .op = op_of(signature, &access, line->args),
			     .access = access,
			     .is_unfinished = false };

	if (effect)
		follow_effect(run, thread, effect, line, &span);
	end_access(&run->files, thread->descriptors, signature, line, &span.access);
	follow_ties(&span.ties, &run->peers, thread->descriptors, signature->tie, line,
		    &span.access);
	if (signature->call.position == TC_OPENS && succeeded(line))
		span.command = command_after_open(run, thread, span.access.file);
	if (signature->call.moves == TC_MOVES_RESULT && line->result > 0)
		span.size = line->result;
	if (signature->effect == RESTARTS)
		span.name = restarted_name(line->name, line->args);
	write_call(run, thread, &span);
	if (effect == EXECUTES)
		thread->descriptors = descriptors_after_exec(thread->descriptors);
	return effect == CLONES ? follow_clone(run, thread, line) : UNKNOWN;
}

static int64_t begin_call(struct run *run, struct thread *thread, const struct line *line)
{
	struct pending *const pending = &thread->pending;

	if (TC_UNLIKELY(pending->is_open))
		write_unfinished(run, thread, UNKNOWN);
	const struct signature *const signature = signature_of(run->signatures, line->name);
	const struct access access =
		begin_access(&run->files, thread->descriptors, signature, line->args);

	pending->has_child = false;
	if (line->ending == RETURNED)
		return finish_call(run, thread, signature, line, access);
	pending->is_open = true;
	pending->is_clone = signature->effect == CLONES;
	pending->is_exec = signature->effect == EXECUTES;
	pending->ts = line->ts;
	pending->fd = access.fd;
	hold(&pending->name, line->name);
	hold(&pending->args, line->args);
	hold(&pending->file, access.file);
	if (pending->is_clone) {
		/* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
		TC_GROW(run->cloning, run->cloning_capacity, run->cloning_count + 1);
		run->cloning[run->cloning_count++] = thread;
	}
	if (line->ending == DIED)
		set_life(&run->threads, thread, DYING);
	return UNKNOWN;
}

static bool is_in(const struct thread *thread, struct tc_str name)
{
	return thread->pending.is_open && tc_equal_padded(tc_content(&thread->pending.name), name);
}

/* An exec by any other thread resumes under the id of the leader. */
static struct thread *find_caller(const struct run *run, struct thread *thread, struct tc_str name)
{
	if (is_in(thread, name))
		return thread;
	if (signature_of(run->signatures, name)->effect != EXECUTES)
		return NULL;
	for (size_t i = 0; i < run->threads.count; i++) {
		struct thread *const other = run->threads.all[i];

		if (other->pending.is_exec && is_in(other, name) &&
		    (other->pid == thread->tid || other->tid == run->successor))
			return other;
	}
	return NULL;
}

static void succeed(struct run *run, struct thread *leader, struct thread *caller)
{
	struct descriptors *const old = leader->descriptors;

	write_unfinished(run, leader, caller->busy_until);
	leader->descriptors = caller->descriptors;
	caller->descriptors = old;
	set_pid(leader, leader->tid);
	set_name(leader, &leader->comm, tc_content(&caller->comm));
	set_name(leader, &leader->process, tc_content(&caller->process));
	set_life(&run->threads, leader, ACTIVE);
	end_thread(run, caller, UNKNOWN);
}

/* As at the start of a log's tail. The duration tells when the call began. */
static int64_t follow_second_half(struct run *run, struct reader *reader, struct thread *thread,
				  struct line *line)
{
	static const char message[] =
		"a call resumes that did not begin in this log, so its file is unknown";

	tc_input_mend(reader->in, message, message);
	if (line->ts != UNKNOWN && line->dur != UNKNOWN)
		line->ts -= line->dur;
	line->args.size = 0;
	return begin_call(run, thread, line);
}

static int64_t resume_call(struct run *run, struct reader *reader, struct thread *thread,
			   struct line *line)
{
	if (!line->name.size)
		line->name =
			thread->pending.is_open ? tc_content(&thread->pending.name) : PADDED("???");
	struct thread *const caller = find_caller(run, thread, line->name);

	if (!caller)
		return follow_second_half(run, reader, thread, line);
	struct pending *const pending = &caller->pending;

	tc_put(&pending->args, line->args);
	if (line->ending == SUSPENDED)
		return UNKNOWN;
	if (line->ending == DIED) {
		write_unfinished(run, caller, line->ts);
		set_life(&run->threads, caller, DYING);
		return UNKNOWN;
	}
	line->ts = pending->ts;
	line->args = tc_content(&pending->args);
	close_pending(run, caller);
	if (caller != thread)
		set_pid(caller, thread->tid);
	const int64_t child = finish_call(run, caller, signature_of(run->signatures, line->name),
					  line, access_of(pending));

	if (caller != thread)
		succeed(run, thread, caller);
	return child;
}

static void follow_event(struct run *run, struct thread *thread, const struct line *line)
{
	struct tc_str rest = line->args;

	if (line->body == EXIT)
		write_unfinished(run, thread, line->ts);
	write_event(run->writer, thread, line);
	if (TAKE(&rest, "superseded by execve in pid "))
		run->successor = number_in(rest);
	else if (line->body == EXIT)
		end_thread(run, thread, UNKNOWN);
}

static void follow_comm(struct run *run, struct thread *thread, struct tc_str escaped)
{
	const struct tc_str comm = unescaped(escaped, &run->scratch);

	if (tc_equal(comm, tc_content(&thread->comm)))
		return;
	set_name(thread, &thread->comm, comm);
	if (!thread->process.size && thread->tid == thread->pid)
		set_name(thread, &thread->process, comm);
}

/* A program that looks at what it has opened does so only after the wait. */
static void foresee_fifo(struct run *run, struct reader *reader, struct line *line)
{
	if (!succeeded(line) ||
	    signature_of(run->signatures, line->name)->call.position != TC_OPENS)
		return;
	keep_line(run, line);
	run->files.opens_fifo = opens_fifo(reader, line);
}

/* Lines are noted, and not calls, since they stay the same wherever a log is cut. */
static void note_line(const struct line *line)
{
	if (tc_ledger.is_open)
		tc_note_event(0, line->tid, line->name,
			      tc_mix_text(tc_mix((uint64_t)line->dur, (uint64_t)line->result << 32),
					  line->args),
			      line->ts == UNKNOWN || line->decimals < 6 ? TC_UNTIMED : line->ts);
}

int64_t follow_line(struct run *run, struct reader *reader, struct line *line)
{
	note_line(line);
	if (TC_UNLIKELY(run->threads.changes > run->next_sweep))
		drop_dormant(run);
	struct thread *const thread = owner_of(run, reader, line);

	run->has_durations |= line->dur != UNKNOWN;
	if (line->ts != UNKNOWN) {
		run->has_times = true;
		run->now = end_of_line(line);
		run->decimals = line->decimals;
	}
	if (TC_UNLIKELY(line->dur >= SLOW_OPEN))
		foresee_fifo(run, reader, line);
	if (line->comm.size)
		follow_comm(run, thread, line->comm);
	if (line->body == CALL)
		return begin_call(run, thread, line);
	if (line->body == RESUMED)
		return resume_call(run, reader, thread, line);
	follow_event(run, thread, line);
	return UNKNOWN;
}

void end_run(struct run *run)
{
	struct tc_tool *const t = run->writer->tool;

	sort_threads(&run->threads);
	while (run->threads.count) {
		struct thread *const thread = run->threads.all[run->threads.count - 1];

		end_thread(run, thread, thread->life == DYING ? UNKNOWN : run->now);
	}
	if (run->has_calls && !(run->has_times && run->has_durations))
		tc_warn_of_file(
			t,
			"its calls have no %s, so they can only be counted; record with strace -f -ttt -T -y",
			run->has_durations ? "start times" :
			run->has_times	   ? "durations" :
					     "times");
	if (run->common)
		release_descriptors(run->common);
	free_threads(&run->threads);
	tc_free((void *)run->cloning);
	free_files(&run->files);
	free_peers(&run->peers);
	tc_buf_free(&run->kept_line);
	tc_buf_free(&run->scratch);
}

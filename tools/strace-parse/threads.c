#include "threads.h"

#include "arguments.h"

#include <sched.h>
#include <stdlib.h>

#define HAS_FLAG(flags, name) has_flag(flags, TC_STR(#name), name)

static struct thread **bucket_of(const struct threads *threads, int64_t tid)
{
	return &threads->buckets[((uint64_t)tid * SCRAMBLE >> 32) & (threads->bucket_count - 1)];
}

struct thread *find_thread(const struct threads *threads, int64_t tid)
{
	struct thread *thread = threads->count ? *bucket_of(threads, tid) : NULL;

	while (thread && thread->tid != tid)
		thread = thread->next;
	return thread;
}

static void put_in_bucket(struct threads *threads, struct thread *thread)
{
	struct thread **const bucket = bucket_of(threads, thread->tid);

	thread->next = *bucket;
	*bucket = thread;
}

static void list(struct threads *threads, struct thread *thread)
{
	if (threads->count == threads->bucket_count) {
		tc_free((void *)threads->buckets);
		threads->bucket_count = TC_MAX(2 * threads->count, 16);
		threads->buckets = tc_zeroed(threads->bucket_count, sizeof(struct thread *));
		threads->all = tc_resize((void *)threads->all, threads->bucket_count,
					 sizeof(struct thread *));
		for (size_t i = 0; i < threads->count; i++)
			put_in_bucket(threads, threads->all[i]);
	}
	thread->place = threads->count++;
	threads->all[thread->place] = thread;
	put_in_bucket(threads, thread);
}

static void unlist(struct threads *threads, const struct thread *thread)
{
	struct thread **link = bucket_of(threads, thread->tid);

	while (*link != thread)
		link = &(*link)->next;
	*link = thread->next;
	threads->all[thread->place] = threads->all[--threads->count];
	threads->all[thread->place]->place = thread->place;
}

static int by_tid(const void *a, const void *b)
{
	return TC_ORDER((*(struct thread *const *)a)->tid, (*(struct thread *const *)b)->tid);
}

void sort_threads(struct threads *threads)
{
	if (threads->count)
		qsort((void *)threads->all, threads->count, sizeof(struct thread *), by_tid);
	for (size_t i = 0; i < threads->count; i++)
		threads->all[i]->place = i;
}

void free_threads(struct threads *threads)
{
	tc_free((void *)threads->all);
	tc_free((void *)threads->buckets);
}

struct thread *add_thread(struct threads *threads, int64_t tid, struct descriptors *descriptors)
{
	struct thread *const thread = tc_resize(NULL, 1, sizeof(*thread));

	*thread = (struct thread){ .tid = tid,
				   .pid = UNKNOWN,
				   .ppid = UNKNOWN,
				   .rank = threads->rank,
				   .descriptors = descriptors,
				   .busy_until = UNKNOWN,
				   .since = threads->changes++ };
	list(threads, thread);
	return thread;
}

/* fork and vfork have none. */
static struct tc_str flags_in(struct tc_str args)
{
	const char *const key = FIND(args, "flags=");

	return key ? tc_between(key + strlen("flags="), end_of(args)) : PADDED("");
}

void set_parent(struct thread *child, const struct thread *parent, struct tc_str args)
{
	const struct tc_str flags = flags_in(args);
	const bool is_thread = HAS_FLAG(flags, CLONE_THREAD);

	set_pid(child, is_thread ? parent->pid : child->tid);
	child->ppid = is_thread || HAS_FLAG(flags, CLONE_PARENT) ? parent->ppid : parent->pid;
}

struct thread *add_child(struct threads *threads, int64_t tid, const struct thread *parent,
			 struct tc_str args)
{
	struct thread *const child = add_thread(threads, tid,
						HAS_FLAG(flags_in(args), CLONE_FILES) ?
							share_descriptors(parent->descriptors) :
							copy_descriptors(parent->descriptors));

	child->life = SILENT;
	child->is_in_namespace = parent->is_in_namespace || parent->starts_namespace ||
				 HAS_FLAG(flags_in(args), CLONE_NEWPID);
	set_parent(child, parent, args);
	set_name(child, &child->comm, tc_content(&parent->comm));
	set_name(child, &child->process, tc_content(&parent->process));
	if (child->pid == parent->pid)
		tc_put(&child->command.arguments, tc_content(&parent->command.arguments));
	return child;
}

void remove_thread(struct threads *threads, struct thread *thread)
{
	unlist(threads, thread);
	release_descriptors(thread->descriptors);
	tc_buf_free(&thread->comm);
	tc_buf_free(&thread->process);
	tc_buf_free(&thread->members);
	tc_buf_free(&thread->command.arguments);
	tc_buf_free(&thread->pending.name);
	tc_buf_free(&thread->pending.args);
	tc_buf_free(&thread->pending.file);
	tc_free(thread);
}

void set_life(struct threads *threads, struct thread *thread, enum life life)
{
	thread->life = life;
	thread->since = threads->changes++;
}

void set_tid(struct threads *threads, struct thread *thread, int64_t tid)
{
	unlist(threads, thread);
	set_pid(thread, thread->pid == thread->tid ? tid : thread->pid);
	thread->tid = tid;
	list(threads, thread);
}

void set_pid(struct thread *thread, int64_t pid)
{
	thread->pid = pid;
	thread->members.size = 0;
}

void set_name(struct thread *thread, struct tc_buf *name, struct tc_str text)
{
	name->size = thread->members.size = 0;
	tc_put(name, text);
}

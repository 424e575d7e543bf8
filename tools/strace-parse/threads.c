#include "threads.h"

#include "arguments.h"

#include <sched.h>
#include <stdlib.h>

#define HAS_FLAG(flags, name) has_flag(flags, TC_STR(#name), name)

/* Where `tid` is, or belongs. */
static size_t place_of(const struct threads *threads, int64_t tid)
{
	size_t low = 0, high = threads->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (threads->all[middle].tid < tid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct thread *find_thread(const struct threads *threads, int64_t tid)
{
	const size_t place = place_of(threads, tid);

	return place < threads->count && threads->all[place].tid == tid ?
		       threads->all[place].thread :
		       NULL;
}

static void list(struct threads *threads, struct thread *thread)
{
	const size_t place = place_of(threads, thread->tid);

	TC_GROW(threads->all, threads->capacity, threads->count + 1);
	memmove(threads->all + place + 1, threads->all + place,
		(threads->count++ - place) * sizeof(*threads->all));
	threads->all[place] = (struct listed_thread){ thread->tid, thread };
}

static void unlist(struct threads *threads, const struct thread *thread)
{
	const size_t place = place_of(threads, thread->tid);

	memmove(threads->all + place, threads->all + place + 1,
		(--threads->count - place) * sizeof(*threads->all));
}

struct thread *add_thread(struct threads *threads, int64_t tid, struct descriptors *descriptors)
{
	struct thread *const thread = tc_resize(NULL, 1, sizeof(*thread));

	*thread = (struct thread){ .tid = tid,
				   .pid = UNKNOWN,
				   .ppid = UNKNOWN,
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
	set_parent(child, parent, args);
	set_name(child, &child->comm, tc_content(&parent->comm));
	set_name(child, &child->process, tc_content(&parent->process));
	return child;
}

void remove_thread(struct threads *threads, struct thread *thread)
{
	unlist(threads, thread);
	release_descriptors(thread->descriptors);
	tc_buf_free(&thread->comm);
	tc_buf_free(&thread->process);
	tc_buf_free(&thread->members);
	tc_buf_free(&thread->pending.name);
	tc_buf_free(&thread->pending.args);
	tc_buf_free(&thread->pending.file);
	free(thread);
}

void set_life(struct threads *threads, struct thread *thread, enum life life)
{
	thread->life = life;
	thread->since = threads->changes++;
}

void set_tid(struct threads *threads, struct thread *thread, int64_t tid)
{
	unlist(threads, thread);
	thread->tid = tid;
	set_pid(thread, tid);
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

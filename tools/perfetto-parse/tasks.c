#include "tasks.h"

#include <stdlib.h>

static uint32_t name_number(struct tasks *tasks, struct tc_str name)
{
	return name.size ? tc_intern(&tasks->names, name) : TC_NONE;
}

static void add(struct tasks *tasks, struct description description)
{
	description.order = (uint32_t)tasks->description_count;
	TC_GROW(tasks->descriptions, tasks->description_capacity, tasks->description_count + 1);
	tasks->descriptions[tasks->description_count++] = description;
}

void describe_thread(struct tasks *tasks, int64_t ts, struct ids ids, struct tc_str comm)
{
	add(tasks, (struct description){ ids, ts, name_number(tasks, comm), .process = TC_NONE });
}

void describe_process(struct tasks *tasks, int64_t ts, struct ids ids, struct tc_str name,
		      enum namer namer)
{
	ids.tid = ids.pid;
	add(tasks,
	    (struct description){ ids, ts, TC_NONE, name_number(tasks, name), .namer = namer });
}

void note_birth(struct tasks *tasks, int64_t ts, int64_t tid)
{
	add(tasks,
	    (struct description){ { UNKNOWN, tid, 0 }, ts, TC_NONE, TC_NONE, .is_birth = true });
}

void note_inner_id(struct tasks *tasks, int64_t pid, int64_t tid, int64_t inner)
{
	const int64_t key[] = { pid, inner };

	*TC_MAP_AT(&tasks->outer_ids, TC_BYTES(key)) = tid;
}

static int64_t outer_id(const struct tasks *tasks, int64_t writer, int64_t inner)
{
	const int64_t key[] = { writer, inner };
	const int64_t *const outer = TC_MAP_FIND(&tasks->outer_ids, TC_BYTES(key));

	return outer ? *outer : inner;
}

struct ids kernel_ids(const struct tasks *tasks, struct ids ids)
{
	if (!ids.writer)
		return ids;
	return (struct ids){ outer_id(tasks, ids.writer, ids.pid),
			     outer_id(tasks, ids.writer, ids.tid), 0 };
}

static int by_id_and_time(const void *left, const void *right)
{
	const struct description *const a = left, *const b = right;

	return a->ids.tid != b->ids.tid ? TC_ORDER(a->ids.tid, b->ids.tid) :
	       a->ts != b->ts		? TC_ORDER(a->ts, b->ts) :
					  TC_ORDER(a->order, b->order);
}

/* A process's last name is its real one: an app starts as a copy of the zygote. */
static void merge(struct description *life, const struct description *later)
{
	if (later->ids.pid != UNKNOWN)
		life->ids.pid = later->ids.pid;
	if (later->comm != TC_NONE)
		life->comm = later->comm;
	if (later->process != TC_NONE &&
	    (life->process == TC_NONE || later->namer >= life->namer)) {
		life->process = later->process;
		life->namer = later->namer;
	}
}

static struct task *task_by_key(struct tasks *tasks, int64_t key, int64_t tid)
{
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the values are pointers */
	struct task **const task = TC_MAP_AT(&tasks->all, TC_BYTES(key));

	if (!*task) {
		*task = tc_zeroed(1, sizeof(struct task));
		**task = (struct task){ tid, UNKNOWN, .process = TC_NONE, .next_life = TC_NONE };
	}
	return *task;
}

void settle_tasks(struct tasks *tasks)
{
	struct description *const all = tasks->descriptions;
	size_t lives = 0;

	if (!all)
		return;
	for (size_t i = 0; i < tasks->description_count; i++)
		all[i].ids = kernel_ids(tasks, all[i].ids);
	qsort(all, tasks->description_count, sizeof(*all), by_id_and_time);
	for (size_t i = 0; i < tasks->description_count; i++) {
		const int64_t tid = all[i].ids.tid;
		const bool is_first = !lives || all[lives - 1].ids.tid != tid;

		if (is_first)
			task_by_key(tasks, tid, tid)->next_life = (uint32_t)lives;
		if (is_first || all[i].is_birth)
			all[lives++] = all[i];
		else
			merge(&all[lives - 1], &all[i]);
	}
	tasks->description_count = lives;
}

static void start_life(struct tasks *tasks, struct task *task)
{
	const struct description *const life = &tasks->descriptions[task->next_life++];
	const uint32_t comm = life->comm != TC_NONE ? life->comm : life->process;

	if (task->next_life == tasks->description_count || life[1].ids.tid != life->ids.tid)
		task->next_life = TC_NONE;
	set_pid(task, life->ids.pid);
	task->process = life->process;
	if (comm != TC_NONE)
		set_comm(task, tc_interned(&tasks->names, comm));
}

struct task *task_at(struct tasks *tasks, int64_t tid, int64_t ts)
{
	struct task *const task = task_by_key(tasks, tid, tid);

	while (TC_UNLIKELY(task->next_life != TC_NONE) &&
	       (!tasks->descriptions[task->next_life].is_birth ||
		tasks->descriptions[task->next_life].ts <= ts))
		start_life(tasks, task);
	return task;
}

struct task *idle_task(struct tasks *tasks, uint32_t cpu)
{
	struct task *const task = task_by_key(tasks, INT64_MIN + 1 + cpu, 0);

	task->is_idle = true;
	return task;
}

void set_comm(struct task *task, struct tc_str comm)
{
	if (task->comm.at && tc_equal(tc_content(&task->comm), comm))
		return;
	task->comm.size = task->members.size = 0;
	tc_put(&task->comm, comm);
}

void set_pid(struct task *task, int64_t pid)
{
	task->pid = pid;
	task->members.size = 0;
}

struct tc_str process_name(struct tasks *tasks, int64_t pid, int64_t ts)
{
	const uint32_t name = pid == UNKNOWN ? TC_NONE : task_at(tasks, pid, ts)->process;

	return name == TC_NONE ? (struct tc_str){ 0 } : tc_interned(&tasks->names, name);
}

void free_tasks(struct tasks *tasks)
{
	TC_MAP_FOR (task, &tasks->all) {
		tc_buf_free(&(*task)->comm);
		tc_buf_free(&(*task)->members);
		tc_slices_free(&(*task)->slices);
		tc_slices_free(&(*task)->kernel_calls);
		tc_free(*task);
	}
	TC_MAP_FREE(&tasks->all);
	tc_free((void *)tasks->pairing);
	tc_free(tasks->descriptions);
	TC_MAP_FREE(&tasks->outer_ids);
	tc_intern_free(&tasks->names);
}

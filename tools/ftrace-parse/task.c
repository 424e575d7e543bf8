#include "parser.h"

static void abandon(struct parser *p, struct task *task)
{
	abandon_calls(p, task);
	p->trace.unpaired += task->slices.count;
	tc_slices_free(&task->slices);
	task->syscall.is_open = false;
	task->epoch = p->trace.epoch;
}

struct task *task_of(struct parser *p, const struct header *header)
{
	/* Each CPU has an idle task of its own, and all are numbered 0. */
	const int64_t key[] = { header->tid, header->tid ? 0 : header->cpu };
	struct task *const task = TC_MAP_AT(&p->trace.tasks, TC_BYTES(key));

	if (p->trace.tasks.is_new) {
		task->pid = UNKNOWN;
		task->tid = header->tid;
	}
	if (task->epoch != p->trace.epoch)
		abandon(p, task);
	/* Spans nest only if their pid is the same. */
	if (header->pid != UNKNOWN && !task->slices.count)
		task->pid = header->pid;
	if (header->comm.at)
		set_name(&task->comm, header->comm);
	return task;
}

void close_tasks(struct parser *p)
{
	TC_MAP_FOR (task, &p->trace.tasks) {
		abandon(p, task);
		tc_buf_free(&task->syscall.text);
		tc_free(task->calls.open);
		tc_free(task->calls.ended);
		tc_buf_free(&task->calls.open_text);
		tc_buf_free(&task->calls.ended_text);
	}
	TC_MAP_FREE(&p->trace.tasks);
}

/* The output of ps in systrace's HTML: each thread's process, and each process's name. */
#include "parser.h"

struct listed_task {
	int64_t pid;
	uint32_t name; /* of a process: its number in dump.names, plus 1 */
};

static struct listed_task *list_task(struct dump *dump, int64_t tid, int64_t pid)
{
	struct listed_task *const task = TC_MAP_AT(&dump->tasks, TC_BYTES(tid));

	task->pid = pid;
	return task;
}

static struct tc_str take_column(struct tc_str *rest)
{
	take_blanks(rest);
	return take_until(rest, ' ');
}

/* The columns vary, but the name always follows the letter of the state. */
static void read_process(struct dump *dump, int64_t pid, struct tc_str rest)
{
	struct tc_str column;

	while ((column = take_column(&rest)).size)
		if (column.size == 1 && is_letter(column.at[0]))
			break;
	column = take_column(&rest);
	if (column.size)
		list_task(dump, pid, pid)->name = tc_intern(&dump->names, column) + 1;
}

void read_dump_row(struct parser *p, struct tc_str rest)
{
	struct trace *const trace = &p->trace;
	int64_t pid, tid;

	if (TC_IS(take_column(&rest), "USER")) {
		take_column(&rest);
		trace->place = TC_IS(take_column(&rest), "TID") ? IN_THREAD_TABLE : IN_PROCESS_DUMP;
		forget_origins(&p->origins);
	} else if (!take_blanks(&rest) || !take_id(&rest, MAX_TID, &pid)) {
		return;
	} else if (trace->place == IN_PROCESS_DUMP) {
		read_process(&trace->dump, pid, rest);
	} else if (take_blanks(&rest) && take_id(&rest, MAX_TID, &tid)) {
		list_task(&trace->dump, tid, pid);
	}
}

int64_t listed_pid(const struct dump *dump, int64_t tid)
{
	const struct listed_task *const task = TC_MAP_FIND(&dump->tasks, TC_BYTES(tid));

	return task ? task->pid : UNKNOWN;
}

struct tc_str listed_name(const struct dump *dump, int64_t pid)
{
	const struct listed_task *const task = TC_MAP_FIND(&dump->tasks, TC_BYTES(pid));

	return task && task->name ? tc_interned(&dump->names, task->name - 1) :
				    (struct tc_str){ 0 };
}

void free_dump(struct dump *dump)
{
	tc_intern_free(&dump->names);
	TC_MAP_FREE(&dump->tasks);
}

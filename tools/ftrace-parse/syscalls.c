/* Pairs system calls. One may be logged by number, by name, or both ways in either order. */
#include "parser.h"

/* What sys_exit gives as the number of a call that replaced the registers, as rt_sigreturn does. */
#define NO_NUMBER (-1)

static struct tc_str name_of(const struct syscall *call)
{
	return first(tc_content(&call->text), call->name_size);
}

/* The numbers are those of write and writev on x86-64, on arm64 and RISC-V, and on 32-bit CPUs. */
static bool is_write(const struct syscall *call)
{
	static const int64_t numbers[] = { 1, 20, 64, 66, 4, 146 };

	if (call->has_name)
		return TC_IS(name_of(call), "write") || TC_IS(name_of(call), "writev");
	for (size_t i = 0; i < TC_COUNT(numbers); i++)
		if (call->number == numbers[i])
			return true;
	return false;
}

/* The write that carries a marker would cross the slice's edge, and is only the tracer's cost. */
void note_marker_in_syscall(struct task *task)
{
	if (task->syscall.is_open && is_write(&task->syscall))
		task->syscall.wrote_marker = true;
}

static int64_t number_of(const struct event *event)
{
	return arg_number(&event->args, PADDED("id"), NO_NUMBER);
}

static void set_syscall_name(struct syscall *call, struct tc_str name)
{
	call->text.size = 0;
	tc_put(&call->text, name);
	call->name_size = name.size;
	call->has_name = true;
}

/* Linux 6.19 and later show the path that a call was given. */
static void set_file(struct syscall *call, const struct args *args)
{
	for (const struct arg *arg = args->items; arg < args->items + args->count; arg++) {
		if (arg->type == ARG_TEXT && !tc_starts(arg->text, TC_STR("0x")) &&
		    (TC_IS(arg->key, "filename") || TC_IS(arg->key, "pathname") ||
		     TC_IS(arg->key, "path"))) {
			tc_put(&call->text, arg->text);
			call->file_size = arg->text.size;
			return;
		}
	}
}

static void enter(struct task *task, const struct event *event)
{
	struct syscall *const call = &task->syscall;
	const bool is_named = event->syscall.size;

	if (!call->is_open || (is_named ? call->has_name : call->has_number)) {
		call->text.size = 0;
		*call = (struct syscall){ .is_open = true,
					  .start = tc_start_moment(&task->slices.latest,
								   event->header.ts),
					  .cpu = event->header.cpu,
					  .text = call->text };
	}
	if (is_named) {
		set_syscall_name(call, event->syscall);
		set_file(call, &event->args);
		call->command = arg_number(&event->args, PADDED("cmd"), 0);
		put_args(&call->text, &event->args, NULL);
	} else {
		call->has_number = true;
		call->number = number_of(event);
	}
}

static bool ends(const struct syscall *call, const struct event *event)
{
	if (event->syscall.size)
		return !call->has_name || tc_equal(name_of(call), event->syscall);
	return !call->has_number || number_of(event) == call->number ||
	       number_of(event) == NO_NUMBER;
}

static void leave(struct parser *p, struct task *task, const struct event *event)
{
	struct syscall *const call = &task->syscall;
	const struct arg *const result = find_arg(&event->args, PADDED("ret"));
	struct args args;

	if (!call->has_name && event->syscall.size) {
		set_syscall_name(call, event->syscall);
	} else if (!call->has_name) {
		TC_PUT(&call->text, "syscall_");
		tc_put_int(&call->text, call->number);
		call->name_size = call->text.size;
	}
	args.count = 0;
	if (result->key.size)
		add_arg(&args, *result);
	put_args(&call->text, &args, NULL);
	const struct tc_call *const known = tc_calls_find(&p->known_calls, name_of(call));
	const struct tc_str details = after(tc_content(&call->text), call->name_size);
	const bool has_size = known && known->moves == TC_MOVES_RESULT;
	const bool is_socket = known && known->is_socket;

	write_span(p, &(struct span){
			      .name = name_of(call),
			      .cat = PADDED("syscall"),
			      .comm = name_text(&task->comm),
			      .pid = task->pid,
			      .tid = task->tid,
			      .cpu = call->cpu,
			      .start = call->start,
			      .end = tc_end_moment(&task->slices.latest, call->start.ts,
						   event->header.ts),
			      .file = is_socket ? TC_STR(TC_SOME_SOCKET) :
						  first(details, call->file_size),
			      .op = known ? tc_op_with_command(known, call->command) : TC_OP_NONE,
			      .size = has_size ? arg_number(&event->args, PADDED("ret"), 0) : 0,
			      .args = after(details, call->file_size) });
}

void pair_syscall(struct parser *p, const struct event *event)
{
	struct task *const task = task_of(p, &event->header);
	struct syscall *const call = &task->syscall;

	if (event->type == EVENT_SYSCALL_ENTRY) {
		enter(task, event);
		return;
	}
	if (call->is_open && !call->wrote_marker && ends(call, event))
		leave(p, task, event);
	call->is_open = false;
}

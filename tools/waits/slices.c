/* Each thread's stack of atrace slices, and what their names say of locks. */
#include "waits.h"

struct open_slice {
	size_t name_start;
	uint32_t stack;
};

/* "void a.B.c(int)(B.java:7)" gives "a.B.c". */
static text_id keep_method(struct waits *w, struct tc_str signature)
{
	if (!signature.at)
		return 0;
	split_at(&signature, TC_STR("("));
	const struct tc_str after_type = split_at(&signature, TC_STR(" "));

	return keep_text(w, after_type.at ? after_type : signature);
}

static int32_t id_in(struct tc_str digits)
{
	int64_t id;

	return tc_parse_scaled(digits, 0, &id) ? kernel_id(id) : 0;
}

/* "NAME (N) at METHOD waiters=K blocking from METHOD", where "at" may be missing. */
static struct contention read_monitor(struct waits *w, struct tc_str owner)
{
	const struct tc_str blocked = split_at(&owner, TC_STR(" blocking from "));
	const struct tc_str method = split_at(&owner, TC_STR(") at "));
	const char *const number = memrchr(owner.at, '(', owner.size);
	struct contention contention = { .is_monitor = true };

	if (number && number > owner.at && number[-1] == ' ') {
		struct tc_str digits = tc_between(number + 1, owner.at + owner.size);

		split_at(&digits, TC_STR(")"));
		contention.owner_number = id_in(digits);
		contention.owner = keep_text(w, tc_between(owner.at, number - 1));
	}
	contention.method = keep_method(w, method);
	contention.blocked_method = keep_method(w, blocked);
	return contention;
}

/* The slice that has the owner's tid lies within the one that has its name. */
static struct contention read_contention(struct waits *w, struct tc_str name,
					 struct contention around)
{
	if (take_prefix(&name, TC_STR("monitor contention with owner ")))
		return read_monitor(w, name);
	if (!take_prefix(&name, TC_STR("Lock contention on ")))
		return (struct contention){ 0 };
	struct tc_str digits = split_at(&name, TC_STR(" (owner tid: "));
	struct contention contention = { .is_monitor = TC_IS(name, "a monitor lock") };

	if (contention.is_monitor && around.is_monitor)
		contention = around;
	if (digits.at && split_at(&digits, TC_STR(")")).at)
		contention.owner_tid = id_in(digits);
	return contention;
}

/* Every frame has a number of its own, which would keep the frames from being added up. */
static struct tc_str without_frame_number(struct tc_str name)
{
	static const char *const prefixes[] = { "Choreographer#doFrame - resynced",
						"Choreographer#doFrame", "DrawFrames" };

	for (size_t i = 0; i < TC_COUNT(prefixes); i++) {
		struct tc_str rest = name;

		if (take_prefix(&rest, tc_str_of(prefixes[i])) && tc_starts(rest, TC_STR(" ")))
			return tc_between(name.at, rest.at);
	}
	return name;
}

static uint32_t stack_of(struct waits *w, uint32_t parent, struct tc_str name)
{
	const text_id text = keep_text(w, without_frame_number(name));
	const uint32_t key[] = { parent, text };
	const uint32_t known = w->stack_keys.count;
	const uint32_t number = tc_intern(&w->stack_keys, TC_BYTES(key)) + 1;

	if (number > known) {
		TC_GROW(w->stacks, w->stacks_capacity, number + (size_t)1);
		w->stacks[number] = (struct stack){
			.parent = parent,
			.name = text,
			.outermost = parent ? w->stacks[parent].outermost : text,
			.contention = read_contention(w, name, w->stacks[parent].contention),
		};
	}
	return number;
}

/* Stacks are numbered only when a period needs one, so that other names take no memory. */
static uint32_t present_stack(struct waits *w, struct open_slices *open)
{
	for (size_t i = open->numbered; i < open->count; i++) {
		const size_t start = open->items[i].name_start;
		const size_t end =
			i + 1 < open->count ? open->items[i + 1].name_start : open->names.size;

		open->items[i].stack =
			stack_of(w, i ? open->items[i - 1].stack : 0,
				 (struct tc_str){ open->names.at + start, end - start });
	}
	open->numbered = open->count;
	return open->items[open->count - 1].stack;
}

static void end_period(struct waits *w, const struct trace *trace, struct thread *thread,
		       int64_t ts)
{
	struct open_slices *const open = &thread->slices;
	struct period *const period =
		open->count ? add_period(trace, &thread->stacks, open->since, ts) : NULL;

	if (period)
		period->stack = present_stack(w, open);
	open->since = ts;
}

void begin_slice(struct waits *w, const struct event *event, struct thread *thread,
		 struct tc_str name)
{
	struct open_slices *const open = &thread->slices;

	end_period(w, &w->traces[event->trace], thread, event->ts);
	TC_GROW(open->items, open->capacity, open->count + 1);
	open->items[open->count++].name_start = open->names.size;
	tc_put(&open->names, name);
}

void end_slice(struct waits *w, const struct event *event, struct thread *thread)
{
	struct open_slices *const open = &thread->slices;

	end_period(w, &w->traces[event->trace], thread, event->ts);
	if (!open->count) {
		thread->blind_until = event->ts;
		return;
	}
	open->names.size = open->items[--open->count].name_start;
	open->numbered = TC_MIN(open->numbered, open->count);
}

void end_all_slices(struct waits *w, const struct trace *trace, struct thread *thread, int64_t ts)
{
	end_period(w, trace, thread, ts);
	thread->slices.count = thread->slices.numbered = thread->slices.names.size = 0;
}

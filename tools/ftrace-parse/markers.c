/* Pairs atrace markers: B and E nest on their task; S and F, and G and H, match by key. */
#include "parser.h"

#include <stdlib.h>

/* Keys cannot be removed one by one; this many unused ones are let be. */
#define SPARE_KEYS 1024

struct async {
	int64_t start, tid, cpu;
	struct name comm;
	struct tc_buf name;
	uint32_t next; /* the one before with the same key; in a free slot, the next free plus 1 */
};

static int64_t marker_pid(const struct event *event)
{
	return arg_number(&event->args, PADDED("pid"), UNKNOWN);
}

static struct tc_str marker_text(const struct event *event, struct tc_str key)
{
	const struct arg *const arg = find_arg(&event->args, key);

	return arg->key.size ? arg->text : PADDED("");
}

/*
 * A slice whose B and E show the same microsecond has no length, and times alone would not say
 * whose child it is. So it is given a nanosecond of room, and what follows moves up by that much.
 */
static int64_t next_free_time(struct slices *slices, int64_t ts)
{
	slices->cursor = ts < slices->last_ts ? ts : TC_MAX(ts, slices->cursor);
	slices->last_ts = ts;
	return slices->cursor;
}

static void begin_slice(struct task *task, const struct event *event)
{
	struct slices *const slices = &task->slices;
	const int64_t pid = marker_pid(event);

	if (event->header.pid == UNKNOWN && pid > 0 && !slices->count && task->tid)
		task->pid = pid;
	TC_GROW(slices->open, slices->capacity, slices->count + 1);
	slices->open[slices->count++] =
		(struct slice){ .ts = event->header.ts,
				.cpu = event->header.cpu,
				.start = next_free_time(slices, event->header.ts),
				.first_child_start = INT64_MAX,
				.name_start = slices->names.size };
	tc_put(&slices->names, marker_text(event, PADDED("name")));
}

static void end_slice(struct parser *p, struct task *task, const struct event *event)
{
	struct slices *const slices = &task->slices;

	if (!slices->count) {
		p->trace.unpaired++;
		return;
	}
	struct slice *const slice = &slices->open[--slices->count];
	const int64_t dur = event->header.ts - slice->ts;
	const int64_t free_time = next_free_time(slices, event->header.ts);
	const int64_t end = TC_MAX(slice->start + dur, free_time);
	const int64_t start = dur < 0 ? end - dur : TC_MIN(end - dur, slice->first_child_start);

	slices->cursor = end + (start == end);
	if (slices->count)
		slice[-1].first_child_start = TC_MIN(slice[-1].first_child_start, start);
	write_span(p, &(struct span){ .name = after(tc_content(&slices->names), slice->name_start),
				      .cat = PADDED("atrace"),
				      .comm = name_text(&task->comm),
				      .pid = task->pid,
				      .tid = task->tid,
				      .cpu = slice->cpu,
				      .start = start,
				      .end = end });
	slices->names.size = slice->name_start;
}

static bool is_on_track(const struct event *event)
{
	return event->phase == 'G' || event->phase == 'H';
}

static struct tc_str async_key(struct asyncs *asyncs, const struct event *event)
{
	const int64_t pid = marker_pid(event);
	struct tc_buf *const key = &asyncs->scratch;

	key->size = 0;
	tc_put(key, TC_BYTES(pid));
	tc_put(key, marker_text(event, PADDED("cookie")));
	tc_put_char(key, '|');
	tc_put_char(key, is_on_track(event) ? 'G' : 'S');
	tc_put(key, marker_text(event, is_on_track(event) ? PADDED("track") : PADDED("name")));
	return tc_content(key);
}

static void drop_unused_keys(struct asyncs *asyncs)
{
	struct tc_intern used = { 0 };

	for (uint32_t key = 0; key < asyncs->keys.count; key++)
		if (asyncs->newest[key] != TC_NONE)
			asyncs->newest[tc_intern(&used, tc_interned(&asyncs->keys, key))] =
				asyncs->newest[key];
	tc_intern_free(&asyncs->keys);
	asyncs->keys = used;
}

static uint32_t take_slot(struct asyncs *asyncs)
{
	asyncs->open_count++;
	if (!asyncs->free_slot) {
		TC_GROW(asyncs->slots, asyncs->slots_capacity, asyncs->slot_count + 1);
		return (uint32_t)asyncs->slot_count++;
	}
	const uint32_t slot = asyncs->free_slot - 1;

	asyncs->free_slot = asyncs->slots[slot].next;
	return slot;
}

static void begin_async(struct asyncs *asyncs, const struct event *event)
{
	if (asyncs->keys.count > 2 * asyncs->open_count + SPARE_KEYS)
		drop_unused_keys(asyncs);
	const uint32_t known = asyncs->keys.count;
	const uint32_t key = tc_intern(&asyncs->keys, async_key(asyncs, event));
	const uint32_t slot = take_slot(asyncs);
	struct async *const async = &asyncs->slots[slot];

	TC_GROW(asyncs->newest, asyncs->newest_capacity, key + (size_t)1);
	async->next = key == known ? TC_NONE : asyncs->newest[key];
	asyncs->newest[key] = slot;
	async->start = event->header.ts;
	async->tid = event->header.tid;
	async->cpu = event->header.cpu;
	set_name(&async->comm, event->header.comm);
	async->name.size = 0;
	tc_put(&async->name, marker_text(event, PADDED("name")));
}

static struct tc_str async_args(struct tc_buf *buf, const struct event *event)
{
	struct args args;

	args.count = 0;
	if (is_on_track(event))
		add_arg(&args, *find_arg(&event->args, PADDED("track")));
	add_arg(&args, *find_arg(&event->args, PADDED("cookie")));
	buf->size = 0;
	put_args(buf, &args);
	return tc_content(buf);
}

/* Of several with one key it ends the newest, so that one never ended does not spoil the rest. */
static void end_async(struct parser *p, const struct event *event)
{
	struct asyncs *const asyncs = &p->trace.asyncs;
	const uint32_t key = tc_intern_find(&asyncs->keys, async_key(asyncs, event));
	const uint32_t slot = key == TC_NONE ? TC_NONE : asyncs->newest[key];

	if (slot == TC_NONE) {
		p->trace.unpaired++;
		return;
	}
	struct async *const async = &asyncs->slots[slot];

	write_span(p, &(struct span){ .is_async = true,
				      .name = tc_content(&async->name),
				      .cat = PADDED("atrace"),
				      .comm = name_text(&async->comm),
				      .pid = marker_pid(event),
				      .tid = async->tid,
				      .cpu = async->cpu,
				      .start = async->start,
				      .end = event->header.ts,
				      .args = async_args(&asyncs->scratch, event) });
	asyncs->newest[key] = async->next;
	async->next = asyncs->free_slot;
	asyncs->free_slot = slot + 1;
	asyncs->open_count--;
}

size_t clear_asyncs(struct asyncs *asyncs)
{
	const size_t open_count = asyncs->open_count;

	for (size_t slot = 0; slot < asyncs->slot_count; slot++)
		tc_buf_free(&asyncs->slots[slot].name);
	free(asyncs->slots);
	free(asyncs->newest);
	tc_intern_free(&asyncs->keys);
	tc_buf_free(&asyncs->scratch);
	*asyncs = (struct asyncs){ 0 };
	return open_count;
}

void pair_marker(struct parser *p, const struct event *event)
{
	struct task *const task = task_of(p, &event->header);

	note_marker_in_syscall(task);
	if (event->phase == 'B')
		begin_slice(task, event);
	else if (event->phase == 'E')
		end_slice(p, task, event);
	else if (event->phase == 'S' || event->phase == 'G')
		begin_async(&p->trace.asyncs, event);
	else if (event->phase == 'F' || event->phase == 'H')
		end_async(p, event);
}

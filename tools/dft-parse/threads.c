#include "threads.h"

uint32_t threads_add_text(struct threads *all, struct tc_str text)
{
	if (!all->texts.count)
		tc_intern(&all->texts, TC_STR(""));
	return text.size ? tc_intern(&all->texts, text) : NO_TEXT;
}

/*
 * The slot for the process of this pid and host, TC_NONE at first. The slot for no host holds the
 * pid's latest process.
 */
static uint32_t *process_slot(struct threads *all, uint32_t pid, uint32_t host)
{
	const uint32_t key[] = { all->trace, pid, host };
	uint32_t *const slot = TC_MAP_AT(&all->process_by_key, TC_BYTES(key));

	if (all->process_by_key.is_new)
		*slot = TC_NONE;
	return slot;
}

static uint32_t add_process(struct threads *all, uint32_t pid)
{
	TC_GROW(all->processes, all->processes_capacity, all->process_count + (size_t)1);
	all->processes[all->process_count] = (struct process){ .pid = pid, .trace = all->trace };
	return all->process_count++;
}

static uint32_t find_process(struct threads *all, uint32_t pid, uint32_t host)
{
	const uint32_t latest = *process_slot(all, pid, NO_TEXT);

	if (latest != TC_NONE && (!host || host == all->processes[latest].host))
		return latest;
	uint32_t *const slot = process_slot(all, pid, host);

	if (latest != TC_NONE && !all->processes[latest].host)
		*slot = latest; /* only now is its host known */
	else if (*slot == TC_NONE)
		*slot = add_process(all, pid);
	const uint32_t process = *slot;

	all->processes[process].host = host;
	*process_slot(all, pid, NO_TEXT) = process;
	return process;
}

static void keep_recent(struct recent_value *recent, struct tc_str value)
{
	recent->size = value.size;
	memcpy(recent->text, value.at, TC_MIN(value.size, sizeof(recent->text)));
}

uint32_t threads_look_up(struct threads *all, struct tc_str pid, struct tc_str tid,
			 struct tc_str host)
{
	const uint32_t pid_text = threads_add_text(all, tc_unquoted(pid));
	const uint32_t tid_text = threads_add_text(all, tc_unquoted(tid));
	const uint32_t host_text = threads_add_text(all, tc_unquoted(host));
	const uint32_t key[] = { find_process(all, pid_text, host_text), tid_text };
	struct thread *const thread = TC_MAP_AT(&all->by_id, TC_BYTES(key));

	if (all->by_id.is_new)
		*thread = (struct thread){ .process = key[0],
					   .tid = tid_text,
					   .last_time = INT64_MIN };
	keep_recent(&all->latest.pid, pid);
	keep_recent(&all->latest.tid, tid);
	keep_recent(&all->latest.host, host);
	all->latest.is_valid = true;
	return all->latest.thread = all->by_id.latest;
}

void threads_mark_host(struct threads *all, const struct event *event)
{
	struct process *const process = process_of(all, event->thread);

	process->is_host = true;
	process->written_pid = threads_add_text(all, tc_get(event->record, PID));
}

void threads_reuse_pid(struct threads *all, uint32_t thread)
{
	*process_slot(all, process_of(all, thread)->pid, NO_TEXT) = TC_NONE;
	all->latest.is_valid = false;
}

void threads_next_trace(struct threads *all)
{
	all->trace++;
	all->latest.is_valid = false;
}

void threads_free(struct threads *all)
{
	tc_intern_free(&all->texts);
	TC_MAP_FREE(&all->by_id);
	TC_MAP_FREE(&all->process_by_key);
	tc_free(all->processes);
	*all = (struct threads){ 0 };
}

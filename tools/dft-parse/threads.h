/*
 * Numbers a file's threads and processes in order of first sight, so two passes agree on them.
 * A process is a pid on a host. A record that names no host is of the latest process of its pid.
 */
#ifndef THREADS_H
#define THREADS_H

#include "event.h"

/* Texts are numbers in threads.texts. This one is empty. */
#define NO_TEXT 0

struct process {
	uint32_t pid, host; /* the host is its hash, or its name */
	uint32_t trace;	    /* its number among the traces in the file */
	uint32_t rank, name;
	uint32_t written_pid;	/* as JSON, once it has been seen to be a host */
	uint32_t declared_host; /* by another file, if this one names none */
	int32_t unit;		/* of its times, if it has one of its own */
	bool has_unit, has_events;
	bool is_at_work, has_counters;	    /* for lives.c */
	bool has_calls, is_host, is_device; /* for devices.c */
	bool introduced; /* by an HH record, so it does not continue from another file */
	bool goes_on;	 /* from another file, so all the job's files are asked about it */
};

struct thread {
	uint32_t process, tid, name;
	uint32_t strands[2]; /* in the ledger, plus 1: of its events without a host, and with */
	bool has_events;
	int64_t last_time;
};

/* Starts as { 0 }. */
struct threads {
	struct tc_intern texts;
	TC_MAP(struct thread) by_id; /* by process and tid */
	struct process *processes;
	uint32_t process_count, trace;

	TC_MAP(uint32_t) process_by_key;
	size_t processes_capacity;
	struct {
		struct recent_value {
			char text[3 * TC_LITERAL];
			size_t size;
		} pid, tid, host;
		uint32_t thread;
		bool is_valid;
	} latest;
};

uint32_t threads_look_up(struct threads *all, struct tc_str pid, struct tc_str tid,
			 struct tc_str host);

static inline bool is_recent(const struct recent_value *recent, struct tc_str value)
{
	return value.size <= sizeof(recent->text) &&
	       tc_equal_padded(value, (struct tc_str){ recent->text, recent->size });
}

/* The number of a thread. The values are padded JSON, and any of them may be empty. */
static inline uint32_t threads_find(struct threads *all, struct tc_str pid, struct tc_str tid,
				    struct tc_str host)
{
	if (all->latest.is_valid && is_recent(&all->latest.tid, tid) &&
	    is_recent(&all->latest.pid, pid) && is_recent(&all->latest.host, host))
		return all->latest.thread;
	return threads_look_up(all, pid, tid, host);
}

static inline struct process *process_of(const struct threads *all, uint32_t thread)
{
	return &all->processes[all->by_id.values[thread].process];
}

uint32_t threads_add_text(struct threads *all, struct tc_str text);
/* Padded, and valid until the next new text. */
static inline struct tc_str threads_text(const struct threads *all, uint32_t text)
{
	return tc_interned(&all->texts, text);
}

/* Notes that the event's process is one that may drive devices. */
void threads_mark_host(struct threads *all, const struct event *event);
/* From here on, that thread's pid is of a new process, whose host is not yet known. */
void threads_reuse_pid(struct threads *all, uint32_t thread);
/* Likewise for every pid. */
void threads_next_trace(struct threads *all);
/* Leaves it empty and usable. */
void threads_free(struct threads *all);

#endif

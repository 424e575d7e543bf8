/* What makes a thread and a process the same. tc(7) has the rule. */
#ifndef TC_THREAD_H
#define TC_THREAD_H

#include "record.h"

/* A named track is like a thread of its own, within the thread or process that has it. */
enum tc_thread_field { TC_HOST, TC_SOURCE, TC_PID, TC_TID, TC_CPU, TC_TRACK, TC_THREAD_FIELDS };

/* Numbers threads from 0 in order of first sight. Starts as { 0 }, and then tc_threads_want. */
struct tc_threads {
	tc_field fields[TC_THREAD_FIELDS];
	struct tc_intern keys;

	/* Caches, by the fields' raw text: of all records so far, and of the latest. */
	TC_MAP(uint32_t) spellings; /* gives the thread's number */
	uint32_t latest;
	struct tc_buf latest_values[TC_THREAD_FIELDS], key, scratch;
};

void tc_threads_want(struct tc_threads *threads, struct tc_scanner *scanner);
uint32_t tc_thread_of(struct tc_threads *threads, const struct tc_record *record);
/* As JSON, in which "7" is 7; empty if the field is missing, or does not tell this thread apart. */
struct tc_str tc_thread_value(const struct tc_threads *threads, uint32_t thread,
			      enum tc_thread_field which);
/* These append the members that tell the thread, or its process, from all others. */
void tc_put_thread(struct tc_buf *buf, const struct tc_threads *threads, uint32_t thread);
void tc_put_process(struct tc_buf *buf, const struct tc_threads *threads, uint32_t thread);
size_t tc_threads_memory(const struct tc_threads *threads);
/* Leaves it empty and usable. */
void tc_threads_free(struct tc_threads *threads);

#endif

/*
 * Finds what a file does not say itself in the job's other files. A process declares its host, unit
 * and rank once, however many files its events fill, and a forked child uses its parent's hashes.
 * The files are searched only when the first such question comes up.
 */
#ifndef JOB_H
#define JOB_H

#include "facts.h"

/* Starts as { 0 }, with the first three set. */
struct job {
	struct tc_tool *tool;
	const char *list; /* of --job, or NULL */
	bool apart;	  /* so without a list, each file is a job of its own */

	struct facts so_far; /* of what the main pass has read */
	struct facts whole;
	bool is_searched;
};

/* What all the files say. These give padded JSON, or are empty. */
struct tc_str job_search(struct job *job, enum fact fact, struct subject subject);
/* Looks first in what has been read. */
struct tc_str job_fact(struct job *job, enum fact fact, struct subject subject);
/* The same for the thread's process, if that goes on from elsewhere. */
struct tc_str job_inherited(struct job *job, const struct threads *threads, uint32_t thread,
			    enum fact fact);
/* For a process's first event: finds whether it goes on from elsewhere, and its host and unit. */
void job_meet_process(struct job *job, struct metadata *metadata, const struct event *event);
/* For --apart, after each file. */
void job_forget_file(struct job *job);
void job_free(struct job *job);

#endif

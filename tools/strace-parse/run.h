/* One run of strace: a log, or the files of an -ff set. */
#ifndef RUN_H
#define RUN_H

#include "reader.h"
#include "write.h"

struct run {
	const struct writer *writer;
	struct signatures *signatures;
	struct threads threads;
	struct files files;
	struct peers peers;

	struct thread *latest; /* that of the latest line, or NULL */
	bool has_begun, latest_was_named;
	struct descriptors *common; /* of the threads that strace -p found running; or NULL */
	struct thread **cloning;    /* those that are within a clone, the earliest first */
	size_t cloning_count, cloning_capacity;
	/* Children in PID namespaces that have had no line have stand-ins for ids, -1 and down. */
	int64_t stand_ins, stand_ins_claimed;
	int64_t successor;   /* the thread that the latest "superseded by execve" named */
	uint64_t next_sweep; /* the value of `threads.changes` at which old threads are dropped */

	bool has_calls, has_times, has_durations;
	int64_t now;
	size_t decimals; /* of the times */
	struct tc_buf kept_line, scratch;
};

static inline struct run new_run(const struct writer *writer, struct signatures *signatures,
				 int64_t rank)
{
	return (struct run){ .writer = writer, .signatures = signatures, .threads.rank = rank };
}

/* run.c: pairs the halves of calls, and follows what they do to threads. */
/* Gives the thread that the line's call has made, or UNKNOWN. */
int64_t follow_line(struct run *run, struct reader *reader, struct line *line);
/* Writes the thread's pending call as one that lasted until `end`, and forgets the thread. */
void end_thread(struct run *run, struct thread *thread, int64_t end);
/* Ends all threads, and frees the rest. */
void end_run(struct run *run);

/* owner.c: the thread that a line is from. It may read ahead, and then moves the line's texts. */
struct thread *owner_of(struct run *run, struct reader *reader, struct line *line);
/* Copies the line's texts out of the way of reading ahead. */
void keep_line(struct run *run, struct line *line);

#endif

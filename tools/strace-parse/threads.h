/* The live threads of one run, and what each has inherited. */
#ifndef THREADS_H
#define THREADS_H

#include "command.h"
#include "descriptors.h"

enum life {
	ACTIVE,
	SILENT, /* a clone returned it, but it has had no line; without -f it never will */
	DYING	/* its last call has ended; with -qq no line says that it has exited */
};

/* A call that has begun, and has not been written. */
struct pending {
	bool is_open, is_clone, is_exec;
	bool has_child; /* of a clone in a PID namespace, whose child has had a line already */
	int64_t ts, fd;
	struct tc_buf name, args, file;
};

struct thread {
	int64_t tid, pid, ppid, rank; /* or UNKNOWN */
	struct tc_buf comm, process;
	struct tc_buf members;	       /* those but ppid, as JSON; emptied when one changes */
	struct tc_printed ppid_member; /* made along with them */
	struct descriptors *descriptors;
	struct pending pending;
	struct command command;
	int64_t busy_until; /* the end of its latest call, or UNKNOWN */
	/* In a PID namespace, a clone returns other ids than those that start the lines. */
	bool is_in_namespace, starts_namespace;
	enum life life;
	uint64_t since;	     /* the value of `changes` when its life last changed */
	size_t place;	     /* in `all` */
	struct thread *next; /* in its bucket */
};

struct threads {
	struct thread **all, **buckets;
	size_t count, bucket_count; /* `all` has room for as many as there are buckets */
	int64_t rank;		    /* of them all; or UNKNOWN */
	uint64_t changes;
};

struct thread *find_thread(const struct threads *threads, int64_t tid);
/* A new thread, of which nothing else is known. It takes over `descriptors`. */
struct thread *add_thread(struct threads *threads, int64_t tid, struct descriptors *descriptors);
/* A new SILENT thread, from the arguments of the call that made it. */
struct thread *add_child(struct threads *threads, int64_t tid, const struct thread *parent,
			 struct tc_str args);
/* Sets only pid and ppid, for a child that has been active as a stranger. */
void set_parent(struct thread *child, const struct thread *parent, struct tc_str args);
void remove_thread(struct threads *threads, struct thread *thread);
/* Puts `all` in order of id. Removing a thread moves the last one into its place. */
void sort_threads(struct threads *threads);
/* None may be left. */
void free_threads(struct threads *threads);

void set_life(struct threads *threads, struct thread *thread, enum life life);
/* Once the id of the first thread, or of one in a PID namespace, is known. */
void set_tid(struct threads *threads, struct thread *thread, int64_t tid);
void set_pid(struct thread *thread, int64_t pid);
/* `name` is the thread's `comm` or its `process`. */
void set_name(struct thread *thread, struct tc_buf *name, struct tc_str text);

#endif

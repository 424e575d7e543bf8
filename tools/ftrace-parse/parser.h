/* The state of tc-ftrace-parse, and the functions of the files that share it. */
#ifndef PARSER_H
#define PARSER_H

#include "body.h"
#include "parsers/lib/calls.h"
#include "task.h"

/* Where in an atrace or HTML wrapper the next line is. */
enum place {
	BEFORE_TRACE,
	IN_PLAIN_TRACE,
	IN_HTML,
	AT_HTML_BLOCK,
	IN_HTML_TRACE,
	IN_SCRIPT_STRING,
	IN_PROCESS_DUMP,
	IN_THREAD_TABLE,
};

struct cpu {
	/* The latest event, which a stack would belong to. */
	struct name event;
	int64_t event_ts;
	/* The task that function_graph's lines are from, when they do not say. */
	bool has_task;
	int64_t tid;
};

/* An event whose body may go on in the next lines. */
struct held_event {
	bool is_held, is_stack, is_comment;
	struct header header;
	struct name comm, flags, buffer;
	struct tc_buf text;
};

/* The starts of recent event lines, up to their times. */
struct origins {
	TC_MAP(struct origin) by_start;
	struct tc_buf json;
	size_t width; /* of the latest */
};

struct dump {
	TC_MAP(struct listed_task) tasks; /* by tid */
	struct tc_intern names;
};

struct loss {
	bool is_pending; /* it waits for the time of the next event */
	int64_t cpu, count;
};

/* All that is forgotten between files. Starts as { 0 }. */
struct trace {
	enum place place;
	bool is_html;
	bool has_events, has_functions, is_graph, lacks_times, lacks_durations;
	bool has_stray_lines, has_misshapen_events;
	bool has_time;
	bool is_merged, has_overrun; /* it is read from a file for each CPU; a heading had a loss */
	int64_t last_ts;

	struct held_event held;
	struct cpu *cpus;
	size_t cpus_capacity;
	TC_MAP(struct task) tasks;
	struct dump dump;
	struct tc_asyncs asyncs;
	uint64_t epoch; /* rises at each loss; nothing pairs across one */

	int64_t graph_cpu;	/* the likeliest CPU of a line without that column */
	int64_t searched_until; /* for task changes, as an offset in the text */
	bool has_nameless_task;

	struct loss loss;
	uint64_t losses, lost_events, unpaired, backwards;
};

/* The traces that were saved as a file for each CPU, numbered from 1 in order of first file. */
struct cpu_sets {
	uint32_t *of_path; /* 0 for a file that is in none */
	struct tc_intern patterns;
	uint32_t read;
};

struct parser {
	struct tc_tool tool;
	bool wants_events, wants_spans;
	int64_t ticks_per_second; /* 0 if it is not known */
	struct forms forms;
	struct kept_args kept_args;
	struct kept_of_markers {
		bool phase, pid, track, name, value, cookie, category;
	} kept_of_markers;
	struct origins origins;
	struct repeats *repeats;
	struct tc_calls known_calls;
	struct trace trace;
	struct event event; /* the current one */
	struct tc_buf saved_line;
	struct cpu_sets cpu_sets;
	struct tc_str source; /* the current trace's, as JSON; or empty */
};

static inline struct cpu *cpu_of(struct trace *trace, int64_t number)
{
	TC_GROW(trace->cpus, trace->cpus_capacity, (size_t)number + 1);
	return &trace->cpus[number];
}

/* lines.c: one trace, line by line. */
void read_line(struct parser *p, struct tc_str line);
void finish_file(struct parser *p);

/* cpu_files.c */
void find_cpu_files(struct parser *p);
/* False if the current file is no CPU's. The first of a trace's files reads them all. */
bool read_cpu_files(struct parser *p);
void free_cpu_sets(struct cpu_sets *sets);

/* wrapper.c: the trace's lines, out of whatever holds them. */
/* Fails the run if the file is one that another command must first turn into lines. */
bool refuse_file(struct tc_tool *t);
bool next_trace_line(struct parser *p, struct tc_str *line);

/* dump.c: the processes and threads that systrace's HTML lists. */
void read_dump_row(struct parser *p, struct tc_str rest);
int64_t listed_pid(const struct dump *dump, int64_t tid);
/* `at` is NULL if the process is not listed. */
struct tc_str listed_name(const struct dump *dump, int64_t pid);
void free_dump(struct dump *dump);

/* origins.c: parse_header, but quicker, and it may set the header's JSON. */
bool recall_header(struct parser *p, struct tc_str line, struct header *header,
		   struct tc_str *text);
void forget_origins(struct origins *origins);

/* repeats.c: parse_event_text into the current event, but quicker. */
void recall_event_text(struct parser *p, struct tc_str text);

/* events.c: one event from its lines. */
void read_event(struct parser *p, const struct header *header, struct tc_str text);
void read_comment(struct parser *p, const struct header *header, struct tc_str text);
bool continue_held_event(struct parser *p, struct tc_str line);
void release_held_event(struct parser *p);

/* notes.c: the lines that are not events, and losses. */
bool read_note(struct parser *p, struct tc_str line);
/* Fails the run if a trace option made the line unreadable, and says which. */
bool refuse_line(struct parser *p, struct tc_str line);
/* Takes up a loss that was set aside until the next event of its CPU. */
void resume_loss(struct trace *trace, struct loss loss);
/* Tells of the time, or UNKNOWN, of the line being read. */
void advance_time(struct parser *p, int64_t ts);

/* damage.c: what is a loss, and what is not. */
void read_stray_line(struct parser *p, struct tc_str line);
/* Whether the file ends in the middle of the current event. */
bool is_cut_event(const struct parser *p);
void check_ending(struct parser *p);

/* markers.c, syscalls.c and calls.c: what pairs into spans. */
void pair_marker(struct parser *p, const struct event *event);
void abandon_asyncs(struct trace *trace);
void pair_syscall(struct parser *p, const struct event *event);
void note_marker_in_syscall(struct task *task);
void pair_call(struct parser *p, struct task *task, const struct graph_line *line);
/* Writes the calls that have ended, and gives up on the rest. */
void abandon_calls(struct parser *p, struct task *task);

/* graph.c: finds the task of a line of function_graph. False for any other line. */
bool read_graph_line(struct parser *p, struct tc_str text);

/* task.c. A task stays in place until the next call. */
struct task *task_of(struct parser *p, const struct header *header);
void close_tasks(struct parser *p);

/* write.c */
extern const char *const output_fields[];

struct span {
	bool is_async;
	struct tc_str name, cat;
	struct tc_str comm; /* `at` is NULL if it is unknown */
	int64_t pid, tid, cpu;
	struct tc_moment start, end;
	struct tc_str file;
	enum tc_op op;
	int64_t size;
	struct tc_str args; /* from put_args */
	bool keeps_args;    /* --fields is known to keep them all */
};

/* Prepares for --fields. */
void choose_fields(struct parser *p);
/* The members that a header gives, but for its time. */
void put_origin(struct tc_buf *buf, const struct tc_output *out, const struct header *header);
/* The member `args`, unless it would be empty. */
void key_args(struct parser *p, const struct event *event);
/* `frames` are the lines of a stack, innermost first. */
void write_event(struct parser *p, const struct event *event, struct tc_str frames);
void write_span(struct parser *p, const struct span *span);

#endif

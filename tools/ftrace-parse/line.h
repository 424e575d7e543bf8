/* The columns of a line of ftrace text. Nothing here depends on earlier lines. */
#ifndef LINE_H
#define LINE_H

#include "parsers/lib/parser.h"
#include "parsers/lib/scan.h"

#define UNKNOWN INT64_MIN
#define MAX_CPU 9999
#define MAX_TID INT32_MAX
/* The kernel's limit is 15 bytes, but other programs print longer names. */
#define MAX_COMM 64
#define MIN_FLAGS 3
#define MAX_FLAGS 9

/* Who wrote a line, where and when. Each number may be UNKNOWN. */
struct header {
	struct tc_str comm; /* `at` is NULL if the name is unknown */
	struct tc_str flags;
	struct tc_str buffer;	/* the name that trace-cmd puts before the line, if any */
	const char *origin_end; /* in an event's line, where the columns before the time end */
	int64_t pid, tid, cpu;
	/* All of the above as JSON members, if they are cached. Valid until the next line. */
	struct tc_str json;
	int64_t ts;
	bool in_ticks; /* `ts` is the reading of a counter, not nanoseconds */
};

/* "disk: ", which trace-cmd puts first if it reads several buffers or files. */
struct tc_str take_buffer_name(struct tc_str *rest);
/* Splits "[BUFFER: ]COMM-TID [(TGID)] [CPU] [FLAGS] TIME: TEXT", in any of its styles. */
bool parse_header(struct tc_str line, struct header *header, struct tc_str *text);
/* Goes on from the end of a header's CPU and flags. */
bool parse_from_time(struct tc_str rest, struct header *header, struct tc_str *text);
/* Whether a line that parse_header refuses starts as an event does. */
bool is_damaged_event(struct tc_str line);
/* The name as `struct header` holds it. */
TC_INLINE struct tc_str known_comm(struct tc_str comm)
{
	return TC_IS(comm, "<...>") || TC_IS(comm, "<unknown>") ? (struct tc_str){ 0 } : comm;
}

TC_INLINE bool take_flags(struct tc_str *rest, struct tc_str *flags)
{
	*flags = take_symbol(rest);
	return flags->size >= MIN_FLAGS && flags->size <= MAX_FLAGS;
}

enum graph_shape { GRAPH_ENTRY, GRAPH_LEAF, GRAPH_EXIT, GRAPH_COMMENT, GRAPH_INTERRUPT };

/* A line of function_graph. */
struct graph_line {
	struct header header;
	enum graph_shape shape;
	bool has_columns;
	int64_t level, dur;
	struct tc_str name;	  /* empty on most exits */
	struct tc_str parameters; /* between the parentheses */
	struct tc_str comment;	  /* less an exit's name; of GRAPH_COMMENT, with its closing mark */
};

bool parse_graph_line(struct tc_str text, struct graph_line *line);
/* From the duration on, which is all that trace-cmd prints after its own header. */
bool parse_graph_call(struct tc_str text, struct graph_line *line);
/* "0)  init-1  =>  sh-294". Both sides get the CPU. */
bool parse_task_change(struct tc_str text, struct header *from, struct header *to);

#endif

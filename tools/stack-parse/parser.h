/* What the readers of the formats share. */
#ifndef PARSER_H
#define PARSER_H

#include "events.h"

/* What is written, in the order of main.c's list of fields. */
enum { KIND, STACK, VALUE, UNIT, EVENT, COMM, PID, TID, CPU, TS, ARGS, SOURCE };

enum column { UNSTATED_COLUMN = -1, OLD_COLUMN, NEW_COLUMN, ONLY_COLUMN };

/* What is added to the names from perf. */
struct naming {
	bool pid, tid, kernel, jit, addresses;
};

struct parser {
	struct tc_tool tool;
	const char *unit, *sample_type;
	int32_t column;
	struct naming naming;
	struct events events;
};

/* Each reads the rest of the current file. */
void read_folded(struct parser *p);
void read_perf(struct parser *p);
void read_pprof(struct parser *p);
void read_cpuprofile(struct parser *p);

/* Adds the rest of the current file, padded. False if it is empty, or on a failure. */
bool load_profile(struct tc_tool *t, struct tc_buf *file);

bool is_folded_line(struct tc_str line);

/* Starts a sample. If its stack is wanted, gives the buffer for its names, with commas between. */
static inline struct tc_buf *begin_sample(struct tc_tool *t)
{
	tc_begin(t);
	tc_key_json(&t->out, KIND, TC_STR("\"sample\""));
	tc_key_json(&t->out, STACK, TC_STR("["));
	return tc_keeps(&t->out, STACK) ? &t->out.buf : NULL;
}

static inline void end_sample(struct tc_tool *t)
{
	tc_key_json(&t->out, SOURCE, tc_file_source(t->in));
	tc_end(t);
}

static inline bool is_comment(struct tc_str line)
{
	return TC_IS(line, "#") || tc_starts(line, TC_STR("# "));
}

#endif

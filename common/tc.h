/* A tool's run, from its command line to its exit status. README.md has a whole filter. */
#ifndef TC_H
#define TC_H

#include "input.h"
#include "options.h"
#include "output.h"

#define TC_VERSION "0.3.0"

enum tc_role {
	TC_FILTER, /* it writes records, as parsers and reducers do too */
	TC_WRITER, /* its output is not NDJSON, so it never ends in a tc-error record */
};

struct tc_spec {
	const char *name;
	enum tc_role role;
	const char
		*operands; /* required ones before the files, as "OLD NEW" or "DIR..."; or NULL */
	bool no_files;	   /* the operands are all there is */
	const char *about, *example;
	const struct tc_option *options; /* ends with { 0 } */
	const char *const *fields;	 /* what tc_key writes, by index; ends with NULL */
};

struct tc_tool {
	const struct tc_spec *spec;
	struct tc_log log;
	struct tc_input *in;
	struct tc_output out;
	struct tc_scanner scanner; /* for tc_want and tc_next */

	/* From the command line. */
	struct tc_list operands, files, kept_fields;
	const char *output_path;
	bool source, no_source, strict, salvage;
};

/* Reads the command line and opens the output. Whatever it returns, end with tc_close. */
bool tc_open(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv);
/* The two halves of tc_open, for parsers. `more` are options beside the spec's; or NULL. */
bool tc_start(struct tc_tool *t, const struct tc_spec *spec, const struct tc_option *more, int argc,
	      char **argv);
bool tc_connect(struct tc_tool *t, const struct tc_sifter *sifter);
/* tc_output_to_file, for a path that the user gave. It must not hold a trace. */
bool tc_write_to(struct tc_tool *t, const char *path);
/* Finishes the output, or marks it failed; frees everything; gives the exit status. */
int tc_close(struct tc_tool *t);

static inline bool tc_ok(const struct tc_tool *t)
{
	return !t->log.stopped;
}

/*
 * Messages take printf formats, and are made safe for a terminal. Only a run's first failure is
 * reported; after it nothing more is read or written. Those that return, return false.
 */
TC_PRINTF(2) bool tc_fail(struct tc_tool *t, const char *format, ...);
/* A failure caused by the current line, which it names. */
TC_PRINTF(2) bool tc_reject(struct tc_tool *t, const char *format, ...);
/* A failure caused by the command line. */
TC_PRINTF(2) bool tc_misuse(struct tc_tool *t, const char *format, ...);
#define tc_warn(t, ...) tc_tell(&(t)->log, (struct tc_message){ .level = TC_WARNING }, __VA_ARGS__)
/* Stops because of a tc-error record. Its message has this code. */
#define TC_UPSTREAM_FAILED "upstream-failed"
bool tc_fail_upstream(struct tc_tool *t, struct tc_str tool, struct tc_str message);

/* Reads these files instead of the command line's; none means stdin. */
static inline bool tc_read_from(struct tc_tool *t, char *const *paths, size_t count)
{
	return tc_input_use(t->in, paths, count);
}

/* A parser's two loops. input.h has more ways to read. */
static inline bool tc_next_file(struct tc_tool *t)
{
	return tc_input_next_file(t->in);
}

static inline bool tc_next_line(struct tc_tool *t, struct tc_str *line)
{
	return tc_input_next_line(t->in, line);
}

/* Asks for a field, before or between records. Too many is misuse. */
tc_field tc_want(struct tc_tool *t, const char *name);
/* The same, but too many gives 0. */
tc_field tc_try_want(struct tc_tool *t, struct tc_str name);
struct tc_str tc_field_name(const struct tc_tool *t, tc_field field);
/* The next record of any input file. False at the end or after a failure: see tc_ok. */
bool tc_next(struct tc_tool *t, struct tc_record *record);
/* Finds the wanted fields in a record's padded text, such as one that the tool has kept. */
bool tc_rescan(struct tc_tool *t, struct tc_str text, struct tc_record *record);

/* Rejects the record: the field is missing, or is not `expected` ("a whole number"). */
bool tc_reject_field(struct tc_tool *t, const struct tc_record *record, tc_field field,
		     const char *expected);

/* These get a field that must be there, or reject the record. */
static inline bool tc_need_int(struct tc_tool *t, const struct tc_record *record, tc_field field,
			       int64_t *number)
{
	if (tc_to_int(tc_get(record, field), number))
		return true;
	tc_reject_field(t, record, field, "a whole number");
	return false;
}

static inline bool tc_need_time(struct tc_tool *t, const struct tc_record *record, tc_field field,
				int64_t *ns)
{
	if (tc_to_time(tc_get(record, field), ns))
		return true;
	tc_reject_field(t, record, field, "microseconds, within 292 years");
	return false;
}

/* ts and ts + dur; dur must not be negative. */
static inline bool tc_need_interval(struct tc_tool *t, const struct tc_record *record,
				    int64_t *start, int64_t *end)
{
	int64_t dur;

	if (!tc_need_time(t, record, TC_TS, start) || !tc_need_time(t, record, TC_DUR, &dur))
		return false;
	if (dur >= 0 && !__builtin_add_overflow(*start, dur, end))
		return true;
	tc_reject_field(t, record, TC_DUR, "0 or more, and end within 292 years");
	return false;
}

/* Writes a record as it came. */
void tc_emit(struct tc_tool *t, const struct tc_record *record);
/*
 * To write a record: tc_begin, then each member with a comma before it, then tc_end.
 * The members go to the buffer that tc_begin returns.
 */
struct tc_buf *tc_begin(struct tc_tool *t);
void tc_end(struct tc_tool *t);

static inline void tc_flush_if_full(struct tc_tool *t)
{
	if (TC_UNLIKELY(t->out.buf.size >= TC_FLUSH_SIZE))
		tc_output_flush_most(&t->out);
}

#endif

/* The library behind every tool. README.md has the record format and a whole filter as an example.
 */
#ifndef TC_H
#define TC_H

#include "input.h"
#include "options.h"
#include "output.h"
#include "record.h"

#define TC_VERSION "0.1.0"
#define TC_MAX_MESSAGE 2048

enum tc_status { TC_OK, TC_FAILED, TC_MISUSE };

enum tc_role {
	TC_FILTER, /* records in, records out; reducers too */
	TC_PARSER, /* has --fields, --source, --no-source, --strict and --salvage; takes directories
		    */
	TC_WRITER, /* its output is not NDJSON, so it never ends in a tc-error record */
};

struct tc_spec {
	const char *name;
	enum tc_role role;
	const char *operands; /* required ones before the files, as in "OLD NEW"; or NULL */
	bool no_files;	      /* the operands are all there is */
	const char *about, *example;
	const struct tc_option *options; /* ends with { 0 } */
	const char *const *fields;	 /* what tc_key writes, by index; ends with NULL */
};

/* One run of a tool. */
struct tc_tool {
	const struct tc_spec *spec;
	struct tc_list operands, files;
	struct tc_input in;
	struct tc_output out;
	struct tc_scanner scanner;

	bool stopped; /* by a failure, --help or --version */
	enum tc_status status;
	struct tc_buf failed_tool, failure; /* for the tc-error record */
	struct tc_buf message;

	const char *output_path;
	struct tc_list kept_fields;
	bool source, no_source, strict, salvage;
};

/* Reads the command line and opens the output. Whatever it returns, end with tc_close. */
bool tc_open(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv);
/* Finishes the output, or marks it failed; frees everything; gives the exit status. */
int tc_close(struct tc_tool *t);

static inline bool tc_ok(const struct tc_tool *t)
{
	return !t->stopped;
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
TC_PRINTF(2) void tc_warn(struct tc_tool *t, const char *format, ...);
/* A parser gives up on the current line: the first five are named, and --strict makes it fatal. */
TC_PRINTF(2) bool tc_skip(struct tc_tool *t, const char *format, ...);
/* Stops because of a tc-error record. */
bool tc_fail_upstream(struct tc_tool *t, struct tc_str tool, struct tc_str message);

#endif

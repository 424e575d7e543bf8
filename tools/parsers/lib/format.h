/* The formats that exist: how each is told once it is unpacked, and which tools it needs. */
#ifndef TC_FORMAT_H
#define TC_FORMAT_H

#include "input.h"

#define TC_MAX_STAGES 2

/* Positions in format.c's table. A format needs a name here only if some code asks for it. */
enum tc_format {
	TC_OTHER_FORMAT,
	/* These are certain. */
	TC_TRACE_DAT,
	TC_PERF_DATA,
	TC_DARSHAN,
	TC_NSYS_REPORT,
	TC_XPLANE,
	TC_PERFETTO,
	TC_CPUPROFILE,
	/* These are only likely. */
	TC_TAR,
	TC_ZIP,
	TC_PPROF,
	TC_RECORDS,
	TC_TIMELINE_JSON,
	TC_DFTRACER,
	TC_CHROME_JSON,
	TC_FTRACE_TEXT,
	TC_LOCK_LOG,
	TC_STACK_TEXT,
};

struct tc_stage {
	const char *program;
	const char *option; /* with which it serves a whole analysis; or NULL */
	bool takes_memory;  /* it has --memory */
	bool lists_fields;  /* it has --list-fields; any other filter is given every field */
	const char *digest; /* an option to use instead if tc-evidence comes next; or NULL */
};

struct tc_format_plan {
	const char *advice; /* what it is and what to do with it, as "it is ..." */
	/* The parser, if there is one, and the filters that go between it and tc-evidence. */
	struct tc_stage stages[TC_MAX_STAGES];
	bool has_parts;	    /* the parser has --apart, so one run of it can read unrelated files */
	bool comes_in_sets; /* the files NAME.NUMBER are one trace */
	bool may_be_dealt;  /* no sum spans threads, as those of a GPU or a display do */

	/* It is told by any of these. */
	bool (*fits)(struct tc_str start);
	const char *first_line; /* a regular expression for the first that is not blank */
	const char *lines;	/* one for the first that is no comment, or for half of them */
	/* A document with this opening may say only far on what it is, by one of `later`. */
	const char *opening, *later; /* the texts of `later` have | between them */
	/* It may follow a job's own output. One of these texts is then on one of its first lines.
	 */
	const char *after_output;
	const char *names; /* a file so named is meant to be this, however damaged */
};

/* NULL after the last. */
const struct tc_format_plan *tc_format_plan(enum tc_format format);

#define TC_SQLITE_MAGIC "SQLite format 3"

/* How SGLang starts each pid when it merges its ranks' traces. */
#define TC_MERGED_LABEL "[TP"

/* These look at TC_SAMPLE_SIZE bytes at most. The first is quick. */
enum tc_format tc_certain_format(struct tc_str start);
enum tc_format tc_likely_format(struct tc_str start);
enum tc_format tc_format_by_name(const char *path);
/* The path less an ending such as .gz. */
struct tc_str tc_unpacked_name(const char *path);
/* Whether the path's file name, unpacked, fits a pattern of the shell's, in any case. */
bool tc_is_named(const char *path, const char *pattern);

static inline const char *tc_parser_of(enum tc_format format)
{
	return tc_format_plan(format)->stages[0].program;
}

static inline const char *tc_advice_on(enum tc_format format)
{
	return tc_format_plan(format)->advice;
}

#endif

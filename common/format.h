/* What a file is, judged by how it starts once it is unpacked. */
#ifndef TC_FORMAT_H
#define TC_FORMAT_H

#include "buf.h"

#define TC_SAMPLE_SIZE 4096

enum tc_format {
	TC_OTHER_FORMAT,
	/* These are certain. */
	TC_PERFETTO,
	TC_TRACE_DAT,
	TC_PERF_DATA,
	TC_DARSHAN,
	TC_CPUPROFILE,
	/* These are only likely. */
	TC_ARCHIVE,
	TC_PPROF,
	TC_CHROME_JSON,
	TC_RECORDS,
	TC_FTRACE_TEXT,
	TC_LOCK_LOG,
	TC_STACK_TEXT,
};

/* Looks at TC_SAMPLE_SIZE bytes at most. The first tries only the certain formats, and is quick. */
enum tc_format tc_certain_format(struct tc_str start);
enum tc_format tc_likely_format(struct tc_str start);
/* The tool that reads it, or NULL. */
const char *tc_parser_of(enum tc_format format);
/* What it is and what to do with it, as "it is ..."; NULL for TC_OTHER_FORMAT. */
const char *tc_advice_on(enum tc_format format);

#endif

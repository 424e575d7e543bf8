#include "format.h"

#include <regex.h>
#include <stdlib.h>

#define PPROF_START 32
#define TAR_MAGIC_AT 257
#define HAS(text, literal) (memmem((text).at, (text).size, literal, sizeof(literal) - 1) != NULL)

#define READ_BY(what, tool) tool, "it looks like " what ", which " tool " reads"

static const struct {
	const char *parser, *advice, *pattern;
} formats[] = {
	[TC_PERFETTO] = { READ_BY("a Perfetto trace", "tc-perfetto-parse"), NULL },
	[TC_TRACE_DAT] = { NULL,
			   "it is trace-cmd's binary format: run trace-cmd report FILE | tc-ftrace-parse",
			   NULL },
	[TC_PERF_DATA] = { NULL,
			   "it is perf's binary format: run perf script -i FILE | tc-stack-parse",
			   NULL },
	[TC_DARSHAN] = { NULL,
			 "it is a Darshan log, which holds counters and no calls: read it with darshan-parser, or trace the job with DFTracer",
			 NULL },
	[TC_CPUPROFILE] = { NULL,
			    "it is a V8 .cpuprofile: convert it to pprof or folded stacks for tc-stack-parse, or open it in Chrome's DevTools",
			    NULL },
	[TC_ARCHIVE] = { NULL, "it is an archive of files: unpack it first", NULL },
	[TC_PPROF] = { READ_BY("a pprof profile", "tc-stack-parse"), NULL },
	[TC_CHROME_JSON] = { READ_BY("a DFTracer or Chrome trace", "tc-dft-parse"),
			     "\"ph\" *:|\"traceEvents\"|\"schemaVersion\"" },
	[TC_RECORDS] = { NULL,
			 "it looks like records already, which tc-hierarchy, tc-groupby and tc-table read",
			 "^\\{\".*\\}\r?$" },
	[TC_FTRACE_TEXT] = { READ_BY("an ftrace or systrace trace", "tc-ftrace-parse"),
			     "^# tracer:|^TRACE:|^<!DOCTYPE|^<html|^cpus=|-[0-9]+ .*\\[[0-9]{3}\\] .*[0-9]: |\\| +[^ ]+\\(\\)" },
	[TC_LOCK_LOG] = { READ_BY("a lock log", "tc-mutrace-bucket"),
			  "^([0-9]+ ){3,4}(0x[0-9a-f]+|\\(nil\\)) [0-9]+" },
	[TC_STACK_TEXT] = { READ_BY("sampled stacks", "tc-stack-parse"),
			    ";.* [0-9.]+\r?$|^[ \t]+[0-9a-f]+ .*\\(.*\\)|^# ========" },
};

const char *tc_parser_of(enum tc_format format)
{
	return formats[format].parser;
}

const char *tc_advice_on(enum tc_format format)
{
	return formats[format].advice;
}

static bool has_at(struct tc_str text, size_t offset, struct tc_str magic)
{
	return text.size >= offset &&
	       tc_starts(tc_between(text.at + offset, text.at + text.size), magic);
}

static bool has_control_bytes(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i++)
		if ((uint8_t)text.at[i] < ' ' &&
		    (!text.at[i] || !strchr("\t\n\r\f\033", text.at[i])))
			return true;
	return false;
}

/* A Perfetto trace is a run of packets, each the byte 0x0a, a size and a protobuf message. */
static bool is_perfetto(struct tc_str text)
{
	size_t at = 0, packets = 0;

	for (; at < text.size && packets < 3; packets++) {
		size_t size = 0;
		uint8_t byte = 0x80;

		if (text.at[at++] != '\n')
			return false;
		for (size_t shift = 0; byte & 0x80 && at < text.size && shift < 32; shift += 7) {
			byte = (uint8_t)text.at[at++];
			size |= (size_t)(byte & 0x7f) << shift;
		}
		/* pprof starts the same way, but its messages begin with a number in field 1 or 2.
		 */
		if (size && at < text.size && (text.at[at] == 0x08 || text.at[at] == 0x10))
			return false;
		at += size;
	}
	return (packets > 1 || at == text.size || text.size == TC_SAMPLE_SIZE) &&
	       has_control_bytes(text);
}

/* A profile starts with the tag of one of its fields, and soon has a byte that text does not. */
static bool is_pprof(struct tc_str text)
{
	static const char tags[] =
		"\x0a\x12\x1a\x22\x2a\x32\x38\x40\x48\x50\x5a\x60\x68\x6a\x70\x78";

	return text.size && memchr(tags, text.at[0], sizeof(tags) - 1) &&
	       has_control_bytes((struct tc_str){ text.at, TC_MIN(text.size, PPROF_START) });
}

static bool is_cpuprofile(struct tc_str text)
{
	return tc_starts(tc_trim(text), TC_STR("{")) && HAS(text, "\"callFrame\"") &&
	       HAS(text, "\"nodes\"") && !HAS(text, "\"traceEvents\"") && !HAS(text, "\"args\"");
}

enum tc_format tc_certain_format(struct tc_str start)
{
	start.size = TC_MIN(start.size, TC_SAMPLE_SIZE);
	if (tc_starts(start, TC_STR("\x17\x08\x44tracing")))
		return TC_TRACE_DAT;
	if (tc_starts(start, TC_STR("PERFILE2")))
		return TC_PERF_DATA;
	/* After its version comes the number 6567223, in either byte order. */
	if (has_at(start, 8, TC_STR("75d\0\0\0\0\0")) || has_at(start, 8, TC_STR("\0\0\0\0\0d57")))
		return TC_DARSHAN;
	return is_perfetto(start)   ? TC_PERFETTO :
	       is_cpuprofile(start) ? TC_CPUPROFILE :
				      TC_OTHER_FORMAT;
}

static bool matches(struct tc_str text, const char *source)
{
	regmatch_t range = { 0, (regoff_t)text.size };
	regex_t pattern;

	if (regcomp(&pattern, source, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	char *const copy = tc_strdup(text);
	const bool found = regexec(&pattern, copy, 1, &range, REG_STARTEND) == 0;

	free(copy);
	regfree(&pattern);
	return found;
}

enum tc_format tc_likely_format(struct tc_str start)
{
	start.size = TC_MIN(start.size, TC_SAMPLE_SIZE);
	if (!start.size || tc_certain_format(start))
		return tc_certain_format(start);
	if (tc_starts(start, TC_STR("PK\3\4")) || has_at(start, TAR_MAGIC_AT, TC_STR("ustar")))
		return TC_ARCHIVE;
	if (is_pprof(start))
		return TC_PPROF;
	if (HAS(start, "\"ph\":")) /* most files of a job, without the cost of a pattern */
		return TC_CHROME_JSON;
	for (enum tc_format format = TC_CHROME_JSON; format < TC_COUNT(formats); format++)
		if (matches(start, formats[format].pattern))
			return format;
	return TC_OTHER_FORMAT;
}

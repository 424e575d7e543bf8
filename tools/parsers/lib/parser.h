/* What makes a tool a parser: folders as input, its options, and the rule on what it may lose. */
#ifndef TC_PARSER_H
#define TC_PARSER_H

#include "format.h"
#include "keys.h"
#include "ledger.h"

/* The code of the warning that a trace uses hashes whose names are not in the files read. */
#define TC_UNRESOLVED_HASHES "unresolved-hashes"
/* The code of the remark that the records depend on all the files that --job lists. */
#define TC_SEARCHED_JOB "searched-job"
/* The code of the failure of tc-dft-parse --hasty. */
#define TC_TOO_HASTY "too-hasty"

extern const struct tc_sifter tc_trace_sifter;

/* tc_open and tc_close, with a parser's options. In between, note each event in ledger.h. */
bool tc_open_parser(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv);
int tc_close_parser(struct tc_tool *t);

/* Reads until `size` bytes are unread or the file ends, and gives the unread bytes. */
struct tc_str tc_peek(struct tc_input *in, size_t size);

/* A warning about the current file, which it names. */
TC_PRINTF(2) void tc_warn_of_file(struct tc_tool *t, const char *format, ...);

/*
 * What a parser may lose; tc(7) has the rule. These name the file, and the line if it has lines.
 * No message may quote the line: it may hold a buffer or an argument, and warnings reach the page.
 * An event cannot be read, or the file is cut: a failure, unless --salvage counts it.
 */
TC_PRINTF(2) bool tc_skip(struct tc_tool *t, const char *format, ...);
/*
 * A writer's fault was mended, or a broken line was no event. Each format gives one warning for
 * each file. With --strict it is a failure, and only then is the result false.
 */
TC_PRINTF(2) bool tc_mend(struct tc_tool *t, const char *format, ...);

#endif

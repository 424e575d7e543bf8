/* A run's messages on stderr, and its first failure. All text is made safe for a terminal. */
#ifndef TC_LOG_H
#define TC_LOG_H

#include "system.h"

#include <stdarg.h>
#include <stdio.h>

#define TC_MAX_MESSAGE 2048

/* Declares `text`, and fills it from the printf arguments of the function around it. */
#define TC_FORMAT(text, format)                                                                    \
	char text[TC_MAX_MESSAGE];                                                                 \
	va_list arguments;                                                                         \
	va_start(arguments, format);                                                               \
	vsnprintf(text, sizeof(text), format, arguments);                                          \
	va_end(arguments)

enum tc_status { TC_OK, TC_FAILED, TC_MISUSE };

/* Set to TC_AS_RECORDS, this variable makes each message a record. tc(7) has its fields. */
#define TC_MESSAGES "TC_MESSAGES"
#define TC_AS_RECORDS "records"

enum tc_level { TC_REMARK, TC_WARNING, TC_FAILURE };

/* All of a message but its text. What does not apply is NULL or 0. tc(7) lists the codes. */
struct tc_message {
	enum tc_level level;
	const char *code, *file, *part;
	uint64_t line, count;
};

struct tc_log {
	const char *tool;
	bool stopped; /* by a failure, --help or --version; nothing more is said after that */
	enum tc_status status;
	struct tc_buf failed_tool, failure; /* for the tc-error record */
	struct tc_buf sentence, line, scratch;
	bool shows_progress, writes_records;
	struct tc_lineage lineage; /* the reader adds to it, and the writer acts on it */
};

void tc_log_init(struct tc_log *log, const char *tool);
void tc_log_free(struct tc_log *log);

/* People see "TOOL: warning: FILE:LINE: TEXT". A failure stops the run. Returns false. */
TC_PRINTF(3) bool tc_tell(struct tc_log *log, struct tc_message message, const char *format, ...);
#define tc_log_say(log, ...) tc_tell(log, (struct tc_message){ .level = TC_REMARK }, __VA_ARGS__)
#define tc_log_fail(log, ...) tc_tell(log, (struct tc_message){ .level = TC_FAILURE }, __VA_ARGS__)
/* A failure that is no fault of the input. */
#define TC_CANNOT_WRITE "cannot-write"
#define tc_fail_to_write(log, ...)                                                                 \
	tc_tell(log, (struct tc_message){ TC_FAILURE, .code = TC_CANNOT_WRITE }, __VA_ARGS__)
/* Stops the run without a word, unless it has stopped already. */
void tc_log_stop(struct tc_log *log, enum tc_status status, struct tc_str tool, struct tc_str why);

/* A line for a terminal, which the next message or the next progress overwrites. */
TC_PRINTF(2) void tc_show_progress(struct tc_log *log, const char *format, ...);
void tc_hide_progress(struct tc_log *log);

#endif

/* The grammar of one line: [WHO] [[CONTEXT]] [TIME] [(+ DELTA)] [[NR]] [[IP]] BODY [<SECONDS>]. */
#ifndef LINE_H
#define LINE_H

#include "parsers/lib/scan.h"

#define UNKNOWN INT64_MIN
#define SECOND INT64_C(1000000000)
#define DAY (86400 * SECOND)
#define MAX_TID 9999999
/* The top bits of a word times this are a hash of it. */
#define SCRAMBLE UINT64_C(0x9e3779b97f4a7c15)

/* How a line names its thread: not at all, as "12 " in a file, or as "[pid 12] " on stderr. */
enum who { UNNAMED, BARE, BRACKETED };
enum clock { NO_CLOCK, SECONDS, TIME_OF_DAY };
enum body { CALL, RESUMED, SIGNAL, EXIT };

enum ending {
	RETURNED,
	DIED,	  /* "= ?" and no duration: the thread ended within the call */
	SUSPENDED /* "<unfinished ...>" and the like: a later line may have the rest */
};

/* How much of a text is a line. */
enum extent { NOTHING, HEADER_ONLY, NO_ENDING, WHOLE };

/* Its texts keep strace's escapes. */
struct line {
	enum who who;
	int64_t tid;
	struct tc_str comm;

	enum clock clock;
	bool looks_relative; /* its seconds are padded, as -r pads them */
	size_t decimals;
	int64_t ts;

	enum body body;
	struct tc_str name; /* empty if a call resumes without it */
	struct tc_str args; /* as far as this line has them; of a signal or an exit, all its text */

	enum ending ending;
	int64_t result, dur;
	struct tc_str remark; /* what follows the result */
	struct tc_str error;
};

#define HEAD_BITS 3

/* An earlier line's text up to the point in its time, and what that meant. Starts as { 0 }. */
struct head {
	char text[2 * TC_LITERAL];
	size_t size;
	enum who who;
	enum clock clock;
	int64_t tid, seconds;
};

/* Reads as much as it can. What a line lacks is UNKNOWN or empty. */
enum extent parse_line(struct tc_str text, struct line *line);
/* The same, but far quicker for a line with the thread and the second of a recent one. */
enum extent parse_next_line(struct head heads[1 << HEAD_BITS], struct tc_str text,
			    struct line *line);
/* The two halves of parse_line. The first takes all that comes before the arguments. */
enum extent take_beginning(struct tc_str *rest, struct line *line);
bool parse_ending(struct tc_str text, struct line *line);

/* Decimal, 0x hex or 0 octal, with a sign. */
bool take_any_number(struct tc_str *rest, int64_t *number);

/* The same. Most descriptors and results are one digit. */
TC_INLINE bool take_number(struct tc_str *rest, int64_t *number)
{
	if (!rest->size || !tc_is_digit(rest->at[0]) || tc_is_digit(rest->at[1]) ||
	    rest->at[1] == 'x')
		return take_any_number(rest, number);
	*number = *take_bytes(rest, 1).at - '0';
	return true;
}

/* The time at which strace finished the line. */
static inline int64_t end_of_line(const struct line *line)
{
	return line->body == CALL && line->dur != UNKNOWN ? line->ts + line->dur : line->ts;
}

static inline bool succeeded(const struct line *line)
{
	return line->ending == RETURNED && line->result >= 0;
}

#endif

/* The fields of a trace's events, and what an event becomes. */
#ifndef EVENT_H
#define EVENT_H

#include "tc.h"

/* In the order of event_want_fields, so these are the scanner's own numbers. */
enum input_field {
	NAME = 1,
	CAT,
	PH,
	PID,
	TID,
	TS,
	DUR,
	ID,
	ID2,
	ID2_LOCAL,
	SCOPE,
	ARGS,
	ARG_NAME,
	ARG_VALUE,
	ARG_HASH,
	ARG_HHASH,
	ARG_FHASH,
	ARG_HOSTNAME,
	ARG_FNAME,
	ARG_P_IDX,
	ARG_LEVEL,
	ARG_RET,
	ARG_RET_SUM,
	ARG_RET_MIN,
	ARG_RET_MAX,
	ARG_RET_LEN,
	ARG_RET_LEN_SUM,
	ARG_STR_LEN,
	ARG_STR_LEN_SUM,
	ARG_S_LEN,
	ARG_S_LEN_SUM,
	ARG_BYTES,
	ARG_SIZE,
	ARG_SIZE_SUM,
	ARG_SIZE_MIN,
	ARG_SIZE_MAX,
	ARG_DFT_CNT,
	ARG_DUR,
	ARG_DUR_SUM,
	ARG_FREQ,
	ARG_COUNT,
	ARG_TIME,
	ARG_FREQUENCY,
	ARG_DURATION,
	INPUT_FIELDS
};

void event_want_fields(struct tc_scanner *scanner);

struct event {
	const struct tc_record *record;
	const struct tc_record *closing; /* the end of a pair, whose args count too; or NULL */
	enum tc_kind kind;
	uint32_t thread;
	int64_t start, dur; /* dur is -1 if there is none */
	int64_t count;	    /* of an aggregate */
	bool as_written;    /* start and dur are the record's ts and dur, in microseconds */
	bool is_chrome;	    /* so its args are the program's own, whatever their names */
	bool shows_phase, unfinished, unmatched;
};

#endif

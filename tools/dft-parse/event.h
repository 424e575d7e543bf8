/* The fields of a trace's events, and what an event becomes. */
#ifndef EVENT_H
#define EVENT_H

#include "parsers/lib/parser.h"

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
	ID2_GLOBAL,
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
	ARG_AVG_MS,
	ARG_DEVICE,
	ARG_STREAM,
	ARG_CORRELATION,
	INPUT_FIELDS
};

extern const char *const input_fields[INPUT_FIELDS];

/* Units, as powers of ten of nanoseconds. */
#define MICROSECONDS 3
#define SECONDS 9

#define NEVER INT64_MAX

struct event {
	const struct tc_record *record;
	const struct tc_record *closing; /* the end of a pair, whose args count too; or NULL */
	enum tc_kind kind;
	uint32_t thread;
	int64_t start, dur; /* dur is -1 if there is none */
	int64_t count;	    /* of an aggregate */
	int64_t caller_end; /* of a begin: when the complete event around it ends, or NEVER */
	char phase;	    /* as Chrome's letter */
	bool as_written;    /* start and dur are the record's ts and dur, in microseconds */
	bool is_chrome;	    /* so its args are the program's own, whatever their names */
	bool lost_time;	    /* so it has no place in time */
	bool shows_phase, unfinished, unmatched;
};

void event_want_fields(struct tc_scanner *scanner);
/* Scans the text of an event that was read before and kept. `scanner` may be { 0 }. */
struct tc_record event_rescan(struct tc_scanner *scanner, struct tc_str text);

/* Whether DFTracer intercepted the call in the C library. */
bool is_libc_layer(struct tc_str cat);
/* Arguments that only DFTracer and DataCrumbs write. */
#define TRACER_MARKS                                                                               \
	(TC_BIT(ARG_HHASH) | TC_BIT(ARG_FHASH) | TC_BIT(ARG_P_IDX) | TC_BIT(ARG_DFT_CNT) |         \
	 TC_BIT(ARG_SIZE_SUM))
/* Whether an event of a JSON document is from a .pfw trace that was turned into one. */
bool has_tracer_marks(const struct tc_record *record, char phase);

static inline char phase_of(const struct tc_record *record)
{
	const struct tc_str phase = tc_unquoted(tc_get(record, PH));

	if (phase.size != 1 || *phase.at == '0')
		return tc_has(record, DUR) ? 'X' : 'i';
	if (*phase.at == 'H') /* for a short while, DFTracer's hashes had a phase of their own */
		return 'M';
	/* The newest DFTracer numbers its phases. */
	return (char)(*phase.at >= '1' && *phase.at <= '4' ? "XCCM"[*phase.at - '1'] : *phase.at);
}

/* Reads nothing but the phase. Filling it in place is measurably quicker than returning it. */
static inline void start_event(struct event *event, const struct tc_record *record,
			       bool in_json_document)
{
	const char phase = phase_of(record);
	const bool is_chrome = in_json_document && !has_tracer_marks(record, phase);

	*event = (struct event){
		.record = record, .kind = TC_SPAN, .dur = -1, .phase = phase, .is_chrome = is_chrome
	};
}

/* The argument that names the event's host, or 0. */
static inline tc_field host_field_of(const struct event *event)
{
	if (tc_has(event->record, ARG_HHASH))
		return ARG_HHASH;
	return !event->is_chrome && tc_has(event->record, ARG_HOSTNAME) ? ARG_HOSTNAME : 0;
}

/* The Python versions of DataCrumbs start their lines with the pid, and write no id. */
static inline bool is_datacrumbs_python(const struct event *event)
{
	return event->record->layout->number_of[PID] == 1 && !event->is_chrome &&
	       !tc_has(event->record, ID) && host_field_of(event);
}

static inline bool is_begin(char phase)
{
	return phase == 'B' || phase == 'b' || phase == 'S';
}

static inline bool is_end(char phase)
{
	return phase == 'E' || phase == 'e' || phase == 'F';
}

/* Of a begin or an end: whether it pairs on its thread, rather than by an id. */
static inline bool is_on_thread(char phase)
{
	return phase == 'B' || phase == 'E';
}

TC_INLINE bool parse_time(struct tc_str value, int32_t unit, int64_t *ns)
{
	return unit == MICROSECONDS ? tc_to_time(value, ns) :
				      tc_parse_scaled(tc_unquoted(value), unit, ns);
}

#endif

/* The fields of a trace's events, and what an event becomes. */
#ifndef EVENT_H
#define EVENT_H

#include "parsers/lib/parser.h"

#define EVENT_FIELDS(X)                                                                            \
	X(NAME, "name")                                                                            \
	X(CAT, "cat")                                                                              \
	X(PH, "ph")                                                                                \
	X(PID, "pid")                                                                              \
	X(TID, "tid")                                                                              \
	X(TS, "ts")                                                                                \
	X(DUR, "dur")                                                                              \
	X(ID, "id")                                                                                \
	X(ID2, "id2")                                                                              \
	X(ID2_LOCAL, "id2.local")                                                                  \
	X(ID2_GLOBAL, "id2.global")                                                                \
	X(SCOPE, "scope")                                                                          \
	X(ARGS, "args")                                                                            \
	X(ARG_NAME, "args.name")                                                                   \
	X(ARG_VALUE, "args.value")                                                                 \
	X(ARG_HASH, "args.hash")                                                                   \
	X(ARG_HHASH, "args.hhash")                                                                 \
	X(ARG_FHASH, "args.fhash")                                                                 \
	X(ARG_HOSTNAME, "args.hostname")                                                           \
	X(ARG_FNAME, "args.fname")                                                                 \
	X(ARG_P_IDX, "args.p_idx")                                                                 \
	X(ARG_LEVEL, "args.level")                                                                 \
	X(ARG_RET, "args.ret")                                                                     \
	X(ARG_RET_SUM, "args.ret_sum")                                                             \
	X(ARG_RET_MIN, "args.ret_min")                                                             \
	X(ARG_RET_MAX, "args.ret_max")                                                             \
	X(ARG_RET_LEN, "args.ret_len")                                                             \
	X(ARG_RET_LEN_SUM, "args.ret_len_sum")                                                     \
	X(ARG_STR_LEN, "args.str_len")                                                             \
	X(ARG_STR_LEN_SUM, "args.str_len_sum")                                                     \
	X(ARG_S_LEN, "args.s_len")                                                                 \
	X(ARG_S_LEN_SUM, "args.s_len_sum")                                                         \
	X(ARG_CMD, "args.cmd")                                                                     \
	X(ARG_BYTES, "args.bytes")                                                                 \
	X(ARG_SIZE, "args.size")                                                                   \
	X(ARG_SIZE_SUM, "args.size_sum")                                                           \
	X(ARG_SIZE_MIN, "args.size_min")                                                           \
	X(ARG_SIZE_MAX, "args.size_max")                                                           \
	X(ARG_DFT_CNT, "args.dft_cnt")                                                             \
	X(ARG_DUR, "args.dur")                                                                     \
	X(ARG_DUR_SUM, "args.dur_sum")                                                             \
	X(ARG_FREQ, "args.freq")                                                                   \
	X(ARG_COUNT, "args.count")                                                                 \
	X(ARG_TIME, "args.time")                                                                   \
	X(ARG_FREQUENCY, "args.frequency")                                                         \
	X(ARG_DURATION, "args.duration")                                                           \
	X(ARG_AVG_MS, "args.avg ms")                                                               \
	X(ARG_DEVICE, "args.device")                                                               \
	X(ARG_STREAM, "args.stream")                                                               \
	X(ARG_CORRELATION, "args.correlation")                                                     \
	X(ARG_DEVICE_ID, "args.device_id")                                                         \
	X(ARG_STREAM_ID, "args.stream_id")                                                         \
	X(ARG_TID, "args.tid")                                                                     \
	X(ARG_COUNT_SUM, "args.count_sum")                                                         \
	X(ARG_DUR_STATS_SUM, "args.dur.sum")                                                       \
	X(ARG_SIZE_STATS_SUM, "args.size.sum")                                                     \
	X(ARG_FILENAME, "args.filename")                                                           \
	X(ARG_PATHNAME, "args.pathname")                                                           \
	X(ARG_CFG, "args.cfg")                                                                     \
	X(ARG_CFG_TIME_METRIC, "args.cfg.time_metric")
#define AS_ENUMERATOR(field, name) field,
#define AS_NAME(field, name) [field] = (name),

/* These are the scanner's own numbers, which start after its first field. */
enum input_field { SCANNERS_OWN_FIELD, EVENT_FIELDS(AS_ENUMERATOR) INPUT_FIELDS };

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
	bool as_written;    /* start and dur are the record's ts and dur, in whole microseconds */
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

/* Whether it is the event of that name, in quotes, that DFTracer writes about itself. */
static inline bool is_own_event(const struct tc_record *record, struct tc_str name)
{
	return TC_IS(tc_get(record, CAT), "\"dftracer\"") && tc_equal(tc_get(record, NAME), name);
}

/* Whether it is a row of dftracer_aggregator, whose `dur` and `size` are objects of statistics. */
static inline bool has_statistics(const struct tc_record *record)
{
	return tc_has(record, ARG_DUR_STATS_SUM) && tc_has(record, ARG_COUNT);
}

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

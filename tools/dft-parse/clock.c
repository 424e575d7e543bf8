#include "clock.h"

#define NANOSECONDS 0
#define MINUTE INT64_C(60000000000)
#define YEAR (MINUTE * 60 * 24 * 365)
/* A time or a duration beyond this counts from 1970. */
#define SINCE_1970 (30 * YEAR)

void clock_start_file(struct clock *clock)
{
	clock->dur_unit = clock->given_dur_unit;
	clock->evidence = (struct unit_evidence){ 0 };
	clock_start_trace(clock, false);
}

void clock_start_trace(struct clock *clock, bool has_envelope)
{
	clock->base = has_envelope ? preview_base(clock->preview) : 0;
	clock->first_time = 0;
}

void clock_check(struct clock *clock)
{
	if (shows_nanoseconds(&clock->evidence))
		tc_fail(clock->tool,
			"%s: its durations are in nanoseconds; name the file instead of piping it, or give --dur-unit ns",
			tc_file_name(clock->tool->in));
}

static bool refuse(struct clock *clock, const struct tc_record *record, tc_field field)
{
	const struct tc_str value = tc_get(record, field);

	if (!value.size)
		return tc_skip(clock->tool, "the event has no \"%s\"", input_fields[field]);
	return tc_skip(clock->tool, "\"%s\" is not a number, or is beyond 292 years",
		       input_fields[field]);
}

/*
 * A tracer that failed to read its clock writes 0. That is no time in a trace that counts from
 * 1970, nor for an instant or an empty span long before all else that PyTorch recorded.
 */
static bool is_zero_lost(struct clock *clock, const struct event *event)
{
	const struct metadata *const metadata = clock->preview->current;
	const int64_t others =
		clock->first_time ? clock->first_time : preview_first_time(clock->preview);
	int64_t dur = 0;

	parse_time(tc_get(event->record, DUR), metadata->unit, &dur);
	return others > SINCE_1970 || dur > SINCE_1970 ||
	       (metadata_trace(metadata)->envelope.is_kineto && others > MINUTE && !dur);
}

/* Clears `is_whole` unless the time is written as it will be printed: in whole microseconds. */
TC_INLINE bool read_time(struct tc_str value, int32_t unit, int64_t *ns, bool *is_whole)
{
	if (unit == MICROSECONDS && tc_to_whole_time(value, ns))
		return true;
	*is_whole = false;
	return parse_time(value, unit, ns);
}

bool clock_read_start(struct clock *clock, struct event *event)
{
	clock->is_start_as_written = !clock->base;
	if (!read_time(tc_get(event->record, TS), clock->preview->current->unit, &event->start,
		       &clock->is_start_as_written))
		return refuse(clock, event->record, TS);
	if (TC_UNLIKELY(!event->start))
		event->lost_time = is_zero_lost(clock, event);
	else if (TC_UNLIKELY(!clock->first_time))
		clock->first_time = event->start;
	/* A program that rewrote the trace may have added the base already. */
	if (!clock->base || (clock->base > SINCE_1970 && event->start >= clock->base))
		return true;
	return !__builtin_add_overflow(event->start, clock->base, &event->start) ||
	       tc_skip(clock->tool, "with the trace's base time, the event is beyond 292 years");
}

static int32_t dur_unit_of(const struct clock *clock)
{
	return clock->dur_unit < 0 ? clock->preview->current->unit : clock->dur_unit;
}

static bool check_end(struct clock *clock, const struct event *event)
{
	int64_t end;

	return !__builtin_add_overflow(event->start, event->dur, &end) ||
	       tc_skip(clock->tool, "the event ends beyond 292 years");
}

static void find_dur_unit(struct clock *clock, const struct event *span)
{
	if (tc_file_is_live(clock->tool->in)) {
		weigh_unit(&clock->evidence, span);
		if (clock->evidence.spans == UNIT_SAMPLE)
			clock_check(clock);
	} else if (preview_has_nanoseconds(clock->preview)) {
		clock->dur_unit = NANOSECONDS;
		tc_mend(clock->tool,
			"its durations are read as nanoseconds, since calls would cross otherwise");
	}
}

/* A writer that subtracts without a sign turns a negative duration into nearly 2^64. */
static bool parse_wrapped(struct tc_str value, int32_t unit, int64_t *ns)
{
	tc_wide number;

	if (!tc_parse_wide(tc_unquoted(value), 0, &number) || number >> 62 != 3)
		return false;
	for (number -= (tc_wide)1 << 64; unit--;)
		number *= 10;
	*ns = (int64_t)TC_MAX(number, -INT64_MAX);
	return true;
}

bool clock_read_span(struct clock *clock, struct event *span)
{
	const struct tc_str value = tc_get(span->record, DUR);

	if (TC_UNLIKELY(is_datacrumbs_python(span)) && clock->dur_unit < 0)
		find_dur_unit(clock, span);
	const int32_t unit = dur_unit_of(clock);

	span->dur = 0;
	span->as_written = clock->is_start_as_written && value.size;
	/* A dur of null is not one that was left out. */
	if (span->record->layout->fields & TC_BIT(DUR) &&
	    !read_time(value, unit, &span->dur, &span->as_written) &&
	    !parse_wrapped(value, unit, &span->dur))
		return refuse(clock, span->record, DUR);
	if (span->dur >= 0)
		return check_end(clock, span);
	/* An end of 0, or Chrome's -1, says that none came. Any other is a clock that went back. */
	const bool never_ended =
		TC_IS(tc_unquoted(value), "-1") || (tc_wide)span->start + span->dur <= clock->base;

	span->dur = never_ended ? -1 : 0;
	span->unfinished = true;
	return tc_mend(clock->tool, "a call with a negative \"dur\" is marked \"unfinished\"");
}

bool clock_read_total(struct clock *clock, struct event *event, tc_field field, int64_t calls)
{
	if (!parse_time(tc_get(event->record, field),
			field == ARG_TIME ? SECONDS : dur_unit_of(clock), &event->dur))
		return refuse(clock, event->record, field);
	if (event->dur < 0 || __builtin_mul_overflow(event->dur, calls, &event->dur))
		return tc_skip(clock->tool,
			       "the time of its calls is negative, or beyond 292 years");
	return check_end(clock, event);
}

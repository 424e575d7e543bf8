/* The lines that are not events. Some say that events were lost. */
#include "parser.h"

/* Perfetto's converter prints these whatever the trace holds. */
#define TRACECONV_COUNTS " 30624/30624   #P:4"

static void write_loss(struct parser *p, int64_t ts)
{
	struct trace *const trace = &p->trace;
	struct event *const event = &p->event;

	trace->loss.is_pending = false;
	event->header =
		(struct header){ .pid = UNKNOWN, .tid = UNKNOWN, .cpu = trace->loss.cpu, .ts = ts };
	event->name = PADDED("lost");
	event->body = (struct tc_str){ 0 };
	clear_event(event);
	if (trace->loss.count != UNKNOWN)
		add_arg(&event->args, (struct arg){ .key = PADDED("count"),
						    .number = (uint64_t)trace->loss.count,
						    .type = ARG_UNSIGNED });
	if (p->wants_events && tc_ok(&p->tool))
		write_event(p, event, (struct tc_str){ 0 });
}

void advance_time(struct parser *p, int64_t ts)
{
	struct trace *const trace = &p->trace;

	if (ts != UNKNOWN) {
		trace->has_time = true;
		trace->last_ts = ts;
	}
	if (TC_UNLIKELY(trace->loss.is_pending))
		write_loss(p, trace->has_time ? trace->last_ts : UNKNOWN);
}

static void end_pairing(struct trace *trace)
{
	trace->epoch++;
	abandon_asyncs(trace);
}

void resume_loss(struct trace *trace, struct loss loss)
{
	end_pairing(trace);
	trace->loss = loss;
}

static void lose(struct parser *p, int64_t cpu, int64_t count)
{
	struct trace *const trace = &p->trace;

	release_held_event(p);
	advance_time(p, UNKNOWN);
	end_pairing(trace);
	if (cpu != UNKNOWN)
		cpu_of(trace, cpu)->event.is_known = false;
	trace->loss = (struct loss){ .is_pending = true, .cpu = cpu, .count = count };
	trace->losses++;
	if (count != UNKNOWN &&
	    __builtin_add_overflow(trace->lost_events, count, &trace->lost_events))
		trace->lost_events = UINT64_MAX;
}

/* "CPU:1 [LOST 441 EVENTS]", or trace-cmd's "CPU:0 [12 EVENTS DROPPED]"; the count is optional. */
static bool read_lost_events(struct parser *p, struct tc_str rest)
{
	int64_t cpu, count = UNKNOWN;

	if (!TAKE(&rest, "CPU:") || !take_id(&rest, MAX_CPU, &cpu) || !TAKE(&rest, " ["))
		return false;
	TAKE(&rest, "LOST ");
	take_id(&rest, INT64_MAX, &count);
	take_blanks(&rest);
	if (!TC_IS(rest, "EVENTS]") && !TC_IS(rest, "EVENTS DROPPED]"))
		return false;
	lose(p, cpu, count);
	return true;
}

/* "1787/5393": the events in the buffer, and those that were written to it. */
static void read_entry_counts(struct parser *p, struct tc_str rest)
{
	int64_t kept, written;

	take_blanks(&rest);
	if (!take_id(&rest, INT64_MAX, &kept) || !TAKE(&rest, "/") ||
	    !take_id(&rest, INT64_MAX, &written) || kept >= written)
		return;
	/* Each CPU's file repeats the counts of the whole trace. */
	lose(p, UNKNOWN, p->trace.is_merged && p->trace.has_overrun ? UNKNOWN : written - kept);
	p->trace.has_overrun = true;
}

static void read_hash_line(struct parser *p, struct tc_str rest)
{
	int64_t cpu;

	if (TAKE(&rest, "# tracer:")) {
		/* Traces get joined with cat. */
		release_held_event(p);
		end_pairing(&p->trace);
		p->trace.is_graph = TC_IS(tc_trim(rest), "function_graph");
		tc_mark_understood(p->tool.in);
	} else if (TAKE(&rest, "# entries-in-buffer/entries-written:")) {
		p->forms.is_traceconv = TC_IS(rest, TRACECONV_COUNTS);
		read_entry_counts(p, rest);
	} else if (TAKE(&rest, "# latency:")) {
		take_until(&rest, '#');
		if (TAKE(&rest, "#"))
			read_entry_counts(p, rest);
	} else if (TAKE(&rest, "##### CPU ") && take_id(&rest, MAX_CPU, &cpu) &&
		   TAKE(&rest, " buffer started")) {
		lose(p, cpu, UNKNOWN);
	}
}

static bool is_numbered(struct tc_str rest, const char *before, const char *behind)
{
	return take(&rest, tc_str_of(before)) && take_digits(&rest).size &&
	       tc_equal(rest, tc_str_of(behind));
}

/* What trace-cmd and atrace say of their own. */
static bool is_remark(struct tc_str line)
{
	return is_numbered(line, "version = ", "") || is_numbered(line, "cpus=", "") ||
	       is_numbered(line, "CPU ", " is empty") || TC_IS(line, "TRACE:") ||
	       tc_starts(line, TC_STR("capturing trace"));
}

/* The latency format with the option `verbose`: "init 1 0 0 00000000 00000000 [0002a1f3] 0.001ms
 * (+0.002ms): ". */
bool refuse_line(struct parser *p, struct tc_str line)
{
	struct tc_str rest = line;
	uint64_t time;
	int64_t elapsed;

	while (take_until(&rest, '['), TAKE(&rest, "[")) {
		if (!take_hex(&rest, &time) || !TAKE(&rest, "] ") ||
		    !take_decimal(&rest, 3, &elapsed))
			continue;
		TAKE(&rest, "ms");
		if (TAKE(&rest, " (+") && !p->trace.held.is_held)
			return !tc_reject(
				&p->tool,
				"this is the latency format with the trace option verbose; echo 0 > options/verbose, and read the trace again");
	}
	return false;
}

static bool read_plain_note(struct parser *p, struct tc_str line)
{
	return is_remark(line) || read_lost_events(p, line);
}

bool read_note(struct parser *p, struct tc_str line)
{
	line = tc_trim(line);
	if (!line.size || read_plain_note(p, line))
		return true;
	/* A task's name may start with # too. */
	if (line.at[0] != '#' || is_damaged_event(line))
		return take_buffer_name(&line).size && read_plain_note(p, tc_trim(line));
	read_hash_line(p, line);
	return true;
}

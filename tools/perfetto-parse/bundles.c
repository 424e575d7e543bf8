/*
 * Reads bundles, each a stretch of one CPU's kernel events. After the CPU, their items hold:
 *   KERNEL_EVENT  the tid, the event's id, the flags plus 1, a symbol's text, and its own message
 *   SWITCH        the state left, and the next task's tid, priority and name
 *   WAKING        the woken task's tid, CPU, priority and name, and the flags plus 1
 *   KERNEL_LOSS   whether it concerns all CPUs
 */
#include "trace.h"

enum {
	CPU = 1,
	EVENT = 2,
	LOST_EVENTS = 3,
	COMPACT = 4,
	CLOCK = 5,
	CLOCK_READING = 6,
	BOOTTIME_READING = 7,
	LAST_READ_EVENT = 9,
	PREVIOUS_END = 10
};
enum { GLOBAL_CLOCK = 2, RAW_CLOCK = 4 };
enum { EVENT_TIME = 1, EVENT_TID = 2, EVENT_FLAGS = 5 };
enum { SWITCH_TIMES = 1, NAMES = 5, WAKING_TIMES = 7, WAKING_FLAGS = 12 };

#define COLUMNS 4
/* In the order of their items. The last holds positions among the bundle's NAMES. */
static const uint32_t switch_columns[COLUMNS] = { 2, 3, 4, 6 },
		      waking_columns[COLUMNS] = { 8, 9, 10, 11 };

struct bundle {
	struct trace *trace;
	const struct sequence *sequence;
	uint32_t cpu, clock;
	struct message compact;
	uint32_t *names;
	size_t name_count, name_capacity;
};

static struct time at(const struct bundle *b, uint64_t timestamp)
{
	return (struct time){ b->clock, (int64_t)timestamp };
}

static struct tc_buf *start_cpu_item(const struct bundle *b, enum item_type type)
{
	struct tc_buf *const item = start_item(b->trace, type);

	tc_put_varint(item, b->cpu);
	return item;
}

static uint32_t find_clock(struct clocks *clocks, const struct message *bundle)
{
	const uint64_t kind = number_in(bundle, CLOCK);
	const uint32_t boottime = clock_of(clocks, BOOTTIME, 0);

	if (kind < GLOBAL_CLOCK)
		return boottime;
	const uint32_t clock =
		clock_of(clocks, kind == RAW_CLOCK ? MONOTONIC_RAW : FTRACE_CLOCK, 0);

	if (has(bundle, CLOCK_READING) && has(bundle, BOOTTIME_READING))
		add_snapshot(clocks, (struct time){ clock, signed_in(bundle, CLOCK_READING) },
			     (struct time){ boottime, signed_in(bundle, BOOTTIME_READING) });
	return clock;
}

/* Checks the event's own fields, and notes what is needed before the replay. */
static uint32_t inspect(const struct bundle *b, const struct tc_wire_field *payload,
			struct time time)
{
	struct trace *const trace = b->trace;
	const uint32_t symbol_field = kernel_event(trace->events, payload->number)->symbol_field;
	struct message fields;
	int64_t ts;

	decode(&fields, payload->bytes, &trace->is_malformed);
	check_limit(trace, payload->bytes.size <= MAX_TEXT, "a kernel event is larger than 1 MiB");
	if (payload->number == TASK_NEWTASK && to_trace_time(&trace->clocks, time, &ts))
		note_birth(&trace->tasks, ts, id_in(&fields, TASK_PID));
	if (!symbol_field)
		return 0;
	return add_text(trace, look_up(&trace->sequences, b->sequence, KERNEL_SYMBOLS,
				       number_in(&fields, symbol_field)));
}

static void read_event(const struct bundle *b, struct tc_str bytes)
{
	struct trace *const trace = b->trace;
	struct tc_wire_field payload = { 0 };
	uint64_t timestamp = UINT64_MAX, tid = 0, flags = 0;

	for (struct tc_wire_field field; next_field(&bytes, &field, &trace->is_malformed);) {
		if (field.type == TC_DELIMITED)
			payload = field;
		else if (field.number == EVENT_TIME)
			timestamp = field.value;
		else if (field.number == EVENT_TID)
			tid = field.value;
		else if (field.number == EVENT_FLAGS)
			flags = field.value + 1;
	}
	if (!kernel_event(trace->events, payload.number)) {
		tally(&trace->notices.unknown_events, payload.number);
		return;
	}
	const uint32_t symbol = inspect(b, &payload, at(b, timestamp));
	struct tc_buf *const item = start_cpu_item(b, KERNEL_EVENT);

	tc_put_varint(item, (uint32_t)tid);
	tc_put_varint(item, payload.number);
	tc_put_varint(item, flags);
	tc_put_varint(item, symbol);
	tc_put(item, payload.bytes);
	add_item(trace, at(b, timestamp));
}

static void read_columns(const struct bundle *b, enum item_type type, uint32_t time_column,
			 const uint32_t *numbers)
{
	struct repeated times = repeated_in(&b->compact, time_column), columns[COLUMNS];
	struct repeated flags = repeated_in(&b->compact, WAKING_FLAGS);
	bool is_sound = true;
	uint64_t value = 0;

	for (size_t i = 0; i < COLUMNS; i++)
		columns[i] = repeated_in(&b->compact, numbers[i]);
	for (uint64_t timestamp = 0, delta; is_sound && next_number(&times, &delta);) {
		struct tc_buf *const item = start_cpu_item(b, type);

		for (size_t i = 0; i < COLUMNS && is_sound; i++) {
			is_sound = next_number(&columns[i], &value) &&
				   (i < COLUMNS - 1 || value < b->name_count);
			tc_put_varint(item, is_sound && i == COLUMNS - 1 ? b->names[value] : value);
		}
		if (type == WAKING)
			tc_put_varint(item, next_number(&flags, &value) ? value + 1 : 0);
		timestamp += delta;
		if (is_sound)
			add_item(b->trace, at(b, timestamp));
	}
	check_limit(b->trace, is_sound && !next_number(&columns[0], &value),
		    "a packet's columns of scheduler events do not match");
}

static void read_compact(struct bundle *b)
{
	struct repeated names = repeated_in(&b->compact, NAMES);

	for (struct tc_str name; next_text(&names, &name);) {
		TC_GROW(b->names, b->name_capacity, b->name_count + 1);
		b->names[b->name_count++] = add_text(b->trace, name);
	}
	read_columns(b, SWITCH, SWITCH_TIMES, switch_columns);
	read_columns(b, WAKING, WAKING_TIMES, waking_columns);
	tc_free(b->names);
}

/* A loss lies just before the bundle's earliest event. */
static void add_loss(const struct bundle *b, const struct message *bundle, bool is_of_all_cpus)
{
	struct repeated events = repeated_in(bundle, EVENT);
	struct repeated columns[] = { repeated_in(&b->compact, SWITCH_TIMES),
				      repeated_in(&b->compact, WAKING_TIMES) };
	uint64_t earliest = UINT64_MAX, first;

	for (struct message event; next_message(&events, &event);)
		earliest = TC_MIN(earliest, number_in(&event, EVENT_TIME));
	for (size_t i = 0; i < TC_COUNT(columns); i++)
		if (next_number(&columns[i], &first))
			earliest = TC_MIN(earliest, first);
	tc_put_varint(start_cpu_item(b, KERNEL_LOSS), is_of_all_cpus);
	add_item(b->trace, earliest == UINT64_MAX ?
				   (struct time){ b->trace->clocks.trace_clock, b->trace->latest } :
				   at(b, earliest));
}

/* Where a ring buffer overwrote the oldest bundles, each CPU's record starts at another time. */
static void note_start(const struct bundle *b, const struct message *bundle)
{
	struct trace *const trace = b->trace;
	struct cpu *const cpu = cpu_of(trace, b->cpu);
	const uint32_t field = has(bundle, PREVIOUS_END) ? PREVIOUS_END : LAST_READ_EVENT;
	int64_t ts;

	if (!cpu->has_bundle && number_in(bundle, field) &&
	    to_trace_time(&trace->clocks, at(b, number_in(bundle, field)), &ts))
		trace->all_cpus_start = TC_MAX(trace->all_cpus_start, ts);
	cpu->has_bundle = true;
}

void read_bundle(struct trace *trace, const struct packet *packet)
{
	const struct message *const bundle = &packet->payload;
	struct repeated events = repeated_in(bundle, EVENT);
	struct bundle b = { .trace = trace,
			    .sequence = packet->sequence,
			    .cpu = (uint32_t)number_in(bundle, CPU) };

	if (!check_limit(trace, number_in(bundle, CPU) <= MAX_CPU, "a CPU's number is over 65535"))
		return;
	b.clock = find_clock(&trace->clocks, bundle);
	decode_field(&b.compact, bundle, COMPACT);
	note_start(&b, bundle);
	read_event_descriptors(trace, bundle);
	if (number_in(bundle, LOST_EVENTS) || packet->sequence->lost_bundles)
		add_loss(&b, bundle, packet->sequence->lost_bundles);
	packet->sequence->lost_bundles = false;
	read_compact(&b);
	for (struct tc_str event; next_text(&events, &event);)
		read_event(&b, event);
}

/*
 * Stack samples. An item holds the pid, the tid, the CPU plus 1, the event's text, and each frame's
 * text, root first.
 */
#include "write.h"

#include <inttypes.h>

enum {
	CPU = 1,
	PID = 2,
	TID = 3,
	CALLSTACK = 4,
	RECORDS_LOST = 17,
	SKIP_REASON = 18,
	PRODUCER_EVENT = 19
};
enum { CALLSTACK_FRAMES = 2, FRAME_FUNCTION = 2, FRAME_MAPPING = 3, MAPPING_PATH = 7 };
enum { TIMEBASE = 1 };
enum { TRACEPOINT = 3, COUNTER = 4, RAW_EVENT = 5, TIMEBASE_NAME = 10 };
enum { TRACEPOINT_NAME = 1, RAW_TYPE = 1, RAW_CONFIG = 2 };

static void find(struct message *entry, struct trace *trace, const struct sequence *sequence,
		 enum table table, uint64_t id)
{
	decode(entry, look_up(&trace->sequences, sequence, table, id), &trace->is_malformed);
}

/* Code without a symbol is named by its file, in brackets, as tc-stack-parse names it. */
static uint32_t name_frame(struct trace *trace, const struct sequence *sequence, uint64_t id)
{
	struct message frame, mapping;
	struct tc_str file = { 0 };

	find(&frame, trace, sequence, FRAMES, id);
	const struct tc_str function = look_up(&trace->sequences, sequence, FUNCTION_NAMES,
					       number_in(&frame, FRAME_FUNCTION));

	if (function.size)
		return add_text(trace, function);
	find(&mapping, trace, sequence, MAPPINGS, number_in(&frame, FRAME_MAPPING));
	struct repeated path = repeated_in(&mapping, MAPPING_PATH);

	for (uint64_t component; next_number(&path, &component);)
		file = look_up(&trace->sequences, sequence, PATH_COMPONENTS, component);
	trace->body.size = 0;
	tc_put_char(&trace->body, '[');
	tc_put(&trace->body, file.size ? file : TC_STR("unknown"));
	tc_put_char(&trace->body, ']');
	return add_text(trace, tc_content(&trace->body));
}

/* What made the recorder take the sequence's samples, by perf's name for it. */
static uint32_t name_event(struct trace *trace, const struct sequence *sequence)
{
	static const char *const counters[] = { "cpu-clock",
						"cpu-clock",
						"page-faults",
						"task-clock",
						"context-switches",
						"cpu-migrations",
						"minor-faults",
						"major-faults",
						"alignment-faults",
						"emulation-faults",
						"cycles",
						"instructions",
						"cache-references",
						"cache-misses",
						"branches",
						"branch-misses",
						"bus-cycles",
						"stalled-cycles-frontend",
						"stalled-cycles-backend",
						"ref-cycles" };
	struct message defaults, timebase, inner;

	decode(&defaults, tc_content(&sequence->sample_defaults), &trace->is_malformed);
	if (!has(&defaults, TIMEBASE))
		return 0;
	decode_field(&timebase, &defaults, TIMEBASE);
	decode_field(&inner, &timebase, has(&timebase, TRACEPOINT) ? TRACEPOINT : RAW_EVENT);
	const uint64_t counter = number_in(&timebase, COUNTER);

	trace->body.size = 0;
	if (has(&timebase, TIMEBASE_NAME))
		tc_put(&trace->body, text_in(&timebase, TIMEBASE_NAME));
	else if (has(&timebase, TRACEPOINT))
		tc_put(&trace->body, text_in(&inner, TRACEPOINT_NAME));
	else if (has(&timebase, RAW_EVENT))
		tc_putf(&trace->body, "raw-%" PRIu64 "-0x%" PRIx64, number_in(&inner, RAW_TYPE),
			number_in(&inner, RAW_CONFIG));
	else if (counter < TC_COUNT(counters))
		tc_put(&trace->body, tc_str_of(counters[counter]));
	else
		tc_putf(&trace->body, "counter-%" PRIu64, counter);
	return add_text(trace, tc_content(&trace->body));
}

void read_sample(struct trace *trace, const struct packet *packet)
{
	const struct message *const sample = &packet->payload;
	struct message callstack;
	size_t size = 0;

	trace->notices.counts[LOST_SAMPLES] +=
		number_in(sample, RECORDS_LOST) + has(sample, SKIP_REASON);
	if (has(sample, RECORDS_LOST) || has(sample, SKIP_REASON) || has(sample, PRODUCER_EVENT))
		return;
	struct tc_buf *const item = start_item(trace, SAMPLE);

	tc_put_varint(item, (uint32_t)id_in(sample, PID));
	tc_put_varint(item, (uint32_t)id_in(sample, TID));
	tc_put_varint(item, has(sample, CPU) ? (uint32_t)number_in(sample, CPU) + UINT64_C(1) : 0);
	tc_put_varint(item, name_event(trace, packet->sequence));
	find(&callstack, trace, packet->sequence, CALLSTACKS, number_in(sample, CALLSTACK));
	trace->notices.counts[NAMELESS] += has(sample, CALLSTACK) && !callstack.bytes.at;
	struct repeated frames = repeated_in(&callstack, CALLSTACK_FRAMES);

	for (uint64_t id;
	     next_number(&frames, &id) &&
	     check_limit(trace, size <= MAX_DETAILS, "a stack is larger than 4 MiB");) {
		const uint32_t name = name_frame(trace, packet->sequence, id);

		tc_put_varint(item, name);
		size += text_of(trace, name).size;
	}
	add_packet_item(trace, packet);
}

void replay_sample(struct trace *trace, int64_t ts, struct tc_str item)
{
	const int64_t pid = (int32_t)take_varint(&item);
	struct task *const task = task_at(&trace->tasks, (int32_t)take_varint(&item), ts);
	const int64_t cpu = (int64_t)take_varint(&item) - 1;
	const struct tc_str event = text_of(trace, take_varint(&item));
	const struct tc_str process = process_name(&trace->tasks, pid, ts);
	struct tc_buf *const stack = &trace->args;

	if (!trace->wants_events)
		return;
	if (task->pid != pid)
		set_pid(task, pid);
	stack->size = 0;
	tc_put_char(stack, '[');
	tc_put_string(stack, process.size    ? process :
			     task->comm.size ? tc_content(&task->comm) :
					       TC_STR("[unknown]"));
	while (item.size) {
		tc_put_char(stack, ',');
		tc_put_padded_string(stack, text_of(trace, take_varint(&item)));
	}
	tc_put_char(stack, ']');
	write_sample(trace, task, ts, cpu < 0 ? UNKNOWN : cpu, tc_content(stack), event);
}

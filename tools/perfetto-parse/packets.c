/* A packet's header, which concerns its sequence and its time, and who reads its payload. */
#include "trace.h"

#include <stdlib.h>

enum {
	TIMESTAMP = 8,
	SEQUENCE_ID = 10,
	INTERNED = 12,
	SEQUENCE_FLAGS = 13,
	STATE_CLEARED = 41,
	AFTER_LOSS = 42,
	CLOCK_ID = 58,
	DEFAULTS = 59,
	WRITER_PID = 79,
	FIRST_ON_SEQUENCE = 87,
	MACHINE_ID = 98,
};
enum { CLEARS_STATE = 1, NEEDS_STATE = 2 };

enum payload {
	NO_PAYLOAD = 0,
	BUNDLE = 1,
	PROCESS_TREE = 2,
	CLOCK_SNAPSHOT = 6,
	TRACK_EVENT_PACKET = 11,
	TRACE_CONFIG = 33,
	KERNEL_STATS = 34,
	TRACE_STATS = 35,
	SYNC_MARKER = 36,
	PROCESS_DESCRIPTOR = 43,
	THREAD_DESCRIPTOR = 44,
	SYSTEM_INFO = 45,
	TRIGGER = 46,
	PACKAGES = 47,
	ZLIB_PACKETS = 50,
	CHROME_METADATA = 51,
	TRACK_DESCRIPTOR = 60,
	PERF_SAMPLE = 66,
	CPU_INFO = 67,
	SERVICE_EVENT = 69,
	EXTENSION_DESCRIPTOR = 72,
	FRAME_EVENT = 76,
	UI_STATE = 78,
	TRACE_UUID = 89,
	ZSTD_PACKETS = 133,
};
enum { SYSTEM_NAME = 1, SYSTEM_PAGE_SIZE = 6, NAME_RELEASE = 3 };
enum { TRACING_STARTED = 2, KEEPS_KERNEL_BUFFER = 8 };

struct envelope {
	struct message header;
	struct tc_wire_field payload;
	uint64_t machine;
	int64_t writer;
	bool is_first;
};

static void split(struct envelope *envelope, struct tc_str bytes, bool *is_malformed)
{
	decode(&envelope->header, TC_STR(""), is_malformed);
	envelope->payload = (struct tc_wire_field){ .number = NO_PAYLOAD };
	envelope->machine = 0;
	envelope->writer = 0;
	envelope->is_first = false;
	for (struct tc_wire_field field; next_field(&bytes, &field, is_malformed);) {
		switch (field.number) {
		case TIMESTAMP:
		case SEQUENCE_ID:
		case INTERNED:
		case SEQUENCE_FLAGS:
		case STATE_CLEARED:
		case AFTER_LOSS:
		case CLOCK_ID:
		case DEFAULTS:
			set_field(&envelope->header, field);
			break;
		case WRITER_PID:
			envelope->writer = (int32_t)field.value;
			break;
		case FIRST_ON_SEQUENCE:
			envelope->is_first = field.value;
			break;
		case MACHINE_ID:
			envelope->machine = field.value;
			break;
		default:
			/* Any other number, such as the writer's uid, belongs to the header. */
			if (field.type == TC_DELIMITED)
				envelope->payload = field;
			else if (field.number <= PROCESS_TREE)
				*is_malformed = true;
		}
	}
}

/* False if the packet needs state that was lost. */
static bool follow_sequence(struct trace *trace, struct sequence *sequence,
			    const struct envelope *envelope)
{
	const struct message *const header = &envelope->header;
	const uint64_t flags = number_in(header, SEQUENCE_FLAGS);
	struct message inner;

	/* Traces that were joined with cat use the same ids. */
	sequence->has_packets &= !envelope->is_first;
	/* A sequence's first packet claims a loss too. Then only its state can be missing. */
	if (number_in(header, AFTER_LOSS)) {
		trace->notices.counts[SEQUENCE_GAPS] += sequence->has_packets;
		sequence->lost_bundles |= sequence->has_packets;
		sequence->lacks_state = true;
	}
	sequence->has_packets = true;
	if (flags & CLEARS_STATE || number_in(header, STATE_CLEARED))
		reset_sequence(&trace->sequences, sequence);
	if (sequence->lacks_state && flags & NEEDS_STATE)
		return false;
	if (has(header, DEFAULTS)) {
		decode_field(&inner, header, DEFAULTS);
		read_defaults(sequence, &inner);
	}
	if (has(header, INTERNED)) {
		decode_field(&inner, header, INTERNED);
		read_interned(&trace->sequences, sequence, &inner);
	}
	return true;
}

static void read_time(struct trace *trace, struct packet *packet, const struct envelope *envelope)
{
	const struct message *const header = &envelope->header;
	const uint64_t id = number_in(header, CLOCK_ID) ? number_in(header, CLOCK_ID) :
			    envelope->payload.number == SERVICE_EVENT ? BOOTTIME :
									packet->sequence->clock_id;
	const uint32_t clock = clock_of(&trace->clocks, id, packet->sequence->number);

	packet->has_time = has(header, TIMESTAMP);
	if (packet->has_time)
		packet->time = read_timestamp(&trace->clocks, clock, number_in(header, TIMESTAMP));
}

static void read_system_info(struct trace *trace, const struct message *info)
{
	struct message name;
	char *end;

	decode_field(&name, info, SYSTEM_NAME);
	char *const release = tc_strdup(text_in(&name, NAME_RELEASE));
	const unsigned long major = strtoul(release, &end, 10);

	if (major && *end == '.')
		trace->kernel_version = (uint32_t)(100 * major + strtoul(end + 1, NULL, 10));
	if (number_in(info, SYSTEM_PAGE_SIZE))
		trace->page_size = number_in(info, SYSTEM_PAGE_SIZE);
	tc_free(release);
}

static void read_message(struct trace *trace, struct packet *packet,
			 const struct tc_wire_field *payload)
{
	const struct message *const message = &packet->payload;

	decode(&packet->payload, payload->bytes, &trace->is_malformed);
	switch (payload->number) {
	case BUNDLE:
		read_bundle(trace, packet);
		break;
	case TRACK_EVENT_PACKET:
		read_track_event(trace, packet);
		break;
	case PERF_SAMPLE:
		read_sample(trace, packet);
		break;
	case FRAME_EVENT:
		read_frame(trace, packet);
		break;
	case PROCESS_TREE:
		read_process_tree(trace, packet);
		break;
	case TRACK_DESCRIPTOR:
		read_track_descriptor(trace, packet);
		break;
	case THREAD_DESCRIPTOR:
		read_thread_descriptor(trace, packet);
		break;
	case PROCESS_DESCRIPTOR:
		read_process_descriptor(trace, packet);
		break;
	case CLOCK_SNAPSHOT:
		read_snapshot(&trace->clocks, message, packet->sequence->number);
		break;
	case SYSTEM_INFO:
		read_system_info(trace, message);
		break;
	case TRACE_STATS:
		read_trace_stats(&trace->notices, message);
		break;
	case KERNEL_STATS:
		read_kernel_stats(&trace->notices, message);
		trace->keeps_old_events |= number_in(message, KEEPS_KERNEL_BUFFER) != 0;
		break;
	case SERVICE_EVENT:
		/* Traces that were joined with cat have several starts. */
		if (number_in(message, TRACING_STARTED) && packet->has_time)
			trace->tracing_start =
				TC_MIN(trace->tracing_start, time_near(trace, packet));
		break;
	default:
		tally(&trace->notices.unread_packets, payload->number);
	}
}

static bool describes_recording(uint32_t payload)
{
	return payload == TRACE_CONFIG || payload == SYNC_MARKER || payload == TRACE_UUID ||
	       payload == EXTENSION_DESCRIPTOR || payload == UI_STATE || payload == TRIGGER ||
	       payload == PACKAGES || payload == CHROME_METADATA || payload == CPU_INFO;
}

static bool holds_events(uint32_t payload)
{
	return payload == BUNDLE || payload == TRACK_EVENT_PACKET || payload == PERF_SAMPLE ||
	       payload == FRAME_EVENT;
}

void read_packet(struct trace *trace, struct tc_str bytes, bool is_inflated)
{
	struct envelope envelope;
	struct packet packet;

	split(&envelope, bytes, &trace->is_malformed);
	const uint32_t payload = envelope.payload.number;

	trace->read_size += (int64_t)bytes.size;
	if (trace->is_malformed)
		return;
	if (payload == ZLIB_PACKETS || payload == ZSTD_PACKETS) {
		if (check_limit(trace, !is_inflated, "a compressed packet holds another"))
			read_compressed(trace, envelope.payload.bytes, payload == ZSTD_PACKETS);
		return;
	}
	if (!trace->has_machine)
		trace->machine = envelope.machine;
	trace->has_machine = true;
	if (envelope.machine != trace->machine) {
		trace->notices.counts[OTHER_MACHINES] += holds_events(payload);
		return;
	}
	packet.writer = envelope.writer;
	packet.sequence = sequence_of(&trace->sequences, number_in(&envelope.header, SEQUENCE_ID));
	if (!follow_sequence(trace, packet.sequence, &envelope)) {
		trace->notices.counts[STATELESS] += holds_events(payload);
		return;
	}
	read_time(trace, &packet, &envelope);
	if (payload != NO_PAYLOAD && !describes_recording(payload))
		read_message(trace, &packet, &envelope.payload);
}

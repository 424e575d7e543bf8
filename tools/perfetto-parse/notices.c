#include "notices.h"

#include <inttypes.h>

enum { KERNEL_PHASE = 1, KERNEL_CPU = 2, CPU_OVERRUN = 3, CPU_DROPPED = 8 };
enum { PHASE_START = 1, PHASE_END = 2 };
enum { STATS_BUFFER = 1, CHUNKS_OVERWRITTEN = 3, CHUNKS_DISCARDED = 18 };

static const char *const wordings[NOTICES] = {
	[MISTYPED] = "kernel events whose fields are not those of their kind",
	[TIMELESS] = "events that have no time on the trace's clock",
	[OTHER_MACHINES] = "packets of events from further machines, whose clocks are not joined",
	[KERNEL_OVERRUNS] = "events that the kernel lost (raise buffer_size_kb)",
	[LOST_SAMPLES] = "stack samples that the recorder lost or skipped",
	[STATELESS] = "packets left out because the names and times that they refer to were lost",
	[UNDESCRIBED] = "kernel events left out because their description was lost",
	[TOO_EARLY] = "kernel events left out because other CPUs' events of that time were lost",
	[KERNEL_GAPS] = "gaps in the kernel's events, across which nothing is paired",
	[SEQUENCE_GAPS] = "places where a writer's packets were lost",
	[LOST_CHUNKS] = "chunks of packets that a full buffer lost (raise size_kb)",
	[BEFORE_START] = "kernel events left out because they are older than the recording",
	[UNPAIRED] =
		"slices, calls or frames that have only one end in the trace, and give no record",
	[UNFINISHED] = "slices and frames without an end, which are marked \"unfinished\"",
	[NAMELESS] = "names that the trace refers to but does not have",
};

void tally(struct tally *all, uint32_t number)
{
	++*TC_MAP_AT(&all->counts, TC_BYTES(number));
}

static uint64_t sum_in(const struct message *outer, uint32_t field, uint32_t one, uint32_t other)
{
	struct repeated list = repeated_in(outer, field);
	uint64_t sum = 0;

	for (struct message entry; next_message(&list, &entry);)
		sum += number_in(&entry, one) + number_in(&entry, other);
	return sum;
}

void read_kernel_stats(struct notices *notices, const struct message *stats)
{
	const uint64_t lost = sum_in(stats, KERNEL_CPU, CPU_OVERRUN, CPU_DROPPED);

	if (number_in(stats, KERNEL_PHASE) == PHASE_START)
		notices->overruns_at_start = lost;
	else if (number_in(stats, KERNEL_PHASE) == PHASE_END && lost > notices->overruns_at_start)
		notices->counts[KERNEL_OVERRUNS] = lost - notices->overruns_at_start;
}

void read_trace_stats(struct notices *notices, const struct message *stats)
{
	notices->counts[LOST_CHUNKS] =
		sum_in(stats, STATS_BUFFER, CHUNKS_OVERWRITTEN, CHUNKS_DISCARDED);
}

static const char *packet_name(uint32_t number)
{
	static const char *const names[] = {
		[4] = "inode_file_map",
		[5] = "chrome_events",
		[7] = "sys_stats",
		[9] = "process_stats",
		[37] = "profile_packet",
		[38] = "battery",
		[39] = "android_log",
		[40] = "power_rails",
		[52] = "gpu_counter_event",
		[53] = "gpu_render_stage_event",
		[54] = "streaming_profile_packet",
		[56] = "heap_graph",
		[95] = "etw_events",
		[117] = "generic_kernel_task_state_event",
		[135] = "stack_sample",
	};

	return number < TC_COUNT(names) ? names[number] : NULL;
}

static void tell_tally(struct tc_tool *t, const char *what, const struct tally *all,
		       bool are_packets, bool has_events)
{
	struct tc_buf list = { 0 };

	for (uint32_t i = 0, number; i < all->counts.keys.count; i++) {
		memcpy(&number, tc_interned(&all->counts.keys, i).at, sizeof(number));
		tc_putf(&list, "%s%" PRIu64 " ", i ? ", " : "", all->counts.values[i]);
		if (are_packets && packet_name(number))
			tc_put(&list, tc_str_of(packet_name(number)));
		else
			tc_putf(&list, "of type %" PRIu32, number);
	}
	if (list.size && has_events)
		tc_warn_of_file(t, "%s that are not read: %s", what, tc_terminated(&list));
	else if (list.size)
		tc_skip(t, "the trace has only %s that are not read: %s", what,
			tc_terminated(&list));
	tc_buf_free(&list);
}

static void tell(struct tc_tool *t, enum notice notice, uint64_t count)
{
	if (notice < FIRST_DROPPED) {
		tc_skip(t, "%s: %" PRIu64, wordings[notice], count);
		return;
	}
	tc_warn_of_file(t, "%s: %" PRIu64, wordings[notice], count);
	if (notice < FIRST_WARNING)
		tc_note_dropped(t->in, count);
}

void tell_notices(struct tc_tool *t, const struct notices *notices, bool has_events)
{
	for (enum notice notice = 0; notice < NOTICES; notice++)
		if (notices->counts[notice])
			tell(t, notice, notices->counts[notice]);
	tell_tally(t, "kernel events", &notices->unknown_events, false, has_events);
	tell_tally(t, "packets", &notices->unread_packets, true, has_events);
}

void free_notices(struct notices *notices)
{
	TC_MAP_FREE(&notices->unread_packets.counts);
	TC_MAP_FREE(&notices->unknown_events.counts);
}

/* Hands what was read to the sorter, on the trace's clock. */
#include "trace.h"

#define LEAST_BUDGET ((size_t)8 << 20)

bool check_limit(struct trace *trace, bool is_within, const char *excess)
{
	if (!is_within) {
		trace->is_malformed = true;
		trace->excess = excess;
	}
	return is_within;
}

uint32_t add_text(struct trace *trace, struct tc_str text)
{
	if (!text.size || !check_limit(trace, text.size <= MAX_TEXT, "a text is longer than 1 MiB"))
		return 0;
	return tc_intern(&trace->texts, text);
}

struct cpu *cpu_of(struct trace *trace, uint32_t number)
{
	TC_GROW(trace->cpus, trace->cpu_capacity, number + (size_t)1);
	return &trace->cpus[number];
}

int64_t time_near(struct trace *trace, const struct packet *packet)
{
	int64_t ts;

	return packet->has_time && to_trace_time(&trace->clocks, packet->time, &ts) ? ts :
										      trace->latest;
}

void add_item(struct trace *trace, struct time time)
{
	if (trace->is_malformed)
		return;
	trace->has_events = true;
	/* An item can be far larger than its packet, so the file's size bounds the budget too. */
	trace->sorter.budget = TC_MIN(trace->memory, LEAST_BUDGET + 4 * (size_t)trace->read_size);
	if (to_trace_time(&trace->clocks, time, &trace->latest)) {
		tc_sorter_add(&trace->sorter, trace->latest, tc_content(&trace->item));
		return;
	}
	trace->waiting.budget = TC_MIN(trace->memory, LEAST_BUDGET);
	tc_put(&trace->item, TC_BYTES(time.clock));
	tc_put(&trace->item, TC_BYTES(time.ns));
	tc_sorter_add(&trace->waiting, 0, tc_content(&trace->item));
}

void add_packet_item(struct trace *trace, const struct packet *packet)
{
	if (packet->has_time)
		add_item(trace, packet->time);
	else
		trace->notices.counts[TIMELESS]++;
}

void add_waiting_items(struct trace *trace)
{
	struct tc_sorter *const waiting = &trace->waiting;

	link_all_clocks(&trace->clocks);
	for (tc_sorter_sort(waiting); tc_sorter_peek(waiting); tc_sorter_pop(waiting)) {
		struct tc_str item = waiting->item;
		struct time time;
		int64_t ts;

		item.size -= sizeof(time.clock) + sizeof(time.ns);
		memcpy(&time.clock, item.at + item.size, sizeof(time.clock));
		memcpy(&time.ns, item.at + item.size + sizeof(time.clock), sizeof(time.ns));
		/* A trace whose events are all on one clock needs no snapshot. */
		if (!trace->sorter.count && !trace->sorter.run_count &&
		    !to_trace_time(&trace->clocks, time, &ts))
			choose_trace_clock(&trace->clocks, time.clock);
		if (to_trace_time(&trace->clocks, time, &ts))
			tc_sorter_add(&trace->sorter, ts, item);
		else
			trace->notices.counts[TIMELESS]++;
	}
}

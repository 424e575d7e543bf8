/* Brings times onto the trace's clock, through snapshots: readings of several clocks at once. */
#ifndef CLOCKS_H
#define CLOCKS_H

#include "intern.h"
#include "message.h"

/* A time that names no clock is on the trace's, whichever that proves to be. */
enum { UNNAMED_CLOCK = 0, MONOTONIC = 3, MONOTONIC_RAW = 5, BOOTTIME = 6 };
/* The kernel's own trace clock, which has no id in the format. */
#define FTRACE_CLOCK UINT64_MAX

/* A reading in nanoseconds. `clock` is a number from clock_of. */
struct time {
	uint32_t clock;
	int64_t ns;
};

/* Starts as { 0 }, and then with start_clocks. */
struct clocks {
	TC_MAP(struct clock) all;
	struct time *readings; /* of all snapshots, each ended by one of clock TC_NONE */
	size_t reading_count, reading_capacity;
	uint32_t trace_clock;
	bool is_chosen; /* by a snapshot, or by use; later snapshots cannot change trace_clock */
};

void start_clocks(struct clocks *clocks);
/* Some ids mean another clock on each sequence. */
uint32_t clock_of(struct clocks *clocks, uint64_t id, uint32_t sequence);
void read_snapshot(struct clocks *clocks, const struct message *snapshot, uint32_t sequence);
void add_snapshot(struct clocks *clocks, struct time a, struct time b);
/* Makes use of the snapshots that had no known clock in them when they came. */
void link_all_clocks(struct clocks *clocks);
void choose_trace_clock(struct clocks *clocks, uint32_t clock);

/* A packet's timestamp, given in file order. Its `ns` is negative if it is out of range. */
struct time read_timestamp(struct clocks *clocks, uint32_t clock, uint64_t timestamp);
/* False if no snapshots lead to the trace's clock, or the result is negative or too large. */
bool to_trace_time(struct clocks *clocks, struct time time, int64_t *ns);
void free_clocks(struct clocks *clocks);

#endif

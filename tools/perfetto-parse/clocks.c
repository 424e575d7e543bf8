#include "clocks.h"

#define FIRST_PRIVATE_ID 64
#define LAST_PRIVATE_ID 127
#define MAX_HOPS 4
#define NO_ROUTE (MAX_HOPS + 1)
#define UNNAMED 0 /* the number of UNNAMED_CLOCK, which start_clocks adds first */

enum { SNAPSHOT_CLOCK = 1, SNAPSHOT_TRACE_CLOCK = 2 };
enum { CLOCK_ID = 1, CLOCK_TIMESTAMP = 2, CLOCK_IS_INCREMENTAL = 3, CLOCK_UNIT = 4 };

/* One instant on a clock, and on another that is nearer to the trace's. */
struct link {
	int64_t ns;
	struct time nearer;
};

struct clock {
	uint64_t unit; /* in nanoseconds */
	bool is_incremental;
	int64_t latest;
	uint32_t hops;	    /* to the trace's clock */
	struct link *links; /* in rising order */
	size_t link_count, link_capacity;
};

uint32_t clock_of(struct clocks *clocks, uint64_t id, uint32_t sequence)
{
	const uint64_t key[] = { id,
				 id >= FIRST_PRIVATE_ID && id <= LAST_PRIVATE_ID ? sequence : 0 };
	struct clock *const clock = TC_MAP_AT(&clocks->all, TC_BYTES(key));

	if (clocks->all.is_new)
		*clock = (struct clock){ .unit = 1, .hops = NO_ROUTE };
	return clocks->all.latest;
}

void start_clocks(struct clocks *clocks)
{
	clock_of(clocks, UNNAMED_CLOCK, 0);
	clocks->trace_clock = clock_of(clocks, BOOTTIME, 0);
	clocks->all.values[clocks->trace_clock].hops = 0;
}

static void add_link(struct clock *clock, uint32_t hops, struct link link)
{
	/* A shorter route replaces a longer one, and a clock that is set back starts anew. */
	if (hops < clock->hops ||
	    (clock->link_count && link.ns < clock->links[clock->link_count - 1].ns))
		clock->link_count = 0;
	clock->hops = hops;
	TC_GROW(clock->links, clock->link_capacity, clock->link_count + 1);
	clock->links[clock->link_count++] = link;
}

/* Links a snapshot's clocks to the one nearest to the trace's. Gives the next snapshot's start. */
static size_t link_snapshot(struct clocks *clocks, size_t start)
{
	const struct time *const first = &clocks->readings[start], *nearest = first, *reading;

	for (reading = first; reading->clock != TC_NONE; reading++)
		if (clocks->all.values[reading->clock].hops <
		    clocks->all.values[nearest->clock].hops)
			nearest = reading;
	for (reading = first; reading->clock != TC_NONE; reading++) {
		const uint32_t hops = clocks->all.values[nearest->clock].hops + 1;
		struct clock *const clock = &clocks->all.values[reading->clock];

		if (hops <= MAX_HOPS && hops <= clock->hops)
			add_link(clock, hops, (struct link){ reading->ns, *nearest });
	}
	return (size_t)(reading + 1 - clocks->readings);
}

void link_all_clocks(struct clocks *clocks)
{
	for (uint32_t pass = 0; pass < MAX_HOPS; pass++) {
		for (uint32_t i = 0; i < clocks->all.keys.count; i++)
			clocks->all.values[i].link_count = 0;
		for (size_t at = 0; at < clocks->reading_count;)
			at = link_snapshot(clocks, at);
	}
}

void choose_trace_clock(struct clocks *clocks, uint32_t clock)
{
	clocks->is_chosen = true;
	clocks->trace_clock = clock;
	for (uint32_t i = 0; i < clocks->all.keys.count; i++)
		clocks->all.values[i].hops = i == clock ? 0 : NO_ROUTE;
	link_all_clocks(clocks);
}

static void add_reading(struct clocks *clocks, struct time reading)
{
	if (reading.ns < 0)
		return;
	TC_GROW(clocks->readings, clocks->reading_capacity, clocks->reading_count + 1);
	clocks->readings[clocks->reading_count++] = reading;
}

static void end_snapshot(struct clocks *clocks, size_t start)
{
	add_reading(clocks, (struct time){ .clock = TC_NONE });
	link_snapshot(clocks, start);
}

void add_snapshot(struct clocks *clocks, struct time a, struct time b)
{
	const size_t start = clocks->reading_count;

	add_reading(clocks, a);
	add_reading(clocks, b);
	end_snapshot(clocks, start);
}

void read_snapshot(struct clocks *clocks, const struct message *snapshot, uint32_t sequence)
{
	const size_t start = clocks->reading_count;
	struct repeated list = repeated_in(snapshot, SNAPSHOT_CLOCK);

	for (struct message entry; next_message(&list, &entry);) {
		const uint32_t number = clock_of(clocks, number_in(&entry, CLOCK_ID), sequence);
		struct clock *const clock = &clocks->all.values[number];

		clock->unit = TC_MAX(number_in(&entry, CLOCK_UNIT), 1);
		clock->is_incremental = number_in(&entry, CLOCK_IS_INCREMENTAL);
		clock->latest = 0;
		add_reading(clocks,
			    read_timestamp(clocks, number, number_in(&entry, CLOCK_TIMESTAMP)));
	}
	end_snapshot(clocks, start);
	if (number_in(snapshot, SNAPSHOT_TRACE_CLOCK) && !clocks->is_chosen)
		choose_trace_clock(
			clocks,
			clock_of(clocks, number_in(snapshot, SNAPSHOT_TRACE_CLOCK), sequence));
}

struct time read_timestamp(struct clocks *clocks, uint32_t clock, uint64_t timestamp)
{
	struct clock *const own = &clocks->all.values[clock];
	const int64_t base = own->is_incremental ? own->latest : 0;
	int64_t ns;

	if (base < 0 || __builtin_mul_overflow((int64_t)timestamp, own->unit, &ns) ||
	    __builtin_add_overflow(ns, base, &ns))
		ns = -1;
	own->latest = ns;
	return (struct time){ clock, ns };
}

/* The last link at or before `ns`, or else the first link. */
static const struct link *link_for(const struct clock *clock, int64_t ns)
{
	size_t low = 0;

	for (size_t high = clock->link_count; high - low > 1;) {
		const size_t middle = low + (high - low) / 2;

		if (clock->links[middle].ns <= ns)
			low = middle;
		else
			high = middle;
	}
	return &clock->links[low];
}

bool to_trace_time(struct clocks *clocks, struct time time, int64_t *ns)
{
	while (time.clock != clocks->trace_clock && time.clock != UNNAMED) {
		if (time.ns < 0 || !clocks->all.values[time.clock].link_count)
			return false;
		const struct link *const link = link_for(&clocks->all.values[time.clock], time.ns);

		time.clock = link->nearer.clock;
		if (__builtin_add_overflow(time.ns - link->ns, link->nearer.ns, &time.ns))
			return false;
	}
	if (time.ns < 0)
		return false;
	clocks->is_chosen |= time.clock != UNNAMED;
	*ns = time.ns;
	return true;
}

void free_clocks(struct clocks *clocks)
{
	TC_MAP_FOR (clock, &clocks->all)
		tc_free(clock->links);
	TC_MAP_FREE(&clocks->all);
	tc_free(clocks->readings);
}

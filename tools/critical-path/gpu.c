/* tc-gpu's states. The others wait for the device that has the most time outside collectives. */
#include "threads.h"

struct device {
	word ids;
	uint32_t strand;
	struct tc_interval time;
	double communication, other;

	int64_t now; /* how far its strand has come */
	double kept; /* of its time in collectives */
};

struct period {
	int64_t length;
	uint32_t device, item;
};

struct devices {
	TC_MAP(struct device) all; /* by their ids */
	struct tc_sorter periods;
};

static enum state state_of(struct tc_str name, struct tc_str cause)
{
	if (TC_IS(name, "\"communication\""))
		return COMMUNICATION;
	if (!TC_IS(name, "\"idle\"") || TC_IS(cause, "\"queued\""))
		return GPU;
	return !cause.size || TC_IS(cause, "\"unknown\"") ? UNKNOWN : COMPUTING;
}

/* Its stack is the state, the cause of idling, and what is to blame. */
static struct item item_for(struct threads *s, const struct tc_record *record)
{
	static const enum thread_field names[] = { NAME, CAUSE, BECAUSE };
	struct item item = { .cat = word_of(s->graph, FIELD(CAT)),
			     .state = (uint16_t)state_of(FIELD(NAME), FIELD(CAUSE)) };

	for (size_t i = 0; i < TC_COUNT(names); i++) {
		if (!FIELD(names[i]).size)
			continue;
		item.caller = item.name ? frame_of(s->graph, item.caller, item.name) : 0;
		item.name = word_of(s->graph, FIELD(names[i]));
	}
	return item;
}

void take_gpu_state(struct threads *s, const struct tc_record *record, struct tc_interval time)
{
	static const enum thread_field id_fields[] = { HOST, SOURCE, PID, RANK, DEVICE };
	const word ids = members_of(s, record, id_fields, TC_COUNT(id_fields));
	const struct item item = item_for(s, record);

	if (!s->devices) {
		s->devices = tc_zeroed(1, sizeof(*s->devices));
		s->devices->periods =
			(struct tc_sorter){ .tool = s->graph->tool, .budget = s->graph->memory };
	}
	struct device *const device = TC_MAP_AT(&s->devices->all, TC_BYTES(ids));
	const struct period period = { tc_length(time), s->devices->all.latest,
				       item_of(s->graph, item) };

	if (s->devices->all.is_new)
		*device = (struct device){ ids, .time = NO_TIME };
	widen(&device->time, time);
	*(item.state == COMMUNICATION ? &device->communication : &device->other) +=
		(double)period.length;
	tc_sorter_add(&s->devices->periods, time.start, TC_BYTES(period));
}

/*
 * The other devices matter only to a replay, in which one of them may be the last. So each starts
 * with the last one, and without its waits for it: its collectives take no longer than that one's.
 */
static void add_period(struct graph *g, struct device *device, const struct device *last,
		       struct period period, int64_t start)
{
	if (device == last)
		device->now = TC_MAX(device->now, start);
	else if (get_item(g, period.item).state == COMMUNICATION)
		period.length = (int64_t)((double)period.length * device->kept);
	add_work(g, device->strand, device->now, period.item);
	device->now += TC_MIN(period.length, last->time.end - device->now);
	add_work(g, device->strand, device->now, item_of(g, (struct item){ .state = UNKNOWN }));
}

static void start_device(struct graph *g, struct device *device, const struct device *last)
{
	device->strand = add_strand(g, (struct strand){ device->ids, .ends_run = true });
	device->now = last->time.start;
	device->kept = device->communication > last->communication ?
			       last->communication / device->communication :
			       1;
}

void add_devices(struct threads *s, struct tc_interval run)
{
	struct graph *const g = s->graph;
	struct devices *const d = s->devices;
	const uint32_t unknown = item_of(g, (struct item){ .state = UNKNOWN });
	struct device *last = d->all.values;
	struct period period;

	TC_MAP_FOR (device, &d->all)
		last = device->other > last->other ? device : last;
	TC_MAP_FOR (device, &d->all)
		if (device != last)
			start_device(g, device, last);
	start_device(g, last, last); /* of strands that end together, the later one counts */
	TC_MAP_FOR (device, &d->all)
		add_work(g, device->strand, run.start, unknown);
	tc_sorter_sort(&d->periods);
	for (const void *next; (next = tc_sorter_peek(&d->periods)); tc_sorter_pop(&d->periods)) {
		memcpy(&period, next, sizeof(period));
		add_period(g, &d->all.values[period.device], last, period, d->periods.key);
	}
	TC_MAP_FOR (device, &d->all)
		add_work(g, device->strand, device->now + (run.end - last->now), unknown);
}

void free_devices(struct threads *s)
{
	if (!s->devices)
		return;
	TC_MAP_FREE(&s->devices->all);
	tc_sorter_clear(&s->devices->periods);
	tc_free(s->devices);
}

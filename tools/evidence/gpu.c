/*
 * What tc-gpu says of each device: its states, its steps, and the operators that it works for.
 * Rows are added at the end of each part, since only then is it known which devices were used and
 * how many steps they have.
 */
#include "stretch.h"
#include "strips.h"
#include "topic.h"

#include <stdlib.h>

/* A device counts as unused if its process's busiest device is this many times as busy. */
#define LEAST_USE 100

#define FIELDS(X)                                                                                  \
	X(DEVICE, "device", AS_WORD)                                                               \
	X(STREAM, "stream", AS_WORD)                                                               \
	X(STEP, "step", AS_NUMBER)                                                                 \
	X(OPERATOR, "operator", AS_WORD)                                                           \
	X(COLLECTIVE, "collective", AS_WORD)                                                       \
	X(WORLD_SIZE, "world_size", NOT_OF_SPANS)                                                  \
	X(CAUSE, "cause", NOT_OF_SPANS)                                                            \
	X(BECAUSE, "because", NOT_OF_SPANS)                                                        \
	X(STALL, "stall", NOT_OF_SPANS)                                                            \
	X(STALLED_BY, "stalled_by", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

enum { DEVICES, STATES, CAUSES, OPERATORS, STEPS, STEP_WORK, STEP_STATES, OVER_TIME };

static const struct table_plan tables[] = {
	[DEVICES] = { "gpu-device", { "of", "device", "world_size" } },
	[STATES] = { "gpu-state", { "of", "device", "name", "cause" } },
	[CAUSES] = { "gpu-cause", { "name", "cause", "because", "stall", "stalled_by" } },
	[OPERATORS] = { "gpu-operator", { "cat", "name", "step" } },
	[STEPS] = { "gpu-step", { "index", "steps" } },
	[STEP_WORK] = { "gpu-step-work", { "index", "steps" } },
	[STEP_STATES] = { "gpu-step-state", { "index", "steps", "name", "cause" } },
	[OVER_TIME] = { "gpu-strip", { "index", "width", "name", "cause" } },
	{ 0 },
};

static const struct tc_interval never = { INT64_MAX, INT64_MIN };

struct tally {
	int64_t count;
	tc_wide time;
};

struct device {
	word process, id, world_size;
	struct tc_interval window;
	struct tally work; /* its activities that do not communicate */
	tc_wide busy;
	int64_t step_count;
	struct strips strips;
	bool is_used;
};

struct step {
	uint32_t device;
	int64_t number;
	struct tc_interval on_host, on_device;
	struct tally work;
	tc_wide idle;
	tc_wide unexplained; /* idle time in which the trace may lack kernels or their launches */
};

/* The key of a tally of states. */
struct state {
	uint32_t step;
	word name, cause, because, stall, stalled_by;
};

/* Of the current part. */
struct gpus {
	TC_MAP(struct device) devices; /* by process and id */
	TC_MAP(struct step) steps;   /* by device and number, which is NO_STEP outside the steps */
	TC_MAP(struct tally) states; /* by struct state */
};

static void extend(struct tc_interval *extent, struct tc_interval time)
{
	extent->start = TC_MIN(extent->start, time.start);
	extent->end = TC_MAX(extent->end, time.end);
}

static void add_to_tally(struct tally *tally, struct tc_interval time)
{
	tally->count++;
	tally->time += tc_length(time);
}

static uint32_t device_of(struct gpus *g, word process, word id)
{
	const word key[] = { process, id };
	struct device *const device = TC_MAP_AT(&g->devices, TC_BYTES(key));

	if (g->devices.is_new)
		*device = (struct device){ process, id, .window = never };
	return g->devices.latest;
}

static struct step *step_of(struct pass *p, const struct item *item, word process)
{
	struct gpus *const g = p->state;
	const uint32_t device = device_of(g, process, get_word(p, item, DEVICE));
	int64_t number;

	if (!get_number(p, item, STEP, &number))
		number = NO_STEP;
	const int64_t key[] = { device, number };
	struct step *const step = TC_MAP_AT(&g->steps, TC_BYTES(key));

	if (g->steps.is_new) {
		*step = (struct step){ device, number, .on_host = never, .on_device = never };
		g->devices.values[device].step_count += number != NO_STEP;
	}
	return step;
}

static bool add_state(struct pass *p, const struct item *record)
{
	struct gpus *const g = p->state;
	struct tc_interval time;

	if (record->kind != TC_ASYNC || !FIELD_IS(p, record, CAT, "gpu-state"))
		return false;
	if (!get_interval(p, record, &time))
		return true;
	struct step *const step = step_of(p, record, process_of(p, record));
	struct device *const device = &g->devices.values[step->device];
	const struct state key = { g->steps.latest,
				   get_word(p, record, NAME),
				   get_word(p, record, CAUSE),
				   get_word(p, record, BECAUSE),
				   get_word(p, record, STALL),
				   get_word(p, record, STALLED_BY) };

	add_to_tally(TC_MAP_AT(&g->states, TC_BYTES(key)), time);
	extend(&step->on_host, time);
	extend(&device->window, time);
	strips_add(&device->strips, key.name, key.cause, time);
	device->world_size = get_word(p, record, WORLD_SIZE);
	if (key.cause)
		step->idle += tc_length(time);
	else
		device->busy += tc_length(time);
	if ((key.because && FIELD_IS(p, record, CAUSE, "queued")) ||
	    FIELD_IS(p, record, CAUSE, "unknown"))
		step->unexplained += tc_length(time);
	return true;
}

/* Counts an activity under its collective, or else its operator, or else its own name. */
static void add_to_operator(struct pass *p, const struct item *activity, bool is_in_step)
{
	const size_t field = get_word(p, activity, COLLECTIVE) ? COLLECTIVE :
			     get_word(p, activity, OPERATOR)   ? OPERATOR :
								 NAME;
	const word name = get_word(p, activity, field);
	/* An operator that clears memory for its kernel runs no more kernels for that. */
	const bool is_set = field == OPERATOR && (FIELD_IS(p, activity, CAT, "gpu_memset") ||
						  FIELD_IS(p, activity, CAT, "Memset"));
	const word cat = word_of(p->dictionary, field == COLLECTIVE ? TC_STR("\"collective\"") :
						field == OPERATOR   ? TC_STR("\"operator\"") :
								      TC_STR("\"activity\""));

	table_add(&p->tables[OPERATORS],
		  KEY(cat, name, is_in_step ? word_of(p->dictionary, TC_STR("true")) : 0),
		  &(struct entry){ .count = !is_set, .time = tc_length(activity->time) });
}

static void add_activity(struct pass *p, const struct item *span)
{
	struct gpus *const g = p->state;

	if (!get_word(p, span, STREAM))
		return;
	struct step *const step = step_of(p, span, p->thread->process);

	extend(&step->on_device, span->time);
	if (!get_word(p, span, COLLECTIVE)) {
		add_to_tally(&step->work, span->time);
		add_to_tally(&g->devices.values[step->device].work, span->time);
	}
	add_to_operator(p, span, step->number != NO_STEP);
}

/* Leaves out a device that a rank barely touches. It only seems idle: another rank uses it. */
static void report_devices(struct pass *p, struct gpus *g)
{
	TC_MAP(tc_wide) busiest = { 0 }; /* by process */

	TC_MAP_FOR (d, &g->devices) {
		tc_wide *const most = TC_MAP_AT(&busiest, TC_BYTES(d->process));

		*most = TC_MAX(*most, d->busy);
	}
	TC_MAP_FOR (d, &g->devices) {
		d->is_used = d->window.start < d->window.end &&
			     d->busy * LEAST_USE >= *TC_MAP_AT(&busiest, TC_BYTES(d->process));
		if (!d->is_used)
			continue;
		strips_report(&d->strips, &p->tables[OVER_TIME]);
		table_add(&p->tables[DEVICES], KEY(d->process, d->id, d->world_size),
			  &(struct entry){ d->work.count, d->work.time,
					   .wall = (tc_wide)d->window.end - d->window.start });
	}
	TC_MAP_FREE(&busiest);
}

/* The keys `index` and `steps` of the step's row. */
static struct key key_of_step(struct pass *p, const struct step *step)
{
	const struct gpus *const g = p->state;
	const int64_t width =
		stretch_width(g->devices.values[step->device].step_count, MOST_STEP_ROWS);

	if (step->number == NO_STEP)
		return (struct key){ 0 };
	return *KEY(number_word(p->dictionary, stretch_start(step->number, width)),
		    width > 1 ? number_word(p->dictionary, width) : 0);
}

/* Merges annotations that differ by a counter. A Python frame keeps its number, which is a line. */
static word family_of_call(struct pass *p, word call)
{
	const struct tc_str json = text_of(p->dictionary, call);

	return memmem(json.at, json.size, ".py(", strlen(".py(")) ? call :
								    family_of(p->dictionary, call);
}

static void report_state(struct pass *p, const struct state *state, struct tally tally)
{
	const struct gpus *const g = p->state;
	const struct step *const step = &g->steps.values[state->step];
	const struct device *const device = &g->devices.values[step->device];
	/* Idle time outside any traced call can be the example too, under the name "". */
	const word call = state->because || !state->cause ? state->because :
							    string_word(p->dictionary, TC_STR(""));
	struct entry entry = { tally.count, tally.time,
			       .example = { call, .longest = tally.time } };

	if (!device->is_used)
		return;
	const struct key when = key_of_step(p, step);

	table_add(&p->tables[STATES], KEY(device->process, device->id, state->name, state->cause),
		  &entry);
	table_add(&p->tables[STEP_STATES],
		  KEY(when.words[0], when.words[1], state->name, state->cause), &entry);
	entry.example.name = state->because;
	table_add(&p->tables[CAUSES],
		  KEY(state->name, state->cause, family_of_call(p, state->because), state->stall,
		      state->stalled_by),
		  &entry);
}

/*
 * The host runs ahead, so a step is timed on the device: it ends when host and device have both
 * finished it. It starts at its first activity, less the idle time that may have led up to that,
 * and never before the previous step's end.
 */
static void report_step(struct pass *p, const struct step *step, int64_t *latest_end)
{
	const struct key key = key_of_step(p, step);
	const tc_wide start =
		TC_MAX(*latest_end,
		       TC_MIN(step->on_device.start,
			      TC_MAX(step->on_host.start, step->on_device.start - step->idle)));

	*latest_end = TC_MAX(*latest_end, TC_MAX(step->on_device.end, step->on_host.end));
	table_add(&p->tables[STEPS], &key,
		  &(struct entry){ .count = 1,
				   .time = TC_MAX(*latest_end - start - step->unexplained, 0),
				   .wall = *latest_end - start });
	table_add(&p->tables[STEP_WORK], &key,
		  &(struct entry){ .count = step->work.count, .time = step->work.time });
}

static int by_device_and_number(const void *left, const void *right)
{
	const struct step *const a = left, *const b = right;

	return a->device != b->device ? TC_ORDER(a->device, b->device) :
					TC_ORDER(a->number, b->number);
}

static void report_steps(struct pass *p, struct gpus *g)
{
	int64_t latest_end = INT64_MIN;

	qsort(g->steps.values, g->steps.keys.count, sizeof(struct step), by_device_and_number);
	TC_MAP_FOR (step, &g->steps) {
		if (step > g->steps.values && step->device != step[-1].device)
			latest_end = INT64_MIN;
		if (g->devices.values[step->device].is_used && step->number != NO_STEP &&
		    step->on_device.start <= step->on_device.end)
			report_step(p, step, &latest_end);
	}
}

static void forget(struct pass *p)
{
	struct gpus *const g = p->state;

	TC_MAP_FOR (d, &g->devices)
		strips_free(&d->strips);
	TC_MAP_FREE(&g->devices);
	TC_MAP_FREE(&g->steps);
	TC_MAP_FREE(&g->states);
}

static void end_part(struct pass *p)
{
	struct gpus *const g = p->state;
	struct state state = { 0 };

	if (!g->devices.keys.count)
		return;
	report_devices(p, g);
	for (uint32_t i = 0; i < g->states.keys.count; i++) {
		tc_print((char *)&state, tc_interned(&g->states.keys, i));
		report_state(p, &state, g->states.values[i]);
	}
	report_steps(p, g);
	forget(p);
}

const struct topic gpu_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct gpus),
	.wakes_with = STREAM,
	.record = add_state,
	.span = add_activity,
	.end_part = end_part,
	.finish = forget,
};

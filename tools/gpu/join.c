/* Joins each activity to its launch, by reading both in the order of their correlation ids. */
#include "trace.h"

/* No two clocks of one machine are this far apart. */
#define LONGEST_SKEW 1000000000

struct join {
	struct trace *trace;
	struct launch launch; /* the last one taken from the sorter */
	bool has_launch, is_used;
	bool has_lost;			     /* a kernel, since the last activity */
	TC_MAP(struct kernel_traits) traits; /* by name, and whether it is a copy's */
	struct product counted;		     /* the latest whose operations a kernel was given */
	TC_MAP(int64_t) collectives;	     /* how many so far, by device, group and step */
};

/* An activity, and what the host says of it. */
struct joined {
	const struct activity *activity;
	const struct launch *launch; /* or NULL */
	const struct step *step;     /* or NULL */
	bool predates_trace, follows_loss;
	struct message message;
	uint32_t because;
};

static void add_doing(struct trace *trace, const struct launch *launch, enum doing_kind kind,
		      enum stall stall)
{
	const struct doing doing = { .time = launch->time,
				     .process = launch->process,
				     .thread = launch->thread,
				     .stall = stall,
				     .kind = kind };

	tc_sorter_add(&trace->doings, 0, TC_BYTES(doing));
}

static void leave_launch(struct join *j)
{
	if (j->has_launch && j->launch.launches_kernel && !j->is_used) {
		add_doing(j->trace, &j->launch, LOST_KERNEL, NO_STALL);
		j->trace->doubts.lost_kernels++;
		j->has_lost = true;
	}
}

static void take_launch(struct join *j, const struct launch *next)
{
	/* A call to the driver may share the id of the runtime's call around it. */
	if (!j->has_launch || next->process != j->launch.process ||
	    next->correlation != j->launch.correlation || next->time.start >= j->launch.time.end) {
		leave_launch(j);
		j->launch = *next;
		j->has_launch = true;
		j->is_used = false;
	}
	tc_sorter_pop(&j->trace->launches);
}

static bool is_launch_of(const struct launch *launch, const struct activity *activity)
{
	return launch->process == activity->process && launch->correlation == activity->correlation;
}

/* Where recordings were put together and an id repeats, the latest launch before it counts. */
static bool comes_by(const struct join *j, const struct launch *next,
		     const struct activity *activity)
{
	if (next->process != activity->process)
		return next->process < activity->process;
	if (next->correlation != activity->correlation)
		return next->correlation < activity->correlation;
	return !j->has_launch || !is_launch_of(&j->launch, activity) ||
	       next->time.start <= activity->time.start;
}

/* Ids rise with time, so a missing launch came before the call with the next id. */
static struct joined find_launch(struct join *j, const struct activity *activity)
{
	struct joined joined = { .activity = activity, .because = TC_NONE };
	int64_t launched = activity->time.start;
	const struct launch *next;

	while ((next = tc_sorter_peek(&j->trace->launches)) && comes_by(j, next, activity))
		take_launch(j, next);
	if (j->has_launch && is_launch_of(&j->launch, activity)) {
		joined.launch = &j->launch;
		launched = j->launch.time.start;
		j->is_used = true;
	} else if (next && next->process == activity->process && activity->correlation != NO_ID) {
		joined.predates_trace = !j->has_launch || j->launch.process != activity->process;
		launched = TC_MIN(launched, next->time.start);
	}
	joined.follows_loss = j->has_lost;
	j->has_lost = false;
	if (!joined.predates_trace)
		joined.step = step_at(&j->trace->processes.values[activity->process], launched);
	return joined;
}

static struct tc_str name_of(const struct trace *trace, const struct activity *activity)
{
	return tc_unquoted(tc_interned(&trace->names, activity->name));
}

/* A kernel's own name is the last resort: an all_reduce can run as SendRecv. */
static void name_collective(struct trace *trace, struct joined *joined)
{
	const struct launch *const launch = joined->launch;
	const struct tc_str kernel = short_kernel_name(name_of(trace, joined->activity));
	struct message *const message = &joined->message;
	uint32_t number = joined->activity->message;

	if (number == TC_NONE && launch)
		number = launch->message;
	*message = (struct message){ .group = TC_NONE };
	if (number != TC_NONE)
		memcpy(message, tc_interned(&trace->messages, number).at, sizeof(*message));
	if (!message->collective && launch)
		message->collective = launch->collective;
	/* What the host called a SendRecv before the trace began is anybody's guess. */
	if (!message->collective && !(joined->predates_trace && collective_of(kernel) == SEND_RECV))
		message->collective = collective_of(kernel);
	joined->because = quoted_name(
		trace,
		message->collective ? tc_str_of(collective_names[message->collective]) : kernel);
}

static int64_t next_order(struct join *j, const struct joined *joined)
{
	const int64_t key[] = { joined->activity->device, joined->message.group,
				joined->step ? joined->step->number : NO_ID };

	return ++*TC_MAP_AT(&j->collectives, TC_BYTES(key));
}

static void put_count(struct tc_buf *out, struct tc_str key, int64_t count)
{
	if (count > 0) {
		tc_put(out, key);
		tc_put_int(out, count);
	}
}

static void put_collective(struct join *j, struct tc_buf *out, const struct joined *joined)
{
	const struct message *const message = &joined->message;

	put_name(out, TC_STR(",\"collective\":"), j->trace, joined->because);
	if (message->collective)
		tc_put(out, message->collective <= BARRIER ? TC_STR(",\"symmetric\":true") :
							     TC_STR(",\"symmetric\":false"));
	put_name(out, TC_STR(",\"group\":"), j->trace, message->group);
	put_count(out, TC_STR(",\"group_size\":"), message->group_size);
	put_count(out, TC_STR(",\"message_size\":"), message->size);
	put_count(out, TC_STR(",\"sequence\":"), message->sequence);
	/*
	 * Counts only collectives that all ranks join, since ranks differ in how many others they
	 * run.
	 */
	if (message->collective < SEND_RECV && !joined->predates_trace)
		put_count(out, TC_STR(",\"order\":"), next_order(j, joined));
}

static struct kernel_traits traits_of(struct join *j, uint32_t name, bool is_copy)
{
	const uint32_t key[] = { name, is_copy };
	struct kernel_traits *const traits = TC_MAP_AT(&j->traits, TC_BYTES(key));

	if (j->traits.is_new)
		*traits = (is_copy ? copy_traits_of : kernel_traits_of)(
			tc_unquoted(tc_interned(&j->trace->names, name)));
	return *traits;
}

/* Of the kernels of one product, the first has all its operations. */
static void put_flop(struct join *j, struct tc_buf *out, struct product product)
{
	int64_t flop = 0;

	if (product.flop == TC_NONE)
		return;
	if (product.arrival != j->counted.arrival || product.flop != j->counted.flop)
		memcpy(&flop, tc_interned(&j->trace->flops, product.flop).at, sizeof(flop));
	j->counted = product;
	TC_PUT(out, ",\"flop\":");
	tc_put_int(out, flop);
}

static void put_class(struct join *j, struct tc_buf *out, const struct joined *joined)
{
	const struct launch *const launch = joined->launch;
	const enum work work = joined->activity->work;
	const bool in_graph = launch && launch->launches_graph;
	struct kernel_traits traits = { .class = work_names[COMMUNICATION] };

	if (work != COMMUNICATION)
		traits = traits_of(j, joined->activity->name, work == MEMORY);
	if (launch && !in_graph && launch->operator_name != TC_NONE)
		traits = within_operator(traits, traits_of(j, launch->operator_name, false));
	put_word(out, TC_STR(",\"class\":"), traits.class);
	if (traits.form)
		put_word(out, TC_STR(",\"form\":"), traits.form);
	if (traits.precision)
		put_word(out, TC_STR(",\"precision\":"), traits.precision);
	if (traits.tensor_cores) {
		TC_PUT(out, ",\"tensor_cores\":");
		tc_put(out, tc_str_of(traits.tensor_cores));
	}
	if (in_graph)
		TC_PUT(out, ",\"graph\":true");
	else if (launch && is_matrix_kernel(traits))
		put_flop(j, out, launch->product);
}

static void write_activity(struct join *j, const struct joined *joined)
{
	struct trace *const trace = j->trace;
	const struct activity *const activity = joined->activity;
	const struct tc_str members = texts_get(&trace->texts, activity->text);

	if (!tc_ok(trace->tool))
		return;
	struct tc_buf *const out = tc_begin(trace->tool);

	tc_put(out, members);
	put_word(out, TC_STR(",\"work\":"), work_names[activity->work]);
	put_class(j, out, joined);
	if (joined->step) {
		TC_PUT(out, ",\"step\":");
		tc_put_int(out, joined->step->number);
	}
	if (joined->launch) {
		put_name(out, TC_STR(",\"operator\":"), trace, joined->launch->operator_name);
		TC_PUT(out, ",\"launch_delay\":");
		tc_put_time(out, TC_MAX(activity->time.start - joined->launch->time.end, 0));
	}
	if (activity->work == COMMUNICATION)
		put_collective(j, out, joined);
	tc_end(trace->tool);
}

static void add_turn(struct trace *trace, const struct joined *joined)
{
	const struct activity *const activity = joined->activity;
	const struct launch *const launch = joined->launch;
	const struct turn turn = {
		.time = activity->time,
		.launch = launch ? launch->time : (struct tc_interval){ NEVER, NEVER },
		.process = activity->process,
		.device = activity->device,
		.thread = launch ? launch->thread : TC_NONE,
		.call = launch ? launch->call : TC_NONE,
		.because = activity->work == MEMORY ? activity->name : joined->because,
		.work = activity->work,
		.follows_loss = joined->follows_loss,
	};

	/* A profiler that failed to time an activity gives it zeros. */
	if (launch && !tc_length(turn.time) && launch->time.start - turn.time.start > LONGEST_SKEW)
		trace->doubts.without_time++;
	else
		tc_sorter_add(&trace->turns, 0, TC_BYTES(turn));
	if (launch && activity->work == MEMORY && !launch->launches_kernel) {
		const enum stall stall = stall_of_copy(name_of(trace, activity));

		if (stall != STALL_COPY)
			add_doing(trace, launch, KNOWN_COPY, stall);
	}
}

void join_activities(struct trace *trace, bool writes_them)
{
	struct join j = { .trace = trace, .counted = { .flop = TC_NONE } };

	tc_sorter_sort(&trace->launches);
	tc_sorter_sort(&trace->activities);
	for (const struct activity *activity; (activity = tc_sorter_peek(&trace->activities));
	     tc_sorter_pop(&trace->activities)) {
		struct joined joined = find_launch(&j, activity);

		trace->doubts.activities++;
		trace->doubts.without_launch += !joined.launch;
		if (activity->work == COMMUNICATION)
			name_collective(trace, &joined);
		if (writes_them)
			write_activity(&j, &joined);
		add_turn(trace, &joined);
		if (joined.launch && joined.launch->launches_kernel)
			note_kernel(trace, joined.launch, activity);
	}
	for (const struct launch *next; (next = tc_sorter_peek(&trace->launches));)
		take_launch(&j, next);
	leave_launch(&j);
	TC_MAP_FREE(&j.collectives);
	TC_MAP_FREE(&j.traits);
	tc_sorter_clear(&trace->launches);
	tc_sorter_clear(&trace->activities);
	texts_clear(&trace->texts);
}

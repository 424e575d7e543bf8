/* Finds Android's app launches in system_server's markers, with their main threads and types. */
#include "waits.h"

#include <inttypes.h>

/* An intent that has not led to a launch by then never will. */
#define INTENT_TIMEOUT INT64_C(5000000000)

/* From the least to the most that an app has to do. */
enum type { NO_TYPE, HOT, WARM, COLD };

static const char *const type_names[] = { [HOT] = "hot", [WARM] = "warm", [COLD] = "cold" };

/* Android 13 added "launchingActivity#N" to the older "launching: PACKAGE". */
struct launch {
	bool is_numbered, is_open;
	bool is_void; /* it failed, stayed within one app, or is another's second form */
	text_id name, cookie, package;
	int64_t pid;
	int64_t start, end;
	enum type type;
};

enum step { START_PROC, THREAD_MAIN, BIND_APPLICATION, ACTIVITY_START, ACTIVITY_RESUME, STEPS };

static const struct {
	const char *slice;
	enum type type;
} steps[] = {
	[THREAD_MAIN] = { "ActivityThreadMain", COLD },
	[BIND_APPLICATION] = { "bindApplication", COLD },
	[ACTIVITY_START] = { "activityStart", WARM },
	[ACTIVITY_RESUME] = { "activityResume", HOT },
};

/* The start of a slice that launches have. */
struct milestone {
	enum step step;
	int64_t ts;
	int32_t tid;
	text_id comm, process; /* of START_PROC, `process` is the one that is started */
};

static void update_need(struct trace *trace)
{
	trace->needed_until = trace->open_launches ? FOREVER : trace->last_launch_end;
	if (trace->has_intent)
		trace->needed_until =
			TC_MAX(trace->needed_until, trace->intent_ts + INTENT_TIMEOUT);
}

static struct launch launch_of_marker(struct waits *w, const struct event *event,
				      struct tc_str name)
{
	struct launch launch = {
		.name = keep_text(w, name),
		.cookie = keep_text(w, tc_get(event->record, w->marker.cookie)),
		.pid = tc_id_of(event->record, w->marker.pid),
		.start = event->ts,
	};

	launch.is_numbered = !take_prefix(&name, TC_STR("launching: "));
	launch.package = launch.is_numbered ? 0 : keep_text(w, name);
	return launch;
}

static struct launch *find_open(struct trace *trace, const struct launch *key)
{
	for (size_t i = trace->launch_count; trace->open_launches && i--;) {
		struct launch *const launch = &trace->launches[i];

		if (launch->is_open && launch->name == key->name && launch->cookie == key->cookie &&
		    launch->pid == key->pid)
			return launch;
	}
	return NULL;
}

static void close_launch(struct trace *trace, struct launch *launch, int64_t ts)
{
	launch->is_open = false;
	launch->end = ts;
	trace->open_launches--;
	trace->last_launch_end = TC_MAX(trace->last_launch_end, ts);
}

/* Android 10 to 12 write the older marker late, so there a launch starts with its intent. */
static void begin_launch(struct trace *trace, struct launch launch)
{
	struct launch *const abandoned = find_open(trace, &launch);

	if (abandoned) {
		close_launch(trace, abandoned, launch.start);
		abandoned->is_void = true;
	}
	if (!launch.is_numbered && trace->has_intent &&
	    launch.start - trace->intent_ts <= INTENT_TIMEOUT)
		launch.start = TC_MIN(launch.start, trace->intent_ts);
	trace->has_intent = false;
	launch.is_open = true;
	TC_GROW(trace->launches, trace->launches_capacity, trace->launch_count + 1);
	trace->launches[trace->launch_count++] = launch;
	trace->open_launches++;
	trace->unjudged = trace->launch_count;
}

static void end_launch(struct trace *trace, struct launch key)
{
	struct launch *const launch = find_open(trace, &key);

	if (!launch)
		return;
	close_launch(trace, launch, key.start);
	trace->unjudged = (size_t)(launch - trace->launches) + 1;
}

/* On Android 10 to 12 a launch's marker ends whatever the outcome, which only these slices give. */
static void read_notice(struct trace *trace, struct tc_str name, int64_t ts)
{
	struct launch *const launch =
		trace->unjudged ? &trace->launches[trace->unjudged - 1] : NULL;

	if (take_prefix(&name, TC_STR("Intent"))) {
		trace->has_intent = TC_IS(name, "Started");
		trace->intent_ts = ts;
	} else if (TC_IS(name, "ActivityLaunchCancelled")) {
		if (launch && !launch->is_numbered)
			launch->is_void = true;
	} else if (!TC_IS(name, "ActivityLaunchFinished")) {
		return;
	}
	trace->unjudged = 0;
}

/* "launchingActivity#7:completed-cold:PACKAGE", or ":completed:PACKAGE", or ":failed". */
static void read_outcome(struct waits *w, struct trace *trace, struct tc_str name)
{
	struct tc_str outcome = split_at(&name, TC_STR(":"));
	size_t i = trace->launch_count;

	while (i && !tc_equal(text_of(w, trace->launches[i - 1].name), name))
		i--;
	if (!i || !outcome.at)
		return;
	struct launch *const launch = &trace->launches[i - 1];

	launch->package = keep_text(w, split_at(&outcome, TC_STR(":")));
	launch->is_void |=
		!take_prefix(&outcome, TC_STR("completed")) || TC_IS(outcome, "-same-process");
	take_prefix(&outcome, TC_STR("-"));
	for (enum type type = HOT; type <= COLD; type++)
		if (tc_equal(outcome, tc_str_of(type_names[type])))
			launch->type = type;
}

static void read_milestone(struct waits *w, const struct event *event, struct tc_str name)
{
	struct trace *const trace = &w->traces[event->trace];
	const struct tc_record *const record = event->record;
	enum step step = take_prefix(&name, TC_STR("Start proc: ")) ? START_PROC : THREAD_MAIN;

	while (step != START_PROC && step < STEPS && !tc_equal(name, tc_str_of(steps[step].slice)))
		step++;
	if (step == STEPS || (step != START_PROC && tc_id_of(record, w->marker.pid) != event->tid))
		return;
	if (step != START_PROC)
		name = inside(tc_get(record, w->scheduler.process));
	struct milestone milestone = { .step = step, .ts = event->ts, .tid = event->tid };

	milestone.comm = keep_text(w, inside(tc_get(record, w->marker.comm)));
	milestone.process = keep_text(w, name);
	TC_GROW(trace->milestones, trace->milestones_capacity, trace->milestone_count + 1);
	trace->milestones[trace->milestone_count++] = milestone;
}

void read_launch_marker(struct waits *w, const struct event *event, char phase, struct tc_str name)
{
	struct trace *const trace = &w->traces[event->trace];
	const bool is_numbered = tc_starts(name, TC_STR("launchingActivity#"));
	const bool is_launch = is_numbered || tc_starts(name, TC_STR("launching: "));

	if (phase == 'S' && is_launch) {
		begin_launch(trace, launch_of_marker(w, event, name));
	} else if (phase == 'F' && is_launch) {
		end_launch(trace, launch_of_marker(w, event, name));
	} else if (phase == 'I' && is_numbered) {
		read_outcome(w, trace, name);
	} else if (phase == 'B' &&
		   take_prefix(&name, TC_STR("MetricsLogger:launchObserverNotify"))) {
		read_notice(trace, name, event->ts);
	} else if (phase == 'B' && event->ts < trace->needed_until) {
		read_milestone(w, event, name);
	}
	update_need(trace);
}

/* One launch may have both markers. The older gives the package if the trace has no outcome. */
static void merge_forms(struct trace *trace)
{
	for (size_t i = 0; i < trace->launch_count; i++) {
		struct launch *const launch = &trace->launches[i];
		const bool lacks_package = !launch->package;

		for (size_t later = i + 1;
		     launch->is_numbered && !launch->is_open && later < trace->launch_count;
		     later++) {
			struct launch *const older = &trace->launches[later];

			if (older->start >= launch->end)
				break;
			older->is_void |= !older->is_numbered;
			if (lacks_package && !older->is_numbered)
				launch->package = older->package;
		}
	}
}

static bool is_within(const struct milestone *milestone, const struct launch *launch)
{
	return milestone->ts >= launch->start && milestone->ts < launch->end;
}

/* A thread's name is the end of its package's, and "main" until it has one. */
static bool is_named_for(struct tc_str comm, struct tc_str package)
{
	return comm.size && !TC_IS(comm, "main") && tc_ends(package, comm);
}

/* How well the names of a milestone's thread fit the package: 0 is not at all. */
static int32_t fit_of(const struct waits *w, uint32_t trace, const struct milestone *milestone,
		      const struct launch *launch)
{
	const struct tc_str package = text_of(w, launch->package);
	struct thread *const thread = find_thread(w, trace, milestone->tid);
	struct tc_str process = text_of(w, milestone->process);

	if (milestone->process == launch->package)
		return 3;
	/* A process is listed under the zygote's name if the list was made early. */
	if (is_named_for(text_of(w, milestone->comm), package) ||
	    is_named_for(text_of(w, comm_before(thread, launch->end)), package))
		return 2;
	/* An activity may have a process of its own, named "PACKAGE:ui". */
	return take_prefix(&process, package) && tc_starts(process, TC_STR(":"));
}

/* For a trace without names: the new main thread, if there is one and only its app started. */
static int32_t only_new_thread(const struct trace *trace, const struct launch *launch)
{
	bool is_started = false;
	int32_t tid = 0;

	for (size_t i = 0; i < trace->milestone_count; i++) {
		const struct milestone *const milestone = &trace->milestones[i];

		if (!is_within(milestone, launch))
			continue;
		if (milestone->step == THREAD_MAIN && is_started && tid)
			return 0;
		if (milestone->step == THREAD_MAIN && is_started)
			tid = milestone->tid;
		if (milestone->step == START_PROC && milestone->process != launch->package && !tid)
			return 0;
		is_started |= milestone->step == START_PROC;
	}
	return tid;
}

/* The app's thread that resumes the activity, or else one that gets part of the way. */
static int32_t main_thread_of(const struct waits *w, uint32_t number, const struct launch *launch)
{
	const struct trace *const trace = &w->traces[number];
	int32_t tid = 0, best = 0;

	for (size_t i = 0; i < trace->milestone_count; i++) {
		const struct milestone *const milestone = &trace->milestones[i];

		if (milestone->step == START_PROC || !is_within(milestone, launch))
			continue;
		const int32_t fit = fit_of(w, number, milestone, launch);
		const int32_t rank = milestone->step == ACTIVITY_RESUME ? fit + 3 : fit;

		if (fit && rank >= best) {
			best = rank;
			tid = milestone->tid;
		}
	}
	return tid ? tid : only_new_thread(trace, launch);
}

static enum type type_of(const struct trace *trace, const struct launch *launch, int32_t tid)
{
	enum type type = NO_TYPE;

	for (size_t i = 0; i < trace->milestone_count; i++) {
		const struct milestone *const milestone = &trace->milestones[i];

		if (!is_within(milestone, launch))
			continue;
		if (milestone->step == START_PROC && milestone->process == launch->package)
			type = COLD;
		else if (milestone->tid == tid)
			type = TC_MAX(type, steps[milestone->step].type);
	}
	return type;
}

static void account_for_launch(struct waits *w, uint32_t trace, const struct launch *launch,
			       int64_t number)
{
	const int32_t tid = main_thread_of(w, trace, launch);
	const enum type type =
		launch->type ? launch->type : type_of(&w->traces[trace], launch, tid);

	if (!tid && !w->all)
		tc_warn(&w->tool,
			"the trace does not show the main thread of launch %" PRId64
			", of %.*s, so its time is unknown",
			number, TC_SHOW(text_of(w, launch->package)));
	account(w, &(struct window){ .trace = trace,
				     .tid = tid,
				     .start = launch->start,
				     .end = launch->end,
				     .launch = number,
				     .package = launch->package,
				     .type = type_names[type] });
}

int64_t account_for_launches(struct waits *w, uint32_t number)
{
	struct trace *const trace = &w->traces[number];
	int64_t count = 0;

	merge_forms(trace);
	for (size_t i = 0; i < trace->launch_count; i++) {
		const struct launch *const launch = &trace->launches[i];

		if (launch->is_void || launch->is_open || !launch->package ||
		    launch->end <= launch->start)
			continue;
		if (++count == w->launch || w->launch < 0)
			account_for_launch(w, number, launch, count);
	}
	if (trace->open_launches && !w->all)
		tc_warn(&w->tool, "left out a launch that had not ended when the trace did");
	return count;
}

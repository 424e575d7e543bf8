/* jank: a process's frames miss their deadlines. Also what to say of frames without a finding. */
#include "launch.h"

#include <math.h>

/* A trace in which no process draws so many frames is about something else. */
#define MANY_FRAMES 10

/* What is said of a slice, by the state that its thread was mostly in. The last is for running. */
static const struct holdup {
	const char *state, *does, *advice;
} holdups[] = {
	{ "runnable", "waits for a CPU",
	  "The thread was ready but had no CPU. See what ran instead, and run less of it or lower its priority while the app draws." },
	{ "blocked", "is blocked in the kernel",
	  "That is mostly a wait for storage. Load the data beforehand, or on another thread." },
	{ "sleeping", "waits",
	  "The thread waits there for another thread, a process or the GPU; tc-waits --tid shows for which. Take that wait out of the frame." },
	{ NULL, "is", NULL },
};

/* One process's frames. */
struct tally {
	const struct tc_row *all;
	struct tc_row late, queued;
	const struct tc_row *cause; /* the costliest */
	const struct tc_row *slice; /* the late frames that one slice held up; it may be empty */
	bool has_samples;	    /* of any process */
};

static bool is_queueing(const char *cause)
{
	return strstr(cause, "_stuffing");
}

/* A prediction error says that the compositor misjudged the display's timing. Nobody sees that. */
static bool is_miss(const char *cause)
{
	return !tc_is(cause, "prediction_error") && !is_queueing(cause);
}

static bool has_cause(const struct tc_row *frames, bool (*fits)(const char *cause))
{
	TC_FOR_EACH (cause, tc_items(frames, "cause"))
		if (fits(cause))
			return true;
	return false;
}

static bool is_late(const struct tc_row *frames)
{
	return has_cause(frames, is_miss);
}

static bool only_queued(const struct tc_row *frames)
{
	return has_cause(frames, is_queueing) && !is_late(frames);
}

static bool is_on_time(const struct tc_row *frames)
{
	return !is_late(frames) && !only_queued(frames);
}

static bool is_apps_fault(const struct tally *t)
{
	return tc_is(t->cause->name, "app_deadline_missed");
}

static const char *slice_key(const struct tc_row *frame)
{
	return tc_phrase("%s %s", tc_as_name(tc_text(frame, "on")), tc_as_name(frame->name));
}

static bool has_slice(const struct tc_row *frame)
{
	return frame->name;
}

static struct tally tally_of(struct diagnosis *d, const struct tc_row *frames)
{
	struct tally t = {
		.all = frames,
		.late = tc_sum(tc_pick(frames->members, is_late)),
		.queued = tc_sum(tc_pick(frames->members, only_queued)),
		.has_samples = tc_having(tc_result(d->job, TC_LAYERS), "kind", "sample").count
	};
	struct tc_index causes = { 0 };
	struct tc_rows blamed = { 0 };

	TC_FOR_EACH (row, t.late.members)
		TC_FOR_EACH (cause, tc_items(row, "cause"))
			if (is_miss(cause))
				tc_file(&causes, cause, NULL, row);
	t.cause = tc_longest(causes.sums);
	if (is_apps_fault(&t))
		blamed = tc_pick(tc_evidence_of(d->job, "late-frame", frames->process), has_slice);
	t.slice = tc_longest(tc_group_by(blamed, slice_key));
	return t;
}

static const char *name_of(const struct tc_row *frames)
{
	const char *const name = tc_text(frames, "process");

	return name ? name : frames->process->name;
}

static const char *label_of(const struct tc_row *frames)
{
	return name_of(frames) ? tc_brief(name_of(frames)) : process_label(frames->process);
}

/* Without the frame's number, which some slices end in. */
static const char *blamed_slice(const struct tally *t)
{
	const char *const family = t->slice->longest->name;
	const size_t size = strlen(family);

	if (size > 2 && tc_is(family + size - 2, " #"))
		return tc_keep((struct tc_str){ family, size - 2 });
	return tc_real_name(t->slice->longest, "name");
}

static const struct holdup *holdup_of(const struct tally *t)
{
	const struct holdup *holdup = holdups;

	while (holdup->state &&
	       2 * tc_sum(tc_having(t->slice->members, "state", holdup->state)).time <=
		       t->slice->time)
		holdup++;
	return holdup;
}

static const char *headline_of(const struct tally *t)
{
	const char *const counts =
		tc_phrase("%s had %s, out of %s. Late frames took %s.", label_of(t->all),
			  tc_counted(t->late.count, "late frame"), tc_as_count(t->all->count),
			  tc_as_time(t->late.time));

	if (!t->slice->members.count)
		return counts;
	return tc_phrase("%s In %s of them, the %s %s in %s for %s.", counts,
			 tc_as_count(t->slice->count), tc_as_name(tc_text(t->slice, "on")),
			 holdup_of(t)->does, tc_brief(blamed_slice(t)),
			 tc_as_time(tc_total(t->slice->members, "longest")));
}

static const char *advice_for(const struct tally *t)
{
	if (tc_is(t->cause->name, "unknown"))
		return "Android does not know why. Record the atrace categories gfx, view and sched to see what ran then.";
	if (!is_apps_fault(t))
		return "The delay arose in the compositor or the display. See what competes with surfaceflinger for the CPU and the GPU.";
	if (!t->slice->members.count && t->has_samples)
		return "The app took too long to draw, and no slice shows why. Look for its main and render threads in the page's flame graph, or record the atrace categories gfx and view.";
	if (!t->slice->members.count)
		return "The app took too long to draw, and no slice shows why. See what its main and render threads do during the longest late frames; the atrace categories gfx and view mark that.";
	if (holdup_of(t)->advice)
		return holdup_of(t)->advice;
	if (tc_is(tc_text(t->slice, "on"), "RenderThread"))
		return "Give the render thread less to draw in those frames: look for large bitmaps, layers, shadows and paths, and for shaders that are compiled on first use.";
	return "Do less there in each frame: keep its results, spread it over several frames, or move it off the UI thread.";
}

/* A late frame would still take its period, or else as long as one that is on time. */
static double gain_of(const struct tally *t)
{
	const struct tc_row good = tc_sum(tc_pick(t->all->members, is_on_time));
	double gain = 0;

	TC_FOR_EACH (row, t->late.members) {
		const double periods = tc_number(row, "usual"), wall = tc_number(row, "wall");
		const double usual =
			periods > 0 ? periods : row->count * good.time / fmax(good.count, 1);

		/* Time in which frames overlap is saved only once. */
		gain += fmax(row->time - usual, 0) * (wall > 0 ? wall / row->time : 1);
	}
	return gain;
}

static const char *command_for(struct diagnosis *d, const struct tally *t)
{
	const bool has_timeline = tc_number(t->all, "usual") <= 0;
	const char *const test =
		has_timeline ? "name == \"actual_frame\" and has args.jank" :
			       "cat == \"atrace\" and name ~ \"^(Choreographer#do|Draw)Frame\"";

	return tc_phrase(
		"%s | tc-where %s | tc-table --sort dur --limit 20 --fields ts,dur,%s",
		parse_command(d->job, KERNEL_PARSERS),
		tc_shell_word(tc_phrase("%s and %s", test, where_id("pid", t->all->process->pid))),
		has_timeline ? "args.jank" : "name");
}

static void report(struct diagnosis *d, const struct tally *t, double length)
{
	/* If the trace's length is unknown, the time of all frames stands in. */
	const struct clock clock = { length > 0 ? fmax(length, t->late.time) : t->all->time,
				     .name = "the trace's length", .run = length };
	struct finding *const finding = add_finding(d, t->late.time, clock, gain_of(t));

	if (!finding)
		return;
	add_text(finding, "process", name_of(t->all));
	add_id(finding, "pid", t->all->process->pid);
	add_text(finding, "cause", t->cause->name);
	add_text(finding, "slice", t->slice->members.count ? blamed_slice(t) : NULL);
	finding->because = t->cause->name;
	finding->explains = t->late.time;
	TC_FOR_EACH (row, t->late.members)
		tc_add_copy(&finding->functions, *row)->name = as_late_frames(row);
	finding->headline = headline_of(t);
	add_detail(finding,
		   tc_phrase("The costliest cause is %s: %s in %s.", tc_as_name(t->cause->name),
			     tc_as_time(t->cause->time), tc_counted(t->cause->count, "frame")));
	if (t->queued.count > 0)
		add_detail(finding, tc_phrase("Another %s only queued behind earlier ones.",
					      tc_counted(t->queued.count, "frame")));
	finding->advice = advice_for(t);
	finding->command = command_for(d, t);
}

static void check(struct diagnosis *d)
{
	const double length = tc_trace_length(d->job);

	if (!tc_evidence(d->job, "frame").count)
		does_not_apply(d, "the traces have no frames");
	TC_FOR_EACH (frames, tc_group_processes(tc_evidence(d->job, "frame"))) {
		const struct tally tally = tally_of(d, frames);

		report(d, &tally, length);
	}
}

const struct rule jank_rule = { .name = "jank", .check = check };

bool frames_bound(struct diagnosis *d, struct finding *verdict)
{
	struct tally worst = { 0 };

	TC_FOR_EACH (frames, tc_ranked(tc_group_processes(tc_evidence(d->job, "frame")))) {
		const struct tally tally = tally_of(d, frames);

		if (frames->count >= MANY_FRAMES &&
		    (!worst.all || tally.late.time > worst.late.time))
			worst = tally;
	}
	if (!worst.all)
		return false;
	if (worst.late.count > 0) {
		verdict->headline = headline_of(&worst);
		verdict->advice = advice_for(&worst);
		verdict->explains = worst.late.time;
		return true;
	}
	/* If the frames are well, a profile has more to say. */
	if (worst.has_samples)
		return false;
	verdict->headline = tc_phrase("%s drew %s, and none missed its deadline.",
				      label_of(worst.all), tc_counted(worst.all->count, "frame"));
	verdict->advice = "If it stuttered, record the trace while it does.";
	if (worst.queued.count > 0)
		verdict->advice = tc_phrase(
			"%s of them waited behind earlier ones, which adds latency. If that lasts, see whether the GPU or the compositor keeps up.",
			tc_as_count(worst.queued.count));
	return true;
}

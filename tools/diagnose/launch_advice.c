/* What to try about an item of a launch. */
#include "launch.h"

/* Advice by state and by the start of the slice's family. The first match is taken. */
static const struct {
	const char *state, *slice, *advice;
} by_slice[] = {
	{ "running", "VerifyClass",
	  "Classes are verified at run time. Ship a Baseline Profile, and measure a release build once it is compiled." },
	{ "running", "L…;",
	  "Each of these slices loads a class. Use fewer libraries before the first frame, and ship a Baseline Profile." },
	{ "running", "OpenDexFilesFromOat",
	  "Opening the app's code is slow. Shrink it with R8, and ship a Baseline Profile and a startup profile." },
	{ "running", "inflate",
	  "Inflate less for the first frame: flatten the layout, and put what is not yet visible behind a ViewStub." },
	{ "running", "Choreographer#doFrame",
	  "Make the first frame cheaper: show fewer and flatter views or composables, and decode images on another thread." },
	{ "running", "bindApplication",
	  "Do less in Application.onCreate and in content providers: start libraries when they are first used, or on another thread. A Baseline Profile speeds up the rest." },
	{ "running", "activity",
	  "Do only what the first frame needs in the activity's callbacks, and move the rest to another thread or to later. Trace sections of your own will show which code it is." },
	{ "sleep", "Lock contention on ",
	  "This is one of the runtime's own locks. See what the app's other threads do meanwhile, such as loading classes or allocating, and start that work later." },
	{ "sleep", "postAndWait",
	  "The main thread waits here for RenderThread. See what keeps that busy, such as uploading large bitmaps or compiling shaders." },
};

static const char *const by_state[][2] = {
	{ "running",
	  "Do only what the first frame needs on the main thread, and move the rest to another thread or to later. Trace sections of your own will show which code it is." },
	{ "runnable",
	  "Other threads have the CPUs. Start the app's background work later or at a lower priority, and check that the device was otherwise idle and not throttled." },
	{ "io",
	  "Read less on the main thread: open files, preferences and databases on another thread, or later. StrictMode finds such reads. If they are page faults on the app's code, a startup profile makes them fewer." },
	{ "blocked",
	  "Look for a kernel lock that other threads hold, as when they map memory, and for a shortage of memory. In a trace without sched_blocked_reason this may also be I/O, so record that event." },
	{ "lock",
	  "Hold that lock for less time, with the slow work done outside it, or keep the main thread from needing it during the launch." },
	{ "binder",
	  "Make fewer binder calls on the main thread: keep their results, and move those that the first frame does not need to another thread or to later." },
};

/* By the item's own slice, or else by the nearest one around it. */
static const char *advice_by_slice(const struct item *item)
{
	const struct tc_row *const part = tc_longest(item->parts);
	const struct tc_texts families = families_of(part);

	for (size_t depth = depth_of(item->family, part); depth--;)
		for (size_t i = 0; i < TC_COUNT(by_slice); i++)
			if (tc_is(item->state, by_slice[i].state) &&
			    tc_starts(tc_str_of(families.at[depth]), tc_str_of(by_slice[i].slice)))
				return by_slice[i].advice;
	return NULL;
}

const char *advice_on(const struct item *item, const char *holder)
{
	const double own = tc_sum(tc_having(waits_of(item), "server", NULL)).time;
	const char *const by_its_slice = advice_by_slice(item);

	if (by_its_slice)
		return by_its_slice;
	if (tc_is(item->state, "lock") && 2 * own < item->time)
		return "The lock is in the process that serves the call, so the app can only avoid it: make fewer binder calls on the main thread during the launch, or make them later.";
	for (size_t i = 0; i < TC_COUNT(by_state); i++)
		if (tc_is(item->state, by_state[i][0]))
			return by_state[i][1];
	if (holder)
		return "Start that thread's work earlier or make it shorter, or draw the first frame without waiting for its result.";
	return "Look in that code for Thread.sleep, or for a wait on a latch, a future or the network. Remove it, or draw the first frame without waiting.";
}

/* Where the time went: the few functions, frames or threads with the most of it. */
#include "page.h"

#define MOST_MEASURES 3
#define MANY_NAMES 10
#define MANY_CALLS 3
#define LEAST_WAIT 0.001 /* of the wall time */

/*
 * Groups names by family where the numbers only tell calls apart, as in "frame 17". A few names
 * that are each called again and again, such as layer1 and layer2, stay apart.
 */
static struct tc_rows families(struct tc_rows rows, const char *field)
{
	struct tc_rows named = { 0 };

	TC_FOR_EACH (family, tc_group_families(rows, field)) {
		const struct tc_rows names = tc_group(family->members, field);

		if (names.count >= MANY_NAMES || family->count < MANY_CALLS * (double)names.count)
			tc_add_copy(&named, *family)->name = tc_real_name(family, field);
		else
			TC_FOR_EACH (name, names)
				tc_add_copy(&named, *name)->name = tc_real_name(name, field);
	}
	return named;
}

/* Waits are ranked apart, or a parent that waits for its children would hide their work. */
static void rank_spans(struct page *p)
{
	const char *const whole = p->job.wall_name;
	const double wall = p->job.wall;
	struct tc_rows calls = { 0 }, work = { 0 }, waits = { 0 }, long_waits = { 0 };
	struct tc_index channels = { 0 };

	TC_FOR_EACH (row, tc_pick(tc_evidence(&p->job, "io"), tc_waits_on_channel))
		tc_file(&channels, row->name, NULL, row);
	TC_FOR_EACH (row, tc_spans(&p->job, TC_FUNCTIONS))
		if (tc_waits(&p->job, row))
			TC_APPEND(&waits, row);
		else
			TC_APPEND(&calls, row);
	TC_FOR_EACH (row, families(calls, "name")) {
		struct tc_row *const own = tc_add_copy(&work, *row);
		const double waited = tc_find(&channels, row->name, NULL)->time;

		own->time -= waited;
		/* The page also has the function as a whole, with a larger share. */
		if (waited > 0 && !p->is_text)
			own->name = tc_phrase("%s, without its waits", row->name);
	}
	waits = families(waits, "name");
	TC_FOR_EACH (call, channels.sums)
		tc_add_copy(&waits, *call)->name =
			tc_phrase(tc_having(call->members, "op", "lock").count ?
					  "%s, for a lock" :
					  "%s, on a pipe, socket or terminal",
				  call->name);
	TC_FOR_EACH (row, waits)
		if (row->time >= LEAST_WAIT * wall)
			TC_APPEND(&long_waits, row);
	if (tc_sum(long_waits).time > 0)
		put_figure(p, "Waiting", tc_as_percent(tc_sum(waits).time / wall),
			   tc_phrase("of the %s", whole));
	put_ranking(p, tc_phrase("Functions by self time, and share of the %s", whole), work, wall,
		    AS(TIME), NULL);
	put_ranking(p, "Waits", long_waits, wall, AS(TIME), NULL);
}

static void rank_frames(struct page *p, const char *measure)
{
	const struct tc_rows rows = tc_top_frames(&p->job, measure);

	put_ranking(p,
		    tc_is(measure, TC_TRACKS) ?
			    "Slices on named tracks, by self time" :
			    tc_phrase("Frames by their own weight (%s)", measure),
		    rows, whole_of(p, rows).weight, measure_of(tc_longest(rows)), NULL);
}

static void rank_kind(struct page *p, const char *kind, const char *heading)
{
	const struct tc_rows rows = tc_having(tc_result(&p->job, TC_FUNCTIONS), "kind", kind);

	put_ranking(p, heading, families(rows, "name"), whole_of(p, rows).weight, AS(TIME), NULL);
}

/* Ranks by count, for calls without times, as strace gives by default. */
static void rank_by_count(struct page *p)
{
	const struct tc_rows all = tc_weighed_by(tc_result(&p->job, TC_FUNCTIONS), "count");

	put_ranking(p, "Nothing here has a duration. The most frequent calls and events",
		    families(all, "name"), tc_sum(all).weight, AS(COUNT), NULL);
}

void put_most_time(struct page *p)
{
	const struct tc_rows running = tc_having(tc_evidence(&p->job, "state"), "name", "running");

	if (!p->is_of_gpus)
		rank_spans(p);
	rank_kind(p, "aggregate", "Aggregated calls by time");
	for (size_t i = 0, shown = 0; i < p->measures.count && shown < MOST_MEASURES; i++) {
		if (!tc_is(p->measures.items[i], TC_SPANS)) {
			rank_frames(p, p->measures.items[i]);
			shown++;
		}
	}
	put_ranking(p, "Threads by CPU time, and share of all threads'", families(running, "comm"),
		    tc_sum(running).time, AS(TIME), NULL);
	if (!p->rankings.size)
		rank_kind(p, "async", "Intervals by time");
	if (!p->rankings.size)
		rank_by_count(p);
}

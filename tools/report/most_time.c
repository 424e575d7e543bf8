/* Where the time went: the few functions, frames or threads with the most of it. */
#include "page.h"

#define MOST_MEASURES 3

/* A sum for each family, by the name that it goes by. */
static struct tc_rows families(struct tc_rows rows, const char *field)
{
	struct tc_rows named = { 0 };

	TC_FOR_ROWS (family, tc_group_families(rows, field))
		tc_add_copy(&named, *family)->name = tc_real_name(family, field);
	return named;
}

/* Waits are ranked apart, or a parent that waits for its children would hide their work. */
static void rank_spans(struct page *p)
{
	const char *const whole = tc_wall_time_name(&p->job);
	const double wall = tc_wall_time(&p->job);
	struct tc_rows work = { 0 }, waits = { 0 };

	TC_FOR_ROWS (row, tc_spans(&p->job, TC_FUNCTIONS))
		tc_add_row(tc_waits(&p->job, row) ? &waits : &work, row);
	waits = families(waits, "name");
	TC_FOR_ROWS (call,
		     tc_group(tc_pick(tc_evidence(&p->job, "io"), tc_waits_on_channel), "name")) {
		tc_add_copy(&work, *call->parts.at[0])->time = -call->time;
		tc_add_copy(&waits, *call)->name =
			tc_phrase("%s, on a pipe, socket or terminal", call->name);
	}
	if (tc_sum(waits).time > 0)
		put_figure(p, "Waiting", tc_as_percent(tc_sum(waits).time / wall),
			   tc_phrase("of the %s", whole));
	put_ranking(p, tc_phrase("Functions by self time, and share of the %s", whole),
		    families(work, "name"), wall, NULL);
	put_ranking(p, "Waiting for a timer or for others", waits, wall, NULL);
}

static void rank_frames(struct page *p, const char *measure)
{
	const struct tc_rows rows = tc_top_frames(&p->job, measure);

	put_ranking(p,
		    tc_is(measure, TC_TRACKS) ?
			    "Slices on named tracks, by self time" :
			    tc_phrase("Frames by their own samples (%s)", measure),
		    rows, tc_sum(rows).time, NULL);
}

static void rank_kind(struct page *p, const char *kind, const char *heading)
{
	const struct tc_rows rows = tc_having(tc_result(&p->job, TC_FUNCTIONS), "kind", kind);

	put_ranking(p, heading, families(rows, "name"), tc_sum(rows).time, NULL);
}

void put_most_time(struct page *p)
{
	const struct tc_rows running = tc_having(tc_evidence(&p->job, "state"), "name", "running");

	rank_spans(p);
	rank_kind(p, "aggregate", "Aggregated calls by time");
	for (size_t i = 0, shown = 0; i < p->measures.count && shown < MOST_MEASURES; i++) {
		if (!tc_is(p->measures.items[i], TC_SPANS)) {
			rank_frames(p, p->measures.items[i]);
			shown++;
		}
	}
	put_ranking(p, "Threads by CPU time, and share of all threads'", families(running, "comm"),
		    tc_sum(running).time, NULL);
	if (!p->rankings.size)
		rank_kind(p, "async", "Intervals by time");
	if (!p->rankings.size)
		rank_kind(p, "event", "Nothing here has a duration. The most frequent events");
}

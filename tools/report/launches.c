/* Android's app launches, each by the state of its main thread. */
#include "diagnose/lib/launches.h"

#include "table.h"

#define RANKED 5	 /* the states that put_ranking shows */
#define MOST_FIGURES 3	 /* series among the figures */
#define MOST_LISTED 10	 /* series in the text, and launches in each */
#define LARGEST_PARTS 8	 /* of a series on the page */
#define NARROWEST_CELL 7 /* in the text */

/* In the order in which they are shown, with their colours. */
static const struct {
	const char *name;
	size_t colour;
} states[] = {
	{ "running", 2 },   { "runnable", 0 },	    { "io", 1 },    { "blocked", 7 },
	{ "lock", 3 },	    { "binder", 4 },	    { "sleep", 6 }, { "idle", 5 },
	{ "no-thread", 8 }, { "unknown", COLOURS },
};

static struct tc_rows colours(void)
{
	const char *names[COLOURS + 1] = { 0 };

	for (size_t i = 0; i < TC_COUNT(states); i++)
		names[states[i].colour] = states[i].name;
	return palette_of(names, COLOURS);
}

/* A sum for each state that the parts have, in the order above. */
static struct tc_rows by_state(struct tc_rows parts)
{
	const struct tc_rows sums = tc_group_names(parts);
	struct tc_rows ordered = { 0 };

	for (size_t i = 0; i < TC_COUNT(states); i++)
		TC_FOR_EACH (sum, sums)
			if (tc_is(sum->name, states[i].name))
				TC_APPEND(&ordered, sum);
	return ordered;
}

static double time_in(struct tc_rows sums, const char *state)
{
	const struct tc_row *const sum = tc_named(sums, state);

	return sum ? sum->time : 0;
}

/* "launch 2", after its file if the job has several. The number is that of tc-waits --launch. */
static const char *launch_label(const struct page *p, const struct tc_launch *launch)
{
	const char *const number = tc_phrase("launch %s", tc_as_name(launch->number));

	return launch->source && tc_number(p->job.facts, "files") > 1 ?
		       tc_phrase("%s, %s", tc_as_name(launch->source), number) :
		       number;
}

/* A table's lines: each launch, or the `most` longest, and then the mean. Each sums its parts. */
static struct tc_rows lines_of(const struct page *p, const struct tc_series *series, size_t most)
{
	const size_t count = series->launches.count;
	struct tc_rows lines = { 0 };

	TC_FOR_EACH (launch, series->launches)
		tc_add_copy(&lines, (struct tc_row){ launch_label(p, launch), .time = launch->time,
						     .members = launch->parts });
	if (count > most)
		lines = tc_first(tc_ranked(lines), most);
	if (count > 1)
		tc_add_copy(&lines,
			    (struct tc_row){
				    count > most ?
					    tc_phrase("the mean of all; above are the %zu longest",
						      most) :
					    "the mean",
				    .time = series->mean, .members = series->mean_parts });
	return lines;
}

static void put_text_line(struct tc_buf *out, const char *line)
{
	tc_put_printable(out, tc_str_of(line));
	tc_put_char(out, '\n');
}

static int width_of(const struct tc_row *state)
{
	return (int)TC_MAX(strlen(state->name) + 1, NARROWEST_CELL);
}

static void list_series(struct page *p, const struct tc_series *series)
{
	const struct tc_rows used = by_state(series->mean_parts);
	struct tc_buf *const out = &p->rankings;

	tc_put_char(out, '\n');
	put_text_line(out, tc_phrase("The %s, in ms by the main thread's state:",
				     tc_series_label(series)));
	tc_putf(out, "%11s", "total");
	TC_FOR_EACH (state, used)
		tc_putf(out, " %*s", width_of(state) - 1, state->name);
	tc_put_char(out, '\n');
	TC_FOR_EACH (line, lines_of(p, series, MOST_LISTED)) {
		const struct tc_rows own = tc_group_names(line->members);

		tc_putf(out, "%11.1f", line->time / 1000);
		TC_FOR_EACH (state, used)
			tc_putf(out, " %*.1f", width_of(state) - 1,
				time_in(own, state->name) / 1000);
		put_text_line(out, tc_phrase("  %s", line->name));
	}
}

/* States that do not fit the ranking go in its note, so that unknown time is never hidden. */
static void rank_states(struct page *p, const struct tc_series *series)
{
	const struct tc_rows ranked = tc_ranked(by_state(series->mean_parts));
	struct tc_texts rest = { 0 };

	for (size_t i = RANKED; i < ranked.count; i++)
		TC_APPEND(&rest,
			  tc_phrase("%s %s", ranked.at[i]->name, tc_as_time(ranked.at[i]->time)));
	put_ranking(p,
		    series->launches.count > 1 ?
			    "The mean launch, by the state of the app's main thread" :
			    "The launch, by the state of the app's main thread",
		    ranked, series->mean, AS(TIME),
		    rest.count ? tc_phrase("The rest: %s.", tc_join(rest, ", ")) : NULL);
}

void put_launch_summary(struct page *p)
{
	const struct tc_series_list all = tc_launch_series(&p->job);

	for (size_t i = 0; i < (all.count <= MOST_FIGURES ? all.count : 1); i++) {
		const struct tc_series *const series = all.at[i];

		put_figure(p, "Launch", tc_as_time(series->mean),
			   tc_phrase("%s the %s%s",
				     series->launches.count > 1 ? "on average, for" : "for",
				     tc_series_label(series),
				     all.count > MOST_FIGURES ? ", the slowest of several kinds" :
								""));
	}
	if (all.count == 1 && !(p->is_text && all.at[0]->launches.count > 1)) {
		rank_states(p, all.at[0]);
	} else if (p->is_text) {
		for (size_t i = 0; i < TC_MIN(all.count, MOST_LISTED); i++)
			list_series(p, all.at[i]);
		if (all.count > MOST_LISTED)
			tc_putf(&p->rankings, "\nThe page also has %zu faster kinds of launch.\n",
				all.count - MOST_LISTED);
	}
}

/* The cell's `total` is the longest launch, so that all bars have one scale. */
static const char *bar_cell(struct cell c)
{
	return tc_phrase("<small>%s</small>%s", escaped(c.row->name),
			 stacked_bar(by_state(c.row->members), c.total, colours()));
}

static const char *keyed(const struct tc_row *state)
{
	return with_key(colours(), state->name);
}

static const char *part_share_cell(struct cell c)
{
	return share_with_bar(*c.row, c.heaviest, c.total, colours());
}

static const char *innermost_slice(const struct tc_row *part)
{
	const struct tc_texts slices = tc_items(part, "stack");

	return slices.count ? slices.at[slices.count - 1] : NULL;
}

/* The state and the innermost slice, and below them the slices around it. */
static const char *part_cell(struct cell c)
{
	const struct tc_texts slices = tc_items(c.row, "stack");
	const bool is_family = tc_group_by(c.row->members, innermost_slice).count > 1;
	const char *const name = innermost_slice(c.row);
	struct tc_texts outer = { 0 };

	if (!slices.count)
		return tc_phrase("%s, outside all slices", keyed(c.row));
	for (size_t i = 0; i + 1 < slices.count; i++)
		TC_APPEND(&outer, slices.at[i]);
	return tc_phrase("%s in %s<small>%s</small>", keyed(c.row),
			 escaped_name(is_family ? tc_slice_family(name) : name),
			 outer.count ? escaped_name(tc_join(outer, " > ")) : "");
}

static const char *innermost_family(const struct tc_row *part)
{
	return tc_slice_family(innermost_slice(part));
}

/* A sum for each state and innermost slice's family, named by the state. */
static struct tc_rows by_state_and_slice(struct tc_rows parts)
{
	struct tc_rows sums = { 0 };

	TC_FOR_EACH (state, tc_pick(by_state(parts), tc_is_apps_time))
		TC_FOR_EACH (slice,
			     tc_group_by(tc_group(state->members, "stack"), innermost_family))
			tc_add_copy(&sums, *slice)->name = state->name;
	return sums;
}

static void put_series(struct page *p, const struct tc_series *series)
{
	static const struct column launches[] = {
		{ "By state", bar_cell, NULL, "wide" },
		{ "Time", time_cell, NULL, NULL },
		{ 0 },
	};
	static const struct column largest[] = {
		{ "Largest parts", part_cell, NULL, "name" },
		{ "Time", time_cell, NULL, NULL },
		{ "Of the launch", part_share_cell, NULL, "share" },
		{ 0 },
	};
	const struct tc_rows parts = series->mean_parts;
	const struct tc_rows own = by_state_and_slice(parts);

	tc_putf(p->out, "<h3>The %s</h3>\n", escaped(tc_series_label(series)));
	put_table(p, lines_of(p, series, SIZE_MAX), launches, series->longest);
	tc_putf(p->out, "%s", legend(by_state(parts), series->mean, colours()));
	if (own.count)
		put_table(p, tc_first(tc_ranked(own), LARGEST_PARTS), largest, series->mean);
}

void put_launches(struct page *p)
{
	const struct tc_series_list all = tc_launch_series(&p->job);

	if (!all.count)
		return;
	put_heading(p, "launches", "App launches");
	put_note(
		p,
		"Each launch, by the state of the app's main thread. Idle is a wait for a message"
		" or for vsync, no-thread is the time before the app had a thread, and unknown is"
		" not in the trace. Below the bars of several launches, times and shares are means.");
	TC_FOR_EACH (series, all)
		put_series(p, series);
}

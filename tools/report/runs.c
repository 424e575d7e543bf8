#include "runs.h"

#include "diagnose/lib/runs.h"
#include "table.h"

#include <math.h>

#define MOST_NIGHTS 100
#define LEAST_COLOURED 0.01 /* of all the runs' time */
#define BAR_WIDTH 30
#define REST "the rest"

/* What stands for each colour in text. */
static const char marks[COLOURS + 2] = "#=+o*x%~@.";

static struct tc_row with_speed_up(struct tc_row run, const struct tc_row *first)
{
	const bool is_known = run.time > 0 && first->time > 0;

	return tc_with_text(run, "speed-up",
			    is_known ? tc_phrase("%.2fx", first->time / run.time) : NULL);
}

struct tc_rows runs_of_folders(struct tc_tool *t, const struct tc_list *folders)
{
	struct tc_rows read = { 0 }, runs = { 0 };
	struct tc_job job;

	for (size_t i = 0; i < folders->count; i++) {
		if (tc_job_open(&job, t, folders->items[i]))
			TC_APPEND(&read, tc_run_of(&job));
		tc_job_close(&job);
	}
	const bool are_distinct = tc_group_names(read).count == read.count;

	for (size_t i = 0; i < read.count; i++) {
		struct tc_row *const run =
			tc_add_copy(&runs, with_speed_up(*read.at[i], read.at[0]));

		if (!are_distinct || !run->name)
			run->name = folders->items[i];
	}
	return runs;
}

struct tc_rows runs_of_history(struct tc_tool *t, const char *path)
{
	const struct tc_rows all = tc_read_history(t, path, NULL);
	const size_t first = all.count - TC_MIN(all.count, MOST_NIGHTS);
	struct tc_rows runs = { 0 };

	for (size_t i = all.count; tc_ok(t) && i-- > first;)
		tc_add_copy(&runs, with_speed_up(*all.at[i], all.at[first]))->name =
			tc_phrase("%.10s", tc_text(all.at[i], "date"));
	return runs;
}

/* The items that have a colour, which is the same in every run's bar. */
static struct tc_rows coloured_items(struct tc_rows runs)
{
	struct tc_rows items = { 0 }, coloured = { 0 };

	TC_FOR_EACH (run, runs)
		TC_FOR_EACH (item, run->members)
			tc_add_copy(&items,
				    (struct tc_row){ item->name,
						     .time = item->time / fmax(run->time, 1) });
	TC_FOR_EACH (item, tc_first(tc_ranked(tc_group_names(items)), COLOURS))
		if (item->longest->time >= LEAST_COLOURED)
			TC_APPEND(&coloured, item);
	return coloured;
}

/* The run's wall time: that of each item with a colour, in their order, and then the rest. */
static struct tc_rows segments_of(const struct tc_row *run, struct tc_rows coloured)
{
	const struct tc_rows items = tc_group_names(run->members);
	struct tc_rows segments = { 0 };

	TC_FOR_EACH (name, coloured) {
		const struct tc_row *const item = tc_named(items, name->name);

		if (item)
			tc_add_copy(&segments, (struct tc_row){ item->name, .time = item->time });
	}
	const double rest = run->time - tc_sum(segments).time;

	if (rest > 0)
		tc_add_copy(&segments, (struct tc_row){ REST, .time = rest });
	return segments;
}

static const char *printable(const char *text)
{
	struct tc_buf buf = { 0 };

	tc_put_printable(&buf, tc_str_of(tc_as_name(text)));
	return tc_keep_buf(&buf);
}

static const char *bar_of_marks(struct tc_rows segments, double total, struct tc_rows coloured)
{
	struct tc_buf bar = { 0 };
	double end = 0;

	TC_FOR_EACH (segment, segments) {
		end += segment->time;
		while ((double)bar.size < round(BAR_WIDTH * fmin(end / total, 1)))
			tc_putf(&bar, "%c", marks[colour_among(coloured, segment->name)]);
	}
	return tc_keep_buf(&bar);
}

static void put_as_text(struct page *p, struct tc_rows runs)
{
	const bool has_statuses = tc_text(tc_longest(runs), "status");
	int width = (int)strlen("run");

	TC_FOR_EACH (run, runs)
		width = TC_MAX(width, (int)strlen(printable(run->name)));
	tc_putf(p->out, "%-*s  wall time  processes  speed-up  %scritical path\n", width, "run",
		has_statuses ? "status    " : "");
	TC_FOR_EACH (run, runs) {
		const char *const speed_up = tc_text(run, "speed-up");

		tc_putf(p->out, "%-*s %10s %10s %9s  %s%s\n", width, printable(run->name),
			run->time > 0 ? tc_as_time(run->time) : "-", tc_as_count(run->count),
			speed_up ? speed_up : "-",
			has_statuses ? tc_phrase("%-10s", printable(tc_text(run, "status"))) : "",
			bar_of_marks(segments_of(run, p->coloured), tc_longest(runs)->time,
				     p->coloured));
	}
	TC_PUT(p->out, "\n");
	for (size_t i = 0; i < p->coloured.count; i++)
		tc_putf(p->out, "%c %s\n", marks[i], printable(p->coloured.at[i]->name));
	tc_putf(p->out, "%c " REST "\n", marks[COLOURS]);
}

static const char *wall_cell(struct cell c)
{
	return c.row->time > 0 ? tc_as_time(c.row->time) : NULL;
}

static const char *processes_cell(struct cell c)
{
	return tc_as_count(c.row->count);
}

static const char *status_cell(struct cell c)
{
	return tc_is(tc_text(c.row, c.field), "failed") ? "<strong>failed</strong>" : name_cell(c);
}

static const char *path_cell(struct cell c)
{
	return stacked_bar(segments_of(c.row, c.page->coloured), c.total, c.page->coloured);
}

void put_runs(struct page *p, struct tc_rows runs, const char *title)
{
	static const struct column columns[] = {
		{ "Run", own_name_cell, NULL, "layer" },
		{ "Wall time", wall_cell, NULL, NULL },
		{ "Processes", processes_cell, NULL, NULL },
		{ "Speed-up", name_cell, "speed-up", NULL },
		{ "Status", status_cell, "status", NULL },
		{ "", path_cell, NULL, "wide" },
		{ 0 },
	};

	p->coloured = coloured_items(runs);
	if (p->is_text) {
		put_as_text(p, runs);
		return;
	}
	put_page_start(p->out, escaped(title));
	put_note(
		p,
		"Each bar is as long as its run, and shows its critical path: what the end of the run waited for. Grey is the rest. Speed-up is against the run that was given first, or the oldest night.");
	tc_putf(p->out, "%s", legend(p->coloured, 0, p->coloured));
	put_table(p, runs, columns, tc_longest(runs)->time);
	put_page_end(p->out);
}

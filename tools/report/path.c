/* The critical path: its largest items, a strip over time, and a flame graph. */
#include "diagnose/lib/path.h"
#include "chart.h"

void put_path_items(struct page *p)
{
	const struct tc_rows items = tc_path_items(&p->job);
	const double tracer = tc_tracer_cost(&p->job);

	if (!items.count)
		return;
	TC_PUT(p->out,
	       "<h3>What the end of the run waited for</h3><table class=\"waited\">\n"
	       "<tr><th>Time</th><th>Of the run</th><th class=\"layer\">State</th><th class=\"name\">In</th></tr>\n");
	TC_FOR_EACH (item, tc_largest_items(items))
		tc_putf(p->out,
			"<tr><td>%s</td><td>%s</td><td class=\"layer\">%s</td><td class=\"name\">%s</td></tr>\n",
			tc_as_time(item->time),
			escaped(tc_as_percent(item->time / tc_sum(items).time)),
			escaped_name(tc_text(item, "state")), escaped_name(item->name));
	TC_PUT(p->out, "</table>\n");
	if (tracer > 0)
		put_note(p, escaped(tc_tracer_note(&p->job)));
}

/* Without the times of the pieces, there is only one bar of the states' shares. */
static void put_strip(struct page *p)
{
	const struct tc_rows cells = tc_path_strip(&p->job);
	const struct tc_rows states =
		tc_ranked(tc_group(cells.count ? cells : tc_path_work(&p->job), "state"));
	const double length = tc_sum(states).time;

	if (!cells.count || length <= 0) {
		tc_putf(p->out, "%s%s", stacked_bar(states, length, states),
			legend(states, length, states));
		return;
	}
	struct chart chart = chart_over_time(TC_STRIP_STEPS, length / TC_STRIP_STEPS, 0, length,
					     states, "other states");

	chart.measure = AS(FRACTION);
	TC_FOR_EACH (step, tc_group(cells, "index")) {
		const double index = tc_number(step, "index");

		TC_FOR_EACH (cell, step->members)
			if (index >= 0 && index < TC_STRIP_STEPS && step->time > 0)
				chart.strips[(size_t)index]
					.values[colour_among(states, tc_text(cell, "state"))] +=
					cell->time / step->time;
	}
	put_note(p, "The path's states from the start of the run to its end.");
	put_chart(p, &chart);
}

/* A row without a stack goes under its state. */
static const char *stack_of(const struct tc_row *row)
{
	const char *const state = tc_as_json(tc_as_name(tc_text(row, "state")));

	if (tc_items(row, "stack").count)
		return tc_keep(tc_json(row, "stack"));
	return tc_phrase("[%s,%s]", state, tc_as_json(tc_path_item_name(row)));
}

void put_path(struct page *p)
{
	struct tc_buf samples = { 0 };

	if (!tc_path_work(&p->job).count || tc_evidence(&p->job, "launch").count)
		return;
	put_heading(p, "path", "Critical path");
	put_note(
		p,
		"The chain of work that the end of the run waited for. Work beside it is left out.");
	put_strip(p);
	TC_FOR_EACH (row, tc_path_work(&p->job))
		tc_putf(&samples,
			"{\"kind\":\"sample\",\"stack\":%s,\"value\":%.3f,\"unit\":\"us\"}\n",
			stack_of(row), row->time);
	put_flame_of_samples(p, "critical path", tc_keep_buf(&samples));
}

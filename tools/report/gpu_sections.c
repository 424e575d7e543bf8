/* The sections about GPUs: their states by step and by device, and the operators. */
#include "gpu.h"
#include "table.h"

#define MOST_TABLE_ROWS 16 /* more steps or devices make a chart */
#define MOST_TOOLTIPS 256
#define TICKS 4
/* In the chart's own units, of which those across are percent. */
#define HEIGHT 1000
#define WIDTH 100

/* A step's or a device's column in a chart. */
struct strip {
	const struct tc_row *sum;
	struct tc_rows states;
	double left, right;
};

static const char *own_name_cell(struct cell c)
{
	return escaped_name(c.row->name);
}

static const char *bar_cell(struct cell c)
{
	return state_bar(tc_gpu_states(c.row->members), c.row->time);
}

static const char *state_cell(struct cell c)
{
	return tc_in_gpu_state(c.row->members, c.field).time > 0 ?
		       escaped(share_of_state(c.row, c.field)) :
		       NULL;
}

static const char *name_of_step(const struct tc_row *row)
{
	const double first = tc_number(row, "index"), steps = tc_number(row, "steps");

	return !tc_json(row, "index").size ? tc_phrase("no step") :
	       steps > 1 ? tc_phrase("steps %.0f to %.0f", first, first + steps - 1) :
			   tc_phrase("step %.0f", first);
}

/* A step's mean length: on the host, or by the field that has it for the GPU. Empty for a device.
 */
static const char *length_cell(struct cell c)
{
	const struct tc_row *const step = tc_find(&c.page->gpu_steps, c.row->name, NULL);

	if (step->count <= 0)
		return NULL;
	return tc_as_time((c.field ? tc_total(step->members, c.field) : c.row->time) / step->count);
}

static void put_state_table(struct page *p, struct tc_rows sums, bool of_steps)
{
	const struct column columns[] = {
		{ of_steps ? "Step" : "Device", own_name_cell, NULL, "layer" },
		{ "", bar_cell, NULL, "states" },
		{ of_steps ? "On the host" : "Time", of_steps ? length_cell : time_cell, NULL,
		  NULL },
		{ "On the GPU", length_cell, "wall", NULL },
		{ "Compute", state_cell, "compute", NULL },
		{ "Communication", state_cell, "communication", NULL },
		{ "Memory", state_cell, "memory", NULL },
		{ "Data loader", state_cell, "data-loader", NULL },
		{ "Host", state_cell, "host", NULL },
		{ "Sync", state_cell, "sync", NULL },
		{ "Queued", state_cell, "queued", NULL },
		{ "Unknown", state_cell, "unknown", NULL },
		{ 0 },
	};

	put_table(p, sums, columns, 0);
}

/* Each state is filled down to the axis, so the upper ones go first and leave no seams. */
static void put_areas(struct page *p, const struct strip *columns, size_t count)
{
	const struct tc_rows states = tc_gpus(&p->job)->states;

	for (size_t stacked = states.count; stacked; stacked--) {
		if (states.at[stacked - 1]->time <= 0)
			continue;
		tc_putf(p->out, "<path class=\"c%zu\" d=\"M0 %d",
			colour_of_state(states.at[stacked - 1]->name), HEIGHT);
		for (const struct strip *c = columns; c < columns + count; c++)
			tc_putf(p->out, "V%.0fH%.2f",
				HEIGHT * (1 -
					  tc_sum(tc_first(c->states, stacked)).time / c->sum->time),
				c->right);
		tc_putf(p->out, "V%d\"/>\n", HEIGHT);
	}
}

static void put_tooltip(struct page *p, const struct strip *c)
{
	tc_putf(p->out, "<rect x=\"%.2f\" width=\"%.2f\" height=\"%d\"><title>%s", c->left,
		c->right - c->left, HEIGHT, escaped_name(c->sum->name));
	TC_FOR_EACH (state, c->states)
		if (state->time > 0)
			tc_putf(p->out, "&#10;%s: %s", label_of_state(state->name),
				escaped(tc_as_percent(state->time / c->sum->time)));
	TC_PUT(p->out, "</title></rect>\n");
}

/* Some columns are named below the chart, and the extremes are marked above it. */
static void put_labels(struct page *p, const struct strip *columns, size_t count,
		       struct tc_rows extremes)
{
	size_t ticks = 0;

	for (size_t i = 0; i <= TICKS; i++)
		tc_putf(p->out,
			"<span class=\"y\" style=\"bottom:%zu%%\"><span>%zu%%</span></span>",
			100 * i / TICKS, 100 * i / TICKS);
	for (const struct strip *c = columns; c < columns + count; c++) {
		const double middle = (c->left + c->right) / 2;

		if (c->left * TICKS >= (double)ticks * WIDTH) {
			tc_putf(p->out, "<span class=\"x\" style=\"left:%.1f%%\">%s</span>", middle,
				escaped_name(c->sum->name));
			ticks = (size_t)(middle * TICKS / WIDTH + 1.5);
		}
		TC_FOR_EACH (extreme, extremes)
			if (extreme == c->sum)
				tc_putf(p->out, "<i style=\"left:%.2f%%\">&#9660;</i>", middle);
	}
}

/* A column is as wide as its time, so that every area is true. */
static void put_state_chart(struct page *p, struct tc_rows sums, struct tc_rows extremes)
{
	struct strip *const columns = tc_lasting(sums.count, sizeof(*columns));
	const double scale = WIDTH / tc_sum(sums).time;

	for (size_t i = 0; i < sums.count; i++) {
		const double left = i ? columns[i - 1].right : 0;

		columns[i] = (struct strip){ sums.at[i], tc_gpu_states(sums.at[i]->members), left,
					     left + scale * sums.at[i]->time };
	}
	TC_PUT(p->out, "<div class=\"chart states\">");
	put_labels(p, columns, sums.count, extremes);
	tc_putf(p->out, "\n<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n", WIDTH,
		HEIGHT);
	put_areas(p, columns, sums.count);
	for (size_t i = 0; sums.count <= MOST_TOOLTIPS && i < sums.count; i++)
		put_tooltip(p, &columns[i]);
	TC_PUT(p->out, "</svg></div>\n");
}

static void put_sums(struct page *p, struct tc_rows sums, bool of_steps)
{
	const struct tc_rows shown = sums.count > MOST_TABLE_ROWS ? extremes_of(sums) : sums;

	tc_put(p->out, tc_str_of(state_legend(tc_gpus(&p->job)->states, 0)));
	if (sums.count > MOST_TABLE_ROWS) {
		put_state_chart(p, sums, shown);
		put_note(
			p,
			tc_phrase(
				"Each of the %s columns is as wide as its time. Those that are marked have the most or the least of a state:",
				tc_as_count((double)sums.count)));
	}
	put_state_table(p, shown, of_steps);
}

static void put_steps(struct page *p)
{
	const struct tc_rows states =
		tc_ordered_by(tc_evidence(&p->job, "gpu-step-state"), "index");
	struct tc_rows steps = { 0 };

	TC_FOR_EACH (row, tc_evidence(&p->job, "gpu-step"))
		tc_file(&p->gpu_steps, name_of_step(row), NULL, row);
	TC_FOR_EACH (step, tc_group_by(states, name_of_step))
		if (tc_json(step, "index").size && step->time > 0)
			TC_APPEND(&steps, step);
	if (steps.count < 2)
		return;
	put_heading(p, "gpu-steps", "GPU time by step");
	put_note(
		p,
		"What the GPUs did while the host was in each step. The host may run ahead, so a step"
		" can have another length on the GPU.");
	put_sums(p, steps, true);
}

static void put_devices(struct page *p, const struct tc_gpus *gpus)
{
	if (gpus->devices.count < 2)
		return;
	put_heading(p, "gpu-devices", gpus->ranks > 1 ? "GPU time by rank" : "GPU time by device");
	put_note(
		p,
		"Communication is only what no compute hides. It includes the wait for other ranks, so"
		" a straggler has the least of it.");
	put_sums(p, gpus->devices, false);
}

static const char *mean_cell(struct cell c)
{
	return c.row->count > 0 ? tc_as_time(c.row->time / c.row->count) : NULL;
}

static const char *operator_share_cell(struct cell c)
{
	const char *const state =
		tc_is(tc_text(c.row, "cat"), "collective") ? "communication" : "compute";
	struct tc_rows part = { 0 };

	tc_add_copy(&part, *c.row)->name = state;
	return tc_phrase("%s%s", state_bar(part, c.total),
			 escaped(tc_as_percent(c.row->time / c.total)));
}

static void put_operators(struct page *p, const struct tc_gpus *gpus)
{
	static const struct column columns[] = {
		{ "Operator", own_name_cell, NULL, "name" },
		{ "GPU time", time_cell, NULL, NULL },
		{ "Share", operator_share_cell, NULL, "share" },
		{ "Kernels and copies", number_cell, "count", NULL },
		{ "Mean", mean_cell, NULL, NULL },
		{ 0 },
	};
	const struct tc_rows operators = tc_ranked(gpu_operators(&p->job));

	if (!operators.count)
		return;
	put_heading(p, "gpu-operators", "GPU operators");
	put_note(
		p,
		"Each kernel and copy counts for the operator that launched it, or else under its own name."
		" Shares are of all GPU time, idle time included; work on several streams may overlap.");
	put_table(p, tc_first(operators, SHOWN), columns, gpus->window);
	if (operators.count > SHOWN)
		put_note(p, tc_phrase("And %s more, with %s in all.",
				      tc_as_count((double)(operators.count - SHOWN)),
				      tc_as_time(tc_sum(operators).time -
						 tc_sum(tc_first(operators, SHOWN)).time)));
}

void put_gpu_sections(struct page *p)
{
	const struct tc_gpus *const gpus = tc_gpus(&p->job);

	if (!gpus->devices.count || tc_gpu_states_are_cut(&p->job))
		return;
	put_steps(p);
	put_devices(p, gpus);
	put_operators(p, gpus);
}

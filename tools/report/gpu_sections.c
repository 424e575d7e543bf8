/* The sections about GPUs: their states by step and by device, and the operators. */
#include "gpu.h"
#include "table.h"

#define MOST_TABLE_ROWS 16 /* more steps or devices make a chart */
#define MOST_TOOLTIPS 256
#define TICKS 4
#define HEIGHT 1000 /* in the chart's own units; a column is 1 wide */

static const char *own_name_cell(struct cell c)
{
	return escaped_name(c.row->name);
}

static const char *bar_cell(struct cell c)
{
	return state_bar(tc_gpu_states(c.row->parts), c.row->time);
}

static const char *state_cell(struct cell c)
{
	return tc_in_gpu_state(c.row->parts, c.field).time > 0 ?
		       escaped(share_of_state(c.row, c.field)) :
		       NULL;
}

/* A step's row is owned by its row of kind gpu-step. */
static const char *length_cell(struct cell c)
{
	const struct tc_row *const step = c.row->owner;

	if (!c.field)
		return tc_as_time(c.row->time);
	return step && step->count > 0 ? tc_as_time(tc_total(step->parts, "wall") / step->count) :
					 NULL;
}

static void put_state_table(struct page *p, struct tc_rows sums, bool of_steps)
{
	const struct column columns[] = {
		{ of_steps ? "Step" : "Device", own_name_cell, NULL, "layer" },
		{ "", bar_cell, NULL, "states" },
		{ of_steps ? "On the GPU" : "Time", length_cell, of_steps ? "step" : NULL, NULL },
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
static void put_columns(struct page *p, struct tc_rows sums, struct tc_rows job_states)
{
	struct tc_rows *const states = tc_lasting(sums.count, sizeof(*states));

	for (size_t i = 0; i < sums.count; i++)
		states[i] = tc_gpu_states(sums.at[i]->parts);
	for (size_t count = job_states.count; count; count--) {
		if (job_states.at[count - 1]->time <= 0)
			continue;
		tc_putf(p->out, "<path class=\"c%zu\" d=\"M0 %d",
			colour_of_state(job_states.at[count - 1]->name), HEIGHT);
		for (size_t i = 0; i < sums.count; i++)
			tc_putf(p->out, "V%.0fh1",
				HEIGHT * (1 - tc_sum(tc_first(states[i], count)).time /
						      tc_sum(states[i]).time));
		tc_putf(p->out, "V%d\"/>\n", HEIGHT);
	}
	for (size_t i = 0; sums.count <= MOST_TOOLTIPS && i < sums.count; i++) {
		tc_putf(p->out, "<rect x=\"%zu\" width=\"1\" height=\"%d\"><title>%s", i, HEIGHT,
			escaped_name(sums.at[i]->name));
		TC_FOR_ROWS (state, states[i])
			if (state->time > 0)
				tc_putf(p->out, "&#10;%s: %s", label_of_state(state->name),
					escaped(tc_as_percent(state->time / sums.at[i]->time)));
		TC_PUT(p->out, "</title></rect>\n");
	}
}

static void put_state_chart(struct page *p, struct tc_rows sums, struct tc_rows job_states)
{
	TC_PUT(p->out, "<div class=\"chart states\">");
	for (size_t i = 0; i <= TICKS; i++)
		tc_putf(p->out,
			"<span class=\"y\" style=\"bottom:%zu%%\"><span>%zu%%</span></span>",
			100 * i / TICKS, 100 * i / TICKS);
	for (size_t i = 0; i < TICKS; i++) {
		const size_t column = i * sums.count / TICKS;

		tc_putf(p->out, "<span class=\"x\" style=\"left:%.1f%%\">%s</span>",
			100 * ((double)column + 0.5) / (double)sums.count,
			escaped_name(sums.at[column]->name));
	}
	tc_putf(p->out, "\n<svg viewBox=\"0 0 %zu %d\" preserveAspectRatio=\"none\">\n", sums.count,
		HEIGHT);
	put_columns(p, sums, job_states);
	TC_PUT(p->out, "</svg></div>\n");
}

static void put_sums(struct page *p, struct tc_rows sums, bool of_steps)
{
	const struct tc_rows job_states = tc_gpus(&p->job)->states;

	tc_put(p->out, tc_str_of(state_legend(job_states, 0)));
	if (sums.count > MOST_TABLE_ROWS) {
		put_state_chart(p, sums, job_states);
		put_note(
			p,
			tc_phrase("Of the %s columns, these have the most or the least of a state.",
				  tc_as_count((double)sums.count)));
		sums = extremes_of(sums);
	}
	put_state_table(p, sums, of_steps);
}

static const char *name_of_step(const struct tc_row *row)
{
	const double first = tc_number(row, "index"), steps = tc_number(row, "steps");

	return !tc_json(row, "index").size ? tc_phrase("no step") :
	       steps > 1 ? tc_phrase("steps %.0f to %.0f", first, first + steps - 1) :
			   tc_phrase("step %.0f", first);
}

static void put_steps(struct page *p)
{
	const struct tc_rows states =
		tc_ordered_by(tc_evidence(&p->job, "gpu-step-state"), "index");
	struct tc_index lengths = { 0 };
	struct tc_rows steps = { 0 };

	TC_FOR_ROWS (row, tc_evidence(&p->job, "gpu-step"))
		tc_file(&lengths, name_of_step(row), NULL, row);
	TC_FOR_ROWS (step, tc_group_by(states, name_of_step))
		if (tc_json(step, "index").size && step->time > 0)
			tc_add_copy(&steps, *step)->owner =
				tc_copy(*tc_find(&lengths, step->name, NULL));
	if (steps.count < 2)
		return;
	put_heading(p, "gpu-steps", "GPU time by step");
	put_note(
		p,
		"What the GPUs did while the host was in each step. The host may run ahead, so a step's"
		" length is taken on the GPU.");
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

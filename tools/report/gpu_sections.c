/* The sections about GPUs: their states by step and by device, and the operators. */
#include "chart.h"
#include "gpu.h"
#include "table.h"

#include <math.h>

#define MOST_STRIPS 1024
#define MOST_TABLE_ROWS 16 /* more steps or devices make a chart */

static const char *bar_cell(struct cell c)
{
	return stacked_bar(labelled(tc_gpu_states(c.row->members)), c.row->time, state_palette());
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
		{ "Warm-up", state_cell, "warm-up", NULL },
		{ "Host", state_cell, "host", NULL },
		{ "Sync", state_cell, "sync", NULL },
		{ "Queued", state_cell, "queued", NULL },
		{ "Unknown", state_cell, "unknown", NULL },
		{ 0 },
	};

	put_table(p, sums, columns, 0);
}

/* A column is as wide as its time, so that every area is true. */
static void put_state_chart(struct page *p, struct tc_rows sums, struct tc_rows extremes)
{
	const struct tc_rows states = labelled(tc_gpus(&p->job)->states);
	const double total = tc_sum(sums).time;
	struct chart chart = { .palette = state_palette(),
			       .strips = tc_lasting(sums.count, sizeof(struct strip)),
			       .count = sums.count,
			       .measure = AS(FRACTION) };
	double end = 0;

	for (size_t i = 0; i < states.count; i++)
		chart.names[i] = states.at[i]->name;
	for (size_t at = 0; at < sums.count; at++) {
		const struct tc_row *const sum = sums.at[at];
		const struct tc_rows own = tc_gpu_states(sum->members);
		struct strip *const strip = &chart.strips[at];

		end += sum->time;
		*strip = (struct strip){ .name = sum->name, .right = end / total };
		for (size_t i = 0; i < own.count && sum->time > 0; i++)
			strip->values[i] = own.at[i]->time / sum->time;
		TC_FOR_EACH (extreme, extremes)
			strip->is_marked |= extreme == sum;
	}
	put_chart(p, &chart);
}

static void put_sums(struct page *p, struct tc_rows sums, bool of_steps)
{
	const struct tc_rows shown = sums.count > MOST_TABLE_ROWS ? extremes_of(sums) : sums;

	if (sums.count > MOST_TABLE_ROWS) {
		put_state_chart(p, sums, shown);
		put_note(
			p,
			tc_phrase(
				"Each of the %s columns is as wide as its time. Those that are marked have the most or the least of a state:",
				tc_as_count((double)sums.count)));
	} else {
		tc_putf(p->out, "%s",
			legend(labelled(tc_gpus(&p->job)->states), 0, state_palette()));
	}
	put_state_table(p, shown, of_steps);
}

/* The widths of strips are powers of two, so each lies within one of the widest. */
static void put_states_over_time(struct page *p, const struct tc_gpus *gpus)
{
	const struct tc_rows rows = tc_evidence(&p->job, "gpu-strip");
	const struct tc_rows states = labelled(gpus->states);
	const double width = tc_longest(tc_weighed_by(rows, "width"))->weight;
	double last = 0;

	TC_FOR_EACH (row, rows)
		last = fmax(last, tc_number(row, "index") * tc_number(row, "width"));
	if (width <= 0 || last / width >= MOST_STRIPS)
		return;
	const size_t count = (size_t)(last / width) + 1;
	struct tc_rows *const columns = tc_lasting(count, sizeof(*columns));
	struct chart chart =
		chart_over_time(count, width, 0, (double)count * width, state_palette(), NULL);

	TC_FOR_EACH (row, rows)
		TC_APPEND(&columns[(size_t)(fmax(tc_number(row, "index") * tc_number(row, "width"),
						 0) /
					    width)],
			  row);
	for (size_t i = 0; i < SERIES; i++)
		chart.names[i] = i < states.count ? states.at[i]->name : NULL;
	for (size_t at = 0; at < count; at++) {
		const struct tc_rows own = tc_gpu_states(columns[at]);
		const double all = tc_sum(own).time;

		for (size_t i = 0; i < own.count && all > 0; i++)
			chart.strips[at].values[i] = own.at[i]->time / all;
	}
	chart.measure = AS(FRACTION);
	put_heading(p, "gpu-states", "GPU states over time");
	if (gpus->devices.count > 1)
		put_note(p, "Each device's time counts from its own start.");
	put_chart(p, &chart);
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
	struct tc_row part = *c.row;

	part.name = tc_is(tc_text(c.row, "cat"), "collective") ? "communication" : "compute";
	return share_with_bar(part, c.heaviest, c.total, state_palette());
}

static void put_operators(struct page *p, const struct tc_gpus *gpus)
{
	static const struct column columns[] = {
		{ "Operator", own_name_cell, NULL, "name" },
		{ "GPU time", time_cell, NULL, NULL },
		{ "Of GPU time", operator_share_cell, NULL, "share" },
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
	put_states_over_time(p, gpus);
	put_steps(p);
	put_devices(p, gpus);
	put_operators(p, gpus);
}

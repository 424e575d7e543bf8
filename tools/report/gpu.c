#include "gpu.h"

#define LARGE_STATE 0.05 /* of a sum's time */

/* Work is in cool colours, idle time that the host causes in warm ones, and the rest is dull. */
static const struct look {
	const char *state, *label;
	size_t colour;
} looks[] = {
	{ "compute", "compute", 0 },	   { "communication", "communication", 5 },
	{ "memory", "memory", 4 },	   { "data-loader", "idle: data loader", 3 },
	{ "warm-up", "idle: warm-up", 7 }, { "host", "idle: host", 1 },
	{ "sync", "idle: sync", 6 },	   { "queued", "idle: queued", COLOURS },
	{ "unknown", "idle: unknown", 8 },
};

static const struct look *look_of(const char *state)
{
	const struct look *look = looks;

	while (look < looks + TC_COUNT(looks) - 1 && !tc_is(state, look->state))
		look++;
	return look;
}

struct tc_rows state_palette(void)
{
	const char *labels[COLOURS + 1] = { 0 };

	for (size_t i = 0; i < TC_COUNT(looks); i++)
		labels[looks[i].colour] = looks[i].label;
	return palette_of(labels, COLOURS);
}

struct tc_rows labelled(struct tc_rows states)
{
	struct tc_rows copies = { 0 };

	TC_FOR_EACH (state, states)
		tc_add_copy(&copies, *state)->name = look_of(state->name)->label;
	return copies;
}

const char *share_of_state(const struct tc_row *sum, const char *state)
{
	const double time = tc_in_gpu_state(sum->members, state).time;

	return time > 0 ? tc_as_percent(time / sum->time) : "-";
}

static double share_in(const struct tc_row *sum, const char *state)
{
	return tc_in_gpu_state(sum->members, state).time / sum->time;
}

struct tc_rows extremes_of(struct tc_rows sums)
{
	bool *const is_extreme = tc_lasting(sums.count, sizeof(*is_extreme));
	double *const shares = tc_lasting(sums.count, sizeof(*shares));
	struct tc_rows extremes = { 0 };

	for (const struct look *look = looks; look < looks + TC_COUNT(looks); look++) {
		const bool is_compute = tc_is(look->state, "compute");
		size_t most = 0, least = 0;

		for (size_t i = 0; i < sums.count; i++) {
			shares[i] = share_in(sums.at[i], look->state);
			most = shares[i] > shares[most] ? i : most;
			least = shares[i] < shares[least] ? i : least;
		}
		if (shares[most] < LARGE_STATE && !is_compute)
			continue;
		is_extreme[most] = true;
		is_extreme[least] |= is_compute || tc_is(look->state, "communication");
	}
	for (size_t i = 0; i < sums.count; i++)
		if (is_extreme[i])
			TC_APPEND(&extremes, sums.at[i]);
	return extremes;
}

struct tc_rows gpu_operators(struct tc_job *job)
{
	struct tc_rows operators = { 0 };

	TC_FOR_EACH (row, tc_group(tc_evidence(job, "gpu-operator"), "name"))
		tc_add_copy(&operators, *row)->name =
			tc_is(tc_text(row, "cat"), "collective") ?
				tc_phrase("%s, with its wait for other ranks",
					  tc_as_name(row->name)) :
				row->name;
	return operators;
}

struct tc_rows host_calls(struct tc_rows idle)
{
	struct tc_rows calls = { 0 };

	TC_FOR_EACH (call, tc_gpu_families(idle, "because"))
		tc_add_copy(&calls, *call)->name = call->name ? call->name : "(in no traced call)";
	return calls;
}

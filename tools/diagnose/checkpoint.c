/* checkpoint: the run stops to save its state, where it could go on computing. */
#include "io.h"
#include "parts.h"

#include <math.h>

/* Those known only by their files are counted by the phases that have any, or by their opens. */
static double count_checkpoints(struct diagnosis *d, struct tc_rows parts)
{
	const double spans =
		tc_longest(tc_group_names(tc_having(parts, "role", "checkpoint")))->count;
	double phases = 0;

	if (spans > 0)
		return spans;
	TC_FOR_EACH (phase, tc_phases(d->job)->phases)
		phases += tc_having(phase->members, "stage", "checkpoint").count > 0;
	return phases > 1 ? phases :
			    tc_longest(tc_group_names(tc_having(parts, "op", "metadata")))->count;
}

static bool is_transfer_or_sync(const struct tc_row *part)
{
	return has_op(part, "write") || has_op(part, "sync");
}

static void check(struct diagnosis *d)
{
	if (!need_phases(d))
		return;
	const struct tc_rows all = tc_phases(d->job)->parts,
			     parts = tc_having(all, "stage", "checkpoint");
	const struct tc_row *const span = tc_longest(tc_having(parts, "role", "checkpoint"));
	const double time = tc_sum(parts).time, count = count_checkpoints(d, parts);
	const double computing =
		tc_sum(tc_having(tc_having(all, "stage", NULL), "state", "computing")).time;

	if (count < 2 || (!span->name && !tc_pick(parts, is_transfer_or_sync).count))
		return;
	/* Nothing follows the last one that it could overlap with. */
	struct finding *const finding =
		add_run_finding(d, time, fmin(time * (count - 1) / count, computing));
	const struct tc_row *const most = tc_longest(tc_group_names(parts));

	if (!finding)
		return;
	finding->headline = tc_phrase("The run stops for %s, which take %s, mostly in %s.",
				      tc_counted(count, "checkpoint"), part_of_run(d, time),
				      part_name(d, most));
	finding->advice =
		"Write the checkpoints asynchronously: copy the state, and save it in the background while the next steps compute. Or take them less often.";
	finding->command = function_command(d, most->name, "name,file:family");
	finding->covers = tc_group_families(parts, "name");
	add_text(finding, "name", span->name);
	add_text(finding, "because", most->name);
}

const struct rule checkpoint_rule = { .name = "checkpoint", .check = check };

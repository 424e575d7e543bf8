/* small-messages: the latest rank spends its time on the latency of very many short exchanges. */
#include "io.h"
#include "parts.h"

#define FEWEST_CALLS 1000
#define LONGEST_CALL 500 /* in microseconds, on average */
#define LEAST_SHARE 0.2	 /* of the run */
#define SAVED 0.9	 /* by making one call of ten */

static void check(struct diagnosis *d)
{
	struct tc_rows brief = { 0 };

	if (!need_phases(d))
		return;
	TC_FOR_EACH (call, tc_group_names(tc_pick(tc_phases(d->job)->parts, tc_is_communication)))
		if (call->count >= FEWEST_CALLS && call->time <= LONGEST_CALL * call->count)
			TC_APPEND(&brief, call);
	const struct tc_row *const most = tc_longest(brief);
	const double time = tc_sum(brief).time;
	struct finding *const finding = time >= LEAST_SHARE * tc_run_length(d->job) ?
						add_run_finding(d, time, SAVED * time) :
						NULL;

	if (!finding)
		return;
	const bool is_collective = tc_is(tc_text(most, "role"), "collective") ||
				   tc_is(tc_text(most, "role"), "rooted");

	finding->headline = tc_phrase(
		"The latency of many small %s takes %s: each rank makes %s of %s, of %s each.",
		is_collective ? "collectives" : "messages", part_of_run(d, time),
		tc_counted(most->count, "call"), tc_as_name(most->name),
		tc_as_time(most->time / most->count));
	finding->advice =
		is_collective ?
			"Communicate less often: combine the values into fewer, larger collectives, drop those that are not needed, or overlap them with computing." :
			"Communicate less often: pack what goes to one rank into fewer, larger messages, or overlap them with computing.";
	finding->command = function_command(d, most->name, "name");
	add_text(finding, "name", most->name);
}

const struct rule messages_rule = { .name = "small-messages", .check = check };

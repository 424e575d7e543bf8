/* sleep and timeout: the end waits for a timer. */
#include "programs.h"

/* The most of the rows that share the field, if that is half of them; or NULL. */
static const char *usual(struct tc_row all, const char *field)
{
	const struct tc_row *const most = tc_longest(tc_group(all.members, field));

	if (!most->name || 2 * most->time <= all.time)
		return NULL;
	return tc_as_name(tc_is(field, "file") ? tc_real_name(most, field) : most->name);
}

/* A program that only sleeps does so for the script that started it. */
static const char *sleeper_in(const struct tc_row *row)
{
	const struct tc_texts stack = tc_items(row, "stack");

	return tc_is(tc_text(row, "command"), "sleep") && stack.count > 2 ?
		       tc_as_name(stack.at[stack.count - 3]) :
		       command_of(row);
}

static const char *program_in(const struct tc_row *row)
{
	const char *const command = sleeper_in(row);

	return tc_phrase("%.*s", (int)strcspn(command, " "), command);
}

static const char *sleeper_of(struct tc_row sleeps)
{
	const struct tc_row *const most = tc_longest(tc_group_by(sleeps.members, program_in));

	return tc_phrase("%s%s", sleeper_in(most->longest),
			 most->time > 0.9 * sleeps.time ? "" : " or another program");
}

/* Jobs that run in turn, start late or hold a pipe open, are the cause even if all they do is
 * sleep. */
static bool is_in_jobs(struct diagnosis *d, double time)
{
	double sleeping = tc_total(leads_of(d, "held-pipe"), "gain");

	TC_FOR_EACH (finding, d->findings)
		if (tc_is(finding->rule->name, "serial"))
			sleeping += fact(tc_longest(leads_of(d, "long-jobs")), "sleeping");
		else if (tc_is(finding->rule->name, "slow-job"))
			sleeping += fact(tc_longest(leads_of(d, "late-job")), "sleeping");
	return sleeping > 0.9 * time;
}

static struct finding *add_timer_finding(struct diagnosis *d, const char *state,
					 struct tc_row *waits)
{
	if (!need_programs(d))
		return NULL;
	*waits = tc_sum(tc_having(tc_path_work(d->job), "state", state));
	const struct tc_row *const program = tc_longest(tc_group(waits->members, "command"));

	/* The odd wait of another program would only spoil the count. */
	*waits = program->time > 0.9 * waits->time ? *program : *waits;
	struct finding *const finding =
		is_under_lock(d, waits->time) ||
				(!usual(*waits, "peer") && !usual(*waits, "file") &&
				 is_in_jobs(d, waits->time)) ?
			NULL :
			add_path_finding(d, waits->time, tc_path_gain(d->job, waits->members),
					 where_is("state", state), "command,name");

	if (finding) {
		add_text(finding, "peer", usual(*waits, "peer"));
		add_text(finding, "file", usual(*waits, "file"));
	}
	return finding;
}

static const char *how_long(struct diagnosis *d, struct tc_row waits)
{
	return tc_phrase("%s%s", time_and_share(d, waits.time),
			 waits.count > 1 ? tc_phrase(", about %s each",
						     tc_as_time(waits.time / waits.count)) :
					   "");
}

static void check_sleeps(struct diagnosis *d)
{
	struct tc_row sleeps;
	struct finding *const finding = add_timer_finding(d, "sleep", &sleeps);

	if (!finding)
		return;
	const char *const peer = usual(sleeps, "peer"), *const file = usual(sleeps, "file");
	const char *why = "";

	finding->advice =
		"Remove the delay, or shorten it. If it polls, retries or limits a rate, wait for the event itself, or use a shorter interval.";
	if (peer) {
		why = tc_phrase(", and retries %s, which refuses it or does not answer", peer);
		finding->advice =
			"See why the connection fails, or the peer is late. Then back off for less time between retries, or give up sooner.";
	} else if (file) {
		why = tc_phrase(
			tc_is(usual(sleeps, "error"), "ENOENT") ?
				", and polls for %s, which is not there yet" :
			tc_is(usual(sleeps, "error"), "EEXIST") ?
				", and retries making %s, a lock that another process holds or has left" :
				", and polls %s, which is busy or locked",
			file);
	} else if (tc_is(usual(sleeps, "error"), "WNOHANG")) {
		why = ", and polls for a child that does not exit";
		finding->advice =
			"See why the child goes on: it may ignore a signal such as SIGTERM, and be killed only after a timeout. Or wait for it without polling.";
	}
	finding->headline = tc_phrase("%s sleeps %s%s: %s.", sleeper_of(sleeps),
				      sleeps.count > 1 ? tc_counted(sleeps.count, "time") : "once",
				      why, how_long(d, sleeps));
}

static void check_timeouts(struct diagnosis *d)
{
	struct tc_row waits;
	struct finding *const finding = add_timer_finding(d, "timeout", &waits);

	if (!finding)
		return;
	const char *const peer = usual(waits, "peer"), *const file = usual(waits, "file");
	const char *const subject = peer ? peer : file;

	finding->headline = tc_phrase("%s waits in %s %s until it times out%s: %s.",
				      sleeper_of(waits), tc_as_name(waits.longest->name),
				      waits.count > 1 ? tc_counted(waits.count, "time") : "once",
				      subject ? tc_phrase(", with no answer from %s", subject) :
						", as for a timer or a sleep",
				      how_long(d, waits));
	finding->advice =
		subject ?
			"See why no answer comes: the peer may be dead, filtered or wrongly set. Stop asking it, or ask a live one first, or shorten the timeout." :
			"Nothing wakes it before its timeout. Cancel or shorten the timer or the delay; if it polls, have the event wake it.";
}

const struct rule sleep_rule = { .name = "sleep", .check = check_sleeps };
const struct rule timeout_rule = { .name = "timeout", .check = check_timeouts };

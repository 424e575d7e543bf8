/* What a program under strace is bound by: its computing, or something that the log cannot see. */
#include "io.h"
#include "programs.h"

/* If a pipe's writes are not in the log, a stage that is blocked in one seems to be at work. */
static bool lacks_pipe_writes(struct diagnosis *d)
{
	return tc_having(tc_having(tc_path(d->job), "state", "remote"), "file", "pipe:[#]").count;
}

static bool computes(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_row *const all = tc_longest(leads_of(d, "program")),
				   *const one = tc_longest(leads_of(d, "command"));
	const bool is_one = 2 * one->time > all->time && 2 * gain_of(one) >= gain_of(all);
	const struct tc_row *const lead = is_one ? one : all;
	const char *const command = named_fact(lead, "command");
	const double at_a_time = fact(all, "lives") / (tc_sum(tc_path(d->job)).time);

	if (lead->time <= 0)
		return false;
	verdict->headline =
		tc_phrase("%s computes for %s%s.", command, time_and_share(d, lead->time),
			  is_one ? after_reading(d, one) :
				   tc_phrase(", in %s, %.1f at a time; the longest is %s",
					     tc_counted(all->count, "run"), at_a_time,
					     named_fact(one, "command")));
	verdict->advice = is_one ? profiling_advice(command) :
				   tc_phrase("%s With more cores, run more of them at a time.",
					     profiling_advice(command));
	verdict->explains = lead->time;
	const bool is_capped = gain_of(lead) < 0.7 * lead->time;

	if (is_capped && lacks_pipe_writes(d)) {
		verdict->advice =
			tc_phrase("%s To learn the gain, record the writes to its pipes too.",
				  verdict->advice);
		return true;
	}
	if (is_capped)
		verdict->headline = tc_phrase(
			"%s Other work beside it ends soon after, so no more than %s can be gained there.",
			verdict->headline, tc_as_time(gain_of(lead)));
	verdict->gain = gain_of(lead);
	return true;
}

static const char *source_of(const struct tc_row *row)
{
	const char *const peer = tc_text(row, "peer"), *const file = tc_text(row, "file");

	if (peer && strncmp(peer, "socket:", strlen("socket:")) != 0)
		return peer;
	if (!file || tc_is(file, "socket:[#]"))
		return tc_phrase("a peer");
	return tc_is(file, "pipe:[#]") ? tc_phrase("a pipe") : tc_real_name(row, "file");
}

static bool is_send(const char *call)
{
	return call && (strstr(call, "write") || strstr(call, "send"));
}

static void waits_for_peer(struct diagnosis *d, struct finding *verdict, struct tc_rows rows)
{
	const struct tc_row *const waits = tc_longest(tc_group_by(rows, source_of));
	const char *const call = tc_longest(tc_group_names(waits->members))->name;
	const bool sends = is_send(call);
	const bool opens = call && strstr(call, "open");
	const bool is_local = strstr(waits->name, "pipe") || strstr(waits->name, "/dev/");

	verdict->headline = tc_phrase(
		"%s waits in %s for %s%s to %s: %s, in %s.", command_of(waits), tc_as_name(call),
		is_local ? tc_phrase("the other end of %s", tc_as_name(waits->name)) :
			   tc_as_name(waits->name),
		tc_is(call, "connect") ? "" : ", outside the trace,",
		sends		       ? "take its output" :
		tc_is(call, "connect") ? "accept its connection" :
		is_local	       ? "give it input" :
					 "send its reply",
		time_and_share(d, waits->time), tc_counted(waits->count, "wait"));
	verdict->advice = tc_phrase(
		"The %s is slow, and not this program. Trace or profile that side, or have this one do other work meanwhile.",
		is_local ? sends ? "reader" : "writer" : "server or the network");
	if (tc_is(call, "connect"))
		verdict->advice =
			"The server is slow to accept: its listen queue may be full, or a firewall may drop the first packets, which are sent again after a second.";
	if (opens) {
		verdict->headline =
			tc_phrase("%s blocks in %s of %s: it waits for %s.", command_of(waits),
				  call, tc_as_name(waits->name), time_and_share(d, waits->time));
		verdict->advice =
			"If that is a FIFO, or named pipe, its other end is opened late, outside the trace. Otherwise its file system stalls, or another process has a lease on it.";
	}
	verdict->gain = tc_path_gain(d->job, waits->members);
	verdict->explains = waits->time;
}

static void waits_in_transit(struct diagnosis *d, struct finding *verdict, struct tc_rows rows)
{
	const struct tc_row *const waits = tc_longest(tc_group_by(rows, source_of));

	verdict->headline = tc_phrase(
		"%s waits for bytes in transit through %s, whose two ends are both in the trace: %s, in %s.",
		command_of(waits), tc_as_name(waits->name), time_and_share(d, waits->time),
		tc_counted(waits->count, "wait"));
	verdict->advice =
		"The kernel holds them back. A wait of 40 ms is Nagle's algorithm, which TCP_NODELAY on the sender's socket turns off. One of 200 ms is TCP_CORK or MSG_MORE left on, or a lost packet that is sent again.";
	verdict->gain = tc_path_gain(d->job, waits->members);
	verdict->explains = waits->time;
}

static void waits_unseen(struct diagnosis *d, struct finding *verdict, struct tc_rows rows)
{
	const struct tc_row *const waits = tc_longest(tc_group_names(rows));
	const bool is_for_child =
		waits->name && (strstr(waits->name, "wait4") || strstr(waits->name, "waitid") ||
				strstr(waits->name, "waitpid"));
	const struct tc_row *const source = tc_longest(tc_group_by(waits->members, source_of));

	verdict->explains = waits->time;
	if (source->longest &&
	    (tc_text(source->longest, "peer") || is_on_channel(source->longest))) {
		verdict->headline = tc_phrase(
			"%s waits in %s for %s%s: %s. The other end may be in the trace, but the log does not show what ends the wait.",
			command_of(source), tc_as_name(waits->name), tc_as_name(source->name),
			is_send(waits->name) ? " to take its output" : "",
			time_and_share(d, source->time));
		verdict->advice =
			"See what the other end does meanwhile. To find it, record with strace -f -yy, which names both ends of a socket, and leave out no calls.";
		return;
	}
	verdict->headline = tc_phrase("%s waits in %s for %s that the log does not show: %s.",
				      command_of(waits), tc_as_name(waits->name),
				      is_for_child ? "a child" : "a thread or an event",
				      time_and_share(d, waits->time));
	verdict->advice =
		"Record again with strace -f, which follows children and threads, and without leaving out the calls that read, write and wake.";
}

static void waits_for_file(struct diagnosis *d, struct finding *verdict, struct tc_rows rows)
{
	const struct tc_row *const calls = tc_longest(tc_group_names(rows));
	const struct tc_row *const file = tc_longest(tc_group(calls->members, "file"));

	verdict->headline = tc_phrase(
		"%s spends %s, in %s of %s%s.", command_of(calls), time_and_share(d, calls->time),
		tc_counted(calls->count, "call"), tc_as_name(calls->name),
		file->name ? tc_phrase(", most on %s", tc_as_name(tc_real_name(file, "file"))) :
			     "");
	verdict->advice =
		file->longest && is_on_channel(file->longest) ?
			"The time goes to the calls themselves, which are too quick to have waited for the other end. Send less, or in larger pieces." :
			"It is bound by the storage or the file system. Do less of this, or do it on faster storage.";
	verdict->gain = tc_path_gain(d->job, calls->members);
	verdict->explains = calls->time;
}

bool program_bound(struct diagnosis *d, struct finding *verdict)
{
	if (!tc_evidence(d->job, "path").count)
		return false;
	const struct tc_row *const state = tc_longest(tc_group(tc_path_work(d->job), "state"));

	verdict->command = path_command(d, NULL, "state,command,name");
	if (tc_is(state->name, "remote"))
		waits_for_peer(d, verdict, state->members);
	else if (tc_is(state->name, "communication"))
		waits_in_transit(d, verdict, state->members);
	else if (tc_is(state->name, "unknown"))
		waits_unseen(d, verdict, state->members);
	else if (tc_is(state->name, "io"))
		waits_for_file(d, verdict, state->members);
	else
		return tc_is(state->name, "computing") && computes(d, verdict);
	return true;
}

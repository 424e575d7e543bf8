/* round-trips: requests that each wait for their reply before the next one goes. */
#include "programs.h"

#define LEAST_REQUESTS 5
#define LEAST_STALLS 3

static const char *peer_of(const struct tc_row *lead)
{
	return has_fact(lead, "peer") ? named_fact(lead, "peer") : "its peer";
}

static struct finding *add_peer_finding(struct diagnosis *d, const struct tc_row *lead, double gain)
{
	struct finding *const finding =
		add_path_finding(d, lead->time, gain, NULL, "state,command,name");

	if (finding)
		add_text(finding, "peer", tc_text(tc_object(lead, "facts"), "peer"));
	return finding;
}

/* A server that takes 40 ms looks the same for one request, but only a delayed ACK fills nearly all
 * of the waiting. */
static bool check_stalls(struct diagnosis *d, const struct tc_row *replies)
{
	const struct tc_row *const stalls = tc_longest(leads_of(d, "delayed-acks"));
	struct finding *const finding =
		stalls->count < LEAST_STALLS || 3 * stalls->time < replies->time ?
			NULL :
			add_peer_finding(d, stalls, gain_of(stalls));

	if (!finding)
		return false;
	const char *const sender = tc_text(tc_object(stalls, "facts"), "sender");
	const bool is_own = tc_is(sender, "self"), is_client = tc_is(sender, "client");
	const char *const who = is_own	  ? "it" :
				is_client ? "the client" :
				sender	  ? "that peer" :
					    "one end";

	finding->headline = tc_phrase(
		"%s stalls for 40 ms in each of %s %s %s, as %s sends a message in two writes: Nagle's algorithm waits for a delayed ACK. That takes %s.",
		named_fact(stalls, "command"), tc_counted(stalls->count, "request"),
		is_client ? "that it serves at" : "with", peer_of(stalls), who,
		time_and_share(d, stalls->time));
	finding->advice = tc_phrase(
		"Have %s set TCP_NODELAY on its socket, or send each message in one write.", who);
	/* It is about all the waiting for these messages, of which it cures the stalls. */
	finding->explains += replies->time;
	return true;
}

/* Then the kernel holds the messages back, and their number is not the cause. */
static bool are_in_transit(struct diagnosis *d, const struct tc_row *replies)
{
	return 2 * tc_sum(tc_having(tc_path_work(d->job), "state", "communication")).time >
	       replies->time;
}

static void check(struct diagnosis *d)
{
	const struct tc_row *const replies = tc_longest(leads_of(d, "replies"));

	if (!need_programs(d) || check_stalls(d, replies) || replies->count < LEAST_REQUESTS ||
	    is_under_lock(d, replies->time) || are_in_transit(d, replies))
		return;
	struct finding *const finding = add_peer_finding(
		d, replies, gain_of(replies) * (1 - fact(replies, "longest") / replies->time));

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"%s makes %s to %s%s one after another, and waits for each reply. These round trips take %s, about %s each.",
		named_fact(replies, "command"), tc_counted(fact(replies, "waits"), "request"),
		peer_of(replies),
		has_fact(replies, "holder") ? tc_phrase(" (%s)", named_fact(replies, "holder")) :
					      "",
		time_and_share(d, replies->time), tc_as_time(replies->time / replies->count));
	finding->advice =
		"Make fewer requests: batch them, or pipeline them, or send them concurrently. If each has a new connection, keep one open.";
}

const struct rule round_trips_rule = { .name = "round-trips", .check = check };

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
	finding->headline = tc_phrase(
		"%s stalls for 40 ms in each of %s with %s, where a message is sent in two writes: Nagle's algorithm waits for a delayed ACK. That takes %s.",
		named_fact(stalls, "command"), tc_counted(stalls->count, "request"),
		peer_of(stalls), time_and_share(d, stalls->time));
	finding->advice =
		"Set TCP_NODELAY on the sender's socket, or send each message in one write.";
	return true;
}

static void check(struct diagnosis *d)
{
	const struct tc_row *const replies = tc_longest(leads_of(d, "replies"));

	if (!need_programs(d) || check_stalls(d, replies) || replies->count < LEAST_REQUESTS ||
	    is_under_lock(d, replies->time))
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

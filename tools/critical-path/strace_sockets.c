/* Sockets: which are the ends of one connection, and what holds up the bytes between them. */
#include "strace.h"

/* Linux holds an ACK back for 40 ms, and Nagle's algorithm holds the next write back until it
 * comes. */
#define LEAST_ACK_DELAY (38 * MILLISECOND)
#define MOST_ACK_DELAY (50 * MILLISECOND)

static struct tc_str plain_text(const struct strace *s, word value)
{
	return tc_unquoted(text_of(s->graph, value));
}

/* The port that ends the address, or 0. */
static int64_t port_of(struct tc_str address)
{
	const char *const colon = memrchr(address.at, ':', address.size);
	int64_t port;

	return colon && tc_to_int(tc_between(colon + 1, address.at + address.size), &port) ? port :
											     0;
}

/* A server may listen on any of its addresses, so only the port tells it. */
static int64_t server_at(const struct strace *s, word address)
{
	const int64_t port = port_of(plain_text(s, address));

	return port ? -port : address;
}

/* What -yy names before the arrow, as in socket:[TCP:10.0.0.1:80; empty if there is none. */
static struct tc_str own_end(const struct strace *s, const struct call *call)
{
	const struct tc_str name = plain_text(s, call->item.file);
	const char *const arrow = memmem(name.at, name.size, "->", 2);

	return tc_between(name.at, arrow ? arrow : name.at);
}

/* All connections to one server share their channels. */
uint32_t socket_channel(struct strace *s, const struct thread *thread, const struct call *call,
			int32_t room)
{
	const bool sends = call->role == SENDS || call->role == CONNECTS;
	const word peer = call->item.peer;

	if (call->local)
		return edge_channel(s, thread, (sends ? TO_CLIENT : TO_SERVER) | room,
				    server_at(s, call->local));
	if (!peer || tc_starts(plain_text(s, peer), TC_STR("socket:")))
		return edge_channel(s, thread, DATA | room, peer && sends ? peer : call->item.file);
	/* Where the log has neither connect nor accept, each end takes the other for a server. */
	const int64_t port = sends ? 0 : port_of(own_end(s, call));
	const uint32_t to_port = port ? edge_channel(s, thread, TO_SERVER, -port) : 0;
	const struct flow *const flow = to_port ? TC_MAP_FIND(&s->flows, TC_BYTES(to_port)) : NULL;

	if (flow && flow->has_sender)
		return edge_channel(s, thread, TO_SERVER | room, -port);
	return edge_channel(s, thread, (sends ? TO_SERVER : TO_CLIENT) | room, server_at(s, peer));
}

/* Another host may serve on the same port as a traced server does. */
static bool may_be_traced(struct strace *s, const struct call *call)
{
	static const char *const own_hosts[] = { "127.", "0.0.0.0:", "[::1]", "[::]",
						 "[::ffff:127." };
	const struct tc_str peer = plain_text(s, call->item.peer), own = own_end(s, call);

	if (call->local || !port_of(peer) || named_by(s, call->item.peer)->is_served)
		return true;
	for (size_t i = 0; i < TC_COUNT(own_hosts); i++)
		if (tc_starts(peer, tc_str_of(own_hosts[i])))
			return true;
	const struct tc_str host = tc_between(peer.at, memrchr(peer.at, ':', peer.size));

	return port_of(own) && tc_ends(tc_between(own.at, memrchr(own.at, ':', own.size)), host);
}

/* That of what the call sends or receives; NULL if the other end may be on another host. */
static struct flow *flow_of(struct strace *s, const struct thread *thread, const struct call *call)
{
	if (!may_be_traced(s, call))
		return NULL;
	const uint32_t channel = socket_channel(s, thread, call, 0);

	return TC_MAP_AT(&s->flows, TC_BYTES(channel));
}

static struct flow *flow_to_server(struct strace *s, const struct thread *thread,
				   const struct call *call)
{
	const uint32_t channel = edge_channel(
		s, thread, TO_SERVER, server_at(s, call->local ? call->local : call->item.peer));

	return TC_MAP_AT(&s->flows, TC_BYTES(channel));
}

/* With -y, an address that is not known to be this host's may be so all the same. */
static bool may_reach(struct strace *s, const struct call *call, word listener)
{
	const struct tc_str address = plain_text(s, listener);

	return may_be_traced(s, call) ||
	       (!own_end(s, call).size &&
		(tc_starts(address, TC_STR("0.0.0.0:")) || tc_starts(address, TC_STR("[::]:"))));
}

void note_connection(struct strace *s, const struct thread *thread, const struct call *call)
{
	struct flow *const flow = flow_to_server(s, thread, call);

	if (call->local) {
		flow->listener = call->local;
		flow->strangers += call->role == ACCEPTS;
	} else if (call->item.peer) {
		flow->strangers -= may_reach(s, call, flow->listener);
	}
}

bool may_see_peer(struct strace *s, const struct thread *thread, const struct call *call)
{
	if (tc_starts(plain_text(s, call->item.peer), TC_STR("socket:")))
		return follows_children(s);
	const struct flow to_server = *flow_to_server(s, thread, call);

	if (to_server.listener)
		return call->local ? to_server.strangers <= 0 :
				     may_reach(s, call, to_server.listener);
	const struct flow *const own = call->role == RECEIVES ? flow_of(s, thread, call) : NULL;

	return own && own->has_sender;
}

/* What is left of the wait after the other end has done its part is the kernel's. */
static int64_t wait_for_transit(struct call *call)
{
	call->item.state = COMMUNICATION;
	return ANY_DELAY;
}

int64_t note_sent(struct strace *s, const struct thread *thread, struct call *call)
{
	struct named *const socket = named_by(s, call->item.file);
	const bool may_be_held = socket->sends && !call->has_no_delay;

	socket->sends = may_be_held ? 2 : 1;
	struct flow *const flow = flow_of(s, thread, call);

	if (!flow)
		return PROMPT;
	/* A receive that was over by now only peeked, or had its bytes from another sender. */
	if (flow->unread < 0 && flow->last_received < call->time.start)
		flow->unread = 0;
	if (flow->unread <= 0)
		flow->unread_since = call->time.start;
	flow->unread += call->size;
	flow->has_sender = true;
	flow->may_be_held = may_be_held;
	return flow->last_received > waiting_since(thread, call) &&
			       call->time.end - flow->last_received >= PROMPT ?
		       wait_for_transit(call) :
		       PROMPT;
}

static bool is_ack_delay(int64_t length)
{
	return length >= LEAST_ACK_DELAY && length <= MOST_ACK_DELAY;
}

/*
 * `late` is how long the call waited for bytes that a traced sender had sent. With one end alone,
 * a stall shows as a wait after two writes, or as a wait in the middle of a message.
 */
static enum mark mark_of(struct strace *s, const struct call *call, const struct flow *flow,
			 int64_t length, int64_t late)
{
	const struct named *const socket = named_by(s, call->item.file);

	if (is_ack_delay(flow ? late : length) &&
	    server_at(s, call->local ? call->local : call->item.peer) < 0) {
		if (flow ? flow->may_be_held : !socket->sends && socket->may_lack_rest)
			return call->local ? CLIENT_STALL : PEER_STALL;
		if (!flow && socket->sends > 1)
			return OWN_STALL;
	}
	return socket->sends && !call->local ? REPLY : UNMARKED;
}

int64_t note_received(struct strace *s, const struct thread *thread, struct call *call)
{
	struct flow *const flow = flow_of(s, thread, call);
	const int64_t start = waiting_since(thread, call), length = call->time.end - start;
	const int64_t late =
		flow && flow->unread > 0 ? call->time.end - TC_MAX(flow->unread_since, start) : 0;
	struct named *const socket = named_by(s, call->item.file);

	call->item.mark =
		(uint8_t)mark_of(s, call, flow && flow->has_sender ? flow : NULL, length, late);
	socket->may_lack_rest = socket->sends || (socket->may_lack_rest && length < PROMPT);
	socket->sends = 0;
	if (flow) {
		flow->unread -= call->size;
		flow->last_received = call->time.end;
	}
	return late >= PROMPT ? wait_for_transit(call) : PROMPT;
}

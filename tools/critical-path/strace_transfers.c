/* Bytes through pipes and sockets: a send signals, and a receive waits for it. */
#include "strace.h"

/* A write that takes this long may have waited for its reader to make room. */
#define BLOCKED (100 * MICROSECOND)

/* As socket_channel, for a pipe too. An eventfd has no name, but a descriptor. */
static uint32_t byte_channel(struct strace *s, const struct thread *thread, const struct call *call,
			     int32_t room)
{
	if (call->is_socket || call->role == CONNECTS)
		return socket_channel(s, thread, call, room);
	if (tc_starts(text_of(s->graph, call->item.file), TC_STR("\"anon_inode:")))
		return channel_at(s, thread, DATA | room, call->target.address, thread->pid);
	return edge_channel(s, thread, DATA | room, call->item.file);
}

static bool may_see_other_end(struct strace *s, const struct thread *thread,
			      const struct call *call)
{
	const struct named *const pipe = named_by(s, call->item.file);

	if (call->is_socket)
		return may_see_peer(s, thread, call);
	return (pipe->has_maker && follows_children(s)) ||
	       (call->role == SENDS ? pipe->has_reader : pipe->has_writer);
}

/* A pipe ends when its last user closes it or exits, and the log does not say who that is. */
static struct wait wait_for_ending(struct strace *s, const struct thread *thread,
				   const struct call *call)
{
	const uint32_t ending = edge_channel(s, thread, ENDING, 0);

	s->graph->channels.values[ending].kind = PIPE_END;
	return (struct wait){ .channel = ending,
			      .patience = call->is_socket && !may_see_peer(s, thread, call) ?
						  MILLISECOND :
						  PROMPT,
			      .needs_news = true };
}

void follow_transfer(struct strace *s, const struct thread *thread, struct call *call)
{
	struct named *const pipe = named_by(s, call->item.file);

	pipe->has_reader |= pipe->is_pipe && call->role == RECEIVES;
	pipe->has_writer |= pipe->is_pipe && call->role == SENDS;
	if (call->time.end - waiting_since(thread, call) < MILLISECOND)
		return;
	const bool is_inside = may_see_other_end(s, thread, call);

	/* If its reader is in the trace and does not end it, a slow write only waits for a CPU. */
	if (call->item.state == REMOTE && is_inside)
		call->item.state = call->role == SENDS && pipe->has_reader && call->result > 0 ?
					   RUNNABLE :
					   UNKNOWN;
	if (TC_IS(call->error, "EPIPE") || TC_IS(call->error, "ECONNRESET") ||
	    (call->role == SENDS && is_inside && !call->error.size))
		guess_at_hang_up(s, thread, call, wait_for_ending(s, thread, call));
}

static void ask_peer(struct strace *s, struct thread *thread, const struct call *call)
{
	if (thread->asked_peer != call->item.peer || !thread->may_see_peer)
		thread->may_see_peer = may_see_peer(s, thread, call);
	thread->asked_peer = call->item.peer;
}

/* A pipe has no transit, so whatever comes after the other end's call is a wait for a CPU. */
static int64_t patience_without_socket(struct strace *s, const struct thread *thread,
				       const struct call *call)
{
	const struct named *const file = named_by(s, call->item.file);

	return (file->is_pipe || file->is_fifo) && !has_slept(thread, call) ? ANY_DELAY : PROMPT;
}

void follow_send(struct strace *s, struct thread *thread, struct call *call)
{
	if (call->error.size) {
		extend_streak(thread, call);
		return;
	}
	const int64_t patience = call->is_socket ? note_sent(s, thread, call) :
						   patience_without_socket(s, thread, call);

	if (call->is_socket && !call->local)
		ask_peer(s, thread, call);
	signal_on(s, thread, call->time.start, byte_channel(s, thread, call, 0));
	/* A request ends the wait before it. A line of progress or a note to itself does not. */
	if (thread->streak.is_open && !thread->streak.was_for_room &&
	    tc_length(call->time) < MILLISECOND)
		thread->streak.is_open = !call->is_socket;
	else if (call->time.end - waiting_since(thread, call) >= BLOCKED)
		end_streak(s, thread, call,
			   (struct wait){ .channel = byte_channel(s, thread, call, ROOM),
					  .patience = patience,
					  .needs_news = true,
					  .is_guess = true });
}

void follow_receive(struct strace *s, struct thread *thread, struct call *call)
{
	int64_t patience = patience_without_socket(s, thread, call);
	/* What was written before a long wait did not end it. */
	const bool needs_news =
		patience == ANY_DELAY && call->time.end - waiting_since(thread, call) > PROMPT;

	if (call->result == 0 && call->role == RECEIVES) {
		end_streak(s, thread, call, wait_for_ending(s, thread, call));
		return;
	}
	if (call->is_socket && call->role == RECEIVES) {
		patience = note_received(s, thread, call);
		thread->asked_peer = thread->tried.peer = 0;
	}
	if (call->local)
		call->item.peer = call->local;
	signal_on(s, thread, call->time.start, byte_channel(s, thread, call, ROOM));
	end_streak(s, thread, call,
		   (struct wait){ .channel = byte_channel(s, thread, call, 0),
				  .patience = patience,
				  .needs_news = needs_news });
}

void follow_connect(struct strace *s, struct thread *thread, const struct call *call)
{
	thread->streak.is_open = false;
	thread->asked_peer = 0;
	thread->is_connecting = TC_IS(call->error, "EINPROGRESS");
	if (!call->error.size || thread->is_connecting) {
		note_connection(s, thread, call);
		ask_peer(s, thread, call);
	}
	if (call->error.size && !TC_IS(call->error, "ENOENT"))
		thread->tried =
			(struct vain_try){ .peer = call->item.peer, .error = call->item.error };
	signal_on(s, thread, call->time.start, byte_channel(s, thread, call, 0));
}

/*
 * Pairs the four events of a binder call: the client sends it, a server thread receives it, that
 * thread sends the reply under a new id, and the client receives the reply.
 */
#include "waits.h"

/* What the driver tells a client instead of a reply. */
enum { BR_DEAD_REPLY = 0x7205, BR_FAILED_REPLY = 0x7211, BR_FROZEN_REPLY = 0x7212 };

struct sent_call {
	int64_t id;
	int32_t client_tid;
};

static int64_t either(const struct event *event, const tc_field spellings[2])
{
	return tc_id_of(event->record, spellings[!tc_has(event->record, spellings[0])]);
}

/* Bit 0 of the flags, which are a number or hex text. */
static bool is_one_way(const struct waits *w, const struct event *event)
{
	const struct tc_str flags = tc_unquoted(tc_get(event->record, w->binder.flags));

	return flags.size && strchr("13579bdfBDF", flags.at[flags.size - 1]);
}

static struct call *innermost(struct thread *thread)
{
	struct open_calls *const open = &thread->open_calls;

	return open->count ? &open->items[open->count - 1] : NULL;
}

static struct call *innermost_in(struct thread *thread, enum phase phase)
{
	struct call *const open = innermost(thread);

	return open && open->phase == phase ? open : NULL;
}

/* A call may fail without an event, so none counts until a server has received it. */
static void end_period(const struct trace *trace, struct thread *thread, int64_t ts)
{
	const struct call *const open = innermost(thread);
	const bool is_call =
		open && open->phase != SERVING && (open->phase != SENT || open->server_tid);
	struct period *const period =
		is_call ? add_period(trace, &thread->calls, thread->open_calls.since, ts) : NULL;

	if (period)
		period->call = *open;
	thread->open_calls.since = ts;
}

static void push(const struct trace *trace, struct thread *thread, int64_t ts, struct call call)
{
	struct open_calls *const open = &thread->open_calls;

	end_period(trace, thread, ts);
	TC_GROW(open->items, open->capacity, open->count + 1);
	open->items[open->count++] = call;
}

static void pop(const struct trace *trace, struct thread *thread, int64_t ts)
{
	end_period(trace, thread, ts);
	thread->open_calls.count--;
}

void drop_failed_call(struct thread *thread, int64_t ts)
{
	if (innermost(thread) && !innermost_in(thread, SERVING)) {
		thread->open_calls.count--;
		thread->open_calls.since = ts;
	}
}

void end_all_calls(const struct trace *trace, struct thread *thread, int64_t ts)
{
	end_period(trace, thread, ts);
	thread->open_calls.count = 0;
}

/* A thread has one call on its way at most, so the list stays short. */
static void note_sent(struct trace *trace, struct sent_call sent)
{
	size_t i = 0;

	while (i < trace->sent_count && trace->sent[i].client_tid != sent.client_tid)
		i++;
	trace->sent_count += i == trace->sent_count;
	TC_GROW(trace->sent, trace->sent_capacity, trace->sent_count);
	trace->sent[i] = sent;
}

/* The tid of the call's client; 0 if the id is no call's. */
static int32_t take_sent(struct trace *trace, int64_t id)
{
	for (size_t i = 0; i < trace->sent_count; i++) {
		const struct sent_call sent = trace->sent[i];

		if (sent.id == id) {
			trace->sent[i] = trace->sent[--trace->sent_count];
			return sent.client_tid;
		}
	}
	return 0;
}

static void send_reply(struct waits *w, const struct event *event, struct thread *server)
{
	const struct trace *const trace = &w->traces[event->trace];

	if (innermost_in(server, SERVING))
		pop(trace, server, event->ts);
	struct thread *const client =
		thread_of(w, event->trace, kernel_id(either(event, w->binder.client_tid)));
	struct call *const open = innermost_in(client, RECEIVED);

	if (open && open->server_tid == event->tid) {
		end_period(trace, client, event->ts);
		open->phase = REPLIED;
	}
}

void send_transaction(struct waits *w, const struct event *event)
{
	struct trace *const trace = &w->traces[event->trace];
	struct thread *const thread = active_thread(w, event);
	const int64_t id = either(event, w->binder.id);
	const struct call call = { .phase = SENT,
				   .server_pid = kernel_id(either(event, w->binder.server_pid)) };

	drop_failed_call(thread, event->ts);
	if (tc_id_of(event->record, w->binder.reply) > 0) {
		send_reply(w, event, thread);
	} else if (id != TC_UNTRACED && !is_one_way(w, event)) {
		push(trace, thread, event->ts, call);
		note_sent(trace, (struct sent_call){ id, event->tid });
	}
}

static void receive_call(struct waits *w, const struct event *event, int32_t client_tid)
{
	const struct trace *const trace = &w->traces[event->trace];
	struct thread *const client = thread_of(w, event->trace, client_tid);
	struct call *const open = innermost_in(client, SENT);

	if (open) {
		open->server = keep_text(w, inside(tc_get(event->record, w->scheduler.process)));
		open->server_tid = event->tid;
		end_period(trace, client, event->ts);
		open->phase = RECEIVED;
	}
	struct thread *const server = thread_of(w, event->trace, event->tid);

	if (innermost(server))
		push(trace, server, event->ts, (struct call){ .phase = SERVING });
}

void receive_transaction(struct waits *w, const struct event *event)
{
	struct trace *const trace = &w->traces[event->trace];
	const int32_t client_tid = take_sent(trace, either(event, w->binder.id));

	if (client_tid) {
		receive_call(w, event, client_tid);
		return;
	}
	struct thread *const thread = thread_of(w, event->trace, event->tid);

	if (innermost_in(thread, REPLIED))
		pop(trace, thread, event->ts);
}

void read_binder_return(struct waits *w, const struct event *event)
{
	const int64_t command = tc_id_of(event->record, w->binder.command);

	if (command != BR_DEAD_REPLY && command != BR_FAILED_REPLY && command != BR_FROZEN_REPLY)
		return;
	struct thread *const thread = thread_of(w, event->trace, event->tid);

	if (innermost(thread) && !innermost_in(thread, SERVING))
		pop(&w->traces[event->trace], thread, event->ts);
}

/* The records. */
#include "waits.h"

/* A program that never ends its slices would otherwise make every record longer than the last. */
#define DEEPEST_STACK 128

#define PUT_TEXT(key, id) put_text(out, TC_STR(",\"" key "\":"), text_of(w, id))
#define PUT_ID(key, id) tc_put_id(out, TC_STR(",\"" key "\":"), (id) ? (id) : TC_UNTRACED)

static const char *const state_names[] = {
	[UNKNOWN] = "unknown", [RUNNING] = "running", [RUNNABLE] = "runnable", [IO] = "io",
	[BLOCKED] = "blocked", [SLEEP] = "sleep",     [BINDER] = "binder",     [LOCK] = "lock",
};

static void put_quoted(struct tc_buf *out, struct tc_str escaped)
{
	tc_put_char(out, '"');
	tc_put(out, escaped);
	tc_put_char(out, '"');
}

static void put_text(struct tc_buf *out, struct tc_str key, struct tc_str escaped)
{
	if (escaped.size) {
		tc_put(out, key);
		put_quoted(out, escaped);
	}
}

static void put_stack(struct tc_buf *out, const struct waits *w, uint32_t stack)
{
	text_id names[DEEPEST_STACK];
	size_t count = 0;

	for (; stack && count < DEEPEST_STACK; stack = w->stacks[stack].parent)
		names[count++] = w->stacks[stack].name;
	TC_PUT(out, ",\"stack\":[");
	while (count--) {
		put_quoted(out, text_of(w, names[count]));
		if (count)
			tc_put_char(out, ',');
	}
	tc_put_char(out, ']');
}

static void put_thread(struct tc_buf *out, const struct waits *w, const struct window *window)
{
	struct thread *const thread = find_thread(w, window->trace, window->tid);

	if (window->launch) {
		PUT_TEXT("process", window->package);
		PUT_ID("pid", window->tid);
	} else {
		PUT_TEXT("process", thread->process);
		PUT_ID("pid", thread->pid);
	}
	PUT_ID("tid", window->tid);
}

static void put_launch(struct tc_buf *out, const struct window *window)
{
	PUT_ID("launch", window->launch);
	if (window->type)
		put_text(out, TC_STR(",\"type\":"), tc_str_of(window->type));
	TC_PUT(out, ",\"launch_ts\":");
	tc_put_time(out, window->start);
	TC_PUT(out, ",\"launch_dur\":");
	tc_put_time(out, window->end - window->start);
}

/* A lock that ART has not yet inflated gives only its owner's tid. */
text_id owner_name(const struct waits *w, uint32_t trace, const struct piece *piece, int64_t ts)
{
	const text_id owner = w->stacks[piece->lock].contention.owner;

	return owner || !piece->lock ? owner :
				       comm_before(find_thread(w, trace, piece->owner_tid), ts + 1);
}

static void put_lock(struct tc_buf *out, const struct waits *w, uint32_t trace,
		     const struct piece *piece, int64_t ts)
{
	const struct contention *const lock = &w->stacks[piece->lock].contention;

	PUT_TEXT("owner", owner_name(w, trace, piece, ts));
	PUT_ID("owner_tid", piece->owner_tid);
	PUT_TEXT("method", lock->method);
	PUT_TEXT("blocked_method", lock->blocked_method);
}

static void put_holder(struct tc_buf *out, const struct waits *w, const struct piece *piece)
{
	PUT_TEXT("holder", piece->holder);
	PUT_ID("holder_tid", piece->holder_tid);
	put_text(out, TC_STR(",\"holder_state\":"), tc_str_of(state_names[piece->holder_state]));
	PUT_TEXT("holder_slice", piece->holder_slice);
}

void put_state(struct tc_buf *out, const struct piece *piece)
{
	put_text(out, TC_STR(",\"name\":"), tc_str_of(state_names[piece->state]));
	TC_PUT(out, ",\"cat\":\"wait\"");
}

void put_details(struct tc_buf *out, const struct waits *w, const struct window *window,
		 const struct piece *piece, int64_t start)
{
	PUT_TEXT("comm", piece->comm);
	put_thread(out, w, window);
	if (window->launch)
		put_launch(out, window);
	PUT_TEXT("slice", w->stacks[piece->stack].name);
	put_stack(out, w, piece->stack);
	PUT_TEXT("caller", piece->caller);
	PUT_TEXT("server", piece->server);
	PUT_ID("server_pid", piece->server_pid);
	PUT_TEXT("server_slice", piece->server_slice);
	if (piece->lock)
		put_lock(out, w, window->trace, piece, start);
	if (piece->holder_tid)
		put_holder(out, w, piece);
	if (piece->is_idle)
		TC_PUT(out, ",\"idle\":true");
	if (piece->is_before_thread)
		TC_PUT(out, ",\"before_thread\":true");
}

void write_piece(struct waits *w, const struct window *window, const struct piece *piece,
		 int64_t start, int64_t end)
{
	if (w->digest.is_wanted && sum_piece(w, window, piece, start, end))
		return;
	struct tc_buf *const out = tc_begin(&w->tool);

	TC_PUT(out, ",\"kind\":\"async\"");
	put_state(out, piece);
	tc_put_times(out, start, end - start);
	put_details(out, w, window, piece, start);
	tc_put(out, tc_interned(&w->scheduler.traces, window->trace));
	tc_end(&w->tool);
	w->wrote_blocked |= piece->state == BLOCKED;
}

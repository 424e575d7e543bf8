/*
 * --digest. Of most kernel events, states and waits tc-evidence keeps only a count and a time, so
 * those are summed here, and it reads one record for each sum.
 */
#include "waits.h"
#include "waits/lib/drawing.h"

/* The sums are written out whenever there are so many. */
#define MOST_SUMS 16384

struct sum {
	int64_t count, start, time; /* a sum of events has no start: TC_UNTRACED */
	uint32_t trace;
	size_t members_start, members_size; /* of those that tell it apart, in digest.members */
};

void write_sums(struct waits *w)
{
	struct digest *const d = &w->digest;

	TC_MAP_FOR (sum, &d->sums) {
		struct tc_buf *const out = tc_begin(&w->tool);

		tc_put(out,
		       (struct tc_str){ d->members.at + sum->members_start, sum->members_size });
		tc_put_id(out, TC_STR(",\"count\":"), sum->count);
		if (sum->start != TC_UNTRACED)
			tc_put_times(out, sum->start, sum->time);
		tc_put(out, tc_interned(&w->scheduler.traces, sum->trace));
		tc_end(&w->tool);
	}
	TC_MAP_FREE(&d->sums);
	d->members.size = 0;
}

/*
 * Counts one more in a sum. A new one has yet to get its members. The keys of events, states and
 * pieces differ in size, so they never meet.
 */
static struct sum *count_in_sum(struct waits *w, struct tc_str key, uint32_t trace)
{
	struct digest *const d = &w->digest;

	if (d->sums.keys.count == MOST_SUMS)
		write_sums(w);
	struct sum *const sum = TC_MAP_AT(&d->sums, key);

	if (d->sums.is_new)
		*sum = (struct sum){ 0, TC_UNTRACED, 0, trace, d->members.size, 0 };
	sum->count++;
	return sum;
}

static uint64_t pair(uint32_t first, uint32_t second)
{
	return (uint64_t)first << 32 | second;
}

static void count_event(struct waits *w, const struct tc_record *event, uint32_t trace)
{
	struct digest *const d = &w->digest;
	const struct tc_str name = tc_get(event, w->scheduler.name);
	const int64_t pid = tc_id_of(event, w->scheduler.pid);
	const uint64_t key[] = { pair(trace, tc_intern(&d->event_names, name)), (uint64_t)pid };
	struct sum *const sum = count_in_sum(w, TC_BYTES(key), trace);

	if (!d->sums.is_new)
		return;
	TC_PUT(&d->members, ",\"kind\":\"event\",\"cat\":\"ftrace\"");
	tc_put_json(&d->members, TC_STR(",\"name\":"), name);
	tc_put_id(&d->members, TC_STR(",\"pid\":"), pid);
	sum->members_size = d->members.size - sum->members_start;
}

bool sum_state(void *waits, const struct tc_named_stint *state)
{
	struct waits *const w = waits;
	struct digest *const d = &w->digest;
	const struct tc_task *const task = state->task;

	if (d->has_drawing && state->dur >= TC_LEAST_STATE && state->stint->state != TC_RUNNING)
		return false;
	const uint64_t key[] = { pair(number_of(w, task), state->stint->state), (uint64_t)task->pid,
				 pair(comm_of(w, task), keep_text(w, state->stint->caller)) };
	struct sum *const sum = count_in_sum(w, TC_BYTES(key), task->trace);

	if (d->sums.is_new) {
		tc_putf(&d->members, ",\"kind\":\"aggregate\",\"cat\":\"sched\",\"name\":\"%.*s\"",
			TC_SHOW(state->name));
		tc_put_json(&d->members, TC_STR(",\"comm\":"), tc_content(&task->comm));
		tc_put_id(&d->members, TC_STR(",\"pid\":"), task->pid);
		tc_put_id(&d->members, TC_STR(",\"tid\":"), task->tid);
		tc_put_json(&d->members, TC_STR(",\"caller\":"), state->stint->caller);
		sum->members_size = d->members.size - sum->members_start;
		sum->start = state->stint->start;
	}
	/* A time that does not fit goes in a record of its own. */
	const bool fits = sum->count == 1 || (tc_wide)sum->time + state->dur < FOREVER;

	sum->count -= !fits;
	sum->time += fits ? state->dur : 0;
	sum->start = TC_MIN(sum->start, state->stint->start);
	return fits;
}

/* tc-evidence cuts a launch's waits by its late frames, and needs their times for that. */
bool sum_piece(struct waits *w, const struct window *window, const struct piece *piece,
	       int64_t start, int64_t end)
{
	struct digest *const d = &w->digest;

	if (d->has_drawing || !window->launch)
		return false;
	const struct {
		struct piece piece;
		uint32_t trace, launch, owner;
	} key = { *piece, window->trace, (uint32_t)window->launch,
		  owner_name(w, window->trace, piece, start) };
	struct sum *const sum = count_in_sum(w, TC_BYTES(key), window->trace);

	if (d->sums.is_new) {
		TC_PUT(&d->members, ",\"kind\":\"aggregate\"");
		put_state(&d->members, piece);
		put_details(&d->members, w, window, piece, start);
		sum->members_size = d->members.size - sum->members_start;
		sum->start = start;
	}
	sum->time += end - start;
	return true;
}

void digest_record(struct waits *w, const struct tc_record *record, enum tc_kind kind,
		   uint32_t trace)
{
	const bool is_drawing = kind == TC_EVENT ? tc_is_vsync(tc_get(record, w->marker.name)) :
						   tc_is_frame(tc_get(record, w->scheduler.name));

	w->digest.has_drawing |= is_drawing;
	if (trace != TC_NONE && !is_drawing)
		count_event(w, record, trace);
	else
		tc_emit(&w->tool, record);
}

void free_digest(struct digest *d)
{
	TC_MAP_FREE(&d->sums);
	tc_intern_free(&d->event_names);
	tc_buf_free(&d->members);
}

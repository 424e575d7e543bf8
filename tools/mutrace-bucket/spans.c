#include "spans.h"

#include "write.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of a run of tries this many stay open, at least, so that spinning needs no memory. */
#define KEPT_TRIES 1000

struct holder {
	uint32_t thread, object, type;
};

struct request {
	int64_t cpu_time, wall_time;
	uint32_t below;
	uint16_t tries; /* how many in a row end with this one; 0 for a plain lock */
	uint8_t event;
};

static void pop(struct spans *s, uint32_t *top)
{
	const uint32_t number = *top;

	*top = s->requests[number].below;
	s->requests[number].below = s->spare;
	s->spare = number;
}

static void forget_old_tries(struct spans *s, uint32_t *link)
{
	for (uint16_t tries = KEPT_TRIES; tries; tries--) {
		s->requests[*link].tries = tries;
		link = &s->requests[*link].below;
	}
	for (; s->requests[*link].tries; s->failed_tries++)
		pop(s, link);
}

static void push(struct spans *s, uint32_t *top, const struct line *line, bool is_try)
{
	const uint32_t number = s->spare ? s->spare : ++s->request_count;

	TC_GROW(s->requests, s->requests_capacity, number + (size_t)1);
	s->spare = s->requests[number].below;
	s->requests[number] = (struct request){
		.cpu_time = line->cpu_time,
		.wall_time = line->wall_time,
		.below = *top,
		.tries = is_try ? (uint16_t)(s->requests[*top].tries + 1) : 0,
		.event = (uint8_t)line->event,
	};
	*top = number;
	if (s->requests[number].tries == 2 * KEPT_TRIES)
		forget_old_tries(s, top);
}

/* Unlike a mutex, an rwlock is never recursive, except between reads. */
static bool must_fail(const struct spans *s, uint32_t top, const struct meaning *try)
{
	if (!top || try->type != RWLOCK)
		return false;
	const struct meaning *const held = meaning_of(s->requests[top].event);

	return held->action == LOCK && !(held->is_shared && try->is_shared);
}

/* Ends the top request at its thread's latest time. */
static void end_request(struct spans *s, const struct holder *holder, uint32_t *top,
			bool unfinished)
{
	const struct thread *const now = &s->threads->all[holder->thread];
	const struct request *const request = &s->requests[*top];
	const struct line line = {
		.tid = now->tid,
		.cpu_time = request->cpu_time,
		.wall_time = request->wall_time,
		.type = holder->type,
		.event = request->event,
		.address = tc_interned(s->objects, holder->object),
	};
	const int64_t cpu_time = now->cpu_time - request->cpu_time;
	const bool stepped_back = now->wall_time < request->wall_time;
	const bool by_wall = now->wall_time != NO_WALL_TIME && !stepped_back;
	const struct interval interval = { by_wall ? now->wall_time - request->wall_time : cpu_time,
					   cpu_time, unfinished };

	s->clock_steps += stepped_back;
	write_span(s->tool, &line, holder->object, &interval);
	pop(s, top);
}

void pair_line(struct spans *s, const struct line *line, uint32_t thread, uint32_t object)
{
	const struct meaning *const meaning = meaning_of(line->event);
	const struct holder holder = { thread, object, meaning->type };

	if (meaning->action == OTHER)
		return;
	const uint32_t number = tc_intern(&s->holders, TC_BYTES(holder));

	TC_GROW(s->latest, s->latest_capacity, number + (size_t)1);
	uint32_t *const top = &s->latest[number];

	if (meaning->action == TRY && must_fail(s, *top, meaning))
		s->failed_tries++;
	else if (meaning->action != UNLOCK)
		push(s, top, line, meaning->action == TRY);
	else if (*top)
		end_request(s, &holder, top, false);
	else
		s->stray_unlocks++;
}

void close_spans(struct spans *s)
{
	struct holder holder;

	for (uint32_t number = 0; number < s->holders.count; number++) {
		uint32_t *const top = &s->latest[number];

		memcpy(&holder, tc_interned(&s->holders, number).at, sizeof(holder));
		while (*top && tc_ok(s->tool)) {
			if (s->requests[*top].tries) {
				s->failed_tries++;
				pop(s, top);
			} else {
				end_request(s, &holder, top, true);
			}
		}
	}
	tc_intern_free(&s->holders);
	free(s->latest);
	free(s->requests);
	s->latest = NULL;
	s->requests = NULL;
	s->latest_capacity = s->requests_capacity = s->request_count = s->spare = 0;
}

static void warn_of(const struct spans *s, uint64_t count, const char *what)
{
	if (count)
		tc_warn(s->tool, "%s: %" PRIu64, what, count);
}

void warn_of_unpaired(const struct spans *s)
{
	warn_of(s, s->failed_tries,
		"try or timed requests with no unlock, taken as failed and given no interval");
	warn_of(s, s->stray_unlocks, "unlocks with no request on their thread, given no interval");
	warn_of(s, s->clock_steps,
		"intervals in which the wall clock went back, given their cpu_time as dur");
}

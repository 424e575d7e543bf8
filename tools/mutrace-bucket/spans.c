#include "spans.h"

#include "write.h"

#include <inttypes.h>

/* When twice this many tries come in a row, the older half count as failed, to bound memory. */
#define KEPT_TRIES 1000

struct holder {
	uint32_t thread, object, type;
};

struct request {
	int64_t cpu_time, wall_time;
	uint16_t tries; /* how many in a row end with this one; 0 for a plain lock */
	uint8_t event;
};

/* Drops the request below the node `above`, or the top one if that is 0. */
static void drop(struct spans *s, struct tc_nodes *stack, uint32_t above)
{
	tc_free_node(&s->open, tc_unlink_node(&s->open, stack, above));
}

static void forget_old_tries(struct spans *s, struct tc_nodes *stack)
{
	uint32_t kept = 0;

	for (uint16_t tries = KEPT_TRIES; tries; tries--) {
		kept = kept ? s->open.next[kept] : stack->first;
		s->requests[kept].tries = tries;
	}
	for (; s->requests[s->open.next[kept]].tries; s->failed_tries++)
		drop(s, stack, kept);
}

static void push(struct spans *s, struct tc_nodes *stack, const struct line *line, bool is_try)
{
	const uint32_t below = stack->first;
	const uint32_t node = tc_link_node(&s->open, stack, 0, tc_new_node(&s->open));

	TC_GROW(s->requests, s->requests_capacity, node + (size_t)1);
	s->requests[node] = (struct request){
		.cpu_time = line->cpu_time,
		.wall_time = line->wall_time,
		.tries = is_try ? (uint16_t)(s->requests[below].tries + 1) : 0,
		.event = (uint8_t)line->event,
	};
	if (s->requests[node].tries == 2 * KEPT_TRIES)
		forget_old_tries(s, stack);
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
static void end_request(struct spans *s, const struct holder *holder, struct tc_nodes *stack,
			bool unfinished)
{
	const struct thread *const now = &s->threads->all[holder->thread];
	const struct request *const request = &s->requests[stack->first];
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
	drop(s, stack, 0);
}

void pair_line(struct spans *s, const struct line *line, uint32_t thread, uint32_t object)
{
	const struct meaning *const meaning = meaning_of(line->event);
	const struct holder holder = { thread, object, meaning->type };

	if (meaning->action == OTHER)
		return;
	s->open.keeps_keys =
		true; /* locks that are still held at the end are written in this order */
	struct tc_nodes *const stack = tc_keyed_at(&s->open, TC_BYTES(holder));

	if (meaning->action == TRY && must_fail(s, stack->first, meaning))
		s->failed_tries++;
	else if (meaning->action != UNLOCK)
		push(s, stack, line, meaning->action == TRY);
	else if (stack->first)
		end_request(s, &holder, stack, false);
	else
		s->stray_unlocks++;
}

void close_spans(struct spans *s)
{
	struct holder holder;

	for (uint32_t number = 0; number < s->open.lists.keys.count; number++) {
		struct tc_nodes *const stack = &s->open.lists.values[number];

		memcpy(&holder, tc_interned(&s->open.lists.keys, number).at, sizeof(holder));
		while (stack->first && tc_ok(s->tool)) {
			if (s->requests[stack->first].tries) {
				s->failed_tries++;
				drop(s, stack, 0);
			} else {
				end_request(s, &holder, stack, true);
			}
		}
	}
	tc_keyed_free(&s->open);
	tc_free(s->requests);
	s->requests = NULL;
	s->requests_capacity = 0;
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

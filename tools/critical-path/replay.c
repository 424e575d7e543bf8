#include "replay.h"

#define MILLISECOND 1000000

/* Where a strand is: in the trace, in the replay, and on the tape. */
struct moment {
	int64_t time, clock;
	uint64_t leg;
};

struct runner {
	struct moment now, wait_starts[WAIT_LEVELS];
	struct cursor work;
	bool has_started;
};

struct signal {
	struct moment moment;
	uint32_t strand;
};

struct replay {
	struct graph *graph;
	const struct change *change;
	struct pacer *pacer;
	struct tape *legs;	/* all of every strand; or NULL */
	struct runner *runners; /* by strand */
	struct signal *signals; /* the latest, by channel */
};

TC_INLINE void next_spell(struct graph *g, struct cursor *cursor)
{
	const struct spell *const spell = tape_at(&g->spells, cursor->next++);

	cursor->spell = spell ? *spell : (struct spell){ cursor->spell.item, 0 };
}

/* Moves on to the spell's end, or by `most` if that comes first. Gives how far. */
TC_INLINE int64_t take_spell(struct graph *g, struct cursor *cursor, int64_t most)
{
	const int64_t length = cursor->spell.length;

	if (length && length <= most) {
		next_spell(g, cursor);
		return length;
	}
	cursor->spell.length -= length ? (uint32_t)most : 0;
	return most;
}

/* Whether the strand has what it waited for, and only has yet to go on. */
static bool is_delay(const struct graph *g, const struct piece *piece)
{
	const enum state state = item_in(g, piece).state;

	return state == RUNNABLE || (state == COMPUTING && piece->is_woken);
}

/* Takes a strand from `from` to `time`, by a leg of which `length` was traced. */
static struct cursor run_leg(struct replay *r, struct leg leg, struct moment from, int64_t time,
			     int64_t length)
{
	const bool is_prompt =
		r->change->is_prompt && r->change->is_prompt(r->change->context, leg.strand);
	struct cursor cursor = leg.start;
	int64_t clock = from.clock;

	do {
		const struct piece piece = { .item = cursor.spell.item,
					     .channel = leg.channel,
					     .is_woken = leg.is_woken };
		const int64_t traced = take_spell(r->graph, &cursor, length);

		length -= traced;
		clock += changed_length(r->pacer, leg.strand, piece.item,
					is_prompt && is_delay(r->graph, &piece) ? 0 : traced);
	} while (length);
	if (r->legs) {
		leg.time = (struct tc_interval){ from.clock, clock };
		leg.before = from.leg & INT64_MAX;
		*(struct leg *)tape_add(r->legs) = leg;
	}
	r->runners[leg.strand].now = (struct moment){ time, clock, r->legs ? r->legs->count : 0 };
	return cursor;
}

/* A strand that nothing starts begins when it did in the trace. */
static void advance(struct replay *r, uint32_t strand, int64_t time)
{
	struct runner *const runner = &r->runners[strand];

	if (TC_UNLIKELY(!runner->has_started))
		*runner = (struct runner){ .now = { time, time, 0 }, .has_started = true };
	if (runner->work.spell.item && time > runner->now.time)
		runner->work = run_leg(r, (struct leg){ .strand = strand, .start = runner->work },
				       runner->now, time, time - runner->now.time);
	runner->now.time = time;
}

static void start_work(struct replay *r, struct runner *runner, const struct step *step)
{
	runner->work = (struct cursor){ { step->item, 0 }, step->spells - 1 };
	if (step->spells)
		next_spell(r->graph, &runner->work);
}

static bool is_barrier(const struct replay *r, uint32_t channel)
{
	return r->graph->channels.values[channel].kind == BARRIER;
}

static void give_signal(struct replay *r, const struct step *step, struct moment now)
{
	struct signal *const signal = &r->signals[step->channel];

	if (signal->strand && signal->moment.clock > now.clock && is_barrier(r, step->channel))
		signal->moment.time = now.time;
	else
		*signal = (struct signal){ now, step->strand };
}

/* The signal that ended a wait from `start` to `end`, or NULL. */
static const struct signal *cause_of(const struct replay *r, const struct step *step, int64_t start,
				     int64_t end)
{
	const struct signal *signal = &r->signals[step->channel];

	if (!signal->strand)
		signal = &r->signals[r->graph->channels.values[step->channel].standby];
	const int64_t delay = end - TC_MAX(signal->moment.time, start);
	const bool is_news = signal->moment.time >= start;
	const int64_t patience =
		step->patience < UINT16_MAX ? step->patience * (int64_t)MILLISECOND : INT64_MAX;

	/* At a barrier, the strand that is the last in a replay may have waited in the trace. */
	const bool is_of_another = signal->strand != step->strand ||
				   (is_barrier(r, step->channel) && signal->moment.time > start);

	return signal->strand && is_of_another && delay <= patience &&
			       (is_news || !step->needs_news) ?
		       signal :
		       NULL;
}

/* What a strand does within a wait does not matter: it goes on from the wait's start or its cause.
 */
static void end_wait(struct replay *r, const struct step *step, struct moment start, int64_t time)
{
	const struct signal *const cause = cause_of(r, step, start.time, time);
	struct leg leg = { .strand = step->strand,
			   .start.spell.item = step->item,
			   .is_woken = cause != NULL };

	if (!cause && step->is_guess)
		return;
	if (r->change->drops && r->change->drops(r->change->context, step)) {
		run_leg(r, leg, start, time, 0);
	} else if (!cause) {
		run_leg(r, leg, start, time, time - start.time);
	} else {
		leg.channel = cause->moment.clock >= start.clock ? step->channel : 0;
		run_leg(r, leg, leg.channel ? cause->moment : start, time,
			time - TC_MAX(cause->moment.time, start.time));
	}
}

static void resume(struct replay *r, const struct step *step, int64_t time)
{
	const struct signal *const cause = cause_of(r, step, INT64_MIN, time);

	if (cause)
		run_leg(r,
			(struct leg){ .strand = step->strand,
				      .start.spell.item = step->item,
				      .channel = step->channel,
				      .is_woken = true },
			cause->moment, time, time - cause->moment.time);
}

static void take_step(struct replay *r, const struct step *step, enum step_type type, int64_t time)
{
	struct runner *const runner = &r->runners[step->strand];

	advance(r, step->strand, time);
	if (type == WORK)
		start_work(r, runner, step);
	else if (type == SIGNAL)
		give_signal(r, step, runner->now);
	else if (type == WAIT_START)
		runner->wait_starts[step->level] = runner->now;
	else if (type == WAIT_END)
		end_wait(r, step, runner->wait_starts[step->level], time);
	else
		resume(r, step, time);
}

/* The last to end of the strands that end the run. */
static struct signal replay(struct pacer *pacer, struct tape *legs)
{
	struct graph *const g = pacer->graph;
	struct replay r = { g,
			    pacer->change,
			    pacer,
			    legs,
			    tc_zeroed(g->strand_count, sizeof(*r.runners)),
			    tc_zeroed(g->channels.keys.count, sizeof(*r.signals)) };
	struct signal end = { .moment.clock = g->time.start };
	struct step step;

	tc_sorter_rewind(&g->steps);
	for (const void *next; (next = tc_sorter_peek(&g->steps)); tc_sorter_pop(&g->steps)) {
		memcpy(&step, next, sizeof(step));
		take_step(&r, &step, type_of_key(g->steps.key), time_of_key(g, g->steps.key));
	}
	for (uint32_t strand = 1; strand < g->strand_count; strand++) {
		const struct runner *const runner = &r.runners[strand];

		if (g->strands[strand].ends_run && runner->has_started &&
		    runner->now.clock >= end.moment.clock)
			end = (struct signal){ runner->now, strand };
	}
	tc_free(r.runners);
	tc_free(r.signals);
	return end;
}

int64_t replayed_length(struct graph *g, const struct change *change)
{
	struct pacer *const pacer = new_pacer(g, change);
	const int64_t end = replay(pacer, NULL).moment.clock;

	tc_free(pacer);
	return end - g->time.start;
}

/* Only the tracer waits for it. */
static struct leg leftover_after(struct graph *g, const struct signal *end)
{
	const struct item item = { word_of(g, TC_STR("\"(processes left running)\"")),
				   word_of(g, TC_STR("\"tracer\"")), .state = UNKNOWN };

	return (struct leg){ { end->moment.clock, end->moment.clock + g->leftover },
			     .strand = end->strand,
			     .start.spell.item = item_of(g, item) };
}

static void add_to_chain(struct path *path, uint64_t place)
{
	*(uint64_t *)tape_add(&path->chain) = place;
}

static void add_own_leg(struct path *path, struct leg leg)
{
	add_to_chain(path, path->legs.count);
	*(struct leg *)tape_add(&path->legs) = leg;
}

struct path find_path(struct graph *g, const struct change *change)
{
	struct path path = { new_pacer(g, change),
			     { g->tool, g->memory / 2, sizeof(struct leg), .count = 0 },
			     { g->tool, g->memory / 2, sizeof(uint64_t), .count = 0 } };
	const struct signal end = replay(path.pacer, &path.legs);
	struct leg first = { { end.moment.clock, end.moment.clock },
			     .before = end.moment.leg & INT64_MAX,
			     .strand = end.strand };

	if (g->leftover)
		add_own_leg(&path, leftover_after(g, &end));
	for (const struct leg *leg; first.before && (leg = tape_at(&path.legs, first.before - 1U));
	     first = *leg)
		if (tc_length(leg->time) || leg->channel)
			add_to_chain(&path, first.before - 1U);
	/* The trace does not say what held up the first strand of the chain. */
	if (first.time.start > g->time.start)
		add_own_leg(&path, (struct leg){ { g->time.start, first.time.start },
						 .strand = first.strand,
						 .start.spell.item = item_of(
							 g, (struct item){ .state = UNKNOWN }) });
	return path;
}

const struct leg *next_leg(struct walk *walk)
{
	struct path *const path = walk->path;
	const uint64_t *const place =
		walk->legs_begun < path->chain.count && tc_ok(path->chain.tool) ?
			tape_at(&path->chain, path->chain.count - ++walk->legs_begun) :
			NULL;

	return place ? tape_at(&path->legs, *place) : NULL;
}

/* The leg's end cuts its last spell short. */
TC_INLINE int64_t take_length(struct pacer *pacer, struct leg *leg)
{
	const struct spell spell = leg->start.spell;

	if (!spell.length)
		return tc_length(leg->time);
	next_spell(pacer->graph, &leg->start);
	const int64_t length = changed_length(pacer, leg->strand, spell.item, spell.length);

	return TC_MIN(length, tc_length(leg->time));
}

const struct piece *next_piece(struct walk *walk)
{
	struct leg *const leg = &walk->leg;

	do {
		if (!tc_length(leg->time)) {
			const struct leg *const next = next_leg(walk);

			if (!next)
				return NULL;
			*leg = *next;
		}
		const uint32_t item = leg->start.spell.item;
		const int64_t start = leg->time.start;

		leg->time.start += take_length(walk->path->pacer, leg);
		walk->piece = (struct piece){
			{ start, leg->time.start }, leg->strand, item, leg->channel, leg->is_woken
		};
	} while (!tc_length(walk->piece.time) && !leg->channel);
	return &walk->piece;
}

void path_free(struct path *path)
{
	tc_free(path->pacer);
	tape_free(&path->legs);
	tape_free(&path->chain);
}

/* A strand that sleeps past the signal is still asleep. Any other only has yet to go on. */
struct item item_in(const struct graph *g, const struct piece *piece)
{
	struct item item = get_item(g, piece->item);

	if (piece->is_woken && item.mark != GOES_ON && item.state != SLEEP &&
	    item.state != COMPUTING && item.state != COMMUNICATION)
		item.state = piece->channel ? RUNNABLE : COMPUTING;
	return item;
}

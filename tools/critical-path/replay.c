#include "replay.h"

#define MILLISECOND 1000000

/* Where a strand is: in the trace, in the replay, and on the tape. */
struct moment {
	int64_t time, clock;
	uint64_t piece;
};

struct runner {
	struct moment now, wait_starts[WAIT_LEVELS];
	uint32_t item, next_item; /* the second starts at `until` */
	int64_t until;
	bool has_started;
};

struct signal {
	struct moment moment;
	uint32_t strand;
};

struct replay {
	struct graph *graph;
	const struct change *change;
	struct tape *pieces;	/* all of every strand; or NULL */
	struct runner *runners; /* by strand */
	struct signal *signals; /* the latest, by channel */
};

static int64_t changed_length(const struct replay *r, uint32_t strand, uint32_t item,
			      int64_t length)
{
	const struct change *const change = r->change;

	if (change->without_tracer) {
		const struct item whole = get_item(r->graph, item);

		length = net_length(r->graph, &whole, length);
	}
	const double kept = change->kept ? change->kept(change->context, strand, item) : 1;

	return kept < 1 ? (int64_t)((double)length * kept) : length;
}

/* Whether the strand has what it waited for, and only has yet to go on. */
static bool is_delay(const struct graph *g, const struct piece *piece)
{
	const enum state state = item_in(g, piece).state;

	return state == RUNNABLE || (state == COMPUTING && piece->is_woken);
}

/* Takes a strand from `from` to `time`, by a piece of which `length` was traced. */
static void run_piece(struct replay *r, struct piece piece, struct moment from, int64_t time,
		      int64_t length)
{
	if (r->change->is_prompt && r->change->is_prompt(r->change->context, piece.strand) &&
	    is_delay(r->graph, &piece))
		length = 0;
	piece.time =
		(struct tc_interval){ from.clock, from.clock + changed_length(r, piece.strand,
									      piece.item, length) };
	piece.before = from.piece;
	if (r->pieces)
		*(struct piece *)tape_add(r->pieces) = piece;
	r->runners[piece.strand].now =
		(struct moment){ time, piece.time.end, r->pieces ? r->pieces->count : 0 };
}

static void work_until(struct replay *r, uint32_t strand, int64_t time)
{
	struct runner *const runner = &r->runners[strand];

	if (runner->item && time > runner->now.time)
		run_piece(r, (struct piece){ .strand = strand, .item = runner->item }, runner->now,
			  time, time - runner->now.time);
	runner->now.time = time;
}

/* A strand that nothing starts begins when it did in the trace. */
static void advance(struct replay *r, uint32_t strand, int64_t time)
{
	struct runner *const runner = &r->runners[strand];

	if (TC_UNLIKELY(!runner->has_started))
		*runner = (struct runner){ .now = { time, time, 0 },
					   .until = INT64_MAX,
					   .has_started = true };
	if (runner->until < time) {
		work_until(r, strand, runner->until);
		runner->item = runner->next_item;
		runner->until = INT64_MAX;
	}
	work_until(r, strand, time);
}

static void start_work(struct runner *runner, const struct step *step)
{
	runner->item = step->item;
	runner->next_item = step->next_item;
	runner->until = step->length ? runner->now.time + step->length : INT64_MAX;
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
	struct piece piece = { .strand = step->strand,
			       .item = step->item,
			       .is_woken = cause != NULL };

	if (!cause && step->is_guess)
		return;
	if (r->change->drops && r->change->drops(r->change->context, step)) {
		run_piece(r, piece, start, time, 0);
	} else if (!cause) {
		run_piece(r, piece, start, time, time - start.time);
	} else {
		piece.channel = cause->moment.clock >= start.clock ? step->channel : 0;
		run_piece(r, piece, piece.channel ? cause->moment : start, time,
			  time - TC_MAX(cause->moment.time, start.time));
	}
}

static void resume(struct replay *r, const struct step *step, int64_t time)
{
	const struct signal *const cause = cause_of(r, step, INT64_MIN, time);

	if (cause)
		run_piece(r,
			  (struct piece){ .strand = step->strand,
					  .item = step->item,
					  .channel = step->channel,
					  .is_woken = true },
			  cause->moment, time, time - cause->moment.time);
}

static void take_step(struct replay *r, const struct step *step, enum step_type type, int64_t time)
{
	struct runner *const runner = &r->runners[step->strand];

	advance(r, step->strand, time);
	if (type == WORK)
		start_work(runner, step);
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
static struct signal replay(struct graph *g, const struct change *change, struct tape *pieces)
{
	struct replay r = { g, change, pieces, tc_zeroed(g->strand_count, sizeof(*r.runners)),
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
	return replay(g, change, NULL).moment.clock - g->time.start;
}

/* Only the tracer waits for it. */
static struct piece leftover_after(struct graph *g, const struct signal *end)
{
	const struct item item = { word_of(g, TC_STR("\"(processes left running)\"")),
				   word_of(g, TC_STR("\"tracer\"")), .state = UNKNOWN };

	return (struct piece){ { end->moment.clock, end->moment.clock + g->leftover },
			       .strand = end->strand,
			       .item = item_of(g, item) };
}

static void add_to_chain(struct path *path, uint64_t place)
{
	*(uint64_t *)tape_add(&path->chain) = place;
}

static void add_own_piece(struct path *path, struct piece piece)
{
	add_to_chain(path, path->pieces.count);
	*(struct piece *)tape_add(&path->pieces) = piece;
}

struct path find_path(struct graph *g, const struct change *change)
{
	struct path path = { { g->tool, g->memory, sizeof(struct piece), .count = 0 },
			     { g->tool, g->memory, sizeof(uint64_t), .count = 0 } };
	const struct signal end = replay(g, change, &path.pieces);
	struct piece first = {
		{ end.moment.clock, end.moment.clock }, end.moment.piece, end.strand, .item = 0
	};

	if (g->leftover)
		add_own_piece(&path, leftover_after(g, &end));
	for (const struct piece *piece;
	     first.before && (piece = tape_at(&path.pieces, first.before - 1)); first = *piece)
		if (tc_length(piece->time) || piece->channel)
			add_to_chain(&path, first.before - 1);
	/* The trace does not say what held up the first strand of the chain. */
	if (first.time.start > g->time.start)
		add_own_piece(
			&path,
			(struct piece){ { g->time.start, first.time.start },
					.strand = first.strand,
					.item = item_of(g, (struct item){ .state = UNKNOWN }) });
	return path;
}

const struct piece *piece_from_end(struct path *path, uint64_t index)
{
	const uint64_t *const place = tape_at(&path->chain, index);

	return place ? tape_at(&path->pieces, *place) : NULL;
}

void path_free(struct path *path)
{
	tape_free(&path->pieces);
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

/*
 * Where each thread's wall time goes, and which thread the others wait for in each phase. A phase
 * ends with a collective, or else where the next step begins. Threads with the same number of them
 * are a team, and all add to one row for each phase, so the rows do not grow with the ranks.
 */
#include "activities.h"
#include "notes.h"
#include "parsers/lib/calls.h"

#include <inttypes.h>

/* The first phases get a row each. Later rows each sum about 3% of the phases so far. */
#define FIRST_PHASES 256
#define STRETCH_BITS 5
#define RECENT_ACTIVITIES 256

#define FIELDS(X)                                                                                  \
	X(FILE_NAME, "file", AS_VARIED_WORD)                                                       \
	X(OP, "op", AS_WORD)                                                                       \
	X(SIZE, "size", AS_NUMBER)
DECLARE_FIELDS(FIELDS);

enum { THREADS, PHASES };

static const struct table_plan tables[] = {
	[THREADS] = { "thread-parts", { "of", "tid", "team" } },
	[PHASES] = { "phase", { "team", "index", "phases" } },
	{ 0 },
};

/* The thread does one thing until a span begins or ends. */
struct piece {
	uint64_t time;
	uint32_t activity;
	uint16_t depth;			/* the number of open spans, or UINT16_MAX if it is more */
	bool is_first : 1, is_last : 1; /* of its span */
	bool ends_collective : 1;
};

struct open_call {
	uint32_t activity;
	enum tc_span_role stage, wait; /* that it passes on to the calls within it */
	bool has_pieces;
};

struct known_function {
	bool is_known;
	enum tc_span_role role;
};

enum file_sort { UNSEEN, PLAIN, CHANNEL, CHECKPOINT };

struct state {
	TC_MAP(enum tc_span_role) roles; /* by name and cat */
	uint8_t *file_sorts;		 /* by the file's word */
	size_t file_capacity;
	word read, write, other, sizes[63];

	/* Of the current thread. */
	activity_map activities;
	uint32_t recent[RECENT_ACTIVITIES];
	struct known_function *functions;
	struct open_call *open; /* by depth plus 1; the first stands for the thread */
	size_t function_capacity, open_capacity;
	struct notes pieces;
	int64_t now, collectives, waits_for_ranks;
	struct account whole, phase;
};

static void start(struct pass *p)
{
	struct state *const s = p->state;

	s->read = word_of(p->dictionary, tc_op_json(TC_OP_READ));
	s->write = word_of(p->dictionary, tc_op_json(TC_OP_WRITE));
	s->other = word_of(p->dictionary, tc_op_json(TC_OP_OTHER));
	for (size_t bin = 0; bin < TC_COUNT(s->sizes); bin++)
		s->sizes[bin] = number_word(p->dictionary, INT64_C(1) << bin);
}

static struct known_function *know_function(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->functions, s->function_capacity, span->function + (size_t)1);
	struct known_function *const known = &s->functions[span->function];

	if (known->is_known)
		return known;
	const struct function *const f = &p->thread->functions[span->function];
	const word key[] = { f->example.name, f->cat };
	enum tc_span_role *const role = TC_MAP_AT(&s->roles, TC_BYTES(key));

	if (s->roles.is_new)
		*role = tc_role_of(tc_unquoted(text_of(p->dictionary, key[0])),
				   tc_unquoted(text_of(p->dictionary, key[1])));
	*known = (struct known_function){ true, *role };
	return known;
}

static enum file_sort sort_of(struct pass *p, word family)
{
	struct state *const s = p->state;

	TC_GROW(s->file_sorts, s->file_capacity, family + (size_t)1);
	if (s->file_sorts[family] == UNSEEN) {
		const struct tc_str name = tc_unquoted(text_of(p->dictionary, family));

		s->file_sorts[family] = tc_is_channel(name)	    ? CHANNEL :
					tc_is_checkpoint_file(name) ? CHECKPOINT :
								      PLAIN;
	}
	return s->file_sorts[family];
}

static void add_io(struct pass *p, const struct item *span, struct activity_key *key)
{
	const struct state *const s = p->state;
	int64_t bytes;

	key->family = family_of(p->dictionary, get_word(p, span, FILE_NAME));
	const enum file_sort sort = sort_of(p, key->family);

	if (sort == CHANNEL)
		key->op = s->other;
	if (sort == CHANNEL && !key->role)
		key->role = TC_ROLE_WAIT;
	if (sort == CHECKPOINT && !key->stage && key->op != s->read)
		key->stage = TC_ROLE_CHECKPOINT;
	if ((key->op == s->read || key->op == s->write) && get_number(p, span, SIZE, &bytes) &&
	    bytes > 0)
		key->size = s->sizes[63 - __builtin_clzll((uint64_t)bytes)];
}

static void end_piece(struct pass *p, uint32_t depth, int64_t end, bool is_last)
{
	struct state *const s = p->state;
	struct open_call *const call = &s->open[depth];
	const struct piece piece = {
		end > s->now ? (uint64_t)end - (uint64_t)s->now : 0,
		call->activity,
		(uint16_t)TC_MIN(depth, UINT16_MAX),
		depth && !call->has_pieces,
		is_last,
		is_last && call->wait == TC_ROLE_COLLECTIVE && !call[-1].wait,
	};

	s->now = TC_MAX(s->now, end);
	s->collectives += piece.ends_collective;
	call->has_pieces = true;
	if (piece.time || piece.is_first || is_last)
		add_note(p->tool, &s->pieces, TC_BYTES(piece));
}

TC_INLINE uint32_t activity_of(struct state *s, const struct activity_key *key)
{
	const uint32_t hash = key->function * 67 + key->size * 5 + key->family * 29 +
			      key->stage * 11 + key->is_gap * 131;
	uint32_t *const recent = &s->recent[hash % RECENT_ACTIVITIES];

	if (*recent >= s->activities.keys.count ||
	    !is_same_activity(key, &s->activities.values[*recent].key))
		*recent = find_activity(&s->activities, *key);
	return *recent;
}

static bool is_stage(enum tc_span_role role)
{
	return role == TC_ROLE_FETCH || role == TC_ROLE_LOAD || role == TC_ROLE_CHECKPOINT;
}

static void enter_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->open, s->open_capacity, span->depth + (size_t)2);
	if (!s->activities.keys.count) {
		restart_activities(&s->activities);
		s->now = span->time.start;
	}
	end_piece(p, span->depth, span->time.start, false);
	const struct known_function *const known = know_function(p, span);
	struct open_call call = s->open[span->depth];
	struct activity_key key = { span->function, get_word(p, span, OP), .role = known->role };

	if (call.wait)
		key.role = call.wait;
	else if (tc_waits_for_ranks(key.role))
		call.wait = key.role;
	else if (is_stage(key.role) && !call.stage)
		call.stage = key.role;
	else if (key.role == call.stage)
		key.role = TC_ROLE_WORK;
	s->waits_for_ranks += call.wait != s->open[span->depth].wait;
	key.stage = call.stage;
	if (key.op)
		add_io(p, span, &key);
	const uint32_t number = activity_of(s, &key);

	if (key.family) {
		struct activity *const activity = &s->activities.values[number];
		const word file = get_word(p, span, FILE_NAME);

		activity->file = activity->file ? activity->file : file;
		activity->has_other_files |= activity->file != file;
	}
	s->open[span->depth + 1] = (struct open_call){ number, call.stage, call.wait, false };
}

static void leave_span(struct pass *p, const struct item *span)
{
	end_piece(p, span->depth + 1, span->time.end, true);
}

/* The second reading of a thread's pieces. */
struct replay {
	struct pass *pass;
	word team;
	bool by_steps;
	bool shows_waits;      /* its waits for other ranks are traced, so its gaps are work */
	uint32_t gap_depth;    /* the deepest piece that can be a gap */
	int64_t index, phases; /* of the first phase that has no row yet, and how many have none */
	tc_wide work;	       /* in the phases that have rows */
};

/* Adds the open phases to the thread's whole account, and gives their work. */
static tc_wide settle(struct replay *r)
{
	struct state *const s = r->pass->state;
	tc_wide work = 0;

	for (size_t i = 0; i < s->phase.count; i++) {
		const uint32_t number = s->phase.listed[i];
		const struct activity_key *const key = &s->activities.values[number].key;
		const struct share *const share = &s->phase.shares[number];

		if (!tc_waits_for_ranks(key->role) && key->role != TC_ROLE_WAIT &&
		    (r->shows_waits || !key->is_gap))
			work += share->time;
		charge(&s->whole, number, share->calls, share->time);
	}
	r->work += work;
	return work;
}

/*
 * The latest thread is the one that waits least. Where all set out together that is the one that
 * works most, which also holds if they meet in smaller groups.
 */
static void report_phases(struct replay *r)
{
	struct pass *const p = r->pass;
	struct state *const s = p->state;
	struct table *const table = &p->tables[PHASES];
	const bool by_wait = !r->index && !r->by_steps;
	const tc_wide work = settle(r), measure = by_wait ? s->phase.time - work : work;
	const uint32_t row =
		table_add(table,
			  KEY(r->team, number_word(p->dictionary, r->index),
			      r->phases > 1 ? number_word(p->dictionary, r->phases) : 0),
			  &(struct entry){ .count = 1, .time = work, .wall = s->phase.time });
	struct example latest = { 0, p->thread->id, measure, true, by_wait };

	if (may_be_example(table, row, &latest)) {
		latest.name = describe_account(p, &s->activities, &s->phase);
		table_add_to(table, row, &(struct entry){ .example = latest });
	}
	clear_account(&s->phase);
	r->index += r->phases;
	r->phases = 0;
}

static void end_phase(struct replay *r)
{
	const uint64_t next = (uint64_t)(r->index + ++r->phases);

	if (next <= FIRST_PHASES ||
	    __builtin_ctzll(next) >= 63 - __builtin_clzll(next) - STRETCH_BITS)
		report_phases(r);
}

static void replay_piece(void *context, const void *note)
{
	struct replay *const r = context;
	struct state *const s = r->pass->state;
	const struct thread *const thread = r->pass->thread;
	struct piece piece;

	memcpy(&piece, note, sizeof(piece));
	const struct activity_key *const key = &s->activities.values[piece.activity].key;

	if (r->by_steps && piece.depth == thread->step.depth + 1 && piece.is_first &&
	    key->function == thread->step.function)
		end_phase(r);
	if (piece.depth && piece.depth <= r->gap_depth && !(piece.is_first && piece.is_last) &&
	    !key->role && !key->op && !key->stage)
		piece.activity =
			activity_of(s, &(struct activity_key){ key->function, .is_gap = true });
	charge(&s->phase, piece.activity, piece.is_last, piece.time);
	if (!r->by_steps && piece.ends_collective)
		end_phase(r);
}

static struct replay plan_replay(struct pass *p)
{
	const struct state *const s = p->state;
	const int64_t steps = p->thread->step.count;
	struct replay r = { p, .by_steps = steps > 2 * s->collectives };
	struct tc_buf team = { 0 };

	r.shows_waits = s->waits_for_ranks && (!r.by_steps || s->waits_for_ranks >= steps);
	r.gap_depth = r.shows_waits ? 0 : r.by_steps ? p->thread->step.depth + 1 : 1;
	if (r.by_steps)
		tc_putf(&team, "%" PRId64 " of %.*s", steps,
			TC_SHOW(tc_unquoted(
				text_of(p->dictionary,
					p->thread->functions[p->thread->step.function].family))));
	else if (s->collectives)
		tc_putf(&team, "%" PRId64 " collectives", s->collectives);
	r.team = team.size ? string_word(p->dictionary, tc_content(&team)) : 0;
	tc_buf_free(&team);
	return r;
}

static void end_thread(struct pass *p)
{
	struct state *const s = p->state;
	const struct thread *const thread = p->thread;
	struct replay r = plan_replay(p);

	read_notes(p->tool, &s->pieces, sizeof(struct piece), replay_piece, &r);
	r.phases++;
	if (r.team)
		report_phases(&r);
	else
		settle(&r);
	table_add(
		&p->tables[THREADS], KEY(thread->process, thread->tid, r.team),
		&(struct entry){ .count = 1,
				 .time = r.work,
				 .wall = wall_time(thread),
				 .has_start = true,
				 .start = thread->extent.start,
				 .example.name = describe_account(p, &s->activities, &s->whole) });
	clear_account(&s->whole);
	clear_account(&s->phase);
	notes_free(&s->pieces);
	TC_MAP_FREE(&s->activities);
	memset(s->functions, 0, thread->function_count * sizeof(*s->functions));
	s->collectives = s->waits_for_ranks = 0;
}

static void finish(struct pass *p)
{
	struct state *const s = p->state;

	TC_MAP_FREE(&s->roles);
	TC_MAP_FREE(&s->activities);
	tc_free(s->file_sorts);
	tc_free(s->functions);
	tc_free(s->open);
	notes_free(&s->pieces);
	account_free(&s->whole);
	account_free(&s->phase);
}

const struct topic phases_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.start = start,
	.enter = enter_span,
	.span = leave_span,
	.end_thread = end_thread,
	.finish = finish,
};

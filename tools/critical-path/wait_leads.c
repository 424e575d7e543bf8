/* Waits that a program could do without: for replies, for locks, and for a pipe that a stray holds.
 */
#include "leads.h"
#include "write.h"

enum pattern { NO_PATTERN, REPLIES, DELAYED_ACKS, MUTEXES, FILE_LOCKS, HELD_PIPE, PATTERNS };

static const char *const lead_names[PATTERNS] = { [REPLIES] = "replies",
						  [DELAYED_ACKS] = "delayed-acks",
						  [MUTEXES] = "mutex",
						  [FILE_LOCKS] = "file-lock",
						  [HELD_PIPE] = "held-pipe" };

static const char *const senders[] = {
	[OWN_STALL] = "self", [PEER_STALL] = "peer", [CLIENT_STALL] = "client"
};

/* The waits of one pattern, for one peer or file, or in one program. All stalls go together. */
struct waits {
	struct subject {
		uint32_t pattern;
		word name;
	} subject;
	int64_t count, time;	       /* on the path */
	uint32_t waiter, holder, item; /* the programs of the longest, and its item */
	int64_t longest, until;	       /* the path's time at the end of the latest */
};

struct search {
	const struct graph *graph;
	TC_MAP(struct waits) all;
	/* For the replay. */
	struct subject chosen;
	uint32_t stray;
	int64_t dropped;
	struct tc_intern strands;
};

static struct subject subject_of(const struct graph *g, uint32_t strand, uint32_t number,
				 uint32_t channel)
{
	const struct item item = get_item(g, number);
	const enum channel_kind kind = g->channels.values[channel].kind;

	if (item.mark >= OWN_STALL)
		return (struct subject){ DELAYED_ACKS, 0 };
	if (item.mark == REPLY)
		return (struct subject){ REPLIES, item.peer };
	if (kind == MUTEX)
		return (struct subject){ MUTEXES, g->programs[g->strands[strand].program].name };
	if (kind == PIPE_END && tc_starts(text_of(g, item.file), TC_STR("\"socket:")))
		return (struct subject){ NO_PATTERN, 0 };
	return (struct subject){ kind == FILE_LOCK ? FILE_LOCKS :
				 kind == PIPE_END  ? HELD_PIPE :
						     NO_PATTERN,
				 item.file };
}

/* Whether it, or a program above it, went on after its parent had ended. */
static bool is_stray(const struct graph *g, uint32_t program, uint32_t reader)
{
	for (; g->programs[program].parent && program != reader;
	     program = g->programs[program].parent) {
		const struct program *const own = &g->programs[program],
					    *const parent = &g->programs[own->parent];

		if (own->process_end - parent->process_end > life_of(g, program) / 2)
			return true;
	}
	return false;
}

/* A wait's time is its own if nothing in the trace ended it, and else that of the path before it.
 */
static void add_piece(struct search *s, const struct piece *piece, uint32_t previous,
		      struct tc_interval wait)
{
	const struct graph *const g = s->graph;
	const struct subject subject = subject_of(g, piece->strand, piece->item, piece->channel);
	const uint32_t waiter = g->strands[piece->strand].program,
		       holder = g->strands[previous].program;

	if (!subject.pattern || (subject.pattern == HELD_PIPE && !is_stray(g, holder, waiter)))
		return;
	struct waits *const waits = TC_MAP_AT(&s->all, TC_BYTES(subject));

	/* Threads that wait at once share the time. */
	const int64_t waited = subject.pattern == DELAYED_ACKS ?
				       net_of(g, piece) :
				       wait.end - TC_MAX(wait.start, waits->until);

	waits->subject = subject;
	waits->count++;
	waits->time += waited;
	waits->until = wait.end;
	if (waited > waits->longest)
		*waits = (struct waits){
			subject,     waits->count, waits->time, waiter, piece->channel ? holder : 0,
			piece->item, waited,	   wait.end
		};
}

static bool drops(void *context, const struct step *end)
{
	struct search *const s = context;
	const struct subject subject = subject_of(s->graph, end->strand, end->item, end->channel);

	if (subject.pattern != s->chosen.pattern || subject.name != s->chosen.name)
		return false;
	tc_intern(&s->strands, TC_BYTES(end->strand));
	s->dropped++;
	/* Without a stall, a receive still waits for the send. */
	return subject.pattern != DELAYED_ACKS;
}

static double kept_share(void *context, uint32_t strand, uint32_t item)
{
	const struct search *const s = context;

	if (s->chosen.pattern == DELAYED_ACKS)
		return get_item(s->graph, item).mark < OWN_STALL;
	return s->graph->strands[strand].program != s->stray;
}

static void write_waits(const struct inquiry *q, struct search *s, const struct waits *waits)
{
	const struct graph *const g = q->graph;
	const enum pattern pattern = waits->subject.pattern;
	const struct item longest = get_item(g, waits->item);

	s->chosen = waits->subject;
	s->stray = pattern == HELD_PIPE ? waits->holder : 0;
	s->dropped = 0;
	struct tc_buf *const out =
		begin_lead(q, lead_names[pattern],
			   (struct change){ .kept = kept_share, .drops = drops, .context = s },
			   waits->count, waits->time);

	if (pattern == REPLIES || pattern == DELAYED_ACKS)
		put_word(out, g, "peer", longest.peer);
	else if (pattern != MUTEXES)
		put_word(out, g, "file", longest.file);
	if (pattern == DELAYED_ACKS)
		tc_put_text(out, "sender", senders[longest.mark]);
	put_word(out, g, "command", g->programs[waits->waiter].command);
	put_word(out, g, "holder", g->programs[waits->holder].command);
	put_count(out, "waits", s->dropped);
	put_count(out, "threads", s->strands.count);
	put_time(out, "longest", waits->longest);
	end_lead(q);
	tc_intern_free(&s->strands);
}

void find_wait_leads(const struct inquiry *q)
{
	const struct graph *const g = q->graph;
	struct search s = { .graph = g };
	int64_t *const left = tc_zeroed(g->strand_count,
					sizeof(*left)); /* the path's time when it last left each */
	int64_t now = 0, last_lock = 0;
	uint32_t previous = 0;

	FOR_PIECES (piece, q->path) {
		const enum channel_kind kind = g->channels.values[piece->channel].kind;
		const bool is_lock = kind == MUTEX || kind == FILE_LOCK;

		now += net_of(g, piece);
		add_piece(&s, piece, previous,
			  (struct tc_interval){ is_lock ? last_lock : left[piece->strand], now });
		last_lock = is_lock ? now : last_lock;
		left[previous = piece->strand] = now;
	}
	for (enum pattern pattern = REPLIES; pattern < PATTERNS; pattern++) {
		const struct waits *best = NULL;

		TC_MAP_FOR (waits, &s.all)
			if (waits->subject.pattern == pattern &&
			    (!best || waits->time > best->time))
				best = waits;
		if (best && best->time > q->length / LEAST_PART)
			write_waits(q, &s, best);
	}
	TC_MAP_FREE(&s.all);
	tc_free(left);
}

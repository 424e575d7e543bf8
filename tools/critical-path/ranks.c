/*
 * What ranks wait for. Threads with the same number of collectives, or else of steps, are a team,
 * whose members meet at each. Other calls wait for the message or the rank that let them end.
 */
#include "threads.h"

#include <math.h>

/* Steps end together if they are no more than this share of a step apart, on average. */
#define MOST_LAG 0.1

struct team {
	struct thread *first;
	uint64_t members;
	double lag; /* summed over the other members and the steps */
};

/* Where its waits for other ranks are traced, the gaps in a thread's steps are work. */
static bool meets_by_steps(const struct thread *thread)
{
	return thread->step.count > 2 * thread->collectives &&
	       thread->step.count > thread->collectives + thread->messages && !thread->loads;
}

static void add_meeting(struct threads *s, struct tc_interval time, uint32_t item)
{
	*(struct meeting *)tape_add(&s->meetings) = (struct meeting){ time, item };
}

/* The barrier that is not traced lies between the last call in a step and the next step. */
static void list_step_ends(struct threads *s, const struct thread *thread)
{
	const struct loop *const step = &thread->step;
	struct turn previous = { 0 };
	int64_t gap_start = thread->time.start, longest = -1;
	uint32_t item = 0;
	uint64_t begun = 0, ended = 0;

	FOR_RANGE (struct turn, turn, &s->turns, thread->turns) {
		const bool is_step = turn.family == step->family && turn.depth == step->depth;
		const bool is_past_all = begun >= step->count && turn.depth <= step->depth;

		if (previous.family || previous.depth > step->depth || !previous.item) {
			gap_start = turn.time;
			longest = -1;
			item = turn.item;
		} else if (turn.time - previous.time > longest) {
			longest = turn.time - previous.time;
			item = previous.item;
		}
		if (turn.family && (is_step || is_past_all) && ended < TC_MIN(begun, step->count)) {
			add_meeting(s, (struct tc_interval){ gap_start, turn.time }, item);
			ended++;
		}
		begun += is_step;
		previous = turn;
	}
	if (ended < step->count)
		add_meeting(s, (struct tc_interval){ gap_start, previous.time }, item);
}

static void list_meetings(struct threads *s, struct thread *thread)
{
	thread->meetings.first = s->meetings.count;
	if (meets_by_steps(thread))
		list_step_ends(s, thread);
	else
		FOR_RANGE (struct errand, errand, &s->errands, thread->errands)
			if (errand.role == TC_ROLE_COLLECTIVE)
				add_meeting(s, errand.time, errand.item);
	thread->meetings.end = s->meetings.count;
}

/* On two hosts, only a change of the distance shows. */
static double lag_between(struct threads *s, const struct thread *thread,
			  const struct thread *first)
{
	struct tape ends = ends_of_meetings(s, first);
	uint64_t index = 0;
	int64_t end, skew = 0;
	double lag = 0;

	FOR_RANGE (struct meeting, meeting, &s->meetings, thread->meetings) {
		if (!copy_from(&ends, index, &end))
			break;
		if (!index++ && thread->host != first->host)
			skew = end - meeting.time.end;
		lag += fabs((double)(end - meeting.time.end - skew));
	}
	tape_free(&ends);
	return lag;
}

static bool is_real(const struct team *team)
{
	return team->members > 1 && team->lag <= MOST_LAG * (double)(team->members - 1) *
							 (double)tc_length(team->first->time);
}

void form_teams(struct threads *s)
{
	TC_MAP(struct team) teams = { 0 }; /* by their number of meetings, and their step */
	const struct team *largest = NULL;

	FOR_THREADS (thread, s) {
		list_meetings(s, thread);
		const uint64_t key[] = { thread->meetings.end - thread->meetings.first,
					 meets_by_steps(thread) ? thread->step.family : 0 };

		if (!key[0])
			continue;
		struct team *const team = TC_MAP_AT(&teams, TC_BYTES(key));

		thread->team = teams.latest + 1;
		if (!team->members++)
			team->first = thread;
		else if (key[1])
			team->lag += lag_between(s, thread, team->first);
	}
	TC_MAP_FOR (team, &teams)
		if (is_real(team) && (!largest || team->members > largest->members))
			largest = team;
	FOR_THREADS (thread, s)
		if (thread->team && teams.values && !is_real(&teams.values[thread->team - 1]))
			thread->team = 0;
	if (largest)
		align_clocks(s, largest->first);
	TC_MAP_FREE(&teams);
}

/* What is left of the call once the other rank has come is still that call. */
static uint32_t rest_of(struct graph *g, uint32_t number)
{
	struct item item = get_item(g, number);

	item.mark = GOES_ON;
	return item_of(g, item);
}

/* Nobody comes to the meeting after the next before all have left this one, so two channels do. */
static void add_meetings(struct threads *s, const struct thread *thread)
{
	struct graph *const g = s->graph;
	const uint32_t channels[] = { channel_for(s, MEETING, thread->team, 0),
				      channel_for(s, MEETING, thread->team, 1) };
	struct clock clock = clock_of(s, thread->shifts);
	int64_t free_from = read_clock(&clock, thread->time.start);
	uint64_t index = 0;

	g->channels.values[channels[0]].kind = g->channels.values[channels[1]].kind = BARRIER;
	FOR_RANGE (struct meeting, meeting, &s->meetings, thread->meetings) {
		struct wait wait = { aligned(&clock, meeting.time),
				     channels[index++ % 2],
				     rest_of(g, (uint32_t)meeting.item),
				     ANY_DELAY,
				     FOR_RANKS,
				     .is_guess = true };

		wait.time.start = TC_MAX(wait.time.start, free_from);
		add_signal(g, thread->strand, wait.time.start, wait.channel);
		/* One that did not wait at all may have to in a replay. */
		wait.time.start -= wait.time.start == wait.time.end && wait.time.start > free_from;
		add_wait(g, thread->strand, wait);
		free_from = TC_MAX(free_from, wait.time.end);
	}
}

static void tell_rank(struct threads *s, const struct thread *thread, int64_t time, enum edge edge,
		      int64_t to)
{
	add_signal(s->graph, thread->strand, time, channel_for(s, edge, thread->rank_number, to));
	add_signal(s->graph, thread->strand, time, channel_for(s, edge, ANY_RANK, to));
}

/* If the other side's calls do not say whom they are for, any of them counts. */
static uint32_t news_for(struct threads *s, const struct thread *thread, enum edge edge,
			 int64_t from)
{
	const uint32_t any = channel_for(s, edge, from, ANY_RANK);
	const uint32_t own = channel_for(s, edge, from, thread->rank_number);

	s->graph->channels.values[own].standby = any;
	return own;
}

/* A receive waits for its send, and a send that blocks for its receive. */
static void add_message(struct threads *s, const struct thread *thread, const struct errand *errand)
{
	const enum tc_span_role role = errand->role;
	const int64_t start = errand->time.start;

	if (role == TC_ROLE_ROOTED)
		tell_rank(s, thread, start, JOINED, ANY_RANK);
	if (role == TC_ROLE_SEND || role == TC_ROLE_EXCHANGE)
		tell_rank(s, thread, start, SENT, errand->to);
	if (role == TC_ROLE_RECEIVE || role == TC_ROLE_EXCHANGE)
		tell_rank(s, thread, start, POSTED, errand->from);
	const uint32_t channel = role == TC_ROLE_ROOTED ? news_for(s, thread, JOINED, ANY_RANK) :
				 role == TC_ROLE_SEND	? news_for(s, thread, POSTED, errand->to) :
							  news_for(s, thread, SENT, errand->from);

	add_wait(s->graph, thread->strand,
		 (struct wait){ errand->time, channel, rest_of(s->graph, errand->item), ANY_DELAY,
				FOR_RANKS, .needs_news = true, .is_guess = true });
}

void add_rank_edges(struct threads *s, const struct thread *thread)
{
	struct clock clock = clock_of(s, thread->shifts);

	if (thread->team)
		add_meetings(s, thread);
	if (!thread->messages || (thread->team && meets_by_steps(thread)))
		return;
	FOR_RANGE (struct errand, errand, &s->errands, thread->errands) {
		errand.time = aligned(&clock, errand.time);
		if (tc_waits_for_ranks(errand.role) && errand.role != TC_ROLE_COLLECTIVE)
			add_message(s, thread, &errand);
	}
}

/* Like jobs that one program starts: many of them, or one after another. */
#include "leads.h"
#include "write.h"

#define LEAST_JOBS 3
#define NAMED_KINDS 3
#define MOST_LEADS 2
/* The starter's own work between two short jobs comes in pieces no longer than this. */
#define STARTING_PIECE 1000000
#define SHORT_JOB 50000000

/* The jobs of one kind that one program starts. */
struct series {
	uint32_t starter, first, last;
	word kind;
	int64_t count, time, computing, sleeping, queueing;
	int64_t lives, longest_life;
	int64_t covered; /* the time for which at least one of them ran */
	struct tc_interval window;
};

struct jobs {
	const struct inquiry *inquiry;
	uint32_t *works; /* by program: the one, of it and those below it, that does its work */
	int64_t *calls;	 /* by program, with those below it */
	word *kinds;	 /* by program */
	TC_MAP(struct series) series;

	/* For the replay. */
	bool *is_within; /* by program */
	double kept;
};

static bool is_shell(const struct graph *g, uint32_t program)
{
	static const char shells[] =
		"\"sh\" \"bash\" \"dash\" \"env\" \"nice\" \"timeout\" \"time\"";
	const struct tc_str name = text_of(g, g->programs[program].name);

	return !g->programs[program].has_exec ||
	       (g->programs[program].command == g->programs[program].name &&
		memmem(shells, sizeof(shells), name.at, name.size));
}

/* A job is known by its first program that is no shell. Children come after their parents. */
static void find_works(struct jobs *j)
{
	const struct graph *const g = j->inquiry->graph;

	for (uint32_t i = g->program_count; --i;) {
		const uint32_t parent = g->programs[i].parent;

		j->calls[i] += g->programs[i].calls;
		j->calls[parent] += j->calls[i];
		if (!j->works[i] || !is_shell(g, i))
			j->works[i] = i;
		const uint32_t rival = j->works[parent], work = j->works[i];

		if (!rival || (g->programs[work].has_exec != g->programs[rival].has_exec ?
				       g->programs[work].has_exec :
				       life_of(g, work) > life_of(g, rival)))
			j->works[parent] = work;
	}
}

/* Short jobs are all of one kind, 0, since what they cost is their starting. A program's mean
 * decides. */
static void find_kinds(struct jobs *j)
{
	const struct graph *const g = j->inquiry->graph;
	TC_MAP(int64_t) excesses = { 0 }; /* over SHORT_JOB, by starter and name */

	for (uint32_t job = 1; job < g->program_count; job++) {
		const uint32_t key[] = { g->programs[job].parent, g->programs[j->works[job]].name };
		int64_t *const excess = TC_MAP_AT(&excesses, TC_BYTES(key));
		const int64_t cost = j->calls[job] * (g->call_cost + g->gap_cost) * 3 / 2;

		/* That cost is too high where a job's processes run side by side. */
		*excess +=
			TC_MAX(life_of(g, job) - cost, sum_of_states(j->inquiry->times[job].all)) -
			SHORT_JOB;
		j->kinds[job] = excesses.latest;
	}
	for (uint32_t job = 1; job < g->program_count; job++)
		j->kinds[job] =
			excesses.values[j->kinds[job]] < 0 ? 0 : g->programs[j->works[job]].name;
	TC_MAP_FREE(&excesses);
}

static void add_job(struct jobs *j, uint32_t job)
{
	const struct graph *const g = j->inquiry->graph;
	const struct tc_interval life = job_of(g, job);
	const int64_t *const times = j->inquiry->times[job].all;
	const uint32_t key[] = { g->programs[job].parent, j->kinds[job] };
	struct series *const s = TC_MAP_AT(&j->series, TC_BYTES(key));

	if (j->series.is_new)
		*s = (struct series){ key[0], .kind = key[1],
				      .window = { life.start, life.start } };
	if (sum_of_states(times)) {
		s->first = s->first ? s->first : j->works[job];
		s->last = j->works[job];
	}
	s->count++;
	s->time += sum_of_states(times);
	s->sleeping += times[SLEEP] + times[TIMEOUT];
	s->computing += times[COMPUTING];
	s->queueing += times[LOCK];
	s->lives += tc_length(life);
	s->longest_life = TC_MAX(s->longest_life, tc_length(life));
	s->covered += TC_MAX(life.end - TC_MAX(life.start, s->window.end), 0);
	s->window.end = TC_MAX(s->window.end, life.end);
}

static double kept_share(void *context, uint32_t strand, uint32_t item)
{
	const struct jobs *const j = context;

	(void)item;
	return j->is_within[j->inquiry->graph->strands[strand].program] ? j->kept : 1;
}

/* The starter's own time for them. */
static int64_t starting_time(const struct inquiry *q, const struct series *s)
{
	int64_t time = 0;

	FOR_PIECES (piece, q->path)
		if (q->graph->strands[piece->strand].program == s->starter &&
		    piece->time.start >= s->window.start && piece->time.end <= s->window.end &&
		    (tc_length(piece->time) < STARTING_PIECE || piece->is_woken))
			time += net_of(q->graph, piece);
	return time;
}

/* The programs that the jobs start most often, and how often. */
static void put_programs(struct tc_buf *out, const struct jobs *j)
{
	const struct graph *const g = j->inquiry->graph;
	int64_t *const counts = tc_zeroed(g->words.count, sizeof(*counts)), all = 0;

	for (uint32_t i = 1; i < g->program_count; i++) {
		const bool is_run =
			j->is_within[i] && (g->programs[i].has_exec || j->works[i] == i);

		counts[g->programs[i].name] += is_run;
		all += j->is_within[i];
	}
	put_count(out, "processes", all);
	for (size_t named = 0; named < NAMED_KINDS; named++) {
		word most = 0;

		counts[0] = 0;
		for (uint32_t i = 1; i < g->program_count; i++)
			if (j->is_within[i] && g->programs[i].has_exec &&
			    counts[g->programs[i].name] > counts[most])
				most = g->programs[i].name;
		if (!most)
			break;
		tc_putf(out, ",\"program%zu\":{\"name\":%.*s", named + 1,
			(int)text_of(g, most).size, text_of(g, most).at);
		put_count(out, "count", counts[most]);
		tc_put_char(out, '}');
		counts[most] = 0;
	}
	tc_free(counts);
}

/* Side by side they would take as long as the longest, and as one job as long as any. */
static void write_series(struct jobs *j, const struct series *s)
{
	const struct graph *const g = j->inquiry->graph;

	for (uint32_t i = 1; i < g->program_count; i++)
		j->is_within[i] = g->programs[i].parent == s->starter ?
					  j->kinds[i] == s->kind :
					  j->is_within[g->programs[i].parent];
	/* The starter's own work for short jobs goes with them. */
	j->is_within[s->starter] = !s->kind;
	j->kept = (double)(s->kind ? s->longest_life : s->lives / s->count) /
		  (double)TC_MAX(s->covered, 1);
	struct tc_buf *const out =
		begin_lead(j->inquiry, s->kind ? "long-jobs" : "short-jobs",
			   (struct change){ .kept = kept_share, .context = j }, s->count, s->time);

	j->is_within[s->starter] = false;
	put_word(out, g, "command", g->programs[s->first].command);
	put_word(out, g, "last", g->programs[s->last].command);
	put_word(out, g, "name", s->kind);
	put_word(out, g, "starter",
		 g->programs[g->programs[s->starter].has_exec || !g->programs[s->starter].parent ?
				     s->starter :
				     starter_of(g, s->starter)]
			 .command);
	put_time(out, "lives", s->lives);
	put_time(out, "computing", s->computing);
	put_time(out, "sleeping", s->sleeping);
	put_time(out, "covered", s->covered);
	put_time(out, "starting", s->kind ? 0 : starting_time(j->inquiry, s));
	put_programs(out, j);
	end_lead(j->inquiry);
}

/* Runs of sleep itself are no jobs, and nor are those that only queue for a lock. One that takes
 * most of the time is slow by itself. */
static bool is_worth_a_lead(const struct inquiry *q, const struct series *s)
{
	return s->starter && s->count >= LEAST_JOBS && 2 * s->longest_life < s->lives &&
	       s->time > q->length / LEAST_PART && 2 * s->queueing < s->time &&
	       (s->kind ? !TC_IS(text_of(q->graph, s->kind), "\"sleep\"") :
			  2 * s->sleeping < s->time);
}

void find_job_leads(const struct inquiry *q)
{
	const struct graph *const g = q->graph;
	struct jobs j = { q, tc_zeroed(g->program_count, sizeof(*j.works)),
			  tc_zeroed(g->program_count, sizeof(*j.calls)),
			  tc_zeroed(g->program_count, sizeof(*j.kinds)),
			  .is_within = tc_zeroed(g->program_count, sizeof(bool)) };

	find_works(&j);
	find_kinds(&j);
	for (uint32_t job = 1; job < g->program_count; job++)
		add_job(&j, job);
	for (size_t written = 0; written < MOST_LEADS; written++) {
		struct series *best = NULL;

		TC_MAP_FOR (s, &j.series)
			if (is_worth_a_lead(q, s) && (!best || s->time > best->time))
				best = s;
		if (!best)
			break;
		write_series(&j, best);
		best->count = 0;
	}
	TC_MAP_FREE(&j.series);
	tc_free(j.works);
	tc_free(j.kinds);
	tc_free(j.calls);
	tc_free(j.is_within);
}

/* A long job that a pool starts after its short ones, so that it runs on alone. */
#include "leads.h"
#include "write.h"

#define LEAST_EARLIER 3

/* The jobs of one program. */
struct pool {
	uint32_t longest;
	int64_t lives;
	/* Of the others. */
	int64_t next_longest, earlier, covered;
	struct tc_interval window;
	bool overlaps; /* one of them still ran when the longest began */
};

struct head_start {
	const struct graph *graph;
	bool *is_earlier; /* by program */
	double kept;
};

static void add_other(struct pool *pool, struct tc_interval life, struct tc_interval longest)
{
	if (!pool->covered)
		pool->window = (struct tc_interval){ life.start, life.start };
	pool->lives += tc_length(life);
	pool->next_longest = TC_MAX(pool->next_longest, tc_length(life));
	pool->earlier += life.start < longest.start;
	pool->overlaps |= life.start < longest.start && life.end > longest.start;
	pool->covered += TC_MAX(life.end - TC_MAX(life.start, pool->window.end), 0);
	pool->window.end = TC_MAX(pool->window.end, life.end);
}

/* How many jobs it runs at a time. */
static int64_t width_of(const struct pool *pool)
{
	return (pool->lives + pool->covered / 2) / TC_MAX(pool->covered, 1);
}

/*
 * What starting the longest first would save, if the pool stays as wide. A job that starts when all
 * others are over may need their results, as a linker does.
 */
static int64_t lateness_of(const struct graph *g, const struct pool *pool)
{
	const struct tc_interval life = job_of(g, pool->longest);

	if (pool->earlier < LEAST_EARLIER || !pool->overlaps || width_of(pool) < 2 ||
	    tc_length(life) < 2 * pool->next_longest)
		return 0;
	return life.end - pool->window.start -
	       TC_MAX(tc_length(life), (pool->lives + tc_length(life)) / width_of(pool));
}

static double kept_share(void *context, uint32_t strand, uint32_t item)
{
	const struct head_start *const h = context;

	(void)item;
	return h->is_earlier[h->graph->strands[strand].program] ? h->kept : 1;
}

static uint32_t last_in_process(const struct graph *g, uint32_t program)
{
	for (uint32_t i = program + 1; i < g->program_count; i++)
		if (g->programs[i].replaces_parent && g->programs[i].parent == program)
			program = i;
	return program;
}

static void write_pool(const struct inquiry *q, const struct pool *pool)
{
	const struct graph *const g = q->graph;
	const struct program *const job = &g->programs[pool->longest];
	const int64_t delay = job->life.start - pool->window.start;
	struct head_start h = { g, tc_zeroed(g->program_count, sizeof(bool)),
				1 - (double)lateness_of(g, pool) / (double)delay };
	int64_t time = 0, sleeping = 0;

	for (uint32_t i = 1; i < g->program_count; i++) {
		const struct program *const own = &g->programs[i];

		h.is_earlier[i] = own->parent == job->parent ? own->life.start < job->life.start :
							       h.is_earlier[own->parent];
		if (own->parent == job->parent) {
			time += sum_of_states(q->times[i].all);
			sleeping += q->times[i].all[SLEEP] + q->times[i].all[TIMEOUT];
		}
	}
	struct tc_buf *const out =
		begin_lead(q, "late-job", (struct change){ .kept = kept_share, .context = &h },
			   pool->earlier, time);

	put_word(out, g, "command", g->programs[last_in_process(g, pool->longest)].command);
	put_word(out, g, "starter", g->programs[starter_of(g, pool->longest)].command);
	put_count(out, "width", width_of(pool));
	put_time(out, "alone", job->process_end - pool->window.end);
	put_time(out, "sleeping", sleeping);
	end_lead(q);
	tc_free(h.is_earlier);
}

void find_late_leads(const struct inquiry *q)
{
	const struct graph *const g = q->graph;
	struct pool *const pools = tc_zeroed(g->program_count, sizeof(*pools)); /* by starter */
	const struct pool *latest = pools;

	for (uint32_t i = 1; i < g->program_count; i++)
		if (life_of(g, i) > life_of(g, pools[g->programs[i].parent].longest))
			pools[g->programs[i].parent].longest = i;
	for (uint32_t i = 1; i < g->program_count; i++) {
		struct pool *const pool = &pools[g->programs[i].parent];

		if (g->programs[i].parent && i != pool->longest)
			add_other(pool, job_of(g, i), job_of(g, pool->longest));
	}
	for (uint32_t i = 1; i < g->program_count; i++)
		if (lateness_of(g, &pools[i]) > lateness_of(g, latest))
			latest = &pools[i];
	if (lateness_of(g, latest) > q->length / LEAST_PART)
		write_pool(q, latest);
	tc_free(pools);
}

/* The program that computes longest on the path, and its one run that does. */
#include "leads.h"
#include "write.h"

#define OTHERS_PART 10

struct choice {
	const struct graph *graph;
	word name;
	uint32_t program; /* or 0 for all of that name */
	uint32_t hog;	  /* the program without which others would not wait for a CPU; or 0 */
};

static bool is_chosen(const struct choice *choice, uint32_t program)
{
	return choice->program ? program == choice->program :
				 choice->graph->programs[program].name == choice->name;
}

static bool overlap(struct tc_interval a, struct tc_interval b)
{
	return a.start < b.end && b.start < a.end;
}

/* Whether the program ran beside the hog, with a known CPU time. */
static bool is_beside(const struct graph *g, uint32_t program, uint32_t hog)
{
	return hog && program != hog && g->programs[program].cpu_time &&
	       overlap(g->programs[program].life, g->programs[hog].life);
}

/* It must use its CPU, and those beside it so little that one CPU would do for them all. */
static bool is_hog(const struct graph *g, uint32_t program, int64_t time)
{
	int64_t needed = 0;

	for (uint32_t i = 1; i < g->program_count && needed < time; i++)
		needed += is_beside(g, i, program) ?
				  TC_MIN(g->programs[i].cpu_time, g->programs[i].between_calls) :
				  0;
	return g->programs[program].cpu_time > time / 2 && needed < time / OTHERS_PART;
}

static bool is_prompt(void *context, uint32_t strand)
{
	const struct choice *const choice = context;

	return is_beside(choice->graph, choice->graph->strands[strand].program, choice->hog);
}

static double kept_share(void *context, uint32_t strand, uint32_t item)
{
	const struct choice *const choice = context;
	const uint32_t program = choice->graph->strands[strand].program;
	const struct program *const own = &choice->graph->programs[program];
	const double share =
		is_chosen(choice, program) ?
			0 :
		is_prompt(context, strand) ?
			(double)own->cpu_time / (double)TC_MAX(own->between_calls, own->cpu_time) :
			1;

	return share < 1 && get_item(choice->graph, item).state == COMPUTING ? share : 1;
}

static word busiest_name(const struct inquiry *q)
{
	const struct graph *const g = q->graph;
	int64_t *const times = tc_zeroed(g->words.count, sizeof(*times));
	word busiest = 0;

	for (uint32_t i = 1; i < g->program_count; i++) {
		const word name = g->programs[i].name;

		times[name] += q->times[i].own[COMPUTING];
		busiest = times[name] > times[busiest] ? name : busiest;
	}
	tc_free(times);
	return busiest;
}

/*
 * The job that the program is part of is started beside others. Those that end with it are stages
 * that wait for it, and for the rest it is the one that is left.
 */
static void put_neighbours(struct tc_buf *out, const struct graph *g, uint32_t program)
{
	for (uint32_t job = program; g->programs[job].parent; job = g->programs[job].parent) {
		const struct tc_interval own = job_of(g, job);
		const int64_t length = tc_length(own);
		int64_t beside = 0, to_the_end = 0, done = own.start;

		for (uint32_t i = 1; i < g->program_count; i++) {
			const struct tc_interval life = job_of(g, i);

			if (i == job || g->programs[i].parent != g->programs[job].parent ||
			    !overlap(life, own))
				continue;
			beside++;
			to_the_end += tc_length(life) > length - length / 10 &&
				      life.end < own.end + length / 10;
			done = TC_MAX(done, life.end);
		}
		if (!beside)
			continue;
		put_word(out, g, "starter", g->programs[starter_of(g, job)].command);
		put_count(out, "beside", beside);
		put_count(out, "lasting", to_the_end);
		put_time(out, "alone", TC_MAX(own.end - done, 0));
		return;
	}
}

/* How many of the program's pieces another program's read or write had to wait for. */
static int64_t count_hand_overs(const struct inquiry *q, uint32_t program)
{
	uint32_t previous = 0;
	int64_t count = 0;

	FOR_LEGS (leg, q->path) {
		const uint32_t current = q->graph->strands[leg->strand].program;

		count += previous == program && current != program &&
			 get_item(q->graph, leg->start.spell.item).file;
		previous = current;
	}
	return count;
}

void find_command_leads(const struct inquiry *q)
{
	const struct graph *const g = q->graph;
	struct choice choice = { g, busiest_name(q), 0, 0 };
	const struct change change = { .kept = kept_share,
				       .is_prompt = is_prompt,
				       .context = &choice };
	int64_t count = 0, time = 0, lives = 0;
	uint32_t longest = 0;

	for (uint32_t i = 1; i < g->program_count; i++) {
		if (!is_chosen(&choice, i))
			continue;
		count += g->programs[i].has_exec || !g->programs[i].parent;
		time += q->times[i].own[COMPUTING];
		lives += tc_length(g->programs[i].life);
		longest =
			q->times[i].own[COMPUTING] > q->times[longest].own[COMPUTING] ? i : longest;
	}
	if (!longest || time <= q->length / LEAST_PART)
		return;
	choice.hog = is_hog(g, longest, q->times[longest].own[COMPUTING]) ? longest : 0;
	struct tc_buf *out = begin_lead(q, "program", change, count, time);

	put_word(out, g, "command", choice.name);
	put_time(out, "lives", lives);
	end_lead(q);

	choice.program = longest;
	out = begin_lead(q, "command", change, 1, q->times[longest].own[COMPUTING]);
	put_word(out, g, "command", g->programs[longest].command);
	put_count(out, "hand_overs", count_hand_overs(q, longest));
	put_neighbours(out, g, longest);
	end_lead(q);
}

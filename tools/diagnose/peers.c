#include "peers.h"

#include "words.h"

#include <stdlib.h>

/* How much of a process's time its peer's work must cover. Ranks are known to belong together. */
#define SHARED_BY_RANKS 0.25
#define SHARED_BY_OTHERS 0.9

enum role { RANK, WORKER, PLAIN };

static const char *place_of(const struct process *process, const char *pid)
{
	return format("%s %s", pid, process->host ? process->host : "");
}

/* A process is a worker if another one in the traces forked it. */
static void find_workers(const struct job *job, enum role *roles)
{
	struct tc_intern traced = { 0 }, forked = { 0 };

	for (size_t i = 0; i < job->process_count; i++)
		if (job->processes[i].pid)
			tc_intern(&traced,
				  tc_str_of(place_of(&job->processes[i], job->processes[i].pid)));
	FOR_ROWS (row, job->rows[FORK])
		if (row->child)
			tc_intern(&forked,
				  tc_str_of(place_of(&job->processes[row->process], row->child)));
	for (size_t i = 0; i < job->process_count; i++) {
		const struct process *const p = &job->processes[i];
		const bool is_worker =
			(p->ppid &&
			 tc_intern_find(&traced, tc_str_of(place_of(p, p->ppid))) != TC_NONE) ||
			(p->pid &&
			 tc_intern_find(&forked, tc_str_of(place_of(p, p->pid))) != TC_NONE);

		roles[i] = is_worker ? WORKER : PLAIN;
	}
	tc_intern_free(&traced);
	tc_intern_free(&forked);
}

/* Workers inherit their parent's rank. It belongs to the one that was not forked, or began first.
 */
static void find_ranks(const struct job *job, enum role *roles)
{
	struct tc_intern ranks = { 0 };
	uint32_t *const owners = tc_zeroed(job->process_count + 1, sizeof(*owners));

	for (uint32_t i = 0; i < job->process_count; i++) {
		const struct process *const p = &job->processes[i];
		const uint32_t known = ranks.count;

		if (!p->rank)
			continue;
		uint32_t *const owner = &owners[tc_intern(&ranks, tc_str_of(p->rank))];

		if (ranks.count > known ||
		    (roles[i] != roles[*owner] ? roles[i] == PLAIN :
						 p->start < job->processes[*owner].start))
			*owner = i;
	}
	for (uint32_t i = 0; i < job->process_count; i++)
		if (job->processes[i].rank)
			roles[i] = WORKER;
	for (uint32_t rank = 0; rank < ranks.count; rank++)
		roles[owners[rank]] = RANK;
	tc_intern_free(&ranks);
	free(owners);
}

/* The share of the time in `own` that is under names, or in layers, that `other` has too. */
static double shared_work(struct rows own, struct rows other)
{
	double all = 0, shared = 0;

	FOR_ROWS (row, own) {
		all += row->time;
		FOR_ROWS (match, other) {
			if (match->name == row->name && match->cat == row->cat) {
				shared += row->time;
				break;
			}
		}
	}
	return all > 0 ? shared / all : 0;
}

static bool do_the_same_work(const struct job *job, const struct process *a,
			     const struct process *b, double least)
{
	const struct rows x = job->has_evidence ? a->roots : a->layers;
	const struct rows y = job->has_evidence ? b->roots : b->layers;

	return shared_work(x, y) >= least && shared_work(y, x) >= least;
}

uint32_t *find_peers(const struct job *job)
{
	const size_t count = job->process_count;
	uint32_t *const firsts = tc_zeroed(count + 1, sizeof(*firsts));
	enum role *const roles = tc_zeroed(count + 1, sizeof(*roles));
	const char **const names = tc_zeroed(count + 1, sizeof(*names));

	find_workers(job, roles);
	find_ranks(job, roles);
	for (uint32_t i = 0; i < count; i++) {
		const struct process *const process = &job->processes[i];
		const double least = roles[i] == RANK ? SHARED_BY_RANKS : SHARED_BY_OTHERS;

		if (process->name && roles[i] != RANK)
			names[i] = family_of(process->name);
		firsts[i] = i;
		for (uint32_t j = 0; j < i && firsts[i] == i; j++)
			if (firsts[j] == j && roles[j] == roles[i] && names[j] == names[i] &&
			    do_the_same_work(job, process, &job->processes[j], least))
				firsts[i] = j;
	}
	free(roles);
	free((void *)names);
	return firsts;
}

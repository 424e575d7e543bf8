#include "peers.h"

#include "diagnose/lib/phases.h"

#include <math.h>

/*
 * The share of each one's time that two peers must spend in the same outermost calls. Ranks need
 * less, since they are known to belong together.
 */
#define SHARED_BY_RANKS 0.25
#define SHARED_BY_OTHERS 0.9
/*
 * A set's first process is its leader. To bound the work, a process is compared only with the
 * latest few leaders for each of its few longest outermost calls.
 */
#define TRIED_ROOTS 4
#define TRIED_LEADERS 4
/* Processes without ranks are peers only if this share of them runs at one moment. */
#define SIDE_BY_SIDE 0.75
#define FEWEST_UNRANKED 3
#define LITTLE 0.1 /* of the lead's work, or of its wall time */

struct rank_owner {
	const struct tc_process *process;
	bool is_worker;
};

struct search {
	struct tc_job *job;
	struct tc_rows processes;	  /* of the last run */
	struct tc_index traced, forked;	  /* processes, by pid and host */
	TC_MAP(struct rank_owner) owners; /* by rank: see find_owners */
	struct tc_index leaders;	  /* the first of each set, by role and outermost call */
	struct tc_index roots;		  /* a leader's outermost call, by process and name */
};

/* A process is a worker if another one in the traces forked it. */
static bool is_worker(struct search *s, const struct tc_process *p)
{
	return (p->ppid && tc_find(&s->traced, p->ppid, p->host)->process) ||
	       (p->pid && tc_find(&s->forked, p->pid, p->host)->process);
}

/*
 * Workers inherit their parent's rank, so several processes may have the same. The rank's owner is
 * the earliest to start, with workers coming after all others.
 */
static void find_owners(struct search *s)
{
	TC_FOR_EACH (row, s->processes)
		tc_file(&s->traced, row->process->pid, row->process->host, row);
	TC_FOR_EACH (fork, tc_evidence(s->job, "fork"))
		tc_file(&s->forked, tc_text(fork, "child"),
			fork->process ? fork->process->host : NULL, fork);
	TC_FOR_EACH (row, s->processes) {
		const struct tc_process *const p = row->process;

		if (!p->rank)
			continue;
		struct rank_owner *const owner = TC_MAP_AT(&s->owners, tc_str_of(p->rank));
		const struct rank_owner rival = { p, is_worker(s, p) };

		if (!owner->process ||
		    (rival.is_worker == owner->is_worker ? p->start < owner->process->start :
							   owner->is_worker))
			*owner = rival;
	}
}

/* Only processes of one role can be peers. It is NULL for a rank's owner. */
static const char *role_of(struct search *s, const struct tc_process *p)
{
	if (p->rank && TC_MAP_AT(&s->owners, tc_str_of(p->rank))->process == p)
		return NULL;
	return tc_phrase("%s %s", p->rank || is_worker(s, p) ? "worker" : "plain",
			 p->name ? tc_family_of(p->name) : "");
}

/* `own` and `leader` are each the sum of a process's outermost calls. */
static bool do_the_same_work(struct search *s, const struct tc_row *own,
			     const struct tc_row *leader, double least)
{
	double own_shared = 0, leader_shared = 0;

	TC_FOR_EACH (root, own->members) {
		const struct tc_row *const match = tc_find(&s->roots, root->name, leader->process);

		own_shared += match->process ? root->time : 0;
		leader_shared += match->time;
	}
	return own_shared > 0 && own_shared >= least * own->time &&
	       leader_shared >= least * leader->time;
}

/* The first process that does the same work, which may be this one. */
static const struct tc_process *leader_of(struct search *s, const struct tc_process *p)
{
	const struct tc_row *const own = tc_copy(tc_sum(tc_evidence_of(s->job, "root", p)));
	const char *const role = role_of(s, p);

	TC_FOR_EACH (root, tc_first(tc_ranked(own->members), TRIED_ROOTS)) {
		const struct tc_rows leaders = tc_find(&s->leaders, root->name, role)->members;

		for (size_t i = leaders.count - TC_MIN(leaders.count, TRIED_LEADERS);
		     i < leaders.count; i++)
			if (do_the_same_work(s, own, leaders.at[i],
					     role ? SHARED_BY_OTHERS : SHARED_BY_RANKS))
				return leaders.at[i]->process;
	}
	TC_FOR_EACH (root, own->members) {
		tc_file(&s->leaders, root->name, role, own);
		tc_file(&s->roots, root->name, p, root);
	}
	return p;
}

/*
 * Keeps the processes that run at the same time; or just one, if too few do. A build's compilers
 * make the same calls too, but one after another.
 */
static struct tc_rows side_by_side(struct search *s, struct tc_rows alike)
{
	struct tc_rows middles = { 0 }, present = { 0 };

	if (!role_of(s, alike.at[0]->process))
		return alike;
	TC_FOR_EACH (row, alike)
		tc_add_copy(&middles, *row)->time = (row->process->start + row->process->end) / 2;
	const double moment = tc_ranked(middles).at[alike.count / 2]->time;

	TC_FOR_EACH (row, alike)
		if (row->process->start <= moment && moment <= row->process->end)
			TC_APPEND(&present, row);
	return tc_first(present, (double)present.count >= SIDE_BY_SIDE * (double)alike.count ?
					 present.count :
					 1);
}

/* A sum for each set of processes that are peers. */
static struct tc_rows find_sets(struct tc_job *job)
{
	struct search s = { .job = job, .processes = tc_in_last_run(job, job->processes) };
	struct tc_index sets = { 0 };
	struct tc_rows peers = { 0 };

	find_owners(&s);
	/* The host's time says nothing of a process that drives a GPU, as it runs ahead. */
	TC_FOR_EACH (row, s.processes)
		if (!row->process->drives_gpu)
			tc_file(&sets, NULL, leader_of(&s, row->process), row);
	TC_FOR_EACH (set, sets.sums)
		tc_add_copy(&peers, tc_sum(side_by_side(&s, set->members)));
	TC_MAP_FREE(&s.owners);
	return peers;
}

static const struct tc_row *process_as_peer(struct tc_job *job, const struct tc_row *process)
{
	struct tc_row peer = { .process = process->process };

	TC_FOR_EACH (row,
		     tc_evidence_of(job, job->has_evidence ? "function" : "layer", peer.process))
		if (!tc_waits(job, row))
			peer.time += tc_add_copy(&peer.members, *row)->time;
	return tc_copy(peer);
}

/* Without the threads' parts there is no lead, so the set with the longest process stands in. */
static struct tc_rows peers_without_lead(struct tc_job *job)
{
	struct tc_rows sets = { 0 }, peers = { 0 };

	TC_FOR_EACH (set, find_sets(job))
		if (set->members.count > 1)
			tc_add_copy(&sets, *set)->time = tc_longest(set->members)->time;
	TC_FOR_EACH (process, tc_longest(sets)->members)
		TC_APPEND(&peers, process_as_peer(job, process));
	return peers;
}

static const struct tc_row *busiest_thread(struct tc_job *job, const struct tc_process *process)
{
	return tc_longest(tc_evidence_of(job, "thread-parts", process));
}

static struct tc_rows like_processes(struct tc_job *job, const struct tc_row *lead)
{
	struct tc_rows peers = { 0 };

	TC_FOR_EACH (set, find_sets(job)) {
		bool has_lead = false;

		TC_FOR_EACH (row, set->members)
			has_lead |= row->process == lead->process;
		TC_FOR_EACH (row, has_lead ? set->members : (struct tc_rows){ 0 })
			if (busiest_thread(job, row->process)->process)
				TC_APPEND(&peers, busiest_thread(job, row->process));
	}
	return peers;
}

/* Ranks that only wait, where waits are not traced, have little but a start and an end. */
static struct tc_rows with_idle_ranks(struct tc_job *job, const struct tc_row *lead)
{
	const struct tc_process *const own = lead->process;
	const double slack = LITTLE * tc_number(lead, "wall");
	struct tc_rows peers = { 0 };

	TC_APPEND(&peers, lead);
	TC_FOR_EACH (row, job->processes) {
		const struct tc_process *const p = row->process;
		const struct tc_row *const thread = busiest_thread(job, p);
		const bool is_kin = own->rank ? p->rank != own->rank && p->pid != own->ppid &&
							p->ppid != own->pid :
						own->ppid && p->ppid == own->ppid;

		if (p != own && is_kin && thread->process && thread->time < LITTLE * lead->time &&
		    fabs(p->start - own->start) < slack && fabs(p->end - own->end) < slack)
			TC_APPEND(&peers, thread);
	}
	return peers;
}

static const char *main_function(const struct tc_row *thread)
{
	struct tc_rows work = { 0 };

	TC_FOR_EACH (part, tc_parts_of(thread))
		if (part->name && !tc_is_waiting(part))
			TC_APPEND(&work, part);
	return tc_family_of(tc_longest(tc_group_names(work))->name);
}

/* The threads of the lead's process that start with it, and are mostly in the same function. */
static struct tc_rows like_threads(struct tc_job *job, const struct tc_row *lead)
{
	const char *const function = main_function(lead);
	struct tc_rows peers = { 0 };

	TC_FOR_EACH (thread, tc_evidence_of(job, "thread-parts", lead->process))
		if (fabs(tc_number(thread, "start") - tc_number(lead, "start")) <
			    LITTLE * tc_number(lead, "wall") &&
		    function && main_function(thread) == function)
			TC_APPEND(&peers, thread);
	return peers;
}

static bool joins_collectives(const struct tc_row *thread)
{
	const char *const team = tc_text(thread, "team");

	return team && thread->process && tc_is(strchr(team, ' '), " collectives");
}

static bool are_enough(struct tc_rows peers)
{
	return peers.count >= FEWEST_UNRANKED ||
	       (peers.count > 1 && tc_longest(peers)->process->rank);
}

struct tc_rows find_peers(struct tc_job *job)
{
	static struct tc_rows (*const ways[])(struct tc_job *, const struct tc_row *) = {
		like_processes,
		with_idle_ranks,
		like_threads,
	};
	const struct tc_phases *const s = tc_phases(job);
	struct tc_rows peers = s->lead ? (struct tc_rows){ 0 } : peers_without_lead(job);

	/* Ranks that also meet in smaller groups differ in their numbers of collectives. */
	if (s->lead && joins_collectives(s->lead))
		peers = tc_in_last_run(
			job, tc_pick(tc_evidence(job, "thread-parts"), joins_collectives));
	if (peers.count > 1 && s->lead)
		return peers;
	if (s->team.count > 1)
		return s->team;
	for (size_t i = 0; i < TC_COUNT(ways) && s->lead && !are_enough(peers); i++)
		peers = ways[i](job, s->lead);
	return are_enough(peers) ? peers : (struct tc_rows){ 0 };
}

#include "peers.h"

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

struct rank_owner {
	const struct tc_process *process;
	bool is_worker;
};

struct search {
	struct tc_job *job;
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
	TC_FOR_EACH (row, s->job->processes)
		tc_file(&s->traced, row->process->pid, row->process->host, row);
	TC_FOR_EACH (fork, tc_evidence(s->job, "fork"))
		tc_file(&s->forked, tc_text(fork, "child"),
			fork->process ? fork->process->host : NULL, fork);
	TC_FOR_EACH (row, s->job->processes) {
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

struct tc_rows find_peers(struct tc_job *job, struct tc_rows processes)
{
	struct search s = { .job = job };
	struct tc_index sets = { 0 };
	struct tc_rows peers = { 0 };

	find_owners(&s);
	TC_FOR_EACH (row, processes)
		tc_file(&sets, NULL, leader_of(&s, row->process), row);
	TC_FOR_EACH (set, sets.sums)
		tc_add_copy(&peers, tc_sum(side_by_side(&s, set->members)));
	TC_MAP_FREE(&s.owners);
	return peers;
}

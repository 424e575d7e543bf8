/* What a thread is doing at a moment, and its time by such activities. */
#ifndef ACTIVITIES_H
#define ACTIVITIES_H

#include "parsers/lib/roles.h"
#include "topic.h"

struct activity {
	struct activity_key {
		uint32_t function;
		word op, size, family; /* as in the rows of kind io */
		enum tc_span_role role;
		enum tc_span_role stage; /* the fetch, load or checkpoint that it is part of */
		uint32_t is_gap; /* between calls, where a wait may hide that is not traced */
	} key;
	word file;
	bool has_other_files;
	uint32_t coarser; /* the activity that it is listed under if it is short */
};

/* Member by member, as memcmp would stall on a key that has only just been written. */
static inline bool is_same_activity(const struct activity_key *a, const struct activity_key *b)
{
	return a->function == b->function && a->op == b->op && a->size == b->size &&
	       a->family == b->family && a->role == b->role && a->stage == b->stage &&
	       a->is_gap == b->is_gap;
}

/* Those of one thread. */
typedef TC_MAP(struct activity) activity_map;

uint32_t find_activity(activity_map *activities, struct activity_key key);
/* Empties the map, but for activity 0: the time outside all spans. */
void restart_activities(activity_map *activities);

/* Time by activity. Starts as { 0 }. */
struct account {
	struct share {
		int64_t calls;
		tc_wide time;
		bool is_listed;
		bool is_kept; /* however short, so that a listed function has all its calls */
	} * shares;	      /* by activity */
	uint32_t *listed;     /* the activities that have a share, in order of first sight */
	size_t count, capacity, listed_capacity;
	tc_wide time;
};

static inline void charge(struct account *account, uint32_t activity, int64_t calls, tc_wide time)
{
	TC_GROW(account->shares, account->capacity, activity + (size_t)1);
	struct share *const share = &account->shares[activity];

	if (!share->is_listed) {
		TC_GROW(account->listed, account->listed_capacity, account->count + 1);
		account->listed[account->count++] = activity;
	}
	*share = (struct share){ share->calls + calls, share->time + time, true, share->is_kept };
	account->time += time;
}

/* The account as a JSON array of parts. This moves short activities into coarser ones. */
word describe_account(const struct pass *p, const activity_map *activities,
		      struct account *account);
void clear_account(struct account *account);
void account_free(struct account *account);

#endif

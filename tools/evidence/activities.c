#include "activities.h"

#define SHORT 200     /* an activity is short if it has less than 1/SHORT of an account */
#define SHORT_IO 2000 /* the same, for an I/O call to lose its name */

static const char *const role_names[] = {
	[TC_ROLE_COLLECTIVE] = "collective",
	[TC_ROLE_ROOTED] = "rooted",
	[TC_ROLE_SEND] = "send",
	[TC_ROLE_RECEIVE] = "receive",
	[TC_ROLE_EXCHANGE] = "exchange",
	[TC_ROLE_FETCH] = "fetch",
	[TC_ROLE_LOAD] = "load",
	[TC_ROLE_CHECKPOINT] = "checkpoint",
	[TC_ROLE_SLEEP] = "sleep",
	[TC_ROLE_WAIT] = "wait",
};

/* A short call loses its size and file first, and then its name, unless it has a role. */
static struct activity_key coarser_key(struct activity_key key)
{
	if (key.size || key.family)
		key.size = key.family = 0;
	else if (!key.role && key.function != TC_NONE &&
		 !(key.op && key.stage == TC_ROLE_CHECKPOINT))
		key = (struct activity_key){ .function = TC_NONE, .stage = key.stage };
	return key;
}

uint32_t find_activity(activity_map *activities, struct activity_key key)
{
	struct activity *const activity = TC_MAP_AT(activities, TC_BYTES(key));
	const uint32_t number = activities->latest;

	if (activities->is_new) {
		activity->key = key;
		const uint32_t coarser = find_activity(activities, coarser_key(key));

		activities->values[number].coarser = coarser;
	}
	return number;
}

void restart_activities(activity_map *activities)
{
	TC_MAP_FREE(activities);
	find_activity(activities, (struct activity_key){ TC_NONE, .is_gap = true });
}

static void put_word(struct tc_buf *out, const struct pass *p, const char *name, word value)
{
	if (value) {
		tc_put_key(out, name);
		tc_put(out, text_of(p->dictionary, value));
	}
}

static void put_part(struct tc_buf *out, const struct pass *p, const struct activity *activity,
		     const struct share *share)
{
	const struct activity_key *const key = &activity->key;

	tc_putf(out, "{\"state\":\"%s\"",
		tc_state_of(key->role, tc_unquoted(text_of(p->dictionary, key->op))));
	if (key->function != TC_NONE) {
		const struct function *const f = &p->thread->functions[key->function];

		put_word(out, p, "name", f->example.several ? f->family : f->example.name);
		put_word(out, p, "cat", f->cat);
	} else if (!key->is_gap) {
		tc_put_text(out, "name", "(short calls)");
	}
	put_word(out, p, "op", key->op);
	put_word(out, p, "size", key->size);
	put_word(out, p, "file", key->family);
	put_word(out, p, "example", activity->file);
	if (activity->has_other_files)
		TC_PUT(out, ",\"several\":true");
	if (key->role)
		tc_put_text(out, "role", role_names[key->role]);
	if (key->stage)
		tc_put_text(out, "stage", role_names[key->stage]);
	if (key->is_gap)
		TC_PUT(out, ",\"gap\":true");
	tc_put_key(out, "count");
	tc_put_int(out, share->calls);
	tc_put_key(out, "time");
	tc_put_wide(out, share->time, 3);
	TC_PUT(out, "}");
}

/* Moves the short activities that have a size or a file, or else the other ones. */
static void fold(const activity_map *activities, struct account *account, bool with_files)
{
	const tc_wide least = account->time / SHORT, least_io = account->time / SHORT_IO;

	for (size_t i = 0; i < account->count; i++) {
		const uint32_t number = account->listed[i];
		const struct activity *const activity = &activities->values[number];
		const struct share share = account->shares[number];

		if ((activity->key.size || activity->key.family) != with_files || share.is_kept)
			continue;
		if (share.time < (activity->key.op && !with_files ? least_io : least)) {
			charge(account, number, -share.calls, -share.time);
			charge(account, activity->coarser, share.calls, share.time);
		} else if (with_files) {
			charge(account, activity->coarser, 0, 0);
			account->shares[activity->coarser].is_kept = true;
		}
	}
}

word describe_account(const struct pass *p, const activity_map *activities, struct account *account)
{
	struct tc_buf json = { 0 };

	fold(activities, account, true);
	fold(activities, account, false);
	TC_PUT(&json, "[");
	for (size_t i = 0; i < account->count; i++) {
		const struct share *const share = &account->shares[account->listed[i]];

		if (!share->time)
			continue;
		if (json.size > 1)
			TC_PUT(&json, ",");
		put_part(&json, p, &activities->values[account->listed[i]], share);
	}
	TC_PUT(&json, "]");
	const word parts = word_of(p->dictionary, tc_content(&json));

	tc_buf_free(&json);
	return parts;
}

void clear_account(struct account *account)
{
	while (account->count)
		account->shares[account->listed[--account->count]] = (struct share){ 0 };
	account->time = 0;
}

void account_free(struct account *account)
{
	tc_free(account->shares);
	tc_free(account->listed);
}

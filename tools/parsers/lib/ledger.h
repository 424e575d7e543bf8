/*
 * A fingerprint of each event that a parser reads, by which overlap.h tells files that share
 * events. A process has one ledger. It is idle if there is one file and no --fingerprints.
 */
#ifndef TC_LEDGER_H
#define TC_LEDGER_H

#include "tc.h"

/* The events that one file has of one thread. Two files can share events only where these meet. */
struct tc_strand {
	uint64_t thread, process; /* hashes */
	int64_t first, last;	  /* of the events' times */
	uint64_t sum;		  /* of their fingerprints, taken without the process */
};

/* One file's part of a ledger. Its strands and fingerprints follow those of the file before. */
struct tc_entry {
	uint64_t strands, prints; /* how many */
	uint64_t untimed_sum;	  /* of the hashes of its events, if none has a time; else 0 */
};

/* An entry, with all that belongs to it. It owns nothing. */
struct tc_account {
	const char *path;
	struct tc_entry entry;
	const struct tc_strand *strands;
	const uint64_t *prints;
};

/* Starts as { 0 }. */
struct tc_accounts {
	struct tc_account *all;
	size_t count, capacity;
};

extern struct tc_ledger {
	bool is_open;
	struct tc_strand *strands; /* the current file's */
	uint64_t *next, *end;	   /* the room for fingerprints */
	uint64_t unkept_bits;	   /* a fingerprint with one of these is not kept */
} tc_ledger;

static inline uint64_t tc_mix(uint64_t hash, uint64_t word)
{
	const tc_uwide product = (tc_uwide)(hash ^ word ^ 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t tc_mix_text(uint64_t hash, struct tc_str text)
{
	uint64_t tail = text.size;

	/* Only the sum waits for the word before, so the multiplications overlap. */
	for (size_t i = 0; i + 8 < text.size; i += 8)
		hash += tc_mix(i * 0xff51afd7ed558ccd, tc_load64(text.at + i));
	if (text.size >= 8)
		return tc_mix(hash, tail + tc_load64(text.at + text.size - 8));
	for (size_t i = 0; i < text.size; i++)
		tail = tail << 8 | (uint8_t)text.at[i];
	return tc_mix(hash, tail);
}

/* With a `path` all fingerprints go to that file. Without, a sample of them stays in memory. */
void tc_open_ledger(struct tc_tool *t, const char *path);
/* Finishes that file; or without one, fails the run if two of its traces share events. */
void tc_close_ledger(void);

/* The number of a strand of the current file. The ledger must be open. */
uint32_t tc_strand_of(uint64_t process, uint64_t thread);
void tc_make_ledger_room(void);

/* `what` is a hash of all else that tells the event from others. `time` is when it ended. */
static inline void tc_note_in_strand(uint32_t number, uint64_t what, int64_t time)
{
	struct tc_strand *const strand = &tc_ledger.strands[number];
	const uint64_t print = tc_mix(what + strand->thread, (uint64_t)time);

	strand->first = TC_MIN(strand->first, time);
	strand->last = TC_MAX(strand->last, time);
	strand->sum += print;
	*tc_ledger.next = print ^ strand->process;
	tc_ledger.next += !(*tc_ledger.next & tc_ledger.unkept_bits);
	if (TC_UNLIKELY(tc_ledger.next == tc_ledger.end))
		tc_make_ledger_room();
}

/* For an event that has no time, or one too coarse to tell it by. The ledger must be open. */
void tc_note_untimed(uint64_t what);

#define TC_UNTIMED INT64_MIN

/* The usual way to note an event, whose `time` may be TC_UNTIMED. */
static inline void tc_note_event(int64_t pid, int64_t tid, struct tc_str name, uint64_t more,
				 int64_t time)
{
	if (!tc_ledger.is_open)
		return;
	const uint64_t what = tc_mix_text(tc_mix(0, more), name);

	if (time == TC_UNTIMED)
		tc_note_untimed(tc_mix(tc_mix(what, (uint64_t)pid), (uint64_t)tid));
	else
		tc_note_in_strand(tc_strand_of(tc_mix(1, (uint64_t)pid), tc_mix(2, (uint64_t)tid)),
				  what, time);
}

/* Mapped, since the fingerprints are most of it, and are seldom looked at. Empty if that fails. */
struct tc_str tc_map_ledger(int fd);
/* Adds the accounts in what --fingerprints wrote, which must be aligned. False if it is damaged. */
bool tc_read_ledger(struct tc_accounts *accounts, struct tc_str ledger);
/* By path, so that no choice among them depends on the order of reading. */
void tc_sort_accounts(struct tc_accounts *accounts);

#endif

/* Keeps the halves of pairs (begins and ends) in linked lists, until they are written. */
#ifndef HALVES_H
#define HALVES_H

#include "writer.h"

/* Halves are known by their numbers, which start at 1. A link of 0 ends a list. */
struct half {
	struct tc_buf text;
	struct tc_str name; /* within the text */
	int64_t time;
	uint32_t thread, next;
	char phase;
	bool is_chrome;

	/* Of a begin. */
	int64_t caller_end; /* or NEVER */
	uint32_t end;	    /* a half that is taken to end it, or 0 */
	bool is_settled;    /* no other end can claim it */
};

/* Starts as { 0 }, with `writer` set. */
struct halves {
	struct writer *writer;
	struct half *all;
	size_t count, capacity;
	uint32_t first_free;
	uint32_t asyncs;	       /* how many are kept */
	struct tc_scanner scanners[2]; /* for a begin and for an end */
	struct tc_record records[2];
	uint64_t unmatched, unfinished, misnamed;
};

/* An end need not repeat the name of its begin; some writers give it an empty one. */
static inline struct tc_str end_name(const struct event *end)
{
	const struct tc_str name = tc_get(end->record, NAME);

	return tc_unquoted(name).size ? name : TC_STR("");
}

/* Any name fits an empty one. */
static inline bool is_named(const struct half *half, struct tc_str name)
{
	return !name.size || tc_equal(half->name, name);
}

/* Moves all halves: pointers to them, and to their links, are no longer valid. */
uint32_t halves_keep(struct halves *halves, const struct event *event);
/* The event again, valid until the next such call or write. */
struct event halves_event(struct halves *halves, uint32_t number);
void halves_drop(struct halves *halves, uint32_t number);

static inline void halves_push(struct halves *halves, uint32_t *list, uint32_t number)
{
	halves->all[number].next = *list;
	*list = number;
}

static inline uint32_t halves_unlink(struct halves *halves, uint32_t *link)
{
	const uint32_t number = *link;

	*link = halves->all[number].next;
	return number;
}

/* When a begin ends if no other end comes for it. */
int64_t halves_end_time(const struct halves *halves, uint32_t begin);
/* These drop the halves that they write. */
void halves_write_pair(struct halves *halves, uint32_t begin, const struct event *end);
/* A begin with the end that it has, if any; or an end, as unmatched. */
void halves_write(struct halves *halves, uint32_t number);
void halves_free(struct halves *halves);

#endif

#include "lane.h"

/* These bound the work for one event. */
#define MAX_CANDIDATES 1024
#define MAX_DOUBTS 16

static void settle(struct lane *lane, struct halves *halves, uint32_t *link)
{
	const uint32_t number = halves_unlink(halves, link);
	const char phase = halves->all[number].phase;

	if (is_end(phase) && !is_on_thread(phase) && !lane->has_begins)
		halves_push(halves, &lane->strays, number);
	else
		halves_write(halves, number);
}

/* The link to the oldest doubt. */
static uint32_t *last_doubt(struct lane *lane, struct halves *halves, size_t *count)
{
	uint32_t *link = &lane->doubts;

	for (*count = 1; halves->all[*link].next; ++*count)
		link = &halves->all[*link].next;
	return link;
}

static void doubt(struct lane *lane, struct halves *halves, uint32_t number)
{
	size_t count;

	halves_push(halves, &lane->doubts, number);
	uint32_t *const oldest = last_doubt(lane, halves, &count);

	if (count > MAX_DOUBTS)
		settle(lane, halves, oldest);
}

/* An end can no longer be followed by its begin once time has moved on. */
static void settle_ends_before(struct lane *lane, struct halves *halves, int64_t time)
{
	for (uint32_t *link = &lane->doubts; *link;) {
		struct half *const half = &halves->all[*link];

		if (is_end(half->phase) && half->time < time)
			settle(lane, halves, link);
		else
			link = &half->next;
	}
}

/* Takes out of the doubts an end of this begin's name and time; gives 0 if there is none. */
static uint32_t take_early_end(struct lane *lane, struct halves *halves, const struct event *begin)
{
	const struct tc_str name = tc_get(begin->record, NAME);

	for (uint32_t *link = &lane->doubts; *link; link = &halves->all[*link].next) {
		struct half *const half = &halves->all[*link];
		const uint32_t end = is_end(half->phase) ? *link : half->end;

		if (!end || halves->all[end].time != begin->start || !name.size ||
		    !is_named(&halves->all[end], name) || (half->end && is_named(half, name)) ||
		    half->is_settled)
			continue;
		const uint32_t number = halves_unlink(halves, link);
		uint32_t *place = &lane->open;

		if (number == end)
			return end;
		/* The begin that it was taken to close is open after all. */
		half->end = 0;
		while (*place && halves->all[*place].time > half->time)
			place = &halves->all[*place].next;
		halves_push(halves, place, number);
		return end;
	}
	return 0;
}

void lane_begin(struct lane *lane, struct halves *halves, const struct event *begin)
{
	const uint32_t number = halves_keep(halves, begin);

	lane->has_begins = true;
	settle_ends_before(lane, halves, begin->start);
	halves->all[number].end = take_early_end(lane, halves, begin);
	if (!halves->all[number].end)
		halves_push(halves, &lane->open, number);
	else if (lane->open)
		halves_write(halves, number);
	else /* that end may yet be of a call that began before the recording */
		doubt(lane, halves, number);
}

void lane_begin_endless(struct lane *lane, struct halves *halves, const struct event *begin)
{
	const uint32_t number = halves_keep(halves, begin);

	halves->all[number].is_settled = true;
	halves_push(halves, &lane->open, number);
}

bool lane_is_at_rest(const struct lane *lane, const struct halves *halves, int64_t time)
{
	return !lane->doubts && (!lane->open || halves->all[lane->open].time <= time);
}

/* The link to the latest begin in a list that this end may close, or NULL. */
static uint32_t *find_begin(struct halves *halves, uint32_t *link, struct tc_str name, int64_t time)
{
	for (size_t tried = 0; *link && tried < MAX_CANDIDATES; tried++) {
		struct half *const half = &halves->all[*link];

		if (is_begin(half->phase) && !half->is_settled && half->time <= time &&
		    is_named(half, name))
			return link;
		link = &half->next;
	}
	return NULL;
}

/* Stops the calls that are open within `caller`, and gives the link to it. */
static uint32_t *stop_callees(struct lane *lane, struct halves *halves, uint32_t caller,
			      int64_t time)
{
	uint32_t *link = &lane->open;

	while (*link != caller) {
		struct half *const half = &halves->all[*link];

		if (half->time <= time)
			half->caller_end = TC_MIN(half->caller_end, time);
		/* One that begins at this instant may be the next call, written too early. */
		if (half->time < time)
			doubt(lane, halves, halves_unlink(halves, link));
		else
			link = &half->next;
	}
	return link;
}

/* Of two equal spans tc-hierarchy takes the later for the caller, so that must not go first. */
static bool equals_callee(const struct lane *lane, const struct halves *halves, uint32_t begin,
			  int64_t end)
{
	const uint32_t callee = lane->doubts;

	return callee && is_begin(halves->all[callee].phase) &&
	       halves->all[callee].time == halves->all[begin].time &&
	       halves_end_time(halves, callee) == end;
}

static void doubt_pair(struct lane *lane, struct halves *halves, uint32_t begin,
		       const struct event *end)
{
	const uint32_t kept = halves_keep(halves, end);

	halves->all[begin].end = kept;
	doubt(lane, halves, begin);
}

static void close_open(struct lane *lane, struct halves *halves, uint32_t *link,
		       const struct event *end)
{
	if (is_on_thread(end->phase))
		link = stop_callees(lane, halves, *link, end->start);
	const uint32_t begin = halves_unlink(halves, link);

	halves->all[begin].is_settled = true;
	if (equals_callee(lane, halves, begin, end->start))
		doubt_pair(lane, halves, begin, end);
	else
		halves_write_pair(halves, begin, end);
}

void lane_end(struct lane *lane, struct halves *halves, const struct event *end)
{
	const struct tc_str name = end_name(end);
	uint32_t *link;

	settle_ends_before(lane, halves, end->start);
	if ((link = find_begin(halves, &lane->open, name, end->start))) {
		close_open(lane, halves, link, end);
	} else if (name.size && (link = find_begin(halves, &lane->doubts, name, end->start))) {
		const uint32_t begin = halves_unlink(halves, link);

		if (halves->all[begin].end)
			halves_write(halves, halves->all[begin].end);
		halves_write_pair(halves, begin, end);
	} else if (is_on_thread(end->phase) &&
		   (link = find_begin(halves, &lane->open, TC_STR(""), end->start))) {
		doubt_pair(lane, halves, halves_unlink(halves, link), end);
	} else {
		doubt(lane, halves, halves_keep(halves, end));
	}
}

void lane_see_span(struct lane *lane, struct halves *halves, const struct event *span)
{
	const int64_t end = span->start + span->dur;
	uint32_t number = lane->open;

	for (size_t tried = 0; number && tried < MAX_CANDIDATES; tried++) {
		struct half *const half = &halves->all[number];

		if (half->time <= span->start)
			return;
		if (half->time < end)
			half->caller_end = TC_MIN(half->caller_end, end);
		number = half->next;
	}
}

void lane_settle(struct lane *lane, struct halves *halves)
{
	size_t count;

	while (lane->doubts)
		settle(lane, halves, last_doubt(lane, halves, &count));
}

void lane_finish(struct lane *lane, struct halves *halves)
{
	lane_settle(lane, halves);
	while (lane->strays)
		halves_write(halves, halves_unlink(halves, &lane->strays));
	while (lane->open)
		halves_write(halves, halves_unlink(halves, &lane->open));
}

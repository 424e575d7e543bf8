/*
 * Hosts' clocks differ, and drift. All ranks leave a collective at about the same time, so what a
 * rank does up to each is shifted until it leaves with the first rank. The rank that then comes
 * last is the one that waited least.
 */
#include "threads.h"

struct shift {
	int64_t until, by;
};

static void shift_member(struct threads *s, struct thread *member, struct tape *first_ends)
{
	uint64_t index = 0;
	int64_t end;

	member->shifts.first = s->shifts.count;
	FOR_RANGE (struct meeting, meeting, &s->meetings, member->meetings)
		if (copy_from(first_ends, index++, &end))
			*(struct shift *)tape_add(&s->shifts) =
				(struct shift){ meeting.time.end, end - meeting.time.end };
	member->shifts.end = s->shifts.count;
}

struct tape ends_of_meetings(struct threads *s, const struct thread *thread)
{
	struct tape ends = new_tape(s, sizeof(int64_t));

	FOR_RANGE (struct meeting, meeting, &s->meetings, thread->meetings)
		*(int64_t *)tape_add(&ends) = meeting.time.end;
	return ends;
}

void align_clocks(struct threads *s, const struct thread *first)
{
	struct tape ends = ends_of_meetings(s, first);

	s->shifts = new_tape(s, sizeof(struct shift));
	FOR_THREADS (thread, s) {
		if (thread->team != first->team || thread->host == first->host)
			continue;
		shift_member(s, thread, &ends);
		s->hosts.values[thread->host].shifts = thread->shifts;
	}
	FOR_THREADS (thread, s)
		if (thread->team != first->team)
			thread->shifts = s->hosts.values[thread->host].shifts;
	tape_free(&ends);
}

struct clock clock_of(struct threads *s, struct range shifts)
{
	return (struct clock){ &s->shifts, shifts, shifts.first, NO_TIME, 0 };
}

static struct shift shift_at(struct clock *clock, uint64_t index)
{
	struct shift shift = { 0 };

	copy_from(clock->shifts, index, &shift);
	return shift;
}

/* Times mostly come in order, so it searches on from the last one, in growing strides. */
static void set_clock(struct clock *clock, int64_t time)
{
	const uint64_t last = clock->range.end - 1;
	uint64_t at = clock->at;

	while (at > clock->range.first && shift_at(clock, at - 1).until >= time)
		at--;
	for (uint64_t stride = 1; stride;) {
		const bool is_past =
			at + stride <= last && shift_at(clock, at + stride - 1).until < time;

		at += is_past ? stride : 0;
		stride = is_past ? stride * 2 : stride / 2;
	}
	const struct shift shift = shift_at(clock, at);

	clock->at = at;
	clock->valid = (struct tc_interval){ time, at < last ? shift.until : INT64_MAX };
	clock->shift = shift.by;
}

int64_t read_clock(struct clock *clock, int64_t time)
{
	int64_t shifted;

	if (clock->range.first == clock->range.end)
		return time;
	if (time < clock->valid.start || time > clock->valid.end)
		set_clock(clock, time);
	return __builtin_add_overflow(time, clock->shift, &shifted) ? time : shifted;
}

struct tc_interval aligned(struct clock *clock, struct tc_interval time)
{
	const int64_t start = read_clock(clock, time.start), end = read_clock(clock, time.end);

	return (struct tc_interval){ TC_MIN(start, end), end };
}

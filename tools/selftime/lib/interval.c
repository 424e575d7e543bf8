#include "interval.h"

const char *const tc_shared_fields[TC_SHARED_FIELDS] = {
	"size", "dur", "self_time", "child_time", "overlap_time", "exposed_time",
};

static tc_wide share_before(tc_wide amount, int64_t grain, struct tc_interval whole, int64_t time)
{
	const tc_wide grains = amount / grain, length = tc_length(whole);
	const tc_wide elapsed = time - whole.start;

	if (time == whole.end)
		return amount;
	/* grains * elapsed / length, in two parts that cannot overflow. */
	return (grains / length * elapsed + grains % length * elapsed / length) * grain;
}

tc_wide tc_share(tc_wide amount, int64_t grain, struct tc_interval whole, struct tc_interval piece)
{
	return share_before(amount, grain, whole, piece.end) -
	       share_before(amount, grain, whole, piece.start);
}

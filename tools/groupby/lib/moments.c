#include "moments.h"

#include <math.h>

struct tc_moments tc_tally_moments(const struct tc_tally *tally, int64_t grain)
{
	return (struct tc_moments){
		.sum = (tc_wide)tally->sum * grain,
		.min = (tc_wide)~tally->inverted_min * grain,
		.max = (tc_wide)tally->max * grain,
		.squares = multiply_128(tally->squares, (tc_uwide)grain * (uint64_t)grain),
		.weight = (int64_t)tally->count,
		.any = true,
	};
}

tc_wide tc_divide_rounded(tc_wide dividend, int64_t divisor, int64_t step)
{
	const tc_uwide whole = (tc_uwide)divisor * (uint64_t)step;
	const tc_uwide rounded = (tc_magnitude(dividend) + whole / 2) / whole * (uint64_t)step;

	return (tc_wide)(dividend < 0 ? -rounded : rounded);
}

/*
 * With q the mean's whole part and r the remainder, the squares about q add up to
 * squares - q * (sum + r). That much is exact, so close values far from 0 lose nothing.
 */
double tc_moments_deviation(const struct tc_moments *moments)
{
	const tc_uwide sum = tc_magnitude(moments->sum), count = (tc_uwide)moments->weight;
	const tc_uwide rest = sum % count;
	const struct tc_uint256 centre = multiply_128(sum / count, sum + rest);
	const tc_uwide low = moments->squares.low - centre.low;
	const tc_uwide high =
		moments->squares.high - centre.high - (moments->squares.low < centre.low);
	const double spread = ldexp((double)high, 128) + (double)low -
			      (double)rest * (double)rest / (double)count;

	return sqrt(fmax(spread, 0) / (double)(count - 1));
}

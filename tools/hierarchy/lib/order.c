/* A merge sort that does little for spans that are nearly in order, as a tracer's are. */
#include "order.h"

#define SHORT_RUN 16

static void insertion_sort(struct tc_span *spans, size_t count, struct tc_lane *lanes)
{
	for (size_t i = 1; i < count; i++) {
		if (!tc_comes_before(&spans[i], &spans[i - 1], lanes))
			continue;
		const struct tc_span moving = spans[i];
		size_t at = i;

		do
			spans[at] = spans[at - 1];
		while (--at && tc_comes_before(&moving, &spans[at - 1], lanes));
		spans[at] = moving;
	}
}

/* How many of the sorted spans come before `span`. */
static size_t count_before(const struct tc_span *spans, size_t count, const struct tc_span *span,
			   struct tc_lane *lanes)
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (tc_comes_before(span, &spans[middle], lanes))
			count = middle;
		else
			low = middle + 1;
	}
	return low;
}

void tc_sort_spans(struct tc_span *spans, size_t count, struct tc_span *scratch,
		   struct tc_lane *lanes)
{
	if (count <= SHORT_RUN) {
		insertion_sort(spans, count, lanes);
		return;
	}
	const size_t half = count / 2;
	const struct tc_span *right = spans + half, *const end = spans + count;

	tc_sort_spans(spans, half, scratch, lanes);
	tc_sort_spans(spans + half, count - half, scratch, lanes);
	const size_t placed = count_before(spans, half, right, lanes);
	const struct tc_span *left = scratch, *const left_end = scratch + (half - placed);

	memcpy(scratch, spans + placed, (half - placed) * sizeof(*spans));
	for (struct tc_span *to = spans + placed; left < left_end; to++)
		*to = right < end && tc_comes_before(right, left, lanes) ? *right++ : *left++;
}

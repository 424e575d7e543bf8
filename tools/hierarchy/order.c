/* A merge sort that does little for spans that are nearly in order, as a tracer's are. */
#include "order.h"

#define SHORT_RUN 16

static void insertion_sort(struct span *spans, size_t count, struct thread *threads)
{
	for (size_t i = 1; i < count; i++) {
		if (!comes_before(&spans[i], &spans[i - 1], threads))
			continue;
		const struct span moving = spans[i];
		size_t at = i;

		do
			spans[at] = spans[at - 1];
		while (--at && comes_before(&moving, &spans[at - 1], threads));
		spans[at] = moving;
	}
}

/* How many of the sorted spans come before `span`. */
static size_t count_before(const struct span *spans, size_t count, const struct span *span,
			   struct thread *threads)
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (comes_before(span, &spans[middle], threads))
			count = middle;
		else
			low = middle + 1;
	}
	return low;
}

void sort_spans(struct span *spans, size_t count, struct span *scratch, struct thread *threads)
{
	if (count <= SHORT_RUN) {
		insertion_sort(spans, count, threads);
		return;
	}
	const size_t half = count / 2;
	const struct span *right = spans + half, *const end = spans + count;

	sort_spans(spans, half, scratch, threads);
	sort_spans(spans + half, count - half, scratch, threads);
	const size_t placed = count_before(spans, half, right, threads);
	const struct span *left = scratch, *const left_end = scratch + (half - placed);

	memcpy(scratch, spans + placed, (half - placed) * sizeof(*spans));
	for (struct span *to = spans + placed; left < left_end; to++)
		*to = right < end && comes_before(right, left, threads) ? *right++ : *left++;
}

#include "merged.h"

#include "parsers/lib/format.h"

/* The number after TP is the rank, but each stage of a pipeline counts it from 0. */
static struct tc_str rank_in(struct tc_str label)
{
	const char *const end = label.at + label.size;
	const char *first = label.at, *last = first;

	if (memmem(label.at, label.size, "-PP", strlen("-PP")))
		return TC_STR("");
	while (last < end && tc_is_digit(*last))
		last++;
	while (first + 1 < last && *first == '0')
		first++;
	return tc_between(first, last);
}

struct merged_pid split_merged_pid(struct tc_str text)
{
	const struct tc_str start = TC_STR(TC_MERGED_LABEL);
	const char *const end = tc_starts(text, start) ? memmem(text.at, text.size, "] ", 2) : NULL;

	if (!end)
		return (struct merged_pid){ false, text, TC_STR("") };
	return (struct merged_pid){ true, tc_between(end + 2, text.at + text.size),
				    rank_in(tc_between(text.at + start.size, end)) };
}

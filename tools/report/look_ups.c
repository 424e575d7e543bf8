/* Look-ups of files that are not there. */
#include "page.h"

#define FEWEST 100 /* any program misses a few files as it starts */

void put_look_ups(struct page *p)
{
	const struct tc_row all = tc_sum(tc_evidence(&p->job, "missing"));
	const char *const directory = tc_longest(tc_group(all.members, "directory"))->name;

	if (all.count >= FEWEST)
		put_figure(p, "Not found", tc_as_count(all.count),
			   tc_phrase("look-ups in %s, the most in %s", tc_as_time(all.time),
				     tc_as_name(directory)));
}

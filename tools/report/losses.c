/* What is missing from the traces, and so from every total. */
#include "page.h"

void put_losses(struct page *p)
{
	const double skipped = tc_total(tc_result(&p->job, TC_WARNINGS), "skipped");
	const double dropped = tc_total(tc_result(&p->job, TC_WARNINGS), "dropped");

	if (skipped > 0)
		put_figure(p, "Skipped", tc_counted(skipped, "part"),
			   "that could not be read, so totals may be too low");
	if (dropped > 0)
		put_figure(p, "Dropped", tc_counted(dropped, "event"),
			   "by the tracer, so totals may be too low");
}

#include "change.h"

struct pacer *new_pacer(struct graph *g, const struct change *change)
{
	struct pacer *const pacer = tc_zeroed(1, sizeof(*pacer));

	pacer->graph = g;
	pacer->change = change;
	return pacer;
}

struct pace pace_of(const struct pacer *pacer, uint32_t strand, uint32_t number)
{
	const struct change *const change = pacer->change;
	const struct item item = get_item(pacer->graph, number);

	return (struct pace){ strand, number,
			      change->kept ? change->kept(change->context, strand, number) : 1,
			      is_between_calls(&item) };
}

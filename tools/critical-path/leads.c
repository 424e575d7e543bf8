#include "leads.h"

int64_t sum_of_states(const int64_t times[STATE_COUNT])
{
	int64_t sum = 0;

	for (enum state state = 0; state < STATE_COUNT; state++)
		sum += times[state];
	return sum;
}

int64_t net_of(const struct graph *g, const struct piece *piece)
{
	const struct item item = get_item(g, piece->item);

	return net_length(g, is_between_calls(&item), tc_length(piece->time));
}

uint32_t starter_of(const struct graph *g, uint32_t program)
{
	do
		program = g->programs[program].parent;
	while (!g->programs[program].has_exec && g->programs[program].parent);
	return program;
}

void put_count(struct tc_buf *out, const char *key, int64_t count)
{
	tc_put_key(out, key);
	tc_put_int(out, count);
}

void put_time(struct tc_buf *out, const char *key, int64_t ns)
{
	tc_put_key(out, key);
	tc_put_time(out, ns);
}

/* Without the tracer another chain may be the longest, so the gain is scaled to the path that was
 * seen. */
static struct tc_buf *begin_record(const struct inquiry *q, const char *lead, struct change change,
				   int64_t count, int64_t time)
{
	change.without_tracer = true;
	const int64_t length = replayed_length(q->graph, &change),
		      gain = TC_MAX(q->replayed - length, 0);
	struct tc_buf *const out = tc_begin(q->graph->tool);

	tc_put_text(out, "kind", "lead");
	tc_put_text(out, "lead", lead);
	put_count(out, "count", count);
	put_time(out, "time", time);
	put_time(out, "gain", (int64_t)((tc_wide)gain * q->length / TC_MAX(q->replayed, 1)));
	return out;
}

struct tc_buf *begin_lead(const struct inquiry *q, const char *lead, struct change change,
			  int64_t count, int64_t time)
{
	struct tc_buf *const out = begin_record(q, lead, change, count, time);

	TC_PUT(out, ",\"facts\":{\"run\":");
	tc_put_time(out, q->length);
	return out;
}

void end_lead(const struct inquiry *q)
{
	tc_put_char(&q->graph->tool->out.buf, '}');
	tc_end(q->graph->tool);
}

struct state_choice {
	const struct graph *graph;
	enum state state;
};

static double kept_of_state(void *context, uint32_t strand, uint32_t item)
{
	const struct state_choice *const choice = context;

	(void)strand;
	return get_item(choice->graph, item).state != choice->state;
}

/* Computing goes by command instead. */
static void find_state_leads(const struct inquiry *q)
{
	for (enum state state = IO; state < STATE_COUNT; state++) {
		struct state_choice choice = { q->graph, state };
		const int64_t time = q->times[0].all[state];

		if (state == RUNNABLE || time <= q->length / LEAST_PART)
			continue;
		tc_put_text(
			begin_record(q, "state",
				     (struct change){ .kept = kept_of_state, .context = &choice },
				     0, time),
			"state", state_names[state]);
		tc_end(q->graph->tool);
	}
}

void write_leads(struct graph *g, struct path *path)
{
	struct inquiry q = { g, path, .times = tc_zeroed(g->program_count, sizeof(*q.times)) };

	FOR_PIECES (piece, path)
		q.times[g->strands[piece->strand].program].own[item_in(g, piece).state] +=
			net_of(g, piece);
	for (uint32_t i = g->program_count; i--;) {
		for (enum state state = 0; state < STATE_COUNT; state++) {
			q.times[i].all[state] += q.times[i].own[state];
			q.times[g->programs[i].parent].all[state] += i ? q.times[i].all[state] : 0;
		}
	}
	q.length = TC_MAX(sum_of_states(q.times[0].all) - g->leftover, 1);
	q.replayed = replayed_length(g, &(struct change){ .without_tracer = true });
	find_state_leads(&q);
	find_command_leads(&q);
	find_job_leads(&q);
	find_late_leads(&q);
	find_wait_leads(&q);
	tc_free(q.times);
}

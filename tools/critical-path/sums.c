#include "sums.h"

#include "write.h"

#define STRIP_COLUMNS 100
/* A program with less than this part of the path goes by its name alone, so that the rows stay few.
 */
#define NAMED_PART 500

struct row {
	struct row_key {
		uint32_t stack; /* the first program whose stack is called the same */
		struct item item;
	} key;
	int64_t count, time;
};

struct sums {
	struct graph *graph;
	word *commands;	  /* by program: what the rows call it */
	uint32_t *stacks; /* by program */
	TC_MAP(struct row) rows;
	int64_t strip[STRIP_COLUMNS][STATE_COUNT];
};

/* A parent comes before its children. */
static void name_programs(struct sums *s, struct path *path)
{
	const struct graph *const g = s->graph;
	int64_t *const times = tc_zeroed(g->program_count, sizeof(*times));
	TC_MAP(uint32_t) firsts = { 0 };

	FOR_LEGS (leg, path)
		times[g->strands[leg->strand].program] += tc_length(leg->time);
	for (uint32_t i = g->program_count; --i;)
		times[g->programs[i].parent] += times[i];
	for (uint32_t i = 1; i < g->program_count; i++) {
		const struct program *const program = &g->programs[i];

		s->commands[i] = times[i] >= tc_length(g->time) / NAMED_PART ? program->command :
									       program->name;
		const uint32_t key[] = { s->stacks[program->parent], s->commands[i],
					 program->has_exec };
		uint32_t *const first = TC_MAP_AT(&firsts, TC_BYTES(key));

		*first = s->stacks[i] = firsts.is_new ? i : *first;
	}
	TC_MAP_FREE(&firsts);
	tc_free(times);
}

static void add_row(struct sums *s, struct row_key key, int64_t count, int64_t time)
{
	struct row *const row = TC_MAP_AT(&s->rows, TC_BYTES(key));

	*row = (struct row){ key, row->count + count, row->time + time };
}

static void add_to_strip(struct sums *s, struct tc_interval time, enum state state)
{
	const struct tc_interval run = s->graph->time;
	const int64_t width = tc_length(run) / STRIP_COLUMNS + 1;

	for (int64_t column = (time.start - run.start) / width;
	     time.start < time.end && column < STRIP_COLUMNS; column++) {
		const int64_t end = TC_MIN(time.end, run.start + (column + 1) * width);

		s->strip[column][state] += end - time.start;
		time.start = end;
	}
}

static void write_row(const struct sums *s, const struct row *row)
{
	const struct item *const item = &row->key.item;
	struct tc_buf *const out = tc_begin(s->graph->tool);

	tc_put_text(out, "kind", "path");
	put_item(out, s->graph, item, s->commands[row->key.stack]);
	if (item->size_bits) {
		tc_put_key(out, "size");
		tc_put_int(out, INT64_C(1) << (item->size_bits - 1));
	}
	put_stack(out, s->graph, row->key.stack, item, s->commands);
	tc_put_key(out, "count");
	tc_put_int(out, row->count);
	tc_put_key(out, "time");
	tc_put_time(out, row->time);
	tc_end(s->graph->tool);
}

static void write_strip(const struct sums *s)
{
	for (int32_t column = 0; column < STRIP_COLUMNS; column++) {
		for (enum state state = 0; state < STATE_COUNT; state++) {
			if (!s->strip[column][state])
				continue;
			struct tc_buf *const out = tc_begin(s->graph->tool);

			tc_putf(out,
				",\"kind\":\"path-strip\",\"index\":%d,\"state\":\"%s\",\"time\":",
				column, state_names[state]);
			tc_put_time(out, s->strip[column][state]);
			tc_end(s->graph->tool);
		}
	}
}

void write_sums(struct graph *g, struct path *path)
{
	struct sums s = { g, tc_zeroed(g->program_count, sizeof(word)),
			  tc_zeroed(g->program_count, sizeof(uint32_t)), .rows = { .latest = 0 } };
	const struct item tracer = { word_of(g, TC_STR("\"(the tracer's own cost)\"")),
				     word_of(g, TC_STR("\"tracer\"")), .state = UNKNOWN };
	int64_t *const costs = tc_zeroed(g->program_count, sizeof(*costs));

	struct piece previous = { 0 };

	name_programs(&s, path);
	FOR_PIECES (piece, path) {
		struct row_key key = { s.stacks[g->strands[piece->strand].program],
				       item_in(g, piece) };
		const int64_t net =
			net_length(g, is_between_calls(&key.item), tc_length(piece->time));

		key.item.mark = UNMARKED;
		add_row(&s, key, key.item.name && !goes_on_with(piece, &previous), net);
		previous = *piece;
		costs[key.stack] += tc_length(piece->time) - net;
		add_to_strip(&s, piece->time, key.item.state);
	}
	for (uint32_t stack = 0; stack < g->program_count; stack++)
		if (costs[stack])
			add_row(&s, (struct row_key){ stack, tracer }, 0, costs[stack]);
	TC_MAP_FOR (row, &s.rows)
		write_row(&s, row);
	write_strip(&s);
	TC_MAP_FREE(&s.rows);
	tc_free(s.commands);
	tc_free(s.stacks);
	tc_free(costs);
}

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
	uint32_t *latest_rows;	/* by item: the row of its latest piece, from 1; or 0 */
	int64_t column, filled; /* how far the pieces have come in the strip */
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

static struct row *row_of(struct sums *s, struct row_key key)
{
	struct row *const row = TC_MAP_AT(&s->rows, TC_BYTES(key));

	row->key = key;
	return row;
}

static struct row *row_of_piece(struct sums *s, const struct piece *piece)
{
	const uint32_t stack = s->stacks[s->graph->strands[piece->strand].program];
	uint32_t *const latest = &s->latest_rows[piece->item];

	if (*latest && !piece->is_woken && s->rows.values[*latest - 1].key.stack == stack)
		return &s->rows.values[*latest - 1];
	struct row_key key = { stack, item_in(s->graph, piece) };

	key.item.mark = UNMARKED;
	struct row *const row = row_of(s, key);

	*latest = piece->is_woken ? *latest : s->rows.latest + 1;
	return row;
}

static void add_to_strip(struct sums *s, int64_t length, enum state state)
{
	const int64_t width = tc_length(s->graph->time) / STRIP_COLUMNS + 1;

	while (length && s->column < STRIP_COLUMNS) {
		const int64_t part = TC_MIN(length, width - s->filled);

		s->strip[s->column][state] += part;
		length -= part;
		s->filled += part;
		if (s->filled == width) {
			s->column++;
			s->filled = 0;
		}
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
			  tc_zeroed(g->program_count, sizeof(uint32_t)),
			  .latest_rows = tc_zeroed(g->items.count, sizeof(uint32_t)) };
	const struct item tracer = { word_of(g, TC_STR("\"(the tracer's own cost)\"")),
				     word_of(g, TC_STR("\"tracer\"")), .state = UNKNOWN };
	int64_t *const costs = tc_zeroed(g->program_count, sizeof(*costs));

	struct piece previous = { 0 };

	name_programs(&s, path);
	FOR_PIECES (piece, path) {
		struct row *const row = row_of_piece(&s, piece);
		const struct item *const item = &row->key.item;
		const int64_t net = net_length(g, is_between_calls(item), tc_length(piece->time));

		row->count += item->name && !goes_on_with(piece, &previous);
		row->time += net;
		costs[row->key.stack] += tc_length(piece->time) - net;
		add_to_strip(&s, tc_length(piece->time), item->state);
		previous = *piece;
	}
	for (uint32_t stack = 0; stack < g->program_count; stack++)
		if (costs[stack])
			row_of(&s, (struct row_key){ stack, tracer })->time += costs[stack];
	TC_MAP_FOR (row, &s.rows)
		write_row(&s, row);
	write_strip(&s);
	TC_MAP_FREE(&s.rows);
	tc_free(s.commands);
	tc_free(s.stacks);
	tc_free(s.latest_rows);
	tc_free(costs);
}

#include "write.h"

/* The outer callers of a deeper stack are left out. */
#define DEEPEST_STACK 1000

void put_word(struct tc_buf *out, const struct graph *g, const char *key, word value)
{
	if (value) {
		tc_put_key(out, key);
		tc_put(out, text_of(g, value));
	}
}

void put_item(struct tc_buf *out, const struct graph *g, const struct item *item, word command)
{
	tc_put_text(out, "state", state_names[item->state]);
	put_word(out, g, "name", item->name ? item->name : command);
	if (!item->name && !command)
		tc_put_text(out, "name", "(in no traced call)");
	put_word(out, g, "cat", item->cat);
	put_word(out, g, "command", command);
	put_word(out, g, "file", item->file);
	put_word(out, g, "peer", item->peer);
	put_word(out, g, "op", item->op);
	put_word(out, g, "error", item->error);
}

void put_stack(struct tc_buf *out, const struct graph *g, uint32_t program, const struct item *item,
	       const word *commands)
{
	word names[DEEPEST_STACK];
	size_t depth = 0;

	if (item->name)
		names[depth++] = item->name;
	for (uint32_t frame = item->caller; frame && depth < DEEPEST_STACK;
	     frame = g->frames.values[frame].caller)
		names[depth++] = g->frames.values[frame].name;
	for (; program && depth < DEEPEST_STACK; program = g->programs[program].parent)
		if (g->programs[program].has_exec || !g->programs[program].parent)
			names[depth++] =
				commands ? commands[program] : g->programs[program].command;
	TC_PUT(out, ",\"stack\":[");
	const size_t start = out->size;

	while (depth--) {
		if (names[depth] && out->size > start)
			tc_put_char(out, ',');
		tc_put(out, text_of(g, names[depth]));
	}
	tc_put(out, out->size > start ? TC_STR("]") : TC_STR("\"(in no traced call)\"]"));
}

void put_piece(struct tc_buf *out, const struct graph *g, uint32_t strand, const struct item *item)
{
	const uint32_t program = g->strands[strand].program;

	TC_PUT(out, ",\"kind\":\"async\"");
	put_item(out, g, item, g->programs[program].command);
	tc_put(out, text_of(g, g->strands[strand].ids));
	put_stack(out, g, program, item, NULL);
}

static void write_piece(struct graph *g, const struct piece *piece)
{
	const struct item item = item_in(g, piece);
	struct tc_buf *const out = tc_begin(g->tool);

	put_piece(out, g, piece->strand, &item);
	tc_put_key(out, "ts");
	tc_put_time(out, piece->time.start);
	tc_put_key(out, "dur");
	tc_put_time(out, tc_length(piece->time));
	tc_end(g->tool);
}

void write_pieces(struct graph *g, struct path *path)
{
	struct piece held = { 0 };

	FOR_PIECES (piece, path) {
		if (goes_on_with(piece, &held)) {
			held.time.end = piece->time.end;
			continue;
		}
		if (tc_length(held.time))
			write_piece(g, &held);
		held = *piece;
	}
	if (tc_length(held.time))
		write_piece(g, &held);
}

/* Writes a path's pieces as records. */
#ifndef WRITE_H
#define WRITE_H

#include "replay.h"

/* A member with the word as its value; nothing if that is 0. */
void put_word(struct tc_buf *out, const struct graph *g, const char *key, word value);
/* The members that say what an item is: state, name, file and so on. */
void put_item(struct tc_buf *out, const struct graph *g, const struct item *item, word command);
/* The member `stack`. `commands` says what to call each program in it, or is NULL. */
void put_stack(struct tc_buf *out, const struct graph *g, uint32_t program, const struct item *item,
	       const word *commands);
/* All the members of a piece, but for its times. */
void put_piece(struct tc_buf *out, const struct graph *g, uint32_t strand, const struct item *item);
void write_pieces(struct graph *g, struct path *path);

#endif

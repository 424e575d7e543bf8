/* The colours that a program adds for a terminal, and that stay in its saved output. */
#ifndef TC_COLOURS_H
#define TC_COLOURS_H

#include "buf.h"

/* The text less each ESC [ ... LETTER. If it has any, the result is built in `scratch`. */
struct tc_str tc_uncoloured(struct tc_str text, struct tc_buf *scratch);

#endif

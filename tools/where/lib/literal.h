/* Numbers as an expression writes them: 12, 1.5ms, 4KiB, 10%. */
#ifndef LITERAL_H
#define LITERAL_H

#include "expression.h"

/* Sets the node's literal, for comparing with the field `name`. Gives NULL, or the problem. */
const char *read_number_literal(struct node *node, struct tc_str name, struct tc_str written);

#endif

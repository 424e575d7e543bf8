/* Other views of a growing tree. Each replaces the tree by a new one. */
#ifndef RESHAPE_H
#define RESHAPE_H

#include "options.h"
#include "tree.h"

/* Stacks are chosen as they were, and only then lose their hidden frames. */
struct selection {
	const struct tc_list *call_site; /* keeps the stacks that start with these names */
	const bool *focused; /* by name: keeps the stacks with such a frame; NULL keeps all */
	const bool *hidden;  /* by name: takes out such frames; or NULL */
};

void tree_select(struct tree *tree, const struct selection *selection);
/* Reverses every stack. Of its frames beyond `levels`, only one is kept, for tree_cut to find. */
void tree_invert(struct tree *tree, uint64_t levels);

#endif

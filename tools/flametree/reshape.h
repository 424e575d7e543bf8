/* Other views of a growing tree. Each replaces the tree by a new one. */
#ifndef RESHAPE_H
#define RESHAPE_H

#include "options.h"
#include "tree.h"

#include <regex.h>

/* Stacks are chosen as they were, and only then lose their hidden frames. */
struct selection {
	const struct tc_list *call_site; /* keeps the stacks that start with these names */
	const regex_t *focus;		 /* keeps those with a frame that matches; or NULL */
	const regex_t *hide;		 /* takes out the frames that match; or NULL */
};

void tree_select(struct tree *tree, const struct selection *selection);
/* Reverses every stack. Of its frames beyond `levels`, only one is kept, for tree_cut to find. */
void tree_invert(struct tree *tree, uint64_t levels);

#endif

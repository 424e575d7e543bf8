/* A fixed array of numbers that can be searched by size in logarithmic time. */
#ifndef MAXTREE_H
#define MAXTREE_H

#include "buf.h"

struct maxtree {
	size_t leaves;	/* a power of two */
	int64_t *nodes; /* node n is the greater of 2n and 2n + 1; the array starts at `leaves` */
};

/* Gives the array to fill; then call maxtree_build. */
int64_t *maxtree_init(struct maxtree *tree, size_t count);
void maxtree_build(struct maxtree *tree);
void maxtree_free(struct maxtree *tree);

/* The greatest of the numbers at `from` up to but not at `until`. */
int64_t maxtree_max(const struct maxtree *tree, size_t from, size_t until);
/* The nearest position, at or after `from`, of a number at least `least`. There must be one. */
size_t maxtree_next(const struct maxtree *tree, size_t from, int64_t least);
/* Likewise, at or before `from`. */
size_t maxtree_previous(const struct maxtree *tree, size_t from, int64_t least);

#endif

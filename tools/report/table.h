/* A table of rows. put_layers in tables.c is a short example. */
#ifndef TABLE_H
#define TABLE_H

#include "page.h"

struct cell {
	const struct page *page;
	const struct tc_row *row;
	const char *field;
	double total;	 /* what shares are of */
	double heaviest; /* the weight that fills a bar */
};

/* A cell's markup, or NULL if it is empty. A column that is all empty is left out. */
typedef const char *cell_drawer(struct cell cell);

struct column {
	const char *heading; /* NULL ends the columns */
	cell_drawer *draw;
	const char *field;
	const char *style; /* "name" or "layer" for text, "share", or NULL for a number */
};

/* These show the field: as a name, as a layer with its colour, and as a number or a sum's total. */
cell_drawer name_cell, layer_cell, number_cell;
/* These show the row's name, its weight, its share of the total with a bar, and its member count.
 */
cell_drawer own_name_cell, time_cell, share_cell, members_cell;

/* All of the rows, in their order. */
void put_table(struct page *p, struct tc_rows rows, const struct column *columns, double total);
/* The heaviest rows, with their shares of whole_of(rows). */
void put_top_rows(struct page *p, struct tc_rows rows, const struct column *columns);

#endif

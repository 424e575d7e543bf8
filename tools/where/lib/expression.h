/* An expression as a tree: parse.c builds it, and evaluate.c tests records with it. */
#ifndef EXPRESSION_H
#define EXPRESSION_H

#include "decimal.h"
#include "pattern.h"

#define MAX_NESTING 100

enum node_type { ALL, ANY, IS_PRESENT, IS_TRUE, COMPARE, MATCH };

/* The outcomes of a comparison, as bits. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

/* One side of a comparison. */
struct operand {
	enum tc_type type;
	struct tc_str text;
	bool is_numeric; /* quoted or not */
	struct decimal number;
};

struct node {
	enum node_type type;
	bool negated;
	struct node *first, *next; /* the first child of an ALL or an ANY, and the next sibling */

	tc_field field, other_field; /* if `other_field` is 0, `literal` takes its place */
	uint32_t wanted;	     /* the outcomes that pass */
	struct operand literal;
	struct tc_buf literal_text;
	bool follows_unit; /* the literal is a time, and the field is in the record's `unit` */
	struct tc_pattern *pattern;

	struct node *older; /* chains all nodes, to free them */
};

/* Starts as { 0 }. */
struct expression {
	struct node *root, *newest;
	tc_field unit;
	tc_field_set fields;	  /* all that the expression names */
	tc_field_set right_sides; /* those that may be text without its quotes */
	tc_field_set not_numbers; /* those that could not be ordered against a number */
	tc_field too_hard;	  /* the one on which a pattern gave up, if any */

	struct tc_buf problem; /* why parsing failed */
	size_t offset;	       /* and where */
	struct tc_buf left_text, right_text;
};

bool parse_expression(struct expression *expression, struct tc_tool *t, const char *source);
void free_expression(struct expression *expression);
bool holds(struct expression *e, const struct node *node, const struct tc_record *record);

#endif

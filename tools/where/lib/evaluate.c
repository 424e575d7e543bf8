#include "expression.h"
#include "table/lib/quantity.h"

static uint32_t outcome_of(int order)
{
	return order < 0 ? LESS : order > 0 ? GREATER : EQUAL;
}

static void read_operand(struct operand *operand, struct tc_str value, struct tc_buf *scratch)
{
	operand->type = tc_type_of(value);
	operand->text = tc_to_text(value, scratch);
	operand->is_numeric = read_decimal(operand->text, &operand->number);
}

/* The power of ten that turns microseconds into the unit. */
static int32_t shift_for_unit(struct tc_str unit)
{
	const int32_t scale = tc_time_unit_scale(unit);

	return scale < 0 ? 0 : 3 - scale;
}

static bool compares(struct expression *e, const struct node *node, struct tc_str value,
		     const struct tc_record *record)
{
	struct operand left, right = node->literal;

	/* The commonest test needs no numbers. */
	if (right.type == TC_STRING && value.at[0] == '"')
		return node->wanted &
		       outcome_of(tc_compare(tc_to_text(value, &e->left_text), right.text));
	read_operand(&left, value, &e->left_text);
	if (node->other_field)
		read_operand(&right, tc_get(record, node->other_field), &e->right_text);
	if (node->follows_unit)
		right.number.exponent += shift_for_unit(tc_unquoted(tc_get(record, e->unit)));
	if (left.is_numeric && right.is_numeric)
		return node->wanted & outcome_of(compare_decimals(&left.number, &right.number));
	if (right.type == TC_NULL)
		return false;
	if (left.type != TC_NUMBER && right.type != TC_NUMBER)
		return node->wanted & outcome_of(tc_compare(left.text, right.text));
	if (node->wanted != EQUAL && !left.is_numeric)
		e->not_numbers |= TC_BIT(node->field);
	return false;
}

/* The scanner's limit on nesting bounds the recursion. */
static bool passes(struct expression *e, const struct node *node, struct tc_str value,
		   const struct tc_record *record)
{
	const enum tc_type type = tc_type_of(value);
	struct tc_str item;

	if (type == TC_NULL)
		return false;
	if (type == TC_ARRAY) {
		while (tc_next_item(&value, &item))
			if (passes(e, node, item, record))
				return true;
		return false;
	}
	if (node->type == COMPARE)
		return compares(e, node, value, record);
	const enum tc_match match =
		tc_pattern_match(node->pattern, tc_to_text(value, &e->left_text));

	if (match == TC_GAVE_UP)
		e->too_hard = node->field;
	return match != TC_NO_MATCH;
}

/* A span has no `kind`, but that is how people will ask for one. */
static struct tc_str tested_value(const struct tc_record *record, tc_field field)
{
	return field == TC_KIND && tc_kind_of(record) == TC_SPAN ? TC_STR("\"span\"") :
								   tc_get(record, field);
}

bool holds(struct expression *e, const struct node *node, const struct tc_record *record)
{
	bool result = node->type == ALL;

	switch (node->type) {
	case ALL:
	case ANY:
		for (const struct node *child = node->first; child && result == (node->type == ALL);
		     child = child->next)
			result = holds(e, child, record);
		break;
	case IS_PRESENT:
		result = tc_has(record, node->field);
		break;
	case IS_TRUE:
		result =
			tc_has(record, node->field) && !TC_IS(tc_get(record, node->field), "false");
		break;
	case COMPARE:
	case MATCH:
		result = passes(e, node, tested_value(record, node->field), record);
	}
	return result != node->negated;
}

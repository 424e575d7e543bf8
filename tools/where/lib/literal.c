#include "literal.h"

#include "table/lib/quantity.h"

/* Writes the number in the records' own terms: microseconds, bytes or a fraction. */
static const char *convert(struct node *node, struct tc_str name, struct tc_str written)
{
	const enum tc_quantity quantity = tc_quantity_of(name);
	struct tc_buf *const text = &node->literal_text;
	const size_t sign = written.at[0] == '-';
	const struct tc_str size = { written.at + sign, written.size - sign };
	int64_t amount;

	if (read_decimal(written, &node->literal.number)) {
		tc_put(text, written);
	} else if (tc_ends(written, TC_STR("%"))) {
		tc_put(text, (struct tc_str){ written.at, written.size - 1 });
		TC_PUT(text, "e-2");
	} else if (tc_ends(written, TC_STR("m"))) {
		return "'m' could be minutes or MiB; write min or MiB";
	} else if (tc_parse_duration(size, &amount)) {
		tc_put_time(text, sign ? -amount : amount);
		node->follows_unit = quantity == TC_HOLDS_UNIT || quantity == TC_HOLDS_METRIC;
		return quantity == TC_HOLDS_BYTES ? "expected a size such as 4KiB, not a time" :
						    NULL;
	} else if (tc_parse_size(size, &amount)) {
		tc_put_int(text, sign ? -amount : amount);
		return quantity == TC_HOLDS_TIME || quantity == TC_HOLDS_INSTANT ?
			       "expected a time such as 5ms, not a size" :
			       NULL;
	}
	return NULL;
}

const char *read_number_literal(struct node *node, struct tc_str name, struct tc_str written)
{
	const char *const problem = convert(node, name, written);

	node->literal.type = TC_NUMBER;
	node->literal.text = tc_content(&node->literal_text);
	node->literal.is_numeric = read_decimal(node->literal.text, &node->literal.number);
	return problem || node->literal.is_numeric ?
		       problem :
		       "expected a number such as 0.5, 250us, 4KiB or 10%, or text in quotes";
}

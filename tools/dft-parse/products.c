#include "products.h"

#define NAMED(text)                                                                                \
	{                                                                                          \
		text, sizeof(text) - 1                                                             \
	}

static const struct {
	struct tc_str name;
	size_t left; /* the position of the left matrix among the inputs; the right one follows */
} products[] = { { NAMED("aten::mm"), 0 },	   { NAMED("aten::bmm"), 0 },
		 { NAMED("aten::_scaled_mm"), 0 }, { NAMED("aten::addmm"), 1 },
		 { NAMED("aten::baddbmm"), 1 },	   { NAMED("aten::_addmm_activation"), 1 } };

/* Multiplies `product` by all sizes of a shape, or by its last. False if it is no matrix's. */
static bool multiply(int64_t *product, struct tc_str shape, bool by_all)
{
	size_t count = 0;
	int64_t size = 0;

	if (tc_type_of(shape) != TC_ARRAY)
		return false;
	for (struct tc_str item; tc_next_item(&shape, &item); count++)
		if (!tc_to_int(item, &size) || size <= 0 ||
		    (by_all && __builtin_mul_overflow(*product, size, product)))
			return false;
	return count >= 2 && (by_all || !__builtin_mul_overflow(*product, size, product));
}

/* Asking the scanner for this field would slow the reading of every operator. */
static struct tc_str input_dims(const struct tc_record *event)
{
	for (uint32_t number = 1; number <= event->layout->count; number++)
		if (TC_IS(tc_member_key(event, number), "\"Input Dims\""))
			return tc_value(event, number);
	return TC_STR("");
}

int64_t flop_of(struct tc_str name_as_json, const struct tc_record *event)
{
	struct tc_str left, right;
	int64_t flop = 2;
	size_t at = 0;

	if (!tc_starts(name_as_json, TC_STR("\"aten::")))
		return 0;
	while (at < TC_COUNT(products) && !tc_equal(tc_unquoted(name_as_json), products[at].name))
		at++;
	struct tc_str dims = at < TC_COUNT(products) ? input_dims(event) : TC_STR("");

	if (tc_type_of(dims) != TC_ARRAY)
		return 0;
	for (size_t i = 0; i <= products[at].left; i++)
		if (!tc_next_item(&dims, &left))
			return 0;
	return tc_next_item(&dims, &right) && multiply(&flop, left, true) &&
			       multiply(&flop, right, false) ?
		       flop :
		       0;
}

#include "family.h"

#include "simd.h"

void tc_put_family(struct tc_buf *buf, struct tc_str name)
{
	char *to = tc_room(buf, name.size);

	for (size_t i = 0; i < name.size; i++) {
		if (!tc_is_digit(name.at[i]))
			*to++ = name.at[i];
		else if (i == 0 || !tc_is_digit(name.at[i - 1]))
			*to++ = '#';
	}
	tc_commit(buf, to);
}

/* Takes a number, or else one byte, off the start of a name. */
static struct tc_str take_token(struct tc_str *name)
{
	struct tc_str token = { name->at, 1 };

	while (token.size < name->size && tc_is_digit(*token.at) &&
	       tc_is_digit(token.at[token.size]))
		token.size++;
	*name = (struct tc_str){ name->at + token.size, name->size - token.size };
	return token;
}

void tc_put_common_name(struct tc_buf *buf, struct tc_str a, struct tc_str b)
{
	while (a.size && b.size) {
		const struct tc_str token = take_token(&a);

		tc_put(buf, tc_equal(token, take_token(&b)) ? token : TC_STR("#"));
	}
}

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

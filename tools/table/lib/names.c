#include "names.h"

uint32_t tc_intern_key(struct tc_intern *names, struct tc_str key)
{
	struct tc_buf scratch = { 0 };
	const uint32_t number = tc_intern(names, tc_to_text(key, &scratch));

	tc_buf_free(&scratch);
	return number;
}

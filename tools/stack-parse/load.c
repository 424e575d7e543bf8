/* Holds a profile whole, since its parts refer to each other in any order. */
#include "parser.h"

#define MAX_PROFILE ((size_t)1 << 30)

bool load_profile(struct tc_tool *t, struct tc_buf *file)
{
	do {
		tc_put(file, tc_unread(t->in));
		tc_consume(t->in, tc_unread(t->in).size, 0);
		if (file->size > MAX_PROFILE)
			return tc_fail(t, "%s: larger than the limit of 1 GiB for a profile",
				       tc_file_name(t->in));
	} while (tc_read_more(t->in));
	tc_terminated(file);
	return tc_ok(t) && file->size;
}

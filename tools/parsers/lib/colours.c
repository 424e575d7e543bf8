#include "colours.h"

#define ESCAPE '\x1b'

struct tc_str tc_uncoloured(struct tc_str text, struct tc_buf *scratch)
{
	if (!text.size || !memchr(text.at, ESCAPE, text.size))
		return text;
	scratch->size = 0;
	char *to = tc_room(scratch, text.size + 1);

	for (size_t i = 0; i < text.size; i++) {
		if (text.at[i] != ESCAPE || i + 1 == text.size || text.at[i + 1] != '[') {
			*to++ = text.at[i];
			continue;
		}
		for (i += 2; i < text.size && text.at[i] >= '0' && text.at[i] <= '?';)
			i++;
	}
	*to = '\n'; /* ends a number, as the end of a line does */
	tc_commit(scratch, to);
	return tc_content(scratch);
}

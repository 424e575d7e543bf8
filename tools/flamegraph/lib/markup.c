#include "markup.h"

#include "text.h"

static const struct {
	const char *text, *markup;
} escapes[] = {
	{ "<", "&lt;" },
	{ ">", "&gt;" },
	{ "&", "&amp;" },
	{ "\"", "&quot;" },
	/* XML forbids U+FFFE and U+FFFF, even as references. */
	{ "\xef\xbf\xbe", TC_REPLACEMENT },
	{ "\xef\xbf\xbf", TC_REPLACEMENT },
};

void tc_put_markup(struct tc_buf *buf, struct tc_str text)
{
	if (!text.size)
		return;
	const char *const end = text.at + text.size;
	const char *plain = text.at;

	for (const char *at = plain; at < end; at++) {
		for (size_t i = 0; i < TC_COUNT(escapes); i++) {
			if (*at != escapes[i].text[0] ||
			    !tc_starts(tc_between(at, end), tc_str_of(escapes[i].text)))
				continue;
			tc_put_printable(buf, tc_between(plain, at));
			tc_put(buf, tc_str_of(escapes[i].markup));
			plain = at + strlen(escapes[i].text);
		}
	}
	tc_put_printable(buf, tc_between(plain, end));
}

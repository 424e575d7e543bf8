/* UTF-8, and the escapes that keep a trace's text from being taken for anything else. */
#ifndef TC_TEXT_H
#define TC_TEXT_H

#include "simd.h"

#define TC_REPLACEMENT "\xef\xbf\xbd"
#define TC_BOM "\xef\xbb\xbf"

/* The size of the character that starts non-empty `text`, or 0 if it is not UTF-8. */
size_t tc_utf8_decode(struct tc_str text, uint32_t *code);
/* The size of the JSON escape that starts `text` with a backslash, or 0 if there is no such. */
size_t tc_escape_decode(struct tc_str text, uint32_t *code);

/* Any bytes as a JSON string, quotes included. What is not UTF-8 becomes U+FFFD. */
void tc_put_string(struct tc_buf *buf, struct tc_str text);
/* The same, faster, for padded text. */
static inline void tc_put_padded_string(struct tc_buf *buf, struct tc_str text)
{
	if (!text.size || tc_skip_plain(text.at, text.at + text.size) != text.at + text.size) {
		tc_put_string(buf, text);
		return;
	}
	char *to = TC_PRINT(tc_room(buf, text.size + 2), "\"");

	tc_commit(buf, TC_PRINT(tc_print_padded(to, text), "\""));
}

/* The text meant by the inside of a valid JSON string. */
void tc_put_unescaped(struct tc_buf *buf, struct tc_str escaped);
/* Any bytes, made safe for a terminal: controls and what is not UTF-8 are spelt out, as \x1b. */
void tc_put_printable(struct tc_buf *buf, struct tc_str text);
/* Whether it has a control byte that text files do not. */
bool tc_has_control_bytes(struct tc_str text);

#endif

#include "text.h"

static const char escape_letters[] = "\"\\/bfnrt", escaped_bytes[] = "\"\\/\b\f\n\r\t";

static bool is_surrogate(uint32_t code)
{
	return code >= 0xd800 && code <= 0xdfff;
}

size_t tc_utf8_decode(struct tc_str text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t lead = (uint8_t)text.at[0];
	const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;

	*code = lead;
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead >= 0xf8 || size > text.size)
		return 0;
	*code &= 0x7fU >> size;
	for (size_t i = 1; i < size; i++) {
		if ((text.at[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text.at[i] & 0x3f);
	}
	return *code >= least[size] && *code <= 0x10ffff && !is_surrogate(*code) ? size : 0;
}

static void put_utf8(struct tc_buf *buf, uint32_t code)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int32_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	tc_put_char(buf, (char)(leads[more] | code >> 6 * more));
	while (more--)
		tc_put_char(buf, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

static bool decode_u_escape(struct tc_str text, uint32_t *code)
{
	if (text.size < 6 || !tc_starts(text, TC_STR("\\u")))
		return false;
	*code = 0;
	for (size_t i = 2; i < 6; i++) {
		const int32_t letter = text.at[i] | 0x20;

		if (!tc_is_digit(text.at[i]) && (letter < 'a' || letter > 'f'))
			return false;
		*code = *code << 4 | (uint32_t)(letter >= 'a' ? letter - 'a' + 10 : letter - '0');
	}
	return true;
}

size_t tc_escape_decode(struct tc_str text, uint32_t *code)
{
	const char *letter =
		text.size > 1 && text.at[1] ? strchr(escape_letters, text.at[1]) : NULL;
	uint32_t low;

	if (letter) {
		*code = (uint8_t)escaped_bytes[letter - escape_letters];
		return 2;
	}
	if (!decode_u_escape(text, code))
		return 0;
	if (*code >> 10 == 0xd800 >> 10 &&
	    decode_u_escape((struct tc_str){ text.at + 6, text.size - 6 }, &low) &&
	    low >> 10 == 0xdc00 >> 10) {
		*code = 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff));
		return 12;
	}
	*code = is_surrogate(*code) ? 0xfffd : *code;
	return 6;
}

void tc_put_unescaped(struct tc_buf *buf, struct tc_str escaped)
{
	const char *at = escaped.at, *const end = at + escaped.size, *backslash;
	uint32_t code = 0;

	while ((backslash = memchr(at, '\\', (size_t)(end - at)))) {
		const size_t size = tc_escape_decode(tc_between(backslash, end), &code);

		tc_put(buf, tc_between(at, backslash));
		put_utf8(buf, code);
		at = backslash + TC_MAX(size, 1);
	}
	tc_put(buf, tc_between(at, end));
}

/* Writes a character in its two-byte escape, if it has one. */
static bool put_short_escape(struct tc_buf *buf, uint32_t code)
{
	const char *byte = code && code < 0x80 ? strchr(escaped_bytes, (int)code) : NULL;

	if (byte) {
		tc_put_char(buf, '\\');
		tc_put_char(buf, escape_letters[byte - escaped_bytes]);
	}
	return byte != NULL;
}

void tc_put_string(struct tc_buf *buf, struct tc_str text)
{
	uint32_t code;

	tc_put_char(buf, '"');
	for (size_t i = 0, size; i < text.size; i += TC_MAX(size, 1)) {
		for (size = 0; i + size < text.size && tc_is_plain(text.at[i + size]);)
			size++;
		if (!size)
			size = tc_utf8_decode((struct tc_str){ text.at + i, text.size - i }, &code);
		if (!size)
			TC_PUT(buf, TC_REPLACEMENT);
		else if (size > 1 || tc_is_plain(text.at[i]))
			tc_put(buf, (struct tc_str){ text.at + i, size });
		else if (!put_short_escape(buf, (uint8_t)text.at[i]))
			tc_putf(buf, "\\u%04x", (uint8_t)text.at[i]);
	}
	tc_put_char(buf, '"');
}

/* C0 and C1 controls, and the marks that reorder the text after them. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

void tc_put_printable(struct tc_buf *buf, struct tc_str text)
{
	uint32_t code;

	for (size_t i = 0, size; i < text.size; i += TC_MAX(size, 1)) {
		size = tc_utf8_decode((struct tc_str){ text.at + i, text.size - i }, &code);
		if (size && !is_control(code))
			tc_put(buf, (struct tc_str){ text.at + i, size });
		else if (size > 1)
			tc_putf(buf, "\\u%04x", code);
		else if (!size || !put_short_escape(buf, code))
			tc_putf(buf, "\\x%02x", (uint8_t)text.at[i]);
	}
}

bool tc_has_control_bytes(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i++)
		if ((uint8_t)text.at[i] < ' ' &&
		    (!text.at[i] || !strchr("\t\n\r\f\033", text.at[i])))
			return true;
	return false;
}

#include "repair.h"

/* From the opening quote; gives the position after the closing one. */
static const char *copy_string(struct tc_buf *out, const char *at, const char *end)
{
	uint32_t code;

	tc_put_char(out, *at++);
	while (at < end && *at != '"') {
		const size_t size = *at == '\\' && end - at > 1 ?
					    2 :
					    tc_utf8_decode(tc_between(at, end), &code);

		if (!size)
			TC_PUT(out, TC_REPLACEMENT);
		else if (*at && (uint8_t)*at < 0x20) /* a NUL is a hole in the file, not text */
			tc_putf(out, "\\u%04x", *at);
		else
			tc_put(out, (struct tc_str){ at, size });
		at += TC_MAX(size, 1);
	}
	tc_put_char(out, '"');
	return at < end ? at + 1 : end;
}

static size_t non_finite_size(struct tc_str rest)
{
	static const char *const words[] = { "NaN", "Infinity", "-Infinity" };

	for (size_t i = 0; i < TC_COUNT(words); i++)
		if (tc_starts(rest, tc_str_of(words[i])))
			return strlen(words[i]);
	return 0;
}

static bool is_punctuation(char c)
{
	return c && strchr("{}[]:,", c);
}

void repair_json(struct tc_buf *out, struct tc_str text)
{
	const char *at = text.at, *const end = at + text.size;

	while (at < end) {
		const struct tc_str rest = tc_trim(tc_between(at, end));
		const size_t non_finite = non_finite_size(rest);
		const char last = (char)(out->size ? out->at[out->size - 1] : ',');

		if (!rest.size)
			return;
		if (rest.at > at && !is_punctuation(last) && !is_punctuation(*rest.at))
			tc_put_char(out, ' '); /* "1 2" must not become 12 */
		at = rest.at;
		if (*at == '"') {
			at = copy_string(out, at, end);
		} else if (non_finite) {
			TC_PUT(out, "null");
			at += non_finite;
		} else {
			out->size -= out->size && last == ',' && (*at == '}' || *at == ']');
			tc_put_char(out, *at++);
		}
	}
}

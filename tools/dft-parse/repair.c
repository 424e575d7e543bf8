#include "repair.h"

#include "walk.h"

#include <strings.h>

bool is_bare_path(struct tc_str name)
{
	const char *const backslash = name.size ? memchr(name.at, '\\', name.size) : NULL;

	return backslash && strchr("bfnrt", backslash[1]) &&
	       memmem(backslash, (size_t)(name.at + name.size - backslash), ".py(", 4);
}

/* The inside of the string that starts at `quote`. */
static struct tc_str string_at(const char *quote, const char *end)
{
	const char *at = quote + 1;

	while ((at = tc_skip_plain(at, end)) < end && *at != '"')
		at += *at == '\\' && end - at > 1 ? 2 : 1;
	return tc_between(quote + 1, at);
}

static bool has_bad_escape(struct tc_str text)
{
	uint32_t code;

	for (size_t at = 0; at < text.size; at++) {
		if (text.at[at] != '\\')
			continue;
		if (!tc_escape_decode(tc_between(text.at + at, text.at + text.size), &code))
			return true;
		at++;
	}
	return false;
}

/* A writer that left one backslash bare has escaped none: the \t of "lib\site\train" is no tab. */
static void copy_string(struct tc_buf *out, struct tc_str text)
{
	const bool is_bare =
		has_bad_escape(text) ||
		(tc_ends(tc_content(out), TC_STR("\"name\":\"")) && is_bare_path(text));
	const char *const end = text.at + text.size;
	uint32_t code;

	for (const char *at = text.at; at < end;) {
		const size_t size = tc_utf8_decode(tc_between(at, end), &code);

		if (!size)
			TC_PUT(out, TC_REPLACEMENT);
		else if (*at && (uint8_t)*at < 0x20) /* a NUL is a hole in the file, not text */
			tc_putf(out, "\\u%04x", *at);
		else if (is_bare && *at == '\\')
			TC_PUT(out, "\\\\");
		else if (is_bare && *at == '"')
			TC_PUT(out, "\\\"");
		else
			tc_put(out, (struct tc_str){ at, size });
		at += TC_MAX(size, 1);
	}
}

/* Gives the position after the closing quote. */
static const char *repair_string(struct tc_buf *out, const char *quote, const char *end)
{
	const struct tc_str text = string_at(quote, end);
	const char *const after = text.at + text.size;

	tc_put_char(out, '"');
	if (tc_skip_plain(text.at, after) == after)
		tc_commit(out, tc_print_padded(tc_room(out, text.size), text));
	else
		copy_string(out, text);
	tc_put_char(out, '"');
	return after < end ? after + 1 : end;
}

static bool is_punctuation(char c)
{
	return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

static bool is_not_finite(struct tc_str word)
{
	static const char *const words[] = { "nan", "nan(ind)", "inf", "infinity" };

	if (*word.at == '-' || *word.at == '+')
		word = (struct tc_str){ word.at + 1, word.size - 1 };
	for (size_t i = 0; !tc_is_digit(*word.at) && i < TC_COUNT(words); i++)
		if (word.size == strlen(words[i]) && strncasecmp(word.at, words[i], word.size) == 0)
			return true;
	return false;
}

/* A number or the like. Gives the position after it. */
static const char *repair_word(struct tc_buf *out, const char *at, const char *end, uint32_t depth)
{
	struct tc_str word = { at, 1 };

	while (at + word.size < end && !is_punctuation(at[word.size]) && !is_blank(at[word.size]))
		word.size++;
	if (out->size && !is_punctuation(out->at[out->size - 1]))
		tc_put_char(out, ' '); /* "1 2" must not become 12 */
	if (!is_not_finite(word))
		tc_put(out, word);
	else if (depth > 1)
		TC_PUT(out, "null");
	else /* a dur of null would count as none, which is 0 */
		tc_put_string(out, word);
	return at + word.size;
}

void repair_json(struct tc_buf *out, struct tc_str text)
{
	const char *const end = text.at + text.size;
	uint32_t depth = 0;

	for (const char *at = text.at; at < end;) {
		if (is_blank(*at)) {
			at++;
		} else if (*at == '"') {
			at = repair_string(out, at, end);
		} else if (!is_punctuation(*at)) {
			at = repair_word(out, at, end, depth);
		} else {
			const bool closes = *at == '}' || *at == ']';

			depth += (uint32_t)((*at == '{' || *at == '[') - closes);
			out->size -= closes && out->size && out->at[out->size - 1] == ',';
			tc_put_char(out, *at++);
		}
	}
}

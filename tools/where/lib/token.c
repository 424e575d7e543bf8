#include "token.h"

static bool is_word_start(char c)
{
	return c == '_' || (uint8_t)c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static const char *end_of_word(const char *at)
{
	while (is_word_start(*at) || tc_is_digit(*at) || *at == '.')
		at++;
	return at;
}

static const char *end_of_number(const char *at)
{
	at = end_of_word(at + 1);
	if ((*at == '-' || *at == '+') && (at[-1] | 0x20) == 'e')
		at = end_of_word(at + 1);
	return at + (*at == '%');
}

static struct token quoted_token(const char *start)
{
	const char *at = start + 1;

	while (*at && *at != *start)
		at += *start == '"' && *at == '\\' && at[1] ? 2 : 1;
	if (!*at)
		return (struct token){ UNCLOSED, tc_between(start, at) };
	return (struct token){ *start == '`' ? QUOTED_NAME : STRING, tc_between(start, at + 1) };
}

static size_t size_of_symbol(const char *at)
{
	static const char *const longer[] = { "!~*", "==", "!=", "<=", ">=",
					      "=~",  "!~", "~*", "&&", "||" };

	for (size_t i = 0; i < TC_COUNT(longer); i++)
		if (strncmp(at, longer[i], strlen(longer[i])) == 0)
			return strlen(longer[i]);
	return 1;
}

struct token first_token(const char *at)
{
	at += strspn(at, " \t\r\n");
	if (!*at)
		return (struct token){ END, { at, 0 } };
	if (strchr("\"'`", *at))
		return quoted_token(at);
	if (tc_is_digit(*at) || (strchr("-.", *at) && tc_is_digit(at[1])))
		return (struct token){ NUMBER, tc_between(at, end_of_number(at)) };
	if (is_word_start(*at))
		return (struct token){ WORD, tc_between(at, end_of_word(at)) };
	return (struct token){ SYMBOL, { at, size_of_symbol(at) } };
}

/* Any other backslash stays, so that a pattern's \. and \b need no doubling. */
static size_t size_of_escape(struct tc_str text)
{
	uint32_t code;

	return text.size > 1 && text.at[0] == '\\' && strchr("\\\"nrtu", text.at[1]) ?
		       tc_escape_decode(text, &code) :
		       0;
}

void put_token_text(struct tc_buf *buf, struct token token)
{
	if (token.type == WORD) {
		tc_put(buf, token.text);
		return;
	}
	const char *const end = token.text.at + token.text.size - 1;

	for (const char *at = token.text.at + 1; at < end;) {
		const size_t size =
			token.text.at[0] == '"' ? size_of_escape(tc_between(at, end)) : 0;

		if (size)
			tc_put_unescaped(buf, (struct tc_str){ at, size });
		else
			tc_put_char(buf, *at);
		at += TC_MAX(size, 1);
	}
}

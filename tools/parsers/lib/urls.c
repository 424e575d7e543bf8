#include "urls.h"

#include <ctype.h>

#define HIDDEN "***"
/* How far past a slash the end of a password is looked for. */
#define LONGEST_KEY 256

/* The first `c` from `at` on, or `end`. */
static const char *find(const char *at, const char *end, char c)
{
	const char *const found = memchr(at, c, (size_t)(end - at));

	return found ? found : end;
}

static const char *start_of_word(const char *first, const char *at)
{
	while (at > first && at[-1] != '"' && at[-1] != ' ')
		at--;
	return at;
}

/* Never within an escape. */
static const char *end_of_word(const char *at, const char *end)
{
	while (at < end && *at != '"' && *at != ' ' && (*at != '\\' || !strchr("\"nrt", at[1])))
		at += *at == '\\' ? 2 : 1;
	return TC_MIN(at, end);
}

/*
 * What follows the word's first "SCHEME:/", or NULL. One slash will do, since a URL that was taken
 * for a path loses the other. JSON may escape them.
 */
static const char *after_scheme(const char *start, const char *end)
{
	for (const char *colon = start; (colon = find(colon, end, ':')) < end; colon++) {
		const char *rest = NULL;

		for (const char *c = colon + 1; c < end && (*c == '/' || *c == '\\'); c++)
			rest = *c == '/' ? c + 1 : rest;
		/* One letter is a drive of Windows. */
		if (rest && colon - start >= 2 && isalnum((uint8_t)colon[-1]) &&
		    isalnum((uint8_t)colon[-2]))
			return rest;
	}
	return NULL;
}

static bool has_port_or_no_colon(const char *host, const char *end)
{
	const char *const colon = find(host, end, ':');

	return colon == end || *host == '[' || colon + 1 + strspn(colon + 1, "0123456789\\") >= end;
}

/* The @ that ends a secret at `login`, or NULL. `before` ends with the URL's scheme. */
static const char *end_of_secret(struct tc_str before, const char *login, const char *end)
{
	const char *const slash = find(login, end, '/');
	const char *const sign = memrchr(login, '@', (size_t)(slash - login));

	/* On the web, a token often stands in place of the user's name. */
	if (sign)
		return find(login, sign, ':') < sign || memmem(before.at, before.size, "http", 4) ?
			       sign :
			       NULL;
	/* Keys in base64 have slashes, and people do not escape them. */
	return has_port_or_no_colon(login, slash) ?
		       NULL :
		       memchr(slash, '@', TC_MIN((size_t)(end - slash), LONGEST_KEY));
}

/* Punctuation at the end belongs to the text around the URL. */
static const char *end_of_query(const char *query, const char *end)
{
	while (end > query && strchr(")]>',;", end[-1]))
		end--;
	return end;
}

/* A URL's path may hold another URL, as a proxy's does. */
static void put_word(struct tc_buf *out, const char *at, const char *end)
{
	const char *query = NULL;

	for (const char *login; (login = after_scheme(at, query ? query : end));) {
		const char *const sign = end_of_secret(tc_between(at, login), login, end);

		tc_put(out, tc_between(at, login));
		tc_put(out, sign ? TC_STR(HIDDEN) : TC_STR(""));
		at = sign ? sign : login;
		/* A password may have a question mark, and a query may have an @. */
		if (!query || query < at)
			query = find(at, end, '?');
		if (sign && memchr(login, '?', (size_t)(sign - login)))
			query = at + 1;
	}
	if (query && query + 1 < end) {
		tc_put(out, tc_between(at, query));
		TC_PUT(out, "?" HIDDEN);
		at = end_of_query(query + 1, end);
	}
	tc_put(out, tc_between(at, end));
}

/* Most traces have no @ and no question mark, and cost only these two searches. */
void tc_hide_url_secrets(struct tc_buf *records)
{
	const char *const end = records->at + records->size;
	const char *sign = find(records->at, end, '@'), *mark = find(records->at, end, '?');
	const char *seen = records->at, *copied = records->at;
	struct tc_buf hidden = { 0 };

	while (sign < end || mark < end) {
		const char *const start = start_of_word(seen, TC_MIN(sign, mark));

		seen = end_of_word(TC_MIN(sign, mark), end);
		if (after_scheme(start, seen)) {
			tc_put(&hidden, tc_between(copied, start));
			put_word(&hidden, start, seen);
			copied = seen;
		}
		sign = sign < seen ? find(seen, end, '@') : sign;
		mark = mark < seen ? find(seen, end, '?') : mark;
	}
	if (hidden.size) {
		tc_put(&hidden, tc_between(copied, end));
		records->size = 0;
		tc_put(records, tc_content(&hidden));
	}
	tc_buf_free(&hidden);
}

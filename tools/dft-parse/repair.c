#include "repair.h"

#include "walk.h"

#include <strings.h>

const char *const fault_messages[FAULTS] = {
	[STRAY_COMMA] = "mended JSON: a comma separates nothing",
	[NO_VALUE] = "mended JSON: an argument has no value, and is taken as null",
	[NOT_FINITE] = "mended JSON: NaN or infinity is taken as null",
	[BARE_WORD] = "mended JSON: an argument's text has no quotes",
	[BARE_BACKSLASH] = "mended JSON: a string holds a backslash that is not escaped",
	[BARE_QUOTE] = "mended JSON: a string holds a quote that is not escaped",
	[BARE_CONTROL] = "mended JSON: a string holds a raw line break or control character",
};

struct mender {
	struct repair *repair;
	struct tc_buf *out;
	const char *at, *end;
	uint32_t depth;
	uint64_t arrays; /* a bit for each open bracket, the innermost lowest: whether it is '[' */
};

static void note(const struct mender *m, enum fault fault)
{
	m->repair->faults |= 1U << fault;
}

static char last_written(const struct mender *m)
{
	return (char)(m->out->size ? m->out->at[m->out->size - 1] : 0);
}

static bool expects_key(const struct mender *m)
{
	return m->depth && !(m->arrays & 1) && last_written(m) != ':';
}

bool is_bare_path(struct tc_str name)
{
	const char *const backslash = name.size ? memchr(name.at, '\\', name.size) : NULL;

	return backslash && strchr("bfnrt", backslash[1]) &&
	       memmem(backslash, (size_t)(name.at + name.size - backslash), ".py(", 4);
}

/* Moves `at` to the next byte that is not blank, and gives it; or 0 at the end. */
static char next_token(const struct mender *m, const char **at)
{
	while (*at < m->end && is_blank(**at))
		++*at;
	m->repair->ran_out |= *at == m->end;
	return (char)(*at < m->end ? **at : 0);
}

/* The inside of the key at `at`, if a colon follows it; or else empty. */
static struct tc_str key_at(const struct mender *m, const char *at)
{
	if (next_token(m, &at) != '"')
		return TC_STR("");
	const struct tc_str key = tc_between(at + 1, tc_skip_plain(at + 1, m->end));

	at = key.at + key.size;
	if (next_token(m, &at) != '"')
		return TC_STR("");
	at++;
	return next_token(m, &at) == ':' ? key : TC_STR("");
}

static bool is_event_key(struct tc_str key)
{
	static const char *const keys[] = { "name", "cat", "ph", "pid", "tid",
					    "ts",   "dur", "id", "args" };

	for (size_t i = 0; i < TC_COUNT(keys); i++)
		if (tc_equal(key, tc_str_of(keys[i])))
			return true;
	return false;
}

/* Whether what follows a quote is what follows a value. */
static bool ends_value(const struct mender *m, const char *quote)
{
	const char *at = quote + 1;
	char next = next_token(m, &at);

	if (m->arrays & 1)
		return quote[-1] != '\\' && (next == ',' || next == ']');
	if (next == ',') {
		if (key_at(m, ++at).size)
			return true;
		next = next_token(m, &at);
	}
	if (next != '}' || quote[-1] == '\\')
		return false;
	for (at++; at < m->end && *at == ' ';)
		at++;
	return at == m->end || (*at && strchr("},]\r\n", *at));
}

/* NULL if the string would swallow a member, as one that was cut does. */
static const char *loose_closing_quote(const struct mender *m)
{
	for (const char *at = m->at + 1; (at = memchr(at, '"', (size_t)(m->end - at))); at++) {
		if (ends_value(m, at))
			return at;
		const struct tc_str key = key_at(m, at);

		if (key.size && (at[-1] != '{' || is_event_key(key)))
			return NULL;
	}
	m->repair->ran_out = true;
	return NULL;
}

static const char *closing_quote(const struct mender *m)
{
	const char *at = m->at + 1;

	while ((at = tc_skip_plain(at, m->end)) < m->end && *at != '"')
		at += *at == '\\' && m->end - at > 1 ? 2 : 1;
	m->repair->ran_out |= at == m->end;
	return at < m->end ? at : NULL;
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
static void copy_string(const struct mender *m, struct tc_str text)
{
	struct tc_buf *const out = m->out;
	const bool is_bare =
		has_bad_escape(text) ||
		(tc_ends(tc_content(out), TC_STR("\"name\":\"")) && is_bare_path(text));
	const char *const end = text.at + text.size;
	uint32_t code;

	for (const char *at = text.at; at < end;) {
		const size_t size =
			*at == '\\' && !is_bare ? 2 : tc_utf8_decode(tc_between(at, end), &code);

		if (!size) {
			TC_PUT(out, TC_REPLACEMENT);
		} else if (*at && (uint8_t)*at < 0x20) { /* a NUL is a hole in the file, not text */
			tc_putf(out, "\\u%04x", *at);
			note(m, BARE_CONTROL);
		} else if (*at == '"' || (is_bare && *at == '\\')) {
			tc_putf(out, "\\%c", *at);
			note(m, *at == '"' ? BARE_QUOTE : BARE_BACKSLASH);
		} else {
			tc_put(out, (struct tc_str){ at, size });
		}
		at += TC_MAX(size, 1);
	}
}

static bool repair_string(struct mender *m)
{
	const char *const after =
		m->repair->is_loose && !expects_key(m) ? loose_closing_quote(m) : closing_quote(m);

	if (!after)
		return false;
	const struct tc_str text = tc_between(m->at + 1, after);

	tc_put_char(m->out, '"');
	if (tc_skip_plain(text.at, after) == after)
		tc_put(m->out, text);
	else
		copy_string(m, text);
	tc_put_char(m->out, '"');
	m->at = after + 1;
	return true;
}

static bool is_punctuation(char c)
{
	return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

static bool is_not_finite(struct tc_str word)
{
	static const char *const spellings[] = { "nan", "nan(ind)", "inf", "infinity" };

	if (*word.at == '-' || *word.at == '+')
		word = (struct tc_str){ word.at + 1, word.size - 1 };
	for (size_t i = 0; !tc_is_digit(*word.at) && i < TC_COUNT(spellings); i++)
		if (word.size == strlen(spellings[i]) &&
		    strncasecmp(word.at, spellings[i], word.size) == 0)
			return true;
	return false;
}

static bool is_bare_word(struct tc_str word)
{
	return (*word.at | 0x20) >= 'a' && (*word.at | 0x20) <= 'z' && !TC_IS(word, "null") &&
	       !TC_IS(word, "true") && !TC_IS(word, "false") &&
	       tc_skip_plain(word.at, word.at + word.size) == word.at + word.size;
}

/* A number or the like. */
static void repair_word(struct mender *m)
{
	struct tc_str word = { m->at, 0 };

	while (++m->at < m->end && !is_punctuation(*m->at) && !is_blank(*m->at))
		continue;
	word.size = (size_t)(m->at - word.at);
	if (!is_punctuation(last_written(m)))
		tc_put_char(m->out, ' '); /* "1 2" must not become 12 */
	if (is_not_finite(word)) {
		note(m, NOT_FINITE);
		if (m->depth > 1)
			TC_PUT(m->out, "null");
		else /* a dur of null would count as none, which is 0 */
			tc_put_string(m->out, word);
	} else if (m->depth > 1 && !expects_key(m) && is_bare_word(word)) {
		note(m, BARE_WORD);
		tc_put_string(m->out, word);
	} else {
		tc_put(m->out, word);
	}
}

static bool repair_punctuation(struct mender *m)
{
	const char c = *m->at++, last = last_written(m);
	const bool opens = c == '{' || c == '[', closes = c == '}' || c == ']';

	if (opens && expects_key(m))
		return false;
	if (last == ':' && m->depth > 1 && (c == ',' || c == '}')) {
		note(m, NO_VALUE);
		TC_PUT(m->out, "null");
	} else if (c == ',' && expects_key(m) && (last == ',' || last == '{')) {
		note(m, STRAY_COMMA);
		return true;
	} else if (closes && last == ',') {
		note(m, STRAY_COMMA);
		m->out->size--;
	}
	m->depth += (uint32_t)(opens - closes);
	m->arrays = opens ? m->arrays << 1 | (c == '[') : m->arrays >> closes;
	tc_put_char(m->out, c);
	return true;
}

void repair_json(struct repair *repair, struct tc_buf *out, struct tc_str text)
{
	struct mender m = {
		.repair = repair, .out = out, .at = text.at, .end = text.at + text.size
	};

	*repair = (struct repair){ .is_loose = repair->is_loose };
	out->size = 0;
	do {
		const char c = next_token(&m, &m.at);

		if (m.at == m.end)
			return;
		if (c != '"' && !is_punctuation(c))
			repair_word(&m);
		else if (!(c == '"' ? repair_string(&m) : repair_punctuation(&m)))
			return;
	} while (m.depth);
	repair->size = (size_t)(m.at - text.at);
}

bool close_cut_event(struct tc_buf *out, struct tc_str text)
{
	const struct tc_str key = TC_STR("\"args\":{");
	const char *const args = memmem(text.at, text.size, key.at, key.size);
	struct repair repair = { 0 };
	struct mender m = { .repair = &repair, .end = text.at + text.size, .depth = 1 };

	if (!args)
		return false;
	const char *whole = args + key.size;

	for (m.at = whole; m.at < m.end && m.depth; m.at++) {
		if (*m.at == '"' && !(m.at = closing_quote(&m)))
			break;
		m.depth +=
			(uint32_t)((*m.at == '{' || *m.at == '[') - (*m.at == '}' || *m.at == ']'));
		if (!m.depth || (*m.at == ',' && m.depth == 1))
			whole = m.at;
	}
	out->size = 0;
	tc_put(out, tc_between(text.at, whole));
	TC_PUT(out, "}}");
	return m.depth || m.at == m.end;
}

#include "phrases.h"

#include "groupby/lib/family.h"
#include "table/lib/quantity.h"
#include "text.h"

#include <fnmatch.h>
#include <math.h>

#define NAME_END 80 /* the bytes that a long name keeps at each end */

/* A UTF-8 character has at most three bytes after its first. */
static const char *start_of_character(const char *at)
{
	for (int i = 0; i < 3 && (*at & 0xc0) == 0x80; i++)
		at--;
	return at;
}

static const char *ends_of(const char *text, size_t end_size)
{
	return tc_phrase("%.*s…%s", (int)(start_of_character(text + end_size) - text), text,
			 start_of_character(text + strlen(text) - end_size));
}

const char *tc_as_name(const char *name)
{
	const size_t size = name ? strlen(name) : 0;

	if (size <= 2 * NAME_END + 10)
		return size ? name : "(none)";
	return ends_of(name, NAME_END);
}

/* The … takes three bytes, and the last part may start three early. */
const char *tc_shortened(const char *text, size_t most)
{
	return strlen(text) <= most ? text : ends_of(text, most / 2 - 3);
}

const char *tc_brief(const char *name)
{
	return tc_shortened(tc_as_name(name), TC_BRIEF);
}

bool tc_matches(const char *name, const char *patterns)
{
	for (const char *end; name && *patterns; patterns = end + (*end == ' ')) {
		end = strchrnul(patterns, ' ');
		if (fnmatch(tc_keep(tc_between(patterns, end)), name, 0) == 0)
			return true;
	}
	return false;
}

const char *tc_family_of(const char *name)
{
	struct tc_buf buf = { 0 };

	if (!name)
		return NULL;
	tc_put_family(&buf, tc_str_of(name));
	return tc_keep_buf(&buf);
}

static const char *as_put_by(void (*put)(struct tc_buf *, double), double number)
{
	struct tc_buf buf = { 0 };

	put(&buf, number);
	return tc_keep_buf(&buf);
}

const char *tc_as_time(double us)
{
	return as_put_by(tc_put_human_time, round(us * 1000));
}

const char *tc_as_size(double bytes)
{
	return as_put_by(tc_put_human_size, bytes);
}

const char *tc_as_percent(double fraction)
{
	return as_put_by(tc_put_percent, fraction);
}

const char *tc_as_count(double count)
{
	struct tc_buf buf = { 0 };

	tc_put_count(&buf, (uint64_t)fmin(fmax(count, 0), 1e19));
	return tc_keep_buf(&buf);
}

const char *tc_counted(double count, const char *noun)
{
	const char *const ending = tc_ends(tc_str_of(noun), TC_STR("s")) ? "es" : "s";

	return tc_phrase("%s %s%s", tc_as_count(count), noun, floor(count) == 1 ? "" : ending);
}

bool tc_is_whole_number(const char *text)
{
	return text && *text && !text[strspn(text, "0123456789")] && (*text != '0' || !text[1]);
}

const char *tc_as_json(const char *text)
{
	struct tc_buf buf = { 0 };

	tc_put_string(&buf, tc_str_of(text));
	return tc_keep_buf(&buf);
}

const char *tc_id_as_json(const char *id)
{
	return tc_is_whole_number(id) ? id : tc_as_json(id);
}

const char *tc_shell_word(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@";
	struct tc_buf buf = { 0 };

	if (*text && !text[strspn(text, plain)])
		return tc_keep(tc_str_of(text));
	tc_put_printable(&buf, tc_str_of(text));
	const bool spells_bytes = !tc_is(tc_keep_buf(&buf), text);

	tc_put(&buf, spells_bytes ? TC_STR("$'") : TC_STR("'"));
	for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
		if (spells_bytes && (*c < ' ' || *c > '~' || *c == '\\' || *c == '\''))
			tc_putf(&buf, "\\%03o", *c);
		else if (*c == '\'')
			TC_PUT(&buf, "'\\''");
		else
			tc_put_char(&buf, (char)*c);
	}
	tc_put_char(&buf, '\'');
	return tc_keep_buf(&buf);
}

/* A path's bytes that are not UTF-8 were stored as U+FFFD. A wildcard finds them again. */
static const char *wildcard_word(const char *path)
{
	const char *const lost = strstr(path, TC_REPLACEMENT);

	if (!lost)
		return tc_shell_word(path);
	return tc_phrase("%s*%s", tc_shell_word(tc_keep(tc_between(path, lost))),
			 wildcard_word(lost + strlen(TC_REPLACEMENT)));
}

const char *tc_path_word(const char *path)
{
	return tc_phrase("%s%s", *path == '-' ? "./" : "", wildcard_word(path));
}

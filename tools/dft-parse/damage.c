#include "damage.h"

#include "walk.h"

/* An event that starts with a line of its own goes on until a line starts another. */
static bool is_spread(struct walk *walk)
{
	const int second = walk_byte(walk, 1);

	return walk_byte(walk, 0) == '{' && (second == '\n' || second == '\r');
}

/* Walks to the line's end, or to after "}," within a long line. */
static void walk_damage(struct walk *walk)
{
	const bool spread = is_spread(walk);
	int before_last = 0, last = 0;
	bool starts_line = false;

	for (int c; (c = walk_byte(walk, walk->at)) != EOF; walk->at++) {
		if (c == '{' && ((last == ',' && before_last == '}') || starts_line))
			return;
		if (spread ? c == ']' && last == '}' && starts_line : c == '\n')
			return;
		walk->lines += c == '\n';
		starts_line = c == '\n' || (starts_line && is_blank(c));
		before_last = is_blank(c) ? before_last : last;
		last = is_blank(c) ? last : c;
	}
}

static const char *find(struct tc_str text, const char *word)
{
	return memmem(text.at, text.size, word, strlen(word));
}

/* A comment, or a message that found its way into the file. */
static bool is_prose(struct tc_str text)
{
	const bool is_comment = *text.at == '#' || tc_starts(text, TC_STR("//"));

	for (size_t i = 0; i < text.size; i++)
		if (((uint8_t)text.at[i] < 0x20 && !is_blank(text.at[i])) ||
		    (!is_comment && strchr("{}\"", text.at[i])))
			return false;
	return !find(text, "\"ph\"");
}

/* One whole metadata record, other than that which gives the unit of times. */
static bool is_metadata(struct tc_str text)
{
	const char *const key = find(text, "\"ph\":");

	text = tc_trim(text);
	if (!key || *text.at != '{' || !(tc_ends(text, TC_STR("}")) || tc_ends(text, TC_STR("},"))))
		return false;
	const struct tc_str rest =
		tc_trim(tc_between(key + strlen("\"ph\":"), text.at + text.size));

	return (tc_starts(rest, TC_STR("\"M\"")) || tc_starts(rest, TC_STR("4,"))) &&
	       !find(rest, "\"ph\"") && !find(text, "\"dur\"") && !find(text, "time_metric") &&
	       !memchr(text.at, 0, text.size);
}

/* What a file of another format holds is no comment. */
static bool may_be_trace(const struct tc_tool *t)
{
	const enum tc_format format = tc_likely_format(tc_file_sample(t->in));

	return format == TC_OTHER_FORMAT || format == TC_CHROME_JSON;
}

void pass_damage(struct tc_tool *t, const char *why)
{
	struct walk walk;

	walk_start(&walk, t);
	walk_damage(&walk);
	const struct tc_str text = { walk.text.at, walk.at };

	if (is_metadata(text))
		tc_mend(t, "left out a broken metadata record: %s", why);
	else if (is_prose(text) && (tc_is_understood(t->in) || may_be_trace(t)))
		tc_mend(t, "left out a line of text that is no event");
	else
		tc_skip(t, "%s", why);
	tc_consume(t->in, walk.at, walk.lines);
}

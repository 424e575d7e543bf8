/* A prefix is whatever stands before the first place at which one of strace's lines can start. */
#include "prefix.h"

#include "parsers/lib/colours.h"

#define LONGEST_PREFIX 512

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool is_number(struct tc_str text)
{
	return take_digits(&text).size && !text.size;
}

/* A blank, or a mark that no blank follows; grep -n -C has "12-". */
static bool may_end_prefix(struct tc_str text, size_t size)
{
	const char last = text.at[size - 1];

	if (is_blank(last))
		return size > 1 && !is_blank(text.at[size - 2]);
	if (last == '-')
		return is_number(first(text, size - 1));
	return last && strchr(":]|>", last) && !is_blank(text.at[size]);
}

/* The last number of "Mar 14" or of "10:15:32" is no thread. */
static bool ends_date_or_time(struct tc_str prefix, int64_t number)
{
	const char *const end = end_of(prefix);

	if (number >= 60 || prefix.size < strlen("Mar "))
		return false;
	if (end[-1] == ' ')
		return find(TC_STR("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec "),
			    tc_between(end - strlen("Mar "), end));
	return end[-1] == ':' && end[-4] == ':' && tc_digit_run(end - 3) == 2 &&
	       tc_digit_run(end) == 2;
}

static bool starts_line(struct signatures *signatures, struct tc_str text, size_t offset)
{
	const struct tc_str rest = after(text, offset);
	struct line line;
	const enum extent extent = parse_line(rest, &line);

	if (extent < NO_ENDING)
		return tc_starts(rest, TC_STR("strace: Process "));
	if (line.who == BARE && ends_date_or_time(first(text, offset), line.tid))
		return false;
	if (line.who == BRACKETED || line.clock)
		return true;
	const bool is_known = line.body != CALL || signature_of(signatures, line.name)->is_known;

	return offset ? is_known && extent == WHOLE : is_known || extent == WHOLE;
}

static struct tc_str take_word(struct tc_str *rest)
{
	size_t size = 0;

	take_blanks(rest);
	while (size < rest->size && !is_blank(rest->at[size]))
		size++;
	return take_bytes(rest, size);
}

static void learn_shape(struct prefixes *prefixes, struct tc_str prefix)
{
	size_t words = 0, colons = 0;

	while (prefix.size) {
		const struct tc_str word = take_word(&prefix);

		words += prefix.size > 0;
		for (size_t i = 0; !prefix.size && i < word.size; i++)
			colons += word.at[i] == ':';
	}
	if (prefixes->has_shape &&
	    (words != prefixes->words ? words > prefixes->words : colons > prefixes->colons))
		return;
	prefixes->has_shape = true;
	prefixes->words = words;
	prefixes->colons = colons;
}

static size_t size_by_shape(const struct prefixes *prefixes, struct tc_str text)
{
	struct tc_str rest = text;

	for (size_t i = 0; i < prefixes->words; i++) {
		take_word(&rest);
		take_bytes(&rest, rest.size > 0);
	}
	for (size_t i = 0; i < prefixes->colons; i++) {
		take_until(&rest, ':');
		TAKE(&rest, ":");
	}
	return text.size - rest.size;
}

int64_t cut_tid(struct tc_str *name)
{
	struct tc_str rest = *name;
	int64_t tid = 0;

	(void)(TAKE_END(&rest, ".gz") || TAKE_END(&rest, ".zst") || TAKE_END(&rest, ".xz") ||
	       TAKE_END(&rest, ".bz2"));
	const char *const dot = memrchr(rest.at, '.', rest.size);

	if (!dot || dot[1] == '0')
		return UNKNOWN;
	for (const char *c = dot + 1; c < end_of(rest); c++) {
		if (!tc_is_digit(*c) || tid > MAX_TID / 10)
			return UNKNOWN;
		tid = tid * 10 + (*c - '0');
	}
	if (!tid)
		return UNKNOWN;
	*name = tc_between(name->at, dot);
	return tid;
}

/* "3: " is srun's and "FILE:" grep's; "unit[700]: " is a journal's and "web-1 | " docker's. */
static struct label label_in(struct tc_str prefix, struct tc_str text)
{
	struct label label = { first(prefix, 0), UNKNOWN, UNKNOWN };
	struct tc_str rest = prefix, previous = label.name;

	while (rest.size) {
		const struct tc_str word = take_word(&rest);
		struct tc_str tail = word, name = take_until(&tail, ':');

		if (TC_IS(word, "|")) {
			label.name = previous;
			break;
		}
		if (is_number(name) && TC_IS(tail, ":") && rest.size && !is_blank(text.at[0])) {
			label.name = name;
			take_id(&name, MAX_TID, &label.rank);
			break;
		}
		if (tc_ends(word, TC_STR(":")) && !tc_is_digit(name.at[0]) &&
		    (!rest.size || tc_ends(name, TC_STR("]")) || tc_ends(name, TC_STR(">")))) {
			label.tid = cut_tid(&name);
			label.name = name;
			break;
		}
		previous = word;
	}
	return label;
}

struct label take_prefix(struct prefixes *prefixes, struct signatures *signatures,
			 struct tc_str *text)
{
	*text = tc_uncoloured(*text, &prefixes->uncoloured);
	const size_t most = TC_MIN(text->size, LONGEST_PREFIX);
	size_t size = 0;

	while (size < most &&
	       !((!size || may_end_prefix(*text, size)) && starts_line(signatures, *text, size)))
		size++;
	if (size < most)
		learn_shape(prefixes, first(*text, size));
	else
		size = size_by_shape(prefixes, *text);
	const struct tc_str prefix = take_bytes(text, size);

	return label_in(prefix, *text);
}

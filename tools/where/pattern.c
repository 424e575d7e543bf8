#include "pattern.h"

#include <regex.h>
#include <stdlib.h>

#define MAX_GROUP_DEPTH 32
#define MAX_EXPANDED_SIZE 4000
#define MEMO_MEMORY ((size_t)4 << 20)

struct pattern {
	bool is_plain, at_start, at_end; /* a plain pattern is only text and anchors */
	struct tc_buf text;		 /* that text; else the subject, for regexec */
	regex_t regex;

	/* Traces repeat their names, so each is matched once. */
	struct tc_intern subjects;
	struct tc_buf verdicts;
};

static bool is_special(char c)
{
	return c && strchr("\\^$.[]|()*+?{}", c);
}

static bool read_plain(struct pattern *pattern, struct tc_str source)
{
	pattern->at_start = tc_starts(source, TC_STR("^"));
	for (size_t i = pattern->at_start; i < source.size; i++) {
		if (source.at[i] == '\\' && i + 1 < source.size && is_special(source.at[i + 1]))
			tc_put_char(&pattern->text, source.at[++i]);
		else if (source.at[i] == '$' && i + 1 == source.size)
			pattern->at_end = true;
		else if (is_special(source.at[i]))
			return false;
		else
			tc_put_char(&pattern->text, source.at[i]);
	}
	return true;
}

/* From a '[' to its ']', or to the last character if there is none. */
static const char *end_of_set(const char *at)
{
	at += at[1] == '^';
	at += at[1] == ']';
	while (at[1] && *++at != ']')
		if (at[0] == '[' && at[1] == ':' && strstr(at, ":]"))
			at = strstr(at, ":]") + 1;
	return at;
}

/* How many copies of its operand the repeat at `*at` makes. Moves to its last character. */
static size_t copies_made(const char **at)
{
	size_t most = 1;

	if (**at != '{')
		return **at == '+' ? 2 : 1;
	for (size_t number = 0; tc_is_digit((*at)[1]) || (*at)[1] == ','; ++*at) {
		number = (*at)[1] == ',' ? 0 : number * 10 + (size_t)((*at)[1] - '0');
		number = TC_MIN(number, MAX_EXPANDED_SIZE);
		most = TC_MAX(most, number);
	}
	*at += (*at)[1] == '}';
	return most + 1;
}

/* What is known of a group, or of the whole pattern, so far. */
struct group {
	size_t start, operand_start; /* within the pattern with its repeats written out */
	/* Which of these can match without taking a character: */
	bool empty_alternative; /* an earlier alternative */
	bool empty_prefix;	/* this one, before its last operand */
	bool empty_operand;
};

static void add_operand(struct group *group, size_t start, bool is_empty)
{
	group->empty_prefix &= group->empty_operand;
	group->empty_operand = is_empty;
	group->operand_start = start;
}

static bool can_be_empty(const struct group *group)
{
	return group->empty_alternative || (group->empty_prefix && group->empty_operand);
}

/*
 * regcomp takes \d for a plain d, recurses on groups, writes repeats out in full, and needs
 * exponential time for repeats of what can be empty.
 */
static const char *find_trouble(const char *at)
{
	struct group groups[MAX_GROUP_DEPTH] = { { 0, 0, false, true, true } }, *group = groups;
	size_t size = 0;

	for (; *at && size <= MAX_EXPANDED_SIZE; at++, size++) {
		if (strchr("*+?{", *at)) {
			if (group->empty_operand && *at != '?')
				return "it repeats something that can be empty";
			group->empty_operand |= *at == '*' || *at == '?' ||
						(*at == '{' && strtol(at + 1, NULL, 10) == 0);
			size += (size - group->operand_start) * (copies_made(&at) - 1);
		} else if (*at == '|') {
			*group = (struct group){ group->start, size, can_be_empty(group), true,
						 true };
		} else if (*at == '(') {
			if (++group == groups + MAX_GROUP_DEPTH)
				return "its groups are nested too deeply";
			*group = (struct group){ size, size, false, true, true };
		} else if (*at == ')' && group > groups) {
			add_operand(group - 1, group->start, can_be_empty(group));
			group--;
		} else if (*at == '\\' && at[1]) {
			if (strchr("dD123456789", *++at))
				return tc_is_digit(*at) ? "back-references are not supported" :
							  "write [0-9] for a digit";
			add_operand(group, size, strchr("bB<>`'", *at) != NULL);
		} else {
			add_operand(group, size, *at == '^' || *at == '$');
			at = *at == '[' ? end_of_set(at) : at;
		}
	}
	return size > MAX_EXPANDED_SIZE ? "it is too large, with its repeats written out" : NULL;
}

static bool compile(struct pattern *pattern, struct tc_str source, bool ignore_case,
		    struct tc_buf *problem)
{
	char reason[128];

	pattern->text.size = 0;
	tc_put(&pattern->text, source);
	const char *const text = tc_terminated(&pattern->text);
	const char *trouble = strlen(text) < source.size ? "it holds a NUL" : find_trouble(text);

	if (!trouble) {
		const int error = regcomp(&pattern->regex, text,
					  REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0));

		if (!error)
			return true;
		regerror(error, &pattern->regex, reason, sizeof(reason));
		trouble = reason;
	}
	tc_putf(problem, "bad pattern: %s", trouble);
	return false;
}

struct pattern *pattern_new(struct tc_str source, bool ignore_case, struct tc_buf *problem)
{
	struct pattern *const pattern = tc_zeroed(1, sizeof(*pattern));

	pattern->is_plain = !ignore_case && read_plain(pattern, source);
	if (pattern->is_plain || compile(pattern, source, ignore_case, problem))
		return pattern;
	tc_buf_free(&pattern->text);
	free(pattern);
	return NULL;
}

static bool matches_plainly(const struct pattern *pattern, struct tc_str text)
{
	const struct tc_str sought = tc_content(&pattern->text);

	if (pattern->at_start)
		return pattern->at_end ? tc_equal(text, sought) : tc_starts(text, sought);
	if (pattern->at_end || !sought.size)
		return tc_ends(text, sought);
	return memmem(text.at, text.size, sought.at, sought.size) != NULL;
}

static bool run_regex(struct pattern *pattern, struct tc_str text)
{
	regmatch_t whole = { 0, (regoff_t)text.size };

	pattern->text.size = 0;
	tc_put(&pattern->text, text);
	const int result =
		regexec(&pattern->regex, tc_terminated(&pattern->text), 1, &whole, REG_STARTEND);

	if (result == REG_ESPACE)
		tc_out_of_memory();
	return result == 0;
}

bool pattern_matches(struct pattern *pattern, struct tc_str text)
{
	if (pattern->is_plain)
		return matches_plainly(pattern, text);
	if (tc_intern_memory(&pattern->subjects) > MEMO_MEMORY) {
		tc_intern_free(&pattern->subjects);
		pattern->verdicts.size = 0;
	}
	const uint32_t number = tc_intern(&pattern->subjects, text);

	if (number == pattern->verdicts.size)
		tc_put_char(&pattern->verdicts, (char)run_regex(pattern, text));
	return pattern->verdicts.at[number];
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	if (!pattern->is_plain)
		regfree(&pattern->regex);
	tc_buf_free(&pattern->text);
	tc_intern_free(&pattern->subjects);
	tc_buf_free(&pattern->verdicts);
	free(pattern);
}

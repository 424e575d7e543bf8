/* Rewrites a pattern in PCRE2's syntax, which reads many POSIX patterns otherwise, and runs it. */
#include "pattern.h"

#include "intern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <math.h>
#include <pcre2.h>

#define MAX_DEPTH 100
#define NO_OPERAND SIZE_MAX
#define MEMO_MEMORY ((size_t)4 << 20)

struct tc_pattern {
	pcre2_code *code;
	pcre2_match_data *match;
	pcre2_match_context *limits;
	int *states;
	size_t states_capacity;

	/* Traces repeat their names, so each is matched once. */
	TC_MAP(uint8_t) verdicts; /* each an enum tc_match */
};

struct rewriter {
	const char *at, *end; /* what is left of the source, which is terminated */
	bool ignore_case;
	struct tc_buf out;
	size_t operand; /* where in `out` the thing that a repeat would apply to starts */
	bool is_repeated;
	size_t groups[MAX_DEPTH], depth; /* where each open group starts */
};

/* The next character, as nothing but itself. */
static void copy_literal(struct rewriter *r)
{
	if (ispunct((uint8_t)*r->at))
		tc_put_char(&r->out, '\\');
	do
		tc_put_char(&r->out, *r->at++);
	while ((*r->at & 0xc0) == 0x80);
}

static void put_class(struct rewriter *r, struct tc_str class)
{
	if (TC_IS(class, "[:digit:]"))
		TC_PUT(&r->out, "0-9");
	else if (TC_IS(class, "[:punct:]"))
		TC_PUT(&r->out, "\\p{P}\\p{S}");
	else if (r->ignore_case && (TC_IS(class, "[:upper:]") || TC_IS(class, "[:lower:]")))
		TC_PUT(&r->out, "[:alpha:]");
	else
		tc_put(&r->out, class);
}

/* In a set, a backslash is an ordinary character, and so is a ']' that comes first. */
static void rewrite_set(struct rewriter *r)
{
	tc_put_char(&r->out, *r->at++);
	if (*r->at == '^')
		tc_put_char(&r->out, *r->at++);
	for (const char *const first = r->at; r->at < r->end;) {
		const char *const at = r->at;
		const char *const class_end =
			at[0] == '[' && at[1] == ':' ? strstr(at, ":]") : NULL;

		if (class_end) {
			r->at = class_end + 2;
			put_class(r, tc_between(at, r->at));
		} else if (r->end - at >= 5 && at[0] == '[' && (at[1] == '.' || at[1] == '=') &&
			   at[3] == at[1] && at[4] == ']') {
			r->at += 2;
			copy_literal(r);
			r->at = at + 5;
		} else if (at > first && (*at == ']' || (*at == '-' && at[1] != ']'))) {
			tc_put_char(&r->out, *r->at++);
			if (*at == ']')
				return;
		} else {
			copy_literal(r);
		}
	}
}

static const char *rewrite_escape(struct rewriter *r)
{
	static const char *const meanings[128] = {
		['d'] = "[0-9]", ['D'] = "[^0-9]",     ['w'] = "\\w",	     ['W'] = "\\W",
		['s'] = "\\s",	 ['S'] = "\\S",	       ['b'] = "\\b",	     ['B'] = "\\B",
		['`'] = "^",	 ['<'] = "\\b(?=\\w)", ['>'] = "\\b(?!\\w)", ['\''] = "$",
	};
	const uint8_t letter = (uint8_t)r->at[1];

	if (++r->at == r->end)
		return "it ends in a backslash";
	if (letter >= '1' && letter <= '9') {
		tc_putf(&r->out, "\\g{%c}", *r->at++);
	} else if (letter < TC_COUNT(meanings) && meanings[letter]) {
		tc_put(&r->out, tc_str_of(meanings[letter]));
		r->operand = strchr("dDwWsS", *r->at++) ? r->operand : NO_OPERAND;
	} else {
		copy_literal(r);
	}
	return NULL;
}

static const char *rewrite_repeat(struct rewriter *r)
{
	const char *const start = r->at;

	if (r->operand == NO_OPERAND)
		return "there is nothing before *, +, ? or { to repeat";
	if (*start == '{') {
		r->at += 1 + strspn(r->at + 1, "0123456789");
		r->at += *r->at == ',' ? 1 + strspn(r->at + 1, "0123456789") : 0;
		if (*r->at != '}' || r->at == start + 1)
			return "expected a repeat such as {2,5}; a plain brace is \\{";
	}
	const struct tc_str repeat = tc_between(start, ++r->at);
	char *const operand =
		tc_strdup((struct tc_str){ r->out.at + r->operand, r->out.size - r->operand });

	if (r->is_repeated) { /* to PCRE2, the ? of a+? would make the + lazy */
		r->out.size = r->operand;
		tc_putf(&r->out, "(?:%s)", operand);
	}
	/* The automaton would keep a state for every length that x+ has reached, but one for x*. */
	if (!r->is_repeated && *operand != '(' && (TC_IS(repeat, "+") || TC_IS(repeat, "{1,}")))
		tc_putf(&r->out, "%s*", operand);
	else if (tc_starts(repeat, TC_STR("{,")))
		tc_putf(&r->out, "{0%.*s", (int)repeat.size - 1, repeat.at + 1);
	else
		tc_put(&r->out, repeat);
	r->is_repeated = true;
	tc_free(operand);
	return NULL;
}

/* Rewrites one element. Gives NULL, or the problem. */
static const char *rewrite_next(struct rewriter *r)
{
	const char c = *r->at;

	if (!c)
		return "it holds a NUL";
	if (strchr("*+?{", c))
		return rewrite_repeat(r);
	r->operand = strchr("(|^$", c) ? NO_OPERAND : r->out.size;
	r->is_repeated = false;
	if (c == '\\')
		return rewrite_escape(r);
	if (c == '(' && r->depth == MAX_DEPTH)
		return "its groups are nested too deeply";
	if (c == '(')
		r->groups[r->depth++] = r->out.size;
	if (c == '[') {
		rewrite_set(r);
	} else if (c == ')' && r->depth) {
		r->operand = r->groups[--r->depth];
		tc_put_char(&r->out, *r->at++);
	} else if (strchr("(|^$.", c)) {
		tc_put_char(&r->out, *r->at++);
	} else {
		copy_literal(r);
	}
	return NULL;
}

static pcre2_code *compile(struct tc_str source, bool ignore_case, struct tc_buf *problem)
{
	const uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY |
				 PCRE2_NO_AUTO_POSSESS | (ignore_case ? PCRE2_CASELESS : 0);
	char *const text = tc_strdup(source), reason[128];
	struct rewriter r = { text, text + source.size, ignore_case, .operand = NO_OPERAND };
	const char *trouble = NULL;
	pcre2_code *code = NULL;
	size_t offset;
	int error;

	/* PCRE2's own search would start afresh, limits and all, at every character. */
	TC_PUT(&r.out, "^.*?(?:");
	while (!trouble && r.at < r.end)
		trouble = rewrite_next(&r);
	TC_PUT(&r.out, ")");
	if (!trouble) {
		code = pcre2_compile((PCRE2_SPTR)r.out.at, r.out.size, options, &error, &offset,
				     NULL);
		pcre2_get_error_message(error, (PCRE2_UCHAR *)reason, sizeof(reason));
	}
	if (!code)
		tc_putf(problem, "bad pattern: %s", trouble ? trouble : reason);
	tc_buf_free(&r.out);
	tc_free(text);
	return code;
}

struct tc_pattern *tc_pattern_new(struct tc_str source, bool ignore_case, struct tc_buf *problem)
{
	pcre2_code *const code = compile(source, ignore_case, problem);

	if (!code)
		return NULL;
	struct tc_pattern *const pattern = tc_zeroed(1, sizeof(*pattern));

	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
	pattern->code = code;
	pattern->match = pcre2_match_data_create(1, NULL);
	pattern->limits = pcre2_match_context_create(NULL);
	if (!pattern->match || !pattern->limits)
		tc_out_of_memory();
	return pattern;
}

/* Fast, but exponential at worst, so it gets few steps. Each step may scan the whole text. */
static int match_by_backtracking(struct tc_pattern *pattern, struct tc_str text)
{
	pcre2_set_match_limit(pattern->limits,
			      (uint32_t)TC_MIN(50000, 100000000 / (text.size + 1)));
	return pcre2_match(pattern->code, (PCRE2_SPTR)text.at, text.size, 0, 0, pattern->match,
			   pattern->limits);
}

/* Slow, but one pass. A character costs the square of the live states, so those are limited. */
static int match_by_automaton(struct tc_pattern *pattern, struct tc_str text)
{
	const size_t ints_per_state = 6;
	const size_t room = ints_per_state * (size_t)(64 + sqrt(2e9 / (double)(text.size + 1)));

	TC_GROW(pattern->states, pattern->states_capacity, room);
	return pcre2_dfa_match(pattern->code, (PCRE2_SPTR)text.at, text.size, 0, PCRE2_DFA_SHORTEST,
			       pattern->match, NULL, pattern->states, room);
}

static enum tc_match match(struct tc_pattern *pattern, struct tc_str text)
{
	int result = match_by_backtracking(pattern, text);

	if (result < 0 && result != PCRE2_ERROR_NOMATCH)
		result = match_by_automaton(pattern, text);
	return result >= 0 ? TC_MATCH : result == PCRE2_ERROR_NOMATCH ? TC_NO_MATCH : TC_GAVE_UP;
}

enum tc_match tc_pattern_match(struct tc_pattern *pattern, struct tc_str text)
{
	if (tc_intern_memory(&pattern->verdicts.keys) > MEMO_MEMORY)
		TC_MAP_FREE(&pattern->verdicts);
	uint8_t *const verdict = TC_MAP_AT(&pattern->verdicts, text);

	if (pattern->verdicts.is_new)
		*verdict = (uint8_t)match(
			pattern, tc_interned(&pattern->verdicts.keys, pattern->verdicts.latest));
	return (enum tc_match)(*verdict);
}

void tc_pattern_free(struct tc_pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_code_free(pattern->code);
	pcre2_match_data_free(pattern->match);
	pcre2_match_context_free(pattern->limits);
	tc_free(pattern->states);
	TC_MAP_FREE(&pattern->verdicts);
	tc_free(pattern);
}

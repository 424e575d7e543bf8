/*
 * any    = all { "or" all }
 * all    = factor { "and" factor }
 * factor = { "not" } ( "(" any ")" | "has" field | field [ test ] )
 * test   = comparison value | match string | [ "not" ] "in" "(" value { "," value } ")"
 *
 * A function that gives NULL or false has noted the problem.
 */
#include "literal.h"
#include "token.h"

struct parser {
	struct expression *expression;
	struct tc_tool *tool;
	const char *source;
	struct token token;
	size_t depth;
};

static struct token token_after(struct token token)
{
	return first_token(token.text.at + token.text.size);
}

static void advance(struct parser *p)
{
	p->token = token_after(p->token);
}

/* Keywords may be in any case. */
static bool is(struct token token, const char *word)
{
	return token.text.size == strlen(word) &&
	       strncasecmp(token.text.at, word, token.text.size) == 0;
}

static bool take(struct parser *p, const char *word)
{
	const bool found = is(p->token, word);

	if (found)
		advance(p);
	return found;
}

static bool refuse(struct parser *p, const char *problem)
{
	p->expression->offset = (size_t)(p->token.text.at - p->source);
	tc_put(&p->expression->problem,
	       tc_str_of(p->token.type == UNCLOSED ? "this quote is never closed" : problem));
	return false;
}

static bool expect(struct parser *p, const char *word, const char *problem)
{
	return take(p, word) || refuse(p, problem);
}

static struct node *new_node(struct parser *p, enum node_type type, tc_field field)
{
	struct node *const node = tc_zeroed(1, sizeof(*node));

	*node = (struct node){ .type = type, .field = field, .older = p->expression->newest };
	p->expression->newest = node;
	return node;
}

static bool is_field(struct token token)
{
	return token.type == QUOTED_NAME ||
	       (token.type == WORD && !is(token, "and") && !is(token, "or") && !is(token, "not"));
}

static struct tc_str token_text(struct parser *p)
{
	struct tc_buf *const text = &p->expression->left_text;

	text->size = 0;
	put_token_text(text, p->token);
	tc_terminated(text);
	return tc_content(text);
}

static bool parse_field(struct parser *p, tc_field *field)
{
	if (!is_field(p->token))
		return refuse(p, "expected a field's name");
	*field = tc_try_want(p->tool, token_text(p));
	if (!*field)
		return refuse(p, "too many different fields");
	p->expression->fields |= TC_BIT(*field);
	advance(p);
	return true;
}

static void set_text_literal(struct parser *p, struct node *node, enum tc_type type,
			     struct tc_str text)
{
	tc_put(&node->literal_text, text);
	node->literal = (struct operand){ .type = type, .text = tc_content(&node->literal_text) };
	node->literal.is_numeric = read_decimal(node->literal.text, &node->literal.number);
	advance(p);
}

static bool parse_value(struct parser *p, struct node *node)
{
	if (p->token.type == STRING) {
		set_text_literal(p, node, TC_STRING, token_text(p));
	} else if (is(p->token, "true") || is(p->token, "false")) {
		set_text_literal(p, node, TC_BOOL,
				 is(p->token, "true") ? TC_STR("true") : TC_STR("false"));
	} else if (is(p->token, "null")) {
		if (node->wanted != EQUAL)
			return refuse(p, "null goes with == and != only");
		node->type = IS_PRESENT;
		node->negated = !node->negated;
		advance(p);
	} else if (p->token.type == NUMBER) {
		const char *const problem = read_number_literal(
			node, tc_field_name(p->tool, node->field), p->token.text);

		if (problem)
			return refuse(p, problem);
		if (node->follows_unit)
			p->expression->unit = tc_try_want(p->tool, TC_STR("unit"));
		if (node->follows_unit && !p->expression->unit)
			return refuse(p, "too many different fields");
		advance(p);
	} else if (!is_field(p->token)) {
		return refuse(p, "expected a number, text in quotes or a field");
	} else if (parse_field(p, &node->other_field)) {
		p->expression->right_sides |= TC_BIT(node->other_field);
	} else {
		return false;
	}
	return true;
}

static bool parse_pattern(struct parser *p, struct node *node, bool ignore_case)
{
	if (p->token.type != STRING)
		return refuse(p, "expected a pattern in quotes");
	node->pattern = tc_pattern_new(token_text(p), ignore_case, &p->expression->problem);
	if (!node->pattern)
		return refuse(p, "");
	advance(p);
	return true;
}

static bool parse_list(struct parser *p, struct node *list)
{
	const bool is_square = take(p, "[");
	struct node **link = &list->first;

	list->type = ANY;
	if (!is_square && !expect(p, "(", "expected a list such as (\"read\", \"write\")"))
		return false;
	do {
		*link = new_node(p, COMPARE, list->field);
		(*link)->wanted = EQUAL;
		if (!parse_value(p, *link))
			return false;
		link = &(*link)->next;
	} while (take(p, ","));
	return is_square ? expect(p, "]", "expected ',' or ']'") :
			   expect(p, ")", "expected ',' or ')'");
}

static bool parse_test(struct parser *p, struct node *node)
{
	static const struct {
		const char *symbol;
		uint32_t wanted; /* 0 for a match */
	} tests[] = {
		{ "==", EQUAL },
		{ "=", EQUAL },
		{ "!=", EQUAL },
		{ "<", LESS },
		{ "<=", LESS | EQUAL },
		{ ">", GREATER },
		{ ">=", GREATER | EQUAL },
		{ "~", 0 },
		{ "=~", 0 },
		{ "!~", 0 },
		{ "~*", 0 },
		{ "!~*", 0 },
	};

	for (size_t i = 0; i < TC_COUNT(tests); i++) {
		if (!take(p, tests[i].symbol))
			continue;
		node->type = tests[i].wanted ? COMPARE : MATCH;
		node->wanted = tests[i].wanted;
		node->negated = tests[i].symbol[0] == '!';
		return node->type == COMPARE ?
			       parse_value(p, node) :
			       parse_pattern(p, node, strchr(tests[i].symbol, '*') != NULL);
	}
	if (is(token_after(p->token), "in"))
		node->negated = take(p, "not");
	if (take(p, "in"))
		return parse_list(p, node);
	return p->token.type == END || is(p->token, ")") || is(p->token, "and") ||
	       is(p->token, "&&") || is(p->token, "or") || is(p->token, "||") ||
	       refuse(p, "expected one of == != < <= > >= ~ !~ in");
}

static struct node *parse_chain(struct parser *p, enum node_type type);

static struct node *parse_group(struct parser *p)
{
	if (p->depth == MAX_NESTING) {
		refuse(p, "parentheses are nested deeper than the limit of 100");
		return NULL;
	}
	advance(p);
	p->depth++;
	struct node *const node = parse_chain(p, ANY);

	p->depth--;
	return node && expect(p, ")", "expected 'and', 'or' or ')'") ? node : NULL;
}

static struct node *parse_simple(struct parser *p)
{
	struct node *const node = new_node(p, IS_TRUE, 0);

	if (!take(p, "has"))
		return parse_field(p, &node->field) && parse_test(p, node) ? node : NULL;
	const bool is_enclosed = take(p, "(");

	node->type = IS_PRESENT;
	return parse_field(p, &node->field) && (!is_enclosed || expect(p, ")", "expected ')'")) ?
		       node :
		       NULL;
}

static struct node *parse_factor(struct parser *p)
{
	bool negated = false;

	while (take(p, "not") || take(p, "!"))
		negated = !negated;
	struct node *const node = is(p->token, "(") ? parse_group(p) : parse_simple(p);

	if (node)
		node->negated = node->negated != negated;
	return node;
}

/* A chain is a list of siblings, so its length costs no stack. */
static struct node *parse_chain(struct parser *p, enum node_type type)
{
	struct node *first = NULL, **link = &first;

	do {
		*link = type == ANY ? parse_chain(p, ALL) : parse_factor(p);
		if (!*link)
			return NULL;
		link = &(*link)->next;
	} while (type == ANY ? take(p, "or") || take(p, "||") : take(p, "and") || take(p, "&&"));
	if (link == &first->next)
		return first;
	struct node *const chain = new_node(p, type, 0);

	chain->first = first;
	return chain;
}

bool parse_expression(struct expression *expression, struct tc_tool *t, const char *source)
{
	struct parser p = { expression, t, source, first_token(source), 0 };

	expression->root = parse_chain(&p, ANY);
	return expression->root &&
	       (p.token.type == END || refuse(&p, "expected 'and', 'or' or the end"));
}

void free_expression(struct expression *expression)
{
	for (struct node *node = expression->newest, *older; node; node = older) {
		older = node->older;
		tc_pattern_free(node->pattern);
		tc_buf_free(&node->literal_text);
		tc_free(node);
	}
	tc_buf_free(&expression->problem);
	tc_buf_free(&expression->left_text);
	tc_buf_free(&expression->right_text);
}

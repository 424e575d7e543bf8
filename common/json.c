/* The general scanner: any JSON, and the reason when it is not. shape.c is the fast one. */
#include "json.h"

#include "shape.h"
#include "text.h"

#define MAX_PATH_SIZE 1024

struct cursor {
	const char *at, *end;
	const char *problem;
	const char *start;	    /* of the record */
	struct tc_scanner *scanner; /* where members are listed; NULL inside arrays */
	uint32_t lines;
};

static bool refuse(struct cursor *c, const char *problem)
{
	c->problem = c->at < c->end ? problem : "it is cut short";
	return false;
}

static char peek(const struct cursor *c)
{
	return (char)(c->at < c->end ? *c->at : 0);
}

static bool take(struct cursor *c, char expected)
{
	const bool found = peek(c) == expected;

	c->at += found;
	return found;
}

static void skip_blanks(struct cursor *c)
{
	while (peek(c) == ' ' || peek(c) == '\t' || peek(c) == '\r' || peek(c) == '\n')
		c->lines += *c->at++ == '\n';
}

static bool take_token(struct cursor *c, char expected)
{
	skip_blanks(c);
	return take(c, expected);
}

static bool take_word(struct cursor *c, struct tc_str word)
{
	const bool found = tc_starts(tc_between(c->at, c->end), word);

	c->at += found ? word.size : 0;
	return found;
}

static bool scan_string(struct cursor *c)
{
	uint32_t code;

	for (size_t size = 1;;) {
		c->at = tc_skip_plain(c->at + size, c->end);
		if (take(c, '"'))
			return true;
		const struct tc_str rest = tc_between(c->at, c->end);
		const bool escape = peek(c) == '\\';

		if ((uint8_t)peek(c) < 0x20)
			return refuse(c, "a string holds a control character");
		size = escape ? tc_escape_decode(rest, &code) : tc_utf8_decode(rest, &code);
		if (!size)
			return refuse(c, escape ? "a string holds a bad escape" :
						  "a string is not UTF-8");
	}
}

static bool scan_digits(struct cursor *c)
{
	if (!tc_is_digit(peek(c)))
		return refuse(c, "expected a digit");
	while (tc_is_digit(peek(c)))
		c->at++;
	return true;
}

static bool scan_number(struct cursor *c)
{
	take(c, '-');
	if ((!take(c, '0') && !scan_digits(c)) || (take(c, '.') && !scan_digits(c)))
		return false;
	if (!take(c, 'e') && !take(c, 'E'))
		return true;
	if (!take(c, '+'))
		take(c, '-');
	return scan_digits(c);
}

/* Lists a member whose value starts at `value`, and extends the scanner's path by its key. */
static uint32_t add_member(struct tc_scanner *s, struct tc_str key, const char *value,
			   uint32_t depth)
{
	const uint32_t number = ++s->layout.count;
	tc_field field = 0;

	if (depth)
		tc_put_char(&s->path, '.');
	tc_put_unescaped(&s->path, (struct tc_str){ key.at + 1, key.size - 2 });
	if (s->path.size <= MAX_PATH_SIZE) {
		field = (tc_field)(tc_intern_find(&s->names, tc_content(&s->path)) + 1);
		if (s->paths.count < TC_MAX_PATHS)
			tc_intern(&s->paths, tc_content(&s->path));
	}
	TC_GROW(s->places, s->places_capacity, number + (size_t)1);
	TC_GROW(s->layout.members, s->members_capacity, number + (size_t)1);
	s->layout.members[number] = (struct tc_member){
		(uint32_t)(value - key.at), (uint32_t)key.size, field, (uint8_t)depth, { 0 }
	};
	if (field) {
		s->layout.fields |= TC_BIT(field);
		s->layout.containers |= *value == '[' || *value == '{' ? TC_BIT(field) : 0;
		s->layout.number_of[field] = *value == 'n' ? 0 : number;
	}
	return number;
}

static bool scan_value(struct cursor *c, uint32_t depth);

static bool scan_member(struct cursor *c, uint32_t depth)
{
	struct tc_scanner *const s = c->scanner;

	skip_blanks(c);
	const char *const key_start = c->at;

	if (peek(c) != '"')
		return refuse(c, "expected a key in double quotes");
	if (!scan_string(c))
		return false;
	const struct tc_str key = tc_between(key_start, c->at);

	if (!take_token(c, ':'))
		return refuse(c, "expected ':'");
	skip_blanks(c);
	if (!s)
		return scan_value(c, depth + 1);
	const char *const value = c->at;
	const size_t outer_path = s->path.size;
	const uint32_t number = add_member(s, key, value, depth);
	const bool valid = scan_value(c, depth + 1);

	s->places[number] = tc_place_of(c->start, value, c->at);
	s->path.size = outer_path;
	return valid;
}

static bool scan_object(struct cursor *c, uint32_t depth)
{
	if (take_token(c, '}'))
		return true;
	do {
		if (!scan_member(c, depth))
			return false;
	} while (take_token(c, ','));
	return take(c, '}') || refuse(c, "expected ',' or '}'");
}

static bool scan_array(struct cursor *c, uint32_t depth)
{
	struct tc_scanner *const scanner = c->scanner;

	if (take_token(c, ']'))
		return true;
	c->scanner = NULL;
	do {
		skip_blanks(c);
		if (!scan_value(c, depth + 1))
			return false;
	} while (take_token(c, ','));
	c->scanner = scanner;
	return take(c, ']') || refuse(c, "expected ',' or ']'");
}

/* `depth` counts the objects and arrays around the value, and bounds the recursion. */
static bool scan_value(struct cursor *c, uint32_t depth)
{
	const char first = peek(c);

	if (first == '"')
		return scan_string(c);
	if (first == '-' || tc_is_digit(first))
		return scan_number(c);
	if (first != '{' && first != '[')
		return take_word(c, TC_STR("null")) || take_word(c, TC_STR("true")) ||
		       take_word(c, TC_STR("false")) || refuse(c, "expected a value");
	if (depth == TC_MAX_NESTING)
		return refuse(c, "it is nested deeper than the limit of 256");
	c->at++;
	return first == '{' ? scan_object(c, depth) : scan_array(c, depth);
}

const char *tc_skip_value(struct tc_str text)
{
	struct cursor c = { .at = text.at, .end = text.at + text.size };

	return scan_value(&c, 0) ? c.at : NULL;
}

bool tc_next_item(struct tc_str *rest, struct tc_str *item)
{
	struct cursor c = { .at = rest->at, .end = rest->at + rest->size };

	if (!take_token(&c, ',') && !take(&c, '['))
		return false;
	skip_blanks(&c);
	const char *const start = c.at;

	if (!scan_value(&c, 0))
		return false;
	*item = tc_between(start, c.at);
	*rest = tc_between(c.at, c.end);
	return true;
}

bool tc_scan(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record)
{
	const struct tc_str object = tc_trim(text);

	if (!object.size) {
		scanner->problem = "it is empty";
		scanner->offset = 0;
		return false;
	}
	if (tc_scan_known(scanner, object, record) && record->text.size == object.size)
		return true;
	struct cursor c = { object.at, object.at + object.size, NULL, object.at, scanner, 0 };

	scanner->layout = (struct tc_layout){ .members = scanner->layout.members };
	TC_GROW(scanner->places, scanner->places_capacity, 1);
	if (peek(&c) != '{')
		refuse(&c, "expected '{'");
	else if (scan_value(&c, 0) && c.at < c.end)
		refuse(&c, "text follows the closing '}'");
	scanner->problem = c.problem;
	scanner->offset = (size_t)(c.at - text.at);
	if (c.problem)
		return false;
	*record = (struct tc_record){ object, scanner->places, &scanner->layout };
	scanner->lines = c.lines;
	scanner->seen |= scanner->layout.fields;
	tc_learn_shape(scanner, record);
	return true;
}

tc_field tc_scanner_want(struct tc_scanner *scanner, struct tc_str name)
{
	const uint32_t known = tc_intern_find(&scanner->names, name);

	if (known != TC_NONE)
		return (tc_field)(known + 1);
	if (scanner->names.count == TC_MAX_FIELDS - 1)
		return 0;
	tc_forget_shapes(scanner);
	return (tc_field)(tc_intern(&scanner->names, name) + 1);
}

struct tc_str tc_scanner_name(const struct tc_scanner *scanner, tc_field field)
{
	return field ? tc_interned(&scanner->names, field - 1U) : TC_STR("");
}

void tc_scanner_free(struct tc_scanner *scanner)
{
	tc_forget_shapes(scanner);
	tc_intern_free(&scanner->names);
	tc_intern_free(&scanner->paths);
	tc_buf_free(&scanner->path);
	tc_free(scanner->places);
	tc_free(scanner->layout.members);
	*scanner = (struct tc_scanner){ 0 };
}

/* Folded stacks: "root;child;leaf COUNT". */
#include "parser.h"

#define COUNT_SCALE 9

/* Some writers leave out the 0 of 5.0 or of 0.5. */
static bool parse_count(struct tc_str word, tc_wide *count)
{
	char whole[TC_NUMBER_SIZE] = "0";

	if (word.size > 1 && word.size < sizeof(whole) && word.at[0] == '.')
		word = tc_between(whole, tc_print(whole + 1, word));
	else if (word.size > 1 && memchr(word.at, '.', word.size) == word.at + word.size - 1)
		word.size--;
	return tc_parse_wide(word, COUNT_SCALE, count);
}

/* Takes the last word off trimmed `text`, if that is a number. */
static bool take_count(struct tc_str *text, tc_wide *count)
{
	const char *const end = text->at + text->size, *word = end;

	while (word > text->at && word[-1] != ' ' && word[-1] != '\t')
		word--;
	if (!parse_count(tc_between(word, end), count))
		return false;
	const struct tc_str stack = tc_trim(tc_between(text->at, word));

	/* Blanks before the count are padding, unless they are all of the last name. */
	*text = tc_ends(stack, TC_STR(";")) ? tc_between(text->at, word - 1) : stack;
	return true;
}

/* A blank and a count is an empty stack, but a number alone is no line of this format. */
static bool split_line(struct tc_str line, struct tc_str *stack, tc_wide *count)
{
	*stack = tc_trim(line);
	return stack->size && take_count(stack, count) && (stack->size || stack->at > line.at);
}

bool is_folded_line(struct tc_str line)
{
	struct tc_str stack;
	tc_wide count;

	return split_line(line, &stack, &count);
}

/* A name may be empty, the last one too. */
static void put_names(struct tc_buf *out, struct tc_str stack)
{
	const char *const end = stack.at + stack.size;

	for (const char *name = stack.at; name && stack.size;) {
		const char *const separator = memchr(name, ';', (size_t)(end - name));

		if (name > stack.at)
			tc_put_char(out, ',');
		tc_put_padded_string(out, tc_between(name, separator ? separator : end));
		name = separator ? separator + 1 : NULL;
	}
	tc_put_char(out, ']');
}

static void write_sample(struct parser *p, struct tc_str stack, tc_wide count)
{
	struct tc_tool *const t = &p->tool;
	struct tc_buf *const names = begin_sample(t);

	if (names)
		put_names(names, stack);
	if (tc_key(&t->out, VALUE))
		tc_put_wide(&t->out.buf, count, COUNT_SCALE);
	tc_key_string(&t->out, UNIT, tc_str_of(p->unit));
	end_sample(t);
}

void read_folded(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	uint64_t lines = 0, with_two_counts = 0;
	struct tc_str line, stack;
	tc_wide count, old;

	while (tc_next_line(t, &line)) {
		if (!tc_trim(line).size || is_comment(line))
			continue;
		if (!split_line(line, &stack, &count)) {
			tc_skip(t, "expected a stack and a count, as in 'main;work 12'");
			continue;
		}
		struct tc_str shorter = stack;
		const bool has_two = take_count(&shorter, &old);

		lines++;
		with_two_counts += has_two;
		if (p->column == ONE_COLUMN)
			write_sample(p, stack, count);
		else if (has_two)
			write_sample(p, shorter, p->column == OLD_COLUMN ? old : count);
		else
			tc_skip(t, "--column expects two counts, as in 'main;work 12 15'");
	}
	if (p->column == ONE_COLUMN && lines > 1 && with_two_counts == lines)
		tc_warn(t,
			"%s: every line ends in two numbers; if it is a diff, choose one with --column",
			tc_file_name(t->in));
}

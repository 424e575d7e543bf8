/* Folded stacks: "root;child;leaf COUNT". */
#include "parser.h"
#include "py_spy.h"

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
	tc_note_event(0, 0, stack, (uint64_t)count, TC_UNTIMED);
}

/* A file looks like a diff while each line ends in two numbers, after a stack of its own. */
struct likeness {
	bool is_refuted;
	uint64_t lines;
	struct tc_buf last_stack;
};

static void compare_with_diff(struct likeness *likeness, struct tc_str stack)
{
	tc_wide old;

	likeness->is_refuted =
		!take_count(&stack, &old) ||
		(likeness->lines && tc_equal(stack, tc_content(&likeness->last_stack)));
	likeness->lines++;
	likeness->last_stack.size = 0;
	tc_put(&likeness->last_stack, stack);
}

static void read_line(struct parser *p, struct tc_str line, struct likeness *likeness)
{
	struct tc_tool *const t = &p->tool;
	struct tc_str stack;
	tc_wide count, old;

	if (!split_line(line, &stack, &count)) {
		if (line.at[0] == '#' && !memchr(line.at, ';', line.size))
			tc_mend(t, "took a line that starts with # for a comment");
		else
			tc_skip(t, "expected a stack and a count, as in 'main;work 12'");
	} else if (p->column == UNSTATED_COLUMN || p->column == ONLY_COLUMN) {
		if (!likeness->is_refuted)
			compare_with_diff(likeness, stack);
		write_sample(p, stack, count);
	} else if (take_count(&stack, &old)) {
		write_sample(p, stack, p->column == OLD_COLUMN ? old : count);
	} else {
		tc_skip(t, "--column expects two counts, as in 'main;work 12 15'");
	}
}

/* A stack of py-spy's, which may take several lines. */
struct gathered {
	struct tc_buf text, cleaned;
};

static void read_gathered(struct parser *p, struct gathered *g, struct likeness *likeness)
{
	if (!g->text.size)
		return;
	g->cleaned.size = 0;
	put_without_arguments(&g->cleaned, tc_content(&g->text));
	g->text.size = 0;
	tc_terminated(&g->cleaned);
	read_line(p, tc_content(&g->cleaned), likeness);
}

/* False if the line is no part of such a stack. */
static bool gather(struct parser *p, struct gathered *g, struct tc_str line,
		   struct likeness *likeness)
{
	struct tc_str stack;
	tc_wide count;

	if (starts_with_process(line))
		read_gathered(p, g, likeness);
	else if (g->text.size)
		tc_put_char(&g->text, '\n');
	else
		return false;
	tc_put(&g->text, line);
	if (g->text.size > TC_MAX_LINE)
		tc_reject(&p->tool, "this command line is longer than the limit of 64 MiB");
	else if (split_line(line, &stack, &count) && is_past_commands(stack))
		read_gathered(p, g, likeness);
	return true;
}

void read_folded(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct likeness likeness = { .is_refuted = p->column != UNSTATED_COLUMN };
	struct gathered gathered = { 0 };

	for (struct tc_str line; tc_next_line(t, &line);)
		if (!gather(p, &gathered, line, &likeness) && tc_trim(line).size &&
		    !is_comment(line))
			read_line(p, line, &likeness);
	if (tc_ok(t))
		read_gathered(p, &gathered, &likeness);
	if (!likeness.is_refuted && likeness.lines > 1)
		tc_fail(t,
			"%s: every line ends in two numbers; give --column old or new if it is a diff, "
			"or --column only if the first is part of a name",
			tc_file_name(t->in));
	tc_buf_free(&likeness.last_stack);
	tc_buf_free(&gathered.text);
	tc_buf_free(&gathered.cleaned);
}

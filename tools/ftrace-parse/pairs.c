/* Finds keys and values in the bodies that known_events.c does not describe. */
#include "args.h"

#define CPU_DIGITS 3

struct arg guess_arg(struct tc_str key, struct tc_str text)
{
	struct arg arg = { .key = key, .text = text };
	struct tc_str rest = text;
	const bool negative = TAKE(&rest, "-");
	const struct tc_str whole = take_digits(&rest);

	if (!whole.size || whole.size > MAX_DIGITS || tc_ends(key, TC_STR("comm")) ||
	    (TAKE(&rest, ".") && !take_digits(&rest).size) || rest.size)
		return arg;
	if (whole.size == 1 || whole.at[0] != '0')
		arg.type = ARG_NUMERAL;
	/* CPUs are printed as 001. Longer runs of zeros pad masks and addresses, which are hex. */
	else if (!negative && text.size <= CPU_DIGITS && tc_parse_digits(text, &arg.number))
		arg.type = ARG_UNSIGNED;
	return arg;
}

/* "key=", "key = " or "[key=", at the start of a word. */
static bool take_key(struct tc_str *rest, struct tc_str *key, bool *bracketed)
{
	struct tc_str word = *rest;
	const char *const start = rest->at;
	const bool bracket = TAKE(&word, "[");
	/* The workqueue events have this key, with its blank. */
	const struct tc_str name = TAKE(&word, "work struct") ?
					   tc_between(start + bracket, word.at) :
					   take_symbol(&word);

	if (!name.size || !is_letter(name.at[0]) || (!TAKE(&word, "=") && !TAKE(&word, " = ")))
		return false;
	*key = name;
	*bracketed = bracket;
	*rest = word;
	return true;
}

/* Drops what separates a value from the next key, and a unit such as " [ns]" after a number. */
static struct arg clean_value(struct tc_str key, struct tc_str text, bool bracketed)
{
	text = tc_trim(text);
	if (!TAKE_END(&text, ",") && !TAKE_END(&text, " ==>") && bracketed)
		TAKE_END(&text, "]");
	struct tc_str unit = text;
	const struct arg number = guess_arg(key, take_until(&unit, ' '));

	if (number.type != ARG_TEXT && TAKE(&unit, " [") && take_symbol(&unit).size &&
	    TC_IS(unit, "]"))
		return number;
	return guess_arg(key, text);
}

/* With what separates it from the next. */
static void take_word(struct tc_str *rest)
{
	while (rest->size && rest->at[0] != ' ' && rest->at[0] != '\t' && rest->at[0] != '\n')
		take_bytes(rest, 1);
	while (take_blanks(rest) || TAKE(rest, "\n"))
		continue;
}

/* A value runs up to the next word that starts with a key, so it may hold blanks and =. */
static bool add_assignments(struct args *args, struct tc_str rest)
{
	struct tc_str key = { 0 }, next_key;
	const char *const start = rest.at, *value = NULL;
	bool bracketed = false, next_bracketed, starts_with_key = false;

	while (rest.size) {
		const char *const word = rest.at;

		if (take_key(&rest, &next_key, &next_bracketed)) {
			if (value)
				add_arg(args, clean_value(key, tc_between(value, word), bracketed));
			starts_with_key |= word == start;
			key = next_key;
			bracketed = next_bracketed;
			value = rest.at;
		}
		take_word(&rest);
	}
	if (value)
		add_arg(args, clean_value(key, tc_between(value, rest.at), bracketed));
	return starts_with_key;
}

/* "dev 8,13 ino 16 pos 0", as file systems print: all or nothing. */
static bool add_word_pairs(struct args *args, struct tc_str rest)
{
	const size_t before = args->count;

	while (rest.size) {
		const struct tc_str key = take_symbol(&rest);

		if (!key.size || !is_letter(key.at[0]) || !take_blanks(&rest) || !rest.size ||
		    (!tc_is_digit(rest.at[0]) && rest.at[0] != '-')) {
			args->count = before;
			return false;
		}
		add_arg(args, clean_value(key, take_until(&rest, ' '), false));
		take_blanks(&rest);
	}
	return args->count > before;
}

bool add_pairs(struct args *args, struct tc_str text)
{
	return memchr(text.at, '=', text.size) ? add_assignments(args, text) :
						 add_word_pairs(args, text);
}

void add_syscall_parameters(struct args *args, struct tc_str rest)
{
	while (rest.size) {
		struct arg arg = { .key = take_symbol(&rest) };

		if (!arg.key.size || !TAKE(&rest, ": "))
			return;
		const char *const comma = FIND(rest, ", ");

		arg.text = take_bytes(&rest, comma ? (size_t)(comma - rest.at) : rest.size);
		struct tc_str digits = arg.text;

		if (take_hex(&digits, &arg.number) && !digits.size)
			arg.type = ARG_UNSIGNED;
		add_arg(args, arg);
		TAKE(&rest, ", ");
	}
}

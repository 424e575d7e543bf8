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
	const bool bracket = TAKE(&word, "[");
	const struct tc_str name = take_symbol(&word);

	/* The workqueue events say "work struct=" for their field `work`. */
	if (TC_IS(name, "work"))
		TAKE(&word, " struct");
	if (!name.size || !is_letter(name.at[0]) || (!TAKE(&word, "=") && !TAKE(&word, " = ")))
		return false;
	*key = name;
	*bracketed = bracket;
	*rest = word;
	return true;
}

/*
 * The option `fields` prints a number twice: "0x1f (31)", or for a byte "'a'(97)" or "(0)". An
 * address is "vfs_read+0x4/0x10 (-2126)" or "0xffff888100 (-1311)", and stays text.
 */
static bool read_twice_printed(struct arg *arg)
{
	struct tc_str text = arg->text;
	const char *const open = TAKE_END(&text, ")") ? memrchr(text.at, '(', text.size) : NULL;
	int64_t number;

	if (!open || !tc_parse_scaled(tc_between(open + 1, end_of(text)), 0, &number))
		return false;
	const struct tc_str before = tc_trim(tc_between(text.at, open));
	struct tc_str rest = before;
	uint64_t hex;
	const bool is_hex = tc_starts(before, TC_STR("0x")) && take_hex(&rest, &hex) &&
			    !rest.size && (uint32_t)hex == (uint32_t)number;

	if (is_hex ? number >= INT32_MIN :
		     !before.size || (before.size == 3 && before.at[0] == '\''))
		*arg = (struct arg){ arg->key, tc_between(open + 1, end_of(text)), (uint64_t)number,
				     .type = ARG_SIGNED };
	else if (is_hex || FIND(before, "+0x"))
		arg->text = before;
	else
		return false;
	return true;
}

/* Drops what separates a value from the next key, and a unit such as " [ns]" after a number. */
static struct arg clean_value(struct tc_str key, struct tc_str text, bool bracketed)
{
	text = tc_trim(text);
	TAKE_END(&text, ", ..."); /* a function has more parameters than were traced */
	if (!TAKE_END(&text, ",") && !TAKE_END(&text, " ==>") && bracketed)
		TAKE_END(&text, "]");
	struct arg twice = { .key = key, .text = text };

	if (read_twice_printed(&twice))
		return twice;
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

/* In "ino = 5, file offset = 7" the key is the last word, and the others are no part of a value. */
static struct tc_str without_key_words(struct tc_str text)
{
	size_t size = text.size;

	while (size && (is_letter(text.at[size - 1]) || text.at[size - 1] == ' '))
		size--;
	return size && text.at[size - 1] == ',' ? first(text, size) : text;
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
			if (value) {
				const struct tc_str text = tc_between(value, word);

				add_arg(args,
					clean_value(key,
						    rest.at[-1] == ' ' ? without_key_words(text) :
									 text,
						    bracketed));
			}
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

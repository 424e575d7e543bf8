#include "command_line.h"

#include "record.h"

#include <fnmatch.h>

#define MOST_SHOWN 16
#define LONGEST_OPTION 32
#define HIDDEN "…"

/* Patterns of the shell's. */
#define INTERPRETER "@(python*([0-9.])|?(ba|da|k|z)sh|perl|ruby|node|julia|Rscript)"
#define LETTER_OPTION "-[[:alpha:]]"
#define WORD_OPTION "--+([[:lower:]])*([-_]+([[:lower:]]))"
#define SHORT_NUMBER "[0-9]?([0-9])?([0-9])?([0-9])?([0-9])?([kKmMgGtT]?(?(i)[bB]))"
#define NAMES_A_SECRET                                                                             \
	"*@(pass|pw|secret|token|key|pin|auth|cred|otp|code|salt|seed|session|cookie|login|user)*"
/* Well-known programs take a password or a key after these, and others use them as switches. */
#define MAY_TAKE_A_SECRET "-[aAkKpPuUwW]"

static bool fits(const char *word, const char *pattern)
{
	return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

static const char *last_part(const char *path)
{
	const char *const slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* A process may replace its first word with a title, which may quote its arguments. */
static bool is_path(const char *word)
{
	return *last_part(word) && *word != '-' && !strpbrk(word, "=:@\"\\ \t\n");
}

static bool names_a_secret(const char *word)
{
	return fnmatch(NAMES_A_SECRET, word, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool is_option(const char *word)
{
	return strlen(word) <= LONGEST_OPTION &&
	       (fits(word, LETTER_OPTION) || fits(word, WORD_OPTION));
}

static bool is_harmless(const char *word, const char *before)
{
	if (fits(before, MAY_TAKE_A_SECRET))
		return fits(word, LETTER_OPTION);
	return is_option(word) || (is_option(before) && fits(word, SHORT_NUMBER));
}

/* The start of the word that may be shown: all of it, an option's name and its =, or none. */
static size_t shown_size(const char *word, const char *before)
{
	const size_t size = strcspn(word, "=");
	char *const name = tc_strdup((struct tc_str){ word, size });
	size_t shown = is_harmless(name, before) ? size : 0;

	if (word[size] && !(shown && is_option(name)))
		shown = 0;
	else if (word[size])
		shown = !names_a_secret(name) && !fits(name, MAY_TAKE_A_SECRET) &&
					fits(word + size + 1, SHORT_NUMBER) ?
				strlen(word) :
				size + 1;
	tc_free(name);
	return shown;
}

static void put_arguments(struct tc_buf *text, const struct tc_list *words, size_t first)
{
	bool is_over = false;

	for (size_t i = first, count = 0; i < words->count; i++) {
		const char *const word = words->items[i];
		const size_t size = is_over ? 0 : shown_size(word, words->items[i - 1]);

		if (size || !tc_ends(tc_content(text), TC_STR(HIDDEN)))
			tc_putf(text, "%s%.*s%s", text->size ? " " : "", (int)size, word,
				size && !word[size] ? "" : HIDDEN);
		count += size > 0;
		is_over |= count == MOST_SHOWN || !strcmp(word, "--") || names_a_secret(word);
	}
}

void put_command_line(struct tc_buf *out, const struct tc_list *words)
{
	struct tc_buf text = { 0 };

	if (!words->count || !is_path(words->items[0]))
		return;
	const char *const program = last_part(words->items[0]);
	const bool has_script =
		words->count > 1 && fits(program, INTERPRETER) && is_path(words->items[1]);

	tc_putf(&text, "%s%s%s", program, has_script ? " " : "",
		has_script ? last_part(words->items[1]) : "");
	tc_put_text(out, "program", tc_terminated(&text));
	text.size = 0;
	put_arguments(&text, words, has_script ? 2 : 1);
	tc_put_text(out, "arguments", text.size ? tc_terminated(&text) : NULL);
	tc_buf_free(&text);
}

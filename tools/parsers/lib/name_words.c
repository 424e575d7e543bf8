#include "name_words.h"

#include <ctype.h>
#include <strings.h>

static bool is_between_words(struct tc_str name, size_t at)
{
	const int before = at ? (uint8_t)name.at[at - 1] : 0;
	const int after = at < name.size ? (uint8_t)name.at[at] : 0;

	return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool tc_has_word(struct tc_str name, const char *words)
{
	for (size_t size; *words; words += size + (words[size] == ' ')) {
		size = strcspn(words, " ");
		for (size_t at = 0; at + size <= name.size; at++)
			if ((name.at[at] | 0x20) == (*words | 0x20) &&
			    isalpha((uint8_t)name.at[at]) && is_between_words(name, at) &&
			    !strncasecmp(name.at + at, words, size) &&
			    is_between_words(name, at + size))
				return true;
	}
	return false;
}

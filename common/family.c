#include "family.h"

#include "simd.h"

#include <ctype.h>
#include <strings.h>

void tc_put_family(struct tc_buf *buf, struct tc_str name)
{
	char *to = tc_room(buf, name.size);

	for (size_t i = 0; i < name.size; i++) {
		if (!tc_is_digit(name.at[i]))
			*to++ = name.at[i];
		else if (i == 0 || !tc_is_digit(name.at[i - 1]))
			*to++ = '#';
	}
	tc_commit(buf, to);
}

static bool is_between_words(struct tc_str name, size_t at)
{
	const int before = at ? (uint8_t)name.at[at - 1] : 0;
	const int after = at < name.size ? (uint8_t)name.at[at] : 0;

	return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool tc_has_word(struct tc_str name, const char *words)
{
	for (size_t at = 0, size; at < name.size; at++) {
		if (!isalpha((uint8_t)name.at[at]) || !is_between_words(name, at))
			continue;
		for (const char *word = words; *word; word += size + (word[size] == ' ')) {
			size = strcspn(word, " ");
			if (size <= name.size - at && !strncasecmp(name.at + at, word, size) &&
			    is_between_words(name, at + size))
				return true;
		}
	}
	return false;
}

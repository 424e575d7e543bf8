#include "dictionary.h"

#include "simd.h"

struct definition {
	uint32_t value, file;
};

void dictionary_set(struct dictionary *dictionary, struct tc_str key, struct tc_str value)
{
	if (key.size && value.size)
		*TC_MAP_AT(&dictionary->definitions, key) =
			(struct definition){ tc_intern(&dictionary->values, value),
					     dictionary->file };
}

struct tc_str dictionary_get(struct dictionary *dictionary, struct tc_str key)
{
	if (!dictionary->definitions.keys.count)
		return TC_STR("");
	if (!tc_equal_padded(key, tc_interned(&dictionary->definitions.keys, dictionary->latest))) {
		const uint32_t number = tc_intern_find(&dictionary->definitions.keys, key);

		if (number == TC_NONE)
			return TC_STR("");
		dictionary->latest = number;
	}
	const struct definition found = dictionary->definitions.values[dictionary->latest];

	return found.file == dictionary->file ? tc_interned(&dictionary->values, found.value) :
						TC_STR("");
}

struct tc_str dictionary_get_old(const struct dictionary *dictionary, struct tc_str key)
{
	const struct definition *const found = TC_MAP_FIND(&dictionary->definitions, key);

	return found ? tc_interned(&dictionary->values, found->value) : TC_STR("");
}

void dictionary_next_file(struct dictionary *dictionary)
{
	dictionary->file++;
}

void dictionary_free(struct dictionary *dictionary)
{
	tc_intern_free(&dictionary->values);
	TC_MAP_FREE(&dictionary->definitions);
	*dictionary = (struct dictionary){ 0 };
}

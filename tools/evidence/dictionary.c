#include "dictionary.h"

#include "groupby/lib/family.h"

word number_word(struct dictionary *dictionary, int64_t number)
{
	dictionary->json.size = 0;
	tc_put_int(&dictionary->json, number);
	return word_of(dictionary, tc_content(&dictionary->json));
}

word string_word(struct dictionary *dictionary, struct tc_str text)
{
	dictionary->json.size = 0;
	tc_put_string(&dictionary->json, text);
	return word_of(dictionary, tc_content(&dictionary->json));
}

word object_word(struct dictionary *dictionary, struct tc_buf *members)
{
	tc_enclose(members, 0);
	const word object = word_of(dictionary, tc_content(members));

	tc_buf_free(members);
	return object;
}

word make_family(struct dictionary *dictionary, word name)
{
	dictionary->family.size = 0;
	tc_put_family(&dictionary->family,
		      tc_to_text(text_of(dictionary, name), &dictionary->text));
	return string_word(dictionary, tc_content(&dictionary->family));
}

word common_word(struct dictionary *dictionary, word a, word b)
{
	if (a == b)
		return a;
	dictionary->family.size = 0;
	tc_put_common_name(&dictionary->family,
			   tc_to_text(text_of(dictionary, a), &dictionary->text),
			   tc_to_text(text_of(dictionary, b), &dictionary->other_text));
	return string_word(dictionary, tc_content(&dictionary->family));
}

void dictionary_free(struct dictionary *dictionary)
{
	tc_buf_free(&dictionary->other_text);
	tc_intern_free(&dictionary->texts);
	tc_free(dictionary->meanings);
	tc_buf_free(&dictionary->text);
	tc_buf_free(&dictionary->family);
	tc_buf_free(&dictionary->json);
}

#include "words.h"

#include "groupby/lib/family.h"

#include <stdlib.h>

word number_word(struct words *words, int64_t number)
{
	words->json.size = 0;
	tc_put_int(&words->json, number);
	return word_of(words, tc_content(&words->json));
}

word string_word(struct words *words, struct tc_str text)
{
	words->json.size = 0;
	tc_put_string(&words->json, text);
	return word_of(words, tc_content(&words->json));
}

word object_word(struct words *words, struct tc_buf *members)
{
	tc_enclose(members, 0);
	const word object = word_of(words, tc_content(members));

	tc_buf_free(members);
	return object;
}

word family_of(struct words *words, word name)
{
	TC_GROW(words->families, words->capacity, name + (size_t)1);
	if (name && !words->families[name]) {
		words->family.size = 0;
		tc_put_family(&words->family, tc_to_text(text_of(words, name), &words->text));
		words->families[name] = string_word(words, tc_content(&words->family));
	}
	return words->families[name];
}

void words_free(struct words *words)
{
	tc_intern_free(&words->texts);
	free(words->families);
	tc_buf_free(&words->text);
	tc_buf_free(&words->family);
	tc_buf_free(&words->json);
}

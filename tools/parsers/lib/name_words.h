/* The words of a function's name, however it joins them. */
#ifndef TC_NAME_WORDS_H
#define TC_NAME_WORDS_H

#include "buf.h"

/*
 * Whether the name has one of these words, which are in lower case with blanks between them.
 * "frame" is a word of doFrame and of frame_2, but not of Framework.
 */
bool tc_has_word(struct tc_str name, const char *words);

#endif

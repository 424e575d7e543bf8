/* Keeps a trace's text from being taken for HTML or SVG. */
#ifndef TC_MARKUP_H
#define TC_MARKUP_H

#include "buf.h"

/*
 * Any bytes as the text of an element, or of an attribute in double quotes. Controls and what is
 * not UTF-8 are spelt out, as for a terminal.
 */
void tc_put_markup(struct tc_buf *buf, struct tc_str text);

#endif

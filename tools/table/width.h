/* How much of a terminal's line text takes. The text is UTF-8 without control characters. */
#ifndef WIDTH_H
#define WIDTH_H

#include "tc.h"

#include <locale.h>

#define ELLIPSIS "…"

/* Between these two calls the widths are Unicode's, whatever the user's locale. */
locale_t begin_unicode_widths(void);
void end_unicode_widths(locale_t unicode);

size_t width_of(struct tc_str text);
/* Writes the text, less its middle if it is wider than `width`. Gives the width written. */
size_t put_cut(struct tc_buf *buf, struct tc_str text, size_t width);
void put_blanks(struct tc_buf *buf, size_t count);

#endif

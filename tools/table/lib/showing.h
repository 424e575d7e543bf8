/* What the tools that show tables share. */
#ifndef TC_SHOWING_H
#define TC_SHOWING_H

#include "tc.h"

#include <sys/ioctl.h>

/* If the output is a terminal, sends it through tc-table. The arguments end with NULL. */
void tc_show_as_table(struct tc_tool *t, const char *const *arguments);
/* The terminal's size, or zeros. */
struct winsize tc_terminal_size(const struct tc_output *out);

#endif

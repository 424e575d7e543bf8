/* --text-to, with which one run gives both its usual output and the same as text. */
#ifndef TC_TEXT_FILE_H
#define TC_TEXT_FILE_H

#include "tc.h"

/* Replaces the file in one step, unless the run has failed. Fails the run if it cannot. */
void tc_write_text_file(struct tc_tool *t, const char *path, struct tc_str text);

#endif

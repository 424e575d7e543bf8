#ifndef REPAIR_H
#define REPAIR_H

#include "tc.h"

/*
 * Writes `text` on one line, mending what tracers get wrong in ways that have one meaning: a comma
 * before a closing bracket, Python's NaN and Infinity, and tabs or non-UTF-8 bytes in a string.
 */
void repair_json(struct tc_buf *out, struct tc_str text);

#endif

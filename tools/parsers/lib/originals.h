/* Lets a parser that runs without tc-analyse leave out copies, by reading its files twice. */
#ifndef TC_ORIGINALS_H
#define TC_ORIGINALS_H

#include "folders.h"
#include "tc.h"

/*
 * Runs the parser `t` again for the fingerprints of the regular files, and drops the copies with a
 * warning. If that run fails, all files stay, and reading them tells what is wrong.
 */
void tc_keep_originals(const struct tc_tool *t, struct tc_files *files);

#endif

/* Mends what tracers get wrong in their JSON, where it can have only one meaning. */
#ifndef REPAIR_H
#define REPAIR_H

#include "tc.h"

/*
 * Writes padded `text` on one line. It mends a comma before a closing bracket, NaN and infinity as
 * Python and C print them, and tabs, bare backslashes or bytes that are not UTF-8 in a string.
 */
void repair_json(struct tc_buf *out, struct tc_str text);
/*
 * Whether a name is a Python function of PyTorch's on Windows, with bare backslashes that happen to
 * make valid escapes, as in "torch\nn\functional.py(12): relu". repair_json mends those too.
 */
bool is_bare_path(struct tc_str name);

#endif

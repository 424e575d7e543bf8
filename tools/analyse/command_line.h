/* What may be shown of a command line. Results are mailed, and arguments may be secrets. */
#ifndef COMMAND_LINE_H
#define COMMAND_LINE_H

#include "buf.h"

/* Writes the members `program` and `arguments`; nothing if the first word is no program's name. */
void put_command_line(struct tc_buf *out, const struct tc_list *words);

#endif

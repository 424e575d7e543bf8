/* An ftrace that was saved as a file for each CPU, such as per_cpu/cpu3/trace or cpu3.txt. */
#ifndef TC_PER_CPU_H
#define TC_PER_CPU_H

#include "buf.h"

/*
 * Whether the path names a CPU, and the file starts with events of no other. If so, `pattern` gets
 * `name`, which is the path or its end, with * for the number. One trace's files have one pattern.
 */
bool tc_is_of_one_cpu(const char *path, const char *name, struct tc_buf *pattern);

#endif

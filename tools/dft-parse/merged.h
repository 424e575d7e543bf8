/* SGLang merges its ranks' traces by putting a label before each pid: "[TP01-DP00] 4711". */
#ifndef MERGED_H
#define MERGED_H

#include "tc.h"

struct merged_pid {
	bool has_label;
	struct tc_str pid;  /* as the rank's own trace has it */
	struct tc_str rank; /* empty if the label does not tell */
};

/* Of a pid without its quotes. */
struct merged_pid split_merged_pid(struct tc_str text);

#endif

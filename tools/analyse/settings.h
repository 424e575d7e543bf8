/* What the command line asked for. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "tc.h"

/* The tools that take the user's own options, and the option of ours that gives them. */
#define FLAGGED_TOOLS 4
extern const struct flagged_tool {
	const char *program, *option;
} flagged_tools[FLAGGED_TOOLS];

/* tc-analyse may take a quarter of the budget for itself, which it needs only once all is read. */
#define OWN_SHARE 4

struct settings {
	const char *dir, *title, *where, *bucket, *baseline;
	struct tc_list skip, salvage, together; /* patterns */
	struct tc_list flags[FLAGGED_TOOLS];
	struct tc_list keys, values, stats;
	int64_t jobs, memory, job_memory;
	bool apart, keep_going, force, quiet, verbose, identify, under_make;

	const char *task;
	int64_t task_index, task_count;
	bool pending, merge;

	int64_t budget;	   /* --memory, or its default */
	int64_t bucket_ns; /* 0 if it is not given */
	struct tc_list where_fields;
	struct tc_list programs; /* all that a run may start, and tc-analyse itself */
};

/* Fills in the defaults, and fails on a setting that is wrong, before a trace is blamed for it. */
bool settings_complete(struct settings *s, struct tc_tool *t);
/* The share of the budget for each of so many pipelines, which run as the jobs allow. */
int64_t memory_of_one_in(const struct settings *s, size_t pipelines);
/* What --dft-flags and the like give to that program. */
const struct tc_list *flags_for(const struct settings *s, const char *program);
/* How the user spells a setting: --skip, or TC_SKIP under make. */
void put_setting_name(struct tc_buf *buf, const struct settings *s, const char *option);
/* The same with a value, ready to be pasted. */
void put_setting(struct tc_buf *buf, const struct settings *s, const char *option,
		 const char *value);

#endif

/* What the files of a results folder are called. tc-analyse(1) says what is in each. */
#ifndef TC_RESULTS_H
#define TC_RESULTS_H

#include "number.h"

enum tc_result {
	/* Summaries, whose partials tc-groupby merges. */
	TC_LAYERS,
	TC_FUNCTIONS,
	TC_IO,
	TC_FILES,
	TC_BANDWIDTH,
	TC_TIMELINE,
	TC_PROCESSES,

	TC_EVIDENCE,
	TC_JOB,
	TC_WARNINGS,
	TC_FINDINGS,
	TC_PATH_SUMS,
	TC_PAGE,

	/* There is one of these for each measure, since only like weights can be added. */
	TC_TREE,
	TC_TOP,
	TC_FLAME,
	TC_RESULTS,
};

#define TC_SUMMARIES (TC_PROCESSES + 1)
/* The measures that are not of samples: calls on threads, and slices on named tracks. */
#define TC_SPANS "spans"
#define TC_TRACKS "tracks"
/* With a number, a folder within that of tc-evidence --partials, which has more partials. */
#define TC_HAND_FOLDER "hand-"
/* The subfolder in which tc-analyse keeps its work. */
#define TC_CACHE ".tc"

/* The step of time in results, unless --bucket gives another. A timeline fits it to the run. */
#define TC_DEFAULT_BUCKET "100ms"

static inline int64_t tc_default_bucket_ns(void)
{
	int64_t ns = 0;

	tc_parse_duration(TC_STR(TC_DEFAULT_BUCKET), &ns);
	return ns;
}

/* These build a path in `buf`. `measure` is NULL for a result that has none. */
const char *tc_result_path(struct tc_buf *buf, const char *folder, enum tc_result result,
			   const char *measure);
/* One shard's share of a result has the same name, less its ending. */
const char *tc_partial_path(struct tc_buf *buf, const char *folder, enum tc_result result,
			    const char *measure);
/* The result that a file of this name would be, or TC_RESULTS. */
enum tc_result tc_result_named(const char *name);
/* For the name of a tree, or of what is made from one: whether the folder has that tree. */
bool tc_has_tree(const char *folder, const char *name);
/* Adds, in order, each measure that has a tree or its partial in the folder and is not listed. */
void tc_list_measures(struct tc_list *measures, const char *folder);

#endif

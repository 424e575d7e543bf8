/* Several runs side by side, as text or as a page. Runs are as in diagnose/lib/runs.h. */
#ifndef RUNS_H
#define RUNS_H

#include "page.h"

/* Each is named by its title if those tell them apart, and else by its folder. */
struct tc_rows runs_of_folders(struct tc_tool *t, const struct tc_list *folders);
/* The latest runs of a history, the newest first, and named by their dates. */
struct tc_rows runs_of_history(struct tc_tool *t, const char *path);
void put_runs(struct page *p, struct tc_rows runs, const char *title);

#endif

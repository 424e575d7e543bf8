/* The stages that a shard goes through: its parser, its format's filters, and a reducer. */
#ifndef CHAIN_H
#define CHAIN_H

#include "shards.h"
#include "stages.h"

#define THREADS_FILE "threads"
#define STREAM_TID "\"GPU "  /* how the tid of a GPU's stream starts there */
#define LEDGER_FILE "ledger" /* from the parser's --fingerprints */
#define PATHS_FILE "paths"   /* for its --files0-from */

/* What a run wants of every shard. Starts as { 0 }, but for the job and its settings. */
struct chain {
	const struct job *job;
	const struct settings *settings;
	bool has_filters; /* whether the format's filters run after its parser */
	/* Whether tc-hierarchy and tc-selftime must run, because tc-evidence cannot nest. */
	bool needs_hierarchy;
	struct tc_list selftime_options;
	struct tc_list fields;	      /* all that the stages after the parser read */
	struct tc_list filter_fields; /* those that only formats with filters need */
	bool needs_source;
	struct tc_buf siblings; /* the path of their list; see siblings.h */
};

/* Adds the fields that a stage says it reads. False if it refuses its options. */
bool learn_fields(struct chain *chain, pipecmd *command);
/* Turns on the filters of the job's formats, and adds the fields that they read. */
void learn_filters(struct chain *chain, const struct job *job);
/* `reducer` is tc-evidence, unless tc-hierarchy nests. Whichever nests leaves THREADS_FILE. */
pipeline *plan_chain(const struct chain *chain, const struct shard *shard, pipecmd *reducer);
/* Only the parser, which leaves LEDGER_FILE. */
pipeline *plan_ledger(const struct chain *chain, const struct shard *shard);
void chain_free(struct chain *chain);

/* A pipeline that feeds these files to `merger`. It takes over the list. */
pipeline *merging(struct tc_list *paths, pipecmd *merger);
/* tc-groupby --merge, within a job's memory. */
pipecmd *summary_merger(const struct settings *settings);

#endif

/* The traces that a run is about. */
#ifndef JOB_H
#define JOB_H

#include "parsers.h"

#define SHOWN_WARNINGS 5

/* What is nested by itself: one file, or the files of one --together pattern. */
struct source {
	char *name;	      /* printable: the file's path within the root, or the pattern */
	char *pattern;	      /* matches its files */
	struct tc_list paths; /* as they are opened */
	struct tc_buf stamp;  /* changes whenever the files or their treatment do */
	int64_t size;
	bool together, salvage;

	const struct parser *parser; /* NULL until it is recognised, and if it is left out */
	bool is_guessed;	     /* the parser was chosen by the file's name */
	bool left_out;
	bool done; /* it is in a finished shard */
	struct tc_list warnings;
};

struct job {
	struct tc_tool *tool;
	const struct settings *settings;
	struct tc_list operands; /* absolute, but for --keys */
	char *root;		 /* the folder that names start from, with its slash; may be "" */
	struct source *sources;
	size_t count, capacity;
	struct tc_intern patterns; /* of --together, with the source of each */
	size_t *set_of, sets_capacity;
	struct tc_list warnings; /* those about no one source */
};

/* Finds the files without opening them. */
bool job_find(struct job *job, struct tc_tool *t, const struct settings *s);
/* Gives a source its parser, if it has none yet, or leaves it out. */
void job_recognise(struct job *job, struct source *source);
/* For a source that could not be read: whether its content calls for another parser. */
bool job_correct_guess(struct job *job, struct source *source);
/* Fails if every source was left out. */
bool job_has_traces(const struct job *job);
/* The name, in the shell's $'...' if it is not printable. The caller frees it. */
char *printable(const char *name);
TC_PRINTF(2) void add_warning(struct tc_list *warnings, const char *format, ...);
void job_free(struct job *job);

#endif

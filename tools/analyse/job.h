/* The traces that a run is about. Every path stays as the user typed it. */
#ifndef JOB_H
#define JOB_H

#include "parsers/lib/folders.h"
#include "settings.h"

/* A trace whose spans are nested apart from all others: one file, or a known set of files. */
struct source {
	char *name;	      /* printable: the file's path within the root, or the set's pattern */
	char *pattern;	      /* matches its files */
	struct tc_list paths; /* as they are opened; less the copies, once those are known */
	struct tc_buf stamp;  /* changes whenever the files or their treatment do */
	int64_t size;
	enum tc_format format;
	bool is_set, salvage;
	bool has_gpu_work; /* though its format's plan expects none; known once it has been read */
	bool needs_care;   /* tc-dft-parse --hasty has failed on its shard */
	bool done;	   /* it is in a finished shard */
};

/* The events that a warning says are missing from the results. */
struct loss {
	uint64_t skipped, dropped;
};

struct job {
	struct tc_tool *tool;
	const struct settings *settings;
	struct tc_list operands;
	char *root; /* the folder that names start from, with its slash; may be "" */
	struct tc_files files;
	size_t copies; /* how many files were left out as such */
	struct source *sources;
	size_t count, capacity;
	TC_MAP(struct loss) warnings; /* by a source's name, a newline and the message */
};

#define FOR_SOURCES(source, job)                                                                   \
	for (struct source * (source) = (job)->sources;                                            \
	     (source) && (source) < (job)->sources + (job)->count; (source)++)

/* Finds the files without opening them. */
bool job_find(struct job *job, struct tc_tool *t, const struct settings *s);
/* Looks into the files, and makes sources of those that are traces. Fails if none is. */
bool job_recognise(struct job *job);
/* Appends what changes whenever the file does. */
void put_file_stamp(struct tc_buf *stamp, const struct tc_file *file);
/* The name, in the shell's $'...' if it is not printable. The caller frees it. */
char *printable(const char *name);
void job_free(struct job *job);

/* A file alone is no copy, so its events need no fingerprints. */
static inline bool may_have_copies(const struct job *job)
{
	return job->files.count > 1;
}

#endif

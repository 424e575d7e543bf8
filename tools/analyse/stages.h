/* The parts that pipelines are built from. A stage dies with the process that started it. */
#ifndef STAGES_H
#define STAGES_H

#include "tc.h"

#include <pipeline.h>

/* One of our programs. The arguments end with NULL. */
__attribute__((sentinel)) pipecmd *stage(const char *program, ...);
pipecmd *with_words(pipecmd *command, const struct tc_list *words);
/* Adds `option` once for each of the values. */
pipecmd *with_each(pipecmd *command, const char *option, const struct tc_list *values);
/* Writes the files one after another, however many there are. Takes over the list. */
pipecmd *concatenation(struct tc_list *paths);
/* Runs the second command once the first has succeeded. */
pipecmd *one_then(pipecmd *first, pipecmd *second);
pipeline *just(pipecmd *command);
/* Has the last stage, which is one of our programs, write to a file. */
pipeline *into_file(pipeline *stages, const char *folder, const char *name);

struct branches {
	size_t count;
	pipeline *all[4];
};

struct shard;
struct settings;
typedef struct branches plan_branches(const struct shard *shard, const struct settings *s);

/*
 * Gives its input to two or more branches, and fails if any does. They are planned in the stage's
 * own process, since libpipeline never frees a function stage that this process did not start.
 */
pipecmd *fan_out(plan_branches *plan, const struct shard *shard, const struct settings *s);

enum ending { SUCCEEDED, FAILED, CUT_OFF /* the reader of its output went away */ };

/* Waits for all of a pipeline's stages, and frees it. */
enum ending wait_for(pipeline *stages);

static inline bool succeeded(pipeline *stages)
{
	return wait_for(stages) == SUCCEEDED;
}

/* Whether the command succeeds on empty input. Its output is added to `lines`, if that is given. */
bool accepts(pipecmd *command, struct tc_list *lines);

#endif

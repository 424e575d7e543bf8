/* Builds and runs the stages of pipelines. A stage is killed when tc-analyse dies. */
#ifndef STAGES_H
#define STAGES_H

#include "tc.h"

#include <pipeline.h>

/* One of our programs. The arguments end with NULL. */
__attribute__((sentinel)) pipecmd *stage(const char *program, ...);
pipecmd *with_arguments(pipecmd *command, const struct tc_list *arguments);
/* Adds `option` once for each of the values. */
pipecmd *with_each(pipecmd *command, const char *option, const struct tc_list *values);
/* Gives it a ceiling on its resident memory. */
pipecmd *within(pipecmd *command, int64_t memory);
/* Writes the files one after another, however many there are. Takes over the list. */
pipecmd *concatenation(struct tc_list *paths);
pipeline *just(pipecmd *command);
pipecmd *last_of(pipeline *stages);
/* Has the last stage, which is one of our programs, write to a file. */
pipeline *into_file(pipeline *stages, const char *path);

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

/* A whole analysis into a results folder, or one step of it. */
#ifndef ANALYSIS_H
#define ANALYSIS_H

#include "job.h"

void analyse(struct job *job);

#endif

/* --keys: the main pipeline's one summary, from many pipelines. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "job.h"

void write_summary(struct job *job);

#endif

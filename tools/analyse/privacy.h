/* Whoever may not read a job's traces may not read its results or its cache. */
#ifndef PRIVACY_H
#define PRIVACY_H

#include "job.h"

/* Adds the job's files, and the folders that were named, to the run's lineage. */
void note_privacy(const struct job *job);
/* Makes DIR and its cache. From now on, no file that the run makes is more open than the traces. */
bool make_private_folders(const struct job *job, const char *cache);
/* The access that the traces deny to the files in `folder`. */
mode_t denied_in(const struct job *job, const char *folder);

#endif

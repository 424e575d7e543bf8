/* job.ndjson: what was analysed, and how. The page is headed by it, and findings' commands use it.
 */
#ifndef MANIFEST_H
#define MANIFEST_H

#include "census.h"

/* --title, or the name of the traces' folder. The caller frees it. */
char *title_of(const struct job *job);
/* `folder` must hold timeline.ndjson already. */
bool write_manifest(const struct job *job, const struct census *census, const char *folder);

#endif

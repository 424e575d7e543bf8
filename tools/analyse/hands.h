/* A shard that would keep the run waiting is given several jobs, for tc-evidence --hands. */
#ifndef HANDS_H
#define HANDS_H

#include "shards.h"

/* How many jobs it deserves, as one of shards that have `total_size` together. */
size_t hands_for(const struct shard *shard, const struct settings *s, int64_t total_size);
/* Moves the hands' files into the shard's folder, as if there had been one. */
bool gather_hands(struct tc_tool *t, const struct shard *shard);

#endif

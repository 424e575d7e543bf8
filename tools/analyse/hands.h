/*
 * A shard that would keep the run waiting is given several jobs: tc-deal deals its processes to one
 * tc-evidence for each. What these hands leave is then put together, as if there had been one.
 */
#ifndef HANDS_H
#define HANDS_H

#include "shards.h"
#include "stages.h"

/* How many jobs it deserves, as one of shards that have `total_size` together. */
size_t hands_for(const struct shard *shard, const struct settings *s, int64_t total_size);
/*
 * tc-evidence, or tc-deal with that as its command, writing into the shard's folder. Arguments that
 * are added go to tc-evidence.
 */
pipecmd *evidence_of(const struct shard *shard);
bool make_hands_folders(struct tc_tool *t, const struct shard *shard);
/* Moves the hands' files into the shard's folder. `messages` gets `written`, as one hand's. */
bool gather_hands(struct tc_tool *t, const struct shard *shard, struct tc_str written,
		  struct tc_buf *messages);

#endif

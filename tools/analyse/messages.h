/* What the stages of a pipeline wrote to their standard error. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include "shards.h"

/* Passes them on, less repeats and those that only say that an earlier stage failed. */
void show_messages(struct tc_str messages);
/* Whether it is clear which of the shard's sources each is about. */
bool can_assign_messages(const struct shard *shard, struct tc_str messages);
/* Stores them in the shard's folder. */
bool save_messages(struct tc_tool *t, const struct shard *shard, struct tc_str messages);
/* Makes each stored message a warning of its source. */
bool load_messages(struct job *job, const struct shards *shards);
bool any_message_has(const struct shards *shards, const char *words);

#endif

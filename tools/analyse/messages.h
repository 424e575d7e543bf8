/*
 * What the stages of a pipeline wrote to their standard error: message records, as tc(7) describes
 * them, and any other lines, such as those of libc or a sanitizer.
 */
#ifndef MESSAGES_H
#define MESSAGES_H

#include "shards.h"

/* Shows them as sentences, except repeats and those that only follow from another message. */
void show_messages(const struct tc_tool *t, struct tc_str written);
bool has_message(struct tc_str written, const char *code);
/* Whether it is clear, for each message, which of the shard's sources it is about. */
bool can_assign_messages(const struct shard *shard, struct tc_str written);
/* Stores them in the shard's folder. */
bool save_messages(struct tc_tool *t, const struct shard *shard, struct tc_str written);
/* Makes each stored message a warning of its source. */
bool load_messages(struct job *job, const struct shards *shards);
/* Whether the parser of the shard in that folder had to search the job's other files. */
bool has_searched_job(const char *folder);

#endif

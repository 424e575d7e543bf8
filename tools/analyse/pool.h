/* Runs a limited number of pipelines at once, and collects the messages of each. */
#ifndef POOL_H
#define POOL_H

#include "stages.h"

#include <poll.h>

struct task {
	pipeline *stages;
	size_t tag;
	struct tc_buf messages;
};

struct pool {
	struct tc_tool *tool;
	size_t size, running, started;
	struct task *tasks;
	struct pollfd *pipes; /* of the tasks' messages */
	struct task ended;
};

struct outcome {
	size_t tag;
	bool ok;
	struct tc_str messages; /* valid until the next wait */
};

/* Until pool_close, SIGINT, SIGTERM and SIGHUP stop the pipelines, so the run can tidy up. */
void pool_open(struct pool *pool, struct tc_tool *t, size_t size);
/* If one of those signals came, it now takes its usual course. */
void pool_close(struct pool *pool);

static inline bool pool_has_room(const struct pool *pool)
{
	return pool->running < pool->size && tc_ok(pool->tool);
}

void pool_start(struct pool *pool, pipeline *stages, size_t tag);
/* Waits for any pipeline to end. False if none is running, or the run has failed. */
bool pool_wait(struct pool *pool, struct outcome *outcome);

/* For pipelines that only need to succeed; if one does not, it fails the run with its messages. */
void pool_run(struct pool *pool, pipeline *stages);
bool pool_finish(struct pool *pool);

#endif

#include "pool.h"

#include "messages.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define READ_SIZE 4096
#define SIGNAL_CHECK_MS 200

static const int stopping[] = { SIGINT, SIGTERM, SIGHUP };
static struct sigaction usual[TC_COUNT(stopping)];
static volatile sig_atomic_t caught;

static void catch_signal(int number)
{
	caught = number;
}

void pool_open(struct pool *pool, struct tc_tool *t, size_t size)
{
	const struct sigaction catching = { .sa_handler = catch_signal, .sa_flags = SA_RESTART };

	*pool = (struct pool){ .tool = t, .size = size };
	pool->tasks = tc_zeroed(size, sizeof(*pool->tasks));
	pool->pipes = tc_zeroed(size, sizeof(*pool->pipes));
	for (size_t i = 0; i < TC_COUNT(stopping); i++)
		if (sigaction(stopping[i], NULL, &usual[i]) == 0 && usual[i].sa_handler != SIG_IGN)
			sigaction(stopping[i], &catching, NULL);
}

void pool_close(struct pool *pool)
{
	tc_free(pool->tasks);
	tc_free(pool->pipes);
	tc_buf_free(&pool->ended.messages);
	for (size_t i = 0; i < TC_COUNT(stopping); i++)
		sigaction(stopping[i], &usual[i], NULL);
	if (caught)
		raise(caught);
}

/* Stages inherit our standard error, so it points at their message pipe while they start. */
void pool_start(struct pool *pool, pipeline *stages, size_t tag)
{
	const int ours = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0) {
		tc_fail(pool->tool, "cannot run %zu jobs at once: %s", pool->running + 1,
			strerror(errno));
		pipeline_free(stages);
		close(ours);
		return;
	}
	for (int n = 0; n < pipeline_get_ncommands(stages); n++)
		pipecmd_setenv(pipeline_get_command(stages, n), TC_MESSAGES, TC_AS_RECORDS);
	dup2(ends[1], STDERR_FILENO);
	close(ends[1]);
	pipeline_start(stages);
	dup2(ours, STDERR_FILENO);
	close(ours);
	pool->started++;
	pool->tasks[pool->running] = (struct task){ .stages = stages, .tag = tag };
	pool->pipes[pool->running++] = (struct pollfd){ .fd = ends[0], .events = POLLIN };
}

/* Uses SIGPIPE, because libpipeline prints a message for any other signal. */
static void stop_all(struct pool *pool)
{
	for (size_t i = 0; i < pool->running; i++)
		for (int n = 0; n < pipeline_get_ncommands(pool->tasks[i].stages); n++)
			if (pipeline_get_pid(pool->tasks[i].stages, n) > 0)
				kill(pipeline_get_pid(pool->tasks[i].stages, n), SIGPIPE);
}

/* False once all of the task's stages have ended, and so closed the pipe. */
static bool read_messages(struct task *task, int fd)
{
	const ssize_t size = read(fd, tc_room(&task->messages, READ_SIZE), READ_SIZE);

	task->messages.size += (size_t)TC_MAX(size, 0);
	return size > 0;
}

static struct outcome end_task(struct pool *pool, size_t index)
{
	tc_buf_free(&pool->ended.messages);
	pool->ended = pool->tasks[index];
	close(pool->pipes[index].fd);
	pool->running--;
	pool->tasks[index] = pool->tasks[pool->running];
	pool->pipes[index] = pool->pipes[pool->running];
	const enum ending ending = wait_for(pool->ended.stages);

	/* As after `| head`: the run ends quietly, by the same signal. */
	if (ending == CUT_OFF && tc_ok(pool->tool)) {
		caught = SIGPIPE;
		tc_log_stop(&pool->tool->log, TC_OK, TC_STR(""), TC_STR(""));
	}
	return (struct outcome){ pool->ended.tag, ending == SUCCEEDED,
				 tc_content(&pool->ended.messages) };
}

static bool next_to_end(struct pool *pool, struct outcome *outcome)
{
	while (pool->running) {
		if (caught && tc_ok(pool->tool))
			tc_fail(pool->tool, "interrupted");
		if (!tc_ok(pool->tool))
			stop_all(pool);
		if (poll(pool->pipes, pool->running, SIGNAL_CHECK_MS) <= 0)
			continue;
		for (size_t i = 0; i < pool->running; i++) {
			if (pool->pipes[i].revents &&
			    !read_messages(&pool->tasks[i], pool->pipes[i].fd)) {
				*outcome = end_task(pool, i);
				return true;
			}
		}
	}
	return false;
}

bool pool_wait(struct pool *pool, struct outcome *outcome)
{
	while (next_to_end(pool, outcome)) {
		if (caught)
			tc_fail(pool->tool, "interrupted");
		if (tc_ok(pool->tool))
			return true;
	}
	return false;
}

static bool check_next(struct pool *pool)
{
	struct outcome outcome;

	if (!pool_wait(pool, &outcome))
		return false;
	show_messages(pool->tool, outcome.messages);
	if (!outcome.ok)
		tc_fail(pool->tool, "the results could not be made");
	return true;
}

void pool_run(struct pool *pool, pipeline *stages)
{
	while (!pool_has_room(pool) && check_next(pool))
		continue;
	if (tc_ok(pool->tool))
		pool_start(pool, stages, 0);
	else
		pipeline_free(stages);
}

bool pool_finish(struct pool *pool)
{
	while (check_next(pool))
		continue;
	return tc_ok(pool->tool);
}

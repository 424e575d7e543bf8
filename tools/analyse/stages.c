#include "stages.h"

#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PIPE_SIZE (1 << 20)
#define COPY_SIZE ((size_t)128 << 10)

static void prepare_child(void *unused)
{
	(void)unused;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static pipecmd *prepared(pipecmd *command)
{
	pipecmd_pre_exec(command, prepare_child, NULL, NULL);
	return command;
}

pipecmd *stage(const char *program, ...)
{
	char *const path = tc_own_path(program);
	pipecmd *const command = pipecmd_new(path);
	va_list arguments;

	free(path);
	va_start(arguments, program);
	pipecmd_argv(command, arguments);
	va_end(arguments);
	return prepared(command);
}

pipecmd *with_words(pipecmd *command, const struct tc_list *words)
{
	for (size_t i = 0; i < words->count; i++)
		pipecmd_arg(command, words->items[i]);
	return command;
}

pipecmd *with_each(pipecmd *command, const char *option, const struct tc_list *values)
{
	for (size_t i = 0; i < values->count; i++)
		pipecmd_args(command, option, values->items[i], NULL);
	return command;
}

pipeline *just(pipecmd *command)
{
	return pipeline_new_commands(command, NULL);
}

pipecmd *one_then(pipecmd *first, pipecmd *second)
{
	return prepared(pipecmd_new_sequence("sequence", first, second, NULL));
}

pipeline *into_file(pipeline *stages, const char *folder, const char *name)
{
	pipecmd *const last = pipeline_get_command(stages, pipeline_get_ncommands(stages) - 1);

	pipecmd_argf(last, "--output=%s/%s", folder, name);
	return stages;
}

enum ending wait_for(pipeline *stages)
{
	int *statuses, count;
	bool all = true;

	pipeline_wait_all(stages, &statuses, &count);
	for (int i = 0; i < count; i++)
		all &= statuses[i] == 0;
	const int last = statuses[count - 1];

	free(statuses);
	pipeline_free(stages);
	return all ? SUCCEEDED : WIFSIGNALED(last) && WTERMSIG(last) == SIGPIPE ? CUT_OFF : FAILED;
}

bool accepts(pipecmd *command, struct tc_list *lines)
{
	pipeline *const trial = just(command);

	pipeline_want_infile(trial, "/dev/null");
	pipeline_want_out(trial, -1);
	pipeline_start(trial);
	for (const char *line; (line = pipeline_readline(trial));)
		if (lines)
			tc_list_add(lines, (struct tc_str){ line, strcspn(line, "\n") });
	return succeeded(trial);
}

/* The stages below run in a copy of this process, which must not flush or free the original's. */
static _Noreturn void give_up(const char *what)
{
	fprintf(stderr, "tc-analyse: %s: %s\n", what, strerror(errno));
	_exit(TC_FAILED);
}

static void concatenate(void *data)
{
	const struct tc_list *const paths = data;
	static char block[COPY_SIZE];

	for (size_t i = 0; i < paths->count; i++) {
		const int fd = open(paths->items[i], O_RDONLY);
		ssize_t size = -1;

		while (fd >= 0 && (size = read(fd, block, sizeof(block))) > 0)
			if (!tc_write_all(STDOUT_FILENO, (struct tc_str){ block, (size_t)size }))
				give_up("cannot write to a stage");
		if (size < 0)
			give_up(paths->items[i]);
		close(fd);
	}
	_exit(TC_OK);
}

static void free_paths(void *paths)
{
	tc_list_free(paths);
	free(paths);
}

pipecmd *concatenation(struct tc_list *paths)
{
	struct tc_list *const own = tc_zeroed(1, sizeof(*own));

	*own = *paths;
	*paths = (struct tc_list){ 0 };
	return prepared(pipecmd_new_function("concatenation", concatenate, free_paths, own));
}

struct fan {
	plan_branches *plan;
	const struct shard *shard;
	const struct settings *settings;
};

static bool move_bytes(int from, int to, ssize_t size)
{
	for (ssize_t moved = 0; size > 0 && moved >= 0; size -= moved)
		moved = splice(from, NULL, to, NULL, (size_t)size, 0);
	return size == 0;
}

static int input_of(pipeline *branch)
{
	return fileno(pipeline_get_infile(branch));
}

/*
 * Pipes share their pages, so no byte is copied. tee(2) cannot go on where a full pipe stopped it,
 * so it only ever fills `spare`, which is empty and always takes the same amount.
 */
static bool copy_input(const struct branches *branches)
{
	const size_t last = branches->count - 1;
	int spare[2];

	if (pipe(spare) != 0)
		give_up("cannot make a pipe");
	fcntl(spare[1], F_SETPIPE_SZ, PIPE_SIZE);
	for (;;) {
		ssize_t size = PIPE_SIZE;

		for (size_t i = 0; i < last; i++) {
			const ssize_t shared = tee(STDIN_FILENO, spare[1], (size_t)size, 0);

			if (shared <= 0 || (i && shared != size))
				return shared == 0;
			size = shared;
			if (!move_bytes(spare[0], input_of(branches->all[i]), size))
				return false;
		}
		if (!move_bytes(STDIN_FILENO, input_of(branches->all[last]), size))
			return false;
	}
}

static void feed_branches(void *data)
{
	const struct fan *const fan = data;
	const struct branches branches = fan->plan(fan->shard, fan->settings);

	/* Branches write to files. One that fails would leave an error record on our output. */
	if (dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) < 0)
		give_up("/dev/null");
	fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
	for (size_t i = 0; i < branches.count; i++) {
		pipeline_want_in(branches.all[i], -1);
		pipeline_start(branches.all[i]);
	}
	signal(SIGPIPE, SIG_IGN); /* a branch that stopped reading fails below, with its cause */
	bool ok = copy_input(&branches);

	for (size_t i = 0; i < branches.count; i++)
		ok &= succeeded(branches.all[i]);
	_exit(ok ? TC_OK : TC_FAILED);
}

pipecmd *fan_out(plan_branches *plan, const struct shard *shard, const struct settings *s)
{
	struct fan *const fan = tc_zeroed(1, sizeof(*fan));

	*fan = (struct fan){ plan, shard, s };
	return prepared(pipecmd_new_function("fan-out", feed_branches, free, fan));
}

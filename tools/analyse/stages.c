#include "stages.h"

#include "memory/lib/ceiling.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/*
 * A stage is short-lived, and would spend a fifth of its time on page faults. So malloc is to ask
 * for huge pages, and to keep a little freed memory. It takes the first only from the environment.
 */
#define MALLOC_TUNING                                                                              \
	"glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=4194304:glibc.malloc.trim_threshold=16777216"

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

	tc_free(path);
	if (!getenv("GLIBC_TUNABLES"))
		pipecmd_setenv(command, "GLIBC_TUNABLES", MALLOC_TUNING);
	va_start(arguments, program);
	pipecmd_argv(command, arguments);
	va_end(arguments);
	return prepared(command);
}

pipecmd *with_arguments(pipecmd *command, const struct tc_list *arguments)
{
	for (size_t i = 0; i < arguments->count; i++)
		pipecmd_arg(command, arguments->items[i]);
	return command;
}

pipecmd *with_each(pipecmd *command, const char *option, const struct tc_list *values)
{
	for (size_t i = 0; i < values->count; i++)
		pipecmd_args(command, option, values->items[i], NULL);
	return command;
}

pipecmd *within(pipecmd *command, int64_t memory)
{
	char bytes[TC_NUMBER_SIZE];

	*tc_print_int(bytes, memory) = '\0';
	pipecmd_setenv(command, TC_CEILING, bytes);
	return command;
}

pipeline *just(pipecmd *command)
{
	return pipeline_new_commands(command, NULL);
}

pipecmd *last_of(pipeline *stages)
{
	return pipeline_get_command(stages, pipeline_get_ncommands(stages) - 1);
}

pipeline *into_file(pipeline *stages, const char *path)
{
	pipecmd_argf(last_of(stages), "--output=%s", path);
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

	tc_free(statuses);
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
		if (lines && *line != '{') /* a tc-error record starts with that */
			tc_list_add(lines, (struct tc_str){ line, strcspn(line, "\n") });
	return succeeded(trial);
}

/* The concatenation runs in a forked child, which must not flush the parent's buffers. */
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
	tc_free(paths);
}

pipecmd *concatenation(struct tc_list *paths)
{
	struct tc_list *const own = tc_zeroed(1, sizeof(*own));

	*own = *paths;
	*paths = (struct tc_list){ 0 };
	return prepared(pipecmd_new_function("concatenation", concatenate, free_paths, own));
}

/*
 * Runs a whole tool on each input, and checks that what it writes as NDJSON is valid.
 * FUZZ_ARGUMENTS is its command line, where FILE is a file with the input and TEXT the input
 * itself.
 */
#include "tc.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_ARGUMENTS 32
#define MAX_OUTPUT (4 << 20)

int tool_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_output(void)
{
	const size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_END);
	struct tc_scanner scanner = { 0 };
	struct tc_buf output = { 0 };
	struct tc_record record;
	const char *at = tc_room(&output, size), *const end = at + size;

	if (pread(STDOUT_FILENO, output.at, size, 0) != (ssize_t)size)
		abort();
	for (const char *newline; at < end && size < MAX_OUTPUT; at = newline + 1) {
		newline = memchr(at, '\n', (size_t)(end - at));
		if (!newline || !tc_scan(&scanner, tc_between(at, newline), &record))
			abort();
	}
	tc_scanner_free(&scanner);
	tc_buf_free(&output);
}

static void set_content(int fd, struct tc_str content)
{
	if (ftruncate(fd, 0) != 0 || lseek(fd, 0, SEEK_SET) != 0 || !tc_write_all(fd, content))
		abort();
}

static void leave_at_once(void)
{
	_exit(EXIT_FAILURE);
}

/* A child that cannot start its program calls exit, which libFuzzer would report as a crash. */
static void prepare_child(void)
{
	atexit(leave_at_once);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static int input;
	const struct tc_str bytes = { (const char *)data, size };
	const char *const arguments = getenv("FUZZ_ARGUMENTS");
	char *const words = tc_strdup(tc_str_of(arguments ? arguments : "tool FILE"));
	char *const text = tc_strdup(bytes);
	char path[32], *argv[MAX_ARGUMENTS + 1] = { 0 };
	int argc = 0;

	if (!input) {
		input = memfd_create("input", 0);
		dup2(memfd_create("output", 0), STDOUT_FILENO);
		pthread_atfork(NULL, NULL, prepare_child);
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ MAX_OUTPUT, MAX_OUTPUT });
	}
	snprintf(path, sizeof(path), "/proc/self/fd/%d", input);
	for (char *word = strtok(words, " "); word && argc < MAX_ARGUMENTS;
	     word = strtok(NULL, " "))
		argv[argc++] = strcmp(word, "FILE") == 0 ? path :
			       strcmp(word, "TEXT") == 0 ? text :
							   word;
	set_content(input, bytes);
	set_content(STDOUT_FILENO, TC_STR(""));
	if (tool_main(argc, argv) > 3)
		abort();
	if (!getenv("FUZZ_ANY_OUTPUT"))
		check_output();
	tc_free(words);
	tc_free(text);
	return 0;
}

#include "per_cpu.h"

#include "input.h"
#include "number.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The digits of the last "cpu3", "cpu_3" or the like; empty if there is none. */
static struct tc_str cpu_in_name(const char *name)
{
	struct tc_str found = { 0 };

	while ((name = strcasestr(name, "cpu"))) {
		name += strlen("cpu");
		name += *name && strchr("-_.", *name);
		if (tc_is_digit(*name))
			found = (struct tc_str){ name, strspn(name, "0123456789") };
	}
	return found;
}

/* The number in an event line's first "[003]", or UINT64_MAX. */
static uint64_t cpu_of_line(struct tc_str line)
{
	uint64_t cpu;

	for (struct tc_str word; tc_next_piece(&line, ' ', &word);)
		if (tc_starts(word, TC_STR("[")) && tc_ends(word, TC_STR("]")) &&
		    tc_parse_digits((struct tc_str){ word.at + 1, word.size - 2 }, &cpu))
			return cpu;
	return UINT64_MAX;
}

/* An idle CPU's file has only the heading. */
static bool has_only(struct tc_str text, uint64_t wanted)
{
	bool has_events = false, has_other_lines = false;

	for (struct tc_str line; tc_next_piece(&text, '\n', &line);) {
		const uint64_t cpu = cpu_of_line(line);

		if (cpu != wanted && cpu != UINT64_MAX)
			return false;
		has_events |= cpu == wanted;
		has_other_lines |= tc_trim(line).size && line.at[0] != '#';
	}
	return has_events || !has_other_lines;
}

static bool starts_with_only(const char *path, uint64_t cpu)
{
	struct stat info;

	if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
		return false;
	/* The kernel's own files claim to be empty, and a look into trace_pipe would block. */
	if (!info.st_size)
		return tc_ends(tc_str_of(path), TC_STR("/trace"));
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	struct tc_stream *const stream = tc_stream_unpack(tc_stream_open(fd, 0, INT64_MAX));
	const struct tc_str start = tc_stream_peek(stream, TC_SAMPLE_SIZE);
	const bool fits =
		has_only((struct tc_str){ start.at, TC_MIN(start.size, TC_SAMPLE_SIZE) }, cpu);

	tc_stream_close(stream);
	close(fd);
	return fits;
}

bool tc_is_of_one_cpu(const char *path, const char *name, struct tc_buf *pattern)
{
	const struct tc_str digits = cpu_in_name(name);
	int64_t cpu;

	if (!digits.size || !tc_parse_scaled(digits, 0, &cpu) ||
	    !starts_with_only(path, (uint64_t)cpu))
		return false;
	pattern->size = 0;
	tc_putf(pattern, "%.*s*%s", (int)(digits.at - name), name, digits.at + digits.size);
	return true;
}

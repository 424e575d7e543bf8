/* Buffered output to stdout, to a file that is replaced whole, or through tc-table. */
#ifndef TC_OUTPUT_H
#define TC_OUTPUT_H

#include "log.h"
#include "record.h"
#include "system.h"

#include <sys/ioctl.h>

#define TC_FLUSH_SIZE ((size_t)128 << 10)

struct tc_output {
	struct tc_buf buf; /* append to it, and call tc_end or tc_flush_if_full after each line */
	struct tc_printed keys[TC_MAX_FIELDS]; /* ,"name": or nothing if --fields leaves it out */
	size_t record_start;		       /* in `buf`, since tc_begin */
	bool is_ndjson;			       /* a tool with --format sets this to match */
	bool is_terminal, is_pipe, is_table;

	/* The rest is output.c's own. */
	struct tc_log *log;
	int fd, marked_fd;
	bool broken, has_marked; /* see tc_mark_pipe */
	const char *path;	 /* of `file`, while that is open */
	struct tc_replacement file;
	pipeline *table;
	uint64_t projection; /* the fields to keep, if --fields reaches into an object */
	struct tc_scanner scanner;
	struct tc_buf whole_record;
};

/* Starts on stdout. */
void tc_output_init(struct tc_output *out, struct tc_log *log, bool is_ndjson);
/* Once it is known where the output goes. */
void tc_output_start(struct tc_output *out);
/* Ends a failed run's records with a tc-error, and writes out what is left. */
void tc_output_close(struct tc_output *out);
/* Writes to `path` until tc_output_end_file, which puts it in place unless the run has failed. */
bool tc_output_to_file(struct tc_output *out, const char *path);
void tc_output_end_file(struct tc_output *out);
/* On a terminal, sends all that follows through tc-table. The arguments end with NULL. */
void tc_output_to_table(struct tc_output *out, const char *const *arguments);
/* Makes `keys` for `fields`, which end with NULL. Gives an item of `kept` that is none of them. */
const char *tc_output_choose_keys(struct tc_output *out, const char *const *fields,
				  const struct tc_list *kept);

/* For a tool that itself leaves out the members of objects that --fields does not name. */
static inline void tc_output_trust_tool(struct tc_output *out)
{
	out->projection = 0;
}

/* For a program that is to write the output in this one's place. */
static inline int tc_output_descriptor(const struct tc_output *out)
{
	return out->fd;
}

/* The terminal's size, or zeros. */
struct winsize tc_terminal_size(const struct tc_output *out);

void tc_output_flush(struct tc_output *out);
/*
 * Holds back the last two bytes of a record on a pipe. If this process is killed, the next stage
 * then sees a cut line, and does not take part of its input for the whole.
 */
void tc_output_flush_most(struct tc_output *out);
/* Makes a line of the members written since `record_start`. */
void tc_output_end_record(struct tc_output *out);

/* Whether --fields keeps the field with this index. */
static inline bool tc_keeps(const struct tc_output *out, uint32_t index)
{
	return out->keys[index].size != 0;
}

/* Starts that member, if it is kept; its value must follow. */
static inline bool tc_key(struct tc_output *out, uint32_t index)
{
	if (!tc_keeps(out, index))
		return false;
	tc_commit(&out->buf,
		  tc_print_again(tc_room(&out->buf, sizeof(*out->keys)), &out->keys[index]));
	return true;
}

/* Whole members, if kept. */
static inline void tc_key_int(struct tc_output *out, uint32_t index, int64_t number)
{
	if (tc_key(out, index))
		tc_put_int(&out->buf, number);
}

static inline void tc_key_time(struct tc_output *out, uint32_t index, int64_t ns)
{
	if (tc_key(out, index))
		tc_put_time(&out->buf, ns);
}

static inline void tc_key_string(struct tc_output *out, uint32_t index, struct tc_str text)
{
	if (tc_key(out, index))
		tc_put_string(&out->buf, text);
}

/* A value that is JSON already; an empty one leaves the member out. */
static inline void tc_key_json(struct tc_output *out, uint32_t index, struct tc_str value)
{
	if (value.size && tc_key(out, index))
		tc_put(&out->buf, value);
}

#endif

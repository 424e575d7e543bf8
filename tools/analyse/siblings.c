#include "siblings.h"

#include "disk.h"
#include "messages.h"

static void put_siblings(struct tc_buf *text, const struct job *job,
			 void (*put)(struct tc_buf *text, const struct tc_file *file))
{
	for (size_t i = 0; i < job->files.count; i++) {
		const char *const parser = tc_parser_of(job->files.all[i].format);

		if (parser && strcmp(parser, PARSER_WITH_SIBLINGS) == 0)
			put(text, &job->files.all[i]);
	}
}

static void put_path(struct tc_buf *text, const struct tc_file *file)
{
	tc_putf(text, "%s%c", file->path, 0);
}

bool list_siblings(const struct job *job, const char *scratch, struct tc_buf *path)
{
	struct tc_buf text = { 0 };

	put_siblings(&text, job, put_path);
	const bool ok =
		write_path(job->tool, path_in(path, scratch, "siblings"), tc_content(&text));

	tc_buf_free(&text);
	return ok;
}

uint64_t add_siblings(uint64_t so_far, const struct job *job, const char *folder)
{
	struct tc_buf text = { 0 };

	if (!has_searched_job(folder))
		return so_far;
	put_siblings(&text, job, put_file_stamp);
	so_far = checksum(so_far, tc_content(&text));
	tc_buf_free(&text);
	return so_far;
}

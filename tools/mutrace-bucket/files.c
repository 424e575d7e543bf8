#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

struct identity {
	uint64_t device, inode;
};

static void put_directory(struct tc_buf *path, const char *directory)
{
	path->size = 0;
	tc_putf(path, "%s%s", directory, tc_ends(tc_str_of(directory), TC_STR("/")) ? "" : "/");
}

static int is_log(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && tc_ends(tc_unpacked_name(entry->d_name), TC_STR(".log"));
}

bool read_logs_in(struct tc_tool *t, const char *directory)
{
	struct dirent **entries;
	struct tc_buf path = { 0 };
	const int count = scandir(directory, &entries, is_log, alphasort);

	if (count < 0)
		return tc_fail(t, "%s: %s", directory, strerror(errno));
	if (!count)
		tc_fail(t, "%s: no *.log files in this directory", directory);
	for (int i = 0; i < count; tc_free(entries[i++])) {
		put_directory(&path, directory);
		tc_put(&path, tc_str_of(entries[i]->d_name));
		tc_list_add(&t->files, tc_content(&path));
	}
	tc_free(entries);
	tc_buf_free(&path);
	if (tc_ok(t) && tc_read_from(t, t->files.items, t->files.count))
		tc_open_ledger(t, NULL);
	return tc_ok(t);
}

/* A.B.C gives A_B_p.C, A.C gives A_p.C, and A gives A_p.log. */
static void put_output_name(struct tc_buf *path, const char *input)
{
	const char *const slash = strrchr(input, '/');
	const struct tc_str name = tc_unpacked_name(slash	       ? slash + 1 :
						    strcmp(input, "-") ? input :
									 "stdin");
	const char *const end = name.at + name.size, *const dot = memrchr(name.at, '.', name.size);

	for (const char *at = name.at; at < (dot ? dot : end); at++)
		tc_put_char(path, (char)(*at == '.' ? '_' : *at));
	TC_PUT(path, "_p");
	tc_put(path, dot ? tc_between(dot, end) : TC_STR(".log"));
	tc_put_char(path, '\0');
}

static bool identify(const char *path, struct identity *identity)
{
	struct stat info;

	if (stat(path, &info) != 0)
		return false;
	*identity = (struct identity){ info.st_dev, info.st_ino };
	return true;
}

static bool spares_the_inputs(const struct outputs *outputs, struct tc_tool *t)
{
	struct tc_intern inputs = { 0 };
	struct identity file;

	for (size_t i = 0; i < tc_input_paths(t->in)->count; i++)
		if (identify(tc_input_paths(t->in)->items[i], &file))
			tc_intern(&inputs, TC_BYTES(file));
	for (uint32_t i = 0; i < outputs->paths.count; i++) {
		const char *const path = tc_interned(&outputs->paths, i).at;

		if (identify(path, &file) && tc_intern_find(&inputs, TC_BYTES(file)) != TC_NONE)
			tc_fail(t,
				"%s is both an input and the output for %s; choose another --output-dir",
				path, tc_input_paths(t->in)->items[i]);
	}
	tc_intern_free(&inputs);
	return tc_ok(t);
}

/* With its parents. `path` ends in a slash. */
static bool make_directory(struct tc_tool *t, char *path)
{
	for (char *slash = path; tc_ok(t) && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, 0777) != 0 && errno != EEXIST)
			tc_fail(t, "cannot make the directory %s: %s", path, strerror(errno));
		*slash = '/';
	}
	return tc_ok(t);
}

bool plan_outputs(struct outputs *outputs, struct tc_tool *t, const char *directory)
{
	char *const *const inputs = tc_input_paths(t->in)->items;
	struct tc_buf path = { 0 };

	for (size_t i = 0; i < tc_input_paths(t->in)->count && tc_ok(t); i++) {
		put_directory(&path, directory);
		put_output_name(&path, inputs[i]);
		const uint32_t first = tc_intern(&outputs->paths, tc_content(&path));

		if (first != i)
			tc_fail(t,
				"%s and %s would both be written to %s; rename one, or convert them apart",
				inputs[first], inputs[i], path.at);
	}
	put_directory(&path, directory);
	tc_terminated(&path);
	const bool ready = tc_ok(t) && spares_the_inputs(outputs, t) && make_directory(t, path.at);

	tc_buf_free(&path);
	return ready;
}

bool start_output(const struct outputs *outputs, struct tc_tool *t)
{
	const char *const path =
		tc_interned(&outputs->paths, (uint32_t)tc_file_number(t->in) - 1).at;

	return tc_output_to_file(&t->out, path);
}

void finish_output(struct tc_tool *t)
{
	/* A file in which nothing can be read must fail before its output is in place. */
	tc_input_end_file(t->in);
	tc_output_end_file(&t->out);
}

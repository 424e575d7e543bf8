#include "folders.h"

#include "intern.h"
#include "stream.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMPARED_SIZE ((size_t)64 << 10)

struct search {
	struct tc_list *files;
	struct tc_log *log;
	tc_file_filter *leave_out;
	void *context;

	char *root;		  /* the real path of the folder that was named */
	size_t root_size;	  /* of its path as it was named, with a slash */
	struct tc_intern folders; /* the real paths of those entered */
	struct tc_intern names;	  /* the files' unpacked names */
	struct tc_list firsts;	  /* the first file with each of those */
};

struct tc_str tc_unpacked_name(const char *path)
{
	static const char *const endings[] = { ".gz", ".zst", ".xz", ".bz2" };
	struct tc_str name = tc_str_of(path);

	for (size_t i = 0; i < TC_COUNT(endings); i++)
		if (tc_ends(name, tc_str_of(endings[i])))
			name.size -= strlen(endings[i]);
	return name;
}

bool tc_put_file_start(struct tc_buf *buf, const char *path, size_t size)
{
	struct stat info;
	const int fd = stat(path, &info) == 0 && S_ISREG(info.st_mode) ?
			       open(path, O_RDONLY | O_CLOEXEC) :
			       -1;

	if (fd < 0)
		return false;
	struct tc_stream *const stream = tc_stream_unpack(tc_stream_open(fd, 0, INT64_MAX));
	const struct tc_str start = tc_stream_peek(stream, size);
	const bool is_intact = start.size >= size || stream->damage == TC_INTACT;

	tc_put(buf, (struct tc_str){ start.at, TC_MIN(start.size, size) });
	tc_stream_close(stream);
	close(fd);
	return is_intact;
}

/* The earlier file that this one is a packed or unpacked copy of, or NULL. */
static const char *original_of(struct search *s, const char *path)
{
	const uint32_t first = tc_intern(&s->names, tc_unpacked_name(path));

	if (first == s->firsts.count)
		tc_list_add(&s->firsts, tc_str_of(path));
	if (strcmp(s->firsts.items[first], path) == 0)
		return NULL;
	struct tc_buf earlier = { 0 }, later = { 0 };

	tc_put_file_start(&earlier, s->firsts.items[first], COMPARED_SIZE);
	tc_put_file_start(&later, path, COMPARED_SIZE);
	const bool is_copy = later.size && tc_starts(tc_content(&earlier), tc_content(&later));

	tc_buf_free(&earlier);
	tc_buf_free(&later);
	return is_copy ? s->firsts.items[first] : NULL;
}

static void add_file(struct search *s, const char *path, bool was_named)
{
	const char *const original = original_of(s, path);

	if (original)
		tc_log_say(s->log, "warning: %s: it is a copy of %s, so %s", path, original,
			   was_named ? "its calls count twice" : "it is left out");
	if (!original || was_named)
		tc_list_add(s->files, tc_str_of(path));
}

static int may_be_trace(const struct dirent *entry)
{
	static const char *const indexes[] = { ".zindex", ".idx", ".dftindex", ".DS_Store" };
	const struct tc_str name = tc_str_of(entry->d_name);

	for (size_t i = 0; i < TC_COUNT(indexes); i++)
		if (tc_ends(name, tc_str_of(indexes[i])))
			return false;
	return !tc_starts(name, TC_STR("._")); /* macOS leaves these beside copied files */
}

static bool is_within(const char *path, const char *folder)
{
	const size_t size = strlen(folder);

	return strncmp(path, folder, size) == 0 && (size == 1 || !path[size] || path[size] == '/');
}

/* Whether a link leads to something that the search reaches anyway, or to a folder above it. */
static bool is_needless_link(const struct search *s, const char *path)
{
	struct stat info;
	char *const target =
		lstat(path, &info) == 0 && S_ISLNK(info.st_mode) ? realpath(path, NULL) : NULL;
	const bool is_needless =
		target && (is_within(s->root, target) ||
			   (is_within(target, s->root) && !strstr(target + strlen(s->root), "/.")));

	if (is_needless)
		tc_log_say(s->log, "warning: %s: this link leads back to %s, so it is left out",
			   path, target);
	free(target);
	return is_needless;
}

static bool holds_results(struct tc_buf *folder)
{
	const size_t size = folder->size;

	TC_PUT(folder, "/.tc/");
	const bool found = access(tc_terminated(folder), F_OK) == 0;

	folder->size = size;
	tc_terminated(folder);
	return found;
}

static bool enters_first_time(struct search *s, const char *folder)
{
	char *const real = realpath(folder, NULL);
	const uint32_t entered = s->folders.count;
	const bool is_new = !real || tc_intern(&s->folders, tc_str_of(real)) == entered;

	free(real);
	return is_new;
}

/* Hidden files count, because DLIO hides its traces. Hidden folders do not. */
static void add_folder(struct search *s, const char *folder)
{
	const char *const slash = tc_ends(tc_str_of(folder), TC_STR("/")) ? "" : "/";
	struct dirent **entries;
	struct tc_buf path = { 0 };
	struct stat info;
	const int count = scandir(folder, &entries, may_be_trace, versionsort);

	if (count < 0) {
		tc_log_fail(s->log, "%s: %s", folder, strerror(errno));
		return;
	}
	for (int i = 0; i < count; free(entries[i++])) {
		path.size = 0;
		tc_putf(&path, "%s%s%s", folder, slash, entries[i]->d_name);
		/* A broken link is listed, so that opening it fails with its name. */
		const bool is_file =
			stat(tc_terminated(&path), &info) != 0 || S_ISREG(info.st_mode);

		if ((!is_file && (!S_ISDIR(info.st_mode) || entries[i]->d_name[0] == '.')) ||
		    (s->leave_out && s->leave_out(path.at, path.at + s->root_size, s->context)) ||
		    is_needless_link(s, path.at))
			continue;
		if (is_file)
			add_file(s, path.at, false);
		else if (!holds_results(&path) && enters_first_time(s, path.at))
			add_folder(s, path.at);
	}
	free(entries);
	tc_buf_free(&path);
}

void tc_list_traces(struct tc_list *files, char *const *paths, size_t count, struct tc_log *log,
		    tc_file_filter *leave_out, void *context)
{
	struct search s = {
		.files = files, .log = log, .leave_out = leave_out, .context = context
	};
	struct stat info;

	for (size_t i = 0; i < count; i++) {
		const size_t before = files->count;

		s.root = stat(paths[i], &info) == 0 && S_ISDIR(info.st_mode) ?
				 realpath(paths[i], NULL) :
				 NULL;
		s.root_size = strlen(paths[i]) + !tc_ends(tc_str_of(paths[i]), TC_STR("/"));
		if (s.root)
			add_folder(&s, paths[i]);
		else
			add_file(&s, paths[i], true);
		if (files->count == before)
			tc_log_say(log, "warning: %s: no trace files in this directory", paths[i]);
		free(s.root);
		tc_intern_free(&s.folders);
	}
	tc_intern_free(&s.names);
	tc_list_free(&s.firsts);
}

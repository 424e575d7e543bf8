#include "folders.h"

#include "intern.h"
#include "results.h"
#include "sniff.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct search {
	struct tc_files *files;
	struct tc_intern identities; /* of the files so far, in the order of the list */
	char *root;		     /* the real path of the folder that was named */
	size_t root_size;	     /* of its path as it was named, with a slash */
	struct tc_intern folders;    /* the real paths of those entered */
};

void tc_leave_out(struct tc_files *files, const char *path, const char *format, ...)
{
	TC_FORMAT(why, format);
	if (files->tell)
		files->tell(path, why, files->context);
	else
		tc_tell(files->log, (struct tc_message){ TC_WARNING, .file = path }, "left out: %s",
			why);
}

static bool is_link(const char *path)
{
	struct stat info;

	return lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
}

/*
 * Of two names for one file, keeps the one that is no link. A missing file is listed too, so that
 * reading it fails with its name.
 */
static void add_file(struct search *s, const char *path, struct tc_file file)
{
	struct tc_files *const files = s->files;
	const struct stat *const info = &file.info;
	const uint64_t identity[] = { info->st_dev, info->st_ino, (uint64_t)info->st_size,
				      S_ISREG(info->st_mode) ? 0 : files->count + 1 };
	const uint32_t number = tc_intern(&s->identities, TC_BYTES(identity));

	TC_GROW(files->all, files->capacity, number + (size_t)1);
	struct tc_file *const kept = &files->all[number];

	file.path = tc_strdup(tc_str_of(path));
	if (number == files->count) {
		files->all[files->count++] = file;
		return;
	}
	if (is_link(kept->path) && !is_link(path)) {
		char *const link = kept->path;

		kept->path = file.path;
		file.path = link;
	}
	if (strcmp(file.path, kept->path) == 0)
		tc_leave_out(files, path, "it is named twice, and is read once");
	else
		tc_leave_out(files, file.path, "it is the same file as %s", kept->path);
	tc_free(file.path);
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
	char *const target = realpath(path, NULL);
	const bool is_needless =
		target && (is_within(s->root, target) ||
			   (is_within(target, s->root) && !strstr(target + strlen(s->root), "/.")));

	if (is_needless)
		tc_leave_out(s->files, path, "this link leads back into the folder, or above it");
	tc_free(target);
	return is_needless;
}

static bool enters_first_time(struct search *s, const char *folder)
{
	char *const real = realpath(folder, NULL);
	const uint32_t entered = s->folders.count;
	const bool is_new = !real || tc_intern(&s->folders, tc_str_of(real)) == entered;

	tc_free(real);
	return is_new;
}

static bool holds_results(struct dirent **entries, int count)
{
	while (count--)
		if (strcmp(entries[count]->d_name, TC_CACHE) == 0)
			return true;
	return false;
}

static bool is_skipped(const struct search *s, const char *path, const char *inside)
{
	return s->files->skips && s->files->skips(path, inside, s->files->context);
}

/* Hidden files count, because DLIO hides its traces. Hidden folders do not. */
static void add_folder(struct search *s, const char *folder, bool is_among_results)
{
	const char *const slash = tc_ends(tc_str_of(folder), TC_STR("/")) ? "" : "/";
	struct dirent **entries;
	struct tc_buf path = { 0 };
	const int count = scandir(folder, &entries, may_be_trace, versionsort);

	if (count < 0) {
		tc_log_fail(s->files->log, "%s: %s", folder, strerror(errno));
		return;
	}
	is_among_results |= holds_results(entries, count);
	for (int i = 0; i < count; tc_free(entries[i++])) {
		const char *const name = entries[i]->d_name;
		struct tc_file file = { .is_among_results = is_among_results };

		path.size = 0;
		tc_putf(&path, "%s%s%s", folder, slash, name);
		const bool is_file =
			stat(tc_terminated(&path), &file.info) != 0 || S_ISREG(file.info.st_mode);

		if (is_file ? is_among_results && tc_result_named(name) != TC_RESULTS &&
				      !tc_parser_of(tc_sniff(path.at, NULL)) :
			      !S_ISDIR(file.info.st_mode) || name[0] == '.')
			continue;
		if (is_skipped(s, path.at, path.at + s->root_size) ||
		    (entries[i]->d_type != DT_REG && is_link(path.at) &&
		     is_needless_link(s, path.at)))
			continue;
		if (is_file)
			add_file(s, path.at, file);
		else if (enters_first_time(s, path.at))
			add_folder(s, path.at, is_among_results);
	}
	tc_free(entries);
	tc_buf_free(&path);
}

void tc_find_files(struct tc_files *files, char *const *paths, size_t count)
{
	struct search s = { .files = files };

	for (size_t i = 0; i < count; i++) {
		struct tc_file file = { .was_named = true };

		if (strcmp(paths[i], "-") != 0)
			stat(paths[i], &file.info);
		s.root = S_ISDIR(file.info.st_mode) ? realpath(paths[i], NULL) : NULL;
		s.root_size = strlen(paths[i]) + !tc_ends(tc_str_of(paths[i]), TC_STR("/"));
		if (s.root)
			add_folder(&s, paths[i], false);
		else if (!is_skipped(&s, paths[i], paths[i]))
			add_file(&s, paths[i], file);
		tc_free(s.root);
		tc_intern_free(&s.folders);
	}
	tc_intern_free(&s.identities);
}

void tc_files_free(struct tc_files *files)
{
	for (size_t i = 0; i < files->count; i++)
		tc_free(files->all[i].path);
	tc_free(files->all);
}

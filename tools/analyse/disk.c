#include "disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)
#define OPEN_FOLDERS 8

const char *path_in(struct tc_buf *buf, const char *folder, const char *name)
{
	buf->size = 0;
	tc_putf(buf, "%s/%s", folder, name);
	return tc_terminated(buf);
}

static int open_in(const char *folder, const char *name, int flags)
{
	struct tc_buf path = { 0 };
	const int fd = open(path_in(&path, folder, name), flags | O_CLOEXEC, 0666);

	tc_buf_free(&path);
	return fd;
}

static bool fail_on(struct tc_tool *t, const char *folder, const char *name)
{
	return tc_fail(t, "%s/%s: %s", folder, name, strerror(errno));
}

bool load_file(struct tc_buf *content, const char *folder, const char *name)
{
	const int fd = open_in(folder, name, O_RDONLY);
	ssize_t size;

	content->size = 0;
	if (fd < 0)
		return false;
	while ((size = read(fd, tc_room(content, READ_SIZE), READ_SIZE)) > 0)
		content->size += (size_t)size;
	close(fd);
	return size == 0;
}

bool read_file(struct tc_tool *t, struct tc_buf *content, const char *folder, const char *name)
{
	return load_file(content, folder, name) || fail_on(t, folder, name);
}

bool write_file(struct tc_tool *t, const char *folder, const char *name, struct tc_str content)
{
	const int fd = open_in(folder, name, O_WRONLY | O_CREAT | O_TRUNC);
	const bool written = fd >= 0 && tc_write_all(fd, content);

	return (fd >= 0 && close(fd) == 0 && written) || fail_on(t, folder, name);
}

bool exists_in(const char *folder, const char *name)
{
	struct tc_buf path = { 0 };
	const bool exists = access(path_in(&path, folder, name), F_OK) == 0;

	tc_buf_free(&path);
	return exists;
}

/* A file that is missing counts, so that reading it fails with its name. */
bool has_content(const char *folder, const char *name)
{
	struct tc_buf path = { 0 };
	struct stat info;
	const bool is_empty = stat(path_in(&path, folder, name), &info) == 0 && !info.st_size;

	tc_buf_free(&path);
	return !is_empty;
}

bool move_into(struct tc_tool *t, const char *path, const char *folder, const char *name)
{
	struct tc_buf target = { 0 };
	const bool moved =
		rename(path, path_in(&target, folder, name)) == 0 || fail_on(t, folder, name);

	tc_buf_free(&target);
	return moved;
}

bool make_folder(struct tc_tool *t, const char *path)
{
	for (const char *end = path; *end && tc_ok(t);) {
		end = strchrnul(end + 1, '/');
		char *const folder = tc_strdup(tc_between(path, end));

		if (access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
			tc_fail(t, "%s: %s", folder, strerror(errno));
		free(folder);
	}
	return tc_ok(t);
}

char *make_scratch(struct tc_tool *t, const char *parent, const char *prefix)
{
	struct tc_buf path = { 0 };

	tc_putf(&path, "%s/%s.XXXXXX", parent, prefix);
	tc_terminated(&path);
	if (mkdtemp(path.at))
		return path.at;
	tc_fail(t, "%s: %s", parent, strerror(errno));
	tc_buf_free(&path);
	return NULL;
}

void list_folder(struct tc_list *names, const char *folder)
{
	struct dirent **entries = NULL;
	const int count = scandir(folder, &entries, NULL, alphasort);

	for (int i = 0; i < count; free(entries[i++]))
		if (entries[i]->d_name[0] != '.')
			tc_list_add(names, tc_str_of(entries[i]->d_name));
	free(entries);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
	(void)info, (void)type, (void)place;
	remove(path);
	return 0;
}

void remove_tree(const char *path)
{
	nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool next_piece(struct tc_str *rest, char separator, struct tc_str *piece)
{
	if (!rest->size)
		return false;
	const char *const end = rest->at + rest->size;
	const char *const found = memchr(rest->at, separator, rest->size);

	*piece = tc_between(rest->at, found ? found : end);
	*rest = tc_between(found ? found + 1 : end, end);
	return true;
}

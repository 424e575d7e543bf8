#include "disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <isa-l/crc64.h>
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

static bool fail_on(struct tc_tool *t, const char *folder, const char *name)
{
	return tc_fail(t, "%s/%s: %s", folder, name, strerror(errno));
}

bool load_path(struct tc_buf *content, const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size;

	content->size = 0;
	if (fd < 0)
		return false;
	while ((size = read(fd, tc_room(content, READ_SIZE), READ_SIZE)) > 0)
		content->size += (size_t)size;
	close(fd);
	return size == 0;
}

bool load_file(struct tc_buf *content, const char *folder, const char *name)
{
	struct tc_buf path = { 0 };
	const bool is_loaded = load_path(content, path_in(&path, folder, name));

	tc_buf_free(&path);
	return is_loaded;
}

bool read_file(struct tc_tool *t, struct tc_buf *content, const char *folder, const char *name)
{
	return load_file(content, folder, name) || fail_on(t, folder, name);
}

bool write_path(struct tc_tool *t, const char *path, struct tc_str content)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	const bool written = fd >= 0 && tc_write_all(fd, content);

	return (fd >= 0 && close(fd) == 0 && written) ||
	       tc_fail(t, "%s: %s", path, strerror(errno));
}

bool write_file(struct tc_tool *t, const char *folder, const char *name, struct tc_str content)
{
	struct tc_buf path = { 0 };

	write_path(t, path_in(&path, folder, name), content);
	tc_buf_free(&path);
	return tc_ok(t);
}

static bool copy_file(const char *path, int to)
{
	static char block[READ_SIZE];
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size;

	if (fd < 0)
		return false;
	while ((size = read(fd, block, sizeof(block))) > 0 &&
	       tc_write_all(to, (struct tc_str){ block, (size_t)size }))
		continue;
	close(fd);
	return size == 0;
}

bool append_file(struct tc_tool *t, const char *from, const char *to)
{
	if (access(to, F_OK) != 0 && rename(from, to) == 0)
		return true;
	const int fd = open(to, O_WRONLY | O_APPEND | O_CLOEXEC);
	const bool written = fd >= 0 && copy_file(from, fd);

	return (fd >= 0 && close(fd) == 0 && written) || tc_fail(t, "%s: %s", to, strerror(errno));
}

uint64_t checksum(uint64_t so_far, struct tc_str bytes)
{
	return crc64_ecma_refl(so_far, (const unsigned char *)bytes.at, bytes.size);
}

uint64_t add_checksum(uint64_t so_far, const char *folder, const char *name)
{
	static char block[READ_SIZE];
	struct tc_buf path = { 0 };
	const int fd = open(path_in(&path, folder, name), O_RDONLY | O_CLOEXEC);
	ssize_t size = -1;

	so_far = checksum(so_far, tc_str_of(name));
	while (fd >= 0 && (size = read(fd, block, sizeof(block))) > 0)
		so_far = checksum(so_far, (struct tc_str){ block, (size_t)size });
	if (fd >= 0)
		close(fd);
	tc_buf_free(&path);
	return checksum(so_far, TC_BYTES(size));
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
		tc_free(folder);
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

	for (int i = 0; i < count; tc_free(entries[i++]))
		if (entries[i]->d_name[0] != '.')
			tc_list_add(names, tc_str_of(entries[i]->d_name));
	tc_free(entries);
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

#include "io.h"

enum call_class { READ, READ_ITEMS, WRITE, WRITE_ITEMS, SYNC, METADATA, OTHER, NOT_IO, CLASSES };

static const struct {
	char op[TC_PAD + 16]; /* padded */
	const char *names;
} classes[CLASSES] = {
	[READ] = { "\"read\"",
		   "read pread pread64 readv preadv preadv64 preadv2 preadv64v2 __read_chk __pread_chk __pread64_chk" },
	[READ_ITEMS] = { "\"read\"", "fread fread_unlocked __fread_chk" },
	[WRITE] = { "\"write\"",
		    "write pwrite pwrite64 writev pwritev pwritev64 pwritev2 pwritev64v2" },
	[WRITE_ITEMS] = { "\"write\"", "fwrite fwrite_unlocked" },
	[SYNC] = { "\"sync\"", "sync fsync fdatasync msync syncfs sync_file_range fflush" },
	[METADATA] = { "\"metadata\"",
		       "open open64 openat openat64 openat2 creat creat64 close fopen fopen64 fdopen freopen fclose "
		       "opendir fdopendir readdir readdir64 rewinddir closedir getdents getdents64 "
		       "seek lseek lseek64 fseek fseeko fseeko64 ftell ftello ftello64 rewind "
		       "stat stat64 lstat lstat64 fstat fstat64 fstatat fstatat64 newfstatat statx statfs fstatfs statvfs "
		       "__xstat __xstat64 __lxstat __lxstat64 __fxstat __fxstat64 __fxstatat __fxstatat64 "
		       "access faccessat fcntl fcntl64 flock truncate truncate64 ftruncate ftruncate64 "
		       "link linkat symlink symlinkat readlink readlinkat unlink unlinkat remove rename renameat renameat2 "
		       "mkdir mkdirat rmdir mknod mkfifo chdir chmod fchmod chown fchown lchown utime utimes utimensat umask" },
	[OTHER] = { "\"other\"",
		    "mmap mmap64 munmap dup dup2 dup3 fallocate posix_fallocate posix_fadvise ioctl sendfile" },
	/* DFTracer files these under POSIX. */
	[NOT_IO] = { "",
		     "fork vfork exec execl execle execlp execv execve execvp execvpe exit _exit kill wait waitpid sysconf" },
};

static void list_calls(struct io_calls *calls)
{
	for (size_t class = 0; class < CLASSES; class ++) {
		for (const char *name = classes[class].names; *name; name += *name == ' ') {
			const size_t size = strcspn(name, " ");

			calls->classes[tc_intern(&calls->names, (struct tc_str){ name, size })] =
				(uint8_t) class;
			name += size;
		}
	}
}

bool is_libc_layer(struct tc_str cat)
{
	return TC_IS(cat, "POSIX") || TC_IS(cat, "STDIO") || TC_IS(cat, "posix") ||
	       TC_IS(cat, "stdio");
}

/* Outside these layers, a function called "read" is the application's own, unless it has a file. */
static bool may_be_io(const struct tc_record *record, struct tc_str cat)
{
	return TC_IS(cat, "sys") || TC_IS(cat, "c") || TC_IS(cat, "libc") ||
	       tc_starts(cat, TC_STR("custom")) || tc_has(record, ARG_FHASH) ||
	       tc_has(record, ARG_SIZE_SUM);
}

static enum call_class classify(struct io_calls *calls, const struct tc_record *record,
				struct tc_str cat)
{
	const bool libc = is_libc_layer(cat);

	if (!libc && !may_be_io(record, cat))
		return NOT_IO;
	if (TC_UNLIKELY(!calls->names.count))
		list_calls(calls);
	const uint32_t number = tc_intern_find(&calls->names, tc_unquoted(tc_get(record, NAME)));

	return number != TC_NONE ? calls->classes[number] : libc ? OTHER : NOT_IO;
}

/* A pair may have its result at its end. */
static struct tc_str argument(const struct event *event, tc_field field)
{
	return tc_get(event->closing && tc_has(event->closing, field) ? event->closing :
									event->record,
		      field);
}

static int64_t positive(struct tc_str value)
{
	int64_t number;

	return value.size && tc_to_int(value, &number) && number > 0 ? number : 0;
}

static int64_t product(int64_t a, int64_t b)
{
	int64_t result;

	return __builtin_mul_overflow(a, b, &result) ? 0 : result;
}

static int64_t bytes_moved(const struct event *event, enum call_class class, struct tc_str cat)
{
	const bool items = class == READ_ITEMS || class == WRITE_ITEMS;
	const struct tc_str ret = argument(event, ARG_RET), ret_sum = argument(event, ARG_RET_SUM);
	const struct tc_str size = argument(event, ARG_SIZE),
			    size_sum = argument(event, ARG_SIZE_SUM);
	/* In an aggregate, a plain value is one that every call had. */
	const int64_t calls = event->kind == TC_AGGREGATE ? event->count : 1;

	if (!ret.size && !ret_sum.size) {
		/* DataCrumbs gives the bytes; in DFTracer's libc layers `size` is an item's width.
		 */
		if (size_sum.size)
			return positive(size_sum);
		return class <= WRITE_ITEMS && !is_libc_layer(cat) ?
			       product(positive(size), calls) :
			       0;
	}
	if (class > WRITE_ITEMS)
		return positive(size_sum);
	const int64_t returned = ret_sum.size ? positive(ret_sum) : product(positive(ret), calls);

	if (!items)
		return returned;
	const struct tc_str least = argument(event, ARG_SIZE_MIN);

	return product(returned,
		       positive(least.size && tc_equal(least, argument(event, ARG_SIZE_MAX)) ?
					least :
					size));
}

struct io io_of(struct io_calls *calls, const struct event *event)
{
	const struct tc_str cat = tc_unquoted(tc_get(event->record, CAT));

	if (event->kind == TC_EVENT)
		return (struct io){ 0 };
	const enum call_class class = classify(calls, event->record, cat);

	if (class == NOT_IO)
		return (struct io){ .size = positive(argument(event, ARG_SIZE_SUM)) };
	return (struct io){ (struct tc_str){ classes[class].op,
					     tc_plain_run(classes[class].op + 1) + 2 },
			    bytes_moved(event, class, cat) };
}

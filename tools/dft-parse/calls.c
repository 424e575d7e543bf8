#include "calls.h"

#include <fnmatch.h>
#include <stdlib.h>

#define LONGEST_NAME 63
#define MAX_REMEMBERED 4096

/* The first row that fits counts. Names are in their plain form: see plain_name. */
static const struct call table[] = {
	/* POSIX. DFTracer gives sendfile the file that it writes, copy_file_range the one it reads.
	 */
	{ READ, RETURNED, "read pread readv preadv preadv2 preadv64v2 copy_file_range" },
	{ WRITE, RETURNED, "write pwrite writev pwritev pwritev2 pwritev64v2 sendfile" },
	{ SYNC, NO_BYTES, "sync fsync fdatasync msync syncfs sync_file_range" },
	{ METADATA, NO_BYTES,
	  "open openat openat2 creat close close_range mkstemp mkstemps mkostemp mkostemps mkdtemp "
	  "seek lseek llseek fcntl flock lockf truncate ftruncate "
	  "stat lstat fstat fstatat newstat newlstat newfstat newfstatat statx "
	  "xstat lxstat fxstat fxstatat statfs fstatfs statvfs fstatvfs pathconf fpathconf "
	  "access eaccess euidaccess faccessat faccessat2 realpath canonicalize_file_name "
	  "link linkat symlink symlinkat readlink readlinkat unlink unlinkat remove "
	  "rename renameat renameat2 mknod mknodat xmknod xmknodat mkfifo mkfifoat "
	  "mkdir mkdirat rmdir chdir fchdir getcwd opendir fdopendir closedir readdir readdir_r "
	  "readdir64_r rewinddir seekdir telldir scandir scandirat getdents ftw nftw "
	  "chmod fchmod lchmod fchmodat chown fchown lchown fchownat umask "
	  "utime utimes lutimes futimes futimesat futimens utimensat "
	  "getxattr [fl]getxattr setxattr [fl]setxattr listxattr [fl]listxattr "
	  "removexattr [fl]removexattr" },
	{ OTHER, NO_BYTES,
	  "mmap munmap dup dup2 dup3 ioctl fallocate posix_fallocate posix_fadvise fadvise "
	  "readahead splice" },
	/* These control processes or memory, though DFTracer files them under POSIX and STDIO. */
	{ NO_OP, NO_BYTES,
	  "fork vfork clone exec execl execle execlp execv execve execvp execvpe exit kill wait "
	  "waitpid popen pclose sysconf mprotect mlock munlock mlockall munlockall" },

	/* STDIO */
	{ READ, ITEMS, "fread" },
	{ READ, RETURNED, "getline getdelim" },
	{ READ, LINE_READ, "fgets" },
	{ READ, CHARACTER, "fgetc getc getchar" },
	{ READ, WORD, "getw" },
	{ READ, NO_BYTES, "fscanf vfscanf scanf vscanf" },
	{ WRITE, ITEMS, "fwrite" },
	{ WRITE, RETURNED, "fprintf vfprintf printf vprintf dprintf vdprintf" },
	{ WRITE, STRING, "fputs" },
	{ WRITE, LINE, "puts" },
	{ WRITE, CHARACTER, "fputc putc putchar" },
	{ WRITE, WORD, "putw" },
	{ WRITE, NO_BYTES, "perror" },
	{ SYNC, NO_BYTES, "fflush" },
	{ METADATA, NO_BYTES,
	  "fopen fdopen freopen fclose tmpfile fseek fseeko ftell ftello fgetpos fsetpos rewind" },

	/* MPI-IO and HDF5 return a status, and count elements of a type that the trace does not
	   size. */
	{ READ, NO_BYTES, "MPI_File_read* MPI_File_iread* H5[AD]read* H5DOread* H5FDread*" },
	{ WRITE, NO_BYTES,
	  "MPI_File_write* MPI_File_iwrite* H5[AD]write* H5DOwrite* H5DOappend H5FDwrite*" },
	{ SYNC, NO_BYTES, "MPI_File_sync H5[DFGOT]flush* H5FDflush" },
	{ METADATA, NO_BYTES,
	  "MPI_File_open MPI_File_close MPI_File_delete MPI_File_seek* MPI_File_[gs]et_size "
	  "MPI_File_get_position* MPI_File_set_view "
	  "H5[ADFGO]open* H5[ADFGL]create* H5[ADFGO]close* H5Freopen* H5Fmount H5Funmount H5Fis_* "
	  "H5Fget_filesize H5[AFL]delete* H5[ALO]exists* H5[AFGLO]get_info* H5[AGL]iterate* "
	  "H5[LO]visit* H5[LO]copy* H5[GL]move* H5[GO]link* H5Gunlink H5Arename* H5Dset_extent* "
	  "H5Dextend H5[DGOT]refresh* H5Tcommit H5Tcommit[12_]* H5Topen*" },
	/* HDF5's other interfaces (property lists, dataspaces, types) work in memory. */
	{ OTHER, NO_BYTES, "MPI_File_* H5[ADFGLO][a-z]*" },
};

/* Without what glibc adds to a call's name: __fread_unlocked_chk is fread, __open64_2 is open. */
static struct tc_str plain_name(struct tc_str name)
{
	static const char *const prefixes[] = { "_", "_", "isoc99_", "isoc23_", "IO_" };
	static const char *const suffixes[] = { "_chk", "_2", "_unlocked", "_time64", "64" };

	for (size_t i = 0; i < TC_COUNT(prefixes); i++)
		if (tc_starts(name, tc_str_of(prefixes[i])))
			name = tc_between(name.at + strlen(prefixes[i]), name.at + name.size);
	for (size_t i = 0; i < TC_COUNT(suffixes); i++)
		if (tc_ends(name, tc_str_of(suffixes[i])))
			name.size -= strlen(suffixes[i]);
	return name;
}

static bool is_listed(const char *name, const char *list)
{
	for (size_t size; *list; list += size + (list[size] == ' ')) {
		char pattern[LONGEST_NAME + 1] = "";

		size = strcspn(list, " ");
		if (*list == *name || *list == '[') {
			memcpy(pattern, list, size);
			if (fnmatch(pattern, name, 0) == 0)
				return true;
		}
	}
	return false;
}

static uint8_t search_table(struct tc_str name)
{
	char terminated[LONGEST_NAME + 1] = "";
	uint8_t row = 0;

	tc_print(terminated, plain_name(name));
	while (row < TC_COUNT(table) && !is_listed(terminated, table[row].names))
		row++;
	return row;
}

const struct call *calls_find(struct calls *calls, struct tc_str name)
{
	if (name.size > LONGEST_NAME)
		return NULL;
	uint32_t number = tc_intern_find(&calls->names, name);

	if (TC_UNLIKELY(number == TC_NONE)) {
		if (calls->names.count == MAX_REMEMBERED)
			tc_intern_free(&calls->names);
		number = tc_intern(&calls->names, name);
		TC_GROW(calls->row_of, calls->capacity, calls->names.count);
		calls->row_of[number] = search_table(name);
	}
	return calls->row_of[number] < TC_COUNT(table) ? &table[calls->row_of[number]] : NULL;
}

void calls_free(struct calls *calls)
{
	tc_intern_free(&calls->names);
	free(calls->row_of);
}

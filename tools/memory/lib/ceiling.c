#include "ceiling.h"

#include "mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define MIB (INT64_C(1) << 20)
#define LEAST_CEILING (16 * MIB)
#define LOW_CEILING (128 * MIB)
#define LEAST_MAPPED (12 * MIB) /* with the code; less would be needed again at once */
#define SMALL (256 << 10)	/* a block that is not worth a look at the usage */
#define LEAST_MARGIN (4 * MIB)
#define LONGEST_US 100000
#define TOUCHED_PER_US (32 << 10) /* one fault maps 64 KiB */

/* In bytes. `reserved` is the private memory, touched or not. */
struct usage {
	int64_t resident, of_files, reserved;
};

static struct {
	struct tc_tool *tool;
	int64_t bytes, most_reserved, page_size;
	int64_t margin;	   /* for what is touched between two looks */
	size_t until_look; /* the bytes that may be asked for before the next */
	bool is_heap_full;
	struct tc_mapped file;
} ceiling;

/* Safe in a signal handler. */
static struct usage measure(void)
{
	enum { RESIDENT = 1, SHARED, DATA = 5, COLUMNS = 8 };
	int64_t pages[COLUMNS] = { 0 }, *column = pages;
	char line[160];
	const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
	const ssize_t size = read(statm, line, sizeof(line));

	close(statm);
	for (ssize_t i = 0; i < size && column < pages + COLUMNS; i++)
		if (tc_is_digit(line[i]))
			*column = *column * 10 + (line[i] - '0');
		else
			column++;
	return (struct usage){ pages[RESIDENT] * ceiling.page_size,
			       pages[SHARED] * ceiling.page_size, pages[DATA] * ceiling.page_size };
}

/* Any instruction may touch a page, so only a clock can notice. */
static void watch(int unused)
{
	const int error = errno;
	const struct usage now = measure();

	(void)unused;
	if (now.resident > ceiling.bytes - ceiling.margin && now.of_files > LEAST_MAPPED)
		tc_mapped_give_back(&ceiling.file);
	errno = error;
}

/* The first call starts the watch. */
static void *take_from_file(size_t size)
{
	const struct timeval period = { 0, TC_MIN(ceiling.margin / TOUCHED_PER_US, LONGEST_US) };
	const bool is_first = !ceiling.file.start;

	ceiling.is_heap_full = false; /* a failure's message needs memory too */
	void *const memory = tc_mapped_take(&ceiling.file, size);

	if (!memory) {
		ceiling.most_reserved = INT64_MAX;
		tc_fail_to_write(&ceiling.tool->log, "%s", ceiling.file.spill.failure.at);
	} else if (is_first) {
		sigaction(SIGALRM,
			  &(struct sigaction){ .sa_handler = watch, .sa_flags = SA_RESTART }, NULL);
		setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	}
	ceiling.is_heap_full = memory;
	return memory;
}

/* It looks again once a quarter of the room has been asked for, since others take memory too. */
static bool fits_in_heap(size_t size)
{
	if (size < ceiling.until_look) {
		ceiling.until_look -= size;
		return !ceiling.is_heap_full;
	}
	const tc_wide room = (tc_wide)ceiling.most_reserved - measure().reserved - size;

	ceiling.is_heap_full = room < 0;
	/* One large block may not fit where small ones still do. */
	ceiling.until_look = room < 0 && size >= SMALL ? 0 : (size_t)TC_MAX(room / 4, SMALL);
	return room >= 0;
}

static void release(void *memory)
{
	if (tc_mapped_owns(&ceiling.file, memory))
		tc_mapped_release(&ceiling.file, memory);
	else
		free(memory);
}

static void *resize(void *memory, size_t count, size_t size)
{
	const bool is_mapped = tc_mapped_owns(&ceiling.file, memory);

	if (__builtin_mul_overflow(count, size, &size))
		return NULL;
	if (!is_mapped && fits_in_heap(size))
		return realloc(memory, size);
	const size_t held = is_mapped ? tc_mapped_size(memory) : malloc_usable_size(memory);
	void *const moved = size <= held ? memory : take_from_file(size);

	if (memory && moved && moved != memory) {
		memcpy(moved, memory, held);
		release(memory);
	}
	return moved;
}

static void *zeroed(size_t count, size_t size)
{
	if (__builtin_mul_overflow(count, size, &size))
		return NULL;
	return fits_in_heap(size) ? calloc(1, size) : take_from_file(size);
}

bool tc_set_ceiling(struct tc_tool *t, int64_t bytes)
{
	ceiling.tool = t;
	ceiling.bytes = TC_MAX(bytes, LEAST_CEILING);
	ceiling.margin = TC_MAX(ceiling.bytes / 8, LEAST_MARGIN);
	ceiling.page_size = sysconf(_SC_PAGESIZE);
	const bool is_low = ceiling.bytes < LOW_CEILING;

	/* Under a low one, the code and the margin leave the file little room. */
	ceiling.most_reserved = measure().reserved + ceiling.bytes / (is_low ? 3 : 2);
	if (is_low) { /* freed memory is then not kept for later */
		mallopt(M_MMAP_THRESHOLD, SMALL);
		mallopt(M_TRIM_THRESHOLD, 4 * SMALL);
	}
	t->out.relay.is_off = is_low; /* the kernel's memory counts against a job's limit too */
	tc_allocator = (struct tc_allocator){ zeroed, resize, release };
	return tc_ok(t);
}

static void cut_room(int64_t *limit, int64_t used, int64_t shares)
{
	*limit = TC_MIN(*limit, used + (*limit - used) / shares);
}

bool tc_share_ceiling(int64_t shares)
{
	if (ceiling.tool && !ceiling.file.start) {
		const struct usage now = measure();

		cut_room(&ceiling.most_reserved, now.reserved, shares);
		ceiling.until_look = 0;
		cut_room(&ceiling.bytes, now.resident, shares);
	}
	return !ceiling.file.start;
}

bool tc_heed_ceiling(struct tc_tool *t)
{
	const char *const text = getenv(TC_CEILING);
	int64_t bytes;

	if (!text || !*text)
		return tc_ok(t);
	return tc_parse_size(tc_str_of(text), &bytes) ?
		       tc_set_ceiling(t, bytes) :
		       tc_misuse(t, TC_CEILING " takes a size such as 64M or 2G, not '%s'", text);
}

bool tc_keep_freed_memory(void)
{
	if (ceiling.bytes && ceiling.bytes < LOW_CEILING)
		return false;
	mallopt(M_MMAP_THRESHOLD, TC_KEPT_MEMORY);
	mallopt(M_TRIM_THRESHOLD, 2 * TC_KEPT_MEMORY);
	return true;
}

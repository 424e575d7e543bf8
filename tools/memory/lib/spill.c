#include "spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *directory(void)
{
	const char *const chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/tmp";
}

bool tc_spill_fail(struct tc_spill *spill)
{
	const char *const cause = strerror(errno);

	spill->failure.size = 0;
	tc_putf(&spill->failure, "cannot spill to %s: %s; set TMPDIR to a directory with room",
		directory(), cause);
	tc_terminated(&spill->failure);
	return false;
}

/* The file has no name, so even a crash leaves nothing. On NFS it has one, for a moment. */
static bool open_file(struct tc_spill *spill)
{
	struct tc_buf path = { 0 };
	bool is_nameless = true;

	spill->fd = open(directory(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (spill->fd < 0) {
		tc_putf(&path, "%s/tc-spill.XXXXXX", directory());
		tc_terminated(&path);
		spill->fd = mkostemp(path.at, O_CLOEXEC);
		is_nameless = (spill->fd >= 0 && unlink(path.at) == 0) || tc_spill_fail(spill);
	}
	spill->is_open = spill->fd >= 0;
	tc_buf_free(&path);
	return is_nameless;
}

bool tc_spill_write(struct tc_spill *spill, int64_t offset, struct tc_str bytes)
{
	if (!spill->is_open && !open_file(spill))
		return false;
	while (bytes.size) {
		const ssize_t size = pwrite(spill->fd, bytes.at, bytes.size, offset);

		if (size < 0)
			return tc_spill_fail(spill);
		bytes = (struct tc_str){ bytes.at + size, bytes.size - (size_t)size };
		offset += size;
	}
	spill->size = TC_MAX(spill->size, offset);
	return true;
}

bool tc_spill_reserve(struct tc_spill *spill, int64_t size)
{
	if (!spill->is_open && !open_file(spill))
		return false;
	while ((errno = posix_fallocate(spill->fd, spill->size, size - spill->size)) == EINTR)
		continue;
	if (errno)
		return tc_spill_fail(spill);
	spill->size = size;
	return true;
}

bool tc_spill_refill(struct tc_spill *spill, struct tc_spill_reader *reader, size_t size)
{
	if (reader->offset == reader->end)
		return true;
	reader->offset -= (int64_t)reader->rest.size;
	/* One long record must not leave every reader with a long buffer. */
	if (reader->buffer.capacity > 2 * size)
		tc_buf_free(&reader->buffer);
	size = TC_MIN(size, (size_t)(reader->end - reader->offset));
	char *const to = tc_room(&reader->buffer, size);

	for (reader->rest = (struct tc_str){ to, 0 }; reader->rest.size < size;) {
		errno = EIO; /* for a file that ends too soon */
		const ssize_t got = pread(spill->fd, to + reader->rest.size,
					  size - reader->rest.size, reader->offset);

		if (got <= 0)
			return tc_spill_fail(spill);
		reader->rest.size += (size_t)got;
		reader->offset += got;
	}
	return true;
}

void tc_spill_close(struct tc_spill *spill)
{
	if (spill->is_open)
		close(spill->fd);
	tc_buf_free(&spill->failure);
	*spill = (struct tc_spill){ 0 };
}

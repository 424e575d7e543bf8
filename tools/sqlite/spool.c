#include "spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Comes before a row, with its table, and before a cell, with its column. */
struct heading {
	uint32_t number, size;
};

int create_beside(const char *path, struct tc_buf *name)
{
	const char *const slash = strrchr(path, '/');

	tc_put(name, slash ? tc_between(path, slash + 1) : TC_STR(""));
	TC_PUT(name, ".tc-sqlite-XXXXXX");
	tc_terminated(name);
	return mkostemp(name->at, O_CLOEXEC);
}

bool cannot_write(struct tc_tool *t, const char *path)
{
	return tc_fail(t, "cannot write %s: %s", path, strerror(errno));
}

bool open_spool(struct spool *spool, struct tc_tool *t, const char *database)
{
	struct tc_buf name = { 0 };
	const int fd = create_beside(database, &name);

	*spool = (struct spool){ .tool = t, .database = database };
	if (fd < 0 || unlink(name.at) != 0 || !(spool->file = fdopen(fd, "w+")))
		cannot_write(t, database);
	spool->file_buffer = tc_resize(NULL, TC_FLUSH_SIZE, 1);
	if (spool->file)
		setvbuf(spool->file, spool->file_buffer, _IOFBF, TC_FLUSH_SIZE);
	tc_buf_free(&name);
	return tc_ok(t);
}

void close_spool(struct spool *spool)
{
	if (spool->file)
		fclose(spool->file);
	tc_free(spool->file_buffer);
	tc_buf_free(&spool->cells);
	tc_intern_free(&spool->fields.all);
}

void add_cell(struct spool *spool, uint32_t column, struct tc_str value)
{
	const struct heading heading = { column, (uint32_t)value.size };

	tc_put(&spool->cells, TC_BYTES(heading));
	tc_put(&spool->cells, value);
}

void end_row(struct spool *spool, enum table table)
{
	const struct heading heading = { table, (uint32_t)spool->cells.size };

	if (!fwrite(&heading, sizeof(heading), 1, spool->file) ||
	    (heading.size && !fwrite(spool->cells.at, heading.size, 1, spool->file)))
		cannot_write(spool->tool, spool->database);
	spool->cells.size = 0;
}

bool rewind_spool(struct spool *spool)
{
	return fseek(spool->file, 0, SEEK_SET) == 0 || cannot_write(spool->tool, spool->database);
}

bool next_row(struct spool *spool, enum table *table)
{
	struct heading heading;

	spool->cells.size = 0;
	if (fread(&heading, sizeof(heading), 1, spool->file)) {
		*table = heading.number;
		spool->cells.size =
			fread(tc_room(&spool->cells, heading.size), 1, heading.size, spool->file);
		if (spool->cells.size == heading.size)
			return true;
	} else if (feof(spool->file)) {
		return false;
	}
	return tc_fail(spool->tool, "cannot read back the rows kept beside %s", spool->database);
}

bool take_cell(struct tc_str *cells, uint32_t *column, struct tc_str *value)
{
	struct heading heading;

	if (!cells->size)
		return false;
	memcpy(&heading, cells->at, sizeof(heading));
	*column = heading.number;
	*value = (struct tc_str){ cells->at + sizeof(heading), heading.size };
	*cells = tc_between(value->at + value->size, cells->at + cells->size);
	return true;
}

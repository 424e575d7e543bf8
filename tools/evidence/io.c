#include "io.h"

#include "family.h"
#include "fields.h"

#include <stdlib.h>

/* A thread's further families have no name, and its files' cursors are forgotten. */
#define MAX_FILES 65536

enum op_class { READ, WRITE, METADATA, OTHER, CLASSES };

struct open_file {
	word family;
	bool is_channel;
	struct cursor cursor;
};

/* The rows that a call went to. */
struct counted {
	bool is_known;
	uint32_t by_file, by_process;
};

struct inner_io {
	uint32_t depth; /* of the spans that hold it */
	int64_t start;
	tc_wide time;
	struct counted last[CLASSES];
};

/* A read from a pipe, a socket or a terminal lasts until someone writes, whatever its size. */
static bool is_channel(struct tc_str file)
{
	static const char *const starts[] = { "pipe:",	   "socket:",  "anon_inode:",
					      "/dev/pts/", "/dev/tty", "/dev/stdin" };

	for (size_t i = 0; i < TC_COUNT(starts); i++)
		if (tc_starts(tc_unquoted(file), tc_str_of(starts[i])))
			return true;
	return false;
}

static word file_family(struct io *io, struct table *table, struct tc_str file)
{
	io->key.size = 0;
	tc_put_family(&io->key, file);
	if (io->families.count < MAX_FILES)
		tc_intern(&io->families, tc_content(&io->key));
	else if (tc_intern_find(&io->families, tc_content(&io->key)) == TC_NONE)
		return 0;
	return family_word(table, file);
}

/* Without a name, a file goes by its descriptor, which is what open returned. */
static struct open_file *find_file(struct io *io, struct table *table,
				   const struct tc_record *record)
{
	const struct tc_str file = tc_get(record, FILE_NAME);

	io->key.size = 0;
	tc_put(&io->key, tc_get(record, CAT));
	tc_put(&io->key,
	       file.size ? file : tc_get(record, tc_has(record, ARG_FD) ? ARG_FD : ARG_RET));
	if (io->file_numbers.count == MAX_FILES)
		tc_intern_free(&io->file_numbers);
	const uint32_t count = io->file_numbers.count;
	const uint32_t number = tc_intern(&io->file_numbers, tc_content(&io->key));

	if (number == count) {
		TC_GROW(io->files, io->files_capacity, number + (size_t)1);
		io->files[number] = (struct open_file){ .family = file_family(io, table, file),
							.is_channel = is_channel(file) };
	}
	return &io->files[number];
}

static enum op_class class_of(struct tc_str op)
{
	return TC_IS(op, "\"read\"")	 ? READ :
	       TC_IS(op, "\"write\"")	 ? WRITE :
	       TC_IS(op, "\"metadata\"") ? METADATA :
					   OTHER;
}

/* The power of two that the size reaches. */
static word size_word(struct io *io, struct table *table, int64_t size)
{
	const int bin = 63 - __builtin_clzll((uint64_t)size);

	if (!io->sizes[bin])
		io->sizes[bin] = number_word(table, INT64_C(1) << bin);
	return io->sizes[bin];
}

static word order_word(struct io *io, struct table *table, enum order order)
{
	if (order != ORDER_UNKNOWN && !io->orders[order])
		io->orders[order] = word_of(table, order == FORWARD ? TC_STR("\"forward\"") :
								      TC_STR("\"backward\""));
	return io->orders[order];
}

static void add_call(struct io *io, struct table *table, const struct span *span,
		     struct inner_io *inner)
{
	const struct tc_record *const record = span->record;
	struct open_file *const file = find_file(io, table, record);
	const struct tc_str op = file->is_channel ? TC_STR("\"other\"") : tc_get(record, OP);
	const enum op_class class = class_of(op);
	const tc_wide own_time = TC_MAX(span->dur - inner->time, 0);
	struct counted *const counted = &inner->last[class];
	struct key key = { IO, { word_of(table, op) } };
	int64_t size;

	if (class == METADATA) {
		follow_metadata(&file->cursor, record);
	} else if (class != OTHER && tc_to_int(tc_get(record, SIZE), &size) && size > 0) {
		key.words[1] = size_word(io, table, size);
		if (tc_has(record, FILE_NAME) || tc_has(record, ARG_FD))
			key.words[2] =
				order_word(io, table, follow_transfer(&file->cursor, record, size));
	}
	inner->time += own_time;
	if (counted->is_known) {
		table->rows[counted->by_file].time += own_time;
		table->rows[counted->by_process].time += own_time;
		return;
	}
	struct entry entry = { .count = 1, .time = own_time };
	const struct key by_process = {
		PROCESS_IO, { key.words[0], key.words[1], key.words[2], span->process }
	};

	counted->is_known = true;
	counted->by_process = table_add(table, &by_process, &entry);
	key.words[3] = word_of(table, tc_get(record, NAME));
	key.words[4] = file->family;
	entry.example = file->family ? tc_get(record, FILE_NAME) : TC_STR("");
	entry.thread = span->thread;
	entry.longest = own_time;
	counted->by_file = table_add(table, &key, &entry);
}

static void join(struct inner_io *sum, const struct inner_io *later)
{
	sum->time += later->time;
	for (size_t i = 0; i < CLASSES; i++)
		if (later->last[i].is_known)
			sum->last[i] = later->last[i];
}

void add_io(struct io *io, struct table *table, const struct span *span)
{
	const bool is_call = tc_has(span->record, OP);

	if (!is_call && (!io->inner_count || io->inner[io->inner_count - 1].depth <= span->depth))
		return;
	struct inner_io within = { .depth = span->depth, .start = span->start };

	/* What began earlier lay in a span that a filter has left out. */
	for (; io->inner_count && io->inner[io->inner_count - 1].depth > span->depth;
	     io->inner_count--)
		if (io->inner[io->inner_count - 1].start >= span->start)
			join(&within, &io->inner[io->inner_count - 1]);
	if (is_call)
		add_call(io, table, span, &within);
	if (io->inner_count && io->inner[io->inner_count - 1].depth == span->depth) {
		join(&io->inner[io->inner_count - 1], &within);
	} else {
		TC_GROW(io->inner, io->inner_capacity, io->inner_count + 1);
		io->inner[io->inner_count++] = within;
	}
}

void io_free(struct io *io)
{
	free(io->inner);
	tc_intern_free(&io->file_numbers);
	free(io->files);
	tc_intern_free(&io->families);
	tc_buf_free(&io->key);
	*io = (struct io){ 0 };
}

#include "descriptors.h"

#include <stdlib.h>

struct descriptors *new_descriptors(void)
{
	return share_descriptors(tc_zeroed(1, sizeof(struct descriptors)));
}

struct descriptors *share_descriptors(struct descriptors *table)
{
	table->users++;
	return table;
}

static struct descriptors *copy(const struct descriptors *table, bool is_exec)
{
	struct descriptors *const fresh = new_descriptors();

	TC_GROW(fresh->all, fresh->capacity, table->count);
	for (size_t i = 0; i < table->count; i++) {
		if (!is_exec || !table->all[i].closes_on_exec) {
			table->all[i].file->users++;
			fresh->all[fresh->count++] = table->all[i];
		}
	}
	tc_put(&fresh->folder, tc_content(&table->folder));
	return fresh;
}

struct descriptors *copy_descriptors(const struct descriptors *table)
{
	return copy(table, false);
}

struct descriptors *descriptors_after_exec(struct descriptors *table)
{
	struct descriptors *const fresh = copy(table, true);

	release_descriptors(table);
	return fresh;
}

void release_descriptors(struct descriptors *table)
{
	if (--table->users)
		return;
	close_descriptors(table, INT64_MIN, INT64_MAX);
	free(table->all);
	tc_buf_free(&table->folder);
	free(table);
}

/* Where `fd` is, or belongs. */
static size_t place_of(const struct descriptors *table, int64_t fd)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (table->all[middle].fd < fd)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct descriptor *find_descriptor(const struct descriptors *table, int64_t fd)
{
	const size_t place = place_of(table, fd);

	return place < table->count && table->all[place].fd == fd ? &table->all[place] : NULL;
}

static void put(struct descriptors *table, struct descriptor descriptor)
{
	descriptor.file->users++;
	close_descriptors(table, descriptor.fd, descriptor.fd);
	const size_t place = place_of(table, descriptor.fd);

	TC_GROW(table->all, table->capacity, table->count + 1);
	memmove(table->all + place + 1, table->all + place,
		(table->count++ - place) * sizeof(*table->all));
	table->all[place] = descriptor;
}

struct open_file *open_descriptor(struct descriptors *table, int64_t fd, struct tc_str name,
				  bool closes_on_exec)
{
	struct open_file *const file = tc_resize(NULL, 1, sizeof(*file) + name.size + TC_PAD);

	*file = (struct open_file){ .position = UNKNOWN, .size = name.size };
	memset(tc_print(file->name, name), 0, TC_PAD);
	put(table, (struct descriptor){ fd, closes_on_exec, file });
	return file;
}

void duplicate_descriptor(struct descriptors *table, int64_t from, int64_t to, bool closes_on_exec)
{
	const struct descriptor *const original = find_descriptor(table, from);

	if (!original)
		close_descriptors(table, to, to);
	else if (from != to)
		put(table, (struct descriptor){ to, closes_on_exec, original->file });
}

void close_descriptors(struct descriptors *table, int64_t least, int64_t most)
{
	const size_t start = place_of(table, least);
	size_t end = start;

	for (; end < table->count && table->all[end].fd <= most; end++)
		if (!--table->all[end].file->users)
			free(table->all[end].file);
	if (end > start)
		memmove(table->all + start, table->all + end,
			(table->count - end) * sizeof(*table->all));
	table->count -= end - start;
}

void close_on_exec(struct descriptors *table, int64_t least, int64_t most, bool closes)
{
	for (size_t i = place_of(table, least); i < table->count && table->all[i].fd <= most; i++)
		table->all[i].closes_on_exec = closes;
}

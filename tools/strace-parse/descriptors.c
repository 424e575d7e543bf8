#include "descriptors.h"

#define PAGE_SIZE 64 /* the bits of a word */

/* Tables share a page until one of them opens a descriptor in it, so a fork copies little. */
struct page {
	size_t users;
	struct open_file *files[PAGE_SIZE]; /* a closed one stays until it is replaced */
};

struct range {
	int64_t first; /* a multiple of PAGE_SIZE */
	uint64_t open, closes_on_exec;
	struct page *page;
};

static void release_file(struct open_file *file)
{
	if (file && !--file->users)
		tc_free(file);
}

static void release_page(struct page *page)
{
	if (--page->users)
		return;
	for (size_t i = 0; i < PAGE_SIZE; i++)
		release_file(page->files[i]);
	tc_free(page);
}

struct descriptors *new_descriptors(void)
{
	return share_descriptors(tc_zeroed(1, sizeof(struct descriptors)));
}

struct descriptors *share_descriptors(struct descriptors *table)
{
	table->users++;
	return table;
}

struct descriptors *copy_descriptors(const struct descriptors *table)
{
	struct descriptors *const fresh = new_descriptors();

	TC_GROW(fresh->ranges, fresh->capacity, table->count);
	for (size_t i = 0; i < table->count; i++) {
		if (table->ranges[i].open) {
			table->ranges[i].page->users++;
			fresh->ranges[fresh->count++] = table->ranges[i];
		}
	}
	tc_put(&fresh->folder, tc_content(&table->folder));
	return fresh;
}

struct descriptors *unshare_descriptors(struct descriptors *table)
{
	if (table->users == 1)
		return table;
	table->users--;
	return copy_descriptors(table);
}

struct descriptors *descriptors_after_exec(struct descriptors *table)
{
	table = unshare_descriptors(table);
	for (size_t i = 0; i < table->count; i++)
		table->ranges[i].open &= ~table->ranges[i].closes_on_exec;
	return table;
}

void release_descriptors(struct descriptors *table)
{
	if (--table->users)
		return;
	for (size_t i = 0; i < table->count; i++)
		release_page(table->ranges[i].page);
	tc_free(table->ranges);
	tc_buf_free(&table->folder);
	tc_free(table);
}

/* Where the range of `fd` is, or belongs. */
static size_t place_of(const struct descriptors *table, int64_t fd)
{
	size_t low = 0, high = fd < PAGE_SIZE ? 0 : table->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (table->ranges[middle].first <= fd - PAGE_SIZE)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct open_file *find_descriptor(const struct descriptors *table, int64_t fd)
{
	const size_t place = place_of(table, fd);

	if (place == table->count || table->ranges[place].first > fd)
		return NULL;
	const struct range *const range = &table->ranges[place];

	return range->open >> (fd - range->first) & 1 ? range->page->files[fd - range->first] :
							NULL;
}

/* The range of `fd`, with a page that is this table's alone. */
static struct range *own_range(struct descriptors *table, int64_t fd)
{
	const size_t place = place_of(table, fd);

	if (place == table->count || table->ranges[place].first > fd) {
		TC_GROW(table->ranges, table->capacity, table->count + 1);
		memmove(table->ranges + place + 1, table->ranges + place,
			(table->count++ - place) * sizeof(*table->ranges));
		table->ranges[place] = (struct range){ .first = fd - fd % PAGE_SIZE };
	}
	struct range *const range = &table->ranges[place];
	struct page *const shared = range->page;

	if (shared && shared->users == 1)
		return range;
	range->page = tc_zeroed(1, sizeof(*range->page));
	range->page->users = 1;
	if (!shared)
		return range;
	for (size_t i = 0; i < PAGE_SIZE; i++) {
		if (range->open >> i & 1) {
			range->page->files[i] = shared->files[i];
			shared->files[i]->users++;
		}
	}
	shared->users--;
	return range;
}

static void put(struct descriptors *table, int64_t fd, struct open_file *file, bool closes_on_exec)
{
	struct range *const range = own_range(table, fd);
	struct open_file **const slot = &range->page->files[fd - range->first];
	const uint64_t bit = UINT64_C(1) << (fd - range->first);

	file->users++;
	release_file(*slot);
	*slot = file;
	range->open |= bit;
	range->closes_on_exec = (range->closes_on_exec & ~bit) | (closes_on_exec ? bit : 0);
}

struct open_file *open_descriptor(struct descriptors *table, int64_t fd, struct tc_str name,
				  bool closes_on_exec)
{
	struct open_file *const file = tc_resize(NULL, 1, sizeof(*file) + name.size + TC_PAD);

	*file = (struct open_file){ .position = UNKNOWN, .size = name.size };
	memset(tc_print(file->name, name), 0, TC_PAD);
	put(table, fd, file, closes_on_exec);
	return file;
}

void duplicate_descriptor(struct descriptors *table, int64_t from, int64_t to, bool closes_on_exec)
{
	struct open_file *const original = find_descriptor(table, from);

	if (!original)
		close_descriptors(table, to, to);
	else if (from != to)
		put(table, to, original, closes_on_exec);
}

/* The bits for the descriptors from `least` to `most`, of which the range must have some. */
static uint64_t bits_of(const struct range *range, int64_t least, int64_t most)
{
	const int64_t low = least > range->first ? least - range->first : 0;
	const int64_t high = TC_MIN(most - range->first, PAGE_SIZE - 1);

	return UINT64_MAX << low & UINT64_MAX >> (PAGE_SIZE - 1 - high);
}

void close_descriptors(struct descriptors *table, int64_t least, int64_t most)
{
	for (size_t i = place_of(table, least); i < table->count && table->ranges[i].first <= most;
	     i++)
		table->ranges[i].open &= ~bits_of(&table->ranges[i], least, most);
}

void close_on_exec(struct descriptors *table, int64_t least, int64_t most, bool closes)
{
	for (size_t i = place_of(table, least); i < table->count && table->ranges[i].first <= most;
	     i++) {
		struct range *const range = &table->ranges[i];
		const uint64_t bits = bits_of(range, least, most);

		range->closes_on_exec = (range->closes_on_exec & ~bits) | (closes ? bits : 0);
	}
}

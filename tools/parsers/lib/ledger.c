/*
 * The file of --fingerprints holds all the fingerprints, then a table, then the table's size. For
 * each trace the table has its entry, its strands, and its path, padded with zeros to whole words.
 */
#include "ledger.h"

#include "format.h"
#include "overlap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORD sizeof(uint64_t)
#define BUFFERED_PRINTS ((size_t)8 << 10)
#define SAMPLED_PRINTS ((size_t)512 << 10)
/* Files with fewer events than this, and no times, may well be equal by chance. */
#define TELLING_UNTIMED 32

struct tc_ledger tc_ledger;

static struct books {
	struct tc_tool *tool;
	const char *path;
	int fd;
	uint64_t *prints;
	uint64_t written; /* how many came before those */
	struct tc_buf table;

	/* The current file. */
	size_t number;
	uint64_t first_print, untimed, untimed_sum;
	TC_MAP(struct tc_strand) strands;
} books;

static size_t held_prints(void)
{
	return (size_t)(tc_ledger.next - books.prints);
}

static void fail_to_write(struct tc_tool *t, const char *path)
{
	tc_tell(&t->log, (struct tc_message){ .level = TC_FAILURE, .code = TC_CANNOT_WRITE },
		"cannot write %s: %s", path, strerror(errno));
}

static void write_out(const void *bytes, size_t size)
{
	if (!tc_write_all(books.fd, (struct tc_str){ bytes, size }))
		fail_to_write(books.tool, books.path);
}

static size_t padded_size(const char *path)
{
	return (strlen(path) / WORD + 1) * WORD;
}

/* Takes an account off a table. Its `prints` are left for the caller to set. */
static bool take_account(struct tc_str *table, struct tc_account *account)
{
	const char *const end = table->at + table->size;

	if (table->size < sizeof(account->entry))
		return false;
	memcpy(&account->entry, table->at, sizeof(account->entry));
	if (account->entry.strands >
	    (table->size - sizeof(account->entry)) / sizeof(struct tc_strand))
		return false;
	account->strands = (const void *)(table->at + sizeof(account->entry));
	account->path = (const char *)(account->strands + account->entry.strands);
	if (!memchr(account->path, 0, (size_t)(end - account->path)))
		return false;
	*table = tc_between(account->path + padded_size(account->path), end);
	return true;
}

static bool add_accounts(struct tc_accounts *accounts, struct tc_str table, const uint64_t *prints,
			 uint64_t count)
{
	for (struct tc_account account; table.size; count -= account.entry.prints) {
		if (!take_account(&table, &account) || account.entry.prints > count)
			return false;
		account.prints = prints;
		prints += account.entry.prints;
		TC_GROW(accounts->all, accounts->capacity, accounts->count + 1);
		accounts->all[accounts->count++] = account;
	}
	return true;
}

struct tc_str tc_map_ledger(int fd)
{
	struct stat info;
	const char *const at =
		fd < 0 || fstat(fd, &info) != 0 ?
			MAP_FAILED :
			mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	return at == MAP_FAILED ? TC_STR("") : (struct tc_str){ at, (size_t)info.st_size };
}

static int by_path(const void *a, const void *b)
{
	const struct tc_account *const x = a, *const y = b;

	return strverscmp(x->path, y->path);
}

void tc_sort_accounts(struct tc_accounts *accounts)
{
	if (accounts->count)
		qsort(accounts->all, accounts->count, sizeof(*accounts->all), by_path);
}

bool tc_read_ledger(struct tc_accounts *accounts, struct tc_str ledger)
{
	if (!ledger.size || ledger.size % WORD)
		return false;
	const size_t size = ledger.size - WORD;
	const uint64_t table = tc_load64(ledger.at + size);

	return table <= size && table % WORD == 0 &&
	       add_accounts(accounts, tc_between(ledger.at + size - table, ledger.at + size),
			    (const void *)ledger.at, (size - table) / WORD);
}

/* Moves those of `count` fingerprints that are still kept to the ledger's next places. */
static uint64_t keep_sampled(const uint64_t *prints, uint64_t count)
{
	const uint64_t *const start = tc_ledger.next;

	for (uint64_t i = 0; i < count; i++)
		if (!(prints[i] & tc_ledger.unkept_bits))
			*tc_ledger.next++ = prints[i];
	return (uint64_t)(tc_ledger.next - start);
}

/* All files keep the same half, so those that share events go on sharing fingerprints. */
static void halve_sample(void)
{
	const uint64_t *from = books.prints, *const end = tc_ledger.next;
	struct tc_account account;

	tc_ledger.unkept_bits = tc_ledger.unkept_bits << 1 | 1;
	tc_ledger.next = books.prints;
	for (struct tc_str rest = tc_content(&books.table); rest.size;) {
		struct tc_entry *const entry =
			(void *)(books.table.at + books.table.size - rest.size);

		if (!take_account(&rest, &account))
			break;
		entry->prints = keep_sampled(from, account.entry.prints);
		from += account.entry.prints;
	}
	books.first_print = held_prints();
	keep_sampled(from, (uint64_t)(end - from));
}

void tc_make_ledger_room(void)
{
	if (books.path) {
		write_out(books.prints, held_prints() * WORD);
		books.written += held_prints();
		tc_ledger.next = books.prints;
		return;
	}
	while (tc_ledger.next == tc_ledger.end && tc_ledger.unkept_bits != UINT64_MAX)
		halve_sample();
	tc_ledger.next -= tc_ledger.next == tc_ledger.end; /* only if all of them are 0 */
}

static uint32_t find_strand(uint64_t process, uint64_t thread)
{
	const uint64_t key[] = { process, thread };
	struct tc_strand *const strand = TC_MAP_AT(&books.strands, TC_BYTES(key));

	if (books.strands.is_new)
		*strand = (struct tc_strand){ thread, process, INT64_MAX, INT64_MIN, 0 };
	tc_ledger.strands = books.strands.values;
	return books.strands.latest;
}

/* A file without times counts as one event. If it is short, only its name can make it a copy. */
static void sum_up_untimed(const char *path)
{
	const uint64_t whole = books.untimed < TELLING_UNTIMED ?
				       tc_mix_text(books.untimed_sum, tc_unpacked_name(path)) :
				       books.untimed_sum;

	tc_note_in_strand(find_strand(0, whole), 0, 0);
}

static void end_file(void)
{
	if (!books.number)
		return;
	const char *const path = tc_input_paths(books.tool->in)->items[books.number - 1];
	const bool is_untimed = !books.strands.keys.count;

	if (is_untimed)
		sum_up_untimed(path);
	const struct tc_entry entry = { books.strands.keys.count,
					books.written + held_prints() - books.first_print,
					is_untimed ? books.untimed_sum : 0 };

	tc_put(&books.table, TC_BYTES(entry));
	tc_put(&books.table, (struct tc_str){ (const char *)books.strands.values,
					      entry.strands * sizeof(struct tc_strand) });
	tc_put(&books.table, tc_str_of(path));
	do
		tc_put_char(&books.table, 0);
	while (books.table.size % WORD);
	books.first_print += entry.prints;
	books.untimed = books.untimed_sum = 0;
	TC_MAP_FREE(&books.strands);
}

static void follow_input(void)
{
	const size_t number = tc_file_number(books.tool->in);

	if (number != books.number)
		end_file();
	books.number = number;
}

uint32_t tc_strand_of(uint64_t process, uint64_t thread)
{
	follow_input();
	const uint32_t latest = books.strands.latest;

	if (books.strands.keys.count && tc_ledger.strands[latest].thread == thread &&
	    tc_ledger.strands[latest].process == process)
		return latest;
	return find_strand(process, thread);
}

void tc_note_untimed(uint64_t what)
{
	follow_input();
	books.untimed++;
	books.untimed_sum += what;
}

static int create(const char *path)
{
	return strcmp(path, "-") == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) :
					open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

void tc_open_ledger(struct tc_tool *t, const char *path)
{
	const size_t room = path ? BUFFERED_PRINTS : SAMPLED_PRINTS;
	const int fd = path ? create(path) : -1;

	if (path && fd < 0) {
		fail_to_write(t, path);
	} else if (!tc_ledger.is_open && (path || tc_input_paths(t->in)->count > 1)) {
		books = (struct books){ t, path, fd, .prints = tc_resize(NULL, room, WORD) };
		tc_ledger = (struct tc_ledger){ true, NULL, books.prints, books.prints + room, 0 };
	}
}

static void finish_file(void)
{
	const uint64_t size = books.table.size;

	tc_make_ledger_room();
	tc_put(&books.table, TC_BYTES(size));
	write_out(books.table.at, books.table.size);
}

static void refuse_overlaps(void)
{
	struct tc_accounts accounts = { 0 };

	add_accounts(&accounts, tc_content(&books.table), books.prints, held_prints());
	struct tc_overlap *const overlaps = tc_find_overlaps(&accounts, TC_COMPARING_MEMORY);

	for (size_t i = 0; i < accounts.count; i++) {
		const char *const path = accounts.all[i].path;
		const char *const other = accounts.all[overlaps[i].other].path;

		if (overlaps[i].kind == TC_COPY)
			tc_fail(books.tool,
				"%s: its events are also in %s%s, and would count twice; leave it out, as tc-analyse does",
				path, other, overlaps[i].has_more ? " and others" : "");
		else if (overlaps[i].kind == TC_PARTIAL)
			tc_fail(books.tool,
				"%s: some of its events are also in %s, and would count twice; leave one of them out",
				path, other);
	}
	tc_free(overlaps);
	tc_free(accounts.all);
}

void tc_close_ledger(void)
{
	if (!tc_ledger.is_open)
		return;
	if (tc_ok(books.tool)) {
		end_file();
		(books.path ? finish_file : refuse_overlaps)();
	}
	if (books.path && close(books.fd) != 0)
		fail_to_write(books.tool, books.path);
	tc_free(books.prints);
	tc_buf_free(&books.table);
	TC_MAP_FREE(&books.strands);
	tc_ledger = (struct tc_ledger){ 0 };
}

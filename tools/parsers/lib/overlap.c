#include "overlap.h"

#include "regions.h"

/* Half of a file's events are no coincidence, once they are as many as this. */
#define LEAST_PARTIAL 4

struct file {
	const struct tc_account *account;
	enum { UNDECIDED, KEPT, LEFT_OUT } fate;
	uint32_t *regions;
	size_t count, capacity;
	size_t processes;
	uint64_t events;
};

struct choice {
	tc_regions regions;
	struct holding {
		uint32_t files; /* of the region, that are not left out */
		bool is_settled;
	} * holdings;
	struct file *files;
	struct tc_overlap *overlaps;
	uint32_t count;
	uint32_t *kept, kept_count,
		followed; /* in order; the first so many have had their effect */
};

static void list_regions(struct choice *c)
{
	c->holdings = tc_zeroed(c->regions.keys.count, sizeof(*c->holdings));
	for (uint32_t i = 0; i < c->regions.keys.count; i++) {
		if (!c->regions.values[i].events)
			continue;
		TC_FOR_HOLDERS (link, &c->regions, i) {
			struct file *const file = &c->files[link->file];

			TC_GROW(file->regions, file->capacity, file->count + 1);
			file->regions[file->count++] = i;
			file->events += c->regions.values[i].events;
			c->holdings[i].files++;
		}
	}
}

static bool is_dispensable(const struct choice *c, const struct file *file)
{
	for (size_t i = 0; i < file->count; i++)
		if (c->holdings[file->regions[i]].files < 2)
			return false;
	return file->count;
}

static void keep(struct choice *c, uint32_t number)
{
	if (c->files[number].fate != UNDECIDED)
		return;
	c->files[number].fate = KEPT;
	c->kept[c->kept_count++] = number;
}

/* A file that is left as the only one to hold some events must be kept. */
static void leave_out(struct choice *c, struct file *file)
{
	file->fate = LEFT_OUT;
	for (size_t i = 0; i < file->count; i++)
		if (--c->holdings[file->regions[i]].files == 1)
			TC_FOR_HOLDERS (link, &c->regions, file->regions[i])
				keep(c, link->file);
}

static void settle(struct choice *c, uint32_t region)
{
	c->holdings[region].is_settled = true;
	TC_FOR_HOLDERS (link, &c->regions, region) {
		struct file *const file = &c->files[link->file];

		if (file->fate == UNDECIDED && is_dispensable(c, file))
			leave_out(c, file);
		keep(c, link->file);
	}
}

/* Each choice forces the next, so a job that is there in two cuts is kept in just one of them. */
static void follow_choices(struct choice *c)
{
	while (c->followed < c->kept_count) {
		const struct file *const file = &c->files[c->kept[c->followed++]];

		for (size_t i = 0; i < file->count; i++)
			if (!c->holdings[file->regions[i]].is_settled)
				settle(c, file->regions[i]);
	}
}

static size_t count_processes(const struct tc_account *account)
{
	struct tc_intern seen = { 0 };

	for (size_t i = 0; i < account->entry.strands; i++)
		tc_intern(&seen, TC_BYTES(account->strands[i].process));
	const size_t count = seen.count;

	tc_intern_free(&seen);
	return count;
}

static size_t depth_of(const char *path)
{
	size_t depth = 0;

	for (; *path; path++)
		depth += *path == '/';
	return depth;
}

/* Ranks before their concatenation, a whole before its pieces, and x before x.bak or old/x. */
static int likelier_original_first(const void *a, const void *b)
{
	const struct file *const x = a, *const y = b;
	const char *const one = x->account->path, *const other = y->account->path;

	if (x->processes != y->processes)
		return TC_ORDER(x->processes, y->processes);
	if (x->events != y->events)
		return TC_ORDER(y->events, x->events);
	if (depth_of(one) != depth_of(other))
		return TC_ORDER(depth_of(one), depth_of(other));
	return strlen(one) != strlen(other) ? TC_ORDER(strlen(one), strlen(other)) :
					      strcmp(one, other);
}

static void choose(struct choice *c)
{
	struct file *const order = tc_zeroed(c->count, sizeof(*order));
	size_t count = 0;

	for (uint32_t i = 0; i < c->count; i++) {
		if (is_dispensable(c, &c->files[i])) {
			c->files[i].processes = count_processes(c->files[i].account);
			order[count++] = c->files[i];
		} else {
			keep(c, i);
		}
	}
	follow_choices(c);
	qsort(order, count, sizeof(*order), likelier_original_first);
	for (size_t i = 0; i < count; i++) {
		keep(c, (uint32_t)(order[i].account - c->files->account));
		follow_choices(c);
	}
	tc_free(order);
}

/* Every file of the region but the first that is kept has its events in common with that one. */
static void describe_region(struct choice *c, uint32_t number)
{
	uint32_t first = TC_NONE;

	TC_FOR_HOLDERS (link, &c->regions, number)
		first = c->files[link->file].fate == KEPT ? link->file : first;
	TC_FOR_HOLDERS (link, &c->regions, number) {
		struct tc_overlap *const overlap = &c->overlaps[link->file];
		const uint64_t least = TC_MIN(c->files[link->file].events, c->files[first].events);

		if (link->file == first)
			continue;
		overlap->has_more |= overlap->kind && overlap->other != first;
		if (overlap->kind < TC_PARTIAL ||
		    (overlap->kind == TC_COPY && first < overlap->other))
			overlap->other = first;
		overlap->events += c->regions.values[number].events;
		const bool is_telling = link->has_streak || (overlap->events >= LEAST_PARTIAL &&
							     2 * overlap->events >= least);

		if (c->files[link->file].fate == LEFT_OUT)
			overlap->kind = TC_COPY;
		else if (overlap->kind != TC_PARTIAL)
			overlap->kind = is_telling ? TC_PARTIAL : TC_COINCIDENT;
	}
}

/* The threads with just these events, whatever their process. */
struct holders {
	uint32_t threads;
	uint32_t file_count, files[3]; /* the first few that have one */
};

typedef TC_MAP(struct holders) holders_by_sum;

static void add_holders(holders_by_sum *threads, const struct tc_account *account, uint32_t file)
{
	for (size_t i = 0; i < account->entry.strands; i++) {
		struct holders *const h = TC_MAP_AT(threads, TC_BYTES(account->strands[i].sum));

		h->threads++;
		if (h->file_count < TC_COUNT(h->files) &&
		    (!h->file_count || h->files[h->file_count - 1] != file))
			h->files[h->file_count++] = file;
	}
}

/*
 * Whether it has each of its threads as often as the other files together, and those are several.
 * Sets `overlap`.
 */
static bool is_merger(const struct choice *c, holders_by_sum *threads, uint32_t number,
		      struct tc_overlap *overlap)
{
	const struct tc_account *const account = c->files[number].account;
	holders_by_sum own = { 0 };
	bool adds_up = true;

	add_holders(&own, account, number);
	*overlap = (struct tc_overlap){ .kind = TC_COPY };
	for (size_t i = 0; adds_up && i < account->entry.strands; i++) {
		const struct tc_str sum = TC_BYTES(account->strands[i].sum);
		const struct holders *const all = TC_MAP_AT(threads, sum);
		const uint32_t other = all->files[all->files[0] == number];

		adds_up = all->threads == 2 * TC_MAP_AT(&own, sum)->threads &&
			  c->overlaps[other].kind != TC_COPY;
		overlap->other = i ? overlap->other : other;
		overlap->has_more |= other != overlap->other || all->file_count > 2;
	}
	TC_MAP_FREE(&own);
	return adds_up && overlap->has_more;
}

/* Tools that merge traces give them new pids. Ranks that are merely alike do not add up like this.
 */
static void find_mergers(struct choice *c)
{
	holders_by_sum threads = { 0 };
	struct tc_overlap overlap;

	for (uint32_t i = 0; i < c->count; i++)
		if (c->files[i].fate == KEPT)
			add_holders(&threads, c->files[i].account, i);
	for (uint32_t i = 0; i < c->count; i++)
		if (c->files[i].fate == KEPT && is_merger(c, &threads, i, &overlap))
			c->overlaps[i] = overlap;
	TC_MAP_FREE(&threads);
}

/* Of the files without times, one may be the sum of all the others. */
static void find_untimed_merger(struct choice *c)
{
	uint32_t count = 0, firsts[2] = { 0 };
	uint64_t total = 0;

	for (uint32_t i = c->count; i--;) {
		if (c->files[i].fate != KEPT || !c->files[i].account->entry.untimed_sum)
			continue;
		total += c->files[i].account->entry.untimed_sum;
		firsts[1] = firsts[0];
		firsts[0] = i;
		count++;
	}
	for (uint32_t i = 0; count > 2 && i < c->count; i++)
		if (c->files[i].fate == KEPT && 2 * c->files[i].account->entry.untimed_sum == total)
			c->overlaps[i] = (struct tc_overlap){ TC_COPY, firsts[firsts[0] == i],
							      .has_more = true };
}

struct tc_overlap *tc_find_overlaps(const struct tc_accounts *accounts, int64_t memory)
{
	struct choice c = { .count = (uint32_t)accounts->count };

	c.overlaps = tc_zeroed(c.count, sizeof(*c.overlaps));
	if (c.count < 2)
		return c.overlaps;
	c.files = tc_zeroed(c.count, sizeof(*c.files));
	c.kept = tc_zeroed(c.count, sizeof(*c.kept));
	for (uint32_t i = 0; i < c.count; i++)
		c.files[i].account = &accounts->all[i];
	tc_find_regions(&c.regions, accounts, memory);
	list_regions(&c);
	choose(&c);
	for (uint32_t i = 0; i < c.regions.keys.count; i++)
		if (c.regions.values[i].events)
			describe_region(&c, i);
	find_mergers(&c);
	find_untimed_merger(&c);
	for (uint32_t i = 0; i < c.count; i++)
		tc_free(c.files[i].regions);
	tc_free(c.files);
	tc_free(c.kept);
	tc_free(c.holdings);
	TC_MAP_FREE(&c.regions);
	return c.overlaps;
}

void tc_leave_out_copy(struct tc_files *files, const char *path, const char *other,
		       const struct tc_overlap *overlap)
{
	tc_leave_out(files, path, "its events are all in %s%s", other,
		     overlap->has_more ? " and others" : "");
}

#include "rows.h"

#include <inttypes.h>
#include <stdlib.h>

#define VERSION 1
/* In nanoseconds: far above any real sum, and small enough to be a column's value. */
#define MAX_SUM ((tc_wide)1 << 94)

/* The shorter goes first, which puts numbers in order. */
static int compare_words(const void *a, const void *b, void *dictionary)
{
	const struct tc_str x = text_of(dictionary, *(const word *)a);
	const struct tc_str y = text_of(dictionary, *(const word *)b);

	return x.size != y.size ? TC_ORDER(x.size, y.size) : tc_compare(x, y);
}

/* By word: its place among those in the tables' keys. Rows share words, and sort faster by these.
 */
static uint32_t *rank_words(const struct table *tables, size_t count)
{
	struct dictionary *const dictionary = tables->dictionary;
	const size_t all = dictionary->texts.count + (size_t)1;
	uint32_t *const ranks = tc_zeroed(all, sizeof(*ranks)), used = 0;
	word *const words = tc_zeroed(all, sizeof(*words));

	for (const struct table *table = tables; table < tables + count; table++) {
		for (uint32_t row = 0; row < table->sums.keys.count; row++) {
			const struct key key = key_of(table, row);

			for (size_t i = 0; i < table->key_count; i++) {
				if (!ranks[key.words[i]])
					words[used++] = key.words[i];
				ranks[key.words[i]] = 1;
			}
		}
	}
	qsort_r(words, used, sizeof(*words), compare_words, dictionary);
	for (uint32_t i = 0; i < used; i++)
		ranks[words[i]] = i;
	tc_free(words);
	return ranks;
}

/* The ranks of a table's keys, row after row. */
struct ranking {
	uint32_t *ranks;
	size_t width;
};

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct ranking *const ranking = context;
	const uint32_t *const x = ranking->ranks + *(const uint32_t *)a * ranking->width;
	const uint32_t *const y = ranking->ranks + *(const uint32_t *)b * ranking->width;

	for (size_t i = 0; i < ranking->width; i++)
		if (x[i] != y[i])
			return TC_ORDER(x[i], y[i]);
	return 0;
}

static void put_word(struct tc_buf *out, const struct table *table, const char *name, word value)
{
	if (value) {
		tc_put_key(out, name);
		tc_put(out, text_of(table->dictionary, value));
	}
}

static void put_time(struct tc_buf *out, const char *name, tc_wide ns, bool is_known)
{
	if (is_known) {
		tc_put_key(out, name);
		tc_put_wide(out, ns, 3);
	}
}

static void put_whole(struct tc_buf *out, const char *name, tc_wide number)
{
	tc_put_key(out, name);
	tc_put_wide(out, number, 0);
}

static void write_row(struct tc_tool *t, const struct table *table, uint32_t row)
{
	const struct key key = key_of(table, row);
	const struct entry sum = sum_of(table, row);
	struct tc_buf *const out = tc_begin(t);

	tc_put_text(out, "kind", table->plan->kind);
	for (size_t i = 0; i < table->key_count; i++)
		put_word(out, table, table->plan->keys[i], key.words[i]);
	tc_put_key(out, "count");
	tc_put_int(out, sum.count);
	put_time(out, "time", sum.time, true);
	put_time(out, "usual", sum.usual, sum.usual);
	put_time(out, "wall", sum.wall, sum.wall);
	put_time(out, "start", sum.start, sum.has_start);
	if (sum.bytes)
		put_whole(out, "bytes", sum.bytes);
	if (sum.extent)
		put_whole(out, "threads", sum.extent->threads);
	if (sum.extent && sum.extent->to) {
		put_whole(out, "from", sum.extent->from);
		put_whole(out, "to", sum.extent->to);
		put_whole(out, "spanned", sum.extent->spanned);
	}
	put_word(out, table, "example", sum.example.name);
	put_word(out, table, "thread", sum.example.thread);
	put_time(out, sum.example.is_shortest ? "shortest" : "longest", sum.example.longest,
		 sum.example.longest || sum.example.is_shortest);
	if (sum.example.several)
		TC_PUT(out, ",\"several\":true");
	tc_end(t);
}

static bool are_alike(const struct table *table, uint32_t a, uint32_t b)
{
	const struct key x = key_of(table, a), y = key_of(table, b);

	return !memcmp(&x, &y, (table->key_count - 1) * sizeof(word));
}

/* The numbers of a table's rows that are to be written, in order. */
struct listing {
	uint32_t *rows, count;
};

static struct listing list_rows(const struct table *table, const uint32_t *ranks)
{
	const uint32_t count = table->sums.keys.count, most = table->most_alike;
	uint32_t *const rows = tc_zeroed(count, sizeof(*rows)), kept = 0;
	struct ranking ranking = { tc_zeroed(count * table->key_count, sizeof(*ranks)),
				   table->key_count };

	for (uint32_t row = 0; row < count; row++) {
		const struct key key = key_of(table, row);

		rows[row] = row;
		for (size_t i = 0; i < ranking.width; i++)
			ranking.ranks[row * ranking.width + i] = ranks[key.words[i]];
	}
	qsort_r(rows, count, sizeof(*rows), compare_rows, &ranking);
	tc_free(ranking.ranks);
	for (uint32_t i = 0; i < count; i++)
		if (!most || kept < most || !are_alike(table, rows[kept - most], rows[i]))
			rows[kept++] = rows[i];
	return (struct listing){ rows, kept };
}

void write_rows(struct tc_tool *t, const struct table *tables, size_t count)
{
	struct listing *const listings = tc_zeroed(count, sizeof(*listings));
	uint32_t *const ranks = count ? rank_words(tables, count) : NULL;
	uint64_t rows = 0;

	for (size_t i = 0; i < count; i++) {
		listings[i] = list_rows(&tables[i], ranks);
		rows += listings[i].count;
	}
	tc_free(ranks);
	if (rows) {
		tc_putf(tc_begin(t), ",\"kind\":\"evidence\",\"version\":%d,\"rows\":%" PRIu64,
			VERSION, rows);
		tc_end(t);
	}
	for (size_t i = 0; i < count; i++) {
		for (uint32_t row = 0; row < listings[i].count; row++)
			write_row(t, &tables[i], listings[i].rows[row]);
		tc_free(listings[i].rows);
	}
	tc_free(listings);
}

struct reader {
	struct tc_tool *tool;
	struct dictionary *dictionary;
	struct tc_record record;
	tc_field version, rows, count, time, usual, wall, start, example, thread, longest, several;
	tc_field bytes, from, to, threads, spanned;
	tc_field shortest;
	int64_t rows_due; /* announced by the last header, and not read yet */
};

static bool read_header(struct reader *r)
{
	int64_t version;

	if (r->rows_due)
		return tc_reject(r->tool, "the evidence before this line is cut short");
	if (!tc_need_int(r->tool, &r->record, r->version, &version))
		return false;
	if (version != VERSION)
		return tc_reject(r->tool, "this evidence is from a newer tc-evidence");
	return tc_need_int(r->tool, &r->record, r->rows, &r->rows_due);
}

/* An absent sum is 0. */
static tc_wide read_sum(struct reader *r, tc_field field)
{
	const struct tc_str value = tc_get(&r->record, field);
	const bool is_count = field == r->count;
	tc_wide sum = 0;
	uint64_t whole;

	if (tc_parse_digits(value, &whole))
		return (tc_wide)whole * (is_count ? 1 : 1000);
	if (!value.size || (tc_parse_wide(value, is_count ? 0 : 3, &sum) && sum >= 0 &&
			    sum < (is_count ? INT64_MAX : MAX_SUM)))
		return sum;
	tc_reject_field(r->tool, &r->record, field, "a number, 0 or more");
	return 0;
}

static tc_wide read_whole(struct reader *r, tc_field field)
{
	return tc_has(&r->record, field) ? read_sum(r, field) / 1000 : 0;
}

static word read_word(struct reader *r, tc_field field)
{
	return word_of(r->dictionary, tc_get(&r->record, field));
}

static void read_row(struct reader *r, struct table *table, const tc_field *keys)
{
	const bool is_shortest = tc_has(&r->record, r->shortest);
	const struct extent extent = { read_whole(r, r->from), read_whole(r, r->to),
				       read_whole(r, r->threads), read_whole(r, r->spanned) };
	struct key key = { 0 };
	struct entry entry = {
		.bytes = read_whole(r, r->bytes),
		.extent = extent.threads ? &extent : NULL,
		.count = (int64_t)read_sum(r, r->count),
		.time = read_sum(r, r->time),
		.usual = read_sum(r, r->usual),
		.wall = read_sum(r, r->wall),
		.has_start = tc_has(&r->record, r->start),
		.example = { read_word(r, r->example), read_word(r, r->thread),
			     read_sum(r, is_shortest ? r->shortest : r->longest),
			     tc_has(&r->record, r->several), is_shortest },
	};

	for (size_t i = 0; i < table->key_count; i++)
		key.words[i] = read_word(r, keys[i]);
	if (!entry.has_start || tc_need_time(r->tool, &r->record, r->start, &entry.start))
		table_add(table, &key, &entry);
}

void read_rows(struct tc_tool *t, struct dictionary *dictionary, struct table *tables, size_t count)
{
	struct reader r = { .tool = t, .dictionary = dictionary };
	tc_field(*const keys)[MAX_KEYS] = tc_zeroed(count, sizeof(*keys));

	r.version = tc_want(t, "version");
	r.rows = tc_want(t, "rows");
	r.count = tc_want(t, "count");
	r.time = tc_want(t, "time");
	r.usual = tc_want(t, "usual");
	r.wall = tc_want(t, "wall");
	r.start = tc_want(t, "start");
	r.example = tc_want(t, "example");
	r.thread = tc_want(t, "thread");
	r.longest = tc_want(t, "longest");
	r.shortest = tc_want(t, "shortest");
	r.bytes = tc_want(t, "bytes");
	r.from = tc_want(t, "from");
	r.to = tc_want(t, "to");
	r.threads = tc_want(t, "threads");
	r.spanned = tc_want(t, "spanned");
	r.several = tc_want(t, "several");
	for (size_t table = 0; table < count; table++)
		for (size_t i = 0; i < tables[table].key_count; i++)
			keys[table][i] = tc_want(t, tables[table].plan->keys[i]);

	while (tc_next(t, &r.record)) {
		const struct tc_str kind = tc_unquoted(tc_get(&r.record, TC_KIND));
		size_t table = 0;

		while (table < count && !tc_equal(kind, tc_str_of(tables[table].plan->kind)))
			table++;
		if (TC_IS(kind, "evidence"))
			read_header(&r);
		else if (table < count && r.rows_due-- > 0)
			read_row(&r, &tables[table], keys[table]);
		else
			tc_reject(t, "--merge reads what tc-evidence wrote, and this is not");
	}
	if (r.rows_due)
		tc_fail(t, "the last evidence is cut short");
	tc_free(keys);
}

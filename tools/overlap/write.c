#include "write.h"

#include "table/lib/quantity.h"

/* A size may have decimals, as a mean does. */
#define SIZE_DECIMALS 12
#define ONE_BYTE INT64_C(1000000000000)

void writer_init(struct writer *w, struct tc_tool *t, const struct tc_intern *texts, bool copies)
{
	static const char *const added[] = { "overlap_time", "exposed_time", "during",
					     "during_index" };

	*w = (struct writer){ .tool = t, .texts = texts, .cut = TC_BIT(TC_TS) };
	w->added = copies ? TC_BIT(tc_want(t, "window")) : 0;
	for (size_t i = 0; i < TC_COUNT(added); i++)
		w->added |= TC_BIT(tc_want(t, added[i]));
	for (size_t i = 0; i < TC_SHARED_FIELDS; i++) {
		w->shared[i] = tc_want(t, tc_shared_fields[i]);
		w->cut |= TC_BIT(w->shared[i]);
	}
}

static void put_unless_empty(struct tc_buf *out, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		tc_put(out, key);
		tc_put(out, value);
	}
}

static void put_times(struct tc_buf *out, struct tc_interval interval, struct cover cover)
{
	TC_PUT(out, ",\"overlap_time\":");
	tc_put_time(out, cover.time);
	TC_PUT(out, ",\"exposed_time\":");
	tc_put_time(out, tc_length(interval) - cover.time);
}

static void put_window(const struct writer *w, struct tc_buf *out, struct cover cover)
{
	if (!cover.most)
		return;
	put_unless_empty(out, TC_STR(",\"during\":"), tc_interned(w->texts, cover.most->name));
	TC_PUT(out, ",\"during_index\":");
	tc_put_int(out, (int64_t)cover.index);
	put_unless_empty(out, TC_STR(",\"window\":"), tc_interned(w->texts, cover.most->copied));
}

void write_whole(const struct writer *w, const struct tc_record *record, struct tc_interval whole,
		 struct cover cover)
{
	struct tc_buf *const out = tc_begin(w->tool);

	tc_put_members(out, record, w->added);
	if (tc_has(record, TC_DUR))
		put_times(out, whole, cover);
	put_window(w, out, cover);
	tc_end(w->tool);
}

/* What a piece gets of one field, in units of 10^-scale. */
struct share {
	struct tc_str name;
	int32_t scale;
	tc_wide amount;
};

/* A time is shared in nanoseconds, and a size in bytes. */
static bool find_share(const struct writer *w, const struct tc_record *record, tc_field field,
		       struct tc_interval whole, struct tc_interval piece, struct share *share)
{
	share->name = tc_field_name(w->tool, field);
	const bool is_time = tc_is_own_time(share->name);

	share->scale = is_time ? 3 : SIZE_DECIMALS;
	if (!tc_parse_wide(tc_unquoted(tc_get(record, field)), share->scale, &share->amount))
		return tc_reject_field(w->tool, record, field, "a number");
	share->amount = tc_share(share->amount, is_time ? 1 : ONE_BYTE, whole, piece);
	return true;
}

void write_piece(const struct writer *w, const struct tc_record *record, struct tc_interval whole,
		 struct tc_interval piece, struct cover cover)
{
	struct share shares[TC_SHARED_FIELDS];
	size_t count = 0;

	for (const tc_field *field = w->shared; field < w->shared + TC_SHARED_FIELDS; field++)
		if (tc_has(record, *field) && !(w->added & TC_BIT(*field)) &&
		    !find_share(w, record, *field, whole, piece, &shares[count++]))
			return;
	struct tc_buf *const out = tc_begin(w->tool);

	tc_put_members(out, record, w->added | w->cut);
	TC_PUT(out, ",\"ts\":");
	tc_put_time(out, piece.start);
	for (const struct share *share = shares; share < shares + count; share++) {
		tc_put_char(out, ',');
		tc_put_padded_string(out, share->name);
		tc_put_char(out, ':');
		tc_put_wide(out, share->amount, share->scale);
	}
	put_times(out, piece, cover);
	put_window(w, out, cover);
	tc_end(w->tool);
}

/* The lines under a table: which rows and columns it lacks. */
#include "table.h"
#include "width.h"

#define MAX_NAMED 40

/* "dur_" of "dur_max"; empty if the name is not a statistic's. */
static struct tc_str stem_of(const struct column *column)
{
	struct tc_str stem = column->name;

	return tc_take_statistic(&stem).size ? (struct tc_str){ stem.at, stem.size + 1 } :
					       TC_STR("");
}

static bool shows_any_of(const struct table *table, struct tc_str stem)
{
	for (size_t i = 0; i < table->count; i++)
		if (table->order[i]->width && tc_starts(table->order[i]->name, stem))
			return true;
	return false;
}

/* Statistics of one field share its name, as in dur_{min,std} or dur_*. Gives how many it wrote. */
static size_t put_family(struct tc_buf *note, const struct table *table,
			 const struct column *const *columns, size_t count)
{
	const struct tc_str stem = stem_of(columns[0]);
	size_t members = 1;

	while (stem.size && members < count && tc_equal(stem, stem_of(columns[members])))
		members++;
	tc_put_char(note, ' ');
	tc_put_printable(note, members > 1 ? stem : columns[0]->name);
	if (members == 1)
		return 1;
	if (!shows_any_of(table, stem)) {
		tc_put_char(note, '*');
		return members;
	}
	for (size_t i = 0; i < members; i++) {
		const struct tc_str name = columns[i]->name;

		tc_put_char(note, i ? ',' : '{');
		tc_put(note, tc_between(name.at + stem.size, name.at + name.size));
	}
	tc_put_char(note, '}');
	return members;
}

static void describe_left_out(struct tc_buf *note, const struct table *table)
{
	const struct column *named[MAX_NAMED];
	size_t count = 0;

	for (size_t i = 0; i < table->count; i++)
		if (!table->order[i]->width && count++ < MAX_NAMED)
			named[count - 1] = table->order[i];
	if (!count)
		return;
	const size_t listed = TC_MIN(count, MAX_NAMED);

	TC_PUT(note, "No room for");
	for (size_t i = 0; i < listed;)
		i += put_family(note, table, named + i, listed - i);
	if (count > listed)
		tc_putf(note, " and %zu more", count - listed);
	tc_put(note, table->chosen.count ? TC_STR("; see --width. ") :
					   TC_STR("; choose with tc-table --fields. "));
}

void put_wrapped(struct tc_buf *out, struct tc_str text, size_t indent, size_t room)
{
	const char *const end = text.at + text.size;
	size_t used = 0;

	put_blanks(out, indent);
	for (const char *at = text.at, *blank; at < end; at = blank + (blank < end)) {
		blank = memchr(at, ' ', (size_t)(end - at));
		blank = blank ? blank : end;
		const struct tc_str word = tc_between(at, blank);

		if (used && used + 1 + width_of(word) <= room - indent) {
			tc_put_char(out, ' ');
			used++;
		} else if (used) {
			tc_put_char(out, '\n');
			put_blanks(out, indent);
			used = 0;
		}
		used += put_cut(out, word, room - indent);
	}
}

void put_notes(struct table *table, struct tc_buf *note, size_t room, bool with_colour)
{
	struct tc_buf *const out = &table->tool.out.buf;

	if (table->row_count < table->record_count) {
		tc_put_count(note, table->row_count);
		TC_PUT(note, " of ");
		tc_put_count(note, table->record_count);
		TC_PUT(note, " rows. ");
	}
	describe_left_out(note, table);
	if (!note->size)
		return;
	tc_put(out, tc_str_of(with_colour ? DIM : ""));
	put_wrapped(out, tc_content(note), 0, room ? room : SIZE_MAX);
	tc_put(out, tc_str_of(with_colour ? PLAIN "\n" : "\n"));
}

/* Writing records, and --fields. */
#include "tc.h"

#include <stdio.h>

void tc_emit(struct tc_tool *t, const struct tc_record *record)
{
	char *const to = tc_room(&t->out.buf, record->text.size + 1);

	tc_commit(&t->out.buf, TC_PRINT(tc_print(to, record->text), "\n"));
	tc_flush_if_full(t);
}

void tc_put_members(struct tc_buf *buf, const struct tc_record *record, uint64_t dropped)
{
	const struct tc_layout *const layout = record->layout;

	if (layout->count && !(layout->fields & dropped)) {
		tc_put_char(buf, ',');
		tc_put(buf, (struct tc_str){ record->text.at + 1, record->text.size - 2 });
		return;
	}
	for (uint32_t number = 1; number <= layout->count; number++) {
		const struct tc_member *const member = &layout->members[number];

		if (member->depth == 0 && !(member->field && dropped & TC_BIT(member->field))) {
			tc_put_char(buf, ',');
			tc_put(buf, tc_member_text(record, number));
		}
	}
}

void tc_enclose(struct tc_buf *buf, size_t start)
{
	if (buf->size == start)
		tc_put_char(buf, ',');
	buf->at[start] = '{';
	tc_put_char(buf, '}');
}

/* Writes the kept members at `depth` from member `number` on; gives the first that is outside. */
static uint32_t put_kept(struct tc_buf *buf, const struct tc_record *record, uint64_t kept,
			 uint32_t number, uint32_t depth)
{
	const struct tc_layout *const layout = record->layout;

	while (number <= layout->count && layout->members[number].depth == depth) {
		const uint32_t own = number;
		const size_t start = buf->size;

		tc_put_char(buf, ',');
		tc_put(buf, tc_member_key(record, own));
		tc_put_char(buf, ':');
		const size_t inside = buf->size;

		number = put_kept(buf, record, kept, own + 1, depth + 1);
		if (kept & TC_BIT(layout->members[own].field)) {
			buf->size = inside;
			tc_put(buf, tc_value(record, own));
		} else if (buf->size > inside) {
			tc_enclose(buf, inside);
		} else {
			buf->size = start;
		}
	}
	return number;
}

/* tc_key chooses among top-level fields; to choose within one, the finished record is cut down. */
static void project(struct tc_tool *t)
{
	struct tc_output *const out = &t->out;
	struct tc_record record;

	t->message.size = 0;
	tc_put(&t->message,
	       tc_between(out->buf.at + out->record_start, out->buf.at + out->buf.size));
	if (!tc_scan(&t->scanner, tc_content(&t->message), &record))
		return;
	out->buf.size = out->record_start;
	put_kept(&out->buf, &record, out->projection, 1, 0);
	tc_enclose(&out->buf, out->record_start);
}

struct tc_buf *tc_begin(struct tc_tool *t)
{
	t->out.record_start = t->out.buf.size;
	return &t->out.buf;
}

void tc_end(struct tc_tool *t)
{
	tc_enclose(&t->out.buf, t->out.record_start);
	if (TC_UNLIKELY(t->out.projection))
		project(t);
	tc_put_char(&t->out.buf, '\n');
	t->in.file_understood = true;
	tc_flush_if_full(t);
}

static bool is_within(const char *path, const char *field)
{
	return tc_equal((struct tc_str){ path, strcspn(path, ".") }, tc_str_of(field));
}

static bool refuse_field(struct tc_tool *t, const char *name)
{
	struct tc_buf known = { 0 };

	for (const char *const *field = t->spec->fields; *field; field++)
		tc_putf(&known, "%s%s", known.size ? ", " : "", *field);
	tc_misuse(t, "--fields: there is no field '%s'; the fields are: %s", name,
		  tc_terminated(&known));
	tc_buf_free(&known);
	return false;
}

bool tc_choose_keys(struct tc_tool *t)
{
	const char *const *const fields = t->spec->fields;
	const struct tc_list *const kept = &t->kept_fields;
	uint64_t named = 0, projection = TC_BIT(TC_KIND);
	bool reaches_in = false;

	for (size_t k = 0; fields && k < kept->count; k++) {
		size_t i = 0;

		while (fields[i] && !is_within(kept->items[k], fields[i]))
			i++;
		if (!fields[i])
			return refuse_field(t, kept->items[k]);
		named |= TC_BIT(i);
		projection |= TC_BIT(tc_want(t, kept->items[k]));
		reaches_in |= strchr(kept->items[k], '.') != NULL;
	}
	t->out.projection = reaches_in ? projection : 0;
	for (size_t i = 0; fields && fields[i]; i++) {
		struct tc_printed *const key = &t->out.keys[i];

		if (!kept->count || named & TC_BIT(i) || strcmp(fields[i], "kind") == 0)
			key->size = (uint8_t)snprintf(key->text, sizeof(key->text),
						      ",\"%s\":", fields[i]);
	}
	return tc_ok(t);
}

#include "keys.h"

/* Writes the kept members at `depth` from member `number` on; gives the number after them. */
static uint32_t put_kept(struct tc_buf *buf, const struct tc_record *record, tc_field_set kept,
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
		if (tc_in_set(kept, layout->members[own].field)) {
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

/* `keys` choose among top-level fields. To choose within one, the finished record is cut down. */
static void project(struct tc_output *out)
{
	struct tc_record record;

	out->whole_record.size = 0;
	tc_put(&out->whole_record,
	       tc_between(out->buf.at + out->record_start, out->buf.at + out->buf.size));
	if (!tc_scan(&out->scanner, tc_content(&out->whole_record), &record))
		return;
	out->buf.size = out->record_start;
	put_kept(&out->buf, &record, out->projection, 1, 0);
	tc_enclose(&out->buf, out->record_start);
}

static bool is_within(const char *path, const char *field)
{
	return tc_equal((struct tc_str){ path, strcspn(path, ".?") }, tc_str_of(field));
}

/* Gives an item of `kept` that is none of `fields`, or NULL. */
static const char *make_keys(struct tc_output *out, const char *const *fields,
			     const struct tc_list *kept)
{
	tc_field_set named = 0, projection = TC_BIT(tc_scanner_want(&out->scanner, TC_STR("kind")));
	bool reaches_in = false;

	for (size_t k = 0; k < kept->count; k++) {
		struct tc_str name = tc_str_of(kept->items[k]);
		const bool is_optional = tc_ends(name, TC_STR("?"));
		size_t i = 0;

		name.size -= is_optional;
		while (fields[i] && !is_within(kept->items[k], fields[i]))
			i++;
		if (!fields[i] && is_optional)
			continue;
		const tc_field field = tc_scanner_want(&out->scanner, name);

		if (!fields[i] || !field)
			return kept->items[k];
		named |= TC_BIT(i);
		projection |= TC_BIT(field);
		reaches_in |= strchr(kept->items[k], '.') != NULL;
	}
	out->projection = projection;
	out->cut_down = reaches_in ? project : NULL;
	for (size_t i = 0; fields[i]; i++) {
		struct tc_printed *const key = &out->keys[i];

		if (!kept->count || named & TC_BIT(i) || strcmp(fields[i], "kind") == 0)
			key->size = (uint8_t)snprintf(key->text, sizeof(key->text),
						      ",\"%s\":", fields[i]);
	}
	return NULL;
}

bool tc_choose_keys(struct tc_tool *t)
{
	const char *const *const fields = t->spec->fields;
	const char *const unknown = make_keys(&t->out, fields, &t->kept_fields);
	struct tc_buf known = { 0 };

	if (!unknown)
		return true;
	if (t->kept_fields.count >= TC_MAX_FIELDS - 1)
		return tc_misuse(t, "too many fields: one run can use %d", TC_MAX_FIELDS - 1);
	for (size_t i = 0; fields[i]; i++)
		tc_putf(&known, "%s%s", i ? ", " : "", fields[i]);
	tc_misuse(t, "--fields: there is no field '%s'; the fields are: %s", unknown,
		  tc_terminated(&known));
	tc_buf_free(&known);
	return false;
}

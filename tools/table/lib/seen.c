#include "seen.h"

bool tc_saw(const struct tc_tool *t, tc_field field)
{
	return t->scanner.seen & TC_BIT(field);
}

void tc_list_seen(const struct tc_tool *t, struct tc_list *names)
{
	const struct tc_intern *const paths = &t->scanner.paths;

	for (uint32_t i = 0; i < paths->count; i++)
		tc_list_add(names, tc_interned(paths, i));
	for (tc_field field = 1; field <= t->scanner.names.count; field++)
		if (tc_saw(t, field) && tc_intern_find(paths, tc_field_name(t, field)) == TC_NONE)
			tc_list_add(names, tc_field_name(t, field));
}

void tc_note_seen(struct tc_tool *t, struct tc_str name)
{
	const uint32_t number = tc_intern_find(&t->scanner.names, name);

	if (number != TC_NONE)
		t->scanner.seen |= TC_BIT(number + 1);
	if (t->scanner.paths.count < TC_MAX_PATHS)
		tc_intern(&t->scanner.paths, name);
}

void tc_put_seen_fields(struct tc_buf *buf, const struct tc_tool *t)
{
	struct tc_list names = { 0 };

	tc_list_seen(t, &names);
	for (size_t i = 0; i < names.count; i++)
		tc_putf(buf, "%s%s", i ? ", " : "", names.items[i]);
	tc_list_free(&names);
}

bool tc_fail_unseen(struct tc_tool *t, tc_field field)
{
	const struct tc_str name = tc_field_name(t, field);
	struct tc_buf seen = { 0 };

	tc_put_seen_fields(&seen, t);
	tc_fail(t, "no record has the field '%.*s'; the fields are: %s", TC_SHOW(name),
		seen.size ? tc_terminated(&seen) : "none");
	tc_buf_free(&seen);
	return false;
}

void tc_list_fields(struct tc_tool *t, tc_field_set fields)
{
	t->out.is_ndjson = false;
	for (uint32_t field = TC_KIND; field <= t->scanner.names.count; field++) {
		if (fields & TC_BIT(field)) {
			tc_put(&t->out.buf, tc_field_name(t, (tc_field)field));
			tc_put_char(&t->out.buf, '\n');
		}
	}
}

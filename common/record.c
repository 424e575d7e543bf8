#include "record.h"

enum tc_kind tc_named_kind(struct tc_str value)
{
	return TC_IS(value, "\"event\"")     ? TC_EVENT :
	       TC_IS(value, "\"sample\"")    ? TC_SAMPLE :
	       TC_IS(value, "\"async\"")     ? TC_ASYNC :
	       TC_IS(value, "\"aggregate\"") ? TC_AGGREGATE :
	       TC_IS(value, "\"node\"")	     ? TC_NODE :
	       TC_IS(value, "\"tc-error\"")  ? TC_ERROR :
					       TC_UNKNOWN_KIND;
}

struct tc_str tc_to_text(struct tc_str value, struct tc_buf *scratch)
{
	const struct tc_str inside = tc_unquoted(value);

	if (inside.size == value.size || !memchr(inside.at, '\\', inside.size))
		return inside;
	scratch->size = 0;
	tc_put_unescaped(scratch, inside);
	return tc_content(scratch);
}

void tc_put_members(struct tc_buf *buf, const struct tc_record *record, tc_field_set dropped)
{
	const struct tc_layout *const layout = record->layout;

	if (layout->count && !(layout->fields & dropped)) {
		tc_put_char(buf, ',');
		tc_put(buf, (struct tc_str){ record->text.at + 1, record->text.size - 2 });
		return;
	}
	for (uint32_t number = 1; number <= layout->count; number++) {
		const struct tc_member *const member = &layout->members[number];

		if (member->depth == 0 && !(member->field && tc_in_set(dropped, member->field))) {
			tc_put_char(buf, ',');
			tc_put(buf, tc_member_text(record, number));
		}
	}
}

void tc_put_key(struct tc_buf *buf, const char *key)
{
	TC_PUT(buf, ",\"");
	tc_put(buf, tc_str_of(key));
	TC_PUT(buf, "\":");
}

void tc_put_text(struct tc_buf *buf, const char *key, const char *text)
{
	if (text) {
		tc_put_key(buf, key);
		tc_put_string(buf, tc_str_of(text));
	}
}

void tc_enclose(struct tc_buf *buf, size_t start)
{
	if (buf->size == start)
		tc_put_char(buf, ',');
	buf->at[start] = '{';
	tc_put_char(buf, '}');
}

#include "arguments.h"

#include "print.h"
#include "walk.h"

/* Choosing among args while they are written is far quicker than cutting the record down after. */
void keep_arguments(struct kept_arguments *kept, struct tc_tool *t)
{
	const struct tc_list *const fields = &t->kept_fields;
	struct tc_buf key = { 0 };
	bool is_simple = !tc_list_has(fields, "args") && !tc_list_has(fields, "args?");

	for (size_t i = 0; i < fields->count && is_simple; i++) {
		const char *const dot = strchr(fields->items[i], '.');

		if (!dot)
			continue;
		struct tc_str name = tc_str_of(dot + 1);

		is_simple = tc_starts(tc_str_of(fields->items[i]), TC_STR("args.")) &&
			    !strchr(name.at, '.');
		name.size -= tc_ends(name, TC_STR("?"));
		key.size = 0;
		tc_put_string(&key, name);
		tc_intern(&kept->keys, tc_content(&key));
		kept->sizes[(uint8_t)key.at[1]] |= UINT64_C(1) << key.size % 64;
	}
	if (is_simple)
		tc_output_trust_tool(&t->out);
	else
		tc_intern_free(&kept->keys);
	tc_buf_free(&key);
}

static inline bool is_kept(const struct kept_arguments *kept, struct tc_str key)
{
	if (!(kept->sizes[(uint8_t)key.at[1]] >> key.size % 64 & 1))
		return false;
	for (uint32_t i = 0; i < kept->keys.count; i++)
		if (tc_equal_padded(tc_interned(&kept->keys, i), key))
			return true;
	return false;
}

/* A valid array or object. If it is spread over lines, it loses the blanks outside its strings. */
static char *print_container(char *to, struct tc_str value)
{
	bool in_string = false;

	if (!memchr(value.at, '\n', value.size) && !memchr(value.at, '\r', value.size))
		return tc_print_padded(to, value);
	for (size_t i = 0; i < value.size; i++) {
		const char c = value.at[i];

		*to = c;
		to += in_string || !is_blank(c);
		in_string ^= c == '"';
		if (c == '\\')
			*to++ = value.at[++i];
	}
	return to;
}

static inline bool is_container(struct tc_str value)
{
	return *value.at == '[' || *value.at == '{';
}

static inline char *print_value(char *to, struct tc_str value)
{
	return is_container(value) ? print_container(to, value) : tc_print_padded(to, value);
}

/* The members of `args` are those that follow it, one level down. */
TC_INLINE char *print_arguments(char *to, const struct tc_record *record, tc_field_set dropped,
				const struct kept_arguments *kept,
				const struct tc_intern *overridden)
{
	/* Copies, since any write to the buffer could otherwise have changed them. */
	const struct tc_record own = *record;
	const struct tc_member *const members = own.layout->members;
	const uint32_t count = own.layout->count, args = own.layout->number_of[ARGS];
	const bool keeps_all = !kept->keys.count;

	for (uint32_t n = args + 1; args && n <= count && members[n].depth; n++) {
		const struct tc_str value = tc_value(&own, n);
		const struct tc_str key = { value.at - members[n].key_distance,
					    members[n].key_size };

		if ((!keeps_all && !is_kept(kept, key)) || members[n].depth > 1 ||
		    tc_in_set(dropped, members[n].field) ||
		    (overridden && tc_intern_find(overridden, key) != TC_NONE))
			continue;
		to = TC_PRINT(to, ",");
		if (key.at + key.size + 1 == value.at && !is_container(value))
			to = tc_print_padded(to, tc_between(key.at, value.at + value.size));
		else
			to = print_value(TC_PRINT(tc_print_padded(to, key), ":"), value);
	}
	return to;
}

static char *print_both_ends(char *to, const struct event *event, tc_field_set dropped,
			     const struct kept_arguments *kept)
{
	const struct tc_layout *const layout = event->closing->layout;
	const uint32_t args = layout->number_of[ARGS];
	struct tc_intern at_end = { 0 };

	for (uint32_t n = args + 1; args && n <= layout->count && layout->members[n].depth; n++)
		if (layout->members[n].depth == 1)
			tc_intern(&at_end, tc_member_key(event->closing, n));
	to = print_arguments(to, event->record, dropped, kept, &at_end);
	tc_intern_free(&at_end);
	return print_arguments(to, event->closing, dropped & UNRELIABLE, kept, NULL);
}

char *print_args(char *to, const struct tc_printed *key, const struct event *event,
		 tc_field_set dropped, const struct kept_arguments *kept)
{
	const struct tc_str args = tc_get(event->record, ARGS);

	if (args.size && *args.at != '{')
		return kept->keys.count ? to : print_value(tc_print_again(to, key), args);
	char *const inside = tc_print_again(to, key);
	char *const end = event->closing ?
				  print_both_ends(inside, event, dropped, kept) :
				  print_arguments(inside, event->record, dropped, kept, NULL);

	if (end == inside)
		return to;
	*inside = '{';
	return TC_PRINT(end, "}");
}

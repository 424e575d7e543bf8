#include "arguments.h"

#include "print.h"
#include "walk.h"

_Static_assert(ARG_LEVEL < 31, "the fields that may be dropped must fit in a note");

struct choice {
	tc_field_set dropped;
	const struct tc_intern *kept, *overridden; /* the second may be NULL */
};

/* Choosing among args while they are written is far quicker than cutting the record down after. */
void keep_arguments(struct tc_intern *kept, struct tc_tool *t)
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
		tc_intern(kept, tc_content(&key));
	}
	if (is_simple)
		tc_output_trust_tool(&t->out);
	else
		tc_intern_free(kept);
	tc_buf_free(&key);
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

/*
 * Which arguments to print is worked out once for a layout, and noted with its members. `args` has
 * the first. Each has the last of those that can be copied in one piece with it, and the next.
 */
enum { NEXT, LAST, PLANNED_FOR = LAST };
#define PLANNED (UINT32_C(1) << 31)

static bool is_printed(const struct tc_record *record, uint32_t number, const struct choice *choice)
{
	const struct tc_member *const member = &record->layout->members[number];
	const struct tc_str key = tc_member_key(record, number);

	return member->depth == 1 && !tc_in_set(choice->dropped, member->field) &&
	       (!choice->kept->count || tc_intern_find(choice->kept, key) != TC_NONE) &&
	       (!choice->overridden || tc_intern_find(choice->overridden, key) == TC_NONE);
}

/* Whether the member is printed just as it was written. */
static bool is_compact(const struct tc_record *record, uint32_t number)
{
	const struct tc_member *const member = &record->layout->members[number];

	return member->key_distance == member->key_size + 1 &&
	       !is_container(tc_value(record, number));
}

/* The members of `args` are those that follow it, one level down. */
__attribute__((noinline)) static void plan_arguments(const struct tc_record *record,
						     const struct choice *choice)
{
	const struct tc_layout *const layout = record->layout;
	const uint32_t args = layout->number_of[ARGS];
	uint32_t *piece = layout->members[args].notes;
	const char *piece_end = NULL;

	for (uint32_t n = args + 1; n <= layout->count && layout->members[n].depth; n++) {
		if (!is_printed(record, n, choice))
			continue;
		const struct tc_str text = tc_member_text(record, n);
		const bool can_copy = is_compact(record, n);

		if (!can_copy || text.at - 1 != piece_end) {
			piece[NEXT] = n;
			piece = layout->members[n].notes;
		}
		piece[LAST] = can_copy ? n : 0;
		piece_end = can_copy ? text.at + text.size : NULL;
	}
	piece[NEXT] = 0;
}

TC_INLINE char *print_arguments(char *to, const struct tc_record *record,
				const struct choice *choice)
{
	/* Copies, since any write to the buffer could otherwise have changed them. */
	const struct tc_record own = *record;
	struct tc_member *const members = own.layout->members;
	const uint32_t args = own.layout->number_of[ARGS];
	const uint32_t purpose = choice->overridden ? 0 : PLANNED | (uint32_t)choice->dropped;

	if (!args)
		return to;
	if (!purpose || members[args].notes[PLANNED_FOR] != purpose)
		plan_arguments(record, choice);
	members[args].notes[PLANNED_FOR] = purpose;
	for (uint32_t n = members[args].notes[NEXT]; n; n = members[n].notes[NEXT]) {
		const uint32_t last = members[n].notes[LAST];
		const struct tc_str key = { tc_value(&own, n).at - members[n].key_distance,
					    members[n].key_size };

		to = TC_PRINT(to, ",");
		if (last)
			to = print_long(to, tc_between(key.at, end_of_value(&own, last)));
		else
			to = print_value(TC_PRINT(tc_print_padded(to, key), ":"),
					 tc_value(&own, n));
	}
	return to;
}

static char *print_both_ends(char *to, const struct event *event, tc_field_set dropped,
			     const struct tc_intern *kept)
{
	const struct tc_layout *const layout = event->closing->layout;
	const uint32_t args = layout->number_of[ARGS];
	struct tc_intern at_end = { 0 };

	for (uint32_t n = args + 1; args && n <= layout->count && layout->members[n].depth; n++)
		if (layout->members[n].depth == 1)
			tc_intern(&at_end, tc_member_key(event->closing, n));
	to = print_arguments(to, event->record, &(struct choice){ dropped, kept, &at_end });
	tc_intern_free(&at_end);
	return print_arguments(to, event->closing,
			       &(struct choice){ dropped & UNRELIABLE, kept, NULL });
}

char *print_args(char *to, const struct tc_printed *key, const struct event *event,
		 tc_field_set dropped, const struct tc_intern *kept)
{
	const struct tc_str args = tc_get(event->record, ARGS);

	if (args.size && *args.at != '{')
		return kept->count ? to : print_value(tc_print_again(to, key), args);
	char *const inside = tc_print_again(to, key);
	char *const end = event->closing ? print_both_ends(inside, event, dropped, kept) :
					   print_arguments(inside, event->record,
							   &(struct choice){ dropped, kept, NULL });

	if (end == inside)
		return to;
	*inside = '{';
	return TC_PRINT(end, "}");
}

#include "body.h"
#include "unit.h"

#define ROUNDS 20000
#define COMM_SIZE 16

/* A name made of the pieces that headers and bodies are made of. */
static void random_comm(uint64_t *seed, char *comm)
{
	static const char *const pieces[] = { "-",     "-1",	 " ",		"[0]",
					      " [2] ", "(7)",	 "3: ",		"1.5",
					      ":",     "a",	 "#",		" ==> ",
					      "=",     " pid=7", " prev_pid=7", " next_pid=8" };
	size_t size = 0;

	for (size_t count = random_below(seed, 8); count; count--) {
		const struct tc_str piece = tc_str_of(pieces[random_below(seed, TC_COUNT(pieces))]);

		if (size + piece.size < COMM_SIZE && (size || piece.at[0] != ' '))
			size = (size_t)(tc_print(comm + size, piece) - comm);
	}
	comm[size] = '\0';
}

START_TEST(any_name_survives_a_line_as_the_kernel_prints_it)
{
	struct forms forms = { 0 };
	struct event event = { 0 };
	struct tc_buf line = { 0 };
	struct tc_str text;
	char prev[COMM_SIZE], next[COMM_SIZE];
	uint64_t seed = 1;

	compile_forms(&forms, NULL);
	for (int32_t tid = 1; tid <= ROUNDS; tid++) {
		random_comm(&seed, prev);
		random_comm(&seed, next);
		line.size = 0;
		tc_putf(&line,
			"%16s-%-7d [003] d..2. 5.000001: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=%s next_pid=%d next_prio=120",
			prev, tid, prev, tid, next, tid + 1);
		ck_assert(parse_header(tc_content(&line), &event.header, &text));
		ASSERT_TEXT(event.header.comm, prev);
		ck_assert_int_eq(event.header.tid, tid);
		parse_event_text(&forms, text, false, &event);
		ASSERT_TEXT(find_arg(&event.args, PADDED("prev_comm"))->text, prev);
		ASSERT_TEXT(find_arg(&event.args, PADDED("next_comm"))->text, next);
		ck_assert_int_eq(arg_number(&event.args, PADDED("prev_pid"), 0), tid);
		ck_assert_int_eq(arg_number(&event.args, PADDED("next_pid"), 0), tid + 1);
	}
	free_forms(&forms);
	tc_buf_free(&event.made_text);
	tc_buf_free(&line);
}
END_TEST

START_TEST(the_text_between_values_fits_one_comparison)
{
	for (const struct form_group *group = form_groups; group->events; group++) {
		for (const char *const *form = group->forms; *form; form++) {
			for (const char *at = *form; *at; at += *at == '}') {
				ck_assert_uint_le(strcspn(at, "{"), TC_LITERAL);
				at += strcspn(at, "}");
			}
		}
	}
}
END_TEST

START_TEST(scanning_stops_at_the_end_of_a_slice)
{
	const struct tc_str text = PADDED("12345678901   x:");
	struct tc_str rest = first(text, 3);
	uint64_t number = 0;

	ck_assert(take_uint(&rest, &number));
	ck_assert_uint_eq(number, 123);
	rest = first(text, 13);
	ck_assert_uint_eq(take_until(&rest, ':').size, 13);
	rest = first(after(text, 11), 2);
	ck_assert_uint_eq(take_blanks(&rest), 2);
	rest = PADDED("18446744073709551616");
	ck_assert(!take_uint(&rest, &number));
}
END_TEST

UNIT_MAIN(any_name_survives_a_line_as_the_kernel_prints_it,
	  the_text_between_values_fits_one_comparison, scanning_stops_at_the_end_of_a_slice)

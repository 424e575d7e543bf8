/* An event's body as named values. */
#ifndef ARGS_H
#define ARGS_H

#include "parsers/lib/parser.h"
#include "parsers/lib/scan.h"

#define MAX_ARGS 64
#define MAX_DIGITS 20
#define MINOR_BITS 20 /* in the kernel's dev_t */

enum arg_type {
	ARG_TEXT,
	ARG_NUMERAL, /* `text` is a JSON number */
	ARG_SIGNED,
	ARG_UNSIGNED,
	ARG_TIME,
	ARG_BLOCK_DEVICE, /* a kernel dev_t, written "254,0" */
	ARG_FILE_DEVICE,  /* the same, written "254:0" */
};

/* Whether --fields keeps an arg. A form settles that once for all its events. */
enum arg_choice { ARG_UNDECIDED, ARG_KEPT, ARG_LEFT_OUT };

/* The args that --fields names. Starts as { 0 }, which keeps all. */
struct kept_args {
	struct tc_intern keys;
	void (*cut_down)(
		struct tc_output *out); /* the output's, for the records that still need it */
};

struct arg {
	struct tc_str key; /* needs no escapes */
	struct tc_str text;
	uint64_t number; /* in two's complement if it is negative */
	enum arg_type type;
	enum arg_choice choice;
};

struct args {
	size_t count;
	struct arg items[MAX_ARGS];
};

/* Keeps the first value of a key, and the first MAX_ARGS keys. */
void add_arg(struct args *args, struct arg arg);
/* The value; all zero if there is none. */
const struct arg *find_arg(const struct args *args, struct tc_str key);
/* The value as a whole number, or `fallback`. */
int64_t arg_number(const struct args *args, struct tc_str key, int64_t fallback);
/* Choosing among args while they are written is far quicker than cutting the record down after. */
void choose_args(struct kept_args *kept, struct tc_tool *t);
enum arg_choice choice_for(const struct kept_args *kept, struct tc_str key);
/* As JSON members, each after a comma. Without `kept`, the undecided ones are kept. */
void put_args(struct tc_buf *buf, const struct args *args, const struct kept_args *kept);

/* Like tc_put_padded_string, but writes at `to`, and leaves `room` bytes free after the string. */
TC_INLINE char *print_string(struct tc_buf *buf, char *to, struct tc_str text, size_t room)
{
	if (tc_skip_plain(text.at, end_of(text)) == end_of(text))
		return TC_PRINT(tc_print_padded(TC_PRINT(to, "\""), text), "\"");
	tc_commit(buf, to);
	tc_put_string(buf, text);
	return tc_room(buf, room);
}

/* Adds what pairs of key and value any text holds. True if it starts with one. */
bool add_pairs(struct args *args, struct tc_str text);
/* A number if `text` is one in decimal, else text. */
struct arg guess_arg(struct tc_str key, struct tc_str text);

/* The layouts of the events that we know. */
struct forms {
	TC_MAP(uint32_t) first_steps; /* by event: where its first form starts in `steps` */
	struct step *steps;
	size_t step_count, steps_capacity;
	struct tc_buf text;
	bool is_traceconv; /* the text being read is from Perfetto's converter */
};

enum form_match { FORM_UNKNOWN_EVENT, FORM_MISMATCH, FORM_MATCH };

void compile_forms(struct forms *forms, const struct kept_args *kept);
void free_forms(struct forms *forms);
/* On a match, adds the values in the body to `args`, which is empty so far. */
enum form_match match_forms(const struct forms *forms, struct tc_str event, struct tc_str body,
			    struct args *args);

/* When a known event fits no form, gives each pair the type and key that the forms have for it. */
void type_pairs(const struct forms *forms, struct tc_str event, struct args *args);

/* Events that share their layouts, and those layouts. */
struct form_group {
	const char *events; /* separated by blanks */
	const char *forms[16];
};

extern const struct form_group form_groups[]; /* ends with { 0 } */

#endif

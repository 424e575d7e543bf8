/* Matches bodies against the forms in known_events.c. */
#include "args.h"

#define MAX_SHORT_TEXT 128
#define PAGE_BYTES 4096
#define END_OF_FORM '\0'

/* Literal text, of TC_LITERAL bytes at most, then a value or the end. */
struct step {
	struct tc_str literal, key;
	char type;
	enum arg_choice choice;
	uint8_t step_count; /* of the form, in its first step; 0 after a group's last form */
};

/* The word before the = that ends `literal`. */
static struct tc_str implied_key(struct tc_str literal)
{
	const char *const blank = memrchr(literal.at, ' ', literal.size);

	return tc_between(blank ? blank + 1 : literal.at, end_of(literal) - 1);
}

static struct step *add_step(struct forms *forms)
{
	TC_GROW(forms->steps, forms->steps_capacity, forms->step_count + 1);
	return &forms->steps[forms->step_count++];
}

static void compile_form(struct forms *forms, struct tc_str rest, const struct kept_args *kept)
{
	const size_t start = forms->step_count;

	for (;;) {
		struct step *const step = add_step(forms);

		step->literal = take_until(&rest, '{');
		if (!TAKE(&rest, "{"))
			break;
		step->type = *take_bytes(&rest, 1).at;
		step->key = TAKE(&rest, ":") ? take_until(&rest, '}') : implied_key(step->literal);
		step->choice = choice_for(kept, step->key);
		TAKE(&rest, "}");
	}
	forms->steps[start].step_count = (uint8_t)(forms->step_count - start);
}

void compile_forms(struct forms *forms, const struct kept_args *kept)
{
	/* Steps point into a copy, which is padded. */
	for (const struct form_group *group = form_groups; group->events; group++) {
		tc_put(&forms->text, tc_str_of(group->events));
		for (const char *const *form = group->forms; *form; form++)
			tc_put(&forms->text, tc_str_of(*form));
	}
	struct tc_str copy = tc_content(&forms->text);

	for (const struct form_group *group = form_groups; group->events; group++) {
		for (struct tc_str rest = take_bytes(&copy, strlen(group->events)); rest.size;
		     take_blanks(&rest))
			*TC_MAP_AT(&forms->first_steps, take_until(&rest, ' ')) =
				(uint32_t)forms->step_count;
		for (const char *const *form = group->forms; *form; form++)
			compile_form(forms, take_bytes(&copy, strlen(*form)), kept);
		add_step(forms);
	}
}

void free_forms(struct forms *forms)
{
	TC_MAP_FREE(&forms->first_steps);
	tc_free(forms->steps);
	tc_buf_free(&forms->text);
}

TC_INLINE bool take_literal(struct tc_str *rest, struct tc_str literal)
{
	if (literal.size > rest->size || tc_same_run(rest->at, literal.at) < literal.size)
		return false;
	take_bytes(rest, literal.size);
	return true;
}

TC_INLINE bool take_integer(struct tc_str *rest, struct arg *arg)
{
	const char *const start = rest->at;
	const bool negative = TAKE(rest, "-");
	struct tc_str digits = take_digits(rest);

	/* JSON has no leading zeros, and CPUs are printed as 001. */
	while (digits.size > 1 && digits.at[0] == '0')
		digits = after(digits, 1);
	arg->text = negative ? tc_between(start, rest->at) : digits;
	arg->type = ARG_NUMERAL;
	return digits.size - 1 < MAX_DIGITS && (!negative || digits.at == start + 1);
}

TC_INLINE bool take_hex_or_decimal(struct tc_str *rest, uint64_t *number)
{
	return tc_starts(*rest, TC_STR("0x")) ? take_hex(rest, number) : take_uint(rest, number);
}

/*
 * Raw forms give a number. Only the bits 1 and 2 are the same on all kernels, but each of these
 * values is only ever seen with one meaning.
 */
static struct tc_str state_letters(struct tc_str state)
{
	static const struct {
		uint64_t bits;
		char letters[4 + TC_PAD];
	} states[] = { { 0, "R" },     { 1, "S" },    { 2, "D" },     { 4, "T" },     { 8, "t" },
		       { 16, "X" },    { 32, "Z" },   { 128, "I" },   { 130, "D|K" }, { 256, "R+" },
		       { 1024, "R+" }, { 1026, "I" }, { 2048, "R+" }, { 4096, "R+" } };
	struct tc_str rest = state;
	uint64_t bits;

	if (!state.size || !tc_is_digit(state.at[0]) || !take_hex_or_decimal(&rest, &bits) ||
	    rest.size)
		return state;
	for (size_t i = 0; i < TC_COUNT(states); i++)
		if (states[i].bits == bits)
			return tc_str_of(states[i].letters);
	return bits & 2 ? PADDED("D") : bits & 1 ? PADDED("S") : state;
}

/* Perfetto keeps a dev_t as glibc lays it out. Read as the kernel's, a disk has major 0. */
static bool take_device(const struct forms *forms, enum arg_type type, struct tc_str *rest,
			struct arg *arg)
{
	uint64_t device, minor;

	if (!take_uint(rest, &device))
		return false;
	if (TAKE(rest, ":") && take_uint(rest, &minor))
		device = device << MINOR_BITS | minor;
	const uint64_t glibc_major = device >> 8 & 0xfff;

	if (glibc_major &&
	    (forms->is_traceconv || (type == ARG_BLOCK_DEVICE && !(device >> MINOR_BITS))))
		device = glibc_major << MINOR_BITS | (device >> 12 & 0xfff00) | (device & 0xff);
	arg->type = type;
	arg->number = device;
	return true;
}

TC_INLINE bool take_value(const struct forms *forms, char type, struct tc_str *rest,
			  struct arg *arg)
{
	switch (type) {
	case 'x':
	case 'X':
		arg->type = ARG_UNSIGNED;
		return type == 'X' && forms->is_traceconv ?
			       take_hex_or_decimal(rest, &arg->number) :
			       take_hex(rest, &arg->number);
	case 'i':
	case 'P':
		arg->type = ARG_UNSIGNED;
		return take_hex_or_decimal(rest, &arg->number) &&
		       !__builtin_mul_overflow(arg->number, type == 'P' ? PAGE_BYTES : 1,
					       &arg->number);
	case 'B':
		return take_device(forms, ARG_BLOCK_DEVICE, rest, arg);
	case 'F':
		return take_device(forms, ARG_FILE_DEVICE, rest, arg);
	case 'S':
		arg->type = ARG_TEXT;
		arg->text = state_letters(take_until(rest, ' '));
		return true;
	default:
		arg->text = take_until(rest, ' ');
		return true;
	}
}

static bool match(const struct forms *forms, const struct step *step, struct tc_str rest,
		  struct arg *arg);

/* Text may hold anything, so it ends at the first place from which the rest of the form fits. */
TC_INLINE bool match_text(const struct forms *forms, const struct step *step, struct tc_str text,
			  struct arg *arg)
{
	const struct tc_str next = step[1].literal;
	struct tc_str unsearched = step->type == 's' ? first(text, MAX_SHORT_TEXT) : text;

	arg->text = text;
	if (!next.size)
		return true;
	for (; take_until(&unsearched, next.at[0]), unsearched.size; take_bytes(&unsearched, 1)) {
		arg->text = tc_between(text.at, unsearched.at);
		if (match(forms, step + 1, after(text, arg->text.size), arg + 1))
			return true;
	}
	return false;
}

/* Recurses once for each piece of text in the form. */
static bool match(const struct forms *forms, const struct step *step, struct tc_str rest,
		  struct arg *arg)
{
	for (; take_literal(&rest, step->literal); step++, arg++) {
		if (step->type == END_OF_FORM)
			return !rest.size;
		*arg = (struct arg){ .key = step->key, .choice = step->choice };
		if (step->type == 's' || step->type == 't')
			return match_text(forms, step, rest, arg);
		if (!(step->type == 'd' ? take_integer(&rest, arg) :
					  take_value(forms, step->type, &rest, arg)))
			break;
	}
	return false;
}

enum form_match match_forms(const struct forms *forms, struct tc_str event, struct tc_str body,
			    struct args *args)
{
	const uint32_t number = tc_intern_find(&forms->first_steps.keys, event);

	if (number == TC_NONE)
		return FORM_UNKNOWN_EVENT;
	while (body.size && body.at[body.size - 1] == ' ')
		body.size--;
	for (const struct step *form = &forms->steps[forms->first_steps.values[number]];
	     form->step_count; form += form->step_count) {
		if (match(forms, form, body, &args->items[args->count])) {
			args->count += form->step_count - 1U;
			return FORM_MATCH;
		}
	}
	return FORM_MISMATCH;
}

/* The last step of the event's forms that follows "key=", or NULL. */
static const struct step *step_for(const struct forms *forms, uint32_t event, struct tc_str key)
{
	const struct step *found = NULL;

	for (const struct step *form = &forms->steps[forms->first_steps.values[event]];
	     form->step_count; form += form->step_count)
		for (const struct step *step = form; step->type != END_OF_FORM; step++)
			if (tc_ends(step->literal, TC_STR("=")) &&
			    tc_equal(implied_key(step->literal), key))
				found = step;
	return found;
}

void type_pairs(const struct forms *forms, struct tc_str event, struct args *args)
{
	const uint32_t number = tc_intern_find(&forms->first_steps.keys, event);

	for (struct arg *arg = args->items; arg < args->items + args->count; arg++) {
		const struct step *const step = step_for(forms, number, arg->key);
		struct tc_str rest = arg->text;
		struct arg typed = *arg;

		if (!step)
			continue;
		/*
		 * The option `fields` prints a number in both hex and decimal; `text` has the
		 * decimal.
		 */
		const bool is_decimal =
			step->type == 'd' || (arg->type == ARG_SIGNED && strchr("xX", step->type));

		if (!strchr("stw", step->type) &&
		    take_value(forms, (char)(is_decimal ? 'i' : step->type), &rest, &typed) &&
		    !rest.size)
			*arg = typed;
		if (!find_arg(args, step->key)->key.size)
			arg->key = step->key;
	}
}

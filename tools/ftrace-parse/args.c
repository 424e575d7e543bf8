/* Lists of named values, and their JSON. */
#include "args.h"

#include "parsers/lib/keys.h"

const struct arg *find_arg(const struct args *args, struct tc_str key)
{
	static const struct arg none;

	for (size_t i = 0; i < args->count; i++)
		if (tc_equal_padded(args->items[i].key, key))
			return &args->items[i];
	return &none;
}

int64_t arg_number(const struct args *args, struct tc_str key, int64_t fallback)
{
	const struct arg *const arg = find_arg(args, key);
	int64_t number;

	if (arg->type == ARG_NUMERAL)
		return tc_to_int(arg->text, &number) ? number : fallback;
	return arg->type == ARG_TEXT ? fallback : (int64_t)arg->number;
}

void add_arg(struct args *args, struct arg arg)
{
	if (args->count < MAX_ARGS && !find_arg(args, arg.key)->key.size)
		args->items[args->count++] = arg;
}

static char *print_device(char *to, uint64_t device, char separator)
{
	to = tc_print_uint(TC_PRINT(to, "\""), device >> MINOR_BITS);
	*to++ = separator;
	return TC_PRINT(tc_print_uint(to, device & ((1U << MINOR_BITS) - 1)), "\"");
}

static char *print_number(char *to, const struct arg *arg)
{
	switch (arg->type) {
	case ARG_UNSIGNED:
		return tc_print_uint(to, arg->number);
	case ARG_SIGNED:
		return tc_print_int(to, (int64_t)arg->number);
	case ARG_TIME:
		return tc_print_time(to, (int64_t)arg->number);
	default:
		return print_device(to, arg->number, arg->type == ARG_BLOCK_DEVICE ? ',' : ':');
	}
}

void choose_args(struct kept_args *kept, struct tc_tool *t)
{
	bool is_simple = true;

	for (size_t i = 0; i < t->kept_fields.count && is_simple; i++) {
		struct tc_str name = tc_str_of(t->kept_fields.items[i]);

		TAKE_END(&name, "?");
		if (TAKE(&name, "args."))
			tc_intern(&kept->keys, name);
		else
			is_simple = !TC_IS(name, "args") && !FIND(name, ".");
	}
	if (!is_simple) {
		tc_intern_free(&kept->keys);
		return;
	}
	kept->cut_down = t->out.cut_down;
	tc_output_trust_tool(&t->out);
}

enum arg_choice choice_for(const struct kept_args *kept, struct tc_str key)
{
	return kept && kept->keys.count && tc_intern_find(&kept->keys, key) == TC_NONE ?
		       ARG_LEFT_OUT :
		       ARG_KEPT;
}

void put_args(struct tc_buf *buf, const struct args *args, const struct kept_args *kept)
{
	for (const struct arg *arg = args->items; arg < args->items + args->count; arg++) {
		if ((arg->choice ? arg->choice : choice_for(kept, arg->key)) == ARG_LEFT_OUT)
			continue;
		char *to = tc_room(buf, arg->key.size + arg->text.size + TC_NUMBER_SIZE);

		to = TC_PRINT(tc_print_padded(TC_PRINT(to, ",\""), arg->key), "\":");
		to = arg->type == ARG_NUMERAL ? tc_print_padded(to, arg->text) :
		     arg->type == ARG_TEXT    ? print_string(buf, to, arg->text, 0) :
						print_number(to, arg);
		tc_commit(buf, to);
	}
}

#include "options.h"

#include "number.h"

#define HELP_COLUMN 26

void tc_put_option_help(struct tc_buf *out, const struct tc_option *options)
{
	for (const struct tc_option *o = options; o->name; o++) {
		const size_t start = out->size;

		if (o->letter)
			tc_putf(out, "  -%c, --%s", o->letter, o->name);
		else
			tc_putf(out, "      --%s", o->name);
		if (o->argument)
			tc_putf(out, " %s", o->argument);
		const int gap = HELP_COLUMN - (int)(out->size - start);

		tc_putf(out, "%s%*s%s\n", gap < 2 ? "\n" : "", gap < 2 ? HELP_COLUMN : gap, "",
			o->help);
	}
}

/* Takes the text up to the next `separator` off the front of `*rest`; NULL follows the last. */
static struct tc_str take_part(const char **rest, char separator)
{
	const char *const start = *rest, *const end = strchrnul(start, separator);

	*rest = *end ? end + 1 : NULL;
	return tc_between(start, end);
}

static bool set_choice(const struct tc_option *option, struct tc_str value)
{
	int32_t *const position = option->target;

	*position = 0;
	for (const char *rest = option->argument; rest; ++*position)
		if (tc_equal(take_part(&rest, '|'), value))
			return true;
	return false;
}

static bool set_list(struct tc_list *list, const char *rest)
{
	while (rest) {
		const struct tc_str item = tc_trim(take_part(&rest, ','));

		if (!item.size)
			return false;
		tc_list_add(list, item);
	}
	return true;
}

static bool set_ratio(double *ratio, struct tc_str text, double least)
{
	const bool is_percent = tc_ends(text, TC_STR("%"));
	int64_t billionths = 0;

	text.size -= is_percent;
	if (!tc_parse_scaled(text, is_percent ? 7 : 9, &billionths))
		return false;
	*ratio = (double)billionths / 1e9;
	return *ratio >= least;
}

static bool set_edge(struct tc_edge *edge, const char *text)
{
	*edge = (struct tc_edge){ .is_given = true, .is_relative = *text == '+' };
	return tc_parse_duration(tc_str_of(text + edge->is_relative), &edge->ns) && edge->ns >= 0;
}

/* Gives NULL, or what the value should have been. */
static const char *set_option(const struct tc_option *option, const char *value)
{
	const struct tc_str text = tc_str_of(value);

	switch (option->type) {
	case TC_FLAG:
		*(bool *)option->target = true;
		return NULL;
	case TC_TEXT:
		*(const char **)option->target = value;
		return NULL;
	case TC_INTEGER:
		return !value[strspn(value, "0123456789")] &&
				       tc_parse_scaled(text, 0, option->target) ?
			       NULL :
			       "a whole number";
	case TC_DURATION:
		return tc_parse_duration(text, option->target) ?
			       NULL :
			       "a time such as 250ns, 10us, 5ms or 2s";
	case TC_EDGE:
		return set_edge(option->target, value) ?
			       NULL :
			       "a time with its unit, such as 1500ms or +2s";
	case TC_SIZE:
		return tc_parse_size(text, option->target) ? NULL : "a size such as 64M or 2G";
	case TC_FRACTION:
		return set_ratio(option->target, text, 0) ? NULL : "a share such as 0.05 or 5%";
	case TC_FACTOR:
		return set_ratio(option->target, text, 1) ? NULL : "a number of 1 or more";
	case TC_CHOICE:
		return set_choice(option, text) ? NULL : option->argument;
	case TC_LIST:
		return set_list(option->target, value) ? NULL : "names separated by commas";
	case TC_REPEATED:
		tc_list_add(option->target, text);
	}
	return NULL;
}

/* Reads "--name", "--name=VALUE", "--name VALUE", "-n VALUE" or "-nVALUE"; gives the words used. */
static int read_option(const struct tc_option *o, char *const *words, struct tc_buf *problem)
{
	const bool is_long = words[0][1] == '-';
	const char *attached = is_long || words[0][2] ? words[0] + 2 : NULL;
	const struct tc_str name = is_long ? take_part(&attached, '=') : TC_STR("");
	const char *const value = attached ? attached : words[1], *wanted;

	while (o->name &&
	       (is_long ? !tc_equal(name, tc_str_of(o->name)) : words[0][1] != o->letter))
		o++;
	if (!o->name)
		tc_putf(problem, "unknown option %s", words[0]);
	else if (o->type == TC_FLAG && attached)
		tc_putf(problem, "--%s takes no value", o->name);
	else if (o->type != TC_FLAG && !value)
		tc_putf(problem, "--%s needs a value", o->name);
	else if ((wanted = set_option(o, value ? value : "")))
		tc_putf(problem, "--%s takes %s, not '%s'", o->name, wanted, value);
	return o->type == TC_FLAG || attached ? 1 : 2;
}

bool tc_read_options(const struct tc_option *options, char *const *words, struct tc_list *others,
		     struct tc_buf *problem)
{
	bool options_ended = false;

	while (!problem->size && *words) {
		if (options_ended || words[0][0] != '-' || !words[0][1]) {
			tc_list_add(others, tc_str_of(*words++));
		} else if (strcmp(*words, "--") == 0) {
			options_ended = true;
			words++;
		} else {
			words += read_option(options, words, problem);
		}
	}
	return !problem->size;
}

void tc_free_options(const struct tc_option *options)
{
	for (const struct tc_option *o = options; o && o->name; o++)
		if (o->type == TC_LIST || o->type == TC_REPEATED)
			tc_list_free(o->target);
}

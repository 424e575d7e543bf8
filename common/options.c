#include "tc.h"

#include <stdlib.h>

#define MAX_OPTIONS 32
#define HELP_COLUMN 26

void tc_list_add(struct tc_list *list, struct tc_str item)
{
	TC_GROW(list->items, list->capacity, list->count + 1);
	list->items[list->count++] = tc_strdup(item);
}

bool tc_list_has(const struct tc_list *list, const char *item)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], item) == 0)
			return true;
	return false;
}

void tc_list_free(struct tc_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct tc_list){ 0 };
}

/* A tool's own options, and then those of its role. */
struct table {
	struct tc_option options[MAX_OPTIONS];
	size_t count;
	bool help, version;
};

static void add_options(struct table *table, const struct tc_option *options)
{
	while (options && options->name && table->count < MAX_OPTIONS)
		table->options[table->count++] = *options++;
}

static void make_table(struct tc_tool *t, struct table *table)
{
	const struct tc_option for_parsers[] = {
		{ "fields", 'f', TC_LIST, &t->kept_fields, "LIST",
		  "write only these fields, and kind" },
		{ "source", 0, TC_FLAG, &t->source, NULL,
		  "add the file's name, even for one file" },
		{ "no-source", 0, TC_FLAG, &t->no_source, NULL, "never add the file's name" },
		{ "strict", 0, TC_FLAG, &t->strict, NULL, "fail on a line that cannot be read" },
		{ "salvage", 0, TC_FLAG, &t->salvage, NULL,
		  "keep what a cut or corrupt archive gives" },
		{ 0 },
	};
	const struct tc_option for_all[] = {
		{ "output", 'o', TC_TEXT, &t->output_path, "FILE",
		  "replace FILE, only on success" },
		{ "help", 'h', TC_FLAG, &table->help, NULL, "show this help" },
		{ "version", 0, TC_FLAG, &table->version, NULL, "show the version" },
		{ 0 },
	};

	add_options(table, t->spec->options);
	add_options(table, t->spec->role == TC_PARSER ? for_parsers : NULL);
	add_options(table, for_all);
}

static void put_help(struct tc_buf *out, const struct tc_spec *spec, const struct table *table)
{
	tc_putf(out, "usage: %s [OPTION]...%s%s%s\n\n%s\n\n", spec->name, spec->operands ? " " : "",
		spec->operands ? spec->operands : "", spec->no_files ? "" : " [FILE]...",
		spec->about);
	for (const struct tc_option *o = table->options; o < table->options + table->count; o++) {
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
	tc_putf(out, "\nexample:\n  %s\n\nThe manual: man %s\n", spec->example, spec->name);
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
	case TC_SIZE:
		return tc_parse_size(text, option->target) ? NULL : "a size such as 64M or 2G";
	case TC_CHOICE:
		return set_choice(option, text) ? NULL : option->argument;
	case TC_LIST:
		return set_list(option->target, value) ? NULL : "names separated by commas";
	case TC_REPEATED:
		tc_list_add(option->target, text);
	}
	return NULL;
}

/* Reads "--name", "--name=VALUE", "--name VALUE", "-n VALUE" or "-nVALUE" at argv[*index]. */
static bool read_option(struct tc_tool *t, const struct table *table, char **argv, int *index)
{
	const char *const word = argv[*index];
	const bool is_long = word[1] == '-';
	const char *value = is_long || word[2] ? word + 2 : NULL;
	const struct tc_str name = is_long ? take_part(&value, '=') : TC_STR("");

	for (const struct tc_option *o = table->options; o < table->options + table->count; o++) {
		if (is_long ? !tc_equal(name, tc_str_of(o->name)) : word[1] != o->letter)
			continue;
		if (o->type == TC_FLAG && value)
			return tc_misuse(t, "--%s takes no value", o->name);
		if (o->type != TC_FLAG && !value && !(value = argv[++*index]))
			return tc_misuse(t, "--%s needs a value", o->name);
		const char *const wanted = set_option(o, value ? value : "");

		return !wanted || tc_misuse(t, "--%s takes %s, not '%s'", o->name, wanted, value);
	}
	return tc_misuse(t, "unknown option %s", word);
}

bool tc_read_options(struct tc_tool *t, int argc, char **argv)
{
	const struct tc_spec *const spec = t->spec;
	struct table table = { 0 };
	size_t operands = 0;
	bool options_ended = false;

	make_table(t, &table);
	for (const char *rest = spec->operands; rest; operands++)
		take_part(&rest, ' ');
	for (int i = 1; i < argc; i++) {
		if (options_ended || argv[i][0] != '-' || !argv[i][1])
			tc_list_add(t->operands.count < operands ? &t->operands : &t->files,
				    tc_str_of(argv[i]));
		else if (strcmp(argv[i], "--") == 0)
			options_ended = true;
		else if (!read_option(t, &table, argv, &i))
			return false;
	}
	if (table.help || table.version) {
		if (table.help)
			put_help(&t->out.buf, spec, &table);
		else
			tc_putf(&t->out.buf, "%s %s\n", spec->name, TC_VERSION);
		tc_flush(t);
		t->stopped = true;
		return false;
	}
	if (t->operands.count < operands || (spec->no_files && t->files.count))
		return tc_misuse(t, "expected %s", spec->operands);
	return !(t->source && t->no_source) ||
	       tc_misuse(t, "give --source or --no-source, not both");
}

void tc_free_options(struct tc_tool *t)
{
	for (const struct tc_option *o = t->spec->options; o && o->name; o++)
		if (o->type == TC_LIST || o->type == TC_REPEATED)
			tc_list_free(o->target);
	tc_list_free(&t->kept_fields);
	tc_list_free(&t->operands);
	tc_list_free(&t->files);
}

/* tc-where: keeps the records for which an expression holds. Any order; holds one record. */
#include "table/lib/seen.h"
#include "where/lib/expression.h"

#include <stdio.h>

#define CONTEXT 60

static bool continues_character(char c)
{
	return (c & 0xc0) == 0x80;
}

static size_t count_characters(struct tc_str text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.size; i++)
		count += !continues_character(text.at[i]);
	return count;
}

/* Shows the part of the expression around `place`, and a caret under it. */
static void point_at(const char *source, const char *place)
{
	const char *start = place - TC_MIN(place - source, CONTEXT);
	const char *end = place + strnlen(place, CONTEXT);
	struct tc_buf line = { 0 };

	while (start > source && continues_character(*start))
		start--;
	while (continues_character(*end))
		end++;
	tc_put_printable(&line, tc_between(start, place));
	const int indent = (int)count_characters(tc_content(&line));

	tc_put_printable(&line, tc_between(place, end));
	fprintf(stderr, "  %s\n  %*s^\n", tc_terminated(&line), indent, "");
	tc_buf_free(&line);
}

static void warn_of_fields(struct tc_tool *t, const struct expression *e)
{
	struct tc_buf seen = { 0 };

	tc_put_seen_fields(&seen, t);
	for (tc_field field = TC_KIND + 1; field < TC_MAX_FIELDS; field++) {
		if (!(e->fields & TC_BIT(field)))
			continue;
		const struct tc_str name = tc_field_name(t, field);

		if (!tc_saw(t, field))
			tc_warn(t, "no record has the field '%.*s'%s; the fields are: %s",
				TC_SHOW(name),
				e->right_sides & TC_BIT(field) ? " (text needs quotes)" : "",
				seen.size ? tc_terminated(&seen) : "none");
		else if (e->not_numbers & TC_BIT(field))
			tc_warn(t,
				"'%.*s' is not always a number; comparing it with one then fails",
				TC_SHOW(name));
	}
	tc_buf_free(&seen);
}

static void run(struct tc_tool *t, struct expression *e, bool quiet, bool only_fields)
{
	const char *const source = t->operands.items[0];
	struct tc_record record;
	bool had_input = false;

	if (!parse_expression(e, t, source)) {
		tc_misuse(t, "column %zu: %s",
			  count_characters((struct tc_str){ source, e->offset }) + 1,
			  tc_terminated(&e->problem));
		point_at(source, source + e->offset);
		return;
	}
	if (only_fields) {
		tc_list_fields(t, e->fields);
		return;
	}
	for (; tc_next(t, &record); had_input = true) {
		const bool is_kept = holds(e, e->root, &record);

		if (e->too_hard) {
			tc_reject(t, "\"%.*s\": " TC_PATTERN_TOO_HARD,
				  TC_SHOW(tc_field_name(t, e->too_hard)));
			return;
		}
		if (is_kept)
			tc_emit(t, &record);
	}
	if (had_input && !quiet)
		warn_of_fields(t, e);
}

int main(int argc, char **argv)
{
	bool quiet = false, only_fields = false;
	const struct tc_option options[] = {
		{ "quiet", 'q', TC_FLAG, &quiet, NULL, "do not warn of missing or odd fields" },
		{ "list-fields", 0, TC_FLAG, &only_fields, NULL,
		  "name the fields that it reads, and stop" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-where",
		.operands = "EXPRESSION",
		.about =
			"Keeps the records for which the expression holds.\n\n"
			"  compare   dur >= 1ms   size < 4KiB   cat == \"POSIX\"   self_time != dur\n"
			"  match     name ~ \"^p?read\"   file !~ \"^/proc/\"   cat ~* \"posix\" (any case)\n"
			"  choose    op in (\"read\", \"write\")\n"
			"  presence  has args.epoch\n"
			"  combine   not, and, or, ( )",
		.example = "tc-dft-parse x.pfw | tc-where 'cat == \"POSIX\" and dur > 1ms'",
		.options = options,
	};
	struct expression expression = { 0 };
	struct tc_tool tool;

	if (tc_open(&tool, &spec, argc, argv))
		run(&tool, &expression, quiet, only_fields);
	free_expression(&expression);
	return tc_close(&tool);
}

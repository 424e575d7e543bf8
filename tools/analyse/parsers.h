/* The parsers, and which of them reads a file. */
#ifndef PARSERS_H
#define PARSERS_H

#include "settings.h"

struct parser {
	const char *name;
	bool shares_pipelines; /* it has --apart, so one run of it can read unrelated files */
	bool has_spans, has_samples, has_scheduler;
	const char *result_fields;  /* all that the results need, or NULL for every field */
	const char *summary_fields; /* what --keys needs besides the fields that are named */
};

/* NULL if there is none of that name. */
const struct parser *parser_named(const char *name);
/* Adds the options that make it give the records that are analysed. */
void list_parser_flags(struct tc_list *flags, const struct parser *parser,
		       const struct settings *s);

struct verdict {
	const struct parser *parser; /* NULL if the file is no trace */
	const char *remark;	     /* why not, or what is doubtful; or NULL */
	bool is_empty;
};

struct verdict recognise(const char *path);
/* The parser that a file of this name nearly always needs, or NULL. */
const struct parser *parser_by_name(const char *path);
/* Whether a file of this name would be a trace, if it were not damaged. */
bool is_named_as_trace(const char *path);

#endif

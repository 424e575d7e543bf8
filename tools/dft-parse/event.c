#include "event.h"

const char *const input_fields[INPUT_FIELDS] = { EVENT_FIELDS(AS_NAME) };

void event_want_fields(struct tc_scanner *scanner)
{
	for (size_t field = NAME; field < INPUT_FIELDS; field++)
		tc_scanner_want(scanner, tc_str_of(input_fields[field]));
}

struct tc_record event_rescan(struct tc_scanner *scanner, struct tc_str text)
{
	struct tc_record record = { 0 };

	if (!scanner->names.count)
		event_want_fields(scanner);
	tc_scan(scanner, text, &record);
	return record;
}

bool is_libc_layer(struct tc_str cat)
{
	return TC_IS(cat, "POSIX") || TC_IS(cat, "STDIO") || TC_IS(cat, "posix") ||
	       TC_IS(cat, "stdio");
}

bool has_tracer_marks(const struct tc_record *record, char phase)
{
	return record->layout->fields & TRACER_MARKS || (phase == 'X' && tc_has(record, ID)) ||
	       (phase == 'C' && tc_has(record, ID) && !tc_has(record, PID)) ||
	       (tc_has(record, ARG_FREQ) && tc_has(record, ARG_HOSTNAME)) ||
	       is_libc_layer(tc_unquoted(tc_get(record, CAT)));
}

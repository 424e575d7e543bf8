/* Mends what tracers get wrong in their JSON, where it can have only one meaning. */
#ifndef REPAIR_H
#define REPAIR_H

#include "parsers/lib/parser.h"

enum fault {
	STRAY_COMMA,
	NO_VALUE,
	NOT_FINITE,
	BARE_WORD,
	BARE_BACKSLASH,
	BARE_QUOTE,
	BARE_CONTROL,
	FAULTS
};

/* For a warning. */
extern const char *const fault_messages[FAULTS];

struct repair {
	/* A string then runs over line breaks, and over quotes that nothing fitting follows. */
	bool is_loose;
	/* The results. */
	uint32_t faults; /* a bit for each that was mended */
	size_t size;	 /* of the object in the text; 0 if it has no end */
	bool ran_out;	 /* so more text may give it one */
};

/*
 * Writes the object at the start of padded `text` on one line, with the faults mended and with
 * U+FFFD for what is not UTF-8. The result may still be invalid.
 */
void repair_json(struct repair *repair, struct tc_buf *out, struct tc_str text);

/*
 * Whether a name is a Python function of PyTorch's on Windows, with bare backslashes that happen to
 * make valid escapes, as in "torch\nn\functional.py(12): relu". repair_json mends those too.
 */
bool is_bare_path(struct tc_str name);

/* Writes an event that is cut within its `args` up to its last whole argument. False for any other.
 */
bool close_cut_event(struct tc_buf *out, struct tc_str text);

#endif

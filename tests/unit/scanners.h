/* Holds the fast scanners to the general one; for a unit test and for the fuzzer. */
#ifndef SCANNERS_H
#define SCANNERS_H

#include "shape.h"
#include "tc.h"

static inline bool same_record(const struct tc_record *a, const struct tc_record *b)
{
	const struct tc_layout *const x = a->layout, *const y = b->layout;
	bool same = tc_equal(a->text, b->text) && x->count == y->count && x->fields == y->fields &&
		    x->containers == y->containers &&
		    memcmp(x->number_of, y->number_of, sizeof(x->number_of)) == 0;

	for (uint32_t n = 1; same && n <= x->count; n++)
		same = tc_equal(tc_value(a, n), tc_value(b, n)) &&
		       tc_equal(tc_member_key(a, n), tc_member_key(b, n)) &&
		       x->members[n].depth == y->members[n].depth &&
		       x->members[n].field == y->members[n].field;
	return same;
}

enum verdict { DISAGREE, BOTH_REFUSE, BY_STENCIL, BY_SHAPE, BY_GENERAL, VERDICTS };

/* `text` is a padded line, or several if `fast` spans lines, and a newline. `fast` learns from each
 * line; `general` never does. */
static inline enum verdict compare_scanners(struct tc_scanner *fast, struct tc_scanner *general,
					    struct tc_str text)
{
	const struct tc_str line = { text.at, text.size - 1 };
	struct tc_record expected, got;
	enum verdict verdict = BY_GENERAL;

	tc_forget_shapes(general);
	const bool valid = tc_scan(general, line, &expected);

	if (!fast->spans_lines && tc_scan_line(fast, text, &got))
		verdict = got.places == fast->places ? BY_SHAPE : BY_STENCIL;
	else if (!tc_scan(fast, line, &got))
		return valid ? DISAGREE : BOTH_REFUSE;
	else if (got.layout != &fast->layout)
		verdict = BY_SHAPE;
	return valid && same_record(&expected, &got) && fast->lines == general->lines ? verdict :
											DISAGREE;
}

#endif

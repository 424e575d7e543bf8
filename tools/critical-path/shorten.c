#include "shorten.h"

#include "write.h"

bool read_shortening(struct shortening *s, const char *source)
{
	struct tc_tool *const t = s->graph->tool;

	if (!parse_expression(&s->expression, t, source))
		return tc_misuse(t, "--shorten: column %zu: %s", s->expression.offset + 1,
				 tc_terminated(&s->expression.problem));
	return !(s->expression.fields & (TC_BIT(TC_TS) | TC_BIT(TC_DUR))) ||
	       tc_misuse(t, "--shorten chooses work by what it is, and not by ts or dur");
}

static bool matches(struct shortening *s, uint32_t strand, uint32_t number)
{
	const struct item item = get_item(s->graph, number);
	struct tc_record record;

	s->piece.size = 0;
	put_piece(&s->piece, s->graph, strand, &item);
	tc_enclose(&s->piece, 0);
	const bool does = tc_rescan(s->graph->tool, tc_content(&s->piece), &record) &&
			  holds(&s->expression, s->expression.root, &record);

	if (s->expression.too_hard)
		tc_fail(s->graph->tool, "--shorten: " TC_PATTERN_TOO_HARD);
	s->has_matched |= does;
	return does;
}

static double kept_share(void *context, uint32_t strand, uint32_t item)
{
	struct shortening *const s = context;

	return matches(s, strand, item) ? 1 - s->by : 1;
}

struct change change_of(struct shortening *s)
{
	return (struct change){ .kept = s->expression.root ? kept_share : NULL, .context = s };
}

void free_shortening(struct shortening *s)
{
	free_expression(&s->expression);
	tc_buf_free(&s->piece);
}

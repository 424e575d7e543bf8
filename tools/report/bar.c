/* Colours, the stacked bar and the legend. */
#include "page.h"

#include <math.h>

struct tc_rows palette_of(const char *const *names, size_t count)
{
	struct tc_rows palette = { 0 };

	for (size_t i = 0; i < count; i++)
		tc_add_copy(&palette, (struct tc_row){ .name = names[i] });
	return palette;
}

size_t colour_among(struct tc_rows palette, const char *name)
{
	for (size_t i = 0; i < TC_MIN(palette.count, COLOURS); i++)
		if (name ? tc_is(palette.at[i]->name, name) : !palette.at[i]->name)
			return i;
	return COLOURS;
}

const char *with_key(struct tc_rows palette, const char *name)
{
	return tc_phrase("<i class=\"key c%zu\"></i>%s", colour_among(palette, name),
			 escaped_name(name));
}

const char *stacked_bar(struct tc_rows segments, double total, struct tc_rows palette)
{
	struct tc_buf bar = { 0 };

	TC_FOR_EACH (segment, segments)
		if (segment->weight > 0 && total > 0)
			tc_putf(&bar,
				"<b class=\"c%zu\" style=\"width:%.1f%%\" title=\"%s: %s\"></b>",
				colour_among(palette, segment->name),
				100 * fmin(segment->weight / total, 1), escaped_name(segment->name),
				escaped(weight_with_unit(segment, segment->weight)));
	return tc_phrase("<span class=\"bar\">%s</span>", tc_keep_buf(&bar));
}

const char *legend(struct tc_rows segments, double total, struct tc_rows palette)
{
	struct tc_buf keys = { 0 };

	TC_FOR_EACH (segment, segments)
		if (segment->weight > 0)
			tc_putf(&keys, "<span>%s%s</span> ", with_key(palette, segment->name),
				total > 0 ?
					tc_phrase(" %s",
						  escaped(tc_as_percent(segment->weight / total))) :
					"");
	return tc_phrase("<p class=\"legend\">%s</p>\n", tc_keep_buf(&keys));
}

const char *share_with_bar(struct tc_row row, double full, double total, struct tc_rows palette)
{
	struct tc_rows segment = { 0 };

	tc_add_copy(&segment, row);
	return tc_phrase("%s%s", stacked_bar(segment, full, palette),
			 escaped(tc_as_percent(row.weight / total)));
}

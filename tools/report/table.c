#include "table.h"

#define FEW_COLUMNS 4 /* these fit on a phone */

const char *own_name_cell(struct cell c)
{
	return escaped_name(c.row->name);
}

const char *name_cell(struct cell c)
{
	const char *const name = tc_real_name(c.row, c.field);

	return name ? escaped_name(name) : NULL;
}

const char *layer_cell(struct cell c)
{
	const char *const name = tc_text(c.row, c.field);

	return name ? with_key(c.page->coloured, name) : NULL;
}

const char *number_cell(struct cell c)
{
	const char *const unit = tc_text(c.row, "unit");
	const double number = c.row->members.count ? tc_total(c.row->members, c.field) :
						     tc_number(c.row, c.field);

	if (number == 0 && !tc_json(c.row, c.field).size)
		return NULL;
	return escaped(as_measured(number, tc_measure_of(tc_quantity_of(tc_str_of(c.field)),
							 tc_str_of(unit ? unit : ""), TC_STR(""))));
}

/* An event's weight is its count, which has a column of its own. */
const char *time_cell(struct cell c)
{
	return is_of_kind(c.row, "event") ? NULL : as_measured(c.row->weight, measure_of(c.row));
}

const char *share_cell(struct cell c)
{
	const char *const layer = tc_text(c.row, "cat");
	struct tc_row row = *c.row;

	if (c.total <= 0)
		return NULL;
	row.name = layer ? layer : row.name;
	return share_with_bar(row, c.heaviest, c.total,
			      layer ? c.page->coloured : palette_of(&row.name, 1));
}

const char *members_cell(struct cell c)
{
	return tc_as_count((double)c.row->members.count);
}

void put_table(struct page *p, struct tc_rows rows, const struct column *columns, double total)
{
	/* Each line grows by a cell for each column. The first has the headings. */
	struct tc_buf *const lines = tc_lasting(rows.count + 1, sizeof(*lines));
	const char **const cells = tc_lasting(rows.count, sizeof(*cells));
	const double heaviest = tc_longest(rows)->weight;
	size_t used = 0;

	for (const struct column *c = columns; c->heading; c++) {
		const char *const style = c->style ? tc_phrase(" class=\"%s\"", c->style) : "";
		bool is_used = false;

		for (size_t i = 0; i < rows.count; i++) {
			cells[i] =
				c->draw((struct cell){ p, rows.at[i], c->field, total, heaviest });
			is_used |= cells[i] != NULL;
		}
		used += is_used;
		if (is_used)
			tc_putf(&lines[0], "<th%s>%s</th>", style, c->heading);
		for (size_t i = 0; is_used && i < rows.count; i++)
			tc_putf(&lines[i + 1], "<td data-label=\"%s\"%s>%s</td>", c->heading, style,
				cells[i] ? cells[i] :
				c->style ? "(none)" :
					   "");
	}
	tc_putf(p->out, "<div class=\"scroll\"><table%s>\n",
		used > FEW_COLUMNS ? " class=\"many\"" : "");
	for (size_t i = 0; i <= rows.count; i++)
		tc_putf(p->out, "<tr>%s</tr>\n", tc_keep_buf(&lines[i]));
	TC_PUT(p->out, "</table></div>\n");
}

void put_top_rows(struct page *p, struct tc_rows rows, const struct column *columns)
{
	const struct tc_rows shown = tc_first(tc_ranked(rows), SHOWN);
	const struct whole whole = whole_of(p, rows);
	const double rest = tc_sum(rows).weight - tc_sum(shown).weight;
	const char *note = "";

	put_table(p, shown, columns, whole.weight);
	if (whole.weight > 0)
		note = tc_phrase("Shares are of the %s, %s. ", whole.name,
				 escaped(weight_with_unit(rows.at[0], whole.weight)));
	if (shown.count < rows.count)
		note = tc_phrase("%sNot shown: %s more, with %s in all.", note,
				 tc_as_count((double)(rows.count - shown.count)),
				 escaped(tc_as_percent(rest > 0 ? rest / whole.weight : 0)));
	put_note(p, note);
}

/* Draws aligned tables and trees. */
#include "table.h"
#include "width.h"

#include <math.h>

/* Where lines may have any length, one long cell must not pad every row beyond this width. */
#define MAX_PADDING 200
#define SHORTEST_NAME 24

struct drawing {
	struct table *table;
	struct tc_buf *out;
	size_t room;
	bool with_colour;

	struct share share;
	struct column bar;
	const struct column *tree; /* the column to indent, or NULL */
	size_t deepest;
	const struct column *sentences[2]; /* written under each row, not in it; or NULL */
	struct tc_buf notes;
	size_t owed; /* blanks not yet written, so that no line ends in any */
};

static void paint(struct drawing *d, const char *colour)
{
	if (d->with_colour)
		tc_put(d->out, tc_str_of(colour));
}

static void pay_blanks(struct drawing *d)
{
	put_blanks(d->out, d->owed);
	d->owed = 0;
}

/* Pads or cuts the text to `width`. Where lines may have any length, it is never cut. */
static void put_aligned(struct drawing *d, struct tc_str text, size_t width, bool to_right)
{
	const size_t needed = width_of(text);

	if (to_right && needed < width) {
		d->owed += width - needed;
		width = needed;
	}
	if (text.size)
		pay_blanks(d);
	size_t used = needed;

	if (d->room && needed > width)
		used = put_cut(d->out, text, width);
	else
		tc_put(d->out, text);
	d->owed += width - TC_MIN(used, width);
}

static void put_bar(struct drawing *d)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	struct tc_buf *const cell = &d->table->cell;
	double part;

	if (!to_double(tc_get(&d->table->record, d->share.field), &part)) {
		d->owed += d->bar.width;
		return;
	}
	const double fraction = fmax(0, fmin(part / d->share.whole, 1));
	const size_t width = d->bar.width - TC_MIN(d->bar.width, PERCENT_WIDTH + 1);
	const size_t length = (size_t)lround(fraction * (double)width * 8);

	cell->size = 0;
	tc_put_percent(cell, fraction);
	put_aligned(d, tc_content(cell), PERCENT_WIDTH, true);
	d->owed++;
	cell->size = 0;
	for (size_t i = 0; i < length / 8; i++)
		TC_PUT(cell, "█");
	tc_put(cell, tc_str_of(eighths[length % 8]));
	paint(d, CYAN);
	put_aligned(d, tc_content(cell), width, false);
	paint(d, PLAIN);
}

static size_t depth_of_row(const struct table *table)
{
	int64_t depth;

	if (!tc_to_int(tc_get(&table->record, table->depth), &depth) || depth <= table->root_depth)
		return 0;
	return (size_t)TC_MIN((uint64_t)depth - (uint64_t)table->root_depth, INT32_MAX);
}

/* A node too deep to indent stops at the margin, with its depth in brackets. */
static void put_node_name(struct drawing *d)
{
	const size_t width = d->tree->width, depth = depth_of_row(d->table);
	const size_t margin = width > 2 * SHORTEST_NAME ? width - SHORTEST_NAME : width / 2;
	const bool all_fit = d->tree->full_width <= width;
	const size_t step = all_fit || 2 * d->deepest <= margin ? 2 : 1;
	const size_t indent = all_fit ? depth * step : TC_MIN(depth * step, margin);
	const struct tc_str name = cell_text(d->table, d->tree);
	struct tc_buf *const label = &d->table->scratch;

	label->size = 0;
	if (indent < depth * step)
		tc_putf(label, "[%zu] ", depth);
	tc_put(label, name);
	d->owed += indent;
	put_aligned(d, tc_content(label), width - indent, false);
}

static void put_line(struct drawing *d, bool is_heading)
{
	struct table *const table = d->table;

	d->owed = 0;
	paint(d, is_heading ? BOLD : "");
	for (size_t i = 0; i < table->count; i++) {
		const struct column *const column = table->order[i];

		if (!column->width)
			continue;
		if (is_heading)
			put_aligned(d, heading_text(table, column), column->width,
				    !column->has_text && !column->is_bar);
		else if (column->is_bar)
			put_bar(d);
		else if (column == d->tree)
			put_node_name(d);
		else
			put_aligned(d, cell_text(table, column), column->width, !column->has_text);
		d->owed += GAP;
	}
	paint(d, is_heading ? PLAIN : "");
	tc_put_char(d->out, '\n');
	tc_flush_if_full(&table->tool);
}

static void put_sentences(struct drawing *d)
{
	for (size_t i = 0; i < TC_COUNT(d->sentences); i++) {
		if (!d->sentences[i] || tc_type_of(d->sentences[i]->value) == TC_NULL)
			continue;
		put_wrapped(d->out, cell_text(d->table, d->sentences[i]), TC_MIN(GAP, d->room / 2),
			    d->room);
		tc_put_char(d->out, '\n');
	}
}

static void hide(struct table *table, const char *name)
{
	remove_column(table, column_named(table, tc_str_of(name)));
}

/* Hides a column that has one value throughout, and gives that value; else nothing. */
static struct tc_str hide_if_constant(struct table *table, tc_field field)
{
	const struct column *const column = column_named(table, tc_field_name(&table->tool, field));
	struct tc_buf *const first = &table->cell;

	if (!column || column->is_key || !first_row(table))
		return TC_STR("");
	first->size = 0;
	tc_put(first, column->value);
	while (next_row(table))
		if (!tc_equal(tc_content(first), column->value))
			return TC_STR("");
	if (first->size)
		remove_column(table, column);
	return tc_to_text(tc_content(first), &table->scratch);
}

static void add_note(struct drawing *d, const char *label, struct tc_str text)
{
	if (!text.size)
		return;
	tc_putf(&d->notes, "%s: ", label);
	tc_put_printable(&d->notes, text);
	TC_PUT(&d->notes, ". ");
}

/* The name goes last, where its indentation has the rest of the line. */
static void arrange_tree(struct table *table, struct column *name)
{
	hide(table, "kind");
	hide(table, "stack");
	hide(table, "depth");
	if (is_diff(table)) {
		hide(table, "status");
		hide(table, "self");
		hide(table, "total");
		hide(table, "self_old");
		hide(table, "total_old");
	}
	remove_column(table, name);
	insert_column(table, name, table->count);
}

/* A sentence without its middle says nothing, and a cut command must not be run. */
static void arrange_findings(struct drawing *d)
{
	struct column *const command = column_named(d->table, TC_STR("command"));

	hide(d->table, "kind");
	if (!d->room)
		return;
	d->sentences[0] = column_named(d->table, TC_STR("message"));
	d->sentences[1] = column_named(d->table, TC_STR("advice"));
	remove_column(d->table, d->sentences[0]);
	remove_column(d->table, d->sentences[1]);
	if (command) {
		remove_column(d->table, command);
		TC_PUT(&d->notes, "For the commands: tc-table --fields command --width 0. ");
	}
}

static void arrange(struct drawing *d)
{
	struct table *const table = d->table;
	struct column *const name = column_named(table, TC_STR("name"));

	if (name && is_tree(table)) {
		d->tree = name;
		name->has_text = true;
		if (!table->chosen.count)
			arrange_tree(table, name);
	}
	if (table->chosen.count)
		return;
	if (is_findings(table) && table->count > 1)
		arrange_findings(d);
	if (is_diff(table))
		add_note(d, "Metric", hide_if_constant(table, table->metric));
	if (is_diff(table) || tc_saw(&table->tool, table->total)) {
		const struct tc_str unit = hide_if_constant(table, table->unit);

		/* Times and sizes show their unit in each cell. */
		if (tc_measure_of(TC_HOLDS_UNIT, unit, TC_STR("")).quantity == TC_HOLDS_COUNT)
			add_note(d, "Unit", unit);
	}
}

static void measure(struct drawing *d)
{
	struct table *const table = d->table;

	for (size_t i = 0; i < table->count; i++) {
		const size_t width = width_of(heading_text(table, table->order[i]));

		table->order[i]->full_width = TC_MAX(width, 1);
	}
	for (bool more = first_row(table); more; more = next_row(table)) {
		for (size_t i = 0; i < table->count; i++) {
			struct column *const column = table->order[i];
			const size_t indent =
				d->tree && column == d->tree ? 2 * depth_of_row(table) : 0;
			const size_t width = indent + width_of(cell_text(table, column));

			column->full_width = TC_MAX(column->full_width, width);
			d->deepest = TC_MAX(d->deepest, indent / 2);
		}
	}
}

static void set_widths(struct drawing *d)
{
	struct table *const table = d->table;
	const struct column *const shared =
		d->share.field ? column_named(table, tc_field_name(&table->tool, d->share.field)) :
				 NULL;

	measure(d);
	if (shared)
		insert_column(table, &d->bar, position_of(table, shared) + 1);
	if (d->room)
		fit_columns(table, shared, d->room);
	for (size_t i = 0; !d->room && i < table->count; i++)
		table->order[i]->width = TC_MIN(table->order[i]->full_width, MAX_PADDING);
}

void draw_table(struct table *table, size_t room, bool with_colour)
{
	const locale_t unicode = begin_unicode_widths();
	struct drawing d = {
		.table = table,
		.out = &table->tool.out.buf,
		.room = room,
		.with_colour = with_colour,
		.share = choose_share(table),
		.bar = { .name = TC_STR(" share"),
			 .is_bar = true,
			 .full_width = PERCENT_WIDTH + 1 + BAR_WIDTH },
	};

	arrange(&d);
	set_widths(&d);
	put_line(&d, true);
	for (bool more = first_row(table); more; more = next_row(table)) {
		put_line(&d, false);
		put_sentences(&d);
	}
	remove_column(table, &d.bar);
	put_notes(table, &d.notes, room, with_colour);
	tc_buf_free(&d.notes);
	end_unicode_widths(unicode);
}

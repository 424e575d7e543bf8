/* Draws the frames. The picture is complete without its script, and may be pasted into HTML. */
#include "flamegraph/lib/markup.h"
#include "graph.h"
#include "table/lib/quantity.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
#define MARGIN 10
#define HEADER 62
#define FOOTER 10
#define ROW 18
#define CELL 7.25 /* a character of the labels' font */
#define LABEL_INSET 3

#define NARROWEST 1e-4	  /* as a share of the whole */
#define FIRST_WIDE 0x1100 /* characters from here on may take two cells */
/* For each frame that --max-frames allows, the search knows of so many, drawn or not. */
#define SEARCHED_PER_FRAME 5

struct canvas {
	struct tc_buf *out;
	const struct graph *graph;
	const struct look *look;
	double whole;
	tc_wide too_light; /* a frame must weigh more to be drawn */
	tc_wide too_light_to_search;
	struct tc_intern narrow_names;
	uint32_t top_level;
	size_t left_out;
	struct tc_buf printable;
};

static size_t cells_of(uint32_t code)
{
	return code < FIRST_WIDE ? 1 : 2;
}

/* The start of valid UTF-8 that fits in so many cells. */
static struct tc_str fitting(struct tc_str text, size_t cells)
{
	size_t size = 0;

	for (uint32_t code; size < text.size;) {
		const size_t next =
			tc_utf8_decode((struct tc_str){ text.at + size, text.size - size }, &code);

		if (cells_of(code) > cells)
			break;
		cells -= cells_of(code);
		size += next;
	}
	return (struct tc_str){ text.at, size };
}

/* Any bytes as XML text, shortened to so many cells. */
static void put_text(struct canvas *c, struct tc_str text, size_t cells)
{
	c->printable.size = 0;
	tc_put_printable(&c->printable, text);
	text = tc_content(&c->printable);
	if (fitting(text, cells).size == text.size) {
		tc_put_markup(c->out, text);
	} else if (cells >= 3) {
		tc_put_markup(c->out, fitting(text, cells - 1));
		TC_PUT(c->out, "…");
	}
}

/* Never with an exponent. */
static void put_decimal(struct tc_buf *out, double number)
{
	if (fabs(number) >= 1) {
		tc_put_double(out, number);
		return;
	}
	tc_putf(out, "%.*f", WEIGHT_SCALE, number);
	while (out->at[out->size - 1] == '0')
		out->size--;
	out->size -= out->at[out->size - 1] == '.';
}

static void put_amount(struct canvas *c, double weight)
{
	const struct tc_str unit = tc_content(&c->graph->unit);
	const double amount = weight / WEIGHT_ONE;
	const struct tc_measure measure = tc_measure_of(TC_HOLDS_UNIT, unit, TC_STR(""));

	if (measure.quantity != TC_HOLDS_COUNT) {
		tc_put_measured(c->out, amount, measure);
	} else {
		put_decimal(c->out, amount);
		tc_put(c->out, unit.size ? TC_STR(" ") : TC_STR(""));
		put_text(c, unit, 40);
	}
}

static double share(const struct canvas *c, tc_wide weight)
{
	return c->whole > 0 ? (double)weight / c->whole : 0;
}

static void put_measure(struct canvas *c, const char *label, tc_wide weight, double old)
{
	tc_putf(c->out, "\n%s ", label);
	put_amount(c, (double)weight);
	tc_putf(c->out, " (%.2f%%)", 100 * share(c, weight));
	if (!c->graph->is_diff)
		return;
	TC_PUT(c->out, ", was ");
	put_amount(c, old);
	if (old > 0)
		tc_putf(c->out, " (%+.1f%%)", 100 * ((double)weight - old) / old);
}

static uint32_t rgb(double red, double green, double blue)
{
	return (uint32_t)red << 16 | (uint32_t)green << 8 | (uint32_t)blue;
}

/* Grey to red or blue. The square root lets a change of a few percent show. */
static uint32_t growth_colour(double growth)
{
	const double strength = sqrt(fabs(growth));

	return growth > 0 ? rgb(230 + 20 * strength, 230 - 130 * strength, 230 - 140 * strength) :
			    rgb(230 - 140 * strength, 230 - 70 * strength, 230 + 20 * strength);
}

/* A warm colour, light enough for dark text, that depends on nothing but the name. */
static uint32_t name_colour(struct tc_str name)
{
	uint32_t hash = 2166136261;

	if (TC_IS(name, "other") || TC_IS(name, "all"))
		return rgb(214, 211, 205);
	for (size_t i = 0; i < name.size; i++)
		hash = (hash ^ (uint8_t)name.at[i]) * 16777619;
	hash = (hash ^ hash >> 15) * 0x2c1b3c6d;
	const double yellow = (hash >> 24) / 255.0, pale = (hash >> 16 & 0xff) / 255.0;

	return rgb(238 + 17 * pale, 128 + 84 * yellow + 12 * pale, 72 + 48 * pale);
}

static int heavier_first(const void *a, const void *b)
{
	return TC_ORDER(*(const tc_wide *)b, *(const tc_wide *)a);
}

/* The weight of the heaviest frame that is not among the `most` heaviest, or 0. */
static tc_wide first_weight_left_out(const struct graph *graph, size_t most)
{
	const size_t count = graph->count - 1;

	if (count <= most)
		return 0;
	tc_wide *const weights = tc_zeroed(count, sizeof(*weights));

	for (size_t i = 0; i < count; i++)
		weights[i] = graph->frames[i + 1].total;
	qsort(weights, count, sizeof(*weights), heavier_first);
	const tc_wide weight = weights[most];

	tc_free(weights);
	return weight;
}

static bool is_drawn(const struct canvas *c, const struct frame *frame)
{
	return !frame->level || (frame->total > c->too_light &&
				 (c->look->all || share(c, frame->total) >= NARROWEST));
}

/* For the search: the level, name and share of each frame up to the next that is drawn. */
static void put_narrow_frames(struct canvas *c, const struct frame *frame)
{
	const struct frame *const end = c->graph->frames + c->graph->count;
	bool has_any = false;

	while (++frame < end && !is_drawn(c, frame)) {
		if (frame->total <= c->too_light_to_search)
			continue;
		tc_putf(c->out, "%s%u %u %.4g", has_any ? "," : " data-narrow=\"", frame->level,
			tc_intern(&c->narrow_names, tc_interned(&c->graph->names, frame->name)),
			share(c, frame->total));
		has_any = true;
	}
	if (has_any)
		tc_put_char(c->out, '"');
}

static void put_narrow_names(struct canvas *c)
{
	tc_putf(c->out, "<metadata class=\"tc-narrow\"%s>",
		c->too_light_to_search ? " data-partial=\"1\"" : "");
	for (uint32_t i = 0; i < c->narrow_names.count; i++) {
		tc_put_markup(c->out, tc_interned(&c->narrow_names, i));
		tc_put_char(c->out, '\n');
	}
	TC_PUT(c->out, "</metadata>\n");
}

static void put_frame(struct canvas *c, const struct frame *frame)
{
	const struct tc_str name = tc_interned(&c->graph->names, frame->name);
	const double span = (double)(c->look->width - 2 * MARGIN);
	const double left = share(c, frame->left), part = frame->level ? share(c, frame->total) : 1;
	const double x = MARGIN + left * span, width = part * span;
	const uint32_t row = c->look->icicle ? frame->level : c->top_level - frame->level;
	const size_t y = HEADER + (size_t)row * ROW;

	tc_putf(c->out, "<g data-at=\"%u %.12g %.12g\"", frame->level, left, part);
	put_narrow_frames(c, frame);
	TC_PUT(c->out, "><title>");
	put_text(c, name, SIZE_MAX);
	put_measure(c, "total", frame->total, frame->total_old);
	put_measure(c, "self", frame->self, frame->self_old);
	tc_putf(c->out,
		"</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/>",
		x, y, width, ROW - 1,
		c->graph->is_diff ? growth_colour(frame->growth) : name_colour(name));
	tc_putf(c->out, "<text x=\"%.2f\" y=\"%zu\">", x + LABEL_INSET, y + ROW - 5);
	put_text(c, name, (size_t)fmax((width - 2 * LABEL_INSET) / CELL, 0));
	TC_PUT(c->out, "</text></g>\n");
}

static void put_summary(struct canvas *c)
{
	const struct graph *const graph = c->graph;

	tc_putf(c->out, "<text class=\"tc-note\" x=\"%d\" y=\"48\">", MARGIN);
	put_amount(c, c->whole);
	TC_PUT(c->out, " in all");
	if (graph->is_diff) {
		TC_PUT(c->out, ", was ");
		put_amount(c, graph->frames[0].total_old);
		TC_PUT(c->out, " · <tspan class=\"tc-grew\">red grew</tspan>,"
			       " <tspan class=\"tc-shrank\">blue shrank</tspan>");
	}
	if (graph->vanished > 0) {
		TC_PUT(c->out, " · vanished, so not drawn: ");
		put_amount(c, graph->vanished);
	}
	if (graph->negative > 0) {
		TC_PUT(c->out, " · negative, so not drawn: ");
		put_amount(c, graph->negative);
	}
	if (c->left_out)
		tc_putf(c->out, " · frames too narrow to draw: %zu", c->left_out);
	TC_PUT(c->out, "</text>\n");
}

static void put_surround(struct canvas *c)
{
	const size_t width = (size_t)c->look->width;
	const size_t height = HEADER + (c->top_level + (size_t)1) * ROW + FOOTER;

	tc_putf(c->out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"tc-flame\" width=\"%zu\" height=\"%zu\""
		" viewBox=\"0 0 %zu %zu\" data-layout=\"%d %d %g %d %d\">\n<style>\n%s</style>\n"
		"<rect class=\"tc-paper\" width=\"100%%\" height=\"100%%\" fill=\"#fdfcfa\"/>\n"
		"<text class=\"tc-title\" x=\"%d\" y=\"27\" data-whole=\"",
		width, height, width, height, HEADER, ROW, CELL, LABEL_INSET, FIRST_WIDE,
		flamegraph_graph_css, MARGIN);
	tc_put_markup(c->out, tc_str_of(c->look->title));
	TC_PUT(c->out, "\">");
	put_text(c, tc_str_of(c->look->title), (width - (size_t)2 * MARGIN) / 9);
	TC_PUT(c->out, "</text>\n");
	put_summary(c);
	TC_PUT(c->out, "<foreignObject width=\"100%\" height=\"100%\"/>\n");
}

void write_svg(struct tc_tool *t, const struct graph *graph, const struct look *look)
{
	const struct frame *const frames = graph->frames, *const end = frames + graph->count;
	struct canvas c = { &t->out.buf, graph, look, .whole = (double)frames[0].total };

	c.too_light = first_weight_left_out(graph, (size_t)look->max_frames);
	c.too_light_to_search = first_weight_left_out(
		graph, TC_MIN((size_t)look->max_frames, graph->count) * SEARCHED_PER_FRAME);
	for (const struct frame *frame = frames; frame < end; frame++) {
		if (is_drawn(&c, frame))
			c.top_level = TC_MAX(c.top_level, frame->level);
		else
			c.left_out += frame->total != 0;
	}
	put_surround(&c);
	TC_PUT(c.out, "<g class=\"tc-frames\">\n");
	for (const struct frame *frame = frames; frame < end && tc_ok(t); frame++) {
		if (is_drawn(&c, frame))
			put_frame(&c, frame);
		tc_flush_if_full(t);
	}
	TC_PUT(c.out, "</g>\n");
	put_narrow_names(&c);
	tc_putf(c.out, "<script><![CDATA[\n%s]]></script>\n</svg>\n", flamegraph_graph_js);
	tc_intern_free(&c.narrow_names);
	tc_buf_free(&c.printable);
}

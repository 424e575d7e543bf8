/* The page, the blocks that it is made of, and helpers to write them. Texts last: see lasting.h. */
#ifndef PAGE_H
#define PAGE_H

#include "diagnose/lib/job_results.h"
#include "table/lib/quantity.h"

/* The blocks of the summary, which a terminal shows too. They give figures and rankings. */
#define SUMMARY(X)                                                                                 \
	X(launch_summary)                                                                          \
	X(extent)                                                                                  \
	X(gpu_summary)                                                                             \
	X(io_figures)                                                                              \
	X(look_ups)                                                                                \
	X(losses)                                                                                  \
	X(locks)                                                                                   \
	X(most_time)

/* The sections of the page, in order. One that has nothing to show writes nothing. */
#define SECTIONS(X)                                                                                \
	X(path)                                                                                    \
	X(launches)                                                                                \
	X(gpu_sections)                                                                            \
	X(layers)                                                                                  \
	X(functions)                                                                               \
	X(files)                                                                                   \
	X(io)                                                                                      \
	X(spread)                                                                                  \
	X(timelines)                                                                               \
	X(flame_graphs)

#define SHOWN 15  /* rows of a table, and warnings */
#define COLOURS 9 /* the heaviest layers have one each; the rest share the next, a grey */

#define AS(what)                                                                                   \
	((struct tc_measure){ TC_HOLDS_##what, TC_HOLDS_##what == TC_HOLDS_TIME ? 1000 : 0 })

struct page {
	struct tc_job job;
	bool is_text;
	bool is_of_gpus;    /* if so, sums over threads mislead and are left out */
	struct tc_buf *out; /* where a section writes, with tc_putf */
	struct tc_buf figures, rankings, links;
	struct tc_rows bases;	      /* the layers, by basis_of */
	struct tc_rows coloured;      /* the layers that have a colour, by name */
	struct tc_rows process_bases; /* the rows of processes.ndjson, by basis_of */
	struct tc_index gpu_steps;    /* the rows of kind gpu-step, by the step's label */
	struct tc_list measures;      /* what each call tree is weighed by */
};

#define DECLARE_BLOCK(name) void put_##name(struct page *p);
SUMMARY(DECLARE_BLOCK)
SECTIONS(DECLARE_BLOCK)
DECLARE_BLOCK(warnings)
DECLARE_BLOCK(verdict)
DECLARE_BLOCK(path_items)
DECLARE_BLOCK(findings)
DECLARE_BLOCK(gpu_bar)

/*
 * A row's basis says what its weight measures: "Spans", or "Samples of cycles, in events". Only
 * rows of one basis may be added or compared.
 */
const char *basis_of(const struct tc_row *row);
bool is_of_kind(const struct tc_row *row, const char *kind); /* NULL is a span's */
/* The unit of a row's weight. */
struct tc_measure measure_of(const struct tc_row *row);
const char *as_measured(double number, struct tc_measure measure);

/* put_figure and put_ranking take plain text, such as "Wall time", "2.00 s" and a remark. */
void put_figure(struct page *p, const char *label, const char *value, const char *detail);
/* Lists the few heaviest rows by name, with their shares of `total` unless that is 0. */
void put_ranking(struct page *p, const char *heading, struct tc_rows rows, double total,
		 struct tc_measure measure, const char *note);

/* All text from a trace goes through one of these to become markup. They take NULL. */
const char *escaped(const char *text);
const char *escaped_name(const char *name);

/* The rest take and give markup. */
void put_heading(struct page *p, const char *id, const char *heading);
void put_note(struct page *p, const char *note);
/* A name's colour is its index among the rows. It is COLOURS, the grey, if it is not there. */
size_t colour_among(struct tc_rows names, const char *name);
/* The name after a square of that colour. */
const char *with_key(size_t colour, const char *name);
/* A bar with a segment for each row's share of `total`, coloured by colour_among(names). */
const char *stacked_bar(struct tc_rows segments, double total, struct tc_rows names);
/* The name and colour of each row that has any weight. */
const char *legend(struct tc_rows names);

/* Draws sample records, which the text holds, as a flame graph. */
void put_flame_of_samples(struct page *p, const char *title, const char *samples);

extern const char style_sheet[], chart_style_sheet[];

#endif

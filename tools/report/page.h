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
	X(frames)                                                                                  \
	X(gpu_sections)                                                                            \
	X(layers)                                                                                  \
	X(functions)                                                                               \
	X(files)                                                                                   \
	X(io)                                                                                      \
	X(access)                                                                                  \
	X(spread)                                                                                  \
	X(timelines)                                                                               \
	X(flame_graphs)

#define SHOWN 15  /* rows of a table, and warnings */
#define COLOURS 9 /* the heaviest layers have one each; the rest share the next, a grey */

#define AS(what)                                                                                   \
	((struct tc_measure){ TC_HOLDS_##what, TC_HOLDS_##what == TC_HOLDS_TIME ? 1000 : 0 })

struct page {
	struct tc_job job;
	struct tc_rows runs; /* in place of the job, if several are set side by side */
	bool is_text;
	bool is_of_gpus;    /* if so, sums over threads mislead and are left out */
	struct tc_buf *out; /* where a section writes, with tc_putf */
	struct tc_buf figures, rankings, links;
	struct tc_rows bases;	      /* the layers, by basis_of */
	struct tc_rows coloured;      /* the layers that have a colour, by name */
	struct tc_rows process_bases; /* the rows of processes.ndjson, by basis_of */
	struct tc_index gpu_steps;    /* the rows of kind gpu-step, by the step's label */
	struct tc_list measures;      /* what each call tree is weighed by */
	pipeline *first_flame_graph;  /* it is drawn while the rest of the page is written */
};

#define DECLARE_BLOCK(name) void put_##name(struct page *p);
SUMMARY(DECLARE_BLOCK)
SECTIONS(DECLARE_BLOCK)
DECLARE_BLOCK(warnings)
DECLARE_BLOCK(verdict)
DECLARE_BLOCK(path_items)
DECLARE_BLOCK(findings)

/* For put_flame_graphs to finish. NULL if there is no such measure, or after a failure. */
pipeline *start_flame_graph(struct page *p, size_t measure);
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
/* A weight like the row's, to stand alone: "2.00 s", "340 KiB" or "12 samples". */
const char *weight_with_unit(const struct tc_row *row, double weight);

/* What the rows' shares are of. All blocks ask here, so that a function has one share. */
struct whole {
	double weight;
	const char *name;
};
struct whole whole_of(const struct page *p, struct tc_rows rows);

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
/*
 * A palette is a list of rows, and a name's colour is its index there. It is COLOURS, the grey, if
 * the name is not among the first COLOURS.
 */
struct tc_rows palette_of(const char *const *names, size_t count);
size_t colour_among(struct tc_rows palette, const char *name);
/* The name after a square of its colour. */
const char *with_key(struct tc_rows palette, const char *name);
/* A bar with a segment for each row's share of `total`. */
const char *stacked_bar(struct tc_rows segments, double total, struct tc_rows palette);
/* The name and colour of each row that has any weight, and its share unless `total` is 0. */
const char *legend(struct tc_rows segments, double total, struct tc_rows palette);
/* A bar of one row's weight out of `full`, then its share of `total`. For a column of "share". */
const char *share_with_bar(struct tc_row row, double full, double total, struct tc_rows palette);

/* What stands before and after the content of any page. The title is markup. */
void put_page_start(struct tc_buf *out, const char *title);
void put_page_end(struct tc_buf *out);

/* Draws sample records, which the text holds, as a flame graph. */
void put_flame_of_samples(struct page *p, const char *title, const char *samples);

#endif

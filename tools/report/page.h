/* The page, its parts, and the pieces that they are written with. Texts last: see lasting.h. */
#ifndef PAGE_H
#define PAGE_H

#include "diagnose/lib/job_results.h"
#include "table/lib/quantity.h"

/* The parts of the summary, which a terminal shows too. They give figures and rankings. */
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
	bool is_of_gpus;    /* sums over threads then mislead: hosts and streams wait in turn */
	struct tc_buf *out; /* where a section writes, with tc_putf */
	struct tc_buf figures, rankings, links;
	struct tc_rows bases;	      /* the layers, by basis_of */
	struct tc_rows coloured;      /* the layers that have a colour, by name */
	struct tc_rows process_bases; /* the rows of processes.ndjson, by basis_of */
	struct tc_index gpu_steps;    /* the rows of kind gpu-step, by the step's label */
	struct tc_list measures;      /* of the trees */
};

#define DECLARE_BLOCK(name) void put_##name(struct page *p);
SUMMARY(DECLARE_BLOCK)
SECTIONS(DECLARE_BLOCK)
DECLARE_BLOCK(warnings)
DECLARE_BLOCK(findings)
DECLARE_BLOCK(gpu_bar)

/* Only rows of one basis may be added or compared: "Spans", "Samples of cycles, in events". */
const char *basis_of(const struct tc_row *row);
bool is_of_kind(const struct tc_row *row, const char *kind); /* NULL is a span's */
/* How to read a row's `time`, which for samples is in their unit. */
struct tc_measure measure_of(const struct tc_row *row);
const char *as_measured(double number, struct tc_measure measure);

/* These take plain text. "Wall time", "2.00 s", "from first start to last end". */
void put_figure(struct page *p, const char *label, const char *value, const char *detail);
/* The few rows with the most time, by their names, with their shares of `total` unless it is 0. */
void put_ranking(struct page *p, const char *heading, struct tc_rows rows, double total,
		 struct tc_measure measure, const char *note);

/* All text from a trace goes through one of these to become markup. They take NULL. */
const char *escaped(const char *text);
const char *escaped_name(const char *name);

/* The rest take and give markup. */
void put_heading(struct page *p, const char *id, const char *heading);
void put_note(struct page *p, const char *note);
/* A name's place among the rows' names, which is its colour; or COLOURS. */
size_t colour_among(struct tc_rows names, const char *name);
/* The name after a square of that colour. */
const char *with_key(size_t colour, const char *name);
/* A bar of the parts' times out of `total`, coloured by their names' places among `names`. */
const char *stacked_bar(struct tc_rows parts, double total, struct tc_rows names);
/* The colours of those names that have any time. */
const char *legend(struct tc_rows names);

extern const char style_sheet[], chart_style_sheet[];

#endif

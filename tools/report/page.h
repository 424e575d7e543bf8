/* The page, the small pieces that it is written with, and its sections. */
#ifndef PAGE_H
#define PAGE_H

#include "markup.h"
#include "results.h"

#define SHOWN 15  /* rows of a table, and warnings */
#define COLOURS 9 /* the heaviest layers have one each; the rest share the next, a grey */

#define AS_TIME ((struct tc_measure){ TC_HOLDS_TIME, 1000 })
#define AS(what) ((struct tc_measure){ TC_HOLDS_##what, 0 })

enum format { AS_HTML, AS_TEXT };

struct page {
	struct tc_buf *out;
	enum format format;
	struct results results;
	struct row job;	       /* from job.ndjson */
	struct rows layers;    /* ranked */
	struct rows processes; /* each row's `position` is the number of its process */
	size_t process_count, host_count;
	struct tc_list trees;
	uint32_t coloured[COLOURS]; /* the layers' names */
	size_t colour_count;
	struct tc_buf links; /* to the sections so far */
	struct tc_buf scratch;
};

/* Plain text: a long name without its middle; "1 file" or "1,024 files". */
void put_shortened(struct tc_buf *buf, struct tc_str name);
void put_counted(struct tc_buf *buf, double count, const char *one, const char *many);

/* All text from a trace goes through tc_put_markup, which these call. */
void put_text(struct page *p, uint32_t text);
/* Shortened, or "(none)". */
void put_name(struct page *p, uint32_t text);
/* Nothing for NAN. */
void put_number(struct page *p, double number, struct tc_measure measure);
/* "Aggregated calls", "Samples of cycles, in events" */
void put_basis(struct page *p, const struct row *row);
/* These two take markup. */
void put_heading(struct page *p, const char *id, const char *heading);
void put_note(struct page *p, const char *note);
void choose_colours(struct page *p);
size_t colour_of(const struct page *p, uint32_t layer);
/* The name after a square of its colour. */
void put_layer(struct page *p, uint32_t layer);

/* The sections, in the page's order. One that has nothing to show writes nothing. */
void put_overview(struct page *p);
void put_warnings(struct page *p);
void put_findings(struct page *p);
void put_layers(struct page *p);
void put_functions(struct page *p);
void put_files(struct page *p);
void put_io(struct page *p);
void put_spread(struct page *p);
void put_timelines(struct page *p);
void put_flame_graphs(struct page *p);

/* files.ndjson, with a row for each family in each layer. The caller frees `at`. */
struct rows read_families(struct page *p);
/* Reads `processes`, and counts processes and hosts. */
void read_processes(struct page *p);

extern const char style_sheet[], chart_style_sheet[];

#endif

/* tc-report: one HTML page from a results folder. Holds the page, and one result at a time. */
#include "page.h"

#include <math.h>
#include <stdlib.h>

/* Should a name ever slip through as markup, the browser still fetches nothing. */
#define POLICY "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

static void read_job(struct page *p)
{
	struct row row;

	for (size_t i = 0; i < NUMBERS; i++)
		p->job.number[i] = NAN;
	if (open_result(&p->results, "job"))
		while (next_row(&p->results, &row))
			if (TC_IS(text_of(&p->results, row.text[KIND]), "job"))
				p->job = row;
}

static void put_title(struct page *p, const char *title)
{
	if (!title && p->job.text[TITLE])
		put_text(p, p->job.text[TITLE]);
	else
		tc_put_markup(p->out, tc_str_of(title ? title : "Where the time went"));
}

static void put_scope(struct page *p)
{
	TC_PUT(p->out, "<p class=\"note\">");
	if (isnan(p->job.number[FILES]))
		TC_PUT(p->out,
		       "These results are of an older kind: run tc-analyse on the traces for the"
		       " wall time, findings and timeline");
	else
		put_counted(p->out, p->job.number[FILES], "trace file", "trace files");
	if (p->job.text[WHERE]) {
		TC_PUT(p->out, "; only the records where <code>");
		put_text(p, p->job.text[WHERE]);
		TC_PUT(p->out, "</code>");
	}
	TC_PUT(p->out, ".</p>\n");
}

/* The links to the sections stand before them, but are known only once they are written. */
static void put_sections(struct page *p)
{
	struct tc_buf *const out = p->out, sections = { 0 };

	p->out = &sections;
	put_layers(p);
	put_functions(p);
	put_files(p);
	put_io(p);
	put_spread(p);
	put_timelines(p);
	put_flame_graphs(p);
	p->out = out;
	tc_putf(out, "<nav>%s</nav>\n", tc_terminated(&p->links));
	tc_put(out, tc_content(&sections));
	tc_buf_free(&sections);
}

static void put_page(struct page *p, const char *title)
{
	TC_PUT(p->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		       "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
		       "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
	put_title(p, title);
	tc_putf(p->out, "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n<h1>", style_sheet,
		chart_style_sheet);
	put_title(p, title);
	TC_PUT(p->out, "</h1>\n");
	put_scope(p);
	TC_PUT(p->out, "<dl>\n");
	put_overview(p);
	TC_PUT(p->out, "</dl>\n");
	if (!p->layers.count)
		put_note(p, "There are no records.");
	put_warnings(p);
	put_findings(p);
	put_sections(p);
	TC_PUT(p->out, "</body>\n</html>\n");
}

static void run(struct tc_tool *t, const char *title, enum format format)
{
	const char *const folder = t->operands.items[0];
	struct page p = { .out = &t->out.buf, .format = format };

	start_results(&p.results, t, folder);
	list_trees(&p.results, &p.trees);
	if (!has_result(&p.results, "layers"))
		tc_fail(t,
			"%s: there is no layers.ndjson, so it is no results folder; tc-analyse makes one",
			folder);
	read_job(&p);
	p.layers = read_rows(&p.results, "layers");
	rank_rows(&p.layers);
	choose_colours(&p);
	read_processes(&p);
	if (format == AS_TEXT)
		put_overview(&p);
	else
		put_page(&p, title);
	free(p.layers.at);
	free(p.processes.at);
	tc_list_free(&p.trees);
	tc_buf_free(&p.links);
	tc_buf_free(&p.scratch);
	free_results(&p.results);
}

int main(int argc, char **argv)
{
	const char *title = NULL;
	int32_t format = AS_HTML;
	const struct tc_option options[] = {
		{ "title", 0, TC_TEXT, &title, "TEXT", "the heading; default: the job's" },
		{ "format", 0, TC_CHOICE, &format, "html|text", "text is the job in a few lines" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-report",
		.role = TC_WRITER,
		.operands = "DIR",
		.no_files = true,
		.about =
			"Draws a results folder of tc-analyse as one HTML page that needs no other file.",
		.example = "tc-report tc-out -o job.html",
		.options = options,
	};
	struct tc_tool tool;

	if (tc_open(&tool, &spec, argc, argv))
		run(&tool, title, (enum format)format);
	return tc_close(&tool);
}

/* tc-report: one HTML page from a results folder. Holds the page and the folder's summaries. */
#include "diagnose/lib/gpu_results.h"
#include "diagnose/lib/text_file.h"
#include "memory/lib/ceiling.h"
#include "runs.h"

#define PUT_BLOCK(name) put_##name(p);

enum format { AS_HTML, AS_TEXT };

static void choose_colours(struct page *p)
{
	struct tc_rows layers = { 0 };

	TC_FOR_EACH (basis, p->bases)
		if (!is_of_kind(basis, "event"))
			TC_FOR_EACH (layer, tc_ranked(basis->members))
				TC_APPEND(&layers, layer);
	p->coloured = tc_first(tc_group(layers, "cat"), COLOURS);
}

static const char *scope_of(const struct tc_row *facts)
{
	const char *const where = tc_text(facts, "where");

	if (!tc_text(facts, "files"))
		return "These results are of an older kind: run tc-analyse on the traces for the wall time, findings and timeline.";
	return tc_phrase(
		"%s%s.", tc_counted(tc_number(facts, "files"), "trace file"),
		where ? tc_phrase("; only the records where <code>%s</code>", escaped(where)) : "");
}

static void put_terms(struct page *p)
{
	TC_PUT(p->out,
	       "<details class=\"terms\"><summary>How to read this page</summary><ul>\n"
	       "<li>The page says why one run of a program took as long as it did. tc-analyse made it from the run's traces.</li>\n"
	       "<li>A <b>span</b> is a call that a trace records. Its <b>layer</b> is the library or the part of the program that it belongs to.</li>\n"
	       "<li><b>Self time</b> is a span's time without the calls within it. Only one call in a hundred is longer than the <b>p99</b>.</li>\n"
	       "<li><b>Wall time</b> is time by the clock. The <b>threads' wall time</b> adds up that of every thread, so it can be far longer than the run.</li>\n"
	       "<li>The <b>critical path</b> is the chain of work that the end of the run waited for. Only a saving there makes the run shorter.</li>\n"
	       "<li>Tap or click a chart or a bar for its values. In a chart, the arrow keys give them too.</li>\n"
	       "</ul></details>\n");
}

/* The threads' wall time by layer. What is left of the bar is not traced. */
static void put_coverage(struct page *p)
{
	const struct tc_rows layers = tc_ranked(tc_group(tc_spans(&p->job, TC_LAYERS), "cat"));
	struct tc_rows shown = tc_first(layers, COLOURS);

	if (tc_sum(layers).time <= 0 || !p->job.has_wall_times || p->is_of_gpus)
		return;
	put_note(p, "The threads' wall time, by layer. What is left of the bar is not traced.");
	if (layers.count > COLOURS)
		tc_add_copy(&shown, (struct tc_row){ "other layers", .time = tc_sum(layers).time -
									     tc_sum(shown).time });
	tc_putf(p->out, "%s%s", stacked_bar(shown, p->job.wall, shown),
		legend(shown, p->job.wall, shown));
}

static void put_page(struct page *p, const char *title)
{
	struct tc_buf *const out = p->out, sections = { 0 };

	title = title ? title : tc_text(p->job.facts, "title");
	title = escaped(title ? title : "Where the time went");
	choose_colours(p);
	put_page_start(out, title);
	put_note(p, scope_of(p->job.facts));
	put_terms(p);
	put_verdict(p);
	put_path_items(p);
	tc_putf(out, "<dl>\n%s</dl>\n", tc_terminated(&p->figures));
	if (!p->bases.count)
		put_note(p, "There are no records.");
	put_warnings(p);
	put_findings(p);
	if (p->rankings.size) {
		TC_PUT(out, "<h2 id=\"summary\">Summary</h2>\n");
		put_gpu_bar(p);
		put_coverage(p);
		tc_putf(out, "<div class=\"rankings\">\n%s</div>\n", tc_terminated(&p->rankings));
	}
	/* The links to the sections stand before them, but are known only once they are written. */
	p->out = &sections;
	SECTIONS(PUT_BLOCK)
	tc_putf(out, "<nav>%s</nav>\n", tc_terminated(&p->links));
	tc_put(out, tc_content(&sections));
	put_page_end(out);
	tc_buf_free(&sections);
	p->out = out;
}

static void put_job(struct page *p, const char *title)
{
	tc_list_measures(&p->measures, p->job.folder);
	if (!p->is_text)
		p->first_flame_graph = start_flame_graph(p, 0);
	p->bases = tc_group_by(tc_result(&p->job, TC_LAYERS), basis_of);
	p->is_of_gpus = tc_is_gpu_job(&p->job);
	SUMMARY(PUT_BLOCK)
	if (p->is_text)
		tc_putf(p->out, "%s%s", tc_terminated(&p->figures),
			tc_terminated(&p->rankings) + (p->rankings.size && !p->figures.size));
	else
		put_page(p, title);
	tc_list_free(&p->measures);
	tc_buf_free(&p->figures);
	tc_buf_free(&p->rankings);
	tc_buf_free(&p->links);
}

static void run(struct page *p, const char *title)
{
	if (p->job.folder)
		put_job(p, title);
	else
		put_runs(p, p->runs, title ? title : "Runs side by side");
}

static bool read_operands(struct tc_tool *t, struct page *p, bool is_history)
{
	if (is_history && t->operands.count > 1)
		tc_misuse(t, "--history takes one file");
	else if (is_history)
		p->runs = runs_of_history(t, t->operands.items[0]);
	else if (t->operands.count > 1)
		p->runs = runs_of_folders(t, &t->operands);
	else
		tc_job_open(&p->job, t, t->operands.items[0]);
	return tc_ok(t);
}

static void save_text(struct tc_tool *t, struct page *p, const char *path)
{
	struct tc_buf text = { 0 };

	p->is_text = true;
	p->out = &text;
	run(p, NULL);
	p->out = &t->out.buf;
	tc_write_text_file(t, path, tc_content(&text));
	tc_buf_free(&text);
}

int main(int argc, char **argv)
{
	const char *title = NULL, *text_path = NULL;
	int32_t format = AS_HTML;
	bool is_history = false;
	const struct tc_option options[] = {
		{ "title", 0, TC_TEXT, &title, "TEXT", "the heading; default: the job's" },
		{ "format", 0, TC_CHOICE, &format, "html|text", "text is the job in a few lines" },
		{ "text-to", 0, TC_TEXT, &text_path, "FILE", "also write the text to FILE" },
		{ "history", 0, TC_FLAG, &is_history, NULL,
		  "draw a file of tc-history, given as DIR" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-report",
		.role = TC_WRITER,
		.operands = "DIR...",
		.no_files = true,
		.about =
			"Draws a results folder of tc-analyse as one HTML page that needs no other file.\nSeveral folders are set side by side.",
		.example = "tc-report tc-out -o job.html",
		.options = options,
	};
	struct tc_tool tool;
	struct page page = { .out = &tool.out.buf };

	if (tc_open(&tool, &spec, argc, argv) && tc_heed_ceiling(&tool) &&
	    read_operands(&tool, &page, is_history)) {
		page.is_text = format == AS_TEXT;
		run(&page, title);
		if (text_path)
			save_text(&tool, &page, text_path);
	}
	tc_job_close(&page.job);
	tc_free_lasting();
	return tc_close(&tool);
}

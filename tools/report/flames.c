/* The flame graphs, which tc-flamegraph draws. */
#include "page.h"

#include <stdio.h>

/* For all graphs together. A frame takes about 250 bytes. */
#define MOST_FRAMES 8000
#define BLOCK 65536

static void put_flame_graph(struct page *p, const char *measure)
{
	struct tc_tool *const t = p->job.tool;
	pipecmd *const command = tc_own_command("tc-flamegraph");

	if (!command) {
		tc_fail(t, "tc-flamegraph, which draws the trees, is not beside this program");
		return;
	}
	const char *const path = tc_path_of(p->job.folder, TC_TREE, measure);

	pipecmd_argf(command, "--max-frames=%zu", MOST_FRAMES / p->measures.count);
	pipecmd_args(command, "--icicle", "--title", measure, "--", path, NULL);
	pipeline *const drawing = pipeline_new_commands(command, NULL);

	pipeline_want_out(drawing, -1);
	pipeline_start(drawing);
	TC_PUT(p->out, "<div class=\"scroll\">");
	for (size_t size = BLOCK; size == BLOCK; p->out->size += size)
		size = fread(tc_room(p->out, BLOCK), 1, BLOCK, pipeline_get_outfile(drawing));
	TC_PUT(p->out, "</div>\n");
	if (pipeline_wait(drawing) != 0)
		tc_fail(t, "%s: tc-flamegraph could not draw it", path);
	pipeline_free(drawing);
}

void put_flame_graphs(struct page *p)
{
	if (!p->measures.count)
		return;
	put_heading(p, "flame", "Flame graph");
	put_note(p, "Each call path is as wide as its share, with callers above what they call.");
	for (size_t i = 0; i < p->measures.count && tc_ok(p->job.tool); i++)
		put_flame_graph(p, p->measures.items[i]);
}

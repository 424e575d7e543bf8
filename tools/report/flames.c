/* The flame graphs, which tc-flamegraph draws. */
#include "page.h"

#include <stdio.h>

/* For all graphs together. A frame takes about 250 bytes. */
#define MOST_FRAMES 8000
#define BLOCK 65536

static void put_flame_graph(struct page *p, const char *measure)
{
	struct tc_tool *const t = p->results.tool;
	pipecmd *const command = tc_own_command("tc-flamegraph");

	if (!command) {
		tc_fail(t, "tc-flamegraph, which draws the trees, is not beside this program");
		return;
	}

	p->scratch.size = 0;
	tc_putf(&p->scratch, "tree-%s", measure);
	const char *const path = path_of(&p->results, tc_terminated(&p->scratch));

	pipecmd_argf(command, "--max-frames=%zu", MOST_FRAMES / p->trees.count);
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
	if (!p->trees.count)
		return;
	put_heading(p, "flame", "Flame graph");
	put_note(p, "Each call path is as wide as its share, with callers above what they call.");
	for (size_t i = 0; i < p->trees.count && tc_ok(p->results.tool); i++)
		put_flame_graph(p, p->trees.items[i]);
}

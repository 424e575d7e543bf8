/* The flame graphs, which tc-flamegraph draws. */
#include "page.h"
#include "pipe.h"

#include <stdio.h>
#include <unistd.h>

/* For all graphs together. A frame takes about 250 bytes. */
#define MOST_FRAMES 8000
#define MOST_PATH_FRAMES 1000
#define BLOCK 65536

static pipecmd *own_command(struct page *p, const char *name)
{
	pipecmd *const command = tc_own_command(name);

	if (!command)
		tc_fail(p->job.tool, "%s, which draws the trees, is not beside this program", name);
	return command;
}

/* Adds tc-flamegraph to the pipeline, and starts that. Without a `path` it draws what it is fed. */
static pipeline *start_drawing(struct page *p, pipeline *drawing, const char *title,
			       const char *path, size_t frames)
{
	pipecmd *const command = own_command(p, "tc-flamegraph");

	if (!command) {
		pipeline_free(drawing);
		return NULL;
	}
	pipecmd_argf(command, "--max-frames=%zu", frames);
	pipecmd_args(command, "--icicle", "--title", title, "--", path, NULL);
	pipeline_command(drawing, command);
	pipeline_want_out(drawing, -1);
	pipeline_start(drawing);
	tc_widen_pipe(fileno(pipeline_get_outfile(drawing)));
	return drawing;
}

/* Frees the pipeline, which may be NULL. */
static void put_drawing(struct page *p, pipeline *drawing, const char *what)
{
	if (!drawing)
		return;
	TC_PUT(p->out, "<div class=\"flame\">");
	for (size_t size = BLOCK; size == BLOCK; p->out->size += size)
		size = fread(tc_room(p->out, BLOCK), 1, BLOCK, pipeline_get_outfile(drawing));
	TC_PUT(p->out, "</div>\n");
	if (pipeline_wait(drawing) != 0)
		tc_fail(p->job.tool, "%s: tc-flamegraph could not draw it", what);
	pipeline_free(drawing);
}

/* It runs in a child, which must not go through the parent's exit handlers. */
static void feed(void *text)
{
	_exit(dprintf(STDOUT_FILENO, "%s", (const char *)text) < 0);
}

void put_flame_of_samples(struct page *p, const char *title, const char *samples)
{
	pipecmd *const summing = own_command(p, "tc-flametree");

	if (!summing)
		return;
	pipeline *const tree = pipeline_new_commands(
		pipecmd_new_function(title, feed, NULL, (void *)samples), summing, NULL);

	put_drawing(p, start_drawing(p, tree, title, NULL, MOST_PATH_FRAMES), title);
}

static const char *path_of_tree(const struct page *p, size_t measure)
{
	return tc_path_of(p->job.folder, TC_TREE, p->measures.items[measure]);
}

pipeline *start_flame_graph(struct page *p, size_t measure)
{
	if (measure >= p->measures.count || !tc_ok(p->job.tool))
		return NULL;
	return start_drawing(p, pipeline_new(), p->measures.items[measure],
			     path_of_tree(p, measure), MOST_FRAMES / p->measures.count);
}

void put_flame_graphs(struct page *p)
{
	if (!p->measures.count)
		return;
	put_heading(p, "flame", "Flame graph");
	put_note(p, "Each call path is as wide as its share, with callers above what they call.");
	for (size_t i = 0; i < p->measures.count; i++)
		put_drawing(p, i ? start_flame_graph(p, i) : p->first_flame_graph,
			    path_of_tree(p, i));
}

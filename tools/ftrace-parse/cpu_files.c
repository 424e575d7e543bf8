/* Reads the files of a trace that was saved CPU by CPU as one, in order of time. */
#include "parser.h"
#include "parsers/lib/per_cpu.h"

struct cpu_file {
	struct tc_input *in;
	bool has_event;
	struct tc_str line; /* its next event */
	int64_t ts, cpu;
	struct loss loss; /* it waits for that event, as it would in the kernel's own merge */
};

void find_cpu_files(struct parser *p)
{
	const struct tc_list *const paths = tc_input_paths(p->tool.in);
	struct cpu_sets *const sets = &p->cpu_sets;
	struct tc_buf pattern = { 0 };

	sets->of_path = tc_zeroed(paths->count, sizeof(*sets->of_path));
	for (size_t i = 0; paths->count > 1 && i < paths->count; i++)
		if (tc_is_of_one_cpu(paths->items[i], paths->items[i], &pattern))
			sets->of_path[i] = tc_intern(&sets->patterns, tc_content(&pattern)) + 1;
	tc_buf_free(&pattern);
}

void free_cpu_sets(struct cpu_sets *sets)
{
	tc_free(sets->of_path);
	tc_intern_free(&sets->patterns);
}

/* Reads up to the file's next event. What is no event belongs with the one before it. */
static void advance(struct parser *p, struct cpu_file *file)
{
	struct header header;
	struct tc_str text;

	p->tool.in = file->in;
	while ((file->has_event = tc_next_line(&p->tool, &file->line))) {
		if (parse_header(file->line, &header, &text)) {
			file->ts = header.ts;
			file->cpu = header.cpu;
			break;
		}
		read_line(p, file->line);
	}
	release_held_event(p);
	file->loss = p->trace.loss;
	p->trace.loss.is_pending = false;
}

static struct cpu_file *earliest(struct cpu_file *files, size_t count)
{
	struct cpu_file *found = NULL;

	for (size_t i = 0; i < count; i++)
		if (files[i].has_event && (!found || files[i].ts < found->ts))
			found = &files[i];
	return found;
}

static void merge(struct parser *p, struct cpu_file *files, size_t count)
{
	for (size_t i = 0; i < count; i++)
		advance(p, &files[i]);
	for (struct cpu_file *file; tc_ok(&p->tool) && (file = earliest(files, count));) {
		p->tool.in = file->in;
		if (file->loss.is_pending) {
			file->loss.cpu = file->cpu;
			resume_loss(&p->trace, file->loss);
		}
		read_line(p, file->line);
		advance(p, file);
	}
}

static struct tc_input *open_input(struct tc_tool *t, char *path)
{
	const struct tc_input_settings settings = { .sifter = &tc_trace_sifter,
						    .strict = t->strict,
						    .salvage = t->salvage,
						    .output_fd = tc_output_descriptor(&t->out) };
	struct tc_input *const in = tc_input_new(&t->log, &settings);

	if (tc_input_use(in, &path, 1))
		tc_input_next_file(in);
	return in;
}

/* The set's first file is the current one. */
static void read_set(struct parser *p, uint32_t set)
{
	struct tc_input *const first_in = p->tool.in;
	const struct tc_list *const paths = tc_input_paths(first_in);
	struct cpu_file *const files = tc_zeroed(paths->count, sizeof(*files));
	struct tc_buf source = { 0 };
	size_t count = 1;

	files[0].in = first_in;
	for (size_t i = tc_file_number(first_in); i < paths->count; i++)
		if (p->cpu_sets.of_path[i] == set)
			files[count++].in = open_input(&p->tool, paths->items[i]);
	if (p->source.size && count > 1) {
		tc_put_string(&source, tc_interned(&p->cpu_sets.patterns, set - 1));
		p->source = tc_content(&source);
	}
	p->trace.is_merged = true;
	merge(p, files, count);
	p->tool.in = first_in;
	finish_file(p);
	for (size_t i = 1; i < count; i++)
		tc_input_free(files[i].in);
	tc_free(files);
	tc_buf_free(&source);
}

bool read_cpu_files(struct parser *p)
{
	struct cpu_sets *const sets = &p->cpu_sets;
	const uint32_t set = sets->of_path[tc_file_number(p->tool.in) - 1];

	if (set > sets->read)
		read_set(p, ++sets->read);
	return set;
}

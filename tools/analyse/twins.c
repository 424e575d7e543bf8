#include "twins.h"

#include "stages.h"

#include <stdlib.h>

/* Threads with fewer spans may be alike by design, as in examples. */
#define TELLING_SPANS 100

outline outline_of_thread(uint32_t process, uint32_t ids, int64_t count, int64_t start, int64_t end)
{
	const uint64_t parts[] = { process, ids, (uint64_t)count, (uint64_t)start, (uint64_t)end };
	outline hash = 0;

	for (size_t i = 0; count >= TELLING_SPANS && i < TC_COUNT(parts); i++)
		hash = (hash ^ hash >> 32 ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
	return hash;
}

static pipeline *start_parser(const struct job *job, const struct source *source)
{
	const char *const program = tc_parser_of(source->format);
	pipecmd *const parser =
		with_arguments(stage(program, NULL), flags_for(job->settings, program));
	pipeline *const records = just(parser);

	pipecmd_args(parser, "--salvage", "--no-source",
		     "--fields=kind,name,cat,ts,dur,host,rank,pid,tid,file,size", "--", NULL);
	with_arguments(parser, &source->paths);
	pipecmd_discard_err(parser, 1);
	pipeline_want_out(records, -1);
	pipeline_start(records);
	return records;
}

static bool have_same_records(const struct job *job, const struct source *a, const struct source *b)
{
	pipeline *const one = start_parser(job, a), *const other = start_parser(job, b);
	const char *line, *other_line;

	do {
		line = pipeline_readline(one);
		other_line = pipeline_readline(other);
	} while (line && other_line && strcmp(line, other_line) == 0);
	const bool read_one = succeeded(one), read_other = succeeded(other);

	return !line && !other_line && read_one && read_other;
}

static void refuse(struct job *job, const struct source *first, const struct source *twin)
{
	struct tc_buf skip = { 0 };

	put_setting(&skip, job->settings, "skip", twin->pattern);
	tc_fail(job->tool,
		"%s has the same events as %s, which would count twice; %s leaves it out",
		twin->name, first->name, tc_terminated(&skip));
	tc_buf_free(&skip);
}

void refuse_twins(struct job *job, const outline *outlines)
{
	const struct source **const firsts = tc_zeroed(job->count, sizeof(struct source *));
	struct tc_intern seen = { 0 };

	for (size_t i = 0; i < job->count && tc_ok(job->tool); i++) {
		const uint32_t known = seen.count, number = tc_intern(&seen, TC_BYTES(outlines[i]));

		if (number == known)
			firsts[number] = outlines[i] ? &job->sources[i] : NULL;
		else if (firsts[number] && have_same_records(job, firsts[number], &job->sources[i]))
			refuse(job, firsts[number], &job->sources[i]);
		else /* they are ranks made from one model, and there may be thousands */
			firsts[number] = NULL;
	}
	tc_intern_free(&seen);
	free((void *)firsts);
}

/*
 * An event line starts with its origin: task, CPU and flags. A trace has few that differ, all of
 * one width, so each is parsed and turned into JSON only once.
 */
#include "parser.h"

#define MAX_ORIGINS 16384
#define MAX_WIDTH 128

struct origin {
	int64_t pid, tid, cpu;
	uint32_t json_start, json_size;
	/* Columns of the line. A start is the offset plus 1, or 0 if the column is missing. */
	uint8_t comm_start, comm_size, flags_start, flags_size, buffer_start, buffer_size;
};

void forget_origins(struct origins *origins)
{
	TC_MAP_FREE(&origins->by_start);
	tc_buf_free(&origins->json);
	*origins = (struct origins){ 0 };
}

static uint8_t start_in(struct tc_str line, struct tc_str column)
{
	return (uint8_t)(column.at ? column.at - line.at + 1 : 0);
}

static struct tc_str column_of(struct tc_str line, uint8_t start, uint8_t size)
{
	return (struct tc_str){ start ? line.at + start - 1 : NULL, size };
}

static void remember(struct parser *p, struct tc_str line, const struct header *header)
{
	struct origins *const origins = &p->origins;
	const size_t width = (size_t)(header->origin_end - line.at);

	if (origins->by_start.keys.count == MAX_ORIGINS)
		forget_origins(origins);
	const size_t json_start = origins->json.size;

	if (width > MAX_WIDTH)
		return;
	origins->width = width;
	struct origin *const origin = TC_MAP_AT(&origins->by_start, first(line, width));

	if (!origins->by_start.is_new)
		return;
	put_origin(&origins->json, &p->tool.out, header);
	*origin = (struct origin){
		.pid = header->pid,
		.tid = header->tid,
		.cpu = header->cpu,
		.json_start = (uint32_t)json_start,
		.json_size = (uint32_t)(origins->json.size - json_start),
		.comm_start = start_in(line, header->comm),
		.comm_size = (uint8_t)header->comm.size,
		.flags_start = start_in(line, header->flags),
		.flags_size = (uint8_t)header->flags.size,
		.buffer_start = start_in(line, header->buffer),
		.buffer_size = (uint8_t)header->buffer.size,
	};
}

bool recall_header(struct parser *p, struct tc_str line, struct header *header, struct tc_str *text)
{
	const struct origins *const origins = &p->origins;
	const struct tc_str start = first(line, origins->width);
	const struct origin *const origin = TC_MAP_FIND(&origins->by_start, start);

	if (!origin || !parse_from_time(after(line, start.size), header, text)) {
		if (!parse_header(line, header, text))
			return false;
		if (header->pid == UNKNOWN)
			header->pid = listed_pid(&p->trace.dump, header->tid);
		remember(p, line, header);
		return true;
	}
	header->comm = column_of(line, origin->comm_start, origin->comm_size);
	header->flags = column_of(line, origin->flags_start, origin->flags_size);
	header->buffer = column_of(line, origin->buffer_start, origin->buffer_size);
	header->pid = origin->pid;
	header->tid = origin->tid;
	header->cpu = origin->cpu;
	header->json = (struct tc_str){ origins->json.at + origin->json_start, origin->json_size };
	return true;
}

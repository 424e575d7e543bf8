/* Finds the packets in a file, and in the compressed packets among them. */
#include "trace.h"

#include <inttypes.h>
#include <zstd.h>

#define PACKET_TAG '\n'
#define LONGEST_HEADER 11
#define MAX_PACKET TC_MAX_LINE
#define TOO_LARGE "a packet is larger than 64 MiB"

static bool inflate_zlib(struct tc_buf *into, struct tc_str packed)
{
	struct tc_stream *const source = tc_stream_new(NULL, NULL, 0);

	tc_put(&source->buf, packed);
	tc_stream_end(source, TC_INTACT);
	struct tc_stream *const stream = tc_stream_inflate_zlib(source);

	tc_put(into, tc_stream_peek(stream, MAX_PACKET + 1));
	const bool is_intact = !stream->damage;

	tc_stream_close(stream);
	return is_intact;
}

static bool inflate_zstd(struct tc_buf *into, struct tc_str packed)
{
	ZSTD_DCtx *const context = ZSTD_createDCtx();
	ZSTD_inBuffer in = { packed.at, packed.size, 0 };
	ZSTD_outBuffer out;
	size_t due;

	if (!context)
		tc_out_of_memory();
	do {
		out = (ZSTD_outBuffer){ tc_room(into, TC_BLOCK_SIZE), TC_BLOCK_SIZE, 0 };
		due = ZSTD_decompressStream(context, &out, &in);
		into->size += out.pos;
	} while (!ZSTD_isError(due) && (in.pos < in.size || (due && out.pos == out.size)) &&
		 into->size <= MAX_PACKET);
	ZSTD_freeDCtx(context);
	return due == 0;
}

void read_compressed(struct trace *trace, struct tc_str bytes, bool is_zstd)
{
	struct tc_buf inflated = { 0 };
	struct tc_wire_field field;
	const bool is_intact = (is_zstd ? inflate_zstd : inflate_zlib)(&inflated, bytes);
	struct tc_str rest = tc_content(&inflated);

	if (check_limit(trace, rest.size <= MAX_PACKET, TOO_LARGE))
		check_limit(trace, is_intact, "a compressed packet is corrupt");
	while (!trace->is_malformed && next_field(&rest, &field, &trace->is_malformed)) {
		if (field.number == 1 && field.type == TC_DELIMITED)
			read_packet(trace, field.bytes, true);
		else
			trace->is_malformed = true;
	}
	tc_buf_free(&inflated);
}

/* Gives NULL, or else what is wrong. The packet is left unread, and ends the unread bytes' first
 * `size`. */
static const char *find_packet(struct tc_input *in, struct tc_str *packet, size_t *size)
{
	const struct tc_str start = tc_peek(in, LONGEST_HEADER);
	struct tc_str rest = { start.at + 1, start.size - 1 };
	uint64_t length;

	if (*start.at != PACKET_TAG)
		return "no packet starts here";
	if (!tc_take_varint(&rest, &length))
		return "a packet's length is cut or damaged";
	if (length > MAX_PACKET - LONGEST_HEADER)
		return TOO_LARGE;
	const size_t header = start.size - rest.size;

	*size = header + (size_t)length;
	const struct tc_str whole = tc_peek(in, *size);

	*packet = (struct tc_str){ whole.at + header, (size_t)length };
	return whole.size < *size ? "the trace is cut in the packet that starts here" : NULL;
}

static void report_damage(struct tc_tool *t, const char *what)
{
	if (!tc_consumed(t->in) && tc_certain_format(tc_file_sample(t->in)) != TC_PERFETTO &&
	    (*tc_unread(t->in).at != PACKET_TAG || tc_likely_format(tc_file_sample(t->in))))
		tc_wrong_format(t->in);
	else
		tc_skip(t, "byte %" PRId64 ": %s", tc_consumed(t->in), what);
}

void read_file(struct trace *trace)
{
	struct tc_input *const in = trace->tool->in;
	struct tc_str packet;

	for (size_t size; tc_peek(in, 1).size && tc_ok(trace->tool); tc_consume(in, size, 0)) {
		const char *const damage = find_packet(in, &packet, &size);

		if (damage) {
			report_damage(trace->tool, damage);
			break;
		}
		read_packet(trace, packet, false);
		if (trace->has_machine)
			tc_mark_understood(in);
		if (trace->is_malformed)
			report_damage(trace->tool,
				      trace->excess ? trace->excess : "a packet is malformed");
		trace->is_malformed = false;
		trace->excess = NULL;
	}
}

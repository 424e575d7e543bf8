/* gzip and zlib streams, through ISA-L. */
#include "stream.h"

#include <isa-l/igzip_lib.h>

struct inflater {
	struct inflate_state z;
	struct isal_gzip_header header;
	bool in_header;
};

/* Tapes, and tools that write whole blocks, leave zeros after a member. */
static bool skip_padding(struct tc_stream *s)
{
	const int64_t start = s->offset + (int64_t)s->used;

	for (struct tc_str next; (next = tc_stream_peek(s, 1)).size && !*next.at;)
		for (size_t i = 0; i < next.size && !next.at[i]; i++)
			s->used++;
	return s->offset + (int64_t)s->used > start;
}

/* A gzip file is any number of members, one after another. */
static void start_member(struct tc_stream *s)
{
	const bool is_padded = skip_padding(s->below);
	const struct tc_str next = tc_stream_peek(s->below, strlen(TC_GZIP_MAGIC));
	struct inflater *const inflater = s->state;

	if (!tc_starts(next, TC_STR(TC_GZIP_MAGIC)) && !TC_IS(next, "\x1f")) {
		tc_stream_end(s, next.size ? TC_TRAILING_BYTES :
				 is_padded ? TC_TRAILING_ZEROS :
					     TC_INTACT);
		return;
	}
	isal_inflate_init(&inflater->z);
	isal_gzip_header_init(&inflater->header);
	inflater->z.crc_flag = ISAL_GZIP_NO_HDR_VER;
	inflater->in_header = true;
}

static void inflate_some(struct tc_stream *s)
{
	struct inflater *const inflater = s->state;
	struct inflate_state *const z = &inflater->z;

	if (z->block_state == ISAL_BLOCK_FINISH) {
		start_member(s);
		return;
	}
	if (!s->has_more && !tc_stream_unread(s->below).size)
		tc_stream_fill(s->below);
	const struct tc_str packed = tc_stream_unread(s->below);

	z->next_in = (uint8_t *)packed.at;
	z->avail_in = (uint32_t)packed.size;
	z->next_out = (uint8_t *)tc_room(&s->buf, TC_BLOCK_SIZE);
	z->avail_out = TC_BLOCK_SIZE;
	const int result =
		inflater->in_header ? isal_read_gzip_header(z, &inflater->header) : isal_inflate(z);
	const bool is_whole = z->block_state == ISAL_BLOCK_FINISH;

	s->below->used += packed.size - z->avail_in;
	tc_commit(&s->buf, (const char *)z->next_out);
	inflater->in_header &= result == ISAL_END_INPUT;
	s->has_more = !z->avail_out && !is_whole;
	if (result < 0 || result == ISAL_NEED_DICT ||
	    (!is_whole && !packed.size && s->below->ended && z->avail_out == TC_BLOCK_SIZE))
		tc_stream_end(s, TC_CORRUPT);
	else if (is_whole && z->crc_flag == ISAL_ZLIB)
		tc_stream_end(s, TC_INTACT);
}

struct tc_stream *tc_stream_inflate_gzip(struct tc_stream *below)
{
	struct tc_stream *const s = tc_stream_new(below, inflate_some, sizeof(struct inflater));

	s->encoding = "gzip";
	start_member(s);
	return s;
}

struct tc_stream *tc_stream_inflate_zlib(struct tc_stream *below)
{
	struct tc_stream *const s = tc_stream_new(below, inflate_some, sizeof(struct inflater));
	struct inflater *const inflater = s->state;

	s->encoding = "zlib";
	isal_inflate_init(&inflater->z);
	inflater->z.crc_flag = ISAL_ZLIB;
	inflater->in_header = false;
	return s;
}

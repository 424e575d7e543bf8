/* A file's bytes, through a stack of decoders. Each stream is filled from the one below it. */
#ifndef TC_STREAM_H
#define TC_STREAM_H

#include "buf.h"

#define TC_BLOCK_SIZE ((size_t)128 << 10)
#define TC_MAX_PACKINGS 4
#define TC_GZIP_MAGIC "\x1f\x8b"

enum tc_damage {
	TC_INTACT,
	TC_UNREADABLE,	   /* see `error` */
	TC_CORRUPT,	   /* or cut short */
	TC_TRAILING_BYTES, /* after a whole member of gzip or bzip2 */
	TC_TRAILING_ZEROS, /* padding, or blocks that a crash has lost */
	TC_NO_DECODER,	   /* `program` is missing, or was killed */
	TC_TOO_DEEP,	   /* packed more than TC_MAX_PACKINGS times */
};

struct tc_stream {
	struct tc_buf buf; /* padded */
	size_t used;	   /* how much of `buf` has been consumed */
	int64_t offset;	   /* of the start of `buf` in the whole stream */
	bool ended;	   /* nothing more will be added to `buf` */

	const char *encoding, *program; /* for messages */
	enum tc_damage damage;
	int error;

	struct tc_stream *below; /* NULL for the file itself */
	/* Adds some bytes, or none, or ends the stream. */
	void (*step)(struct tc_stream *stream);
	void (*abandon)(struct tc_stream *stream); /* if it is closed before its end; or NULL */
	bool has_more; /* a step would add bytes without reading from below */
	void *state;
};

/* Reads `fd`, and leaves it open. A `start` of -1 is for pipes; `limit` is an offset to stop at. */
struct tc_stream *tc_stream_open(int fd, int64_t start, int64_t limit);
/* For decoders. `state` starts uninitialised. */
struct tc_stream *tc_stream_new(struct tc_stream *below, void (*step)(struct tc_stream *),
				size_t state_size);
void tc_stream_end(struct tc_stream *stream, enum tc_damage damage);
/* Closes those below it too. */
void tc_stream_close(struct tc_stream *stream);

static inline struct tc_str tc_stream_unread(const struct tc_stream *stream)
{
	return (struct tc_str){ stream->buf.at + stream->used, stream->buf.size - stream->used };
}

/* Takes one step. The unread bytes may move. */
void tc_stream_fill(struct tc_stream *stream);
/* Fills until `size` bytes are unread or the stream ends, and gives the unread bytes. */
struct tc_str tc_stream_peek(struct tc_stream *stream, size_t size);
/* Whether a step can be taken within this time. */
bool tc_stream_wait(const struct tc_stream *stream, int milliseconds);

/* These put decoders on a stream's unread bytes, and give the new top of the stack. */
struct tc_stream *tc_stream_unpack(struct tc_stream *s); /* as many as its content calls for */
struct tc_stream *tc_stream_inflate_gzip(struct tc_stream *below);
struct tc_stream *tc_stream_inflate_zlib(struct tc_stream *below);

#endif

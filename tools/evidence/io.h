/* What the parts of the topic io share: io.c, aggregates.c, counters.h and file_uses.c. */
#ifndef IO_H
#define IO_H

#include "cursor.h"
#include "topic.h"

#define SIZE_BINS 63

#define IO_FIELDS(X)                                                                               \
	X(FILE_NAME, "file", AS_VARIED_WORD)                                                       \
	X(OP, "op", AS_WORD)                                                                       \
	X(SIZE, "size", AS_NUMBER)                                                                 \
	X(FD, "args.fd", AS_NUMBER)                                                                \
	X(RET, "args.ret", AS_NUMBER)                                                              \
	X(OFFSET, "args.offset", AS_NUMBER)                                                        \
	X(WHENCE, "args.whence", AS_NUMBER)                                                        \
	X(COUNT, "count", NOT_OF_SPANS)                                                            \
	X(SOURCE, "source", NOT_OF_SPANS)                                                          \
	X(RANK, "rank", NOT_OF_SPANS)                                                              \
	X(RUN_TIME, "args.run_time", NOT_OF_SPANS)                                                 \
	X(RANKS, "args.ranks", NOT_OF_SPANS)                                                       \
	X(PARTIAL, "args.partial", NOT_OF_SPANS)                                                   \
	X(SIZES, "args.sizes", NOT_OF_SPANS)                                                       \
	X(SEQUENTIAL, "args.sequential", NOT_OF_SPANS)                                             \
	X(HIGHEST_BYTE, "args.highest_byte", NOT_OF_SPANS)                                         \
	X(COLLECTIVE, "args.collective", NOT_OF_SPANS)                                             \
	X(MISALIGNED, "args.misaligned", NOT_OF_SPANS)                                             \
	X(ALIGNMENT, "args.alignment", NOT_OF_SPANS)                                               \
	X(SLOWEST_RANK, "args.slowest_rank", NOT_OF_SPANS)                                         \
	X(SLOWEST_BYTES, "args.slowest_bytes", NOT_OF_SPANS)                                       \
	X(SLOWEST_TIME, "args.slowest_time", NOT_OF_SPANS)                                         \
	X(STRIPE_COUNT, "args.stripe_count", NOT_OF_SPANS)                                         \
	X(TARGETS, "args.targets", NOT_OF_SPANS)
enum { LAST_COMMON_FIELD = OWN_FIELDS - 1, IO_FIELDS(TC_AS_ENUM) };

/* The tables. */
enum {
	BY_FILE,
	BY_THREAD,
	AGGREGATED,
	FAMILIES,
	FILE_USES,
	FILE_USERS,
	COUNTED_RUNS,
	COUNTED_PATH,
	SHARED_FILES,
	OWN_FILES,
	STORAGE_TARGETS
};

enum op_class { READ, WRITE, METADATA, OTHER, CLASSES };

struct io_words {
	word ops[CLASSES], sizes[SIZE_BINS], open;
};

static inline enum op_class class_of(const struct io_words *words, word op)
{
	enum op_class sort = READ;

	while (sort < OTHER && words->ops[sort] != op)
		sort++;
	return sort;
}

static inline word size_bin(const struct io_words *words, int64_t bytes)
{
	return words->sizes[63 - __builtin_clzll((uint64_t)bytes)];
}

static inline int64_t number_in(const struct pass *p, const struct item *span, size_t field)
{
	int64_t number;

	return get_number(p, span, field, &number) ? number : NOT_GIVEN;
}

#endif

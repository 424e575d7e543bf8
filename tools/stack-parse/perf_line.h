/* The two kinds of line in `perf script` text. All text here is padded. */
#ifndef PERF_LINE_H
#define PERF_LINE_H

#include "buf.h"

#define ABSENT INT64_MIN

/* COMM [PID/]TID [[CPU]] [SECONDS:] [PERIOD] EVENT: [REST] */
struct header {
	struct tc_str comm, event, rest;
	int64_t pid, tid, cpu, time, period; /* or ABSENT */
};

/* ADDRESS SYMBOL[+0xOFFSET] [(MODULE)] */
struct frame {
	struct tc_str address, symbol;
	struct tc_str module; /* `at` is NULL if there is none */
};

/* With no time to go by, "Worker 2 4022 cycles:" has a period only if `may_have_period`. */
bool parse_header(struct tc_str line, bool may_have_period, struct header *header);
bool parse_frame(struct tc_str line, struct frame *frame);
/* Without call graphs, a sample's one frame is in the `rest` of its header. */
bool parse_frame_of_header(struct tc_str rest, struct frame *frame);

static inline bool is_hex_digit(char c)
{
	return ((uint8_t)(c - '0') < 10) | ((uint8_t)((c | 0x20) - 'a') < 6);
}

#endif

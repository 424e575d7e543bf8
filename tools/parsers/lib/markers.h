/* Android's atrace markers: what their text means, and how they pair into slices. */
#ifndef TC_MARKERS_H
#define TC_MARKERS_H

#include "keyed.h"

#define TC_NO_PID INT64_MIN

/* Its texts are padded. A missing text has a NULL `at`. */
struct tc_marker {
	char phase; /* B, E: slice; S, F and G, H: async; C: counter; I, N: instant */
	int64_t pid;
	struct tc_str track, name, category;
	struct tc_str value; /* a counter's, as a JSON number */
	struct tc_str cookie;
	bool cookie_is_number;
};

/* Reads padded text such as "B|12|draw\n". False if it is a plain message. */
bool tc_parse_marker(struct tc_str text, struct tc_marker *marker);
/* The members of its event's args, each after a comma. */
void tc_put_marker(struct tc_buf *buf, const struct tc_marker *marker);

/*
 * A span's start or end. Times cannot say where a span of no length belongs, so `order` counts
 * those that have already ended on the thread at this very time. Spans carry it as start_order and
 * end_order, for tc-hierarchy.
 */
struct tc_moment {
	int64_t ts;
	uint32_t order;
};

/* Call these in a thread's own order. `latest` is that thread's, and starts as { 0 }. */
static inline struct tc_moment tc_start_moment(const struct tc_moment *latest, int64_t ts)
{
	return (struct tc_moment){ ts, ts == latest->ts ? latest->order : 0 };
}

static inline struct tc_moment tc_end_moment(struct tc_moment *latest, int64_t start, int64_t end)
{
	*latest = tc_start_moment(latest, end);
	latest->order += start == end;
	return *latest;
}

/* The members start_order and end_order, each after a comma; one that is 0 is left out. */
void tc_put_orders(struct tc_buf *buf, struct tc_moment start, struct tc_moment end);

/* A begin and its end. Its texts are padded, and valid until the next begin. */
struct tc_slice {
	struct tc_moment start, end;
	int64_t pid, tid, cpu; /* of the begin; only an async has its tid and comm here */
	struct tc_str name, comm;
	struct tc_str args; /* an async's track and cookie, as members */
};

/*
 * One thread's open B markers; tid 0 is another thread on each CPU. Starts as { 0 }.
 * After lost events, end them all and write none.
 */
struct tc_slices {
	struct tc_open_slice *open;
	size_t count, capacity;
	struct tc_buf names;
	struct tc_moment latest;
};

void tc_begin_slice(struct tc_slices *slices, const struct tc_marker *marker, int64_t ts,
		    int64_t cpu);
/* Ends the innermost. False if none is open. */
bool tc_end_slice(struct tc_slices *slices, int64_t ts, struct tc_slice *slice);
void tc_slices_free(struct tc_slices *slices);

/* The open S and G markers of all threads. Starts as { 0 }. */
struct tc_asyncs {
	struct tc_keyed open; /* the newest first */
	struct tc_open_async *by_node;
	size_t capacity;
	struct tc_buf key;
};

/* If `comm` has a NULL `at`, so will the slice's. */
void tc_begin_async(struct tc_asyncs *asyncs, const struct tc_marker *marker, int64_t ts,
		    int64_t tid, int64_t cpu, struct tc_str comm);
/*
 * Ends the newest that has the pid, the cookie and the name (F) or the track (H) of `marker`, so
 * that a begin without an end does not spoil later pairs. False if none is open.
 */
bool tc_end_async(struct tc_asyncs *asyncs, const struct tc_marker *marker, int64_t ts,
		  struct tc_slice *slice);
/* Leaves it empty and usable. */
void tc_asyncs_free(struct tc_asyncs *asyncs);

#endif

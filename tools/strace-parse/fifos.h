/* A named pipe has a path like any file's. Once a call has shown what it is, it is pipe:[PATH]. */
#ifndef FIFOS_H
#define FIFOS_H

#include "intern.h"
#include "line.h"

enum fifo_state { NO_FIFO, FIFO, UNLINKED_FIFO /* its descriptors are still pipes */ };

/* One run's. Starts as { 0 }. */
struct fifos {
	TC_MAP(enum fifo_state) by_path;
};

/* S_IFIFO or the like, from the mode that starts the text; 0 for a type of no interest. */
int64_t type_in(struct tc_str mode);
/* The same, from the arguments of a stat. */
int64_t type_in_stat(struct tc_str args);

void note_fifo(struct fifos *fifos, struct tc_str path);
void note_unlinked(struct fifos *fifos, struct tc_str path);
/* If a FIFO there was unlinked, this is another file. */
void note_opened(struct fifos *fifos, struct tc_str path);
/* The name for a descriptor of this path. It may be built in `scratch`. */
struct tc_str spell_if_fifo(const struct fifos *fifos, struct tc_str path, struct tc_buf *scratch);

#endif

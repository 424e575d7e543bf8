/* What the rules about shared files share. They read the evidence of kind shared-file. */
#ifndef SHARED_FILES_H
#define SHARED_FILES_H

#include "io.h"

/* Fewer ranks than this do not get in each other's way much. */
#define SEVERAL_RANKS 4

/* What a cure would save on one file, in wall time. It is given the `facts` of the file's row. */
typedef double file_saving(struct diagnosis *d, const struct tc_row *facts);

/*
 * One finding for all the files on which the cure saves anything, or NULL. `worst` becomes the
 * facts of the file on which it saves most, and the finding's `calls` are the files' transfers,
 * whose wall time it `explains`.
 */
struct finding *add_shared_finding(struct diagnosis *d, file_saving *saving,
				   const struct tc_row **worst);
/* Folds the later findings about the same calls into this one, which has found their cause. */
void cover_calls(struct finding *finding);

/* The wall time of a file's reads and writes. */
double transfer_time(const struct tc_row *facts);
bool is_collective(const struct tc_row *facts);
/* Whether its calls are collective, and yet most ranks go to the file system themselves. */
bool lacks_aggregators(const struct tc_row *facts);
#define AGGREGATE_ADVICE                                                                           \
	"The calls are collective, yet each rank writes its own pieces. Turn collective buffering on (the hint romio_cb_write=enable), so that a few aggregators write large, aligned blocks."
/* The file's name, for a headline. */
const char *shared_name(const struct tc_row *facts);

#endif

/* How the rules about ranks and loaders speak of the parts in phases.h. */
#ifndef PARTS_H
#define PARTS_H

#include "diagnose/lib/phases.h"
#include "rule.h"

/* Whether the path runs through spans on a CPU. The second leaves a note if it does not. */
bool has_phases(struct diagnosis *d);
bool need_phases(struct diagnosis *d);
/* "solve", "pwrite on out.bin" or "untraced work", for a sum of one function's parts. */
const char *part_name(struct diagnosis *d, const struct tc_row *function);
/* "solve (61.0%) and pread on in.bin (12.5%)": the largest functions, with their shares of `whole`.
 */
const char *main_parts(struct diagnosis *d, struct tc_rows parts, double whole);
/* A command that sums the self time of the function's calls by `keys`; or NULL. */
const char *function_command(const struct diagnosis *d, const char *name, const char *keys);

/* Like add_finding, for a time on the path. */
struct finding *add_run_finding(struct diagnosis *d, double time, double gain);

#endif

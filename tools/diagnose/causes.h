/* One cause is reported once. */
#ifndef CAUSES_H
#define CAUSES_H

#include "rule.h"

/*
 * Folds each finding that another explains into that one, and sorts the rest by share.
 * They must come in the order of the rules, which is from the most telling to the least.
 */
void fold_findings(struct diagnosis *d);

#endif

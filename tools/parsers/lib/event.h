/* The names of perf's events. Samples whose events have one name may be added together. */
#ifndef TC_EVENT_H
#define TC_EVENT_H

#include "buf.h"

/* A part of `event`: "cycles" of "cycles:upp", "cycles/freq=99/" and "cpu_atom/cycles/P", but
 * all of "sched:sched_switch". */
struct tc_str tc_event_name(struct tc_str event);

#endif

/* What the categories of Kineto, PyTorch's profiler, stand for. Each vendor adds its own prefix. */
#ifndef KINETO_H
#define KINETO_H

#include "event.h"

enum role {
	NO_ROLE,
	HOST_CALL,	  /* an operator, an annotation or a Python frame */
	LAUNCH,		  /* or any other call of a device's runtime or driver */
	ACTIVITY,	  /* a kernel, a copy or a set */
	MAYBE_ACTIVITY,	  /* under a category that other writers use too */
	DEVICE_INTERVAL,  /* an annotation or a wait on a device's row, which is no work */
	PROFILER_INTERVAL /* the profiler's own, which is no work either */
};

/* Remembers recent categories. Starts as { 0 }. */
struct roles {
	struct known_role {
		char cat[TC_BLOCK];
		uint8_t size, role;
	} recent[32];
};

enum role role_of(struct roles *roles, const struct tc_record *record);

/* Kineto gives pid 0 to the Python frames of a thread that it does not know. */
static inline bool is_of_host(enum role role, const struct tc_record *record)
{
	return (role == HOST_CALL || role == LAUNCH) &&
	       !(TC_IS(tc_get(record, PID), "0") &&
		 TC_IS(tc_get(record, CAT), "\"python_function\""));
}

#endif

/*
 * What the categories of GPU traces stand for: those of Kineto, PyTorch's profiler, to which each
 * vendor adds its own prefix, and those of DFTracer and TensorFlow.
 */
#ifndef TC_KINETO_H
#define TC_KINETO_H

#include "simd.h"

enum tc_kineto_role {
	TC_NO_ROLE,
	/* Spans of the host. Of two with the same start and end, the earlier role is outside. */
	TC_PYTHON_FRAME,
	TC_DATA_LOADER, /* has no category of its own; tc-gpu tells it by its name */
	TC_ANNOTATION,
	TC_OPERATOR,
	TC_API_CALL, /* a launch, or any other call of a device's runtime or driver */

	TC_ACTIVITY,	      /* a kernel, a copy or a set */
	TC_MAYBE_ACTIVITY,    /* the same, under a category that other writers use too */
	TC_DEVICE_INTERVAL,   /* an annotation or a wait on a device, which is no work */
	TC_PROFILER_INTERVAL, /* the profiler's own, which is no work either */

	TC_TIMELINE_OP, /* TensorFlow's, on the host or on a device */
	/* DFTracer writes these as if they were calls of a host's thread. */
	TC_TRACED_KERNEL,
	TC_TRACED_COPY,
	TC_TRACED_INTERVAL /* no work */
};

static inline bool tc_is_host_role(enum tc_kineto_role role)
{
	return role >= TC_PYTHON_FRAME && role <= TC_API_CALL;
}

/* This searches the whole table. */
enum tc_kineto_role tc_role_named(struct tc_str cat);

/* Whether a span of that name is a call into PyTorch's or JAX's compiler. */
bool tc_is_compiler_call(struct tc_str name);

/* Whether an activity of this name only waits, or marks a point in its stream. */
bool tc_is_stream_wait(struct tc_str name);

/* A cache for tc_role_named. Starts as { 0 }. */
struct tc_roles {
	struct tc_known_role {
		char cat[TC_BLOCK];
		uint8_t size, role;
	} recent[32];
};

/* `cat` is padded, and has no quotes. */
static inline enum tc_kineto_role tc_role_of(struct tc_roles *roles, struct tc_str cat)
{
	if (cat.size < 2 || cat.size > TC_BLOCK)
		return TC_NO_ROLE;
	const size_t hash = cat.size + 3 * (size_t)cat.at[0] + (size_t)cat.at[cat.size - 2];
	struct tc_known_role *const known = &roles->recent[hash % TC_COUNT(roles->recent)];

	if (!tc_equal_padded(cat, (struct tc_str){ known->cat, known->size })) {
		memcpy(known->cat, cat.at, cat.size);
		known->size = (uint8_t)cat.size;
		known->role = (uint8_t)tc_role_named(cat);
	}
	return known->role;
}

#endif

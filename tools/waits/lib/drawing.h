/* What tc-evidence needs to explain late frames, and tc-waits --digest therefore leaves whole. */
#ifndef TC_DRAWING_H
#define TC_DRAWING_H

#include "buf.h"

/* In nanoseconds. Shorter states are most of a trace's, and too small to make a frame late. */
#define TC_LEAST_STATE 200000

/* These take JSON. States matter from the first vsync or frame on. */
static inline bool tc_is_vsync(struct tc_str marker_name)
{
	return TC_IS(marker_name, "\"VSYNC-app\"") || TC_IS(marker_name, "\"VSYNC\"");
}

static inline bool tc_is_frame(struct tc_str name)
{
	return TC_IS(name, "\"actual_frame\"");
}

#endif

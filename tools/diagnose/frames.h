/* What the name of a profile's frame tells: whose code it is, and what to do about it. */
#ifndef FRAMES_H
#define FRAMES_H

#include <stdbool.h>

enum frame_owner {
	OWN_FRAME,	/* the program's, as far as its name shows */
	PASSING_FRAME,	/* a runtime's or library's, which may call the program back */
	LIBRARY_FRAME,	/* the C library's or the kernel's, as is all that it calls */
	STARTING_FRAME, /* it only starts the program or a thread */
	NAMELESS_FRAME, /* it has no symbol */
};

struct engine_state {
	const char *frame, *what, *advice;
};

enum frame_owner owner_of_frame(const char *name);
/* The name by which a programmer calls it: regcomp for __GI___regcomp. */
const char *plain_frame(const char *name);
/* What to do about much CPU time in this function of a library; or NULL. */
const char *advice_on_frame(const char *name);
/* V8 has frames that are no functions, and say what the engine does. NULL for any other frame. */
const struct engine_state *engine_state_of(const char *name);
/* Whether a thread that is in this frame is off its CPU. */
bool is_off_cpu_frame(const char *name);

#endif

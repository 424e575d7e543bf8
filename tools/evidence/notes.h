/* Notes of one size on a thread's spans, to read again at its end. Older ones spill to a file. */
#ifndef NOTES_H
#define NOTES_H

#include "memory/lib/spill.h"
#include "tc.h"

#define HELD_NOTE_BYTES ((size_t)1 << 22)

/* Starts as { 0 }. */
struct notes {
	struct tc_buf held;
	struct tc_spill earlier;
};

void spill_notes(struct tc_tool *t, struct notes *notes);

static inline void add_note(struct tc_tool *t, struct notes *notes, struct tc_str note)
{
	if (notes->held.size >= HELD_NOTE_BYTES)
		spill_notes(t, notes);
	tc_put(&notes->held, note);
}

/* Gives each note to `take`, in order. It may not be aligned. */
void read_notes(struct tc_tool *t, struct notes *notes, size_t size,
		void (*take)(void *context, const void *note), void *context);
void notes_free(struct notes *notes);

#endif

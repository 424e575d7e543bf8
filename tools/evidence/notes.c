#include "notes.h"

void spill_notes(struct tc_tool *t, struct notes *notes)
{
	if (!tc_spill_write(&notes->earlier, notes->earlier.size, tc_content(&notes->held)))
		tc_fail_to_write(&t->log, "%s", notes->earlier.failure.at);
	notes->held.size = 0;
}

void read_notes(struct tc_tool *t, struct notes *notes, size_t size,
		void (*take)(void *context, const void *note), void *context)
{
	struct tc_spill_reader reader = { .end = notes->earlier.size };

	while (!tc_spill_ended(&reader) && tc_ok(t)) {
		if (!tc_spill_refill(&notes->earlier, &reader, HELD_NOTE_BYTES))
			tc_fail_to_write(&t->log, "%s", notes->earlier.failure.at);
		for (; reader.rest.size >= size; reader.rest.size -= size, reader.rest.at += size)
			take(context, reader.rest.at);
	}
	tc_buf_free(&reader.buffer);
	for (size_t at = 0; at < notes->held.size; at += size)
		take(context, notes->held.at + at);
}

void notes_free(struct notes *notes)
{
	tc_spill_close(&notes->earlier);
	tc_buf_free(&notes->held);
	*notes = (struct notes){ 0 };
}

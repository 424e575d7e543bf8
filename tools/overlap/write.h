/* Writes a record, or a piece of one, with what the windows cover of it. */
#ifndef WRITE_H
#define WRITE_H

#include "tc.h"
#include "windows.h"

struct writer {
	struct tc_tool *tool;
	const struct tc_intern *texts; /* the JSON of the windows' `name` and `copied` */
	tc_field_set added;	       /* the fields that any record may gain */
	tc_field_set cut;	       /* the fields that differ from piece to piece */
	tc_field shared[TC_SHARED_FIELDS];
};

void writer_init(struct writer *w, struct tc_tool *t, const struct tc_intern *texts, bool copies);
void write_whole(const struct writer *w, const struct tc_record *record, struct tc_interval whole,
		 struct cover cover);
void write_piece(const struct writer *w, const struct tc_record *record, struct tc_interval whole,
		 struct tc_interval piece, struct cover cover);

#endif

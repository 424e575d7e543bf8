#include "texts.h"

struct text texts_keep(struct texts *texts, const struct tc_record *record, tc_field_set dropped)
{
	if (texts->latest.size && texts->latest.size + record->text.size > texts->budget) {
		if (!tc_spill_write(&texts->spill, texts->spill.size, tc_content(&texts->latest)))
			tc_fail_to_write(&texts->tool->log, "%s", texts->spill.failure.at);
		texts->latest.size = 0;
	}
	const size_t start = texts->latest.size;

	tc_put_members(&texts->latest, record, dropped);
	return (struct text){ texts->spill.size + (int64_t)start,
			      (int64_t)(texts->latest.size - start) };
}

struct tc_str texts_get(struct texts *texts, struct text text)
{
	struct tc_spill_reader *const reader = &texts->reader;

	if (text.offset >= texts->spill.size)
		return (struct tc_str){ texts->latest.at + (text.offset - texts->spill.size),
					(size_t)text.size };
	reader->rest.size = 0;
	reader->offset = text.offset;
	reader->end = text.offset + text.size;
	if (!tc_spill_refill(&texts->spill, reader, (size_t)text.size))
		tc_fail_to_write(&texts->tool->log, "%s", texts->spill.failure.at);
	return reader->rest;
}

void texts_clear(struct texts *texts)
{
	tc_buf_free(&texts->latest);
	tc_buf_free(&texts->reader.buffer);
	tc_spill_close(&texts->spill);
}

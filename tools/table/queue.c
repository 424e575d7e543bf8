#include "queue.h"

#include "intern.h"

/* Small enough to stay in the processor's cache. */
#define BATCH_SIZE ((size_t)128 << 10)

static bool spill_latest(struct queue *queue)
{
	const struct tc_str latest = tc_content(&queue->latest);

	queue->latest.size = 0;
	return tc_spill_write(&queue->spill, queue->spill.size, latest);
}

/* Each text follows its size. */
bool queue_add(struct queue *queue, struct tc_str text)
{
	const uint32_t size = (uint32_t)text.size;

	tc_put(&queue->latest, TC_BYTES(size));
	tc_put(&queue->latest, text);
	tc_put_char(&queue->latest, '\n');
	return queue->latest.size < (queue->spill.is_open ? BATCH_SIZE : queue->budget) ||
	       spill_latest(queue);
}

bool queue_rewind(struct queue *queue)
{
	if (queue->spill.is_open && !spill_latest(queue))
		return false;
	queue->reader.rest = tc_content(&queue->latest);
	queue->reader.offset = 0;
	queue->reader.end = queue->spill.size;
	return true;
}

static bool take(struct queue *queue, size_t size, const char **bytes)
{
	struct tc_str *const rest = &queue->reader.rest;

	if (rest->size < size &&
	    !tc_spill_refill(&queue->spill, &queue->reader, TC_MAX(size, BATCH_SIZE)))
		return false;
	*bytes = rest->at;
	*rest = (struct tc_str){ rest->at + size, rest->size - size };
	return true;
}

bool queue_next(struct queue *queue, struct tc_str *text)
{
	uint32_t size;

	if (!take(queue, sizeof(size), &text->at))
		return false;
	memcpy(&size, text->at, sizeof(size));
	text->size = size;
	return take(queue, text->size + 1, &text->at);
}

void queue_free(struct queue *queue)
{
	tc_buf_free(&queue->latest);
	tc_buf_free(&queue->reader.buffer);
	tc_spill_close(&queue->spill);
}

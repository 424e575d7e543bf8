#include "graph.h"

#include "groupby/lib/family.h"
#include "parsers/lib/calls.h"

/* 9 years either way, so that a key has room for a step's type, and sums of times cannot overflow.
 */
#define LONGEST_RUN (INT64_C(1) << 58)
#define MILLISECOND 1000000
#define LONGEST_STRETCH 128

const char *const state_names[STATE_COUNT] = { STATES(TC_AS_NAME) };

void graph_init(struct graph *g, struct tc_tool *t, int64_t memory)
{
	*g = (struct graph){ .tool = t, .memory = (size_t)memory / 4 };
	g->steps = (struct tc_sorter){ .tool = t, .budget = g->memory };
	g->spells = (struct tape){ t, g->memory, sizeof(struct spell), .count = 0 };
	/* Number 0 of everything stands for none. */
	tc_intern(&g->words, TC_STR(""));
	frame_of(g, 0, 0);
	item_of(g, (struct item){ .state = STATE_COUNT });
	channel_of(g, TC_STR(""));
	add_program(g, (struct program){ 0 });
	add_strand(g, (struct strand){ 0 });
}

void graph_free(struct graph *g)
{
	tc_intern_free(&g->words);
	tc_intern_free(&g->items);
	TC_MAP_FREE(&g->frames);
	TC_MAP_FREE(&g->channels);
	tc_free(g->programs);
	tc_free(g->strands);
	tc_sorter_clear(&g->steps);
	tape_free(&g->spells);
}

word file_word(struct graph *g, struct tc_str file)
{
	const uint32_t known = file.size ? tc_intern_find(&g->words, file) : 0;

	if (known != TC_NONE)
		return known;
	if (tc_intern_memory(&g->words) + tc_intern_memory(&g->items) < g->memory / 2 ||
	    tc_is_channel(tc_unquoted(file)))
		return word_of(g, file);
	struct tc_buf text = { 0 }, family = { 0 };

	tc_put_family(&family, tc_to_text(file, &text));
	text.size = 0;
	tc_put_string(&text, tc_content(&family));
	const word result = word_of(g, tc_content(&text));

	tc_buf_free(&text);
	tc_buf_free(&family);
	return result;
}

/* Inlined, the hash and the comparison are made for an item's size. */
__attribute__((flatten)) uint32_t item_of(struct graph *g, struct item item)
{
	return tc_intern(&g->items, TC_BYTES(item));
}

uint32_t frame_of(struct graph *g, uint32_t caller, word name)
{
	const struct frame frame = { caller, name };

	*TC_MAP_AT(&g->frames, TC_BYTES(frame)) = frame;
	return g->frames.latest;
}

uint32_t channel_of(struct graph *g, struct tc_str key)
{
	(void)TC_MAP_AT(&g->channels, key);
	return g->channels.latest;
}

uint32_t add_program(struct graph *g, struct program program)
{
	TC_GROW(g->programs, g->program_capacity, g->program_count + (size_t)1);
	g->programs[g->program_count] = program;
	return g->program_count++;
}

uint32_t add_strand(struct graph *g, struct strand strand)
{
	TC_GROW(g->strands, g->strand_capacity, g->strand_count + (size_t)1);
	g->strands[g->strand_count] = strand;
	return g->strand_count++;
}

bool fits_run(struct graph *g, int64_t time)
{
	if (TC_UNLIKELY(!g->has_origin)) {
		g->has_origin = true;
		g->origin = time;
	}
	const tc_wide offset = (tc_wide)time - g->origin;

	return (offset <= LONGEST_RUN && offset >= -LONGEST_RUN) ||
	       tc_fail(g->tool, "the records span more than 9 years, so they are not one run");
}

static void add_step(struct graph *g, enum step_type type, int64_t time, struct step step)
{
	if (!fits_run(g, time))
		return;
	if (TC_UNLIKELY(!g->has_steps)) {
		g->has_steps = true;
		g->time.start = g->time.end = time;
	}
	g->time.start = TC_MIN(g->time.start, time);
	g->time.end = TC_MAX(g->time.end, time);
	tc_sorter_add(&g->steps, (time - g->origin) * 8 + type, TC_BYTES(step));
}

void add_work(struct graph *g, uint32_t strand, int64_t time, uint32_t item)
{
	add_step(g, WORK, time, (struct step){ .strand = strand, .item = item });
}

static void keep_spells(struct graph *g, uint32_t strand, struct stretch *stretch)
{
	if (!stretch->count)
		return;
	add_step(g, WORK, stretch->start,
		 (struct step){ .strand = strand, .spells = g->spells.count + 1 });
	memcpy(tape_extend(&g->spells, stretch->count), stretch->spells,
	       stretch->count * sizeof(struct spell));
	stretch->count = 0;
}

void add_spell(struct graph *g, uint32_t strand, struct stretch *stretch, int64_t time,
	       uint32_t item)
{
	const uint64_t length = (uint64_t)time - (uint64_t)stretch->latest;

	if (TC_UNLIKELY(!stretch->count || length > UINT32_MAX ||
			stretch->count == LONGEST_STRETCH)) {
		keep_spells(g, strand, stretch);
		fits_run(g, time);
		stretch->start = time;
	} else if (length) {
		stretch->spells[stretch->count - 1].length = (uint32_t)length;
	} else {
		stretch->count--;
	}
	TC_GROW(stretch->spells, stretch->capacity, TC_MAX(stretch->count + 1, 4));
	stretch->spells[stretch->count++] = (struct spell){ item, 0 };
	stretch->latest = time;
}

void end_stretch(struct graph *g, uint32_t strand, struct stretch *stretch)
{
	keep_spells(g, strand, stretch);
	tc_free(stretch->spells);
	*stretch = (struct stretch){ 0 };
}

void add_signal(struct graph *g, uint32_t strand, int64_t time, uint32_t channel)
{
	add_step(g, SIGNAL, time, (struct step){ .strand = strand, .channel = channel });
}

static struct step end_of_wait(uint32_t strand, const struct wait *wait)
{
	return (struct step){ strand,
			      wait->item,
			      .channel = wait->channel,
			      .patience = (uint16_t)TC_MIN(wait->patience / MILLISECOND + 1,
							   UINT16_MAX),
			      .level = wait->level,
			      .needs_news = wait->needs_news,
			      .is_guess = wait->is_guess };
}

void add_wait(struct graph *g, uint32_t strand, struct wait wait)
{
	if (wait.time.start >= wait.time.end)
		return;
	add_step(g, WAIT_START, wait.time.start,
		 (struct step){ .strand = strand, .level = wait.level });
	add_step(g, WAIT_END, wait.time.end, end_of_wait(strand, &wait));
}

void add_cause(struct graph *g, uint32_t strand, struct wait wait)
{
	add_step(g, RESUME, wait.time.end, end_of_wait(strand, &wait));
}

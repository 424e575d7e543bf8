/*
 * The fast scanner. A trace's records come in few shapes: the same keys and punctuation around
 * changing values. Each shape that json.c has validated becomes a path in a tree of steps, and a
 * step is "these very bytes, then a value of this type". Text that follows a path to its end is
 * valid for the price of one compare and one value a member. Anything else goes back to json.c.
 */
#include "shape.h"

#include "simd.h"

#define MAX_STEPS (60 * TC_SCANNER_MEMORY + MAX_SHAPE_STEPS)
#define MAX_LAYOUTS (8 * TC_SCANNER_MEMORY)
/* An object takes two steps, so with its arrays a shape stays within TC_MAX_NESTING. */
#define MAX_SHAPE_STEPS 256
#define MAX_ARRAY_DEPTH 16
#define MAX_CHOICES 24

/* What a step does once its literal has matched. */
enum action {
	NUMBER,
	STRING, /* reads a string, whose opening quote ended the literal */
	ARRAY,	/* likewise, after its bracket */
	MARK,	/* notes a value that began in the literal: '{', true, false or null */
	CLOSE,	/* notes where a marked object ends */
	FINISH,
	CONTINUE, /* the literal was too long for one step */
};

struct step {
	char literal[TC_LITERAL];
	uint8_t size, action, marked_size;
	uint32_t number;    /* of the member; for FINISH, of the newlines in all the literals */
	struct step *next;  /* after a match */
	struct step *other; /* to try instead */
	const struct tc_layout *layout;
};

struct tc_shapes {
	struct step *first;
	size_t step_count, layout_count;
	struct step steps[MAX_STEPS];
	struct tc_layout layouts[MAX_LAYOUTS];
};

static inline bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

/* The readers give the end of a value, or NULL. That end may lie beyond `end`. */
static const char *read_unusual(const char *at, const char *end)
{
	return *at == '"' || *at == '-' || tc_is_digit(*at) ? tc_skip_value(tc_between(at, end)) :
							      NULL;
}

static inline const char *read_number(const char *start, const char *end)
{
	const char *at = start;
	size_t digits = tc_digit_run(at);

	if (TC_UNLIKELY(digits - 1 >= TC_BLOCK - 1 || (*at == '0') & (digits > 1)))
		return *at == '"' ? NULL : read_unusual(start, end);
	at += digits;
	if (*at == '.') {
		digits = at < end ? tc_digit_run(at + 1) : 0;
		if (TC_UNLIKELY(digits - 1 >= TC_BLOCK - 1))
			return read_unusual(start, end);
		at += 1 + digits;
	}
	return TC_UNLIKELY((*at | 0x20) == 'e') ? read_unusual(start, end) : at;
}

static inline const char *read_string(const char *quote, const char *end)
{
	const char *at = quote + 1;
	size_t run = tc_plain_run(at);

	if (TC_UNLIKELY(run == TC_BLOCK)) {
		at = tc_skip_long_plain(at, end);
		run = 0;
	}
	return at[run] == '"' ? at + run + 1 : read_unusual(quote, end);
}

static inline const char *skip_blanks(struct tc_scanner *scanner, const char *at, const char *end)
{
	for (;
	     at < end && (*at == ' ' || *at == '\t' || (is_line_end(*at) && scanner->spans_lines));
	     at++)
		scanner->lines += *at == '\n';
	return at;
}

static inline const char *read_item(const char *at, const char *end)
{
	if (*at == '"')
		return read_string(at, end);
	if (*at == 't' || *at == 'f' || *at == 'n')
		return tc_skip_value(tc_between(at, end));
	return read_number(at, end);
}

/* A stack or a tensor's dimensions, say. With an object inside, an array is left to json.c. */
__attribute__((noinline)) static const char *read_array(struct tc_scanner *scanner, const char *at,
							const char *end)
{
	for (uint32_t depth = 0; at < end; at = skip_blanks(scanner, at + 1, end)) {
		bool is_empty = false;

		while (!is_empty && at < end && *at == '[' && depth++ < MAX_ARRAY_DEPTH) {
			at = skip_blanks(scanner, at + 1, end);
			is_empty = *at == ']';
		}
		if (!is_empty && !(at = read_item(at, end)))
			return NULL;
		while ((at = skip_blanks(scanner, at, end)) < end && *at == ']') {
			at++;
			if (!--depth)
				return at;
		}
		if (at >= end || *at != ',')
			return NULL;
	}
	return NULL;
}

bool tc_scan_known(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record)
{
	const struct step *step = scanner->shapes ? scanner->shapes->first : NULL;
	const char *at = text.at, *const end = at + text.size;
	struct tc_place *const places = scanner->places;

	scanner->lines = 0;
	while (step) {
		const char *start = at + step->size, *after = start;

		if (tc_same_run(at, step->literal) < step->size || TC_UNLIKELY(start > end)) {
			step = step->other;
			continue;
		}
		if (step->action == NUMBER) {
			after = read_number(start, end);
		} else if (step->action == STRING) {
			after = read_string(--start, end);
		} else if (step->action == FINISH) {
			*record = (struct tc_record){ tc_between(text.at, after), places,
						      step->layout };
			scanner->lines += step->number;
			return true;
		} else if (step->action == CLOSE) {
			start = text.at + places[step->number].offset;
		} else if (step->action == ARRAY) {
			after = read_array(scanner, --start, end);
		} else {
			start -= step->marked_size;
		}
		if (TC_UNLIKELY(!after || after > end)) {
			step = step->other;
			continue;
		}
		if (step->action != CONTINUE)
			places[step->number] = tc_place_of(text.at, start, after);
		at = after;
		step = step->next;
	}
	return false;
}

/* A record's steps, before they join the tree. */
struct plan {
	struct step steps[MAX_SHAPE_STEPS];
	size_t count;
	const char *at;
	uint32_t lines;
	bool spans_lines;
};

/* Adds a step whose literal is the text up to `until`. */
static bool plan_step(struct plan *plan, const char *until, struct step step)
{
	for (bool last = false; !last;) {
		const size_t size = TC_MIN((size_t)(until - plan->at), TC_LITERAL);

		for (size_t i = 0; i < size; i++) {
			if (is_line_end(plan->at[i]) && !plan->spans_lines)
				return false;
			plan->lines += plan->at[i] == '\n';
		}
		if (plan->count == MAX_SHAPE_STEPS)
			return false;
		struct step *const added = &plan->steps[plan->count++];

		last = plan->at + size == until;
		*added = last ? step : (struct step){ .action = CONTINUE };
		added->size = (uint8_t)size;
		memcpy(added->literal, plan->at, size);
		plan->at += size;
	}
	return true;
}

static bool plan_value(struct plan *plan, struct tc_str value, uint32_t number)
{
	const enum tc_type type = tc_type_of(value);
	struct step step = { .number = number };
	size_t in_literal = 1;

	if (type == TC_NUMBER) {
		step.action = NUMBER;
		in_literal = 0;
	} else if (type == TC_STRING || type == TC_ARRAY) {
		step.action = type == TC_STRING ? STRING : ARRAY;
	} else {
		step.action = MARK;
		in_literal = type == TC_OBJECT ? 1 : value.size;
		step.marked_size = (uint8_t)in_literal;
	}
	if (!plan_step(plan, value.at + in_literal, step))
		return false;
	if (type != TC_OBJECT)
		plan->at = value.at + value.size;
	return true;
}

static bool plan_record(struct plan *plan, const struct tc_record *record)
{
	const struct tc_layout *const layout = record->layout;
	uint32_t open[TC_MAX_NESTING], depth = 0;

	for (uint32_t number = 1;; number++) {
		const bool done = number > layout->count;

		while (depth > (done ? 0 : layout->members[number].depth)) {
			const struct step close = { .action = CLOSE, .number = open[--depth] };
			const struct tc_str object = tc_value(record, close.number);

			if (!plan_step(plan, object.at + object.size, close))
				return false;
		}
		if (done)
			return plan_step(plan, record->text.at + record->text.size,
					 (struct step){ .action = FINISH });
		if (!plan_value(plan, tc_value(record, number), number))
			return false;
		if (tc_type_of(tc_value(record, number)) == TC_OBJECT)
			open[depth++] = number;
	}
}

/* The step among `choices` that is like `wanted`, added if need be; NULL if there are too many. */
static struct step *find_or_add(struct tc_shapes *shapes, struct step **choices,
				const struct step *wanted)
{
	for (size_t tried = 0; *choices; choices = &(*choices)->other) {
		if ((*choices)->action == wanted->action && (*choices)->size == wanted->size &&
		    memcmp((*choices)->literal, wanted->literal, TC_LITERAL) == 0)
			return *choices;
		if (++tried == MAX_CHOICES)
			return NULL;
	}
	*choices = &shapes->steps[shapes->step_count++];
	**choices = *wanted;
	return *choices;
}

static const struct tc_layout *keep_layout(struct tc_shapes *shapes, const struct tc_layout *layout)
{
	struct tc_layout *const kept = &shapes->layouts[shapes->layout_count++];

	*kept = *layout;
	kept->members = tc_zeroed(layout->count + 1, sizeof(*kept->members));
	for (uint32_t number = 1; number <= layout->count; number++)
		kept->members[number] = layout->members[number];
	return kept;
}

void tc_learn_shape(struct tc_scanner *scanner, const struct tc_record *record)
{
	struct plan plan;

	plan.count = plan.lines = 0;
	plan.spans_lines = scanner->spans_lines;
	plan.at = record->text.at;
	if (!plan_record(&plan, record))
		return;
	plan.steps[plan.count - 1].number = plan.lines;
	if (scanner->shapes && (scanner->shapes->step_count + plan.count > MAX_STEPS ||
				scanner->shapes->layout_count == MAX_LAYOUTS))
		tc_forget_shapes(scanner);
	if (!scanner->shapes)
		scanner->shapes = tc_zeroed(1, sizeof(*scanner->shapes));
	struct step **choices = &scanner->shapes->first;

	for (size_t i = 0; i < plan.count; i++) {
		struct step *const step = find_or_add(scanner->shapes, choices, &plan.steps[i]);

		if (!step)
			return;
		if (step->action == FINISH && !step->layout)
			step->layout = keep_layout(scanner->shapes, record->layout);
		choices = &step->next;
	}
}

void tc_forget_shapes(struct tc_scanner *scanner)
{
	for (size_t i = 0; scanner->shapes && i < scanner->shapes->layout_count; i++)
		tc_free(scanner->shapes->layouts[i].members);
	tc_free(scanner->shapes);
	tc_free(scanner->stencils); /* they point to the layouts */
	scanner->shapes = NULL;
	scanner->stencils = NULL;
}
